// The toolkit's functions that only device code has, and that bear on an index,
// a mask or an access.
#include "Interpreter/Device/Device.h"

#include "Interpreter/Device/Groups.h"
#include "Interpreter/Intrinsics.h"

using namespace clang;

namespace warplint {

static BarrierKind barrierNamed(StringRef Name) {
  return Name == "__syncwarp" ? BarrierKind::Warp
         : Name.starts_with("__threadfence") || Name.starts_with("__pipeline")
             ? BarrierKind::Fence
             : BarrierKind::Block;
}

Value Device::atomic(const Call &C, const Value &Address, const Leaf &Whole) {
  for (const Operand &O : llvm::drop_begin(C.Arguments))
    M.Log.haveEffect(scalarOf(M, O));
  // A __device__ scalar is held like a local one, but lies in global memory.
  Value Place = Address;
  if (const Object *O = M.Locals.find(Address.Region);
      O && O->Global && O->Name)
    Place.Region = M.Mem.regionFor(O->Name, Space::Global).Region;
  if (Store::holds(Place))
    M.Log.haveEffect();
  else
    M.Log.access(C.Source, Operation::Atomic, Place, Whole,
                 /*AsWritten=*/true);
  // Lanes that add one amount to one counter get consecutive places.
  const Value &Amount = C.Arguments.back().Held;
  if (C.Target.Name.contains_insensitive("add") && C.Arguments.size() == 2 &&
      C.Source->getType()->isIntegerType() && !Address.erratic() &&
      Address.uniformAmong(M.Active) && !Amount.DependsOn && Amount.Base > 0)
    return M.Math.binary(
        BinaryOp::Add, M.Unknown.derived({}, Whole.Type, C.Source),
        M.Math.binary(BinaryOp::Mul, Warp.rankAmong(Warp.activeMask()), Amount,
                      Whole.Type),
        Whole.Type);
  return M.Mem.unknownResult(C.Source,
                             M.Unknown.combine(Address, Warp.laneId()));
}

std::optional<Value> Device::memoryIntrinsic(const Call &C) {
  QualType T = M.typeOf(C.Arguments[0].Source)->getPointeeType();
  if (T.isNull())
    return std::nullopt;
  Value Address = M.Mem.dereference(C.Arguments[0].Held, T);
  const Layout &L = M.layoutOf(T);
  // These are single instructions, which the compiler leaves as they are.
  Leaf Whole{0, uint8_t(std::min(L.Bytes, WidestAccess)), L.scalar()};
  if (C.Target.How == Treatment::Atomic)
    return atomic(C, Address, Whole);
  if (C.Target.How == Treatment::Store) {
    M.Mem.storeLeaf(C.Source, Address, Whole, scalarOf(M, C.Arguments.back()),
                    /*AsWritten=*/true);
    return Value();
  }
  if (C.Target.Name == "__ldg") // The other loads are inline PTX.
    return M.Mem.load(C.Source, Address, T);
  bool IsScalar = !L.Aggregate && !L.Leaves.empty();
  Value V = M.Mem.loadLeaf(C.Source, Address, IsScalar ? L.Leaves[0] : Whole,
                           /*AsWritten=*/true);
  return IsScalar ? V : M.Mem.unknownResult(C.Source, V);
}

/// tex1Dfetch(texture, index) is a load from the array behind the texture.
std::optional<Value> Device::linearTexture(const Call &C) {
  constexpr int64_t WidestTexel = 16;
  const Layout &Texel = M.layoutOf(C.Source->getType());
  if (C.Arguments.size() != 2 || C.Arguments[0].Held.varies() ||
      Texel.Bytes > WidestTexel)
    return std::nullopt;
  const Expr *Texture = C.Arguments[0].Source;
  const ValueDecl *Name = nullptr;
  forEachNode(Texture, [&](const Stmt *S) {
    if (!Name && isa<DeclRefExpr, MemberExpr>(S))
      Name = namedBy(S);
  });
  if (!Name)
    return std::nullopt;
  Value Array = M.Unknown.input(Name, 0, {0, 8, AddressType, true});
  Value Address = M.Mem.dereference(
      M.Ops.advance(Array, C.Arguments[1].Held, Value::constant(Texel.Bytes)),
      C.Source->getType());
  Value V = M.Mem.loadLeaf(C.Source, Address,
                           {0, uint8_t(Texel.Bytes), Texel.scalar()},
                           /*AsWritten=*/true);
  return Texel.Aggregate ? M.Mem.unknownResult(C.Source, V) : V;
}

std::optional<Value> Device::intrinsic(const Call &C) {
  ArrayRef<Operand> Arguments = C.Arguments;
  StringRef Name = C.Target.Name;
  // The _sync forms take the mask of their lanes first.
  Value Members = Name.ends_with("_sync") && !Arguments.empty()
                      ? Arguments.consume_front().Held
                      : Value::constant(AllLanes);
  switch (C.Target.How) {
  case Treatment::Group:
    return groupCall(M, Warp, C);
  case Treatment::BuiltinVector:
    return C.Object.Held;
  case Treatment::SpecialRegister:
    return Warp.specialRegister(Name.rsplit("sreg_").second);
  case Treatment::ActiveMask:
    return Warp.vote(Treatment::Ballot, Value::constant(1), Members, C.Source);
  case Treatment::Barrier:
    M.Log.barrier(barrierNamed(Name), C.Source);
    if (Arguments.empty() || C.Source->getType()->isVoidType())
      return Value();
    return Warp.reduce(scalarOf(M, Arguments[0]), {}, C.Source);
  default:
    break;
  }
  if (Arguments.empty())
    return std::nullopt;
  switch (C.Target.How) {
  case Treatment::WarpUniform:
    return Warp.reduce(scalarOf(M, Arguments[0]), Members, C.Source);
  case Treatment::Shuffle:
    if (Arguments.size() < 2 || M.layoutOf(C.Source->getType()).Aggregate)
      return std::nullopt;
    return Warp.shuffle(Name, Arguments[0].Held, Arguments[1].Held,
                        Arguments.size() > 2 ? Arguments[2].Held
                                             : Value::constant(WarpSize),
                        C.Source);
  case Treatment::Ballot:
  case Treatment::Any:
  case Treatment::All:
    return Warp.vote(C.Target.How, Arguments[0].Held, Members, C.Source);
  case Treatment::Load:
  case Treatment::Store:
  case Treatment::Atomic:
    return memoryIntrinsic(C);
  case Treatment::LinearTexture:
    return linearTexture(C);
  default:
    return std::nullopt;
  }
}

} // namespace warplint
