// What the counters would read for one launch: the traces of a few warps, in
// each world that matters, merged, counted and summed by site.
#ifndef WARPLINT_ANALYSIS_PROFILE_H
#define WARPLINT_ANALYSIS_PROFILE_H

#include "Analysis/Usage.h"
#include "Hardware/Memory.h"
#include "Interpreter/Launch.h"
#include "Interpreter/Legend.h"
#include "Warp/Trace.h"

#include <map>

namespace warplint {

struct AstFacts;

/// Sums over the requests of one instruction. Weights are per average warp.
struct AccessTally {
  double Requests = 0, Actual = 0, Ideal = 0, Passes = 0;
  Unknowns Spread = 0, Scales = 0, Guard = 0;
  bool Indexed = false;  ///< As in Value.
  bool OwnRange = false; ///< As in Path.
  unsigned MostLanes = 0;
  Request Worst;
  Count WorstCount;
  /// The least that a lane's address moved from one request to the next.
  std::optional<int64_t> Advance;
  /// Its lanes moved twice as far apart, or half, between two requests, as in
  /// a tree reduction.
  bool StridesDouble = false;

  double meanActual() const { return Actual / Requests; }
  double meanIdeal() const { return Ideal / Requests; }
};

struct BranchTally {
  double Executions = 0, Splits = 0;
  /// Over the executions in which an arm worked: how many, the instructions
  /// issued, those times the lanes active, and times the lanes present.
  double Working = 0, Work = 0, LaneWork = 0, PresentWork = 0;
  /// Over the splits: by a pattern, with work in several arms, and with
  /// scattered lanes that update memory in a loop.
  double Patterned = 0, TwoSided = 0, Scattered = 0;
  double SplitWork = 0, Trips = 0;
  Unknowns DependsOn = 0, Guard = 0;
  bool Undecided = false, Synchronizes = false; ///< As in Fork.
  Fork Worst;
};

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

private:
  struct Visit {
    World In;
    bool Hypothetical;
    Tally Sums;
  };
  std::vector<Visit> Visits;
};

struct Profile {
  Launch Start;
  Legend *Names = nullptr;
  /// By site, and offset within what it copies.
  std::map<std::pair<uint32_t, uint32_t>, ByWorld<AccessTally>> Accesses;
  std::map<uint32_t, ByWorld<BranchTally>> Branches;
  /// For each site, the others whose accesses its requests also serve, each
  /// with its offset within what it copies.
  std::map<uint32_t, llvm::SmallSetVector<std::pair<uint32_t, uint32_t>, 4>>
      Serves;
  Usage Uses;
  Unknowns Sizes = 0, Spacings = 0; ///< As in Trace.
  double Work = 0;        ///< Instructions that the average warp issues.
  uint64_t Steps = 0;     ///< What all this cost us.
  uint64_t Allowance = 0; ///< What it was allowed.

  std::array<Unknowns, WorldCount> Units{};     ///< As in Trace.
  std::array<double, WorldCount> Busy{1, 1, 1}; ///< The share of warps at work.
  uint8_t AxesRead = 0;                         ///< As in Trace.
  bool OverrunsRow = false;                     ///< As in Trace.

  /// In the whole grid.
  double warps(World W = World::Round) const;
};

/// Whether the threads of a block just past the grid, along \p Axis, would
/// touch no memory.
bool idlesPastGrid(AstFacts &Facts, const Launch &L, unsigned Axis);

/// Given the first world's figures, says that the others are not wanted.
using GiveUp = llvm::function_ref<bool(const Profile &)>;

/// Runs as many of the launch's warps as about \p Allowance steps permit.
Profile profileLaunch(AstFacts &Facts, Legend &Names, const Launch &L,
                      const Overrides &Changes, uint64_t Allowance,
                      Confidence Level, GiveUp Hopeless = {});

} // namespace warplint

#endif
