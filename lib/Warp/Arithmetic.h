// C's operators on whole warps, with the bookkeeping that Value describes.
#ifndef WARPLINT_WARP_ARITHMETIC_H
#define WARPLINT_WARP_ARITHMETIC_H

#include "Warp/Dataflow.h"

#include "llvm/Support/Allocator.h"

namespace warplint {

/// Owns the lanes of the values that it makes, and notes their origins.
class Arithmetic {
public:
  using Storage = llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 1 << 16>;

  explicit Arithmetic(Dataflow &Flow) : Flow(Flow) {}

  /// Invalidates every value made so far.
  void reset() { Arena.Reset(); }
  /// Those values are then valid for as long as the result lives.
  Storage release() { return std::move(Arena); }

  /// Sets \p V's lanes to `Compute(Lane)`.
  template <class Fn> void fill(Value &V, Fn Compute) {
    int64_t At[WarpSize];
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      At[Lane] = Compute(Lane);
    setLanes(V, At);
  }

  /// A zero that depends on \p A and \p B in a way that need not be linear.
  Value derive(const Value &A, const Value &B);

  Value binary(BinaryOp Op, const Value &A, const Value &B, ScalarType Type);
  /// The bytes of \p Count elements of \p Size.
  Value scale(const Value &Count, const Value &Size);
  /// Only the lanes of \p Active count in judging how sure the outcome is.
  Value compare(Relation Op, const Value &A, const Value &B, ScalarType Type,
                Mask Active);
  Value isNonZero(const Value &A, Mask Active);
  Value logicalNot(const Value &Truth);
  Value logicalAnd(const Value &A, const Value &B);
  Value logicalOr(const Value &A, const Value &B);
  Value convert(const Value &A, ScalarType From, ScalarType To);
  /// \p A in the lanes of \p TakeA, and \p B in the others.
  Value blend(Mask TakeA, const Value &A, const Value &B);
  /// An address as a type aligned to 2^\p Log2 bytes promises it to be.
  Value assumeAligned(Value Address, unsigned Log2);

private:
  void setLanes(Value &V, const int64_t (&At)[WarpSize]);
  void wrap(Value &V, ScalarType Type);
  Value realBinary(BinaryOp Op, const Value &A, const Value &B, ScalarType T);

  Dataflow &Flow;
  Storage Arena;
};

} // namespace warplint

#endif
