#include "Analysis/Profile.h"

#include "Analysis/Census.h"
#include "Analysis/Sampling.h"
#include "Analysis/WarpRuns.h"

using namespace llvm;

namespace warplint {
namespace {

/// The parts of a launch's allowance that one warp may take: in the first
/// world, and in each of the others. A world runs warps until it has taken
/// AllowancesPerWorld of those.
constexpr unsigned FirstWorldShare = 6, OtherWorldShare = 12,
                   AllowancesPerWorld = 4;
/// However many kernels a file has, a warp may take this many steps.
constexpr uint64_t LeastSteps = 2000;
/// So many steps cost nothing that shows, and are spent on more warps.
constexpr unsigned CheapSteps = 6000;
/// Warps to run where they may take different paths, and where blocks differ.
constexpr unsigned BranchingSamples = 4, DistantSamples = 8;
/// Other sizes can move a ratio between these by their alignment alone.
constexpr double CleanRatio = 1.3, PlainRatio = 4;

template <class Fn> bool anyAccess(const Profile &P, Fn Test) {
  return any_of(make_second_range(P.Accesses), Test);
}

class Profiler {
public:
  Profiler(WarpRuns &Runs, Profile &P, const Overrides &Changes)
      : Runs(Runs), P(P), Changes(Changes) {}

  void runWorld(World W, uint64_t Allowance) {
    const Configuration &C = P.Start.in(W);
    Budget Limits;
    Limits.SoftSteps =
        std::clamp<uint64_t>(Allowance, LeastSteps, Limits.SoftSteps);
    Limits.LoopSteps = std::min(Limits.LoopSteps, Limits.SoftSteps / 2);
    auto Samples = P.Plan.DistantBlocks ? distantSamples : nearSamples;
    auto Run = [&](const WarpSample &S) -> const WarpRun & {
      return Runs.of(P.Start, W, S.Choice, Changes, Limits);
    };

    const WarpRun &First = Run(Samples(C, 1).front());
    unsigned Warps = warpsIn(C.Block), Cost = First.Steps + 1;
    unsigned Wanted = std::max(
        CheapSteps / Cost, First.Made.BranchesOnThread ? BranchingSamples : 1);
    if (P.Plan.EveryWarp && W == World::Round)
      Wanted = Warps;
    Wanted = std::max(std::min(Wanted, Warps),
                      P.Plan.DistantBlocks ? DistantSamples : 1);
    uint64_t Affordable = AllowancesPerWorld * Allowance / Cost;
    unsigned Count = std::clamp<uint64_t>(Affordable, 1, Wanted);
    if (W == World::Round) {
      P.RanEveryWarp = Count >= Warps;
      CouldRunEveryWarp = Affordable >= Warps;
    }
    for (auto [I, S] : enumerate(Samples(C, Count)))
      add(I ? Run(S) : First, W, S.Share);
  }

  /// What the first world shows that the sample should have been.
  SamplingPlan neededPlan() {
    auto IsWasteful = [](const AccessTally &T) {
      return T.Actual > CleanRatio * T.Ideal;
    };
    // An assumed grid need not match the sizes, unless a launch relates them.
    bool Distant = P.Start.Call && anyAccess(P, [&](const auto &Worlds) {
                     const AccessTally &T = *Worlds.voters()[0].second;
                     return !(T.Spread & unknown::Erratic) &&
                            ((T.Spread & unknown::Block) ||
                             ((T.Guard & unknown::Block) && IsWasteful(T)));
                   });
    bool MayBeProven = !P.Start.in(World::Round).BlockAssumed &&
                       anyAccess(P, [&](const auto &Worlds) {
                         const AccessTally &T = *Worlds.voters()[0].second;
                         return IsWasteful(T) && T.holdsEverywhere();
                       });
    return {.EveryWarp = !P.RanEveryWarp && CouldRunEveryWarp &&
                         (MayBeProven || missesAccesses()),
            .DistantBlocks = Distant};
  }

  /// Whether another world could change a verdict that \p Cutoff shows.
  bool needsOtherWorlds(const Cutoffs &Cutoff) const {
    constexpr Unknowns Open = unknown::Assumed | unknown::Data;
    bool Guessed = P.Start.in(World::Round).BlockAssumed;
    if (!(Consulted & Open) && !Guessed)
      return false;
    auto Access = [&](const ByWorld<AccessTally> &Worlds) {
      const AccessTally &T = *Worlds.voters()[0].second;
      bool Moves = (T.Spread & Open) || Guessed;
      // With few lanes or a share of one element, this world has no vote.
      bool Abstains = Worlds.onlyHypothetical() || (T.Scales & P.Units[0]) ||
                      T.Degenerate ||
                      ((T.Guard & Open) && T.MostLanes < WarpSize / 2);
      if (T.Actual > CleanRatio * T.Ideal)
        return Moves || Abstains || (T.Guard & ~unknown::Sampled) ||
               T.Actual < PlainRatio * T.Ideal;
      return (T.Spread & Open) && Abstains;
    };
    auto MayBeWasteful = [&](const ByWorld<AccessTally> &Worlds) {
      return Worlds.voters()[0].second->Spread & Open;
    };
    auto Branch = [&](const ByWorld<BranchTally> &Worlds) {
      const BranchTally &T = *Worlds.voters()[0].second;
      return T.Splits > 0 && (Guessed || ((T.DependsOn | T.Guard) & Open));
    };
    return PicksArray || anyAccess(P, Access) ||
           any_of(make_second_range(P.Branches), Branch) ||
           (anyAccess(P, MayBeWasteful) && Cutoff.shows(Confidence::Possible));
  }

  /// Notes the code that no thread of this launch can run.
  void excuseUntakenCode() const {
    if (P.RanEveryWarp)
      P.Names->NeverRuns.insert_range(TakenByOtherWarps);
  }

  /// Code that was followed in one place and not in another has been sampled.
  void doubtPartlyFollowedCode() {
    const Legend &Names = *P.Names;
    DenseSet<const clang::Stmt *> Missed;
    for (uint32_t Site : make_first_range(P.Unplaced))
      Missed.insert(Names.Sites[Site].Node);
    for (const clang::Stmt *Code : make_first_range(Names.GivenUp))
      walk(Code, [&](const clang::Stmt *S) {
        Missed.insert(S);
        return true;
      });
    auto Doubt = [&](uint32_t Number, auto &Worlds) {
      const SourceSite &Site = Names.Sites[Number];
      bool Partly = Missed.contains(Site.Node);
      for (uint32_t Link = Site.Chain; Link; Link = Names.Chains[Link].Outer)
        Partly |= Missed.contains(Names.Chains[Link].Call);
      if (Partly)
        Worlds.forEach([](auto &T) { T.Guard |= unknown::Elsewhere; });
    };
    for (auto &[Key, Worlds] : P.Accesses)
      Doubt(Key.first, Worlds);
    for (auto &[Site, Worlds] : P.Branches)
      Doubt(Site, Worlds);
  }

private:
  /// Whether a warp that was not run may make an access that these did not.
  bool missesAccesses() {
    bool Found = false;
    for (const clang::Stmt *Code : TakenByOtherWarps)
      if (!Found)
        forEachUnrunAccess(Runs.Facts, *P.Names, Code,
                           [&](auto...) { Found = true; });
    return Found;
  }

  void add(const WarpRun &Run, World W, double Share) {
    const Trace &T = Run.Made;
    Liveness Feeds = findLiveness(T.Flow);
    Forms Shapes = findForms(T.Flow);
    P.Steps += Run.Steps + T.Steps.size();
    P.Sizes |= Shapes.Roles.Sizes | P.Names->Sizes;
    P.Spacings |= Shapes.Roles.Spacings;
    P.Units[unsigned(W)] |= Shapes.Roles.Units;
    P.AxesRead |= T.AxesRead;
    P.Work += W == World::Round ? Share * T.Issued.total() : 0;
    P.Uses.add(T, Feeds, W == World::Round ? Share : 0);
    Consulted |= T.Consulted;
    PicksArray |= T.PicksArray;

    RequestSums Sums = countRequests(T, Feeds, Shapes);
    for (const auto &[Key, Tally] : Sums.Tallies)
      P.Accesses[Key.first].in(W, Key.second).add(Tally, Share);
    for (const auto &[Site, Served] : Sums.Serves)
      P.Serves[Site].insert_range(Served);
    sumBranches(T, Shapes, Share, [&](const Fork &F) {
      return &P.Branches[F.Site].in(W, F.Reached.Hypothetical);
    });

    for (const Step &S : T.Steps)
      if (S.What == Step::Unplaced)
        P.Unplaced.try_emplace(S.Site, Shapes.of(S.Address).Gap);
    for (auto [Code, ByThread] : Run.Untaken)
      (ByThread ? TakenByOtherWarps : P.Names->NeverRuns).insert(Code);
  }

  WarpRuns &Runs;
  Profile &P;
  const Overrides &Changes;
  Unknowns Consulted = 0;
  bool PicksArray = false, CouldRunEveryWarp = false;
  DenseSet<const clang::Stmt *> TakenByOtherWarps; ///< Perhaps.
};

} // namespace

bool idlesPastGrid(AstFacts &Facts, const Launch &L, unsigned Axis) {
  Legend Names;
  Device Runner(Facts, Names);
  return all_of(AllWorlds, [&](World W) {
    WarpChoice Past{nearBlock(L.in(W).Grid)};
    Past.BlockIndex[Axis] = L.in(W).Grid[Axis];
    return none_of(Runner.runWarp(L, W, Past, {.Literal = true}, {}).Steps,
                   [](const Step &S) {
                     return S.What == Step::Access ||
                            S.What == Step::Unplaced || S.What == Step::Print;
                   });
  });
}

double Profile::warps(World W) const {
  const Configuration &C = Start.in(W);
  return Busy[unsigned(W)] * volume(C.Grid) * warpsIn(C.Block);
}

Profile profileLaunch(WarpRuns &Runs, const ProfileRequest &Wanted) {
  Profile P{Wanted.Start, &Runs.Names, Wanted.Plan.value_or(SamplingPlan())};
  P.Allowance = Wanted.Allowance;
  Profiler Runner(Runs, P, Wanted.Changes);
  Runner.runWorld(World::Round, P.Allowance / FirstWorldShare);
  if (SamplingPlan Needed = Wanted.Plan ? P.Plan : Runner.neededPlan();
      Needed != P.Plan) {
    ProfileRequest Again = Wanted;
    Again.Plan = Needed;
    Profile Fuller = profileLaunch(Runs, Again);
    Fuller.Steps += P.Steps;
    return Fuller;
  }
  if (Runner.needsOtherWorlds(Wanted.Cutoff) &&
      !(Wanted.Hopeless && Wanted.Hopeless(P)))
    for (World W : drop_begin(AllWorlds))
      Runner.runWorld(W, P.Allowance / OtherWorldShare);
  Runner.excuseUntakenCode();
  Runner.doubtPartlyFollowedCode();
  return P;
}

} // namespace warplint
