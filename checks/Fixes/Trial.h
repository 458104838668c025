// Comparing a kernel's profile before and after a change, and editing its text.
#ifndef WARPLINT_CHECKS_FIXES_TRIAL_H
#define WARPLINT_CHECKS_FIXES_TRIAL_H

#include "Analysis/Analysis.h"
#include "Analysis/Verdict.h"
#include "checks/Draft.h"

namespace warplint {

class Places;

/// A fix must bring an access's cost below this share of what it was. That is
/// the step from 5 sectors to 4, which an offset of one element can make.
constexpr double ClearGain = 0.8;

/// Sectors or wavefronts over the whole launch, for the sites \p Counts picks.
double totalCost(const Profile &P, World W,
                 llvm::function_ref<bool(uint32_t Site)> Counts);

/// From where an access is reported, unless options say otherwise.
Threshold usualLimit(Space Where);

/// Whether neighbouring lanes of this access take neighbouring elements.
bool keepsLanesTogether(const Profile &P, uint32_t Site);
/// Whether no access is wasteful then, in any world, that costs more or that
/// now has a row in the cache for each of many more threads.
bool addsNoFault(const Profile &Before, const Profile &After);
/// Whether this access costs clearly less.
bool gains(const Profile &Before, const Profile &After, uint32_t Site);
/// The site's request of the highest ratio; null if it makes none.
const AccessTally *worstTally(const Profile &P, uint32_t Site);

/// What a change to the whole kernel does, which many findings ask.
struct TrialOutcome {
  Overrides Changes;
  Profile After;
  bool AddsNoFault = false;
  /// Sectors or wavefronts over the whole launch, by region.
  llvm::DenseMap<uint32_t, double> OldCosts, NewCosts;
};
/// As Analysis::tryChange, but tried only once.
const TrialOutcome *outcomeOf(Analysis &A, const Profile &P, const Launch &L,
                              const Overrides &Changes);

/// The share of a kernel's time that a change saves; negative if it costs.
struct Payoff {
  double Gain = 0;    ///< As it is launched.
  double AtBest = 0;  ///< The more of that and the gain in a full grid.
  double AtWorst = 0; ///< The less.

  /// Of a change that also has \p Other, in another launch.
  Payoff with(const Payoff &Other) const;
  /// Whether it is worth a fix: some launch gains, and none loses.
  bool pays(const Settings &Wanted) const;
};

const LaunchCost &launchCostOf(Analysis &A, const Profile &P);
/// As Analysis::tryCost, but tried only once.
const LaunchCost *costAfter(Analysis &A, const Profile &P, const Launch &L,
                            const Overrides &Changes);
/// Of changes to the workload. Nothing if the warps that were sampled do not
/// get to them.
std::optional<Payoff> payoffOf(Analysis &A, const Profile &P,
                               const Remedy &Changes);
/// The same, of changes that suit only the grid that the source gives.
Payoff payoffAsLaunched(Analysis &A, const Profile &P, const Remedy &Changes);
/// Of changes to the source, by running it again.
std::optional<Payoff> payoffOf(Analysis &A, const Profile &P, const Launch &L,
                               const Overrides &Changes);

/// The characters of \p Range, unless a macro's body holds some of them.
std::optional<clang::CharSourceRange> editable(clang::SourceRange Range,
                                               const clang::ASTContext &AST);
/// The same, also inside a macro's argument. The macro may use that twice.
std::optional<clang::CharSourceRange>
writtenRange(clang::SourceRange Range, const clang::ASTContext &AST);
/// Whether the token at \p At stands in a file or in a macro's argument there.
bool isWrittenInFile(clang::SourceLocation At, const clang::ASTContext &AST);
DraftEdit insertion(clang::SourceLocation At, std::string Text);
/// Adds \p Edit unless \p Edits have it, as they do after another instantiation
/// of the same text. False if there is none, or if it overlaps another.
bool addEdit(std::optional<DraftEdit> Edit, std::vector<DraftEdit> &Edits);
llvm::StringRef textOf(clang::CharSourceRange Range,
                       const clang::ASTContext &AST);
/// \p Draft in the form that outlives the AST.
Edit finished(const DraftEdit &Draft, Places &Map,
              const clang::ASTContext &AST);

/// What \p Make gives for \p Key, made once in an analysis. The type of the
/// result tells one memo from another.
template <class KeyType, class Maker>
const auto &madeOnce(Analysis &A, const KeyType &Key, Maker Make) {
  auto &Known = A.shared<std::map<KeyType, decltype(Make())>>();
  auto Found = Known.find(Key);
  return (Found == Known.end() ? Known.emplace(Key, Make()).first : Found)
      ->second;
}

} // namespace warplint

#endif
