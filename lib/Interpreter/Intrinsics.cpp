#include "Interpreter/Intrinsics.h"

#include "clang/AST/ASTContext.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

using namespace clang;

namespace warplint {

static double mathFunction(StringRef Name, double X, double Y) {
  Name = Name.ltrim('_');
  auto Is = [&](StringRef Prefix) { return Name.starts_with(Prefix); };
  return Is("floor") || Name.ends_with("int_rd")   ? std::floor(X)
         : Is("ceil") || Name.ends_with("int_ru")  ? std::ceil(X)
         : Is("trunc") || Name.ends_with("int_rz") ? std::trunc(X)
         : Name.contains("round")                  ? std::round(X)
         : Is("sqrt")                              ? std::sqrt(X)
         : Is("log2")                              ? std::log2(X)
         : Is("log")                               ? std::log(X)
         : Is("exp2")                              ? std::exp2(X)
         : Is("pow")                               ? std::pow(X, Y)
         : Is("fmod")                              ? std::fmod(X, Y)
                                                   : std::nearbyint(X);
}

static int64_t bitFunction(StringRef Name, uint64_t N, unsigned Bits) {
  N &= llvm::maskTrailingOnes<uint64_t>(Bits);
  return Name.contains("popc")  ? std::popcount(N)
         : Name.contains("clz") ? Bits - std::bit_width(N)
         : Name.contains("ffs") ? (N ? std::countr_zero(N) + 1 : 0)
                                : llvm::reverseBits(N) >> (64 - Bits);
}

Value scalarOf(Machine &M, const Operand &O) {
  QualType T = M.typeOf(O.Source);
  if (!O.ByAddress)
    return O.Held;
  const Expr *Source = O.Source->IgnoreParenImpCasts();
  return M.layoutOf(T).Aggregate ? M.Mem.summarize(Source, O.Held, T)
                                 : M.Mem.load(Source, O.Held, T);
}

void issueRoutine(Machine &M, const Call &C) {
  // A collective, such as CUB's block-wide sum, is mostly a tree of shuffles.
  constexpr double TreeSteps = 5, Collective = 40;
  if (C.Target.DiffersByThread && !C.Target.Name.empty()) {
    M.Log.issue(InstructionClass::Shuffle, TreeSteps);
    return M.Log.issue(InstructionClass::Float, Collective);
  }
  M.Issue.routine(C.Target.Name,
                  C.Arguments.empty()
                      ? IntType
                      : M.layoutOf(M.typeOf(C.Arguments[0].Source)).scalar());
}

static std::optional<Value> arithmeticIntrinsic(Machine &M, const Call &C) {
  QualType T = C.Source->getType();
  if (C.Arguments.empty() || M.layoutOf(T).Aggregate ||
      llvm::any_of(C.Arguments, [&](const Operand &O) {
        return M.layoutOf(M.typeOf(O.Source)).Aggregate;
      }))
    return std::nullopt;
  ScalarType Type = M.layoutOf(T).scalar();
  bool ToResultType =
      C.Target.How != Treatment::Math && C.Target.How != Treatment::Bits;
  SmallVector<Value, 3> In;
  for (const Operand &O : C.Arguments) {
    In.push_back(scalarOf(M, O));
    if (ToResultType)
      In.back() = M.Ops.convert(In.back(), M.typeOf(O.Source), T, C.Source);
  }
  if (T->isDependentType() && In[0].Real)
    Type = DoubleType;
  size_t Given = In.size();
  In.resize(3, In[0]);
  const Value &A = In[0], &B = In[1], &Third = In[2];
  auto Do = [&](BinaryOp Op, const Value &X, const Value &Y) {
    return M.Ops.operate(Op, X, Y, Type);
  };

  Value R;
  switch (C.Target.How) {
  case Treatment::Min:
  case Treatment::Max:
    if (Given != 2)
      return std::nullopt;
    R = Do(C.Target.How == Treatment::Min ? BinaryOp::Min : BinaryOp::Max, A,
           B);
    break;
  case Treatment::Clamp:
    R = Do(BinaryOp::Min, Do(BinaryOp::Max, A, B), Third);
    break;
  case Treatment::Abs:
    R = Do(BinaryOp::Max, A,
           Do(BinaryOp::Sub, A.Real ? Value::real(0) : Value(), A));
    break;
  case Treatment::Add:
    return Do(BinaryOp::Add, A, B);
  case Treatment::Subtract:
    return Do(BinaryOp::Sub, A, B);
  case Treatment::Multiply:
    return Do(BinaryOp::Mul, A, B);
  case Treatment::Divide:
    return Do(BinaryOp::Div, A, B);
  case Treatment::MultiplyAdd:
    return Do(BinaryOp::Add, Do(BinaryOp::Mul, A, B), Third);
  case Treatment::MultiplyHigh:
    if (A.varies() ? M.Unknown.isArbitraryFactor(B)
                   : B.varies() && M.Unknown.isArbitraryFactor(A))
      return M.Unknown.lost(
          Gap::NotModelled,
          "its index is divided by a multiplier that the host does not show",
          Type);
    R = M.Math.derive(A, B);
    R.Origin = M.Out.Flow.link(NodeKind::Choice, A.Origin, B.Origin);
    M.Math.fill(R, [&](unsigned Lane) {
      auto Wide = [&](int64_t N) {
        return Type.Signed ? __int128(N) : __int128(uint64_t(N));
      };
      return int64_t(
          __int128((unsigned __int128)Wide(A.at(Lane)) * Wide(B.at(Lane))) >>
          Type.Bits);
    });
    return R;
  case Treatment::Bits:
    R = M.Math.derive(A, {});
    M.Math.fill(R, [&](unsigned Lane) {
      return bitFunction(
          C.Target.Name, A.at(Lane),
          M.layoutOf(M.typeOf(C.Arguments[0].Source)).scalar().Bits);
    });
    return R;
  default: {
    if (A.DependsOn | B.DependsOn)
      issueRoutine(M, C);
    if (A.Opaque || B.Opaque || A.erratic() || B.erratic())
      return M.Unknown.derived(M.Unknown.combine(A, B), Type, C.Source);
    Value X = M.Math.convert(A, AddressType, DoubleType);
    Value Y = M.Math.convert(B, AddressType, DoubleType);
    R = M.Math.derive(X, Y);
    R.Real = true;
    R.Origin = M.Out.Flow.link(NodeKind::Carry, A.Origin, B.Origin);
    M.Math.fill(R, [&](unsigned Lane) {
      return std::bit_cast<int64_t>(
          mathFunction(C.Target.Name, X.realAt(Lane), Y.realAt(Lane)));
    });
    return M.Math.convert(R, DoubleType, Type);
  }
  }
  return C.Source->isGLValue() ? M.Mem.temporary(R, T) : R;
}

/// memcpy, and its asynchronous form, of a size that the compiler knows.
static std::optional<Value> copyBytes(Machine &M, const Call &C) {
  // nvcc makes a loop of a longer one.
  constexpr int64_t LongestUnrolled = 1024;
  if (C.Arguments.size() < 3)
    return std::nullopt;
  const Value &Size = C.Arguments[2].Held;
  if (Size.DependsOn || Size.Base <= 0 || Size.Base > LongestUnrolled)
    return std::nullopt;
  std::array<Value, 2> Ends{C.Arguments[0].Held, C.Arguments[1].Held};
  QualType Copied = M.typeOf(C.Arguments[1].Source->IgnoreParenImpCasts());
  Copied = QualType(Copied->getPointeeOrArrayElementType(), 0);
  unsigned Log2 = std::min(4, std::countr_zero(uint64_t(Size.Base)));
  unsigned Unit = 1 << std::min(Log2, 2U);
  for (Value &End : Ends) {
    if (C.Target.How == Treatment::AsyncCopy) {
      End = M.Math.assumeAligned(End, Log2);
    } else if (!Store::holds(End)) {
      // memcpy takes a void pointer, of which nvcc assumes no alignment.
      bool Placed =
          End.Promised || M.Names.Regions[End.Region].Where == Space::Shared;
      End.TypedBits = Placed ? std::min<unsigned>(End.KnownBits, 4) : 0;
      Unit = std::min(Unit, 1U << End.TypedBits);
    }
  }
  SmallVector<Leaf> Leaves;
  if (Store::holds(Ends[0]) && Store::holds(Ends[1]) &&
      M.layoutOf(Copied).Bytes == Size.Base)
    llvm::append_range(Leaves, M.layoutOf(Copied).Leaves);
  else
    for (unsigned At = 0; At < Size.Base; At += Unit)
      Leaves.push_back({At, uint8_t(Unit), UnsignedType});
  // The model lacks the form that fills a part with zeros.
  if (C.Arguments.size() > 3 &&
      (C.Arguments[3].Held.DependsOn || C.Arguments[3].Held.Base))
    return std::nullopt;
  M.Mem.copy(C.Source, Ends[0], C.Source, Ends[1], Leaves);
  return C.Arguments[0].Held;
}

static std::optional<Value> identity(Machine &M, const Call &C) {
  ArrayRef<Operand> Arguments = C.Arguments;
  StringRef Name = C.Target.Name;
  if (Arguments.empty() || (Name == "move" && Arguments.size() > 1))
    return std::nullopt;
  if (Name != "__builtin_assume_aligned" || Arguments.size() != 2)
    return Arguments[0].Held;
  Value Pointer = M.Math.assumeAligned(
      Arguments[0].Held,
      std::countr_zero(uint64_t(Arguments[1].Held.Base | WidestAccess)));
  Pointer.Promised = true;
  return Pointer;
}

static std::optional<Value> makeVector(Machine &M, const Call &C) {
  const Layout &L = M.layoutOf(C.Source->getType());
  if (L.Leaves.size() != C.Arguments.size() || !L.Aggregate ||
      llvm::any_of(C.Arguments, [](const Operand &O) { return O.ByAddress; }))
    return std::nullopt;
  Value Vector = M.temporary();
  for (auto [Part, O] : llvm::zip(L.Leaves, C.Arguments))
    M.Mem.storeLeaf(nullptr, Vector, Part, O.Held);
  return Vector;
}

std::optional<Value> commonIntrinsic(Machine &M, const Call &C) {
  switch (C.Target.How) {
  case Treatment::Identity:
    return identity(M, C);
  case Treatment::MakeVector:
    return makeVector(M, C);
  case Treatment::MemCopy:
  case Treatment::AsyncCopy:
    return copyBytes(M, C);
  default:
    return isArithmetic(C.Target) ? arithmeticIntrinsic(M, C) : std::nullopt;
  }
}

} // namespace warplint
