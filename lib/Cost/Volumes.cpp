#include "Cost/Volumes.h"

#include "Hardware/Limits.h"

using namespace llvm;

namespace warplint {
namespace {

/// Reuse within so many rounds counts as near. A thread that walks through
/// bytes takes that long to use up a sector.
constexpr double NearRounds = SectorBytes;

/// A part of a launch whose accesses are taken together.
struct Scope {
  enum { OneRound, Near, AllTrips } Time;
  double Blocks; ///< 0 for a single warp.
};

struct Measure {
  double Held = 0;   ///< The bytes that one such part touches.
  double Passed = 0; ///< The same, summed over all parts of the launch.
};

/// The patterns that move alike, and so may overlap.
struct Group {
  Runs Touched;
  double Repeats = 0, Span = 0;
};

/// By strides, and by the copies that strides do not describe.
using Groups = std::map<std::pair<Strides, double>, Group>;
using BlockStrides = decltype(Pattern::Blocks);

class ArrayMeter {
public:
  ArrayMeter(ArrayRef<const Pattern *> All, const Shape &Grid)
      : All(All), Grid(Grid) {}

  Measure measure(function_ref<bool(Operation)> Counts, Scope In,
                  unsigned Granule) const {
    Measure Sum;
    std::map<BlockStrides, Groups> Alike;
    for (const Pattern &P : make_pointee_range(All)) {
      if (!Counts(P.Op))
        continue;
      Strides Along = stridesOf(P, In);
      double Copies = P.BlocksJump ? std::max(In.Blocks, 1.0) : 1;
      if (P.ByData) {
        double Bytes = (P.First[0].End - P.First[0].Begin) * P.Requests *
                       P.Share * P.warps() * volume(Grid);
        double Parts = partsOf(P, In);
        double Held = std::min(Bytes / Parts, P.Span);
        Sum.Held += Held;
        Sum.Passed += Held * Parts;
        continue;
      }
      Group &G =
          Alike[In.Blocks > 1 ? P.Blocks : BlockStrides()][{Along, Copies}];
      append_range(G.Touched, In.Time == Scope::AllTrips ? P.All : P.First);
      G.Repeats =
          std::max(G.Repeats, partsOf(P, In) * (In.Time == Scope::AllTrips
                                                    ? std::min(P.Share, 1.0)
                                                    : P.Share));
      G.Span = std::max(G.Span, P.Span);
    }

    // Blocks that reach the same data by other strides, as in a transposition,
    // do so at another time. So they share room, but not traffic.
    Runs Extents;
    double Held = 0;
    for (const Groups &Some : make_second_range(Alike)) {
      Measure Own = measure(Some, Granule, Extents);
      Held += Own.Held;
      Sum.Passed += Own.Passed;
    }
    Sum.Held += Alike.size() > 1
                    ? std::min(Held, footprint(Extents, {}, Granule))
                    : Held;
    return Sum;
  }

private:
  /// Groups that move differently may still share an array, as two loops over
  /// one row do. Together they touch no more than lies between their ends.
  static Measure measure(const Groups &Some, unsigned Granule, Runs &Extents) {
    Measure Apart;
    Runs Own;
    for (const auto &[Key, G] : Some) {
      const auto &[Along, Copies] = Key;
      double One = footprint(G.Touched, Along, Granule);
      double Held = std::min(One * Copies, std::max(One, G.Span));
      Apart.Held += Held;
      Apart.Passed += Held * G.Repeats;
      Own.push_back(extentOf(G.Touched, Along, Held));
    }
    append_range(Extents, Own);
    double Distinct =
        Some.size() > 1
            ? std::min(1.0, footprint(Own, {}, Granule) / Apart.Held)
            : 1;
    return {Distinct * Apart.Held, Distinct * Apart.Passed};
  }

  static double roundsIn(const Pattern &P, Scope In) {
    return In.Time == Scope::OneRound ? 1
           : In.Time == Scope::Near   ? std::min(P.Rounds, NearRounds)
                                      : P.Rounds;
  }

  /// How many parts like \p In the launch has.
  double partsOf(const Pattern &P, Scope In) const {
    return P.Rounds / roundsIn(P, In) * volume(Grid) *
           (In.Blocks ? 1 / In.Blocks : P.warps());
  }

  Strides stridesOf(const Pattern &P, Scope In) const {
    Strides Along{P.Lanes};
    if (In.Time == Scope::AllTrips)
      append_range(Along, P.Trips);
    else
      Along.push_back({P.Advance, roundsIn(P, In)});
    if (In.Blocks && P.Warps)
      append_range(Along, *P.Warps);
    // Blocks start in the order of x, then y, then z.
    double Rest = P.BlocksJump ? 1 : In.Blocks;
    for (unsigned Axis = 0; Axis < 3; Rest /= Grid[Axis++])
      Along.push_back({P.Blocks[Axis], std::min<double>(Rest, Grid[Axis])});
    erase_if(Along, [](const Stride &S) { return !S.Bytes || S.Count <= 1; });
    return Along;
  }

  static Run extentOf(ArrayRef<Run> Touched, ArrayRef<Stride> Along,
                      double Least) {
    Run Whole = Touched[0];
    for (const Run &R : Touched)
      Whole = {std::min(Whole.Begin, R.Begin), std::max(Whole.End, R.End)};
    for (const Stride &S : Along)
      (S.Bytes < 0 ? Whole.Begin : Whole.End) += S.Bytes * (S.Count - 1);
    Whole.End = std::max(Whole.End, Whole.Begin + Least);
    return Whole;
  }

  ArrayRef<const Pattern *> All;
  const Shape &Grid;
};

bool isLoad(Operation Op) { return Op == Operation::Load; }
bool reads(Operation Op) { return Op != Operation::Store; }
bool writes(Operation Op) { return Op != Operation::Load; }
bool isAtomic(Operation Op) { return Op == Operation::Atomic; }
bool isAny(Operation) { return true; }

/// More reuse never passes more.
void makeFalling(ByReuse &Bytes) {
  Bytes[1] = std::max(Bytes[1], Bytes[2]);
  Bytes[0] = std::max(Bytes[0], Bytes[1]);
}

/// The units in which the hardware moves and holds memory.
struct Granules {
  unsigned Sector, Line, Fetch;
};

Volumes volumesOf(const ArrayMeter &Meter, double Blocks, double WaveBlocks,
                  Granules By) {
  Volumes V;
  const std::array<Scope, 3> InL1{
      {{Scope::OneRound, 0}, {Scope::Near, 1}, {Scope::AllTrips, 1}}};
  const std::array<Scope, 3> InL2{{{Scope::OneRound, WaveBlocks},
                                   {Scope::Near, WaveBlocks},
                                   {Scope::AllTrips, Blocks}}};
  for (unsigned Level = 0; Level < 3; ++Level) {
    V.FromL2[Level] = Meter.measure(isLoad, InL1[Level], By.Sector).Passed;
    V.FromDram[Level] = Meter.measure(reads, InL2[Level], By.Fetch).Passed;
    double Written = Meter.measure(writes, InL2[Level], By.Sector).Passed;
    V.ToDram[Level] = Written;
    if (!Written || By.Sector == 1)
      continue;
    // A sector that is written in part has to be read first. With a quarter of
    // the bytes unwritten, every sector may have a gap.
    constexpr double SparsestGaps = 0.25;
    double Gaps = 1 - Meter.measure(writes, InL2[Level], 1).Passed / Written;
    V.FromDram[Level] = std::max(V.FromDram[Level],
                                 Written * std::min(1.0, Gaps / SparsestGaps));
  }
  for (ByReuse *Bytes : {&V.FromL2, &V.FromDram, &V.ToDram})
    makeFalling(*Bytes);
  V.RoundOfBlock = Meter.measure(isLoad, {Scope::OneRound, 1}, By.Line).Held;
  V.Block = Meter.measure(isLoad, InL1[2], By.Line).Held;
  V.RoundOfWave = Meter.measure(isAny, InL2[0], By.Line).Held;
  V.Wave = Meter.measure(isAny, {Scope::AllTrips, WaveBlocks}, By.Line).Held;
  V.Grid = Meter.measure(isAny, InL2[2], By.Line).Held;
  return V;
}

} // namespace

ArrayLoad loadOfArray(ArrayRef<const Pattern *> All, const Shape &Grid,
                      double WaveBlocks, const Gpu &Card) {
  ArrayMeter Meter(All, Grid);
  double Blocks = volume(Grid);
  ArrayLoad Load{volumesOf(Meter, Blocks, WaveBlocks,
                           {SectorBytes, LineBytes, Card.DramFetchBytes}),
                 volumesOf(Meter, Blocks, WaveBlocks, {1, 1, 1})};
  auto SpreadOver = [&](unsigned Granule, double Together) {
    double Held =
        Meter.measure(isAtomic, {Scope::OneRound, Together}, Granule).Held;
    return std::max(1.0, std::ceil(Held / Granule));
  };
  // DRAM is fastest where a whole burst is wanted at once. Alone in its burst,
  // a fetch costs 1.5 times as much, and a written sector 3.6 times.
  constexpr unsigned BurstBytes = 256;
  constexpr double LoneRead = 1.5, LoneWrite = 3.6;
  auto CostOf = [&](auto Counts, Scope In, unsigned Piece, double Alone) {
    double Pieces = Meter.measure(Counts, In, Piece).Held;
    double Bursts = Meter.measure(Counts, In, BurstBytes).Held;
    return Pieces
               ? 1 + (Alone - 1) * std::clamp((Bursts - Pieces) / Pieces *
                                                  Piece / (BurstBytes - Piece),
                                              0.0, 1.0)
               : 1;
  };
  Load.Bytes.ReadCost = CostOf(reads, {Scope::OneRound, WaveBlocks},
                               Card.DramFetchBytes, LoneRead);
  Load.Bytes.WriteCost =
      CostOf(writes, {Scope::AllTrips, WaveBlocks}, SectorBytes, LoneWrite);
  Load.AtomicSectors = SpreadOver(SectorBytes, WaveBlocks);
  Load.AtomicSlices = SpreadOver(L2SliceBytes, WaveBlocks);
  Load.AtomicsMove = Load.AtomicSectors > SpreadOver(SectorBytes, 1);
  return Load;
}

} // namespace warplint
