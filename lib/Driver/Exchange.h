// A file's own part in linking: the bodies that it takes from its lenders, and
// the launches that it sends. Linker.h is the driver's part.
#ifndef WARPLINT_DRIVER_EXCHANGE_H
#define WARPLINT_DRIVER_EXCHANGE_H

#include "Analysis/Analysis.h"
#include "Launches/Links.h"

namespace warplint {

/// Gives the device functions that kernels lead to their definitions from other
/// source files of the same AST. Returns those definitions.
llvm::DenseSet<const clang::FunctionDecl *>
linkDeviceFunctions(clang::ASTContext &AST);

/// Adds the launches of other files' kernels to \p Sent, and lets fixes edit
/// those that it has \p Received.
void exchangeLaunches(Analysis &A, const Traffic &Received, Traffic &Sent);

} // namespace warplint

#endif
