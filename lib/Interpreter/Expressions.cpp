// The dispatch on an expression's kind, and conversions.
#include "Interpreter/Interpreter.h"

#include "clang/AST/ASTContext.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

Value Interpreter::evaluate(const Expr *E) {
  ++Steps;
  if (!E || Nesting >= MaxNesting) {
    skip(E);
    return widened();
  }
  llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  return dispatch(E);
}

Value Interpreter::dispatch(const Expr *E) {
  switch (E->getStmtClass()) {
  case Stmt::IntegerLiteralClass:
    return Value::constant(
        llvm::cast<IntegerLiteral>(E)->getValue().getLimitedValue());
  case Stmt::FloatingLiteralClass:
    return Value::real(
        llvm::cast<FloatingLiteral>(E)->getValueAsApproximateDouble());
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass:
    return {};
  case Stmt::DeclRefExprClass: {
    const ValueDecl *D = llvm::cast<DeclRefExpr>(E)->getDecl();
    if (const auto *Name = dyn_cast<EnumConstantDecl>(D);
        Name && !E->isValueDependent())
      return Value::constant(Name->getInitVal().extOrTrunc(64).getSExtValue());
    return addressOf(D, E);
  }
  case Stmt::MemberExprClass:
    return member(llvm::cast<MemberExpr>(E));
  case Stmt::ArraySubscriptExprClass:
    return subscript(llvm::cast<ArraySubscriptExpr>(E));
  case Stmt::UnaryOperatorClass:
    return unary(llvm::cast<UnaryOperator>(E));
  case Stmt::BinaryOperatorClass:
  case Stmt::CompoundAssignOperatorClass:
    return binary(llvm::cast<BinaryOperator>(E));
  case Stmt::ConditionalOperatorClass:
  case Stmt::BinaryConditionalOperatorClass:
    return conditional(llvm::cast<AbstractConditionalOperator>(E));
  case Stmt::CXXThisExprClass:
    return Current ? Current->This : Value();

  case Stmt::PseudoObjectExprClass:
    return evaluate(llvm::cast<PseudoObjectExpr>(E)->getSyntacticForm());
  case Stmt::MSPropertyRefExprClass: { // Clang's threadIdx.x and its kin.
    const MSPropertyDecl *P =
        llvm::cast<MSPropertyRefExpr>(E)->getPropertyDecl();
    StringRef Class = llvm::cast<RecordDecl>(P->getDeclContext())->getName();
    if (Class.consume_front("__cuda_builtin_") && Class.consume_back("_t"))
      if (auto Which = builtinVectorNamed(Class))
        return builtin(*Which, P->getName()[0] - 'x');
    return widened();
  }

  case Stmt::ParenExprClass:
    return evaluate(llvm::cast<ParenExpr>(E)->getSubExpr());
  case Stmt::ExprWithCleanupsClass:
    return evaluate(llvm::cast<FullExpr>(E)->getSubExpr());
  case Stmt::ConstantExprClass:
    if (std::optional<int64_t> N = folded(E))
      return Value::constant(*N);
    return evaluate(llvm::cast<FullExpr>(E)->getSubExpr());
  case Stmt::CXXBindTemporaryExprClass:
    return evaluate(llvm::cast<CXXBindTemporaryExpr>(E)->getSubExpr());
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return evaluate(
        llvm::cast<SubstNonTypeTemplateParmExpr>(E)->getReplacement());
  case Stmt::CXXDefaultArgExprClass:
    return evaluate(llvm::cast<CXXDefaultArgExpr>(E)->getExpr());
  case Stmt::CXXDefaultInitExprClass:
    return evaluate(llvm::cast<CXXDefaultInitExpr>(E)->getExpr());
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return evaluate(
        llvm::cast<CXXRewrittenBinaryOperator>(E)->getSemanticForm());
  case Stmt::OpaqueValueExprClass:
    return evaluate(llvm::cast<OpaqueValueExpr>(E)->getSourceExpr());
  case Stmt::MaterializeTemporaryExprClass: {
    Value V = evaluate(llvm::cast<MaterializeTemporaryExpr>(E)->getSubExpr());
    return layoutOf(E->getType()).Aggregate ? V : temporary(V, E->getType());
  }
  case Stmt::CompoundLiteralExprClass: {
    Value Address = temporary();
    initialize(Address, E->getType(),
               llvm::cast<CompoundLiteralExpr>(E)->getInitializer());
    return E->isGLValue() || layoutOf(E->getType()).Aggregate
               ? Address
               : load(nullptr, Address, E->getType());
  }
  case Stmt::InitListExprClass:
    if (const auto *List = llvm::cast<InitListExpr>(E);
        List->getNumInits() == 1 &&
        (List->isGLValue() || !layoutOf(E->getType()).Aggregate))
      return evaluate(List->getInit(0));
    [[fallthrough]];
  case Stmt::CXXParenListInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::CXXConstructExprClass:
  case Stmt::CXXTemporaryObjectExprClass:
  case Stmt::CXXStdInitializerListExprClass: {
    if (!layoutOf(E->getType()).Aggregate)
      return E->getType()->isFloatingType() ? Value::real(0) : Value();
    Value Address = temporary();
    initialize(Address, E->getType(), E);
    return Address;
  }
  case Stmt::LambdaExprClass:
    return closure(llvm::cast<LambdaExpr>(E));
  case Stmt::CXXNewExprClass:
    return allocate(llvm::cast<CXXNewExpr>(E));
  case Stmt::CXXThrowExprClass:
    leave(Left.Returned);
    return {};
  case Stmt::StmtExprClass: {
    const CompoundStmt *Body = llvm::cast<StmtExpr>(E)->getSubStmt();
    ArrayRef<Stmt *> All(Body->body_begin(), Body->size());
    const Expr *Last = All.empty() ? nullptr : dyn_cast<Expr>(All.back());
    runSequence(All.drop_back(Last != nullptr));
    return evaluate(Last);
  }

  // What only an uninstantiated template has.
  case Stmt::CXXUnresolvedConstructExprClass:
    if (const auto *Cast = llvm::cast<CXXUnresolvedConstructExpr>(E);
        Cast->getNumArgs() == 1)
      return valueOf(Cast->getArg(0));
    return notUnderstood(E);
  case Stmt::ParenListExprClass:
    if (const auto *List = llvm::cast<ParenListExpr>(E);
        List->getNumExprs() == 1)
      return valueOf(List->getExpr(0));
    return notUnderstood(E);
  case Stmt::DependentScopeDeclRefExprClass: {
    std::string Name =
        llvm::cast<DependentScopeDeclRefExpr>(E)->getDeclName().getAsString();
    return temporary(templateParameter(E, Name, standInTile(Here)),
                     E->getType());
  }
  case Stmt::UnaryExprOrTypeTraitExprClass:
    if (const auto *Trait = llvm::cast<UnaryExprOrTypeTraitExpr>(E);
        Trait->getKind() == UETT_SizeOf && E->isValueDependent())
      return sizeOf(Trait->getTypeOfArgument());
    break;
  default:
    if (const auto *Cast = dyn_cast<CastExpr>(E))
      return cast(Cast);
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return call(Call);
  }
  std::optional<int64_t> N = folded(E);
  return N ? Value::constant(*N) : notUnderstood(E);
}

Value Interpreter::notUnderstood(const Expr *E) {
  if (isa<RecoveryExpr>(E) && !Names.Invalid && !ToolkitCall)
    Names.Invalid = E;
  if (!isa<UnaryExprOrTypeTraitExpr>(E))
    for (const Stmt *Child : E->children())
      if (const auto *Part = dyn_cast_if_present<Expr>(Child))
        Math.Feeds.use(evaluate(Part).Origin);
  skip(E);
  return unknownResult(E, widened());
}

std::optional<int64_t> Interpreter::folded(const Expr *E) {
  auto [It, New] = Facts.Constants.try_emplace(E);
  Expr::EvalResult Result;
  if (New && E->isPRValue() && !E->isValueDependent() &&
      !E->getType().isNull() && E->EvaluateAsInt(Result, Facts.AST))
    It->second = Result.Val.getInt().extOrTrunc(64).getSExtValue();
  return It->second;
}

QualType Interpreter::typeOf(const Expr *E) {
  QualType T = E->getType();
  if (T.isNull())
    return Facts.AST.DependentTy;
  if (!E->isTypeDependent() || T != Facts.AST.DependentTy)
    return T;
  // Clang leaves these open in a template, even where the operands tell.
  auto Pointee = [&](const Expr *Pointer) {
    QualType P = typeOf(Pointer);
    const ArrayType *A = Facts.AST.getAsArrayType(P);
    return A                    ? A->getElementType()
           : P->isPointerType() ? P->getPointeeType()
                                : T;
  };
  E = E->IgnoreParens();
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return Pointee(Subscript->getLHS());
  if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    if (Unary->getOpcode() == UO_Deref)
      return Pointee(Unary->getSubExpr());
    if (Unary->getOpcode() == UO_AddrOf)
      return Facts.AST.getPointerType(typeOf(Unary->getSubExpr()));
    if (Unary->isIncrementDecrementOp())
      return typeOf(Unary->getSubExpr());
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(E);
      Binary && Binary->isAdditiveOp())
    if (QualType Element = Pointee(Binary->getLHS()); Element != T)
      return Facts.AST.getPointerType(Element);
  return T;
}

/// Whether evaluate() gives \p E's address, though its user wants its value.
static bool isUnconvertedLValue(const Expr *E) {
  if (E->isPRValue() && !E->isTypeDependent())
    return false;
  E = E->IgnoreParens();
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return Unary->getOpcode() == UO_Deref ||
           (Unary->isPrefix() && Unary->isIncrementDecrementOp());
  if (const auto *Binary = dyn_cast<BinaryOperator>(E);
      Binary && Binary->isAssignmentOp())
    return true;
  return E->isGLValue() && !isa<MSPropertyRefExpr>(E);
}

Value Interpreter::valueOf(const Expr *E) {
  if (!E || !isUnconvertedLValue(E))
    return evaluate(E);
  return load(E->IgnoreParens(), evaluate(E), typeOf(E));
}

Value Interpreter::truthOf(const Expr *E) {
  Value V = valueOf(E);
  bool IsTruth = !V.Real && !V.Region &&
                 (V.lanesEqualTo(0) | V.lanesEqualTo(1)) == AllLanes;
  if (IsTruth && V.Unsure)
    return V;
  if (!E->getType()->isBooleanType() && !V.Region)
    return compare(Relation::NotEqual, V, V.Real ? Value::real(0) : Value(),
                   V.Real ? DoubleType : AddressType);
  // A bool that tells lanes apart was sure when it was computed.
  return IsTruth && V.Deltas && !V.erratic() ? V : Math.isNonZero(V, Active);
}

void Interpreter::discard(const Expr *E) {
  if (E)
    evaluate(E);
}

Value Interpreter::convert(const Value &V, QualType From, QualType To,
                           const Expr *E) {
  if (To->isDependentType())
    return V;
  ScalarType Type = layoutOf(To).scalar();
  if (V.Opaque && !Type.Real)
    return derivedValue(V, Type, E);
  // An address squeezed into 32 bits is a shared one, and loses nothing.
  return V.Region && !Type.Real
             ? V
             : Math.convert(V, layoutOf(From).scalar(), Type);
}

Value Interpreter::cast(const CastExpr *E) {
  const Expr *From = E->getSubExpr();
  switch (E->getCastKind()) {
  case CK_LValueToRValue: {
    if (const auto *Name = dyn_cast<DeclRefExpr>(From);
        Name && Name->isNonOdrUse() == NOUR_Constant)
      if (std::optional<int64_t> N = folded(E))
        return Value::constant(*N);
    return load(From->IgnoreParens(), evaluate(From), From->getType());
  }
  case CK_IntegralCast:
    // Of a 64-bit word that is cut down at once, only the low half is loaded.
    if (const auto *Load = dyn_cast<ImplicitCastExpr>(From);
        Load && Load->getCastKind() == CK_LValueToRValue && !OnHost &&
        isa<ArraySubscriptExpr>(Load->getSubExpr()) &&
        layoutOf(From->getType()).Bytes == 8 &&
        layoutOf(E->getType()).Bytes == 4) {
      Value Address = evaluate(Load->getSubExpr());
      QualType Loaded = Store::holds(Address) ? From->getType() : E->getType();
      return convert(load(Load->getSubExpr(), Address, Loaded), Loaded,
                     E->getType(), E);
    }
    [[fallthrough]];
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingCast:
    return convert(evaluate(From), From->getType(), E->getType(), E);
  case CK_IntegralToBoolean:
  case CK_FloatingToBoolean:
  case CK_PointerToBoolean:
    return truthOf(From);
  case CK_PointerToIntegral: {
    Value Address = evaluate(From);
    Address.DependsOn |= unknown::Block; // Where the array lies is open.
    Address.Region = Store::holds(Address) ? 0 : Address.Region;
    return Address;
  }
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return toBase(evaluate(From), E);
  case CK_LValueBitCast:
    return dereference(evaluate(From), E->getType());
  case CK_LValueToRValueBitCast:
    return load(From, evaluate(From), E->getType());
  case CK_Dependent:
    return E->isGLValue() ? evaluate(From) : valueOf(From);
  case CK_NullToPointer:
    return {};
  case CK_NoOp:
  case CK_BitCast:
  case CK_Dynamic:
  case CK_ToVoid:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_IntegralToPointer:
  case CK_AddressSpaceConversion:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
    return evaluate(From);
  default:
    return notUnderstood(E);
  }
}

} // namespace warplint
