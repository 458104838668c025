// Loads and stores: of variables, which keep what they are given, and of
// global and shared memory, which go into the trace.
#include "Hardware/Memory.h"
#include "Interpreter/Interpreter.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace warplint {

/// An access and its address arithmetic, in instructions.
static constexpr double AccessWork = 3;

static bool isGlobalTable(const VarDecl *V) {
  return V->isFileVarDecl() && V->hasAttr<CUDADeviceAttr>() &&
         !inConstantBank(V) && V->getType()->isArrayType() &&
         V->getType()->getBaseElementTypeUnsafe()->isScalarType();
}

uint32_t Interpreter::siteOf(const Stmt *Source, uint32_t Region,
                             Operation Op) {
  const auto *Call = dyn_cast<CallExpr>(Source);
  bool InToolkit = ToolkitCall || (Call && !Call->isGLValue());
  const Stmt *Node = ToolkitCall ? ToolkitCall : Source;
  return Names.Sites.number({Node, Chain, Region, unsigned(Op)}, [&] {
    return SourceSite{Node, Statement, Chain, Region, Op, InToolkit};
  });
}

void Interpreter::mark(Step::Kind What) {
  if (OnHost)
    return;
  if (What == Step::Leave && Out.Steps.back().What == Step::Enter)
    Out.Steps.pop_back();
  else
    Out.Steps.push_back({What});
}

FlowNode Interpreter::record(const Stmt *Source, Operation Op,
                             const Value &Address, const Leaf &L,
                             bool AsWritten) {
  const Region &R = Names.Regions[Address.Region];
  if (OnHost || !Active || !Source ||
      (R.Where != Space::Global && R.Where != Space::Shared))
    return 0;
  Step S{Step::Access, Op,       L.Bytes, R.Where == Space::Shared,
         R.Unaliased,  AsWritten};
  S.Site = siteOf(Source, Address.Region, Op);
  S.Part = L.Offset;
  S.Active = Active;
  S.Reached = Reached;
  S.Address = Address;
  if (Changed.SwizzleRow && R.Declaration == Changed.Rearranged) {
    int64_t Unit = Changed.SwizzleUnit;
    int64_t Period = std::min<int64_t>(Changed.SwizzleRow, LineBytes) / Unit;
    Math.fill(S.Address, [&](unsigned Lane) {
      int64_t At = Address.at(Lane);
      return At ^ (At / Changed.SwizzleRow & (Period - 1)) * Unit;
    });
    S.Address.KnownBits =
        std::min<int>(Address.KnownBits, std::countr_zero(uint64_t(Unit)));
  }
  if (Op == Operation::Load)
    S.Loaded = Math.Feeds.addSource();
  if (AsWritten) {
    haveEffect(Address);
    LastSignal = Out.Steps.size() + 1;
  }
  Out.Steps.push_back(S);
  Out.Work += AccessWork;
  ++Accesses;
  Stores += Op == Operation::Store;
  SharedStores += Op == Operation::Store && S.Shared;
  Out.Consulted |= Address.DependsOn;
  return S.Loaded;
}

void Interpreter::noteRunTimeIndex(const Stmt *Source, const Value &Address,
                                   const Object &Array) {
  // After a loop was cut short, its counter may yet be a constant.
  if (OnHost || !Source || !(Address.DependsOn & ~unknown::Block) ||
      (Address.DependsOn & unknown::Widened) || Array.Foreign)
    return;
  const auto *V = dyn_cast_if_present<VarDecl>(Array.Name);
  if (V && layoutOf(V->getType()).Aggregate && !ToolkitCall)
    Out.RunTimeIndices.push_back(
        {siteOf(Source, regionFor(V, Space::Local).Region, Operation::Load),
         LoopDepth > 0,
         (Address.DependsOn & ~unknown::Block) == unknown::RunTime &&
             LoopDepth > 0});
}

Value Interpreter::readCell(Object &O, int64_t Offset, const Leaf &L) {
  ArrayRef<Cell> Cells = O.overlapping(Offset, L.Bytes);
  if (Cells.empty())
    return O.Foreign ? foreignValue(O.Name, Offset, L) : widened(L.Type);
  const Cell &First = Cells.front();
  if (Cells.size() == 1 && First.Offset == Offset && First.Bytes == L.Bytes &&
      (First.Held.Real == L.Type.Real || (L.Bytes == 4 && L.Type.Bits == 64)))
    return Active && !(Active & ~First.FreshLanes) ? First.Fresh : First.Held;
  // The bytes are read as another type than they were written.
  Value Inputs;
  for (const Cell &C : Cells)
    Inputs = combine(Inputs, C.Held);
  return derivedValue(Inputs, L.Type, O.Name);
}

void Interpreter::writeCell(uint32_t Region, int64_t Offset, unsigned Bytes,
                            const Value &V, Mask Lanes) {
  Object *O = Locals.find(Region);
  if (!O)
    return;
  ArrayRef<Cell> Old = O->overlapping(Offset, Bytes);
  bool Replaces =
      Old.size() == 1 && Old[0].Offset == Offset && Old[0].Bytes == Bytes;
  if (!Replaces) // The rest of a wider cell is lost here, yet may be read.
    for (const Cell &Part : Old)
      Math.Feeds.use(Part.Bytes > Bytes ? Part.Held.Origin : 0);
  Mask Keep = O->Born & ~Lanes & ~Finished;
  if (!Keep || !(Replaces || (Old.empty() && O->Foreign))) {
    Locals.put(Region, Offset, Bytes, V);
    return;
  }
  Value Others =
      Replaces
          ? Old[0].Held
          : foreignValue(O->Name, Offset,
                         {0, uint8_t(Bytes), V.Real ? DoubleType : AddressType,
                          V.Region != 0});
  if (Cell *Written =
          Locals.put(Region, Offset, Bytes, Math.blend(~Keep, V, Others))) {
    Written->Fresh = V;
    Written->FreshLanes = Lanes;
  }
}

Value Interpreter::loadLeaf(const Stmt *Source, const Value &Whole,
                            const Leaf &L, bool AsWritten) {
  Object *O = Locals.find(Whole.Region);
  if (O && !Whole.DependsOn)
    return readCell(*O, uint64_t(Whole.Base) + L.Offset, L);
  Value Address = offsetBy(Whole, L.Offset);
  if (!O) {
    if (!Address.Region || Store::holds(Address))
      return OnHost ? derivedValue({}, L.Type, Source) : widened(L.Type);
    Value V = loadedValue(Address, L, Source);
    V.Origin = Math.Feeds.join(
        V.Origin, record(Source, Operation::Load, Address, L, AsWritten));
    return V;
  }

  // A table whose contents we know may still lie in global memory.
  if (const auto *Table = dyn_cast_if_present<VarDecl>(O->Name);
      Table && Address.varies() && isGlobalTable(Table)) {
    Value InMemory = Math.assumeAligned(Address, std::countr_zero(L.Bytes));
    InMemory.Region = regionFor(Table, Space::Global).Region;
    Address.Origin = Math.Feeds.join(
        Address.Origin, record(Source, Operation::Load, InMemory, L, false));
  }
  noteRunTimeIndex(Source, Address, *O);
  if (Address.DependsOn & (unknown::Assumed | unknown::Erratic)) {
    Value Inputs = Address;
    for (const Cell &C : ArrayRef(O->Cells).take_front(Layout::MaxLeaves))
      Inputs = combine(Inputs, C.Held);
    if (Address.erratic() || O->overlapping(Address.at(0), L.Bytes).empty())
      return O->Foreign && !Address.varies()
                 ? foreignValue(O->Name, 0, L)
                 : derivedValue(Inputs, L.Type, Source);
    Address.Origin = Inputs.Origin;
  }
  Value V;
  for (Mask Rest = Active; Rest;) {
    int64_t Offset = Address.at(firstLane(Rest));
    Mask Alike = Address.lanesEqualTo(Offset);
    V = Math.blend(Rest == Active ? AllLanes : Alike, readCell(*O, Offset, L),
                   V);
    Rest &= ~Alike;
  }
  V.Origin = Math.Feeds.join(V.Origin, Address.Origin);
  V.Spread |= Address.Spread;
  applyDoubt(V, {Address.DependsOn});
  return V;
}

void Interpreter::storeLeaf(const Stmt *Source, const Value &Whole,
                            const Leaf &L, const Value &V, bool AsWritten) {
  Object *O = Locals.find(Whole.Region);
  if (O && O->Global)
    haveEffect(V);
  if (O && !Whole.DependsOn && !Whole.varies()) {
    if (Active)
      writeCell(Whole.Region, uint64_t(Whole.Base) + L.Offset, L.Bytes, V,
                Active);
    return;
  }
  Value Address = offsetBy(Whole, L.Offset);
  if (!Store::holds(Address)) {
    Sinks Where = Names.Regions[Address.Region].Where == Space::Shared
                      ? sink::sharedArray(Address.Region)
                      : sink::Output;
    Math.Feeds.use(V.Origin, Where);
    Math.Feeds.use(Address.Origin, Where);
    Effects |= Where;
    if (V.Region)
      haveEffect(V);
    record(Source, Operation::Store, Address, L, AsWritten);
    return;
  }
  if (!O)
    return;
  noteRunTimeIndex(Source, Address, *O);
  if (Address.DependsOn & (unknown::Assumed | unknown::Erratic)) {
    // Some other element than this world's may be read back.
    Math.Feeds.use(V.Origin);
    Math.Feeds.use(Address.Origin);
  }
  if (Address.erratic()) {
    for (Cell C :
         SmallVector<Cell>(ArrayRef(O->Cells).take_front(Layout::MaxLeaves))) {
      applyDoubt(C.Held,
                 {Address.DependsOn, Address.Spread & unknown::Erratic});
      Locals.put(Address.Region, C.Offset, C.Bytes, C.Held);
    }
    return;
  }
  for (Mask Rest = Active; Rest;) {
    int64_t Offset = Address.at(firstLane(Rest));
    Mask Alike = Address.lanesEqualTo(Offset) & Rest;
    writeCell(Address.Region, Offset, L.Bytes, V, Alike);
    Rest &= ~Alike;
  }
}

Value Interpreter::load(const Expr *Source, const Value &Address, QualType T) {
  const Layout &L = layoutOf(T);
  if (L.Aggregate) {
    if (T->isArrayType())
      return Address;
    Value Copy = temporary();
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
    return derivedValue(Load(), L.scalar(), Source);
  return Load();
}

void Interpreter::store(const Expr *Source, const Value &Address, QualType T,
                        const Value &V) {
  const Layout &L = layoutOf(T);
  if (L.Aggregate)
    copy(Source, Address, nullptr, V, L.Leaves);
  else if (!L.Leaves.empty())
    storeLeaf(Source, Address, L.Leaves[0], V, T.isVolatileQualified());
}

void Interpreter::copy(const Expr *ToSource, const Value &To,
                       const Expr *FromSource, const Value &From,
                       ArrayRef<Leaf> Leaves) {
  // All loads come first, as in the compiled code, so that both sides merge.
  SmallVector<Value, 4> Values;
  for (const Leaf &L : Leaves)
    Values.push_back(loadLeaf(FromSource, From, L));
  for (auto [L, V] : llvm::zip(Leaves, Values))
    storeLeaf(ToSource, To, L, V);
  Steps += Leaves.size();
}

Value Interpreter::summarize(const Expr *Source, const Value &Address,
                             QualType T) {
  Value Inputs;
  if (const Object *O = Locals.find(Address.Region);
      O && !Address.DependsOn && !O->Foreign) {
    for (const Cell &C : O->overlapping(Address.Base, layoutOf(T).Bytes))
      Inputs = combine(Inputs, C.Held);
    return Inputs;
  }
  if (!OnHost)
    for (const Leaf &L : layoutOf(T).Leaves)
      Inputs = combine(Inputs, loadLeaf(Source, dereference(Address, T), L));
  return Inputs;
}

Value Interpreter::temporary(const Value &Holding, QualType T) {
  Value Address = temporary();
  store(nullptr, Address, T, Holding);
  return Address;
}

} // namespace warplint
