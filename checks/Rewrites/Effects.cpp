// What code does to memory and to other threads, through the calls it makes.
#include "checks/Rewrites/Reader.h"

#include "Program/Library.h"
#include "Program/Uses.h"
#include "checks/Fixes/Libraries.h"

#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace warplint {

const ValueDecl *Reader::arrayOf(const Expr *Place) const {
  const Expr *E = Place->IgnoreParens();
  if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    const Expr *From = Cast->getSubExpr();
    // A pointer that is loaded from memory may lead anywhere.
    bool IsLoaded = Cast->getCastKind() == CK_LValueToRValue &&
                    mayBeAccess(From->IgnoreParens());
    return IsLoaded ? nullptr : arrayOf(From);
  }
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return arrayOf(Element->getBase());
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const VarDecl *Holder = asVariable(Member->getBase());
    if (!Member->isArrow() && isa_and_present<ParmVarDecl>(Holder))
      return neverChanges(Holder) ? Member->getMemberDecl() : nullptr;
    return arrayOf(Member->getBase());
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return arrayOf(Unary->getSubExpr());
  if (const auto *Binary = dyn_cast<BinaryOperator>(E);
      Binary && Binary->isAdditiveOp())
    return arrayOf(Binary->getLHS()->getType()->isPointerType()
                       ? Binary->getLHS()
                       : Binary->getRHS());
  const VarDecl *V = asVariable(E);
  if (!V || !V->hasLocalStorage())
    return V;
  // It may move within its array, but not be set to another.
  auto Writes = Code.writesTo(V);
  if (!V->getType()->isPointerType() || !Writes ||
      llvm::any_of(*Writes,
                   [](const Expr *W) { return asOperation(W, BO_Assign); }))
    return nullptr;
  if (isa<ParmVarDecl>(V))
    return V;
  return V->getInit() && !Code.isWithin(E, V->getInit()) ? arrayOf(V->getInit())
                                                         : nullptr;
}

void Reader::addUse(MemoryUse Use, Effects &All) const {
  Use.Array = arrayOf(Use.Place);
  All.IsOpaque |= !Use.Array;
  All.Uses.push_back(Use);
}

void Reader::addLvalue(const Expr *E, Effects &All) const {
  const Stmt *User = Code.parentOf(E);
  while (isa_and_present<ParenExpr>(User))
    User = Code.parentOf(User);
  // A field is listed itself, and so is what uses an address.
  const auto *Member = dyn_cast_if_present<MemberExpr>(User);
  const auto *Unary = dyn_cast_if_present<UnaryOperator>(User);
  if ((Member && isa<FieldDecl>(Member->getMemberDecl())) ||
      (Unary && Unary->getOpcode() == UO_AddrOf))
    return;
  const auto *Cast = dyn_cast_if_present<ImplicitCastExpr>(User);
  bool OnlyReads = E->getType().isConstQualified() ||
                   (Cast && (Cast->getCastKind() == CK_LValueToRValue ||
                             Cast->getType().isConstQualified()));
  addUse({.Place = E, .Writes = !OnlyReads}, All);
}

static bool takesAddresses(const FunctionDecl *F) {
  return llvm::any_of(F->parameters(), [](const ParmVarDecl *P) {
    QualType T = P->getType();
    return T->isPointerType() || (T->isLValueReferenceType() &&
                                  !T->getPointeeType().isConstQualified());
  });
}

void Reader::addCall(const Expr *E, Effects &All) const {
  const auto *Call = dyn_cast<CallExpr>(E);
  const FunctionDecl *F = Call ? Call->getDirectCallee()
                               : cast<CXXConstructExpr>(E)->getConstructor();
  // The latter is a constant, such as INFINITY.
  if (F &&
      (F->isTrivial() ||
       (Call && (F->getBuiltinID() || F->isConstexpr()) &&
        !Call->isValueDependent() && Call->isEvaluatable(F->getASTContext()))))
    return;
  if (F && Call && !isInLibrary(F))
    return addHelper(Call, All);
  if (!F || !isPlatformFunction(F)) {
    All.IsOpaque = true;
    return;
  }
  Callee Target = classify(F);
  if (Call && (Target.How == Treatment::Load || isAtomic(F))) {
    addUse({.Place = Call->getArg(0),
            .Writes = isAtomic(F),
            .IsAtomic = isAtomic(F)},
           All);
  } else if (Target.Name.starts_with("__sync") ||
             (Target.How >= Treatment::Shuffle &&
              Target.How <= Treatment::WarpUniform) ||
             Target.Name.starts_with("__match")) {
    All.Cooperates = true;
  } else if (Target.Name == "printf" || Target.Name.starts_with("__assert")) {
    All.Prints = true;
  } else if (!isArithmetic(Target) && Target.How != Treatment::MakeVector) {
    // What is left must be a function of its arguments' values, as expf is.
    bool IsOfValues =
        isa<CXXMethodDecl>(F) || F->isOverloadedOperator()
            ? worksOnValues(F) && Target.How != Treatment::BuiltinVector
            : (Target.How == Treatment::Opaque ||
               Target.How == Treatment::Run) &&
                  !takesAddresses(F) && !F->param_empty() &&
                  !F->getReturnType()->isVoidType() &&
                  !Target.DiffersByThread && !Target.Name.starts_with("__nvvm");
    All.IsOpaque |= !IsOfValues;
  }
}

/// Null for one that is not followed, or that calls itself.
const Effects *Reader::effectsOfHelper(const FunctionDecl *Helper) const {
  if (Caller)
    return Caller->effectsOfHelper(Helper);
  if (!Helper || !Helper->getBody() || isa<CXXMethodDecl>(Helper) ||
      isKernel(Helper) || Helper->isVariadic())
    return nullptr;
  auto [Known, IsNew] = Helpers.try_emplace(Helper);
  if (IsNew) {
    Known->second = Reader(Helper, this).effectsOf(Helper->getBody());
    forEachNode(Helper->getBody(), [&](const Stmt *S) {
      Known->second->Cooperates |= builtinPropertyIn(S) != nullptr;
    });
  }
  return Known->second ? &*Known->second : nullptr;
}

/// A helper of the project is followed if it only reads.
void Reader::addHelper(const CallExpr *Call, Effects &All) const {
  const Effects *Inner =
      effectsOfHelper(Call->getDirectCallee()->getDefinition());
  if (!Inner || Inner->IsOpaque || Inner->writesMemory()) {
    All.IsOpaque = true;
    return;
  }
  All.Cooperates |= Inner->Cooperates;
  All.Prints |= Inner->Prints;
  for (const MemoryUse &Use : Inner->Uses) {
    if (const auto *P = dyn_cast_if_present<ParmVarDecl>(Use.Array))
      addUse({Call->getArg(P->getFunctionScopeIndex())}, All);
    else if (isa_and_present<VarDecl>(Use.Array) &&
             llvm::none_of(All.Uses, [&](const MemoryUse &Listed) {
               return Listed.Place == Call && Listed.Array == Use.Array;
             }))
      All.Uses.push_back({Call, Use.Array});
    else if (!isa_and_present<VarDecl>(Use.Array))
      All.IsOpaque = true;
  }
}

Effects Reader::effectsOf(const Stmt *Whole) const {
  Effects All;
  // Whether a statement that takes this `break` or `continue` lies within.
  auto IsTaken = [&](const Stmt *Jump) {
    for (const Stmt *S = Jump; S && S != Whole;)
      if (S = Code.parentOf(S);
          isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S) ||
          (isa<SwitchStmt>(S) && isa<BreakStmt>(Jump)))
        return true;
    return false;
  };
  walk(Whole, [&](const Stmt *S) {
    if (builtinPropertyIn(S) || isa<UnaryExprOrTypeTraitExpr>(S))
      return false;
    All.Returns |= isa<ReturnStmt>(S);
    All.Breaks |= isa<BreakStmt>(S) && !IsTaken(S);
    All.Continues |= isa<ContinueStmt>(S) && !IsTaken(S);
    if (isa<AsmStmt, GotoStmt, IndirectGotoStmt, LabelStmt, LambdaExpr,
            StmtExpr, RecoveryExpr, CXXNewExpr, CXXDeleteExpr, AtomicExpr,
            CXXThisExpr>(S)) {
      All.IsOpaque = true;
      return false;
    }
    const auto *E = dyn_cast<Expr>(S);
    if (!E)
      return true;
    All.IsOpaque |= E->getType().isVolatileQualified() ||
                    destructorOf(E->getType()) || isBuiltinVector(E);
    if (isa<CallExpr, CXXConstructExpr>(E))
      addCall(E, All);
    else if (mayBeAccess(E))
      addLvalue(E, All);
    const ValueDecl *Named = isa<DeclRefExpr>(E) ? namedBy(E) : nullptr;
    const auto *V = dyn_cast_if_present<VarDecl>(Named);
    All.IsOpaque |= isa_and_present<BindingDecl>(Named);
    if (V && V->getType()->isReferenceType())
      // What a helper is given to read is listed where it is called.
      All.IsOpaque |= !isa<ParmVarDecl>(V) ||
                      !V->getType()->getPointeeType().isConstQualified();
    else if (V && V->hasLocalStorage() && changesIn(V, Whole) &&
             !isDeclaredIn(V, Whole))
      All.Carried.insert(V);
    return true;
  });
  return All;
}

} // namespace warplint
