#include "Interpreter/Device/Threads.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace warplint {

std::optional<Threads::Vector> Threads::vectorNamed(StringRef Name) {
  return llvm::StringSwitch<std::optional<Vector>>(Name)
      .Cases({"threadIdx", "tid"}, ThreadIdx)
      .Cases({"blockIdx", "ctaid"}, BlockIdx)
      .Cases({"blockDim", "ntid"}, BlockDim)
      .Cases({"gridDim", "nctaid"}, GridDim)
      .Default(std::nullopt);
}

void Threads::place(const Configuration &C, const WarpChoice &Choice) {
  Unknowns Guessed = C.BlockAssumed ? unknown::GuessedBlock : 0;
  Unknowns GridUnknown = unknown::RunTime;
  if (C.GridAssumed) {
    GridUnknown |= Legend::bitOf(M.Names.Symbols.number(
        {&Legend::GridKey, 0}, [] { return std::string("gridDim"); }));
    M.Names.Sizes |= GridUnknown;
  }
  NodeId Index = M.Out.Flow.link(NodeKind::Index, 0);
  unsigned First = Choice.Warp * WarpSize, Below = 1;
  for (unsigned Axis = 0; Axis < 3; Below *= C.Block[Axis++]) {
    Value &Thread = Vectors[ThreadIdx][Axis];
    Thread = Value::runTime(0, unknown::Thread);
    M.Math.fill(Thread, [&](unsigned Lane) {
      return (First + Lane) / Below % C.Block[Axis];
    });
    // Under any usual shape, x is the lane's own index or a part of it.
    if (Axis || volume(C.Block) != C.Block[0])
      Thread.Spread = Thread.Deltas ? Guessed : 0;
    Value &Block = Vectors[BlockIdx][Axis];
    Block = Value::runTime(Choice.BlockIndex[Axis], unknown::Block);
    Block.Grain = C.GridAssumed || C.Grid[Axis] > 1;
    Thread.Origin = Block.Origin = Index;
    Vectors[BlockDim][Axis] =
        Value::runTime(C.Block[Axis], unknown::BlockDim | Guessed);
    // Any usual block is whole warps.
    Vectors[BlockDim][Axis].Grain =
        Guessed ? std::gcd(C.Block[Axis], WarpSize) : 0;
    Vectors[GridDim][Axis] = Value::runTime(C.Grid[Axis], GridUnknown);
  }
}

Value Threads::component(Vector Which, unsigned Axis) {
  if (Which == ThreadIdx)
    M.Out.AxesRead |= 1 << Axis;
  else if (Which == BlockIdx)
    M.Out.GridAxesRead |= 1 << Axis;
  unsigned Swapped = M.Changed.SwappedAxis;
  return Vectors[Which][!Axis ? Swapped : Axis == Swapped ? 0 : Axis];
}

Value Threads::object(Vector Which) {
  Value Address = M.temporary();
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    M.Locals.put(Address.Region, 4L * Axis, 4, component(Which, Axis));
  return Address;
}

Value Threads::flatten(Vector Index, Vector Extent) {
  M.Out.GridAxesRead |= Index == BlockIdx;
  Value Flat = Vectors[Index][2];
  for (int Axis = 1; Axis >= 0; --Axis)
    Flat = M.Math.binary(
        BinaryOp::Add,
        M.Math.binary(BinaryOp::Mul, Flat, Vectors[Extent][Axis], AddressType),
        Vectors[Index][Axis], AddressType);
  Flat.Spread = 0; // Consecutive, whatever the shape.
  Flat.DependsOn &= ~unknown::GuessedBlock;
  Flat.Grain = Index == ThreadIdx ? 0 : Flat.Grain;
  return Flat;
}

Value Threads::volumeOf(Vector Extent) {
  Value Volume = Vectors[Extent][0];
  for (unsigned Axis : {1, 2})
    Volume = M.Math.binary(BinaryOp::Mul, Volume, Vectors[Extent][Axis],
                           AddressType);
  return Volume;
}

Value Threads::laneId() {
  return M.Math.binary(BinaryOp::Rem, flatten(ThreadIdx, BlockDim),
                       Value::constant(WarpSize), UnsignedType);
}

std::optional<Value> Threads::specialRegister(StringRef Name) {
  if (Name == "laneid")
    return laneId();
  if (Name == "warpsize" || Name == "WARP_SZ")
    return Value::constant(WarpSize);
  if (Name == "warpid")
    return M.Math.binary(BinaryOp::Div, flatten(ThreadIdx, BlockDim),
                         Value::constant(WarpSize), UnsignedType);
  if (Name == "lanemask_lt") {
    Value Below = laneId();
    M.Math.fill(Below, [](unsigned Lane) { return laneBit(Lane) - 1; });
    return Below;
  }
  unsigned Axis = Name.size() > 2 ? Name.back() - 'x' : 3;
  if (Axis < 3)
    if (auto Which = vectorNamed(Name.drop_back(2)))
      return component(*Which, Axis);
  return std::nullopt;
}

Value Threads::activeMask() {
  Value Lanes = Value::runTime(M.Active, unknown::Thread | M.Reached.Guard);
  Lanes.Spread = M.Reached.Guard & unknown::Sampled;
  return Lanes;
}

Value Threads::rankAmong(const Value &Members) {
  Value Rank = Value::runTime(0, unknown::Thread);
  Rank.Spread = Members.Spread | (Members.Grain ? unknown::Elsewhere : 0);
  M.Math.fill(Rank, [&](unsigned Lane) {
    return std::popcount(Mask(Members.at(Lane)) & (laneBit(Lane) - 1));
  });
  return Rank;
}

Value Threads::reduce(Value V, const Value &Members, const Expr *E) {
  M.Log.haveEffect(V);
  ScalarType Type = V.Real ? DoubleType : IntType;
  if (!Members.uniformAmong(M.Active)) // Each group has a result of its own.
    return M.Unknown.derived(M.Unknown.combine(V, Members), Type, E);
  V.Base = V.at(firstLane(M.Active));
  V.Deltas = nullptr;
  V.Spread = 0;
  V.DependsOn &= ~unknown::Data;
  return M.Unknown.derived(V, Type, E);
}

/// Each lane takes \p V from the lane that \p SourceOf gives.
Value Threads::exchange(const Value &V, const Value &Selector,
                        const Value &Group, const Expr *E,
                        llvm::function_ref<unsigned(unsigned)> SourceOf) {
  M.Log.issue(InstructionClass::Shuffle, 1);
  M.Log.haveEffect(
      M.Math.derive(V, Selector)); // The compiler drops no shuffle.
  if (Selector.erratic() || Group.erratic())
    return M.Unknown.derived(M.Unknown.combine(V, laneId()),
                             V.Real ? DoubleType : IntType, E);
  Value Sources;
  M.Math.fill(Sources, [&](unsigned Lane) {
    return M.Active & laneBit(Lane) ? SourceOf(Lane) : Lane;
  });
  bool Broadcast =
      Sources.uniformAmong(M.Active) && !std::has_single_bit(M.Active);
  if (Broadcast && V.erratic() && !V.Region)
    return reduce(V, {}, E);
  Value R = V;
  R.DependsOn |= Selector.DependsOn | unknown::RunTime;
  R.KnownBits = 0;
  M.Math.fill(R, [&](unsigned Lane) {
    return V.at(Sources.at(Broadcast ? firstLane(M.Active) : Lane));
  });
  bool SourcesMove = !Selector.stays() || !Group.stays();
  if (V.varies() && SourcesMove)
    R.Spread |= unknown::Elsewhere;
  if (R.Spread)
    R.Grain = 1;
  if (Broadcast && !Selector.varies())
    R.Spread = 0;
  return R;
}

namespace {
/// What a shuffle's name says of the place that it reads.
class ShuffleMode {
public:
  explicit ShuffleMode(StringRef Name)
      : Up(Name.contains("up")), Down(Name.contains("down")),
        Xor(Name.contains("xor")) {}

  /// In a stretch of \p Width places from \p First on. One that would reach out
  /// of it reads its own; but an XOR may reach back into an earlier stretch.
  unsigned sourceOf(unsigned Own, unsigned Selector, unsigned First,
                    unsigned Width) const {
    Selector %= WarpSize;
    if (Up)
      return Own - First >= Selector ? Own - Selector : Own;
    if (!Down && !Xor)
      return First + Selector % Width;
    unsigned From = Xor ? Own ^ Selector : Own + Selector;
    return From < First + Width ? From : Own;
  }

private:
  bool Up, Down, Xor;
};
} // namespace

Value Threads::shuffle(StringRef Kind, const Value &V, const Value &Selector,
                       const Value &Width, const Expr *E) {
  // An unknown width has a stand-in that is too large.
  unsigned Lanes =
      std::has_single_bit(uint64_t(Width.Base)) && Width.Base <= WarpSize
          ? Width.Base
          : WarpSize;
  ShuffleMode Mode(Kind);
  return exchange(V, Selector, Width, E, [&](unsigned Lane) {
    return Mode.sourceOf(Lane, Selector.at(Lane), Lane & ~(Lanes - 1), Lanes);
  });
}

Value Threads::shuffleAmong(StringRef Kind, const Value &V,
                            const Value &Selector, const Value &Members,
                            const Expr *E) {
  ShuffleMode Mode(Kind);
  return exchange(V, Selector, Members, E, [&](unsigned Lane) {
    Mask Group = Members.at(Lane) | laneBit(Lane);
    unsigned Rank = Mode.sourceOf(std::popcount(Group & (laneBit(Lane) - 1)),
                                  Selector.at(Lane), 0, std::popcount(Group));
    for (; Rank; --Rank)
      Group &= Group - 1;
    return firstLane(Group);
  });
}

Value Threads::vote(Treatment How, const Value &Predicate, const Value &Members,
                    const Expr *E) {
  M.Log.haveEffect(Predicate);
  Value Truth = M.Math.isNonZero(Predicate, M.Active);
  if (Truth.erratic() || (Members.DependsOn & unknown::Erratic) ||
      (M.Reached.Guard & unknown::Erratic))
    return reduce(Truth, Members, E);
  Value R =
      Value::runTime(0, Truth.DependsOn | Members.DependsOn | unknown::Thread);
  R.Origin = M.Out.Flow.link(NodeKind::Function, Truth.Origin);
  R.Grain = !Truth.stays() || !Members.stays() || M.Reached.Guard;
  R.DependsOn |= R.Grain ? unknown::Elsewhere : 0;
  M.Math.fill(R, [&](unsigned Lane) -> int64_t {
    unsigned Asker = M.Active & laneBit(Lane) ? Lane : firstLane(M.Active);
    Mask Voters = Members.at(Asker) & M.Active, True = Truth.truth() & Voters;
    return How == Treatment::Any   ? True != 0
           : How == Treatment::All ? True == Voters
                                   : True;
  });
  R.Spread = R.Deltas && R.Grain ? unknown::Elsewhere : 0;
  return R;
}

} // namespace warplint
