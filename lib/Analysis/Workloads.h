// Runs the warps that the cost model needs of a launch.
#ifndef WARPLINT_ANALYSIS_WORKLOADS_H
#define WARPLINT_ANALYSIS_WORKLOADS_H

#include "Analysis/Profile.h"
#include "Cost/Workload.h"
#include "Hardware/Gpu.h"

namespace warplint {

struct LaunchCost {
  /// The findings of this profile are the launch's. It has the same
  /// instantiation and block, though perhaps another grid.
  const Profile *Run = nullptr;
  Launch Start;
  World In = World::Round;
  Workload Load;
  /// The grid is known, and the trips of all loops that data does not end.
  bool IsFixed = false;
  bool GuessesWork = false; ///< As in Trace.
  /// So are all branches that data does not decide. What the sampled warps did
  /// not reach is then rare.
  bool IsExact = false;
  /// The same line also launches the same work with a faster block, as a
  /// program does that tries several. Its users will take that one.
  bool IsOutrun = false;
  uint64_t Steps = 0; ///< What all this cost us.
};

struct CostRequest {
  const Profile &Run;
  Launch Start;
  const Gpu &Card;
  int64_t StaticSharedBytes;
  uint64_t Allowance; ///< About how many steps it may take.
  Overrides Changes;
};

LaunchCost costOfLaunch(WarpRuns &Warps, const CostRequest &Wanted);

/// Sets IsOutrun among the launches of one kernel.
void markOutrun(llvm::MutableArrayRef<LaunchCost> All, const Gpu &Card);

} // namespace warplint

#endif
