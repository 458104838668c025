#include "checks/WarpCheck.h"

#include "Analysis/Verdict.h"
#include "Program/Launchers.h"
#include "Support/Threads.h"
#include "checks/Fixes/Trial.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {

WarpCheck::WarpCheck(StringRef Name, tidy::ClangTidyContext *Context)
    : ClangTidyCheck(Name, Context), Name(Name), Tidy(*Context) {}

double WarpCheck::threshold(StringRef Key, double Default) {
  double N = Default;
  if (std::optional<StringRef> Text = Options.get(Key);
      Text && (Text->getAsDouble(N) || !(N >= 0))) {
    configurationDiag("invalid configuration value '%0' for option '%1.%2'; "
                      "expected a number of 0 or more")
        << *Text << Name << Key;
    N = Default;
  }
  Thresholds.emplace_back(Key, N);
  return N;
}

void WarpCheck::storeOptions(OptionMap &Into) {
  for (const auto &[Key, N] : Thresholds) {
    std::string Text;
    llvm::raw_string_ostream(Text) << llvm::format("%g", N);
    Options.store(Into, Key, Text);
  }
}

Draft WarpCheck::draftAt(const Kernel &K, const Profile &P, uint32_t Site,
                         World W) {
  const SourceSite &Source = P.Names->Sites[Site];
  Draft D;
  D.Range = Map->shownRangeOf(*P.Names, Source);
  D.Statement = Map->statementOf(Source);
  D.Kernel = K.Name;
  D.Subject = P.Names->Regions[Source.Region].Name;
  D.Op = Source.Op;
  D.Block = P.Start.in(W).Block;
  D.Surest = P.Surest;
  for (const Expr *Call : Places::callsTo(*P.Names, Source))
    D.Reached.Calls.push_back(Call->getSourceRange());
  // A library's own scratch memory is not the user's to mend.
  const Region &Array = P.Names->Regions[Source.Region];
  auto IsSilenced = [&](SourceRange At) {
    return isSilenced(P.Start.Kernel->getASTContext().getSourceManager(),
                      At.getBegin());
  };
  D.IsWithdrawn = (Array.IsVariable && isInSystemHeader(Array.Declaration)) ||
                  IsSilenced(Places::rangeOf(Source)) ||
                  llvm::any_of(D.Reached.Calls, IsSilenced);
  D.Reached.Instance = P.Start.Kernel;
  D.Reached.IsLaunched = P.Start.Call != nullptr;
  D.IsLaunched = !K.Launches.empty();
  D.Run = &P;
  return D;
}

Draft WarpCheck::draftAtLaunch(const Kernel &K, const Profile &P) {
  Draft D;
  D.Range = P.Start.Shown->getSourceRange();
  D.Statement = Map->of(D.Range);
  D.Kernel = K.Name;
  D.Block = P.Start.in(World::Round).Block;
  D.Surest = P.Surest;
  D.Run = &P;
  return D;
}

Draft WarpCheck::draftIfItPays(const Kernel &K, const LaunchCost &Cost,
                               uint32_t Site, Unknowns Guard) {
  Draft D = draftAt(K, *Cost.Run, Site, Cost.In);
  D.OnlyIfItPays = true;
  // Data may seldom lead here, and a template may never be instantiated so.
  D.Certainty =
      (Guard & unknown::Erratic) || Cost.Start.Kernel->isDependentContext()
          ? Confidence::Possible
          : Confidence::Likely;
  return D;
}

void WarpCheck::offer(Draft D, double Severity,
                      std::function<bool(Draft &)> Word) {
  if (D.IsWithdrawn)
    return;
  D.Certainty = std::max(D.Certainty, D.Surest);
  // What shows at the default level beats what does not, however severe.
  auto Rank = [](const Offer &O) {
    return std::tuple(O.Worded.Certainty != Confidence::Possible, O.Severity,
                      O.Worded.Certainty == Confidence::Proven);
  };
  // Statements that share a line count as one.
  Place Line = Map->of(D.Range);
  if (Line.File == D.Statement.File)
    Line = D.Statement;
  std::tuple Identity(Place{Line.File, Line.Line}, D.Kernel, D.Subject);
  Occurrences[Identity].add(D);
  // The gain is that of mending all that show.
  auto Mends = std::exchange(D.Mends, {});
  if (!Cutoff.shows(D.Certainty))
    Mends.clear();
  Offer Next{std::move(D), Severity, std::move(Word)};
  auto [It, New] = Offers.try_emplace(Identity, std::move(Next));
  if (!New && Rank(Next) > Rank(It->second)) {
    Next.Worded.Mends = std::move(It->second.Worded.Mends);
    It->second = std::move(Next);
  }
  llvm::append_range(It->second.Worded.Mends, Mends);
}

void WarpCheck::addCalls(Draft &D, const Profile &P, uint32_t Site) {
  const SourceSite &Source = P.Names->Sites[Site];
  std::vector<const Expr *> Calls = Places::callsTo(*P.Names, Source);
  auto Shown = llvm::find_if(Calls, [&](const Expr *Call) {
    return Call->getSourceRange() == D.Range;
  });
  if (Shown != Calls.end()) {
    D.note(Places::rangeOf(Source), "the access itself is here");
    Calls.erase(Calls.begin(), Shown + 1);
  }
  const SourceManager &Sources =
      P.Start.Kernel->getASTContext().getSourceManager();
  for (const Expr *Call : Calls)
    if (!Sources.isInSystemHeader(Call->getBeginLoc()))
      D.note(Call->getSourceRange(), "reached through this call");
}

void WarpCheck::addContext(Draft &D, const Profile &P, uint32_t Site, World W,
                           Unknowns Shaping, Unknowns Guard) {
  addCalls(D, P, Site);
  const Configuration &C = P.Start.in(W);
  std::string Launched = "launched here";
  if (std::string Arguments = templateArguments(P.Start.Kernel);
      !Arguments.empty())
    Launched +=
        isInSystemHeader(P.Start.Kernel)
            ? ""
            : " as '" + P.Start.Kernel->getNameAsString() + Arguments + "'";
  if (P.Start.ByLibrary)
    D.note(P.Start.Shown->getSourceRange(), describe(*P.Start.ByLibrary));
  else if (P.Start.Call)
    D.note(P.Start.Shown->getSourceRange(),
           C.BlockAssumed ? Launched + ", with a block size chosen at run time"
                          : Launched + " with " + describeThreads(C.Block));
  std::vector<std::string> Assumed = assumptions(P, W, Shaping, Guard);
  for (const std::string &Accessor : P.Names->Contiguous)
    if (D.Subject == Accessor || D.Subject.starts_with(Accessor + "."))
      Assumed.insert(Assumed.begin(),
                     "that " + inQuotes(Accessor) +
                         " is contiguous, with its last index fastest");
  if (Assumed.empty() && D.Certainty != Confidence::Proven)
    Assumed.emplace_back(
        P.Surest != Confidence::Proven
            ? "that this instantiation is launched, and in this way"
            : "that the warps, blocks and trips that were sampled are typical");
  if (!Assumed.empty())
    D.note("assuming " + llvm::join(Assumed, "; and "));
}

std::list<Draft> &WarpCheck::draft(Analysis &A) {
  Map.emplace(A.ast());
  Cutoff = A.settings().Cutoff;
  A.priceAllLaunches();
  unsigned Marks = A.marks();
  inspect(A);
  const SourceManager &Sources = A.ast().getSourceManager();
  Drafts.clear();
  // Each offer makes room for its draft.
  for (; !Offers.empty(); Offers.erase(Offers.begin())) {
    auto &[Identity, O] = *Offers.begin();
    Draft &D = O.Worded;
    if (!Cutoff.shows(D.Certainty) || D.Range.isInvalid() ||
        Sources.isInSystemHeader(Sources.getExpansionLoc(D.Range.getBegin())) ||
        !O.Word(D) || isSilenced(Sources, D.Range.getBegin()))
      continue;
    D.Check = Name;
    D.Occurrences = Occurrences.extract(Identity).mapped().list(*Map, Cutoff);
    Drafts.push_back(std::move(D));
  }
  Occurrences.clear();
  if (!Drafts.empty() || A.marks() != Marks || A.settings().KeepSites)
    Cutoff.noteActive(Name);
  return Drafts;
}

bool WarpCheck::isSilenced(const SourceManager &Sources, SourceLocation At) {
  SmallVector<tooling::Diagnostic, 1> Unmatched;
  DiagnosticStorage NoArguments;
  bool Silenced = NoLint.shouldSuppress(
      DiagnosticsEngine::Warning,
      Diagnostic(&Sources.getDiagnostics(), At, 0, NoArguments, ""), Name,
      Unmatched, /*AllowIO=*/true, /*EnableNoLintBlocks=*/true);
  for (const tooling::Diagnostic &Error : Unmatched) {
    Tidy.diag(Error);
    Cutoff.noteActive(Name);
  }
  return Silenced;
}

void WarpCheck::claim(Reporting &Rule, Analysis &A, SourceLocation At) {
  const SourceManager &Sources = A.ast().getSourceManager();
  if (At.isInvalid() || Sources.isInSystemHeader(Sources.getExpansionLoc(At)) ||
      isSilenced(Sources, At))
    return;
  Rule.Check = Name;
  Rule.IsError = Tidy.treatAsError(Name);
}

void WarpCheck::finish(Analysis &A, std::vector<Finding> &Into) {
  for (Draft &D : std::exchange(Drafts, {})) {
    if (D.IsWithdrawn)
      continue;
    D.Where = Map->of(D.Range);
    D.IsError = Tidy.treatAsError(Name);
    for (auto &[Range, Text] : D.Remarks)
      D.Notes.push_back({Map->of(Range), Text});
    if (D.Proposal) {
      D.Remedy = {D.Proposal->Safe, D.Proposal->Description};
      for (const DraftEdit &E : D.Proposal->Edits)
        D.Remedy->Edits.push_back(finished(E, *Map, A.ast()));
    }
    Into.push_back(std::move(static_cast<Finding &>(D)));
  }
}

} // namespace warplint
