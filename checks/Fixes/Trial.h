// Comparing a kernel's profile before and after a change, and editing its text.
#ifndef WARPLINT_CHECKS_FIXES_TRIAL_H
#define WARPLINT_CHECKS_FIXES_TRIAL_H

#include "Analysis/Analysis.h"
#include "checks/Draft.h"

namespace warplint {

/// Sectors or wavefronts over the whole launch, for the sites \p Counts picks.
double totalCost(const Profile &P, World W,
                 llvm::function_ref<bool(uint32_t Site)> Counts);

/// Whether no access costs more, in any world.
bool nothingWorse(const Profile &Before, const Profile &After);
/// Whether this access costs clearly less.
bool gains(const Profile &Before, const Profile &After, uint32_t Site);
/// The site's request of the highest ratio; null if it makes none.
const AccessTally *worstTally(const Profile &P, uint32_t Site);

/// What a change to the whole kernel does, which many findings ask.
struct Outcome {
  Overrides Changes;
  Profile After;
  bool NothingWorse = false;
  /// Sectors or wavefronts over the whole launch, by region.
  llvm::DenseMap<uint32_t, double> OldCosts, NewCosts;
};
/// As Analysis::tryChange, but tried only once.
const Outcome *outcomeOf(Analysis &A, const Profile &P, const Launch &L,
                         const Overrides &Changes);

/// The characters of \p Range, unless a macro's body holds some of them.
std::optional<clang::CharSourceRange> editable(clang::SourceRange Range,
                                               const clang::ASTContext &AST);
/// Where \p Name is written between two places of a file, comments aside. That
/// includes what the AST lacks, such as the other arm of an #if.
llvm::ArrayRef<clang::SourceLocation>
spellings(Analysis &A, llvm::StringRef Name, clang::SourceRange Within);
llvm::StringRef textOf(clang::CharSourceRange Range,
                       const clang::ASTContext &AST);

} // namespace warplint

#endif
