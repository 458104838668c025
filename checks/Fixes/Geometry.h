// Other ways to lay a kernel's threads over its data: x swapped with y or z in
// both kernel and launch, another block with its grid, or both. They are
// searched together, since often neither helps alone.
#ifndef WARPLINT_CHECKS_FIXES_GEOMETRY_H
#define WARPLINT_CHECKS_FIXES_GEOMETRY_H

#include "checks/Advice/Way.h"

namespace warplint {

/// The cheapest geometry that a fix can write and that adds no fault; null if
/// none gains, or if the kernel's results might depend on it.
const Way *bestGeometry(Analysis &A, const Kernel &K);

/// The fix that gives every launch blocks of \p Threads, if it pays.
std::optional<Way> withBlocksOf(Analysis &A, const Kernel &K, unsigned Threads);

/// Whether every block is made of whole warps after \p Geometry.
bool fillsWarps(const Way &Geometry);

/// The swap of axes after which this access would be fine, whatever it does to
/// the others. It has no fix.
std::optional<Way> swapFor(Analysis &A, const Profile &P, uint32_t Site);

} // namespace warplint

#endif
