#include "Cost/Patterns.h"

#include "Cost/Volumes.h"

#include "llvm/ADT/DenseSet.h"

#include <list>

using namespace llvm;

namespace warplint {
namespace {

Runs runsOf(const Step &S) {
  Runs All;
  forEachLane(S.Active, [&](unsigned Lane) {
    double At = S.Address.at(Lane);
    if (!All.empty() && All.back().End == At)
      All.back().End += S.Bytes;
    else
      All.push_back({At, At + S.Bytes});
  });
  joinRuns(All);
  return All;
}

/// The stride that makes all of \p All from the first, if there is one.
Stride strideOf(ArrayRef<Run> All) {
  if (All.size() <= 2)
    return {};
  double Bytes = All[1].Begin - All[0].Begin;
  for (auto [Before, R] : zip(All, All.drop_front()))
    if (R.Begin - Before.Begin != Bytes || R.End - Before.End != Bytes)
      return {};
  return {Bytes, double(All.size())};
}

double addressOf(const OrderedRequest &R, unsigned Lane) {
  return R.Made.Address.at(Lane);
}

using Executions = SmallVector<const OrderedRequest *, 8>;

/// The trips that were not run, of each loop around an instruction.
Strides unrunTrips(const Trace &T, const Executions &Made, unsigned Lane) {
  auto From = [&](uint32_t Step) {
    return std::ranges::lower_bound(Made, Step, {}, &OrderedRequest::Index);
  };
  Strides All;
  for (const Repeat &Loop : T.Repeats) {
    if (Made[0]->Index < Loop.FirstStep || Made[0]->Index >= Loop.EndStep)
      continue;
    size_t InLoop = From(Loop.EndStep) - Made.begin();
    // Requests that the compiler merged stand for several trips each.
    size_t Trips = std::min<size_t>(Loop.Trips, InLoop);
    size_t Last = InLoop - InLoop / Trips;
    double Moved = addressOf(*Made[Last], Lane) - addressOf(*Made[0], Lane);
    // One trip shows no stride, and most loops walk on through their arrays.
    Runs Own = runsOf(Made[0]->Made);
    All.push_back(
        {Trips > 1 ? Moved * Trips / (Trips - 1) : Own[0].End - Own[0].Begin,
         Loop.Times});
  }
  return All;
}

Pattern patternOf(const Trace &T, const Executions &Made) {
  const Step &First = Made[0]->Made;
  unsigned Lane = firstLane(First.Active);
  Pattern P{First.Address.Region, First.Op};
  P.Lanes = strideOf(runsOf(First));
  double Highest = 0;
  const OrderedRequest *Last = nullptr;
  for (const OrderedRequest *R : Made) {
    Runs Own = runsOf(R->Made);
    Highest = std::max({Highest, Own.back().End, -Own.front().Begin});
    if (P.Lanes.Bytes)
      Own.truncate(1);
    bool InFirstRound = R->Round == Made[0]->Round && !P.Advance;
    if (InFirstRound)
      append_range(P.First, Own);
    else if (!P.Advance && Last->Round == Made[0]->Round)
      P.Advance = addressOf(*R, Lane) - addressOf(*Made[0], Lane);
    append_range(P.All, Own);
    P.Rounds += !Last || R->Round != Last->Round ? R->Made.Weight : 0;
    P.Requests += R->Made.Weight;
    P.ByData |= R->Made.Address.erratic();
    Last = R;
  }
  joinRuns(P.First);
  joinRuns(P.All);
  P.Trips = unrunTrips(T, Made, Lane);
  if (P.ByData) {
    P.First = {{0, double(std::popcount(First.Active)) * First.Bytes}};
    P.Span = Highest <= BoundedIndex * First.Bytes ? Highest : INFINITY;
  }
  return P;
}

} // namespace

Patterns::Patterns(const Trace &T, ArrayRef<OrderedRequest> Requests) {
  std::map<SitePart, Executions> Made;
  for (const OrderedRequest &R : Requests)
    if (!R.Made.Shared)
      Made[{R.Made.Site, R.Made.Part}].push_back(&R);
  for (const auto &[Key, Own] : Made)
    ByInstruction.emplace(Key, patternOf(T, Own));
  for (const Step &S : T.Steps)
    if (S.What == Step::Access && !S.Shared)
      Starts.try_emplace({S.Site, S.Part}, firstLane(S.Active),
                         S.Address.at(firstLane(S.Active)));
}

void Patterns::forEachMove(const Trace &T,
                           function_ref<void(Pattern &, double)> Visit) {
  DenseSet<SitePart> Seen;
  for (const Step &S : T.Steps) {
    SitePart Key(S.Site, S.Part);
    if (S.What != Step::Access || S.Shared || !Seen.insert(Key).second)
      continue;
    if (auto It = ByInstruction.find(Key); It != ByInstruction.end())
      Visit(It->second,
            double(S.Address.at(Starts[Key].Lane)) - Starts[Key].Address);
  }
}

void Patterns::seeNextWarp(const Trace &T, double Count) {
  forEachMove(T, [&](Pattern &P, double Moved) {
    (P.Warps ? *P.Warps : P.Warps.emplace()).push_back({Moved, Count});
  });
}

void Patterns::seeNextBlock(const Trace &T, unsigned Axis) {
  forEachMove(T, [&](Pattern &P, double Moved) { P.Blocks[Axis] = Moved; });
}

void Patterns::seeFarBlock(const Trace &T, const std::array<double, 3> &Away,
                           const Shape &Grid) {
  forEachMove(T, [&](Pattern &P, double Moved) {
    double Expected = 0, Part = 0;
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Expected += P.Blocks[Axis] * Away[Axis];
      Part = std::max(Part, std::abs(Away[Axis]) / Grid[Axis]);
    }
    // A kernel that makes a row and a column of one block index steps along
    // the row at first, and later jumps. Then the strides fall far short.
    constexpr double Far = 2;
    if (!P.ByData && std::abs(Moved) > Far * std::abs(Expected)) {
      P.BlocksJump = true;
      P.Span = std::abs(Moved) / Part;
    }
  });
}

void Patterns::addArrays(Workload &Load, const Shape &Grid,
                         const std::map<SitePart, Stream> &Requests,
                         const Gpu &Card) {
  std::map<uint32_t, std::vector<const Pattern *>> ByRegion;
  for (auto &[Key, P] : ByInstruction) {
    auto Made = Requests.find(Key);
    if (Made == Requests.end())
      continue;
    P.Share = Made->second.Requests / (P.Requests * P.warps() * Load.Blocks);
    // If the launch makes fewer requests than the first warp suggests, a
    // block's last warps are taken to be idle, as when a row is shorter than
    // the block.
    if (P.Warps && P.Share < 1) {
      double &Count = P.Warps->back().Count;
      double Working = std::max(1.0, std::round(Count * P.Share));
      P.Share *= Count / Working;
      Count = Working;
    }
    if (P.Advance && !P.ByData && P.Requests > Load.WalkTrips) {
      Load.WalkTrips = P.Requests;
      Load.WalkLoop = Made->second.Loop;
    }
    ByRegion[P.Region].push_back(&P);
  }
  // What only other warps do is taken to be used once, unless it is a halo of
  // what the first warp does.
  std::list<Pattern> OfOthers;
  for (const auto &[Key, S] : Requests)
    if (S.In == MemoryKind::Global &&
        none_of(ByRegion[S.Region], [&](const Pattern *P) {
          return P->Op == S.Op && !P->All.empty();
        }))
      ByRegion[S.Region].push_back(&OfOthers.emplace_back(
          Pattern{.Region = S.Region,
                  .Op = S.Op,
                  .First = {{0, SectorBytes * S.IdealSectors / S.Requests}},
                  .Rounds = S.Requests / Load.Blocks,
                  .Requests = S.Requests / Load.Blocks,
                  .ByData = true}));
  for (auto &[Region, All] : ByRegion)
    Load.Arrays[Region] = loadOfArray(All, Grid, Load.WaveBlocks, Card);
}

} // namespace warplint
