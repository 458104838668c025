// Calls: finding the callee, passing arguments, and running or summing it up.
#include "Interpreter/Interpreter.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

/// The instructions of a library function. Operators and intrinsics take one
/// or two, and the fast forms of exp and its kin a few more to scale.
static double libraryWork(StringRef Name) {
  constexpr double Routine = 16, FastForm = 6;
  for (StringRef Fast : {"__exp", "__log", "__sin", "__cos", "__tan", "__pow"})
    if (Name.starts_with(Fast))
      return FastForm;
  return Name.empty() || Name.starts_with("__") ? 2 : Routine;
}

Callee Interpreter::calleeOf(const FunctionDecl *F) {
  auto [It, New] = Facts.Callees.try_emplace(F);
  if (New)
    It->second = classify(F);
  return It->second;
}

void Interpreter::addArguments(Call &C, ArrayRef<const Expr *> Arguments) {
  for (const Expr *E : Arguments) {
    unsigned Index = C.Arguments.size();
    bool ByReference =
        C.Function && Index < C.Function->getNumParams() &&
        C.Function->getParamDecl(Index)->getType()->isReferenceType();
    if (ByReference && !E->isGLValue() && !layoutOf(typeOf(E)).Aggregate)
      C.Arguments.push_back({E, temporary(valueOf(E), typeOf(E)), true});
    else if (ByReference)
      C.Arguments.push_back({E, evaluate(E), true});
    else
      C.Arguments.push_back(
          {E, valueOf(E),
           layoutOf(typeOf(E)).Aggregate && !typeOf(E)->isArrayType()});
  }
}

/// The one function that a name in a template can mean, if there is one.
static const FunctionDecl *soleCandidate(const OverloadExpr *Name) {
  if (Name->getNumDecls() != 1)
    return nullptr;
  return (*Name->decls_begin())->getUnderlyingDecl()->getAsFunction();
}

Value Interpreter::call(const CallExpr *E) {
  if (Value Result; intercept(E, Result))
    return Result;
  const FunctionDecl *F = E->getDirectCallee();
  if (F && F->isConstexpr() && !E->getNumArgs())
    if (std::optional<int64_t> N = folded(E))
      return Value::constant(*N);

  Call C{E, F};
  ArrayRef<const Expr *> Arguments(E->getArgs(), E->getNumArgs());
  const Expr *Named = E->getCallee()->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Named);
      Member && isa<CXXMethodDecl>(Member->getMemberDecl())) {
    const Expr *Base = Member->getBase();
    C.Object = {
        Base,
        Member->isArrow()
            ? dereference(valueOf(Base), Base->getType()->getPointeeType())
            : evaluate(Base),
        true};
  } else if (isa<CXXOperatorCallExpr>(E) && isa_and_present<CXXMethodDecl>(F)) {
    // The right side of an assignment comes first.
    bool Assigns = llvm::cast<CXXOperatorCallExpr>(E)->isAssignmentOp();
    const Expr *Base = Arguments.consume_front();
    if (Assigns)
      addArguments(C, std::exchange(Arguments, {}));
    C.Object = {Base, evaluate(Base), true};
  } else if (const auto *Open = dyn_cast<OverloadExpr>(Named)) {
    C.Function = soleCandidate(Open);
    if (const IdentifierInfo *Name = Open->getName().getAsIdentifierInfo())
      C.Target = {intrinsicNamed(Name->getName()), Name->getName()};
  } else if (!F) {
    Value Pointer = valueOf(E->getCallee());
    if (!Store::holds(Pointer) && !Pointer.varies())
      C.Function = dyn_cast_if_present<FunctionDecl>(
          Names.Regions[Pointer.Region].Declaration);
  }
  if (C.Function)
    C.Target = calleeOf(C.Function);
  addArguments(C, Arguments);
  return perform(C);
}

Value Interpreter::perform(const Call &C) {
  if (!Active)
    return unknownResult(C.Source, widened());
  switch (C.Target.How) {
  case Treatment::Run:
    return mayEnter(C.Target.Definition) ? enter(C) : opaqueCall(C);
  case Treatment::Opaque:
    if (C.Target.BodySkipped && (!OnHost || worthRunning(C.Function)))
      Names.MetSkippedBody = true;
    return opaqueCall(C);
  case Treatment::Copy:
    if (C.Arguments.empty())
      return opaqueCall(C);
    copy(C.Object.Source->IgnoreParenImpCasts(), C.Object.Held,
         C.Arguments[0].Source->IgnoreParenImpCasts(), C.Arguments[0].Held,
         layoutOf(llvm::cast<CXXMethodDecl>(C.Function)
                      ->getFunctionObjectParameterType())
             .Leaves);
    return C.Object.Held;
  default:
    std::optional<Value> Result =
        C.Target.How == Treatment::Group ? groupCall(C) : intrinsic(C);
    return Result ? *Result : opaqueCall(C);
  }
}

bool Interpreter::mayEnter(const FunctionDecl *F) {
  constexpr unsigned MaxRecursion = 2;
  unsigned Depth = 0, Copies = 0;
  for (const Frame *Outer = Current; Outer; Outer = Outer->Caller, ++Depth)
    Copies += Outer->Function == F;
  return Depth < MaxCallDepth && Copies < MaxRecursion && worthRunning(F) &&
         (Ran.insert(F).second || Steps < Limits.HardSteps);
}

Value Interpreter::enter(const Call &C) {
  const FunctionDecl *F = C.Target.Definition;
  Frame Inner{F, Current, C.Object.Held, temporary()};
  uint32_t Height = Locals.height();
  size_t Unshadowed = Shadowed.size();
  {
    bool Toolkit = C.Target.InToolkit;
    llvm::SaveAndRestore Library(ToolkitCall, !Toolkit      ? nullptr
                                              : ToolkitCall ? ToolkitCall
                                                            : C.Source);
    llvm::SaveAndRestore Calls(Chain);
    if (!Toolkit) {
      const Expr *Source = Library.get() ? Library.get() : C.Source;
      Chain = Names.Chains.number({Source, Chain},
                                  [&] { return CallLink{Chain, Source}; });
    }
    for (auto [P, A] : llvm::zip(F->parameters(), C.Arguments))
      bind(P, layoutOf(P->getType()).Aggregate
                  ? A.Held
                  : temporary(A.Held, P->getType()));
    runBody(Inner);
  }
  for (; Shadowed.size() > Unshadowed; Shadowed.pop_back())
    Bindings[Shadowed.back().first] = Shadowed.back().second;
  Locals.cutTo(Height);

  if (Inner.EarlyReturn.DependsOn)
    for (Cell &Part : Locals.find(Inner.Result.Region)->Cells) {
      applyDoubt(Part.Held, Inner.EarlyReturn);
      if (F->getReturnType()->isBooleanType())
        Part.Held.Unsure = AllLanes;
    }
  QualType T = F->getReturnType();
  if (layoutOf(T).Aggregate)
    return Inner.Result;
  Value V = load(nullptr, Inner.Result, T);
  if (!T->isReferenceType())
    return V;
  V = dereference(V, T.getNonReferenceType());
  // In a template, a call is taken for a value even if it yields a reference.
  return C.Source->isGLValue() ? V : load(C.Source, V, T.getNonReferenceType());
}

void Interpreter::runBody(Frame &F) {
  if (!ToolkitCall)
    Names.Entered.insert(F.Function);
  llvm::SaveAndRestore Entered(Current, &F);
  llvm::SaveAndRestore Lanes(Active);
  llvm::SaveAndRestore NoExits(Left, {});
  llvm::SaveAndRestore NoLoop(Innermost, static_cast<Loop *>(nullptr));
  llvm::SaveAndRestore Guards(Reached);
  if (isLambdaCallOperator(F.Function))
    bindCaptures(F);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F.Function))
    runInitializers(Constructor, F.This);
  run(F.Function->getBody());
  for (auto [Index, WorkBefore, Stayed] : F.Departures) {
    Fork &Split = Out.Forks[Index];
    double Rest = Out.Work - WorkBefore;
    Split.WorkingArms = (Split.Work > 0) + (Rest > 0);
    Split.Work += Rest;
    Split.LaneWork += Rest * std::popcount(Stayed);
  }
}

void Interpreter::bindCaptures(Frame &F) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Captured;
  FieldDecl *Self = nullptr;
  llvm::cast<CXXMethodDecl>(F.Function)
      ->getParent()
      ->getCaptureFields(Captured, Self);
  auto AddressOf = [&](const FieldDecl *Field) {
    Value Address = offsetBy(F.This, Facts.Types.offsetOf(Field));
    return Field->getType()->isReferenceType()
               ? load(nullptr, Address, Field->getType())
               : Address;
  };
  for (const FieldDecl *Field :
       llvm::cast<CXXMethodDecl>(F.Function)->getParent()->fields())
    for (auto [Variable, Holder] : Captured) {
      if (Holder != Field)
        continue;
      Value Address = AddressOf(Field);
      if (Variable->getType()->isReferenceType())
        Address = temporary(Address, Variable->getType());
      Shadowed.emplace_back(Variable,
                            std::exchange(Bindings[Variable], Address));
    }
  if (Self)
    F.This = Self->getType()->isPointerType()
                 ? load(nullptr, AddressOf(Self), Self->getType())
                 : AddressOf(Self);
}

void Interpreter::runInitializers(const CXXConstructorDecl *C,
                                  const Value &This) {
  for (const CXXCtorInitializer *I : C->inits()) {
    llvm::SaveAndRestore Where(Statement,
                               ToolkitCall ? Statement : I->getInit());
    int64_t Offset = 0;
    QualType T = I->getInit()->getType();
    if (I->isBaseInitializer()) {
      Offset = Facts.Types.offsetOfBase(
          C->getParent(), I->getBaseClass()->getAsCXXRecordDecl());
    } else if (I->isAnyMemberInitializer()) {
      T = I->getAnyMember()->getType();
      if (I->isMemberInitializer())
        Offset = Facts.Types.offsetOf(I->getMember());
      else
        for (const NamedDecl *Link : I->getIndirectMember()->chain())
          Offset += Facts.Types.offsetOf(llvm::cast<FieldDecl>(Link));
    }
    initialize(offsetBy(This, Offset), T, I->getInit());
  }
}

Value Interpreter::scalarOf(const Operand &O) {
  QualType T = typeOf(O.Source);
  if (!O.ByAddress)
    return O.Held;
  const Expr *Source = O.Source->IgnoreParenImpCasts();
  return layoutOf(T).Aggregate ? summarize(Source, O.Held, T)
                               : load(Source, O.Held, T);
}

/// The result and whatever may be written depend on all that may be read.
Value Interpreter::opaqueCall(const Call &C) {
  const FunctionDecl *F = C.Function;
  if (F && F->isNoReturn()) {
    Value Nothing = unknownResult(C.Source, {});
    haveEffect({});
    leave(Left.Returned);
    return Nothing;
  }
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(F);
  OverloadedOperatorKind Operator = F ? F->getOverloadedOperator() : OO_None;
  bool Builds = isa_and_present<CXXConstructorDecl>(F);
  bool Assigns = CXXOperatorCallExpr::isAssignmentOp(Operator);
  // Numbers such as __half are small. A larger object in memory is a handle
  // or scratch space, and what the library does with it is its own affair.
  auto IsNumber = [&](QualType T) { return layoutOf(T).Bytes <= 16; };

  Value Inputs = C.Target.InToolkit || OnHost ? Value() : widened();
  SmallVector<std::pair<Operand, QualType>, 2> Outputs;
  bool HasEffects = false;
  auto Take = [&](const Operand &O, bool Writable, bool Readable) {
    QualType T = typeOf(O.Source);
    bool Pointer = T->isPointerType() && (!O.ByAddress || &O == &C.Object);
    if (Pointer) {
      T = T->getPointeeType();
      Writable = &O == &C.Object ? Writable : !T.isConstQualified();
    }
    bool Local = Store::holds(O.Held);
    if (!Pointer && !O.ByAddress) {
      Inputs = combine(Inputs, O.Held);
    } else if (Local || (!Pointer && IsNumber(T))) {
      // A pointer may lead to all the rest of its array.
      if (const Object *Array = Locals.find(O.Held.Region); Array && Pointer) {
        for (const Cell &Part : Array->Cells)
          Inputs = combine(Inputs, Part.Held);
        if (Array->Name && Array->Name->getType()->isArrayType() &&
            !O.Held.Base)
          T = Array->Name->getType();
      } else if (Readable) {
        Inputs = combine(Inputs,
                         summarize(O.Source->IgnoreParenImpCasts(), O.Held, T));
      }
      if (Writable && (Local || Assigns))
        Outputs.emplace_back(O, T);
    } else {
      Inputs = combine(Inputs, O.Held);
      HasEffects |= Writable && O.Held.Region;
      haveEffect(O.Held);
    }
  };
  if (C.Object.Source)
    Take(C.Object, Method && !Method->isConst() && !Method->isStatic(),
         !Builds && Operator != OO_Equal);
  for (auto [Index, A] : llvm::enumerate(C.Arguments)) {
    QualType P = F && Index < F->getNumParams()
                     ? F->getParamDecl(Index)->getType()
                     : QualType();
    Take(A,
         !P.isNull() && P->isLValueReferenceType() &&
             !P.getNonReferenceType().isConstQualified(),
         true);
  }

  // Block-wide algorithms and matrix fragments differ by thread.
  if (!OnHost && F && (isInNamespace(F, "cub") || isInNamespace(F, "nvcuda")))
    Inputs = combine(Inputs, laneId());
  // Only arithmetic can be dropped: not clock(), printf() or a texture fetch.
  bool Pure = C.Target.InToolkit && !F->isVariadic() &&
              (Method || !C.Arguments.empty()) &&
              !C.Source->getType()->isVoidType() && !isInNamespace(F, "cub") &&
              !C.Target.Name.starts_with("tex") &&
              !C.Target.Name.contains("_sync");
  Stores += F && F->isVariadic(); // To print is to write.
  if (!Pure)
    haveEffect(Inputs);
  if (HasEffects)
    mark(Step::Barrier);
  Out.Work += libraryWork(C.Target.Name);
  for (auto &[O, T] : Outputs) {
    if (OnHost && layoutOf(T).Aggregate && !Builds)
      forgetHostObject(O.Held, T, C.Source);
    else if (!OnHost || !layoutOf(T).Aggregate)
      scramble(O.Held, T, Inputs, O.Source->IgnoreParenImpCasts());
  }
  if (Builds)
    return C.Object.Held;
  if (Assigns && (C.Object.Source || !C.Arguments.empty()))
    return C.Object.Source ? C.Object.Held : C.Arguments[0].Held;
  return unknownResult(C.Source, OnHost ? Value() : Inputs);
}

} // namespace warplint
