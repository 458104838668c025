// The Rewriter's questions about the accesses and sums of a loop.
#include "checks/Rewrites/Rewriter.h"

#include "checks/Fixes/OutsideLaunches.h"
#include "checks/Fixes/Sums.h"

#include "clang/AST/ASTContext.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

/// Whether they are different fields of a struct, or lie in such.
bool Rewriter::areApart(const Expr *Left, const Expr *Right) const {
  auto FieldOf = [](const Expr *E) -> const FieldDecl * {
    E = E->IgnoreParenImpCasts();
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
      if (const Expr *Base = Element->getBase()->IgnoreParenImpCasts();
          Base->getType()->isArrayType())
        E = Base;
    const auto *Member = dyn_cast<MemberExpr>(E);
    return Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  };
  if (!Left->isGLValue() || !Right->isGLValue())
    return false;
  const FieldDecl *One = FieldOf(Left), *Two = FieldOf(Right);
  return One && Two && One != Two && One->getParent() == Two->getParent() &&
         !One->getParent()->isUnion();
}

bool Rewriter::mayMeet(const MemoryUse &Left, const MemoryUse &Right) const {
  if (areApart(Left.Place, Right.Place))
    return false;
  if (Left.Array == Right.Array)
    return true;
  const auto *One = dyn_cast<ParmVarDecl>(Left.Array);
  const auto *Two = dyn_cast<ParmVarDecl>(Right.Array);
  if (!One || !Two)
    return false;
  if (!SharedPointers) {
    SharedPointers = sharedPointers(A, Function);
    if (const Kernel *K = kernel())
      OutsideLaunches(A, *K).addSharedPointers(*SharedPointers);
  }
  auto [Low, High] =
      std::minmax({One->getFunctionScopeIndex(), Two->getFunctionScopeIndex()});
  return llvm::is_contained(*SharedPointers, ParameterPair{Low, High});
}

bool Rewriter::isSummedInto(const Expr *E) const {
  const auto *User = dyn_cast_if_present<BinaryOperator>(Code.userOf(E));
  if (User && User->getOpcode() == BO_Add)
    User = dyn_cast_if_present<BinaryOperator>(Code.userOf(User));
  if (!User || !isStatement(User) || !isSame(User->getLHS(), E))
    return false;
  // An integer that takes in fractions is cut short at every step.
  if (E->getType()->isIntegerType() &&
      !User->getRHS()->IgnoreParenImpCasts()->getType()->isIntegerType())
    return false;
  if (llvm::is_contained({BO_AddAssign, BO_SubAssign}, User->getOpcode()))
    return bare(User->getLHS()) == E;
  const BinaryOperator *Sum = asOperation(User->getRHS(), BO_Add);
  return User->getOpcode() == BO_Assign && Sum && isSame(Sum->getLHS(), E) &&
         (bare(User->getLHS()) == E || bare(Sum->getLHS()) == E);
}

bool Rewriter::canShuffle(QualType T) const {
  return T->isRealType() && !T->isEnumeralType() &&
         llvm::is_contained({32U, 64U}, A.ast().getTypeSize(T));
}

std::string halvingLoop(unsigned Lanes, const std::string &Step,
                        ArrayRef<std::string> Lines,
                        const std::string &Indent) {
  bool HasBraces = Lines.size() > 1;
  std::string Text =
      llvm::formatv("{0}for (int {1} = {2}; {1} > 0; {1} /= 2){3}\n", Indent,
                    Step, Lanes / 2, HasBraces ? " {" : "");
  for (const std::string &Line : Lines)
    Text += llvm::formatv("{0}\t{1}\n", Indent, Line).str();
  return HasBraces ? Text + Indent + "}\n" : Text;
}

bool Rewriter::isSum(const VarDecl *V, const Stmt *Loop) const {
  return canShuffle(V->getType()) && Code.writesTo(V) &&
         llvm::all_of(Code.usesOf(V), [&](const Expr *Use) {
           return !Code.isWithin(Use, Loop) || isSummedInto(Use);
         });
}

bool Rewriter::runsInEveryTrip(const Stmt *S, const CountedLoop &Loop) const {
  Effects Trip = effectsOf(Loop.For->getBody());
  if (Trip.Breaks || Trip.Continues || Trip.Returns)
    return false;
  for (; S != Loop.For->getBody(); S = Code.parentOf(S)) {
    const Stmt *Parent = Code.parentOf(S);
    const auto *Logic = dyn_cast_if_present<BinaryOperator>(Parent);
    if (!isa_and_present<Expr, DeclStmt, CompoundStmt>(Parent) ||
        isa<AbstractConditionalOperator>(Parent) ||
        (Logic && Logic->isLogicalOp()))
      return false;
  }
  return true;
}

const BinaryOperator *Rewriter::assignmentBefore(const Stmt *Loop,
                                                 const Expr *Place) const {
  for (const Stmt *S : llvm::reverse(before(Loop))) {
    const auto *Sets = dyn_cast<BinaryOperator>(S);
    Effects Own = effectsOf(S);
    if (!Own.isPlain() || Own.Continues || !Own.Carried.empty())
      break;
    if (Sets && Sets->isAssignmentOp() && isSame(Sets->getLHS(), Place))
      return Sets;
    if (llvm::any_of(Own.Uses, [&](const MemoryUse &Use) {
          return mayMeet(Use, {Place, arrayOf(Place)});
        }))
      break;
  }
  return nullptr;
}

std::optional<std::string> Rewriter::entryCondition(const CountedLoop &Loop) {
  std::string All;
  for (const BinaryOperator *Test : Loop.Tests) {
    bool IsStrict = Test->getOpcode() == BO_LT;
    std::optional<llvm::APSInt> Start =
                                    Loop.Start->getIntegerConstantExpr(A.ast()),
                                Limit = Test->getRHS()->getIntegerConstantExpr(
                                    A.ast());
    if (Start && Limit && !Start->isNegative() &&
        llvm::APSInt::compareValues(*Start, *Limit) < 0)
      continue;
    // In another type the start may compare otherwise than the counter does.
    if (!isZero(Loop.Start) &&
        !A.ast().hasSameUnqualifiedType(Loop.Start->IgnoreImpCasts()->getType(),
                                        Loop.Counter->getType()))
      return std::nullopt;
    std::string End = Edit.text(Test->getRHS());
    All += (All.empty() ? "" : " && ") +
           (isZero(Loop.Start)
                ? End + (IsStrict ? " > 0" : " >= 0")
                : Edit.operand(Loop.Start) + (IsStrict ? " < " : " <= ") + End);
  }
  return All;
}

Rewriter::Movement
Rewriter::indexMovement(const Expr *Index, const VarDecl *Counter,
                        SmallVectorImpl<const Expr *> *Factors) const {
  if (!dependsOn(Index, Counter))
    return Movement::None;
  Index = valueOf(Index);
  if (asVariable(Index) == Counter)
    return Movement::ByOne;
  const auto *Binary = dyn_cast<BinaryOperator>(Index);
  if (!Binary || !(Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul))
    return Movement::Other;
  const Expr *Moves = Binary->getLHS(), *Stays = Binary->getRHS();
  if (dependsOn(Stays, Counter))
    std::swap(Moves, Stays);
  if (dependsOn(Stays, Counter))
    return Movement::Other;
  Movement Own = indexMovement(Moves, Counter, Factors);
  if (Factors && !Binary->isAdditiveOp())
    Factors->push_back(Stays);
  return Binary->isAdditiveOp() ? Own : std::max(Own, Movement::ByFactor);
}

Rewriter::Movement
Rewriter::movementOf(const Expr *Place, const VarDecl *Counter,
                     SmallVectorImpl<const Expr *> *Factors) const {
  if (!dependsOn(Place, Counter))
    return Movement::None;
  Place = Place->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Place);
      Member && !Member->isArrow())
    return movementOf(Member->getBase(), Counter, Factors);
  const auto *Element = dyn_cast<ArraySubscriptExpr>(Place);
  if (!Element)
    return Movement::Other;
  if (!dependsOn(Element->getBase(), Counter))
    return indexMovement(Element->getIdx(), Counter, Factors);
  // As in `rows[i][x]`, where the rows are arrays and no pointers.
  return Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
                 !dependsOn(Element->getIdx(), Counter)
             ? std::max(movementOf(Element->getBase(), Counter, Factors),
                        Movement::ByFactor)
             : Movement::Other;
}

bool Rewriter::isZeroStride(const Expr *Factor) {
  const Expr *E = valueOf(Factor);
  if (std::optional<llvm::APSInt> Constant = E->getIntegerConstantExpr(A.ast()))
    return Constant->isZero();
  const auto *P = dyn_cast_if_present<ParmVarDecl>(asVariable(E));
  const Kernel *K = P && neverChanges(P) ? kernel() : nullptr;
  bool IsKnown = K && !K->Launches.empty();
  if (IsKnown)
    for (const Launch *L : K->Launches) {
      const std::vector<Argument> &All = L->in(World::Round).Arguments;
      auto Given = llvm::find_if(All, [&](const Argument &Each) {
        return Each.Parameter == P->getFunctionScopeIndex() && !Each.Assumed;
      });
      if (Given != All.end() && !Given->Bits)
        return true;
      IsKnown &= Given != All.end();
    }
  if (!IsKnown)
    OpenStrides.insert(spellingOf(Factor->IgnoreParenImpCasts(), A.ast()));
  return false;
}

bool Rewriter::tripsAreApart(const CountedLoop &Loop, const Effects &OfLoop) {
  for (const MemoryUse &Write : OfLoop.Uses) {
    if (!Write.Writes)
      continue;
    if (Write.IsAtomic) {
      const auto *Call = dyn_cast<CallExpr>(Code.userOf(Write.Place));
      if (!Call || !isStatement(Call) ||
          !llvm::is_contained({"atomicAdd", "atomicSub", "atomicMin",
                               "atomicMax", "atomicAnd", "atomicOr"},
                              Call->getDirectCallee()->getName()))
        return false;
    } else if (SmallVector<const Expr *> Factors;
               !llvm::is_contained(
                   {Movement::ByOne, Movement::ByFactor},
                   movementOf(Write.Place, Loop.Counter, &Factors)) ||
               llvm::any_of(Factors,
                            std::bind_front(&Rewriter::isZeroStride, this))) {
      return false;
    }
    for (const MemoryUse &Other : OfLoop.Uses)
      if (mayMeet(Write, Other) &&
          !(Write.IsAtomic ? Other.IsAtomic : isSame(Write.Place, Other.Place)))
        return false;
  }
  return true;
}

} // namespace warplint
