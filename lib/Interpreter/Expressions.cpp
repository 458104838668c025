// The dispatch on an expression's kind; conversions and operators.
#include "Interpreter/Evaluator.h"

#include "Interpreter/Narrowing.h"
#include "Program/Quoting.h"

#include "clang/AST/ASTContext.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

Value Evaluator::evaluate(const Expr *E) {
  ++M.Steps;
  if (!E || Nesting >= MaxNesting)
    return M.Unrun.giveUp(E, Gap::Budget, "the code is nested too deeply");
  llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  return dispatch(E);
}

Value Evaluator::notModelled(const Expr *E) {
  if (isa<RecoveryExpr>(E) && !M.Names.Invalid && !M.ToolkitCall)
    M.Names.Invalid = E;
  std::string Reason =
      E->isInstantiationDependent()
          ? "it depends on a parameter of a template that nothing instantiates"
          : "warplint cannot follow " + quoteStart(E, M.Facts.AST);
  if (!isa<UnaryExprOrTypeTraitExpr>(E))
    for (const Stmt *Child : E->children())
      if (const auto *Part = dyn_cast_if_present<Expr>(Child)) {
        Value Operand = evaluate(Part);
        M.Out.Flow.use(Operand.Origin);
        // It may well be read, or read through.
        if (Space Where = M.spaceOf(Operand);
            Where == Space::Global || Where == Space::Shared)
          M.Log.unplaced(E, Operation::None,
                         M.Log.gap(Gap::NotModelled, Reason));
      }
  Value Lost = M.Unrun.giveUp(E, Gap::NotModelled, Reason);
  // An lvalue that is lost may lie anywhere.
  return E->isGLValue() && !E->isTypeDependent() ? Lost
                                                 : M.Mem.unknownResult(E, Lost);
}

Value Evaluator::dispatch(const Expr *E) {
  switch (E->getStmtClass()) {
  case Stmt::ImplicitCastExprClass:
    return cast(llvm::cast<CastExpr>(E));
  case Stmt::IntegerLiteralClass:
    return M.Where.literal(
        E, llvm::cast<IntegerLiteral>(E)->getValue().getLimitedValue());
  case Stmt::FloatingLiteralClass:
    return Value::real(
        llvm::cast<FloatingLiteral>(E)->getValueAsApproximateDouble());
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
    return {};
  case Stmt::StringLiteralClass:
    if (std::optional<Value> Text = M.Where.text(llvm::cast<StringLiteral>(E)))
      return *Text;
    [[fallthrough]];
  case Stmt::PredefinedExprClass:
    return {.Region = M.Names.Regions.number({&Legend::ContentsKey, -1}, [] {
      return Region{Space::Constant, nullptr, "a string"};
    })};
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
    return conditional(llvm::cast<AbstractConditionalOperator>(E),
                       /*Reads=*/false);
  case Stmt::CXXThisExprClass:
    return M.Current ? M.Current->This : Value();

  case Stmt::PseudoObjectExprClass:
    return evaluate(llvm::cast<PseudoObjectExpr>(E)->getSyntacticForm());
  case Stmt::MSPropertyRefExprClass: { // Clang's threadIdx.x and its kin.
    const MSPropertyDecl *P =
        llvm::cast<MSPropertyRefExpr>(E)->getPropertyDecl();
    StringRef Class = llvm::cast<RecordDecl>(P->getDeclContext())->getName();
    if (Class.consume_front("__cuda_builtin_") && Class.consume_back("_t"))
      if (std::optional<Value> V =
              M.Where.builtin(Class, P->getName()[0] - 'x'))
        return *V;
    return M.Unrun.giveUp(E, Gap::NotModelled, "the model lacks properties");
  }

  case Stmt::ParenExprClass:
    return evaluate(llvm::cast<ParenExpr>(E)->getSubExpr());
  case Stmt::ExprWithCleanupsClass: {
    Objects::Scope Temporaries = Lifetimes.openScope();
    Value V = evaluate(llvm::cast<FullExpr>(E)->getSubExpr());
    Lifetimes.destroyTemporaries(Temporaries);
    return V;
  }
  case Stmt::ConstantExprClass:
    if (std::optional<int64_t> N = M.Facts.folded(E))
      return Value::constant(*N);
    return evaluate(llvm::cast<FullExpr>(E)->getSubExpr());
  case Stmt::CXXBindTemporaryExprClass: {
    Value Address = evaluate(llvm::cast<CXXBindTemporaryExpr>(E)->getSubExpr());
    Lifetimes.destroyLater(E, Address, E->getType(), /*IsTemporary=*/true);
    return Address;
  }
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
    const auto *Made = llvm::cast<MaterializeTemporaryExpr>(E);
    if (!M.layoutOf(E->getType()).Aggregate)
      return M.Mem.temporary(evaluate(Made->getSubExpr()), E->getType());
    if (!Made->getExtendingDecl())
      return evaluate(Made->getSubExpr());
    Value Address = M.temporary();
    Lifetimes.initialize(Address, E->getType(), Made->getSubExpr());
    Lifetimes.destroyLater(E, Address, E->getType(), /*IsTemporary=*/false);
    return Address;
  }
  case Stmt::CompoundLiteralExprClass: {
    Value Address = M.temporary();
    Lifetimes.initialize(Address, E->getType(),
                         llvm::cast<CompoundLiteralExpr>(E)->getInitializer());
    return E->isGLValue() || M.layoutOf(E->getType()).Aggregate
               ? Address
               : M.Mem.load(nullptr, Address, E->getType());
  }
  case Stmt::InitListExprClass:
    if (const auto *List = llvm::cast<InitListExpr>(E);
        List->getNumInits() == 1 &&
        (List->isGLValue() || !M.layoutOf(E->getType()).Aggregate))
      return evaluate(List->getInit(0));
    [[fallthrough]];
  case Stmt::CXXParenListInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::CXXConstructExprClass:
  case Stmt::CXXTemporaryObjectExprClass:
  case Stmt::CXXStdInitializerListExprClass: {
    if (!M.layoutOf(E->getType()).Aggregate)
      return E->getType()->isFloatingType() ? Value::real(0) : Value();
    Value Address = M.temporary();
    Lifetimes.initialize(Address, E->getType(), E);
    return Address;
  }
  case Stmt::LambdaExprClass:
    return Lifetimes.closure(llvm::cast<LambdaExpr>(E));
  case Stmt::CXXNewExprClass:
    return Lifetimes.allocate(llvm::cast<CXXNewExpr>(E));
  case Stmt::CXXThrowExprClass:
    M.leave(M.Left.Returned);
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
    return notModelled(E);
  case Stmt::ParenListExprClass:
    if (const auto *List = llvm::cast<ParenListExpr>(E);
        List->getNumExprs() == 1)
      return valueOf(List->getExpr(0));
    return notModelled(E);
  case Stmt::DependentScopeDeclRefExprClass: {
    std::string Name =
        llvm::cast<DependentScopeDeclRefExpr>(E)->getDeclName().getAsString();
    return M.Mem.temporary(
        M.Unknown.templateParameter(E, Name, standInTile(M.Here)),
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
      return Invoke.call(Call);
  }
  std::optional<int64_t> N = M.Facts.folded(E);
  return N ? Value::constant(*N) : notModelled(E);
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

Value Evaluator::read(const Expr *LValue) {
  // Two steps in five read a plain variable.
  if (const auto *Name = dyn_cast<DeclRefExpr>(LValue))
    if (const Value *Held = M.Mem.plainValueOf(Name->getDecl())) {
      ++M.Steps;
      return *Held;
    }
  LValue = LValue->IgnoreParens();
  // Only the lanes that take an arm load it.
  if (const auto *Choice =
          dyn_cast<AbstractConditionalOperator>(LValue->IgnoreParenImpCasts());
      Choice && Choice->isGLValue() &&
      M.Facts.AST.hasSameUnqualifiedType(Choice->getType(),
                                         LValue->getType()) &&
      Nesting < MaxNesting) {
    llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
    return conditional(Choice, /*Reads=*/true);
  }
  return M.Mem.load(LValue, evaluate(LValue), M.typeOf(LValue));
}

Value Evaluator::valueOf(const Expr *E) {
  if (!E || !isUnconvertedLValue(E))
    return evaluate(E);
  return read(E);
}

Value Evaluator::truthOf(const Expr *E) {
  Value V = valueOf(E);
  bool IsTruth = !V.Real && !V.Region &&
                 (V.lanesEqualTo(0) | V.lanesEqualTo(1)) == AllLanes;
  if (IsTruth && V.Unsure)
    return V;
  if (!E->getType()->isBooleanType() && !V.Region)
    return M.Ops.compare(Relation::NotEqual, V,
                         V.Real ? Value::real(0) : Value(),
                         V.Real ? DoubleType : AddressType);
  // A bool that tells lanes apart was sure when it was computed.
  return IsTruth && V.Deltas && !V.erratic() ? V
                                             : M.Math.isNonZero(V, M.Active);
}

Value Evaluator::cast(const CastExpr *E) {
  const Expr *From = E->getSubExpr();
  switch (E->getCastKind()) {
  case CK_LValueToRValue: {
    if (const auto *Name = dyn_cast<DeclRefExpr>(From);
        Name && Name->isNonOdrUse() == NOUR_Constant) {
      std::optional<int64_t> N = evaluatedInteger(Name->getDecl());
      if (!N)
        N = M.Facts.folded(E);
      if (N)
        return M.Where.literal(Name, *N);
    }
    return read(From);
  }
  case CK_IntegralCast:
    // Of a 64-bit word that is cut down at once, only the low half is loaded.
    if (const auto *Load = dyn_cast<ImplicitCastExpr>(From);
        Load && Load->getCastKind() == CK_LValueToRValue &&
        isa<ArraySubscriptExpr>(Load->getSubExpr()) &&
        M.layoutOf(From->getType()).Bytes == 8 &&
        M.layoutOf(E->getType()).Bytes == 4) {
      Value Address = evaluate(Load->getSubExpr());
      QualType Loaded = Store::holds(Address) ? From->getType() : E->getType();
      return M.Ops.convert(M.Mem.load(Load->getSubExpr(), Address, Loaded),
                           Loaded, E->getType(), E);
    }
    [[fallthrough]];
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingCast:
    if (E->getType()->isSpecificBuiltinType(BuiltinType::Float))
      if (std::optional<Value> Narrowed = inSingle(From))
        return *Narrowed;
    return M.Ops.convert(evaluate(From), From->getType(), E->getType(), E);
  case CK_IntegralToBoolean:
  case CK_FloatingToBoolean:
  case CK_PointerToBoolean:
    return truthOf(From);
  case CK_PointerToIntegral: {
    Value Address = evaluate(From);
    // Where the array lies is open, but cudaMalloc aligns it this far.
    constexpr uint32_t ArrayAlignment = 256;
    Address.DependsOn |= unknown::Block;
    Address.Grain = std::gcd(Address.Grain, ArrayAlignment);
    if (Object *Exposed = M.Locals.find(Address.Region))
      Exposed->Escaped = true;
    Address.Region = Store::holds(Address) ? 0 : Address.Region;
    return Address;
  }
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return toBase(evaluate(From), E);
  case CK_LValueBitCast:
    return M.Mem.dereference(evaluate(From), E->getType());
  case CK_LValueToRValueBitCast:
    return M.Mem.load(From, evaluate(From), E->getType());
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
    return notModelled(E);
  }
}

static QualType pointee(QualType T) {
  if (const ArrayType *A = T->getAsArrayTypeUnsafe())
    return A->getElementType();
  return T->isPointerType() ? T->getPointeeType() : QualType();
}

Value Evaluator::arithmetic(BinaryOperatorKind Op, const Value &A,
                            QualType TypeA, const Value &B, QualType TypeB,
                            QualType Result) {
  bool Open = Result->isDependentType();
  ScalarType Loose = A.Real ? DoubleType : AddressType;
  if (std::optional<Relation> R = relationFor(Op))
    return M.Ops.compare(*R, A, B, Open ? Loose : M.layoutOf(TypeA).scalar());
  std::optional<BinaryOp> Operation = operationFor(Op);
  if (!Operation || M.layoutOf(Result).Aggregate)
    return M.Unrun.giveUp(
        M.Statement, Gap::NotModelled,
        "the model lacks arithmetic on vector and complex types");
  QualType ElementA = pointee(TypeA), ElementB = pointee(TypeB);
  if (!ElementA.isNull() && !ElementB.isNull())
    return M.Ops.distance(A, B, sizeOf(ElementA));
  if (!ElementA.isNull())
    return M.Ops.advance(A, B, sizeOf(ElementA), *Operation);
  if (!ElementB.isNull())
    return M.Ops.advance(B, A, sizeOf(ElementB));
  return M.Ops.operate(*Operation, A, B,
                       Open ? Loose : M.layoutOf(Result).scalar());
}

Value Evaluator::unary(const UnaryOperator *E) {
  const Expr *Sub = E->getSubExpr();
  QualType T = M.typeOf(Sub);
  auto One = [](const Value &Like, int N) {
    return Like.Real ? Value::real(N) : Value::constant(N);
  };
  switch (E->getOpcode()) {
  case UO_AddrOf:
  case UO_Extension:
    return evaluate(Sub);
  case UO_Deref:
    M.Names.Evaluated.insert(E);
    return M.Mem.dereference(valueOf(Sub), pointee(T));
  case UO_Plus:
    return valueOf(Sub);
  case UO_Minus: {
    Value V = valueOf(Sub);
    return arithmetic(BO_Sub, One(V, 0), T, V, T, E->getType());
  }
  case UO_Not:
    return arithmetic(BO_Xor, valueOf(Sub), T, Value::constant(-1), T,
                      E->getType());
  case UO_LNot:
    return M.Math.logicalNot(truthOf(Sub));
  default:
    break;
  }
  if (!E->isIncrementDecrementOp())
    return notModelled(E);
  Sub = Sub->IgnoreParens();
  Value Address = evaluate(Sub), Old = M.Mem.load(Sub, Address, T);
  Value New = arithmetic(E->isIncrementOp() ? BO_Add : BO_Sub, Old, T,
                         One(Old, 1), M.Facts.AST.IntTy, T);
  New.Origin =
      New.Real ? New.Origin : M.Out.Flow.link(NodeKind::Index, New.Origin);
  M.Mem.store(Sub, Address, T, New);
  return E->isPrefix() ? Address : Old;
}

std::optional<Value> Evaluator::inSingle(const Expr *E) {
  const auto *Op = dyn_cast<BinaryOperator>(E->IgnoreParens());
  if (!Op || !(Op->isAdditiveOp() || Op->isMultiplicativeOp() ||
               Op->isRelationalOp() || Op->isEqualityOp()))
    return std::nullopt;
  const Expr *Left = asSingle(Op->getLHS(), M.Facts.AST);
  const Expr *Right = Left ? asSingle(Op->getRHS(), M.Facts.AST) : nullptr;
  if (!Right)
    return std::nullopt;
  QualType Single = M.Facts.AST.FloatTy;
  Value A = valueOf(Left), B = valueOf(Right);
  return arithmetic(Op->getOpcode(), A, Single, B, Single, Single);
}

Value Evaluator::assign(const BinaryOperator *E) {
  const Expr *Target = E->getLHS()->IgnoreParens();
  QualType T = M.typeOf(Target);
  Value V = valueOf(E->getRHS()), Address = evaluate(Target);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E)) {
    QualType Wide = Compound->getComputationLHSType();
    if (Wide.isNull() || Wide->isDependentType() ||
        (T->isSpecificBuiltinType(BuiltinType::Float) &&
         asSingle(E->getRHS(), M.Facts.AST)))
      Wide = T;
    BinaryOperatorKind Op =
        BinaryOperator::getOpForCompoundAssignment(E->getOpcode());
    bool Counts =
        (Op == BO_Add || Op == BO_Sub) && !(V.DependsOn & unknown::Named);
    Value Old = M.Ops.convert(M.Mem.load(Target, Address, T), T, Wide, E);
    V = arithmetic(Op, Old, Wide, V, M.typeOf(E->getRHS()), Wide);
    V = M.Ops.convert(V, Wide, T, E);
    if (Counts && M.LoopDepth && !V.Real)
      V.Origin = M.Out.Flow.link(NodeKind::Index, V.Origin);
  }
  M.Mem.store(Target, Address, T, V);
  return Address;
}

Value Evaluator::binary(const BinaryOperator *E) {
  if (E->isAssignmentOp())
    return assign(E);
  if (E->isLogicalOp())
    return logical(E);
  if (E->isCommaOp()) {
    evaluate(E->getLHS());
    return evaluate(E->getRHS());
  }
  if (E->isPtrMemOp() || E->getOpcode() == BO_Cmp)
    return notModelled(E);
  if (E->isComparisonOp())
    if (std::optional<Value> Narrowed = inSingle(E))
      return *Narrowed;
  Value A = valueOf(E->getLHS()), B = valueOf(E->getRHS());
  for (auto [Operand, By] : M.Changed.Raised) {
    A.Base += Operand == E->getLHS() ? By : 0;
    B.Base += Operand == E->getRHS() ? By : 0;
  }
  return arithmetic(E->getOpcode(), A, M.typeOf(E->getLHS()), B,
                    M.typeOf(E->getRHS()), E->getType());
}

} // namespace warplint
