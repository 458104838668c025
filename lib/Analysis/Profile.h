// What the counters would read for one launch: the traces of a few warps, in
// each world that matters, merged, counted and summed by site.
#ifndef WARPLINT_ANALYSIS_PROFILE_H
#define WARPLINT_ANALYSIS_PROFILE_H

#include "Interpreter/Launch.h"
#include "Interpreter/Legend.h"
#include "Passes/Branches.h"
#include "Passes/Requests.h"
#include "Passes/Usage.h"
#include "Result/Cutoffs.h"

#include <map>

namespace warplint {

struct AstFacts;
class WarpRuns;

/// One tally for each world. Where some world really gets there, the others'
/// hypothetical visits are ignored.
template <class Tally> class ByWorld {
public:
  /// The worlds must come in their order.
  Tally &in(World W, bool Hypothetical) {
    for (Visit &V : Visits)
      if (V.In == W && V.Hypothetical == Hypothetical)
        return V.Sums;
    Visits.reserve(Visits.size() + 1); // A tally is large, and most have one.
    return Visits.emplace_back(W, Hypothetical).Sums;
  }
  bool onlyHypothetical() const {
    return std::ranges::all_of(Visits, &Visit::Hypothetical);
  }
  llvm::SmallVector<std::pair<World, const Tally *>, WorldCount>
  voters() const {
    llvm::SmallVector<std::pair<World, const Tally *>, WorldCount> All;
    for (bool Wanted = onlyHypothetical(); const Visit &V : Visits)
      if (V.Hypothetical == Wanted)
        All.emplace_back(V.In, &V.Sums);
    return All;
  }

  template <class Fn> void forEach(Fn Change) {
    std::ranges::for_each(Visits, Change, &Visit::Sums);
  }
  /// Whether \p Test holds for every tally, the hypothetical ones too.
  template <class Fn> bool all(Fn Test) const {
    return std::ranges::all_of(Visits, Test, &Visit::Sums);
  }

private:
  struct Visit {
    World In;
    bool Hypothetical;
    Tally Sums;
  };
  std::vector<Visit> Visits;
};

/// What a launch needs beyond the usual few warps of one block.
struct SamplingPlan {
  bool EveryWarp = false;     ///< For a proof, or to reach all the code.
  bool DistantBlocks = false; ///< Since blocks differ.
  bool operator==(const SamplingPlan &) const = default;
};

struct Profile {
  Launch Start;
  Legend *Names = nullptr;
  SamplingPlan Plan;
  bool RanEveryWarp = false; ///< Of a block.
  /// The most that a finding can claim: less, if the launch is in doubt.
  Confidence Surest = Confidence::Proven;
  std::map<SitePart, ByWorld<AccessTally>> Accesses;
  /// The accesses that could not be counted: each site, and its gap.
  std::map<uint32_t, uint32_t> Unplaced;
  std::map<uint32_t, ByWorld<BranchTally>> Branches;
  decltype(RequestSums::Serves) Serves;
  Usage Uses;
  Unknowns Sizes = 0, Spacings = 0; ///< As in UnknownRoles.
  double Work = 0;        ///< Instructions that the average warp issues.
  uint64_t Steps = 0;     ///< What all this cost us.
  uint64_t Allowance = 0; ///< What it was allowed.

  std::array<Unknowns, WorldCount> Units{};     ///< As in UnknownRoles.
  std::array<double, WorldCount> Busy{1, 1, 1}; ///< The share of warps at work.
  uint8_t AxesRead = 0;                         ///< As in Trace.

  /// In the whole grid.
  double warps(World W = World::Round) const;
};

/// Whether the threads of a block just past the grid, along \p Axis, would
/// touch no memory.
bool idlesPastGrid(AstFacts &Facts, const Launch &L, unsigned Axis);

/// Given the first world's figures, says that the others are not wanted.
using GiveUp = llvm::function_ref<bool(const Profile &)>;

struct ProfileRequest {
  Launch Start;
  uint64_t Allowance; ///< About how many steps it may take.
  Cutoffs Cutoff;
  // For the trial of a change, which samples as the original did.
  std::optional<SamplingPlan> Plan;
  Overrides Changes;
  GiveUp Hopeless;
};

Profile profileLaunch(WarpRuns &Runs, const ProfileRequest &Wanted);

} // namespace warplint

#endif
