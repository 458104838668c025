// The parameters of a kernel for which a launch passes one array twice.
#ifndef WARPLINT_CHECKS_REWRITES_SHAREDPOINTERS_H
#define WARPLINT_CHECKS_REWRITES_SHAREDPOINTERS_H

#include "Analysis/Analysis.h"

namespace warplint {

/// By their places, the lower first.
using ParameterPair = std::array<unsigned, 2>;

/// In this file's launches of \p Kernel, which another file may define.
std::vector<ParameterPair> sharedPointers(Analysis &A,
                                          const clang::FunctionDecl *Kernel);

} // namespace warplint

#endif
