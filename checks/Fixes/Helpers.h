// The functions and types that fixes add to a file.
#ifndef WARPLINT_CHECKS_FIXES_HELPERS_H
#define WARPLINT_CHECKS_FIXES_HELPERS_H

#include "Analysis/Analysis.h"
#include "checks/Draft.h"

namespace warplint {

struct Helper {
  std::string Name; ///< It gets a number if the file has that name.
  std::string
      Definition; ///< With `@` for the name, and ending in a blank line.
};

/// Returns the names under which all \p Users can use the helpers \p Wanted, or
/// none if there is no place for them. Fixes share a helper: each adds its
/// definition to its \p Edits, and equal edits are made once. A new one stands
/// above the first of \p Anchors that serves.
std::vector<std::string>
declareHelpers(Analysis &A, llvm::ArrayRef<const clang::FunctionDecl *> Users,
               llvm::ArrayRef<const clang::FunctionDecl *> Anchors,
               llvm::ArrayRef<Helper> Wanted, std::vector<DraftEdit> &Edits);

} // namespace warplint

#endif
