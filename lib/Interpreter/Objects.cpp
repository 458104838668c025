#include "Interpreter/Objects.h"

#include "Interpreter/Evaluator.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

void Objects::reset() {
  Globals.clear();
  Cleanups.clear();
}

void Objects::declare(const VarDecl *V) {
  if (!V->hasLocalStorage() || V->hasAttr<CUDASharedAttr>())
    return;
  Value Address = M.temporary();
  M.Mem.bind(V, Address);
  M.Where.leaveUnset(*M.Locals.find(Address.Region));
  if (V->isInvalidDecl() && !M.Names.Invalid && !M.ToolkitCall)
    M.Names.Invalid = M.Statement;
  if (!V->hasInit())
    return;
  // The host must see whether a constant rests on __CUDA_ARCH__.
  if (std::optional<int64_t> N = evaluatedInteger(V);
      N && V->isConstexpr() && M.Where.Rules.HasWarps)
    return M.Mem.store(nullptr, Address, V->getType(), Value::constant(*N));
  initialize(Address, V->getType(), V->getInit());
  // A variable that is returned becomes the result, and lives on.
  if (!V->isNRVOVariable())
    destroyLater(V->getInit(), Address, V->getType(), /*IsTemporary=*/false);
  if (const auto *Tuple = dyn_cast<DecompositionDecl>(V))
    for (const BindingDecl *B : Tuple->bindings())
      if (B->getBinding())
        if (const VarDecl *Holder = B->getHoldingVar())
          declare(Holder);
}

Value Objects::addressOfGlobal(const VarDecl *V) {
  if (V->hasAttr<CUDASharedAttr>())
    return M.Mem.regionFor(V, Space::Shared);
  if (auto It = Globals.find(V->getCanonicalDecl()); It != Globals.end())
    return It->second;

  QualType T = V->getType();
  const Layout &L = M.layoutOf(T);
  const Expr *Init = V->getAnyInitializer();
  bool Untouched = M.Where.startsAsWritten(V);
  bool Fixed = Untouched || T.isConstant(M.Facts.AST) || T->isReferenceType();
  // The contents of a larger table are not worth holding.
  constexpr int64_t LargestTable = 4096;
  bool HasValue =
      L.Bytes <= LargestTable &&
      (Untouched || (Init && (Fixed || M.Where.keepsFirstValue(V))));
  if (std::optional<Space> Where = HasValue ? std::nullopt : M.Where.spaceOf(V))
    return M.Mem.regionFor(V, *Where);
  Value Address = Globals[V->getCanonicalDecl()] = M.Locals.createStatic();
  Object &Variable = *M.Locals.find(Address.Region);
  Variable.Name = V;
  Variable.Foreign = true;
  Variable.Global = V->hasGlobalStorage();
  if (!HasValue)
    return Address;
  llvm::SaveAndRestore Everyone(M.Active, ~M.Absent);
  Store::Scope Scope = M.Locals.open();
  if (Untouched && (!Init || isa<CXXConstructExpr>(Init)))
    zero(Address, T);
  initialize(Address, T, Init);
  // Other code may have changed it, yet its first value is a realistic one.
  if (!Fixed)
    for (Store::Change &C : M.Locals.changesSince(Scope)) {
      Value Unknown = M.Unknown.input(V, C.Offset, {0, 4, IntType});
      C.New->Base = M.Where.afterUnseenCode(*C.New, Unknown);
      M.Unknown.applyDoubt(*C.New, {Unknown.DependsOn});
      M.Locals.put(C.Region, C.Offset, C.Bytes, *C.New);
    }
  M.Locals.keepStatics(Scope);
  return Address;
}

void Objects::zero(const Value &To, QualType T) {
  for (const Leaf &L : M.layoutOf(T).Leaves)
    M.Mem.storeLeaf(nullptr, To, L, L.Type.Real ? Value::real(0) : Value());
}

void Objects::initializeList(const Value &To, QualType T,
                             ArrayRef<Expr *> Items, const Expr *Filler,
                             const FieldDecl *UnionMember) {
  if (Filler || Items.empty())
    zero(To, T);
  auto Next = [&](int64_t Offset, QualType Type) {
    if (!Items.empty())
      initialize(To.offsetBy(Offset), Type, Items.consume_front());
  };
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  Class = Class ? Class->getDefinition() : nullptr;
  if (UnionMember) {
    Next(0, UnionMember->getType());
  } else if (Class) {
    for (const CXXBaseSpecifier &B : Class->bases())
      Next(M.Facts.Types.offsetOfBase(Class, B.getType()->getAsCXXRecordDecl()),
           B.getType());
    for (const FieldDecl *F : Class->fields()) {
      if (F->isUnnamedBitField())
        continue;
      // A default member initializer speaks of the object being built.
      bool Defaulted =
          !Items.empty() && isa_and_present<CXXDefaultInitExpr>(Items[0]);
      llvm::SaveAndRestore Self(M.Current->This,
                                Defaulted ? To : M.Current->This);
      Next(M.Facts.Types.offsetOf(F), F->getType());
    }
  } else {
    for (int64_t I = 0; !Items.empty() && Items[0]; ++I) {
      QualType Element = Items[0]->getType();
      Next(I * M.layoutOf(Element).Bytes, Element);
    }
  }
}

void Objects::initialize(const Value &To, QualType T, const Expr *Init) {
  if (!Init)
    return;
  if (T->isReferenceType())
    return M.Mem.store(nullptr, To, T, Eval.evaluate(Init));
  if (!M.layoutOf(T).Aggregate) {
    if (Init->isPRValue() || Init->isTypeDependent() || T->isDependentType())
      return M.Mem.store(nullptr, To, T, Eval.valueOf(Init));
    return M.Mem.store(
        nullptr, To, T,
        M.Ops.convert(Eval.valueOf(Init), Init->getType(), T, Init));
  }

  ++M.Steps;
  Init = Init->IgnoreParens();
  if (const auto *Full = dyn_cast<FullExpr>(Init)) {
    Scope Temporaries = openScope();
    initialize(To, T, Full->getSubExpr());
    return destroyTemporaries(Temporaries);
  }
  // The object is made in place, so there is no temporary to destroy.
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(Init))
    return initialize(To, T, Bound->getSubExpr());
  if (const auto *Cast = dyn_cast<CastExpr>(Init);
      Cast && Cast->isPRValue() && Cast->getSubExpr()->isPRValue() &&
      llvm::is_contained({CK_NoOp, CK_ConstructorConversion},
                         Cast->getCastKind()))
    return initialize(To, T, Cast->getSubExpr());
  if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Init))
    return inherit(To, Inherited);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Init))
    return construct(To, Construct);
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(Init))
    return zero(To, T);
  if (const auto *List = dyn_cast<InitListExpr>(Init)) {
    if (List->isSemanticForm() && List->isTransparent())
      return initialize(To, T, List->getInit(0));
    return initializeList(To, T, List->inits(), List->getArrayFiller(),
                          List->getInitializedFieldInUnion());
  }
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(Init))
    return initializeList(To, T, List->getInitExprs(), List->getArrayFiller(),
                          List->getInitializedFieldInUnion());
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(Init)) {
    const Expr *Array = List->getSubExpr();
    M.Mem.storeLeaf(nullptr, To, {0, 8}, Eval.evaluate(Array));
    if (const auto *A = M.Facts.AST.getAsConstantArrayType(Array->getType()))
      M.Mem.storeLeaf(nullptr, To, {8, 8}, Value::constant(A->getZExtSize()));
    return;
  }
  if (const auto *ArrayCopy = dyn_cast<ArrayInitLoopExpr>(Init))
    Init = ArrayCopy->getCommonExpr();
  Value From = isa<AbstractConditionalOperator>(Init) && !T->isArrayType()
                   ? Eval.valueOf(Init)
                   : Eval.evaluate(Init);
  M.Mem.copy(nullptr, To, Init, From, M.layoutOf(T).Leaves);
}

Value Objects::closure(const LambdaExpr *E) {
  Value Address = M.temporary();
  for (auto [Field, Init] :
       llvm::zip(E->getLambdaClass()->fields(), E->capture_inits()))
    initialize(Address.offsetBy(M.Facts.Types.offsetOf(Field)),
               Field->getType(), Init);
  return Address;
}

void Objects::initializeMembers(const CXXConstructorDecl *C,
                                const Value &This) {
  for (const CXXCtorInitializer *I : C->inits()) {
    llvm::SaveAndRestore Where(M.Statement,
                               M.ToolkitCall ? M.Statement : I->getInit());
    int64_t Offset = 0;
    QualType T = I->getInit()->getType();
    if (I->isBaseInitializer()) {
      Offset = M.Facts.Types.offsetOfBase(
          C->getParent(), I->getBaseClass()->getAsCXXRecordDecl());
    } else if (I->isAnyMemberInitializer()) {
      T = I->getAnyMember()->getType();
      if (I->isMemberInitializer())
        Offset = M.Facts.Types.offsetOf(I->getMember());
      else
        for (const NamedDecl *Link : I->getIndirectMember()->chain())
          Offset += M.Facts.Types.offsetOf(cast<FieldDecl>(Link));
    }
    initialize(This.offsetBy(Offset), T, I->getInit());
  }
  setDynamicType(This, C);
}

void Objects::forEachElement(const Value &Address, QualType T,
                             llvm::function_ref<void(const Value &)> Visit) {
  // Registers hold no more.
  constexpr uint64_t MostElements = 256;
  const ConstantArrayType *Array = M.Facts.AST.getAsConstantArrayType(T);
  uint64_t Count = Array ? M.Facts.AST.getConstantArrayElementCount(Array) : 1;
  int64_t Bytes = M.layoutOf(M.Facts.AST.getBaseElementType(T)).Bytes;
  for (uint64_t I = 0; I < std::min(Count, MostElements); ++I)
    Visit(Address.offsetBy(I * Bytes));
}

/// An inherited constructor hands its parameters on to the base's.
void Objects::inherit(const Value &To, const CXXInheritedCtorInitExpr *E) {
  const CXXConstructorDecl *Base = E->getConstructor();
  Call C{E, Base, M.Facts.calleeOf(Base), {E, To, true}};
  C.Arguments = M.Current->Made->Arguments;
  Eval.Invoke.perform(C);
}

void Objects::construct(const Value &To, const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  M.Names.Evaluated.insert(E);
  if (E->isElidable())
    if (const auto *Made = dyn_cast<MaterializeTemporaryExpr>(E->getArg(0)))
      return initialize(To, E->getType(), Made->getSubExpr());
  if (E->requiresZeroInitialization())
    zero(To, E->getType());
  if (Constructor->isTrivial() && !E->getNumArgs())
    return;
  // The empty constructors of a library's numbers set nothing.
  if (E->getType()->isArrayType() && isInSystemHeader(Constructor))
    return;
  forEachElement(To, E->getType(), [&](const Value &Element) {
    Call C{E, Constructor, M.Facts.calleeOf(Constructor), {E, Element, true}};
    Eval.Invoke.addArguments(C, {E->getArgs(), E->getNumArgs()});
    Eval.Invoke.perform(C);
    setDynamicType(Element, Constructor);
  });
}

// The place of the pointer to the virtual table holds a constructor's address.
// A base that lies elsewhere in the object has a place of its own, left
// unknown.
static constexpr Leaf VirtualTable{0, 8, AddressType, true};

void Objects::setDynamicType(const Value &Address,
                             const CXXConstructorDecl *C) {
  const CXXRecordDecl *Class = C->getParent();
  if (!Class->isPolymorphic() || !Store::holds(Address))
    return;
  M.Mem.storeLeaf(nullptr, Address, VirtualTable,
                  M.Mem.regionFor(C, Space::Code));
  for (const CXXBaseSpecifier &B : Class->bases())
    if (const CXXRecordDecl *Base = B.getType()->getAsCXXRecordDecl();
        Base && Base->isPolymorphic())
      if (int64_t Offset = M.Facts.Types.offsetOfBase(Class, Base))
        M.Mem.storeLeaf(nullptr, Address.offsetBy(Offset), VirtualTable, {});
}

const CXXRecordDecl *Objects::dynamicTypeOf(const Value &Address) {
  const Object *O = M.Locals.find(Address.Region);
  if (!O || Address.varies() || !Address.stays())
    return nullptr;
  ArrayRef<Cell> Table = O->overlapping(Address.Base, VirtualTable.Bytes);
  if (Table.empty() || M.spaceOf(Table[0].Held) != Space::Code ||
      !Table[0].Held.stays())
    return nullptr;
  const auto *Maker = dyn_cast<CXXConstructorDecl>(
      M.Names.Regions[Table[0].Held.Region].Declaration);
  return Maker ? Maker->getParent() : nullptr;
}

Value Objects::allocate(const CXXNewExpr *E) {
  std::optional<Value> Address;
  if (E->getNumPlacementArgs() == 1 && E->getOperatorNew() &&
      E->getOperatorNew()->isReservedGlobalPlacementOperator())
    Address = M.Mem.dereference(Eval.valueOf(E->getPlacementArg(0)),
                                E->getAllocatedType());
  else if (!E->getNumPlacementArgs())
    Address = M.Where.allocate();
  // An array of plain data starts out unknown.
  if (Address && E->isArray() && M.Where.Rules.FollowsOneRun &&
      E->getAllocatedType().isTrivialType(M.Facts.AST)) {
    if (std::optional<const Expr *> Count = E->getArraySize())
      Eval.evaluate(*Count);
    return *Address;
  }
  if (!Address || E->isArray())
    return Eval.notModelled(E);
  initialize(*Address, E->getAllocatedType(), E->getInitializer());
  return *Address;
}

void Objects::destroyLater(const Expr *Maker, const Value &Address, QualType T,
                           bool IsTemporary) {
  // A library's destructors free what they own, and set nothing of the user's.
  if (const CXXDestructorDecl *D = destructorOf(T); D && !isInSystemHeader(D))
    Cleanups.push_back({Maker, Address, T, M.Active, M.Reached, IsTemporary});
}

void Objects::destroy(const Expr *Source, const Value &Address, QualType T) {
  const CXXDestructorDecl *D = destructorOf(T);
  if (D && !isInSystemHeader(D))
    forEachElement(Address, T, [&](const Value &Element) {
      Eval.Invoke.perform(
          {Source, D, M.Facts.calleeOf(D), {Source, Element, true}});
    });
}

void Objects::destroyMembers(const Expr *Source, const CXXRecordDecl *Class,
                             const Value &This) {
  if (Class->isUnion() || !Source)
    return;
  SmallVector<std::pair<int64_t, QualType>> Parts;
  for (const CXXBaseSpecifier &B : Class->bases())
    Parts.emplace_back(
        M.Facts.Types.offsetOfBase(Class, B.getType()->getAsCXXRecordDecl()),
        B.getType());
  for (const FieldDecl *Field : Class->fields())
    Parts.emplace_back(M.Facts.Types.offsetOf(Field), Field->getType());
  for (auto [Offset, T] : llvm::reverse(Parts))
    destroy(Source, This.offsetBy(Offset), T);
}

void Objects::destroySince(const Scope &S, bool OnlyTemporaries) {
  for (size_t I = Cleanups.size(); I-- > S.Cleanups;) {
    if (OnlyTemporaries && !Cleanups[I].IsTemporary)
      continue;
    Cleanup C = Cleanups[I];
    Cleanups.erase(Cleanups.begin() + I);
    // Every lane that made the object destroys it, however it leaves. But the
    // compiler gives each way out its own copy of the destructor.
    llvm::SaveAndRestore Lanes(M.Active, C.Lanes & ~M.Left.Ended);
    if (Lanes.get() != M.Active || M.Reached.Guard != C.Reached.Guard)
      C.Reached.Guard |= unknown::Elsewhere;
    llvm::SaveAndRestore Reached(M.Reached, C.Reached);
    destroy(C.Maker, C.Address, C.Type);
  }
}

} // namespace warplint
