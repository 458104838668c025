#include "Analysis/Workloads.h"

#include "Analysis/LocalArrays.h"
#include "Analysis/Sampling.h"
#include "Analysis/WarpRuns.h"
#include "Cost/Gather.h"
#include "Cost/Model.h"
#include "Cost/Patterns.h"

using namespace llvm;

namespace warplint {
namespace {

/// Enough warps to see a block's first and last, and a grid's ends and middle.
constexpr unsigned MostSamples = 8;
/// The first warp may take this part of the allowance, and these steps at
/// least.
constexpr uint64_t FirstWarpShare = 6, LeastSteps = 2000;
/// A warp that only shows where its accesses begin runs each loop once.
constexpr Budget FirstTripsOnly{.LoopSteps = 0, .SoftSteps = 0};
/// A fixed grid whose loops are shorter than this has been given too little
/// data by the round stand-ins.
constexpr float FewTrips = 8;

bool isLoopOn(const Fork &F, Unknowns Open) {
  return F.Trips && (F.DependsOn & Open);
}

class CostRunner {
public:
  CostRunner(WarpRuns &Warps, const CostRequest &Wanted, LaunchCost &Cost)
      : Warps(Warps), Wanted(Wanted), Cost(Cost), Changes(Wanted.Changes) {
    Limits.SoftSteps = std::clamp<uint64_t>(Wanted.Allowance / FirstWarpShare,
                                            LeastSteps, Limits.SoftSteps);
    Limits.LoopSteps = std::min(Limits.LoopSteps, Limits.SoftSteps / 2);
  }

  void run() {
    const Trace &First = runFirstWarp();
    unsigned Affordable = Wanted.Allowance / 2 / (LastSteps + 1);
    bool AllAlike =
        First.Forks.empty() && volume(launch().Block) % WarpSize == 0;
    double FirstWork = First.Issued.total();
    Patterns Places(First, requestsInRounds(First));
    Shape Grid = findStrides(Places, First.GridAxesRead);

    Workload &Load = Cost.Load;
    Load.Blocks = volume(Grid);
    Load.Threads = volume(launch().Block);
    Load.SharedBytes =
        Wanted.StaticSharedBytes + launch().DynamicShared.value_or(0);
    Load.WaveBlocks = std::min(Load.Blocks, blocksThatFill(Load, Wanted.Card));
    Load.IsCold = launch().GridAssumed;

    auto IsLocal = [&](uint32_t Region) {
      return !mayStayInRegisters(Wanted.Run, Region, Warps.Facts.Types);
    };
    Gatherer Sums(Load, IsLocal);
    double MeanWork = 0;
    for (const WarpSample &S :
         samples(AllAlike ? 1 : std::clamp(Affordable, 1U, MostSamples))) {
      const Trace &T = runWarp(S.Choice, Limits);
      Sums.add(T, requestsInRounds(T), S.Share * Load.warps());
      Cost.GuessesWork |= T.GuessesWork;
      MeanWork += S.Share * T.Issued.total();
    }
    Load.Imbalance = std::max(1.0, FirstWork / std::max(MeanWork, 1.0));
    Sums.finish();
    Places.addArrays(Load, Grid, Sums.streams(), Wanted.Card);
  }

private:
  const Configuration &launch() const { return Cost.Start.in(Cost.In); }

  const Trace &runWarp(const WarpChoice &Choice, const Budget &Allowed) {
    const WarpRun &Run =
        Warps.of(Cost.Start, Cost.In, Choice, Changes, Allowed);
    LastSteps = Run.Steps;
    Cost.Steps += Run.Steps + Run.Made.Steps.size();
    return Run.Made;
  }

  /// Also settles which world to run in, and how literally.
  const Trace &runFirstWarp() {
    bool HasShape =
        Cost.Start.Call && !launch().GridAssumed && !launch().BlockAssumed;
    if (HasShape) {
      Changes.Literal = true;
      // No simple fraction, which might fall on the edge of a row or plane.
      constexpr double Inside = 0.381966;
      for (unsigned Axis = 0; Axis < 3; ++Axis)
        Home[Axis] = Inside * launch().Grid[Axis];
      const Trace &T = runWarp({Home}, Limits);
      Cost.IsExact = none_of(T.Forks, [](const Fork &F) {
        return F.DependsOn & unknown::Assumed;
      });
      Cost.IsFixed = hasKnownTrips(T);
      if (Cost.IsExact)
        return T;
    }
    // Stand-ins need not match the grid, so guards are passed as usual.
    Changes.Literal = false;
    Home = nearBlock(launch().Grid);
    const Trace &T = runWarp({Home}, Limits);
    Cost.IsFixed = HasShape && hasKnownTrips(T);
    auto Open = make_filter_range(
        T.Forks, [](const Fork &F) { return isLoopOn(F, unknown::Named); });
    if (!HasShape || Open.empty() ||
        any_of(Open, [](const Fork &F) { return F.Trips >= FewTrips; }) ||
        Cost.Start.in(World::Large).Block != launch().Block)
      return T;
    Cost.In = World::Large;
    return runWarp({Home}, Limits);
  }

  static bool hasKnownTrips(const Trace &T) {
    return none_of(T.Forks,
                   [](const Fork &F) { return isLoopOn(F, unknown::Assumed); });
  }

  /// Returns the grid. If that is a guess, it keeps only the axes that are
  /// used.
  Shape findStrides(Patterns &Places, unsigned AxesRead) {
    unsigned Below = WarpSize, Upto = 1;
    for (unsigned Extent : launch().Block) {
      Upto *= Extent;
      if (Upto > Below &&
          (Upto % WarpSize == 0 || Upto == volume(launch().Block))) {
        Places.seeNextWarp(runWarp({Home, Below / WarpSize}, FirstTripsOnly),
                           double(Upto) / Below);
        Below = Upto;
      }
    }
    Shape Grid = launch().Grid, Far = Home;
    std::array<double, 3> Away{};
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      if (!(AxesRead & 1 << Axis) && !Cost.Start.Call)
        Grid[Axis] = 1;
      if (Grid[Axis] == 1)
        continue;
      Shape Next = Home;
      ++Next[Axis];
      Places.seeNextBlock(runWarp({Next}, FirstTripsOnly), Axis);
      Far[Axis] = std::midpoint(Home[Axis], Grid[Axis] - 1);
      Away[Axis] = double(Far[Axis]) - Home[Axis];
    }
    if (Far != Home && Cost.IsExact)
      Places.seeFarBlock(runWarp({Far}, FirstTripsOnly), Away, Grid);
    return Grid;
  }

  /// The warps of a block, and where the launch is exact, of the whole grid.
  std::vector<WarpSample> samples(unsigned Count) const {
    std::vector<WarpSample> All =
        nearSamples(launch(), std::min(Count, warpsIn(launch().Block)));
    if (!Cost.IsExact)
      return All;
    // A small block is run several times, to see as much of the grid.
    unsigned Copies = Count / All.size();
    std::vector<WarpSample> Spread;
    Spread.reserve(Count);
    for (unsigned I = 0; I < Copies * All.size(); ++I)
      Spread.push_back(
          {{distantBlock(launch().Grid, I), All[I % All.size()].Choice.Warp},
           All[I % All.size()].Share / Copies});
    return Spread;
  }

  WarpRuns &Warps;
  const CostRequest &Wanted;
  LaunchCost &Cost;
  Overrides Changes;
  unsigned LastSteps = 0; ///< Of the latest warp.
  Budget Limits;
  Shape Home{}; ///< The block whose first warp gives the patterns.
};

} // namespace

LaunchCost costOfLaunch(WarpRuns &Warps, const CostRequest &Wanted) {
  LaunchCost Cost{&Wanted.Run, Wanted.Start};
  CostRunner(Warps, Wanted, Cost).run();
  return Cost;
}

void markOutrun(MutableArrayRef<LaunchCost> All, const Gpu &Card) {
  // Launches may differ in size too, so they are compared by the byte.
  auto PaceOf = [&](const LaunchCost &Cost) {
    double Bytes = 1;
    for (const Stream &S : Cost.Load.Streams)
      Bytes += S.In == MemoryKind::Global ? S.Lanes * S.Bytes : 0;
    return loadsOf(Cost.Load, Card).Seconds / Bytes;
  };
  // They do the same work if their arguments agree, but for the block's size.
  auto WorkOf = [](const LaunchCost &Cost) {
    const Configuration &C = Cost.Start.in(Cost.In);
    std::vector<std::tuple<unsigned, int64_t, int64_t>> Arguments;
    for (const Argument &A : C.Arguments)
      if (A.Bits != C.Block[0])
        Arguments.emplace_back(A.Parameter, A.Offset, A.Bits);
    return std::tuple(Cost.Start.Shown, Cost.Start.Kernel, Arguments);
  };
  std::map<decltype(WorkOf(All[0])), SmallVector<LaunchCost *>> ByLine;
  for (LaunchCost &Cost : All)
    if (Cost.Start.Call)
      ByLine[WorkOf(Cost)].push_back(&Cost);
  for (auto &Alike : make_second_range(ByLine)) {
    const LaunchCost *Fastest = std::ranges::min(
        Alike, {}, [&](const LaunchCost *Cost) { return PaceOf(*Cost); });
    for (LaunchCost *Cost : Alike)
      Cost->IsOutrun = Cost->Start.in(Cost->In).Block !=
                       Fastest->Start.in(Fastest->In).Block;
  }
}

} // namespace warplint
