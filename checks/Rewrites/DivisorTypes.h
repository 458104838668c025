// The source of the types that divide by a prepared multiplier and shift. The
// method is that of Granlund and Montgomery, "Division by invariant integers
// using multiplication" (1994), and is exact for every dividend and divisor.
#ifndef WARPLINT_CHECKS_REWRITES_DIVISORTYPES_H
#define WARPLINT_CHECKS_REWRITES_DIVISORTYPES_H

#include "checks/Fixes/Helpers.h"

namespace warplint {

/// For the integer type \p T, which has 32 or 64 bits.
Helper divisorType(clang::QualType T, const clang::ASTContext &AST);

} // namespace warplint

#endif
