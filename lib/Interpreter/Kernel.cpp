// The start of a run, and the variables that tell a thread where it is.
#include "Interpreter/Interpreter.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace warplint {

void Interpreter::reset(World W, const Budget &Allowed) {
  Math.reset();
  Locals.clear();
  Out.Steps.clear();
  Out = {std::move(Out.Steps)};
  Bindings.clear();
  Globals.clear();
  Shadowed.clear();
  Ran.clear();
  Here = W;
  Limits = Allowed;
  Steps = 0;
  Left = {};
  Effects = LastSignal = 0;
  Reached = {};
  LastCompared = {};
}

const Trace &Interpreter::runWarp(const Launch &L, World W,
                                  const WarpChoice &Choice,
                                  const Overrides &Changes,
                                  const Budget &Allowed) {
  reset(W, Allowed);
  Changed = Changes;
  const Configuration &C = L.in(W);
  Unknowns Guessed = C.BlockAssumed ? unknown::GuessedBlock : 0;
  Unknowns GridUnknown = unknown::RunTime;
  if (C.GridAssumed) {
    GridUnknown |= Legend::bitOf(Names.Symbols.number(
        {&Names.Symbols, 0}, [] { return std::string("gridDim"); }));
    Out.Sizes |= GridUnknown;
  }

  unsigned First = Choice.Warp * WarpSize, Below = 1;
  for (unsigned Axis = 0; Axis < 3; Below *= C.Block[Axis++]) {
    Value &Thread = Builtins[ThreadIdx][Axis];
    Thread = Value::runTime(0, unknown::Thread);
    Math.fill(Thread, [&](unsigned Lane) {
      return (First + Lane) / Below % C.Block[Axis];
    });
    // Under any usual shape, x is the lane's own index or a part of it.
    if (Axis || volume(C.Block) != C.Block[0])
      Thread.Spread = Thread.Deltas ? Guessed : 0;
    Value &Block = Builtins[BlockIdx][Axis];
    Block = Value::runTime(Choice.BlockIndex[Axis], unknown::Block);
    Thread.Indexed = Block.Indexed = true;
    Builtins[BlockDim][Axis] =
        Value::runTime(C.Block[Axis], unknown::BlockDim | Guessed);
    Builtins[GridDim][Axis] = Value::runTime(C.Grid[Axis], GridUnknown);
  }

  uint64_t Present = std::min<uint64_t>(volume(C.Block) - First, WarpSize);
  Active = AllLanes >> (WarpSize - Present);
  runRoot(L.Kernel, C.Arguments);
  Math.Feeds.settle();
  return Out;
}

void Interpreter::runRoot(const FunctionDecl *F, ArrayRef<Argument> Known) {
  Finished = ~Active;
  auto Foreign = [&](const ValueDecl *Name) {
    Value Address = temporary();
    Object *O = Locals.find(Address.Region);
    O->Foreign = true;
    O->Name = Name;
    return Address;
  };
  SmallVector<Value> Parameters;
  for (const ParmVarDecl *P : F->parameters())
    bind(P, Parameters.emplace_back(Foreign(P)));

  for (const Argument &A : Known) {
    if (A.Parameter >= Parameters.size())
      continue;
    Value V = Value::runTime(A.Bits, unknown::RunTime);
    V.Real = A.Real;
    if (A.Assumed)
      V.DependsOn |= foreignValue(F->getParamDecl(A.Parameter), A.Offset,
                                  {0, uint8_t(A.Bytes), AddressType})
                         .DependsOn;
    Locals.put(Parameters[A.Parameter].Region, A.Offset, A.Bytes, V);
  }
  Frame Root{F, nullptr, Foreign(F), temporary()};
  runBody(Root);
}

std::optional<Interpreter::BuiltinVector>
Interpreter::builtinVectorNamed(StringRef Name) {
  return llvm::StringSwitch<std::optional<BuiltinVector>>(Name)
      .Cases({"threadIdx", "tid"}, ThreadIdx)
      .Cases({"blockIdx", "ctaid"}, BlockIdx)
      .Cases({"blockDim", "ntid"}, BlockDim)
      .Cases({"gridDim", "nctaid"}, GridDim)
      .Default(std::nullopt);
}

Value Interpreter::builtin(BuiltinVector Which, unsigned Axis) {
  if (Which == ThreadIdx)
    Out.AxesRead |= 1 << Axis;
  return Builtins[Which][Changed.SwapAxes && Axis < 2 ? 1 - Axis : Axis];
}

Value Interpreter::builtinObject(BuiltinVector Which) {
  Value Address = temporary();
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Locals.put(Address.Region, 4L * Axis, 4, builtin(Which, Axis));
  return Address;
}

Value Interpreter::flatten(BuiltinVector Index, BuiltinVector Extent) {
  Value Flat = Builtins[Index][2];
  for (int Axis = 1; Axis >= 0; --Axis)
    Flat = Math.binary(
        BinaryOp::Add,
        Math.binary(BinaryOp::Mul, Flat, Builtins[Extent][Axis], AddressType),
        Builtins[Index][Axis], AddressType);
  Flat.Spread = 0; // Consecutive, whatever the shape.
  Flat.DependsOn &= ~unknown::GuessedBlock;
  return Flat;
}

Value Interpreter::laneId() {
  return Math.binary(BinaryOp::Rem, flatten(ThreadIdx, BlockDim),
                     Value::constant(WarpSize), UnsignedType);
}

Value Interpreter::rankAmongActive() {
  Value Rank = Value::runTime(0, unknown::Thread);
  Math.fill(Rank, [&](unsigned Lane) {
    return std::popcount(Active & (laneBit(Lane) - 1));
  });
  return Rank;
}

std::optional<Value> Interpreter::specialRegister(StringRef Name) {
  if (Name == "laneid")
    return laneId();
  if (Name == "warpsize" || Name == "WARP_SZ")
    return Value::constant(WarpSize);
  if (Name == "warpid")
    return Math.binary(BinaryOp::Div, flatten(ThreadIdx, BlockDim),
                       Value::constant(WarpSize), UnsignedType);
  if (Name == "lanemask_lt") {
    Value Below = laneId();
    Math.fill(Below, [](unsigned Lane) { return laneBit(Lane) - 1; });
    return Below;
  }
  unsigned Axis = Name.size() > 2 ? Name.back() - 'x' : 3;
  if (Axis < 3)
    if (auto Which = builtinVectorNamed(Name.drop_back(2)))
      return builtin(*Which, Axis);
  return std::nullopt;
}

} // namespace warplint
