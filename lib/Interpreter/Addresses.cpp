// The addresses of variables, members and elements.
#include "Interpreter/Interpreter.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

Value Interpreter::regionFor(const ValueDecl *D, Space Where) {
  // Extern shared arrays all begin at one address, and so alias.
  const auto *V = dyn_cast<VarDecl>(D);
  bool Dynamic = Where == Space::Shared && V->hasExternalStorage();
  Value Address;
  Address.Region = Names.Regions.number({D->getCanonicalDecl(), -1}, [&] {
    return Region{Where, D, D->getNameAsString(),
                  Where == Space::Shared && !Dynamic};
  });
  // The compiler places shared arrays itself, so it knows their alignment.
  if (Where == Space::Shared && !Dynamic)
    Address.Base = Facts.Types.sharedMisalignment(V);
  Address.KnownBits = Where == Space::Shared
                          ? std::countr_zero(uint64_t(Address.Base) | 16)
                          : 0;
  return V ? dereference(Address, D->getType()) : Address;
}

Value Interpreter::addressOfGlobal(const VarDecl *V) {
  if (V->hasAttr<CUDASharedAttr>())
    return regionFor(V, Space::Shared);
  if (auto It = Globals.find(V->getCanonicalDecl()); It != Globals.end())
    return It->second;

  QualType T = V->getType();
  const Layout &L = layoutOf(T);
  const Expr *Init = V->getAnyInitializer();
  bool Fixed = T.isConstant(Facts.AST) || T->isReferenceType();
  bool InConstantBank = inConstantBank(V);
  constexpr int64_t LargestTable = 4096;
  if (Init && L.Bytes > LargestTable)
    Init = nullptr;
  if (!OnHost && !(Init && (Fixed || InConstantBank))) {
    if (L.Aggregate && !(InConstantBank && T->isRecordType()))
      return regionFor(V, InConstantBank ? Space::Constant : Space::Global);
    Init = nullptr;
  }

  Value Address = Globals[V->getCanonicalDecl()] = Locals.createStatic();
  Object &Variable = *Locals.find(Address.Region);
  Variable.Name = V;
  Variable.Foreign = true;
  Variable.Global = V->hasGlobalStorage();
  if (!Init)
    return Address;
  llvm::SaveAndRestore Everyone(Active, OnHost ? Active : AllLanes);
  Store::Scope Scope = Locals.open();
  initialize(Address, T, Init);
  // Other code may have changed it, yet its first value is a realistic one.
  // A zero, though, is seldom more than a placeholder.
  if (!Fixed)
    for (Store::Change &C : Locals.changesSince(Scope)) {
      Value Unknown = foreignValue(V, C.Offset, {0, 4, IntType});
      if (OnHost && !C.New->Base && !C.New->Real)
        C.New->Base = Unknown.Base;
      applyDoubt(*C.New, {Unknown.DependsOn});
      Locals.put(C.Region, C.Offset, C.Bytes, *C.New);
    }
  Locals.keepStatics(Scope);
  return Address;
}

Value Interpreter::addressOf(const ValueDecl *D, const Expr *Use) {
  // A reference is held as a pointer.
  auto Follow = [&](const Value &Address) {
    QualType T = D->getType();
    return T->isReferenceType()
               ? dereference(load(nullptr, Address, T), T.getNonReferenceType())
               : Address;
  };
  if (auto It = Bindings.find(D); It != Bindings.end() && It->second.Region)
    return Follow(It->second);
  if (const auto *V = dyn_cast<VarDecl>(D)) {
    if (V->isFileVarDecl() && V->hasExternalStorage() && V->getIdentifier())
      if (auto Which = builtinVectorNamed(V->getName());
          Which && V->getType()->isRecordType())
        return builtinObject(*Which);
    return Follow(addressOfGlobal(V));
  }
  if (const auto *Binding = dyn_cast<BindingDecl>(D))
    return Binding->getBinding() ? evaluate(Binding->getBinding())
                                 : notUnderstood(Use);
  if (isa<FunctionDecl>(D))
    return regionFor(D, Space::Code);
  if (isa<NonTypeTemplateParmDecl>(D))
    return templateParameter(D, D->getName(),
                             D->getType()->isBooleanType() ? Here != World::Odd
                                                           : standInTile(Here));
  return notUnderstood(Use);
}

Value Interpreter::dereference(const Value &Pointer, QualType Pointee) {
  if (Store::holds(Pointer) || Pointee.isNull())
    return Pointer;
  if (const ArrayType *A = Pointee->getAsArrayTypeUnsafe())
    return dereference(Pointer, A->getElementType());
  if (Changed.Aligned &&
      declaresSameEntity(Pointee->getAsRecordDecl(), Changed.Aligned))
    return Math.assumeAligned(Pointer, Changed.AlignLog2);
  return Math.assumeAligned(Pointer, layoutOf(Pointee).AlignLog2);
}

Value Interpreter::member(const MemberExpr *E) {
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (!Field) {
    evaluate(E->getBase());
    if (const auto *Name = dyn_cast<EnumConstantDecl>(E->getMemberDecl()))
      return Value::constant(Name->getInitVal().extOrTrunc(64).getSExtValue());
    return addressOf(E->getMemberDecl(), E);
  }
  Value Base = E->isArrow()
                   ? dereference(valueOf(E->getBase()),
                                 E->getBase()->getType()->getPointeeType())
                   : evaluate(E->getBase());
  Value Address = offsetBy(Base, Facts.Types.offsetOf(Field));
  return Field->getType()->isReferenceType()
             ? dereference(load(E, Address, Field->getType()), E->getType())
             : Address;
}

Value Interpreter::sizeOf(QualType T) {
  if (!T->isDependentType() || T->isPointerType())
    return Value::constant(layoutOf(T).Bytes);
  if (const ArrayType *A = Facts.AST.getAsArrayType(T)) {
    const auto *Fixed = dyn_cast<ConstantArrayType>(A);
    const auto *Open = dyn_cast<DependentSizedArrayType>(A);
    Value Count = Fixed ? Value::constant(Fixed->getZExtSize())
                  : Open && Open->getSizeExpr() ? valueOf(Open->getSizeExpr())
                                                : widened();
    Out.Sizes |= Count.DependsOn;
    return Math.binary(BinaryOp::Mul, Count, sizeOf(A->getElementType()),
                       AddressType);
  }
  Value Size =
      templateParameter(T.getCanonicalType().getTypePtr(),
                        "sizeof(" + T.getUnqualifiedType().getAsString() + ")",
                        layoutOf(T).Bytes);
  // Any element size gives much the same ratio.
  Size.DependsOn &= ~unknown::Template;
  Out.Sizes |= Size.DependsOn;
  return Size;
}

Value Interpreter::advance(const Value &Pointer, const Value &Index,
                           const Value &Size, BinaryOp Op) {
  if (Index.Real)
    return {};
  Value Bytes = Math.binary(BinaryOp::Mul, Index, Size, AddressType);
  Bytes.Indexed = Index.Indexed;
  return Math.binary(Op, Pointer, Bytes, AddressType);
}

static const ValueDecl *subscripted(const Expr *E) {
  while (const auto *Inner = dyn_cast<ArraySubscriptExpr>(E))
    E = Inner->getLHS()->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name ? Name->getDecl() : nullptr;
}

Value Interpreter::subscript(const ArraySubscriptExpr *E) {
  QualType Element = typeOf(E);
  const Expr *BaseExpr = E->isTypeDependent() ? E->getLHS() : E->getBase();
  const Expr *IndexExpr = E->isTypeDependent() ? E->getRHS() : E->getIdx();
  QualType BaseType = typeOf(BaseExpr);
  Value Base =
      BaseType->isVectorType() ? evaluate(BaseExpr) : valueOf(BaseExpr);
  Value Index = valueOf(IndexExpr);
  if (BaseType->isDependentType() && !BaseType->isPointerType() &&
      !BaseType->isArrayType())
    return {};

  if (Index.Deltas && Index.DependsOn == unknown::Thread && Base.Region &&
      !Store::holds(Base))
    if (const auto *Tile = Facts.AST.getAsConstantArrayType(
            BaseExpr->IgnoreParenImpCasts()->getType()))
      forEachLane(Active, [&](unsigned Lane) {
        if (Index.at(Lane) >= int64_t(Tile->getZExtSize()) &&
            !Reached.Hypothetical && !Reached.Guard)
          Out.FirstOffTile = std::min(Out.FirstOffTile, Lane);
      });

  Value Size = sizeOf(Element);
  if (Changed.Padding && subscripted(E) == Changed.Rearranged) {
    int64_t Row = 0;
    for (QualType T = Changed.Rearranged->getType();
         const auto *A = Facts.AST.getAsConstantArrayType(T);
         T = A->getElementType())
      Row = A->getZExtSize();
    // A loop along row 0 is how people walk a whole array flat, and may do
    // so in trips that are not run here.
    const auto *Outer =
        dyn_cast<ArraySubscriptExpr>(BaseExpr->IgnoreParenImpCasts());
    bool WalksFlat = LoopDepth && Outer && folded(Outer->getIdx()) == 0 &&
                     Index.DependsOn != unknown::Thread;
    if (Element->isArrayType())
      Size.Base = Size.Base / Row * (Row + Changed.Padding);
    else if (WalksFlat || Index.erratic())
      Out.OverrunsRow = true;
    else if (!(Index.DependsOn & (unknown::Named | unknown::Erratic)) &&
             !Reached.Hypothetical)
      forEachLane(Active, [&](unsigned Lane) {
        Out.OverrunsRow |= uint64_t(Index.at(Lane)) >=
                           uint64_t(Row + std::min(0, Changed.Padding));
      });
  }
  Value Address = dereference(advance(Base, Index, Size), Element);
  // A member array shares its struct's alignment, under a literal index only.
  if (Base.TypedBits > Address.TypedBits && !Index.DependsOn &&
      BaseExpr->IgnoreParenImpCasts()->getType()->isArrayType() &&
      folded(IndexExpr))
    Address.TypedBits = Base.TypedBits;
  return Address;
}

Value Interpreter::toBase(Value Address, const CastExpr *E) {
  bool Down = E->getCastKind() == CK_BaseToDerived;
  QualType Derived = Down ? E->getType() : E->getSubExpr()->getType();
  const CXXRecordDecl *Class = Derived->isPointerType()
                                   ? Derived->getPointeeCXXRecordDecl()
                                   : Derived->getAsCXXRecordDecl();
  for (const CXXBaseSpecifier *Step : E->path()) {
    const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
    int64_t Offset = Facts.Types.offsetOfBase(Class, Base);
    Address = offsetBy(Address, Down ? -Offset : Offset);
    Class = Base;
  }
  return Address;
}

} // namespace warplint
