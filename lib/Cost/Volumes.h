// From an array's patterns to the bytes that each cache passes and holds.
#ifndef WARPLINT_COST_VOLUMES_H
#define WARPLINT_COST_VOLUMES_H

#include "Cost/Patterns.h"

namespace warplint {

/// \p WaveBlocks of the grid's blocks run together.
ArrayLoad loadOfArray(llvm::ArrayRef<const Pattern *> All, const Shape &Grid,
                      double WaveBlocks, const Gpu &Card);

} // namespace warplint

#endif
