// The variables in which a loop gathers a result. Lanes that share the loop's
// trips each gather a part, and then combine them.
#ifndef WARPLINT_CHECKS_REWRITES_TOTALS_H
#define WARPLINT_CHECKS_REWRITES_TOTALS_H

#include "checks/Rewrites/Rewriter.h"

namespace warplint {

/// A sum, or else the least or the greatest of the loop's values.
struct Total {
  std::string Name;
  /// `max` or the like, if the loop calls that.
  std::string Function = {};
  /// `<` or `>`, if the loop compares and assigns.
  std::string Comparison = {};
  /// The variable that is then given the loop's counter, if one is.
  std::string Position = {};

  bool isSum() const { return Function.empty() && Comparison.empty(); }
};

/// Nothing unless each of \p Carried is part of a total. A sum starts from
/// zero.
std::optional<std::vector<Total>>
totalsOf(Rewriter &R, const CountedLoop &Loop,
         llvm::ArrayRef<const clang::VarDecl *> Carried);

/// The loop that leaves the whole of \p Totals in each lane of a group of
/// \p Lanes, as lines for Surroundings. \p NameFor gives the names it declares.
std::string
combinedTotals(llvm::ArrayRef<Total> Totals, unsigned Lanes,
               const std::string &Mask,
               llvm::function_ref<std::string(const std::string &)> NameFor);

} // namespace warplint

#endif
