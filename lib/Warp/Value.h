// A scalar as the 32 lanes of a warp hold it.
//
// Every value is concrete. What the source does not fix (a size read at run
// time, a loaded index) gets a realistic stand-in, and the value remembers
// which unknowns went into it. It also knows how it would differ in the blocks,
// trips and runs that are not looked at. With n standing in as 1024:
//
//                        lanes           DependsOn       Spread   Grain
//   threadIdx.x          0 1 2 ...       Thread                   0
//   256 * blockIdx.x + t 512 513 ...     Thread, Block            256
//   n + t                1024 1025 ...   Thread, n                1
//   n * t                0 1024 ...      Thread, n       n        1
//   blockIdx.x * t       0 2 4 ...       Thread, Block   Block    1
//
// Sectors and banks follow from the differences between lanes, and from their
// alignment. So where Spread is empty, one warp's count holds everywhere, once
// it has been tried at each multiple of Grain. A value cannot express ranges,
// or relations that its stand-ins lack.
#ifndef WARPLINT_WARP_VALUE_H
#define WARPLINT_WARP_VALUE_H

#include <bit>
#include <cstdint>

namespace warplint {

constexpr unsigned WarpSize = 32;
/// The most bytes that one instruction loads or stores for a lane.
constexpr int64_t WidestAccess = 16;

/// A set of lanes.
using Mask = uint32_t;
constexpr Mask AllLanes = ~Mask(0);
constexpr Mask laneBit(unsigned Lane) { return Mask(1) << Lane; }
constexpr unsigned firstLane(Mask M) { return std::countr_zero(M) % WarpSize; }

template <class Fn> void forEachLane(Mask M, Fn Visit) {
  for (; M; M &= M - 1)
    Visit(firstLane(M));
}

/// A set of things that the compiler does not know.
using Unknowns = uint64_t;
namespace unknown {
// The analysis knows these for the whole launch.
constexpr Unknowns Thread = 1 << 0;   ///< The place in the block.
constexpr Unknowns BlockDim = 1 << 1; ///< The block's shape.
constexpr Unknowns RunTime = 1 << 2; ///< An argument, or a rolled loop's count.

// It knows these for the sample that it runs.
constexpr Unknowns Block = 1 << 3; ///< The place in the grid, or in memory.
constexpr Unknowns Trip = 1 << 4;  ///< The trip of a loop that is cut short.
/// Anything else that a sample may miss, such as the edge of the data.
constexpr Unknowns Elsewhere = 1 << 5;
constexpr Unknowns Sampled = Block | Trip | Elsewhere;

// It has stand-ins for these.
constexpr Unknowns GuessedBlock = 1 << 6;
/// A parameter of a template that nothing instantiates.
constexpr Unknowns Template = 1 << 7;
constexpr unsigned FirstNamed = 11;
/// Values that are the same in all lanes, such as arguments: one bit each.
constexpr Unknowns Named = ~Unknowns(0) << FirstNamed;
constexpr Unknowns Assumed = Named | GuessedBlock | Template;

// It does not know these. In Spread, they mean that the lanes are only an
// example.
constexpr Unknowns Data = 1 << 8; ///< What the lanes loaded.
/// Loaded data chose between paths, and the lanes hold the values of just one.
constexpr Unknowns DataPath = 1 << 9;
/// What a budget, or a gap in the model, made the analysis lose track of.
constexpr Unknowns Lost = 1 << 10;
constexpr Unknowns Erratic = Data | DataPath | Lost;
} // namespace unknown

/// What each lane adds to a value's base. Immutable, and shared by values.
struct Lanes {
  int64_t At[WarpSize];
  int64_t Min, Max;
  uint64_t SetBits; ///< The union of all lanes' bits.
};

struct ScalarType {
  uint8_t Bits = 32; ///< 1 for bool.
  bool Signed = true;
  bool Real = false;
  bool operator==(const ScalarType &) const = default;
};
constexpr ScalarType BoolType{1, false}, IntType{32, true},
    UnsignedType{32, false}, AddressType{64, true}, DoubleType{64, true, true};

/// The operation that computed a value (Dataflow.h); 0 for none.
using NodeId = uint32_t;

struct Value {
  int64_t Base = 0;
  const Lanes *Deltas = nullptr; ///< Null if all lanes agree.
  Unknowns DependsOn = 0;        ///< Empty for a compile-time constant.
  Unknowns Spread = 0; ///< The unknowns behind the differences between lanes.
  /// In another block, trip or run, the lanes all move by one multiple of this,
  /// unless Spread says otherwise. 0 if they stay.
  uint32_t Grain = 0;
  uint32_t Region = 0; ///< What a pointer points into; it holds the offset.
  NodeId Origin = 0;
  /// Values that one computation yields share it (Interpreter/Instructions.h).
  uint32_t Number = 0;
  Mask Unsure = 0; ///< For a truth value, lanes that may go the other way.
  uint8_t KnownBits = 64; ///< How many low bits the compiler can prove.
  /// Of an lvalue's address: the low bits that its type vouches for. This is
  /// all that the compiler uses in global memory, and a pointer drops it...
  uint8_t TypedBits : 3 = 0;
  bool Promised : 1 = false; ///< ...but for __builtin_assume_aligned.
  bool Real : 1 = false;     ///< The lanes hold the bits of doubles.
  bool Opaque : 1 = false;   ///< A real whose lanes were not worth computing.
  bool Fusable : 1 = false;  ///< A sum can take it in the same instruction.

  static Value constant(int64_t N) { return {.Base = N}; }
  static Value real(double D) {
    return {.Base = std::bit_cast<int64_t>(D), .Real = true};
  }
  /// A uniform value that the compiler cannot fold.
  static Value runTime(int64_t N, Unknowns Why) {
    constexpr Unknowns Moving =
        unknown::Sampled | unknown::Assumed | unknown::Erratic;
    return {.Base = N,
            .DependsOn = Why,
            .Grain = (Why & Moving) != 0,
            .KnownBits = 0};
  }

  int64_t at(unsigned Lane) const {
    return Deltas ? int64_t(uint64_t(Base) + Deltas->At[Lane]) : Base;
  }
  double realAt(unsigned Lane) const { return std::bit_cast<double>(at(Lane)); }
  bool erratic() const { return Spread & unknown::Erratic; }
  /// Whether lanes may differ, with these stand-ins or others.
  bool varies() const { return Deltas || (Spread & ~unknown::Sampled); }
  /// Whether each lane holds the same in every block, trip and run.
  bool stays() const { return !Grain && !Spread; }

  Value offsetBy(int64_t Bytes) const {
    Value Moved = *this;
    Moved.Base = uint64_t(Base) + Bytes;
    return Moved;
  }

  bool sameLanes(const Value &Other, Mask Among) const {
    if (Deltas == Other.Deltas)
      return Base == Other.Base;
    for (; Among; Among &= Among - 1)
      if (at(firstLane(Among)) != Other.at(firstLane(Among)))
        return false;
    return true;
  }
  bool uniformAmong(Mask Among) const {
    return sameLanes(constant(at(firstLane(Among))), Among);
  }
  /// How far the first lane of \p Among lies past its place in \p From.
  int64_t distanceFrom(const Value &From, Mask Among) const {
    return uint64_t(at(firstLane(Among))) - From.at(firstLane(Among));
  }
  /// Whether all lanes of \p Among lie equally far from those of \p Other.
  bool parallelTo(const Value &Other, Mask Among) const {
    return sameLanes(Other.offsetBy(distanceFrom(Other, Among)), Among);
  }

  /// The lanes that hold \p N.
  Mask lanesEqualTo(int64_t N) const {
    if (!Deltas)
      return Base == N ? AllLanes : 0;
    Mask Equal = 0;
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      Equal |= Mask(at(Lane) == N) << Lane;
    return Equal;
  }
  Mask truth() const { return ~lanesEqualTo(0); }
};

enum class BinaryOp : uint8_t {
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  And,
  Or,
  Xor,
  Min,
  Max
};
enum class Relation { Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual };

} // namespace warplint

#endif
