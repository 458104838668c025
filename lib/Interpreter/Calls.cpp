#include "Interpreter/Calls.h"

#include "Interpreter/Evaluator.h"
#include "Interpreter/Intrinsics.h"
#include "Interpreter/Summary.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

void Calls::addArguments(Call &C, ArrayRef<const Expr *> Arguments) {
  for (const Expr *E : Arguments) {
    unsigned Index = C.Arguments.size();
    // Outside a template, only a reference takes an lvalue as it is.
    bool ByReference =
        C.Function
            ? Index < C.Function->getNumParams() &&
                  C.Function->getParamDecl(Index)->getType()->isReferenceType()
            : E->isGLValue() && !C.Source->isInstantiationDependent();
    if (ByReference && !E->isGLValue() && !M.layoutOf(M.typeOf(E)).Aggregate)
      C.Arguments.push_back(
          {E, M.Mem.temporary(Eval.valueOf(E), M.typeOf(E)), true});
    else if (ByReference)
      C.Arguments.push_back({E, Eval.evaluate(E), true});
    else
      C.Arguments.push_back(
          {E, Eval.valueOf(E),
           M.layoutOf(M.typeOf(E)).Aggregate && !M.typeOf(E)->isArrayType()});
  }
}

/// The one function that a name in a template can mean, if there is one.
static const FunctionDecl *soleCandidate(const OverloadExpr *Name) {
  if (Name->getNumDecls() != 1)
    return nullptr;
  return (*Name->decls_begin())->getUnderlyingDecl()->getAsFunction();
}

Value Calls::call(const CallExpr *E) {
  M.Names.Evaluated.insert(E);
  if (std::optional<Value> Result = M.Where.intercept(E))
    return *Result;
  const FunctionDecl *F = E->getDirectCallee();
  if (F && F->isConstexpr() && !E->getNumArgs())
    if (std::optional<int64_t> N = M.Facts.folded(E))
      return Value::constant(*N);

  Call C{E, F};
  ArrayRef<const Expr *> Arguments(E->getArgs(), E->getNumArgs());
  const Expr *Named = E->getCallee()->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Named);
      Member && isa<CXXMethodDecl>(Member->getMemberDecl())) {
    const Expr *Base = Member->getBase();
    C.Object = {Base,
                Member->isArrow()
                    ? M.Mem.dereference(Eval.valueOf(Base),
                                        Base->getType()->getPointeeType())
                    : Eval.evaluate(Base),
                true};
  } else if (isa<CXXOperatorCallExpr>(E) && isa_and_present<CXXMethodDecl>(F)) {
    // The right side of an assignment comes first.
    bool Assigns = cast<CXXOperatorCallExpr>(E)->isAssignmentOp();
    const Expr *Base = Arguments.consume_front();
    if (Assigns)
      addArguments(C, std::exchange(Arguments, {}));
    C.Object = {Base, Eval.evaluate(Base), true};
  } else if (const auto *Open = dyn_cast<OverloadExpr>(Named)) {
    C.Function = soleCandidate(Open);
    if (const IdentifierInfo *Name = Open->getName().getAsIdentifierInfo())
      C.Target = {intrinsicNamed(Name->getName()), Name->getName()};
  } else if (!F) {
    Value Pointer = Eval.valueOf(E->getCallee());
    if (!Store::holds(Pointer) && !Pointer.varies() && !Pointer.erratic())
      C.Function = dyn_cast_if_present<FunctionDecl>(
          M.Names.Regions[Pointer.Region].Declaration);
  }
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(C.Function);
  if (const auto *Member = dyn_cast<MemberExpr>(Named);
      Method && Method->isVirtual() && C.Object.Source &&
      !(Member && Member->hasQualifier()))
    C.Function = overrideFor(C);
  if (C.Function)
    C.Target = M.Facts.calleeOf(C.Function);
  addArguments(C, Arguments);
  return perform(C);
}

bool Calls::mayEnter(const FunctionDecl *F) {
  // This keeps our own stack small.
  constexpr unsigned MaxCallDepth = 48;
  unsigned Depth = 0, Copies = 0;
  for (const Frame *Outer = M.Current; Outer; Outer = Outer->Caller, ++Depth)
    Copies += Outer->Function == F;
  return Depth < MaxCallDepth && Copies < M.Where.Rules.MaxRecursion &&
         M.Where.worthRunning(F) &&
         (Ran.insert(F).second || M.Steps < M.Limits.HardSteps);
}

void Calls::bindCaptures(Frame &F) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Captured;
  FieldDecl *Self = nullptr;
  cast<CXXMethodDecl>(F.Function)
      ->getParent()
      ->getCaptureFields(Captured, Self);
  auto AddressOf = [&](const FieldDecl *Field) {
    Value Address = F.This.offsetBy(M.Facts.Types.offsetOf(Field));
    return Field->getType()->isReferenceType()
               ? M.Mem.load(nullptr, Address, Field->getType())
               : Address;
  };
  for (const FieldDecl *Field :
       cast<CXXMethodDecl>(F.Function)->getParent()->fields())
    for (auto [Variable, Holder] : Captured) {
      if (Holder != Field)
        continue;
      Value Address = AddressOf(Field);
      if (Variable->getType()->isReferenceType())
        Address = M.Mem.temporary(Address, Variable->getType());
      M.Mem.shadow(Variable, Address);
    }
  if (Self)
    F.This = Self->getType()->isPointerType()
                 ? M.Mem.load(nullptr, AddressOf(Self), Self->getType())
                 : AddressOf(Self);
}

/// The function that a virtual call reaches; null if that is not known.
const FunctionDecl *Calls::overrideFor(const Call &C) {
  const auto *Method = cast<CXXMethodDecl>(C.Function);
  if (const CXXRecordDecl *Class = Eval.Lifetimes.dynamicTypeOf(C.Object.Held))
    return Method->getCorrespondingMethodInClass(Class);
  return Method->getDevirtualizedMethod(C.Object.Source, /*IsAppleKext=*/false);
}

/// Assignment to a tuple of references writes through them.
static bool assignsThroughReferences(Machine &M, const Call &C) {
  bool Found = false;
  if (!C.Function->isTrivial() && !isa<CXXConstructorDecl>(C.Function))
    M.Mem.forEachWritableBehind(C.Object.Held, M.typeOf(C.Object.Source),
                                [&](const Value &) { Found = true; });
  return Found && C.Target.InToolkit;
}

/// The compiler works out a constexpr function of constants, so that is run
/// once and costs no steps. Tables of settings that are written so can be very
/// long.
std::optional<Value> Calls::constantCall(const Call &C) {
  const FunctionDecl *F = C.Target.Definition;
  auto IsConstant = [](const Value &V) {
    return !V.DependsOn && !V.Region && !V.Deltas && !V.Opaque;
  };
  if (!M.Where.Rules.HasWarps || !F->isConstexpr() || C.Object.Source ||
      !F->getReturnType()->isIntegralOrEnumerationType())
    return std::nullopt;
  SmallVector<int64_t, 4> Constants;
  for (const Operand &O : C.Arguments) {
    if (O.ByAddress || !IsConstant(O.Held))
      return std::nullopt;
    Constants.push_back(O.Held.Base);
  }
  auto &Known = M.Names.ConstantCalls;
  if (auto It = Known.find({F, Constants}); It != Known.end())
    return It->second;
  if (!mayEnter(F))
    return std::nullopt;
  unsigned Steps = M.Steps;
  size_t Traced = M.Out.Steps.size();
  Value Result = enter(C);
  if (IsConstant(Result) && M.Out.Steps.size() == Traced) {
    Known[{F, Constants}] = Value::constant(Result.Base);
    M.Steps = Steps;
  }
  return Result;
}

Value Calls::perform(const Call &C) {
  if (!M.Active)
    return M.Mem.unknownResult(C.Source, {});
  std::optional<Value> Result = M.Where.standIn(C);
  if (Result)
    return *Result;
  switch (C.Target.How) {
  case Treatment::Run:
    if (std::optional<Value> Constant = constantCall(C))
      return *Constant;
    if (mayEnter(C.Target.Definition))
      return enter(C);
    return summarizeCall(M, C, Gap::Budget,
                         "calls of '" + C.Function->getNameAsString() +
                             "' are too many or too deep to follow");
  case Treatment::Opaque:
    M.Names.MetSkippedBody |=
        C.Target.BodySkipped && M.Where.worthRunning(C.Function);
    break;
  case Treatment::Copy:
    if (C.Arguments.empty() || assignsThroughReferences(M, C))
      break;
    M.Mem.copy(
        C.Object.Source->IgnoreParenImpCasts(), C.Object.Held,
        C.Arguments[0].Source->IgnoreParenImpCasts(), C.Arguments[0].Held,
        M.layoutOf(
             cast<CXXMethodDecl>(C.Function)->getFunctionObjectParameterType())
            .Leaves);
    return C.Object.Held;
  default:
    Result = commonIntrinsic(M, C);
    if (!Result)
      Result = M.Where.intrinsic(C);
    if (Result)
      return *Result;
  }
  if (!C.Function)
    return summarizeCall(
        M, C, Gap::NotModelled,
        C.Source->isInstantiationDependent()
            ? "it depends on a parameter of a template that nothing "
              "instantiates"
            : "a virtual call, or one through a pointer, may lead anywhere");
  std::string Spelled =
      C.Function->getIdentifier() ? "" : C.Function->getNameAsString();
  StringRef Name = Spelled.empty() ? C.Function->getName() : Spelled;
  if (C.Target.InToolkit)
    return summarizeCall(M, C, Gap::NotModelled,
                         "the accesses of '" + Name + "' lie inside a library");
  return summarizeCall(M, C, Gap::NoBody,
                       "'" + Name + "' has no body in this file");
}

Value Calls::enter(const Call &C) {
  const FunctionDecl *F = C.Target.Definition;
  Frame Inner{F, M.Current, C.Object.Held, M.temporary(), &C};
  Inner.Height = M.Locals.height() - 1; // The result is the callee's own.
  size_t Shadowed = M.Mem.shadowed();
  {
    bool Toolkit = C.Target.InToolkit;
    llvm::SaveAndRestore Library(M.ToolkitCall, !Toolkit        ? nullptr
                                                : M.ToolkitCall ? M.ToolkitCall
                                                                : C.Source);
    llvm::SaveAndRestore Chain(M.Chain);
    if (!Toolkit) {
      const Expr *Source = Library.get() ? Library.get() : C.Source;
      M.Chain = M.Names.Chains.number(
          {Source, M.Chain}, [&] { return CallLink{M.Chain, Source}; });
    }
    for (auto [P, A] : llvm::zip(F->parameters(), C.Arguments))
      M.Mem.bind(P, M.layoutOf(P->getType()).Aggregate
                        ? A.Held
                        : M.Mem.temporary(A.Held, P->getType()));
    runBody(Inner);
  }
  M.Mem.unshadow(Shadowed);
  M.Locals.cutTo(Inner.Height + 1);
  return resultOf(C, Inner);
}

Value Calls::resultOf(const Call &C, Frame &Done) {
  QualType T = Done.Function->getReturnType();
  if (Done.EarlyReturn.DependsOn)
    for (Cell &Part : M.Locals.find(Done.Result.Region)->Cells) {
      M.Unknown.applyDoubt(Part.Held, Done.EarlyReturn);
      if (T->isBooleanType())
        Part.Held.Unsure = AllLanes;
    }
  if (M.layoutOf(T).Aggregate)
    return Done.Result;
  Value V = M.Mem.load(nullptr, Done.Result, T);
  if (!T->isReferenceType())
    return V;
  V = M.Mem.dereference(V, T.getNonReferenceType());
  // In a template, a call is taken for a value even if it yields a reference.
  return C.Source->isGLValue()
             ? V
             : M.Mem.load(C.Source, V, T.getNonReferenceType());
}

void Calls::runBody(Frame &F) {
  if (!M.ToolkitCall)
    M.Names.Entered.insert(F.Function);
  const Mask Entry = M.Active;
  const Path Outside = M.Reached;
  const Exits CallerLeft = std::exchange(M.Left, {});
  llvm::SaveAndRestore Entered(M.Current, &F);
  llvm::SaveAndRestore<Breakable *> NoLoop(M.Innermost, nullptr);
  if (isLambdaCallOperator(F.Function))
    bindCaptures(F);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F.Function))
    Eval.Lifetimes.initializeMembers(Constructor, F.This);
  Eval.run(F.Function->getBody());
  // Lanes whose goto found no label were not followed to the end.
  if (M.Left.Jumped)
    M.Unrun.giveUp(F.Function->getBody(), Gap::NotModelled,
                   "a goto leads into a nested statement");
  for (auto [Index, WorkBefore, Stayed] : F.Departures) {
    Fork &Split = M.Out.Forks[Index];
    double Rest = M.Out.Issued.total() - WorkBefore;
    Split.WorkingArms = (Split.Work > 0) + (Rest > 0);
    Split.FirstArmReturns &= Split.Work == 0;
    Split.Work += Rest;
    Split.LaneWork += Rest * std::popcount(Stayed);
  }

  Mask Ended = M.Left.Ended;
  Unknowns Guard = Ended ? M.Reached.Guard : 0;
  M.Left = CallerLeft;
  M.Left.Ended |= Ended;
  M.Left.Returned |= Ended;
  M.Active = Entry & ~Ended;
  M.Reached = Outside;
  M.Reached.Guard |= Guard;
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(F.Function))
    Eval.Lifetimes.destroyMembers(F.Made ? F.Made->Source : nullptr,
                                  Destructor->getParent(), F.This);
}

} // namespace warplint
