// Rewrites the grid and the block of a kernel's launches, where a person would:
// in the variables that hold them if nothing else uses those, and otherwise
// between the chevrons, also in a macro's argument or body. A grid that is
// worked out from the size of the data keeps its formula.
#ifndef WARPLINT_CHECKS_FIXES_LAUNCHTEXT_H
#define WARPLINT_CHECKS_FIXES_LAUNCHTEXT_H

#include "Launches/Links.h"
#include "checks/Fixes/LaunchCalls.h"

namespace warplint {

/// With x and \p Axis in each other's places.
template <class Axes> Axes swapped(Axes All, unsigned Axis) {
  std::swap(All[0], All[Axis]);
  return All;
}

/// The blocks that a fix may give a kernel, from the most usual to the least.
inline constexpr Shape UsualBlocks[] = {
    {256, 1, 1}, {128, 1, 1}, {64, 1, 1}, {32, 8, 1}, {32, 4, 1},
    {32, 2, 1},  {16, 16, 1}, {16, 8, 1}, {16, 4, 1}, {32, 4, 2}};

/// A warp for each thread, whatever the block was. It adds up to 7 warps.
inline constexpr Relaunch InWarpsOfTheirOwn{0, Shape{8, 1, 1}, WarpSize};

/// Gives the grid of \p Site so many times the blocks along x.
bool scaleGrid(LaunchCalls &Sites, const LaunchCall &Site, unsigned Times,
               std::vector<DraftEdit> &Edits);

/// Whether the threads of a launch do nothing past a size. If it is null,
/// they are not known to.
using IdlesPast =
    llvm::function_ref<bool(const LaunchCall &Site, const DataSize &Size)>;

/// Rewrites this file's own launches. False if one cannot be taken apart
/// without changing what it does.
bool rewriteLaunches(LaunchCalls &Sites, const Relaunch &Wanted,
                     IdlesPast Idles, std::vector<DraftEdit> &Edits);

} // namespace warplint

#endif
