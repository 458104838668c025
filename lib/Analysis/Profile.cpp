#include "Analysis/Profile.h"

#include "Interpreter/Interpreter.h"
#include "Warp/Merging.h"

using namespace llvm;

namespace warplint {
namespace {

unsigned warpsIn(const Shape &Block) {
  return divideCeil(volume(Block), WarpSize);
}

/// Blocks inside the grid stand for it. They are near its start, where every
/// stand-in size still covers them, and off its diagonal.
Shape blockFor(const Shape &Grid, unsigned Sample) {
  Shape Index{2 + Sample % 2, 1, 1};
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Index[Axis] = Grid[Axis] <= 2 ? 0 : std::min(Index[Axis], Grid[Axis] - 2);
  return Index;
}

class Profiler {
public:
  Profiler(AstFacts &Facts, Profile &P, const Overrides &Changes)
      : Machine(Facts, *P.Names), P(P), Changes(Changes) {}

  void runWorld(World W, uint64_t Allowance) {
    const Configuration &C = P.Start.in(W);
    Budget Limits;
    Limits.SoftSteps = std::clamp<uint64_t>(Allowance, 2000, Limits.SoftSteps);
    Limits.LoopSteps = std::min(Limits.LoopSteps, Limits.SoftSteps / 2);

    // The first and last warps are special, and stand for themselves alone.
    unsigned Warps = warpsIn(C.Block);
    const Trace &First =
        Machine.runWarp(P.Start, W, {blockFor(C.Grid, 0), 0}, Changes, Limits);
    unsigned Cost = Machine.steps() + 1;
    constexpr unsigned CheapSteps = 6000;
    unsigned Wanted =
        std::max(CheapSteps / Cost, First.BranchesOnThread ? 4U : 1U);
    unsigned Samples = std::clamp<uint64_t>(
        std::min<uint64_t>(Wanted, 4 * Allowance / Cost), 1, Warps);
    add(First, W, Samples == 1 ? 1.0 : 1.0 / Warps);
    bool HasLast = Samples > 2 || Samples == Warps;
    unsigned Inner = Samples - 1 - (HasLast && Samples > 1),
             Between = Warps - 1 - HasLast;
    for (unsigned I = 1; I < Samples; ++I) {
      bool Last = I > Inner;
      unsigned Warp = Last ? Warps - 1 : 1 + (I - 1) * Between / Inner;
      add(Machine.runWarp(P.Start, W, {blockFor(C.Grid, I), Warp}, Changes,
                          Limits),
          W, (Last ? 1.0 : double(Between) / Inner) / Warps);
    }
  }

  /// Whether another world could change a verdict that shows at \p Level.
  bool sensitive(Confidence Level) const {
    constexpr Unknowns Open = unknown::Assumed | unknown::Data;
    bool Guessed = P.Start.in(World::Round).BlockAssumed;
    if (!(Consulted & Open) && !Guessed)
      return false;
    auto Access = [&](const ByWorld<AccessTally> &Worlds) {
      // Other sizes can move a ratio between these by their alignment alone.
      constexpr double Clean = 1.3, Plain = 4;
      const AccessTally &T = *Worlds.voters()[0].second;
      bool Moves = (T.Spread & Open) || Guessed;
      // With few lanes or a share of one element, this world has no vote.
      bool Abstains = Worlds.onlyHypothetical() || (T.Scales & P.Units[0]) ||
                      ((T.Guard & Open) && T.MostLanes < WarpSize / 2);
      if (T.Actual > Clean * T.Ideal)
        return Moves || Abstains || T.Guard || T.Actual < Plain * T.Ideal;
      return (T.Spread & Open) && (Abstains || Level == Confidence::Possible);
    };
    auto Branch = [&](const ByWorld<BranchTally> &Worlds) {
      const BranchTally &T = *Worlds.voters()[0].second;
      return T.Splits > 0 && (Guessed || ((T.DependsOn | T.Guard) & Open));
    };
    return any_of(make_second_range(P.Accesses), Access) ||
           any_of(make_second_range(P.Branches), Branch);
  }

private:
  void add(const Trace &T, World W, double Share) {
    P.Steps += Machine.steps() + T.Steps.size();
    P.Sizes |= T.Sizes;
    P.Spacings |= T.Spacings;
    P.Units[unsigned(W)] |= T.Units;
    P.AxesRead |= T.AxesRead;
    P.OverrunsRow |= T.OverrunsRow;
    P.Work += W == World::Round ? Share * T.Work : 0;
    Consulted |= T.Consulted;
    P.Uses.add(T, Machine.flow(), W == World::Round ? Share : 0);
    Previous.clear();
    LastWorkers.clear();
    mergeAccesses(T.Steps, Machine.flow(),
                  [&](const Step &S, ArrayRef<const Step *> Pieces) {
                    addRequest(S, W, Share);
                    auto &Served = P.Serves[S.Site];
                    for (const Step *Piece : Pieces)
                      Served.insert({Piece->Site, Piece->Part});
                  });
    for (const Fork &F : T.Forks)
      addFork(F, W, Share);
  }

  void addRequest(const Step &S, World W, double Share) {
    AccessTally &T = P.Accesses[{S.Site, S.Part}].in(W, S.Reached.Hypothetical);
    auto &[Last, Counted] = Previous[{S.Site, S.Part}];
    uint64_t Moved = Last.Active ? uint64_t(S.Address.at(firstLane(S.Active))) -
                                       Last.Address.at(firstLane(S.Active))
                                 : 0;
    if (int64_t Distance = std::min(Moved, -Moved); Distance > 0)
      T.Advance = std::min(T.Advance.value_or(Distance), Distance);
    if (Last.Active & S.Active & 2) {
      uint64_t Was = uint64_t(Last.Address.at(1)) - Last.Address.at(0),
               Is = uint64_t(S.Address.at(1)) - S.Address.at(0);
      T.StridesDouble |= Is && (Is == 2 * Was || Was == 2 * Is);
    }
    // Most requests in a loop are the last one, moved by whole lines.
    bool Repeats = Last.Active == S.Active && Last.Bytes == S.Bytes &&
                   Last.Address.Deltas == S.Address.Deltas &&
                   Moved % SectorBytes == 0;
    if (!Repeats || !T.Requests) {
      Request R{{}, S.Active, S.Bytes, S.Op};
      forEachLane(S.Active,
                  [&](unsigned L) { R.Offsets[L] = S.Address.at(L); });
      Counted = S.Shared ? countWavefronts(R) : countSectors(R);
      if (!T.Requests || Counted.Actual - Counted.Ideal >
                             T.WorstCount.Actual - T.WorstCount.Ideal) {
        T.Worst = R;
        T.WorstCount = Counted;
      }
    }
    Last = S;
    double Weight = Share * S.Weight;
    T.Requests += Weight;
    T.Actual += Weight * Counted.Actual;
    T.Ideal += Weight * Counted.Ideal;
    T.Passes += Weight * Counted.Passes;
    T.Scales |= S.Address.Scales;
    T.Spread |= S.Address.Spread;
    T.Guard |= S.Reached.Guard;
    T.MostLanes = std::max<unsigned>(T.MostLanes, std::popcount(S.Active));
    T.Indexed |= S.Address.Indexed;
    T.OwnRange |= S.Reached.OwnRange;
  }

  void addFork(const Fork &F, World W, double Share) {
    BranchTally &T = P.Branches[F.Site].in(W, F.Reached.Hypothetical);
    double Weight = Share * F.Weight;
    bool Splits = F.Arms.size() > 1 && !F.Undecided;
    if (!T.Executions || (Splits && (!T.Splits || F.Work > T.Worst.Work)))
      T.Worst = F;
    T.Executions += Weight;
    T.DependsOn |= F.DependsOn;
    T.Guard |= F.Reached.Guard;
    T.Undecided |= F.Undecided;
    T.Synchronizes |= F.Synchronizes;
    if (F.Work > 0) {
      T.Working += Weight;
      T.Work += Weight * F.Work;
      T.LaneWork += Weight * F.LaneWork;
      T.PresentWork += Weight * F.Work * std::popcount(F.Active);
    }
    if (!Splits)
      return;
    T.Splits += Weight;
    T.SplitWork += Weight * F.Work;
    T.Trips += Weight * F.Trips;
    T.Patterned += F.Patterned ? Weight : 0;
    T.TwoSided += F.WorkingArms > 1 ? Weight : 0;
    // Lanes that take turns cannot be packed.
    bool Recurs =
        F.Arms[0] &
        std::exchange(LastWorkers.try_emplace(F.Site, AllLanes).first->second,
                      F.Arms[0]);
    if (Recurs && F.InLoop && F.Stores && F.Accesses > F.Stores &&
        F.WorkingArms == 1 && F.Patterned &&
        none_of(F.Arms, [](Mask Arm) { return isShiftedMask_32(Arm); }))
      T.Scattered += Weight;
  }

  Interpreter Machine;
  Profile &P;
  const Overrides &Changes;
  Unknowns Consulted = 0;
  DenseMap<uint32_t, Mask> LastWorkers;
  DenseMap<std::pair<uint32_t, uint32_t>, std::pair<Step, Count>> Previous;
};

} // namespace

bool idlesPastGrid(AstFacts &Facts, const Launch &L, unsigned Axis) {
  Legend Names;
  Interpreter Machine(Facts, Names);
  return all_of(AllWorlds, [&](World W) {
    WarpChoice Past{blockFor(L.in(W).Grid, 0)};
    Past.BlockIndex[Axis] = L.in(W).Grid[Axis];
    return none_of(Machine.runWarp(L, W, Past, {.Literal = true}, {}).Steps,
                   [](const Step &S) { return S.What == Step::Access; });
  });
}

double Profile::warps(World W) const {
  const Configuration &C = Start.in(W);
  return Busy[unsigned(W)] * volume(C.Grid) * warpsIn(C.Block);
}

Profile profileLaunch(AstFacts &Facts, Legend &Names, const Launch &L,
                      const Overrides &Changes, uint64_t Allowance,
                      Confidence Level, GiveUp Hopeless) {
  Profile P{L, &Names};
  P.Allowance = Allowance;
  Profiler Runner(Facts, P, Changes);
  Runner.runWorld(World::Round, Allowance / 6);
  if (Runner.sensitive(Level) && !(Hopeless && Hopeless(P)))
    for (World W : drop_begin(AllWorlds))
      Runner.runWorld(W, Allowance / 12);
  return P;
}

} // namespace warplint
