// How host code differs from device code, other than in its launches. Most of
// what it calls is not followed, and it matters only for the sizes that it
// sets.
#include "Launches/HostRun.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {

/// Besides the way to a launch, helpers that may work out a size are run.
bool HostRun::worthRunning(const FunctionDecl *F) {
  if (F->isConstexpr() || isa<CXXConstructorDecl>(F) ||
      M.Facts.Code.leadsToLaunch(F))
    return true;
  if (M.Steps > M.Limits.SoftSteps)
    return false;
  // A longer list with a pointer to integers is mostly one of arrays.
  constexpr unsigned FewParameters = 8;
  auto MayHoldSize = [](QualType T) {
    return T->isIntegralOrEnumerationType() || T->isRecordType();
  };
  QualType Result = F->getReturnType();
  if (isa<CXXMethodDecl>(F) || Result->isReferenceType() || MayHoldSize(Result))
    return true;
  return llvm::any_of(F->parameters(), [&](const ParmVarDecl *P) {
    QualType Target = P->getType()->getPointeeType();
    return !Target.isNull() && !Target.isConstQualified() &&
           MayHoldSize(Target) &&
           (P->getType()->isReferenceType() || Target->isRecordType() ||
            F->getNumParams() <= FewParameters);
  });
}

void HostRun::runAssembly(const GCCAsmStmt *S) {
  M.Unrun.giveUp(S, Gap::NotModelled, "the model lacks the host's assembly");
}

void HostRun::overwrite(const CallEffects::Object &O, const Value &Inputs) {
  const Object *Own = M.Locals.find(O.Address.Region);
  if (Own && Own->IsText)
    return;
  QualType T =
      O.Type.isNull() && Own && Own->Name ? Own->Name->getType() : O.Type;
  // A struct is seldom changed all through.
  if (!T.isNull() && T->isRecordType())
    M.Unknown.mayHaveChanged(O.Type.isNull() ? Value{.Region = O.Address.Region}
                                             : O.Address,
                             M.layoutOf(T).Bytes, O.Source);
  else
    M.Mem.scramble(O.Source, O.Address, O.Type, Inputs);
}

Value HostRun::unknownObject(const Expr *E, const Value &) {
  Value Address = M.temporary();
  M.Locals.find(Address.Region)->Foreign = true;
  // Each call's pointers lead to arrays of their own.
  for (const Leaf &Part : M.layoutOf(M.typeOf(E)).Leaves)
    if (Part.Pointer) {
      Value Pointer = Value::runTime(0, unknown::RunTime);
      Pointer.Region =
          M.Names.Regions.number({E, int64_t(M.Chain) << 32 | Part.Offset},
                                 [] { return Region{Space::Global}; });
      M.Locals.put(Address.Region, Part.Offset, Part.Bytes, Pointer);
    }
  return Address;
}

std::optional<Value> HostRun::allocate() {
  Value Address = M.Locals.createStatic();
  leaveUnset(*M.Locals.find(Address.Region));
  return Address;
}

int64_t HostRun::afterUnseenCode(const Value &Old, const Value &Unknown) {
  // A zero is seldom more than a placeholder.
  return Old.Base || Old.Real || Old.Region ? Old.Base : Unknown.Base;
}

/// Of a default and an option that overrides it, the default is realistic. One
/// world tries the option.
std::optional<bool> HostRun::prefersFirst(const Value &A, const Value &B,
                                          const Value &Condition) {
  if (M.Here == World::Odd || !A.DependsOn == !B.DependsOn ||
      ((A.DependsOn | B.DependsOn) & Condition.DependsOn & unknown::Named))
    return std::nullopt;
  return !A.DependsOn;
}

Value HostRun::loadFromNowhere(const Stmt *Source, const Value &,
                               const Leaf &L) {
  return M.Unknown.derived({}, L.Type, Source);
}

/// The file was parsed for the device, so what it sets by __CUDA_ARCH__ may be
/// otherwise on the host.
Value HostRun::literal(const Expr *E, int64_t N) {
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Constant = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  const Stmt *Text = Constant && Constant->getAnyInitializer()
                         ? Constant->getAnyInitializer()
                         : E;
  // Code that lies under such an #if itself has been read as the host's.
  if (!M.Facts.hasNumberByArchitecture(Text) ||
      M.Facts.dependsOnArchitecture(
          M.Facts.AST.getSourceManager().getExpansionLoc(E->getBeginLoc())))
    return Value::constant(N);
  return M.Unknown.derived({}, IntType, Text);
}

/// A launch in the general trip stands for all later ones, so what it is given
/// must be unsure in the kernel too.
Unknowns HostRun::laterTripsOf(const Stmt *Loop) {
  return M.Unknown.derived({}, IntType, Loop).DependsOn | unknown::Trip;
}

} // namespace warplint
