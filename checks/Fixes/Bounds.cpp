// The bounds of expressions and variables. Guards.cpp narrows them.
#include "checks/Fixes/Bounds.h"

#include "Hardware/Limits.h"
#include "Program/Syntax.h"
#include "checks/Fixes/BuiltinIndex.h"
#include "checks/Fixes/Libraries.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/ScopeExit.h"

using namespace clang;

namespace warplint {

/// Bounds are not remembered, so a chain of variables that each name the last
/// one twice takes exponential time. Real indices need a few hundred steps.
static constexpr unsigned MaxSteps = 20'000;
/// Keeps the recursion well within the stack.
static constexpr unsigned MaxDepth = 200;
static constexpr unsigned AxisBits = 32;

static bool isSigned(const Expr *E) {
  return E->getType()->isSignedIntegerOrEnumerationType();
}

static const VarDecl *variableIn(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

/// The axis, if \p E is a field of a dim3.
static std::optional<unsigned> axisIn(const Expr *E) {
  const auto *Member = dyn_cast<MemberExpr>(E->IgnoreParens());
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  if (!Field || Member->isArrow() || Field->getParent()->getName() != "dim3")
    return std::nullopt;
  return Field->getFieldIndex();
}

const Body &Bounds::bodyOf(Function F) {
  F = outermostFunction(F);
  return Bodies.try_emplace(F, F).first->second;
}

Range Bounds::any(const Expr *E) const {
  QualType T = E->getType();
  return Range::getFull(T->isIntegralOrEnumerationType() ? AST.getIntWidth(T)
                                                         : AxisBits);
}

Range Bounds::of(const Expr *E, Function In) {
  if (Pending.empty())
    StepsLeft = MaxSteps;
  if (!E->getType()->isIntegralOrEnumerationType() || E->isValueDependent() ||
      !StepsLeft || Pending.size() > MaxDepth || !Pending.insert(E).second)
    return any(E);
  llvm::scope_exit Done([&] { Pending.erase(E); });
  --StepsLeft;
  if (Expr::EvalResult Constant; E->EvaluateAsInt(Constant, AST))
    return Range(Constant.Val.getInt());

  Range Values = unguarded(E, In);
  if (In && E->isPRValue())
    for (const Guard &G : guardsOf(E, bodyOf(In)))
      if (Range Allowed = allowedBy(G.Condition, G.Holds, E, In);
          !Allowed.isFullSet() && isUnchanged(E, G, bodyOf(In)))
        Values = Values.intersectWith(Allowed, isSigned(E) ? Range::Signed
                                                           : Range::Unsigned);
  return Values;
}

Range Bounds::unguarded(const Expr *E, Function In) {
  unsigned Bits = any(E).getBitWidth();
  if (BuiltinIndex Index = builtinIndexIn(E))
    return ofBuiltin(Index.Vector, Index.Axis - 'x', Bits);
  if (const auto *Paren = dyn_cast<ParenExpr>(E))
    return of(Paren->getSubExpr(), In);
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return of(Full->getSubExpr(), In);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return of(Temporary->getSubExpr(), In);
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return of(Default->getExpr(), nullptr);
  if (const auto *List = dyn_cast<InitListExpr>(E); List && List->getNumInits())
    return of(List->getInit(0), In);
  if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    const Expr *From = Cast->getSubExpr();
    return llvm::is_contained({CK_LValueToRValue, CK_NoOp, CK_IntegralCast},
                              Cast->getCastKind())
               ? converted(of(From, In), isSigned(From), Bits)
               : any(E);
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return of(Choice->getTrueExpr(), In)
        .unionWith(of(Choice->getFalseExpr(), In));
  if (const auto *Binary = dyn_cast<BinaryOperator>(E);
      Binary && Binary->getOpcode() >= BO_Mul &&
      (Binary->getOpcode() <= BO_Shr || Binary->isBitwiseOp()) &&
      Binary->getLHS()->getType()->isIntegerType())
    return applied(Binary->getOpcode(), of(Binary->getLHS(), In),
                   of(Binary->getRHS(), In), isSigned(E));
  if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    if (Unary->getOpcode() == UO_Minus)
      return between(0, 0, Bits).sub(of(Unary->getSubExpr(), In));
    if (Unary->getOpcode() == UO_Not)
      return of(Unary->getSubExpr(), In).binaryNot();
  }
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return ofCall(Call, In);
  if (std::optional<unsigned> Axis = axisIn(E))
    return ofAxis(cast<MemberExpr>(E)->getBase(), *Axis, In);
  if (isa<DeclRefExpr>(E) && variableIn(E))
    return ofVariable(E, variableIn(E), std::nullopt, In);
  return any(E);
}

Range Bounds::ofBuiltin(StringRef Vector, unsigned Axis, unsigned Bits) const {
  uint64_t MostBlocks = Axis ? MaxGridHeight : INT32_MAX;
  if (Vector == "threadIdx")
    return between(0, Block.Most[Axis] - 1, Bits);
  if (Vector == "blockDim")
    return between(Block.Least[Axis], Block.Most[Axis], Bits);
  if (Vector == "blockIdx")
    return between(0, MostBlocks - 1, Bits);
  return Vector == "gridDim" ? between(1, MostBlocks, Bits)
                             : Range::getFull(Bits);
}

Range Bounds::ofCall(const CallExpr *Call, Function In) {
  const FunctionDecl *F = Call->getDirectCallee();
  if (!F || !F->getIdentifier() || (isa<CXXMethodDecl>(F) && !F->isStatic()) ||
      F->getNumParams() != Call->getNumArgs())
    return any(Call);
  if (isPlatformFunction(F)) {
    bool IsMin = F->getName() == "min" || F->getName() == "umin";
    bool IsMax = F->getName() == "max" || F->getName() == "umax";
    if ((!IsMin && !IsMax) || Call->getNumArgs() != 2 ||
        llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
          return !Argument->getType()->isIntegerType() ||
                 any(Argument).getBitWidth() != any(Call).getBitWidth();
        }))
      return any(Call);
    Range Left = of(Call->getArg(0), In), Right = of(Call->getArg(1), In);
    if (isSigned(Call))
      return IsMin ? Left.smin(Right) : Left.smax(Right);
    return IsMin ? Left.umin(Right) : Left.umax(Right);
  }

  F = F->getDefinition();
  const auto *Statements = F && !isInLibrary(F)
                               ? dyn_cast_if_present<CompoundStmt>(F->getBody())
                               : nullptr;
  const auto *Return = Statements && Statements->size() == 1
                           ? dyn_cast<ReturnStmt>(Statements->body_front())
                           : nullptr;
  if (!Return || !Return->getRetValue() || Call->isGLValue())
    return any(Call);
  auto Given = Arguments;
  for (auto [Parameter, Argument] :
       llvm::zip(F->parameters(), Call->arguments()))
    Given.insert_or_assign(Parameter, of(Argument, In));
  std::swap(Given, Arguments);
  Range Result = consult(Return->getRetValue(), std::nullopt, F);
  Arguments = std::move(Given);
  return Result;
}

Range Bounds::ofAxis(const Expr *E, unsigned Axis, Function In) {
  Range Any = Range::getFull(AxisBits);
  if (Pending.empty())
    StepsLeft = MaxSteps;
  if (!StepsLeft || Pending.size() > MaxDepth || !Pending.insert(E).second)
    return Any;
  llvm::scope_exit Done([&] { Pending.erase(E); });
  --StepsLeft;

  const Expr *Bare = E->IgnoreParenCasts();
  const RecordDecl *Type = Bare->getType()->getAsRecordDecl();
  if (!Type || Type->getName() != "dim3")
    return Any;
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Bare)) {
    if (Construct->getConstructor()->isCopyOrMoveConstructor())
      return ofAxis(Construct->getArg(0), Axis, In);
    return Construct->getNumArgs() == 3 ? of(Construct->getArg(Axis), In) : Any;
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Bare))
    return ofAxis(Choice->getTrueExpr(), Axis, In)
        .unionWith(ofAxis(Choice->getFalseExpr(), Axis, In));
  const VarDecl *V = variableIn(Bare);
  return V ? ofVariable(Bare, V, Axis, In) : Any;
}

Range Bounds::consult(const Expr *E, std::optional<unsigned> Axis,
                      Function In) {
  Consulted.insert(E);
  return Axis ? ofAxis(E, *Axis, In) : of(E, In);
}

/// Whatever the order of the statements, a variable holds a value that it was
/// given somewhere.
Range Bounds::ofVariable(const Expr *Use, const VarDecl *V,
                         std::optional<unsigned> Axis, Function In) {
  Range Any = any(Use);
  if (!V->isLocalVarDeclOrParm() && V->getType().isConstQualified() &&
      !V->getType().isVolatileQualified() && V->getInit() &&
      !V->hasAttr<CUDAConstantAttr>())
    return consult(V->getInit(), Axis, nullptr);
  const auto *Owner = dyn_cast<FunctionDecl>(V->getDeclContext());
  if (!In || !Owner || outermostFunction(Owner) != outermostFunction(In))
    return Any;
  const Body &Code = bodyOf(In);
  auto Writes = Code.writesTo(V);
  // An arm of #if that is off may change it too.
  SourceRange Scope = outermostFunction(In)->getSourceRange();
  if (!Writes || Uses.Text.isNamedConditionally(V, Scope))
    return Any;

  for (const Stmt *S = Use; S && !Axis && !isa<LambdaExpr>(S);
       S = Code.parentOf(S))
    if (const auto *Loop = dyn_cast_if_present<ForStmt>(Code.parentOf(S));
        Loop && Loop->getBody() == S)
      if (std::optional<Range> Counter = ofCounter(Loop, V, *Writes, In))
        return *Counter;

  Range Values = Range::getEmpty(Any.getBitWidth());
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(V))
    Values = ofParameter(Parameter, Axis).value_or(Any);
  else if (V->getInit())
    Values = consult(V->getInit(), Axis, In);
  else if (Writes->empty())
    return Any;
  for (const Expr *Write : *Writes) {
    const auto *Plain = dyn_cast<BinaryOperator>(Write);
    const auto *Whole = dyn_cast<CXXOperatorCallExpr>(Write);
    if (Axis && Whole && Whole->getOperator() == OO_Equal) {
      Values = Values.unionWith(consult(Whole->getArg(1), Axis, In));
      continue;
    }
    if (!Plain || Plain->getOpcode() != BO_Assign ||
        (Axis && !axisIn(Plain->getLHS())))
      return Any;
    if (!Axis || axisIn(Plain->getLHS()) == Axis)
      Values = Values.unionWith(consult(Plain->getRHS(), std::nullopt, In));
  }
  return Values;
}

std::optional<Range> Bounds::ofParameter(const ParmVarDecl *P,
                                         std::optional<unsigned> Axis) {
  if (auto Given = Arguments.find(P); Given != Arguments.end() && !Axis)
    return Given->second;
  const auto *F = cast<FunctionDecl>(P->getDeclContext());
  if (isCallableFromOtherFiles(F) || isKernel(F) || isa<CXXMethodDecl>(F) ||
      !Uses.areAllKnown(F))
    return std::nullopt;
  std::optional<Range> Values;
  for (const Mention &M : Uses.to(F)) {
    if (!M.Call || P->getFunctionScopeIndex() >= M.Call->getNumArgs())
      return std::nullopt;
    // The caller's own parameters are not those of a call being bounded.
    auto Outer = std::exchange(Arguments, {});
    Range Given =
        consult(M.Call->getArg(P->getFunctionScopeIndex()), Axis, M.In);
    Arguments = std::move(Outer);
    Values = Values ? Values->unionWith(Given) : Given;
  }
  return Values;
}

/// What \p V can be in the body of \p Loop, if it is that loop's counter.
std::optional<Range> Bounds::ofCounter(const ForStmt *Loop, const VarDecl *V,
                                       ArrayRef<const Expr *> Writes,
                                       Function In) {
  const Body &Code = bodyOf(In);
  const Expr *Start = nullptr, *Advance = nullptr;
  if (const auto *Declares = dyn_cast_if_present<DeclStmt>(Loop->getInit());
      Declares && llvm::is_contained(Declares->decls(), V))
    Start = V->getInit();
  // Only a write that is sure to run, and to run once, counts as a part.
  auto IsPartOf = [&](const Expr *Write, const Stmt *Clause) {
    const Stmt *S = Write;
    for (const BinaryOperator *Comma;
         S != Clause &&
         (Comma = dyn_cast_if_present<BinaryOperator>(Code.parentOf(S))) &&
         Comma->isCommaOp();)
      S = Comma;
    return S == Clause;
  };
  for (const Expr *Write : Writes) {
    const auto *Assigns = dyn_cast<BinaryOperator>(Write);
    if (!Start && IsPartOf(Write, Loop->getInit()) && Assigns &&
        Assigns->getOpcode() == BO_Assign && variableIn(Assigns->getLHS()) == V)
      Start = Assigns->getRHS();
    else if (!Advance && IsPartOf(Write, Loop->getInc()))
      Advance = Write;
    else if (Code.isWithin(Write, Loop))
      return std::nullopt;
  }
  if (!Start || !Advance || Code.hasJumps() ||
      AST.isPromotableIntegerType(V->getType()))
    return std::nullopt;

  unsigned Bits = AST.getIntWidth(V->getType());
  BinaryOperatorKind Update = BO_Add;
  Range Step = between(1, 1, Bits);
  if (const auto *Unary = dyn_cast<UnaryOperator>(Advance);
      Unary && Unary->isIncrementDecrementOp() &&
      variableIn(Unary->getSubExpr()) == V) {
    Update = Unary->isIncrementOp() ? BO_Add : BO_Sub;
  } else if (const auto *Compound = dyn_cast<CompoundAssignOperator>(Advance);
             Compound && variableIn(Compound->getLHS()) == V &&
             Compound->getRHS()->getType()->isIntegerType()) {
    Update = BinaryOperator::getOpForCompoundAssignment(Compound->getOpcode());
    // Only these give the same bits in whichever type they are computed.
    if (Update != BO_Add && Update != BO_Sub && Update != BO_Mul &&
        !AST.hasSameUnqualifiedType(Compound->getComputationLHSType(),
                                    V->getType()))
      return std::nullopt;
    Step = of(Compound->getRHS(), In);
    if (!BinaryOperator::isShiftOp(Update))
      Step = converted(Step, isSigned(Compound->getRHS()), Bits);
  } else {
    return std::nullopt;
  }

  // Any one comparison of the counter that the condition needs will do.
  Range Values = Range::getFull(Bits);
  for (SmallVector<const Expr *> Tests{Loop->getCond()}; !Tests.empty();) {
    const Expr *Next = Tests.pop_back_val();
    const auto *Test =
        Next ? dyn_cast<BinaryOperator>(Next->IgnoreParens()) : nullptr;
    if (Test && Test->getOpcode() == BO_LAnd)
      llvm::append_values(Tests, Test->getLHS(), Test->getRHS());
    else if (Test && Test->isComparisonOp() &&
             variableIn(Test->getLHS()) == V &&
             Test->getLHS()->getType()->isIntegerType() &&
             any(Test->getLHS()).getBitWidth() == Bits &&
             (isSigned(Test->getLHS()) == V->getType()->isSignedIntegerType() ||
              Update == BO_Add || Update == BO_Sub))
      Values = Values.intersectWith(counterValues(
          of(Start, In), Test->getOpcode(), of(Test->getRHS(), In), Update,
          Step, isSigned(Test->getLHS())));
  }
  return Values;
}

} // namespace warplint
