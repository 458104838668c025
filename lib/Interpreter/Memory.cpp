#include "Interpreter/Memory.h"

#include "Interpreter/Side.h"
#include "Warp/Movement.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace warplint {

static bool isGlobalTable(const VarDecl *V) {
  return V->isFileVarDecl() && V->hasAttr<CUDADeviceAttr>() &&
         !inConstantBank(V) && V->getType()->isArrayType() &&
         V->getType()->getBaseElementTypeUnsafe()->isScalarType();
}

/// Whether \p Pointer may lead to any variable that is marked ambiguous.
static bool isLostPointer(const Value &Pointer) {
  return (Pointer.DependsOn & unknown::Lost) &&
         (!Pointer.Region || Store::holds(Pointer));
}

void Memory::reset() {
  Bindings.clear();
  Shadowed.clear();
}

const Value *Memory::addressOf(const ValueDecl *D) const {
  auto It = Bindings.find(D);
  return It != Bindings.end() && It->second.Region ? &It->second : nullptr;
}

void Memory::shadow(const ValueDecl *D, const Value &Address) {
  Shadowed.emplace_back(D, std::exchange(Bindings[D], Address));
}

void Memory::unshadow(size_t Count) {
  for (; Shadowed.size() > Count; Shadowed.pop_back())
    Bindings[Shadowed.back().first] = Shadowed.back().second;
}

void Memory::bind(const ValueDecl *D, const Value &Address) {
  Value &Bound = Bindings[D];
  // Only a recursive call or a closure meets a binding that is still needed.
  if (Bound.Region && M.Locals.find(Bound.Region) &&
      M.Locals.find(Bound.Region)->Name == D)
    Shadowed.emplace_back(D, Bound);
  Bound = Address;
  if (Object *O = M.Locals.find(Address.Region); O && !O->Name)
    O->Name = D;
}

Value Memory::referToUnknown(const ValueDecl *D, const Value &Holder) {
  Value Address = M.temporary();
  Object *O = M.Locals.find(Address.Region);
  O->Foreign = true;
  O->Name = D;
  store(nullptr, Holder, D->getType(), Address);
  return Address;
}

Value Memory::regionFor(const ValueDecl *D, Space Where) {
  // Extern shared arrays all begin at one address, and so alias.
  const auto *V = dyn_cast<VarDecl>(D);
  bool Dynamic = Where == Space::Shared && V->hasExternalStorage();
  Value Address;
  Address.Region = M.Names.Regions.number({D->getCanonicalDecl(), -1}, [&] {
    return Region{Where,
                  D,
                  D->getNameAsString(),
                  Where == Space::Shared && !Dynamic,
                  Where == Space::Shared ? M.Facts.Types.sharedAlignLog2(V) : 0,
                  !Dynamic};
  });
  // The compiler places shared arrays itself, so it knows their alignment.
  if (Where == Space::Shared && !Dynamic)
    Address.Base = M.Facts.Types.sharedMisalignment(V);
  Address.KnownBits = Where == Space::Shared
                          ? std::countr_zero(uint64_t(Address.Base) | 16)
                          : 0;
  return V ? dereference(Address, D->getType()) : Address;
}

Value Memory::dereference(const Value &Pointer, QualType Pointee) {
  if (Store::holds(Pointer) || Pointee.isNull())
    return Pointer;
  if (const ArrayType *A = Pointee->getAsArrayTypeUnsafe())
    return dereference(Pointer, A->getElementType());
  if (M.Changed.Aligned &&
      declaresSameEntity(Pointee->getAsRecordDecl(), M.Changed.Aligned))
    return M.Math.assumeAligned(Pointer, M.Changed.AlignLog2);
  return M.Math.assumeAligned(Pointer, M.layoutOf(Pointee).AlignLog2);
}

const Value *Memory::heldIn(ArrayRef<Cell> Cells, int64_t Offset,
                            const Leaf &L) const {
  if (Cells.size() != 1)
    return nullptr;
  const Cell &Only = Cells.front();
  if (Only.Offset != Offset || Only.Bytes != L.Bytes ||
      (Only.Held.Real != L.Type.Real && !(L.Bytes == 4 && L.Type.Bits == 64)))
    return nullptr;
  return M.Active && !(M.Active & ~Only.FreshLanes) ? &Only.Fresh : &Only.Held;
}

const Value *Memory::plainValueOf(const ValueDecl *D) {
  const Value *Address = addressOf(D);
  const Object *O =
      Address && !Address->DependsOn ? M.Locals.find(Address->Region) : nullptr;
  if (!O || D->getType()->isReferenceType())
    return nullptr;
  const Layout &L = M.layoutOf(D->getType());
  return L.Aggregate || L.Leaves.empty()
             ? nullptr
             : heldIn(O->Cells, Address->Base, L.Leaves[0]);
}

Value Memory::readCell(Object &O, int64_t Offset, const Leaf &L) {
  ArrayRef<Cell> Cells = O.overlapping(Offset, L.Bytes);
  if (Cells.empty())
    return O.Foreign ? Unknown.input(O.Name, Offset, L)
                     : Unknown.lost(Gap::NotModelled,
                                    "its address depends on a variable that "
                                    "the model saw no value for",
                                    L.Type);
  if (const Value *Held = heldIn(Cells, Offset, L))
    return *Held;
  // The bytes are read as another type than they were written.
  Value Inputs;
  for (const Cell &C : Cells)
    Inputs = Unknown.combine(Inputs, C.Held);
  return Unknown.derived(Inputs, L.Type, O.Name);
}

void Memory::writeCell(uint32_t Region, int64_t Offset, unsigned Bytes,
                       const Value &V, Mask Lanes) {
  Object *O = M.Locals.find(Region);
  if (!O)
    return;
  ArrayRef<Cell> Old = O->overlapping(Offset, Bytes);
  bool Replaces =
      Old.size() == 1 && Old[0].Offset == Offset && Old[0].Bytes == Bytes;
  if (!Replaces) // The rest of a wider cell is lost here, yet may be read.
    for (const Cell &Part : Old)
      M.Out.Flow.use(Part.Bytes > Bytes ? Part.Held.Origin : 0);
  Mask Keep = O->Born & ~Lanes & ~M.Absent;
  if (!Keep || !(Replaces || (Old.empty() && O->Foreign))) {
    M.Locals.put(Region, Offset, Bytes, V);
    return;
  }
  Value Others =
      Replaces
          ? Old[0].Held
          : Unknown.input(O->Name, Offset,
                          {0, uint8_t(Bytes), V.Real ? DoubleType : AddressType,
                           V.Region != 0});
  Value Mixed = Unknown.blend(~Keep, V, Others);
  Mixed.Spread |= M.Reached.Guard & unknown::Sampled; // Who writes may differ.
  if (Cell *Written = M.Locals.put(Region, Offset, Bytes, Mixed)) {
    Written->Fresh = V;
    Written->FreshLanes = Lanes;
  }
}

void Memory::noteLocalAccess(const Stmt *Source, const Value &Address,
                             const Object &Array, Operation Op, const Leaf &L) {
  const auto *V = dyn_cast_if_present<VarDecl>(Array.Name);
  if (!Source || !V || Array.Foreign || M.ToolkitCall || !M.Active ||
      !M.layoutOf(V->getType()).Aggregate)
    return;
  Value Named = Address;
  Named.Region = regionFor(V, Space::Local).Region;
  M.Out.LocalAccesses.push_back(
      {Log.siteOf(Source, Named.Region, Operation::Load), M.LoopSite, Op,
       L.Bytes, std::max<int64_t>(M.layoutOf(V->getType()).Bytes, L.Bytes),
       int64_t(Array.Cells.size()) * L.Bytes, M.Active, Named, 1, M.Reached});
}

/// Of a thread's own object, at an address that is no constant.
Value Memory::loadElement(const Stmt *Source, Value Address, Object &O,
                          const Leaf &L) {
  // A table whose contents we know may still lie in global memory.
  if (const auto *Table = dyn_cast_if_present<VarDecl>(O.Name);
      Table && Address.varies() && isGlobalTable(Table)) {
    Value InMemory = M.Math.assumeAligned(Address, std::countr_zero(L.Bytes));
    InMemory.Region = regionFor(Table, Space::Global).Region;
    Address.Origin =
        M.Out.Flow.link(NodeKind::Carry, Address.Origin,
                        Log.access(Source, Operation::Load, InMemory, L));
  }
  noteLocalAccess(Source, Address, O, Operation::Load, L);
  if (Address.DependsOn & (unknown::Assumed | unknown::Erratic)) {
    Value Inputs = Address;
    for (const Cell &C : ArrayRef(O.Cells).take_front(Layout::MaxLeaves))
      Inputs = Unknown.combine(Inputs, C.Held);
    if (Address.erratic() || O.overlapping(Address.at(0), L.Bytes).empty())
      return O.Foreign && !Address.varies()
                 ? Unknown.input(O.Name, 0, L)
                 : Unknown.derived(Inputs, L.Type, Source);
    Address.Origin = Inputs.Origin;
  }
  Value V;
  for (Mask Rest = M.Active; Rest;) {
    int64_t Offset = Address.at(firstLane(Rest));
    Mask Alike = Address.lanesEqualTo(Offset);
    V = Unknown.blend(Rest == M.Active ? AllLanes : Alike,
                      readCell(O, Offset, L), V);
    Rest &= ~Alike;
  }
  // Elsewhere the index picks another element, whose lanes may differ.
  bool Differ = Address.Grain && llvm::any_of(O.Cells, [](const Cell &C) {
                  return C.Held.varies();
                });
  Unknown.applyDoubt(V, {Address.DependsOn,
                         Address.Spread | (Differ ? whereItMoves(Address) : 0),
                         Address.Origin});
  return V;
}

Value Memory::loadLeaf(const Stmt *Source, const Value &Whole, const Leaf &L,
                       bool AsWritten) {
  Object *O = M.Locals.find(Whole.Region);
  if (O && !Whole.DependsOn)
    return readCell(*O, uint64_t(Whole.Base) + L.Offset, L);
  Value Address = Whole.offsetBy(L.Offset);
  if (isLostPointer(Whole))
    M.Locals.forEachAmbiguous([&](uint32_t, const Object &Candidate) {
      for (const Cell &C : Candidate.Cells)
        M.Out.Flow.use(C.Held.Origin);
    });
  if (O)
    return loadElement(Source, Address, *O, L);
  NodeId Loaded = Log.access(Source, Operation::Load, Address, L, AsWritten);
  if (!Address.Region || Store::holds(Address))
    return M.Where.loadFromNowhere(Source, Address, L);
  Value V = Unknown.loaded(Address, L, Source);
  V.Origin = M.Out.Flow.link(NodeKind::Carry, Loaded, V.Origin);
  V.Number = Issue.numberOfLoad(Address);
  return V;
}

/// As loadElement().
void Memory::storeElement(const Stmt *Source, const Value &Address, Object &O,
                          const Leaf &L, const Value &V) {
  noteLocalAccess(Source, Address, O, Operation::Store, L);
  if (Address.DependsOn & (unknown::Assumed | unknown::Erratic)) {
    // Some other element than that of the stand-ins may be read back.
    Log.feed(V, sink::Output);
    Log.feed(Address, sink::Output);
  }
  // A loop accounts for its own trips.
  if (Address.erratic() ||
      (Address.Grain && (Address.DependsOn & ~unknown::Trip &
                         (unknown::Assumed | unknown::Block))))
    doubtObject(Address.Region,
                {Address.DependsOn, (Address.Spread & unknown::Erratic) |
                                        (V.varies() ? unknown::Elsewhere : 0)});
  for (Mask Rest = Address.erratic() ? 0 : M.Active; Rest;) {
    int64_t Offset = Address.at(firstLane(Rest));
    Mask Alike = Address.lanesEqualTo(Offset) & Rest;
    Value Stored = V;
    if (!Address.stays())
      Unknown.applyDoubt(Stored, {Address.DependsOn, Address.Spread});
    writeCell(Address.Region, Offset, L.Bytes, Stored, Alike);
    Rest &= ~Alike;
  }
}

void Memory::storeLeaf(const Stmt *Source, const Value &Whole, const Leaf &L,
                       const Value &V, bool AsWritten) {
  Object *O = M.Locals.find(Whole.Region);
  Value Address = Whole.offsetBy(L.Offset);
  doubtCandidates(Whole);
  if (!O) {
    Sinks Where = M.spaceOf(Address) == Space::Shared
                      ? sink::sharedArray(Address.Region)
                      : sink::Output;
    Log.feed(V, Where);
    Log.feed(Address, Where);
    if (V.Region)
      Log.haveEffect(V);
    if (Object *Exposed = M.Locals.find(V.Region))
      Exposed->Escaped = true;
    Log.access(Source, Operation::Store, Address, L, AsWritten);
    return;
  }
  if (O->Global)
    Log.haveEffect(V);
  // A callee that may have returned by now may have left its caller's alone.
  Value Stored = V;
  for (const Frame *F = M.Current;
       F && Store::olderThan(Whole.Region, F->Height); F = F->Caller)
    if (F->EarlyReturn.DependsOn && (F->Caller || !M.Where.Rules.FollowsOneRun))
      Unknown.applyDoubt(Stored, F->EarlyReturn);
  if (Whole.DependsOn || Whole.varies())
    storeElement(Source, Address, *O, L, Stored);
  else if (M.Active)
    writeCell(Whole.Region, Address.Base, L.Bytes, Stored, M.Active);
}

Value Memory::load(const Expr *Source, const Value &Address, QualType T) {
  const Layout &L = M.layoutOf(T);
  if (L.Aggregate) {
    if (T->isArrayType())
      return Address;
    Value Copy = M.temporary();
    copy(nullptr, Copy, Source, Address, L.Leaves);
    return Copy;
  }
  if (L.Leaves.empty())
    return Address; // A function.
  auto Load = [&] {
    return loadLeaf(Source, Address, L.Leaves[0], T.isVolatileQualified());
  };
  if (const auto *Member = dyn_cast_if_present<MemberExpr>(Source);
      Member && Member->refersToBitField())
    return Unknown.derived(Load(), L.scalar(), Source);
  return Load();
}

void Memory::store(const Expr *Source, const Value &Address, QualType T,
                   const Value &V) {
  const Layout &L = M.layoutOf(T);
  if (L.Aggregate)
    copy(Source, Address, nullptr, V, L.Leaves);
  else if (!L.Leaves.empty())
    storeLeaf(Source, Address, L.Leaves[0], V, T.isVolatileQualified());
}

void Memory::copy(const Expr *ToSource, const Value &To, const Expr *FromSource,
                  const Value &From, ArrayRef<Leaf> Leaves) {
  // All loads come first, as in the compiled code, so that both sides merge.
  SmallVector<Value, 4> Values;
  for (const Leaf &L : Leaves)
    Values.push_back(loadLeaf(FromSource, From, L));
  for (auto [L, V] : llvm::zip(Leaves, Values))
    storeLeaf(ToSource, To, L, V);
  M.Steps += Leaves.size();
  if (Leaves.size() < Layout::MaxLeaves)
    return;
  for (auto [Source, Address] : {std::pair(ToSource, To), {FromSource, From}})
    if (!Store::holds(Address))
      Log.unplaced(Source, Operation::None,
                   Log.gap(Gap::Budget, "a very large struct is copied"));
}

Value Memory::temporary(const Value &Holding, QualType T) {
  Value Address = M.temporary();
  store(nullptr, Address, T, Holding);
  return Address;
}

Value Memory::summarize(const Expr *Source, const Value &Address, QualType T) {
  Value Inputs;
  const Object *O = M.Locals.find(Address.Region);
  if (O && (T.isNull() || (!Address.DependsOn && !O->Foreign))) {
    for (const Cell &C :
         T.isNull() ? ArrayRef(O->Cells)
                    : O->overlapping(Address.Base, M.layoutOf(T).Bytes))
      Inputs = Unknown.combine(Inputs, C.Held);
    return Inputs;
  }
  for (const Leaf &L : M.layoutOf(T).Leaves)
    Inputs =
        Unknown.combine(Inputs, loadLeaf(Source, dereference(Address, T), L));
  return Inputs;
}

void Memory::scramble(const Expr *Source, const Value &Address, QualType T,
                      const Value &Inputs) {
  const Object *O = M.Locals.find(Address.Region);
  if (!T.isNull() || !O) {
    for (const Leaf &L : M.layoutOf(T).Leaves)
      storeLeaf(Source, Address, L, Unknown.derived(Inputs, L.Type, Source));
    return;
  }
  doubtCandidates(Address);
  Value Start{.Region = Address.Region};
  for (const Cell &C : SmallVector<Cell>(O->Cells))
    if (!C.Held.Region)
      storeLeaf(
          Source, Start.offsetBy(C.Offset), {0, uint8_t(C.Bytes)},
          Unknown.derived(Inputs, C.Held.Real ? DoubleType : IntType, Source));
  if (O->Name && O->Cells.empty())
    scramble(Source, Start, O->Name->getType(), Inputs);
}

Value Memory::unknownResult(const Expr *E, const Value &Inputs) {
  const Layout &L = M.layoutOf(M.typeOf(E));
  if (L.Aggregate)
    return M.Where.unknownObject(E, Inputs);
  Value V = Unknown.derived(Inputs, L.scalar(), E);
  return E->isGLValue() ? temporary(V, M.typeOf(E)) : V;
}

void Memory::doubtObject(uint32_t Region, const Doubt &D) {
  const Object *O = M.Locals.find(Region);
  for (size_t I = 0; O && !O->IsText && I < O->Cells.size(); ++I)
    if (Cell C = O->Cells[I]; !C.Held.Opaque) {
      Unknown.applyDoubt(C.Held, D);
      M.Locals.put(Region, C.Offset, C.Bytes, C.Held);
    }
}

void Memory::doubtCandidates(const Value &Pointer) {
  if (isLostPointer(Pointer))
    M.Locals.forEachAmbiguous([&](uint32_t Region, const Object &) {
      doubtObject(Region, {Pointer.DependsOn, Pointer.Spread, Pointer.Origin});
    });
}

/// Of a closure, the references that its body only reads through.
static llvm::SmallDenseSet<int64_t> readOnlyCaptures(State &M, QualType T) {
  llvm::SmallDenseSet<int64_t> Offsets;
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class || !Class->isLambda() ||
      !Class->getLambdaCallOperator()->getBody())
    return Offsets;
  const VariableUses &Uses =
      M.Facts.usesOf(Class->getLambdaCallOperator()->getBody());
  for (auto [Capture, Field] : llvm::zip(Class->captures(), Class->fields()))
    if (Capture.capturesThis()
            ? !Uses.WritesThis
            : Capture.capturesVariable() &&
                  Field->getType()->isReferenceType() &&
                  !Uses.Written.contains(Capture.getCapturedVar()))
      Offsets.insert(M.Facts.Types.offsetOf(Field));
  return Offsets;
}

void Memory::forEachWritableBehind(
    const Value &Address, QualType T,
    llvm::function_ref<void(const Value &)> Visit) {
  llvm::SmallDenseSet<uint32_t> Seen;
  for (SmallVector<std::pair<Value, QualType>> Rest{{Address, T}};
       !Rest.empty();) {
    auto [Holder, Type] = Rest.pop_back_val();
    const Object *O = M.Locals.find(Holder.Region);
    if (!O || llvm::none_of(O->Cells,
                            [](const Cell &C) { return Store::holds(C.Held); }))
      continue;
    llvm::SmallDenseSet<int64_t> ReadOnly = readOnlyCaptures(M, Type);
    for (const Leaf &L : M.layoutOf(Type).Leaves) {
      ArrayRef<Cell> Held = O->overlapping(Holder.at(0) + L.Offset, L.Bytes);
      if (!L.Writable || Held.empty() || ReadOnly.contains(L.Offset) ||
          !M.Locals.find(Held[0].Held.Region) ||
          !Seen.insert(Held[0].Held.Region).second)
        continue;
      Rest.emplace_back(Held[0].Held, QualType(L.Writable, 0));
      Visit(Rest.back().first);
    }
  }
}

} // namespace warplint
