#include "checks/Fixes/Trial.h"

#include "Analysis/Places.h"
#include "Cost/Model.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

#include <list>

using namespace clang;

namespace warplint {

static auto accessesOf(const Profile &P, uint32_t Site) {
  return llvm::make_range(P.Accesses.lower_bound({Site, 0}),
                          P.Accesses.lower_bound({Site + 1, 0}));
}

static std::map<uint32_t, double> costsBySite(const Profile &P, World W,
                                              const auto &Accesses) {
  std::map<uint32_t, double> Costs;
  for (const auto &[Key, Worlds] : Accesses)
    for (auto [Voter, T] : Worlds.voters())
      if (Voter == W)
        Costs[Key.first] += T->Actual * P.warps(W);
  return Costs;
}

static double costOf(const Profile &P, World W, uint32_t Site) {
  return costsBySite(P, W, accessesOf(P, Site))[Site];
}

static llvm::DenseMap<uint32_t, double> costsByRegion(const Profile &P) {
  llvm::DenseMap<uint32_t, double> Costs;
  for (auto [Site, Cost] : costsBySite(P, World::Round, P.Accesses))
    Costs[P.Names->Sites[Site].Region] += Cost;
  return Costs;
}

double totalCost(const Profile &P, World W,
                 llvm::function_ref<bool(uint32_t)> Counts) {
  double Total = 0;
  for (auto [Site, Cost] : costsBySite(P, W, P.Accesses))
    Total += Counts(Site) ? Cost : 0;
  return Total;
}

Threshold usualLimit(Space Where) {
  // A request of a few lanes doubles its count just by crossing into one more
  // sector, which is no fault of its pattern.
  constexpr double MinExtraSectors = 2;
  // Misalignment adds no wavefronts, so shared memory needs less margin. This
  // is a two-way conflict in three requests of four, as in a sorting network.
  constexpr double MinWavefrontRatio = 1.75;
  return Where == Space::Shared ? Threshold{.Ratio = MinWavefrontRatio}
                                : Threshold{.Extra = MinExtraSectors};
}

static bool isWasteful(const Profile &P, World W, uint32_t Site) {
  Threshold Limit =
      usualLimit(P.Names->Regions[P.Names->Sites[Site].Region].Where);
  for (const auto &[Key, Worlds] : accessesOf(P, Site))
    for (auto [Voter, T] : Worlds.voters())
      if (Voter == W && Limit.exceededBy(T->meanActual(), T->meanIdeal()))
        return true;
  return false;
}

bool keepsLanesTogether(const Profile &P, uint32_t Site) {
  const AccessTally *T = worstTally(P, Site);
  std::optional<int64_t> Stride = T ? laneStride(T->Worst) : std::nullopt;
  // One word for each row of the block is as good as a broadcast.
  constexpr unsigned FewRows = 4;
  return T && ((Stride && *Stride <= WidestAccess) ||
               (T->meanActual() <= FewRows && T->meanIdeal() == 1 &&
                T->Worst.Offsets[0] == T->Worst.Offsets[1]));
}

bool addsNoFault(const Profile &Before, const Profile &After) {
  // Other warps are sampled under another block, so sums differ a little.
  constexpr double Slack = 1.05;
  for (World W : AllWorlds) {
    std::map<uint32_t, double> Old = costsBySite(Before, W, Before.Accesses);
    // Blocks of a few threads leave the caches room for each thread's own row.
    // Whole warps ask for no more sectors, but evict each other's rows, which
    // the model does not see, and which has tripled a kernel's time.
    uint64_t Threads = volume(Before.Start.in(W).Block);
    bool Crowds =
        Threads < WarpSize && volume(After.Start.in(W).Block) > Threads;
    for (auto [Site, Cost] : costsBySite(After, W, After.Accesses)) {
      bool Seen = Old.contains(Site);
      // What loaded data decides is as scattered afterwards as before.
      if ((Seen || W == World::Round) &&
          (Cost > Old[Site] * Slack ||
           (Crowds && !keepsLanesTogether(After, Site))) &&
          isWasteful(After, W, Site) &&
          !(Seen && (worstTally(Before, Site)->Spread & unknown::Erratic)))
        return false;
    }
  }
  return true;
}

bool gains(const Profile &Before, const Profile &After, uint32_t Site) {
  return costOf(After, World::Round, Site) <
         ClearGain * costOf(Before, World::Round, Site);
}

const AccessTally *worstTally(const Profile &P, uint32_t Site) {
  const AccessTally *Worst = nullptr;
  for (const auto &[Key, Worlds] : accessesOf(P, Site))
    if (const AccessTally *T = Worlds.voters().front().second;
        !Worst || T->Actual / T->Ideal > Worst->Actual / Worst->Ideal)
      Worst = T;
  return Worst;
}

static double threadsOf(const Configuration &C) {
  return double(volume(C.Grid)) * volume(C.Block);
}

const TrialOutcome *outcomeOf(Analysis &A, const Profile &P, const Launch &L,
                              const Overrides &Changes) {
  std::list<TrialOutcome> &Tried =
      A.shared<std::map<const Profile *, std::list<TrialOutcome>>>()[&P];
  for (const TrialOutcome &Known : Tried)
    if (Known.Changes == Changes && Known.After.Start.Worlds == L.Worlds)
      return &Known;
  std::optional<Profile> After = A.tryChange(P, L, Changes);
  if (!After)
    return nullptr;
  TrialOutcome &New = Tried.emplace_back(Changes, std::move(*After));
  // The threads that a larger grid adds have nothing to do.
  for (World W : AllWorlds)
    New.After.Busy[unsigned(W)] *=
        threadsOf(P.Start.in(W)) / threadsOf(L.in(W));
  New.AddsNoFault = addsNoFault(P, New.After);
  New.OldCosts = costsByRegion(P);
  New.NewCosts = costsByRegion(New.After);
  return &New;
}

Payoff Payoff::with(const Payoff &Other) const {
  return {std::max(Gain, Other.Gain), std::max(AtBest, Other.AtBest),
          std::min(AtWorst, Other.AtWorst)};
}

bool Payoff::pays(const Settings &Wanted) const {
  // Other warps are sampled after a change, so equal times differ this much.
  constexpr double Noise = 0.02;
  return AtWorst > -Noise && Wanted.Cutoff.pays(AtBest);
}

const LaunchCost &launchCostOf(Analysis &A, const Profile &P) {
  auto &Known = A.shared<llvm::DenseMap<const Profile *, const Kernel *>>();
  if (Known.empty())
    for (const Kernel &K : A.kernels())
      for (const Profile &Own : K.Profiles)
        Known[&Own] = &K;
  const Kernel &K = *Known.at(&P);
  return A.costsOf(K)[&P - K.Profiles.data()];
}

const LaunchCost *costAfter(Analysis &A, const Profile &P, const Launch &L,
                            const Overrides &Changes) {
  using Costs = std::list<std::pair<Overrides, LaunchCost>>;
  Costs &Tried = A.shared<std::map<const Profile *, Costs>>()[&P];
  for (const auto &[Made, Known] : Tried)
    if (Made == Changes && Known.Start.Worlds == L.Worlds)
      return &Known;
  std::optional<LaunchCost> After = A.tryCost(P, L, Changes);
  return After ? &Tried.emplace_back(Changes, std::move(*After)).second
               : nullptr;
}

/// \p Then gives the changed workload, from the old one grown so many times.
static Payoff
payoffOf(const LaunchCost &Now, const Gpu &Card,
         llvm::function_ref<Workload(const Workload &, double)> Then) {
  auto GainOver = [&](const Workload &Load) {
    return 1 -
           loadsOf(Then(Load, Load.Blocks / Now.Load.Blocks), Card).Seconds /
               loadsOf(Load, Card).Seconds;
  };
  double Full = GainOver(grown(Now.Load, Card));
  // A grid that rests on stand-ins says nothing of the real one's size.
  double Launched =
      Now.Start.in(Now.In).GridAssumed ? Full : GainOver(Now.Load);
  return {Launched, std::max(Launched, Full), std::min(Launched, Full)};
}

std::optional<Payoff> payoffOf(Analysis &A, const Profile &P,
                               const Remedy &Changes) {
  const LaunchCost &Now = launchCostOf(A, P);
  if (llvm::none_of(Changes,
                    [&](const Change &C) { return bearsOn(C, Now.Load); }))
    return std::nullopt;
  return payoffOf(Now, A.settings().gpu(), [&](const Workload &Load, double) {
    return mended(Load, Changes);
  });
}

Payoff payoffAsLaunched(Analysis &A, const Profile &P, const Remedy &Changes) {
  double Gain = payoffOf(A, P, Changes).value_or(Payoff()).Gain;
  return {Gain, Gain, Gain};
}

std::optional<Payoff> payoffOf(Analysis &A, const Profile &P, const Launch &L,
                               const Overrides &Changes) {
  const LaunchCost &Now = launchCostOf(A, P),
                   *Then = costAfter(A, P, L, Changes);
  if (!Then)
    return std::nullopt;
  // Unless its guard is followed, the threads that a grid adds seem to work.
  double Working = Then->IsExact ? 1
                                 : threadsOf(Now.Start.in(Now.In)) /
                                       threadsOf(L.in(Then->In));
  const Gpu &Card = A.settings().gpu();
  return payoffOf(Now, Card, [&](const Workload &, double By) {
    return By * Working == 1 ? Then->Load
                             : grown(Then->Load, Card, By * Working);
  });
}

std::optional<CharSourceRange> writtenRange(SourceRange Range,
                                            const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  CharSourceRange Text = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), Sources, AST.getLangOpts());
  // An argument may itself be written in another macro's body.
  if (Text.isInvalid() || Sources.isInSystemHeader(Text.getBegin()) ||
      Sources.getFileLoc(Range.getBegin()) < Text.getBegin() ||
      Sources.getFileLoc(Range.getBegin()) >= Text.getEnd())
    return std::nullopt;
  return Text;
}

std::optional<CharSourceRange> editable(SourceRange Range,
                                        const ASTContext &AST) {
  std::optional<CharSourceRange> Text = writtenRange(Range, AST);
  // A macro may use its argument twice, or paste it.
  return Text && AST.getSourceManager().getExpansionLoc(Range.getBegin()) ==
                     Text->getBegin()
             ? Text
             : std::nullopt;
}

bool isWrittenInFile(SourceLocation At, const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  return Sources.getFileLoc(At) == Sources.getSpellingLoc(At);
}

DraftEdit insertion(SourceLocation At, std::string Text) {
  return {CharSourceRange::getCharRange(At, At), std::move(Text)};
}

bool addEdit(std::optional<DraftEdit> Edit, std::vector<DraftEdit> &Edits) {
  if (!Edit)
    return false;
  for (const DraftEdit &Other : Edits) {
    if (Other.Range.getAsRange() == Edit->Range.getAsRange())
      return Other.Text == Edit->Text;
    if (Other.Range.getBegin() < Edit->Range.getEnd() &&
        Edit->Range.getBegin() < Other.Range.getEnd())
      return false;
  }
  Edits.push_back(std::move(*Edit));
  return true;
}

StringRef textOf(CharSourceRange Range, const ASTContext &AST) {
  return Lexer::getSourceText(Range, AST.getSourceManager(), AST.getLangOpts());
}

Edit finished(const DraftEdit &Draft, Places &Map, const ASTContext &AST) {
  auto [File, Offset] =
      AST.getSourceManager().getDecomposedLoc(Draft.Range.getBegin());
  return {Map.pathOf(File), Offset, textOf(Draft.Range, AST).str(), Draft.Text};
}

} // namespace warplint
