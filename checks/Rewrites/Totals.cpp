#include "checks/Rewrites/Totals.h"

#include "checks/Fixes/Libraries.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {
namespace {

class TotalFinder {
public:
  TotalFinder(Rewriter &R, const CountedLoop &Loop) : R(R), Loop(Loop) {}

  std::optional<Total> totalIn(const VarDecl *V) {
    if (isSumFromZero(V))
      return Total{V->getNameAsString()};
    const BinaryOperator *Sets = onlyAssignmentTo(V, /*Uses=*/2);
    if (!Sets || !hasTypeOf(Sets->getRHS(), V))
      return std::nullopt;
    std::optional<Total> Found = byCall(V, Sets);
    return Found ? Found : byComparison(V, Sets);
  }

  llvm::SmallPtrSet<const VarDecl *, 2> Positions;

private:
  bool isSumFromZero(const VarDecl *V) const {
    const SourceManager &Sources = R.A.ast().getSourceManager();
    return R.isSum(V, Loop.For) && !isa<ParmVarDecl>(V) && V->getInit() &&
           isZero(V->getInit()) &&
           llvm::none_of(R.Code.usesOf(V), [&](const Expr *Use) {
             return Sources.isBeforeInTranslationUnit(Use->getBeginLoc(),
                                                      Loop.For->getBeginLoc());
           });
  }

  /// If the loop names \p V so many times, and changes it by one statement.
  const BinaryOperator *onlyAssignmentTo(const VarDecl *V, long Uses) const {
    auto IsInLoop = [&](const Expr *E) { return R.Code.isWithin(E, Loop.For); };
    auto Writes = R.Code.writesTo(V);
    if (!Writes || !R.canShuffle(V->getType()) ||
        llvm::count_if(R.Code.usesOf(V), IsInLoop) != Uses ||
        llvm::count_if(*Writes, IsInLoop) != 1)
      return nullptr;
    const BinaryOperator *Sets =
        asOperation(*llvm::find_if(*Writes, IsInLoop), BO_Assign);
    return Sets && R.isStatement(Sets) ? Sets : nullptr;
  }

  /// A value that is rounded as it is kept compares otherwise afterwards.
  bool hasTypeOf(const Expr *E, const VarDecl *V) const {
    return R.A.ast().hasSameUnqualifiedType(E->IgnoreParenImpCasts()->getType(),
                                            V->getType());
  }

  /// `m = max(m, x);`
  std::optional<Total> byCall(const VarDecl *V, const BinaryOperator *Sets) {
    const auto *Call = dyn_cast<CallExpr>(Sets->getRHS()->IgnoreImplicit());
    const FunctionDecl *F = Call ? Call->getDirectCallee() : nullptr;
    if (!F || !isInLibrary(F) || !F->getIdentifier() ||
        !llvm::is_contained({"max", "fmax", "fmaxf", "min", "fmin", "fminf"},
                            F->getName()) ||
        Call->getNumArgs() != 2 ||
        llvm::none_of(Call->arguments(),
                      [&](const Expr *E) { return asVariable(E) == V; }))
      return std::nullopt;
    return Total{V->getNameAsString(), R.Edit.text(Call->getCallee())};
  }

  /// `if (x > m) m = x;` or `if (x > m) { m = x; at = i; }`
  std::optional<Total> byComparison(const VarDecl *V,
                                    const BinaryOperator *Sets) {
    const Stmt *Arm = Sets;
    if (const CompoundStmt *Block = R.blockOf(Sets))
      Arm = Block;
    const auto *If = dyn_cast<IfStmt>(R.Code.parentOf(Arm));
    const auto *Test =
        If ? dyn_cast<BinaryOperator>(If->getCond()->IgnoreParens()) : nullptr;
    if (!Test || If->getElse() || If->getInit() ||
        !llvm::is_contained({BO_LT, BO_GT}, Test->getOpcode()))
      return std::nullopt;
    const Expr *Value = Test->getLHS(), *Kept = Test->getRHS();
    bool IsGreatest = Test->getOpcode() == BO_GT;
    if (asVariable(Value) == V) {
      std::swap(Value, Kept);
      IsGreatest = !IsGreatest;
    }
    if (asVariable(Kept) != V ||
        !R.A.ast().hasSameUnqualifiedType(Kept->getType(), V->getType()) ||
        !R.isSame(Value, Sets->getRHS()) ||
        Value->HasSideEffects(R.A.ast(), /*IncludePossibleEffects=*/false))
      return std::nullopt;
    Total Found{.Name = V->getNameAsString(),
                .Comparison = IsGreatest ? ">" : "<"};
    if (Arm == Sets)
      return Found;
    for (const Stmt *Other : Arm->children()) {
      if (Other == Sets)
        continue;
      const auto *Notes = dyn_cast<BinaryOperator>(Other);
      const VarDecl *At = Notes ? asVariable(Notes->getLHS()) : nullptr;
      if (!At || !Found.Position.empty() ||
          onlyAssignmentTo(At, /*Uses=*/1) != Notes ||
          !At->getType()->isIntegerType() ||
          asVariable(Notes->getRHS()) != Loop.Counter)
        return std::nullopt;
      Found.Position = At->getNameAsString();
      Positions.insert(At);
    }
    return Found;
  }

  Rewriter &R;
  const CountedLoop &Loop;
};

} // namespace

std::optional<std::vector<Total>> totalsOf(Rewriter &R, const CountedLoop &Loop,
                                           ArrayRef<const VarDecl *> Carried) {
  TotalFinder Finder(R, Loop);
  std::vector<Total> All;
  for (const VarDecl *V : Carried)
    if (std::optional<Total> Found = Finder.totalIn(V))
      All.push_back(std::move(*Found));
  if (All.size() + Finder.Positions.size() != Carried.size())
    return std::nullopt;
  return All;
}

std::string
combinedTotals(ArrayRef<Total> Totals, unsigned Lanes, const std::string &Mask,
               llvm::function_ref<std::string(const std::string &)> NameFor) {
  std::string Step = NameFor("step");
  auto OthersOf = [&](const std::string &Name) {
    return "__shfl_xor_sync(" + Mask + ", " + Name + ", " + Step + ")";
  };
  std::vector<std::string> Lines;
  auto Fetch = [&](const std::string &Name) {
    std::string Other = NameFor("other" + StringRef(Name).take_front().upper() +
                                Name.substr(1));
    Lines.push_back("const auto " + Other + " = " + OthersOf(Name) + ";");
    return Other;
  };
  auto Add = [&](const char *Format, const auto &...Parts) {
    Lines.push_back(llvm::formatv(Format, Parts...));
  };
  for (const Total &T : Totals) {
    if (T.isSum()) {
      Add("{0} += {1};", T.Name, OthersOf(T.Name));
    } else if (!T.Function.empty()) {
      Add("{0} = {1}({0}, {2});", T.Name, T.Function, OthersOf(T.Name));
    } else if (T.Position.empty()) {
      Add("if ({1} {2} {0}) {0} = {1};", T.Name, Fetch(T.Name), T.Comparison);
    } else {
      // Of equal values the first is kept, as the loop kept it.
      std::string Other = Fetch(T.Name), OtherAt = Fetch(T.Position);
      Add("if ({1} {2} {0} || ({1} == {0} && {4} < {3})) {{", T.Name, Other,
          T.Comparison, T.Position, OtherAt);
      Add("\t{0} = {1};", T.Name, Other);
      Add("\t{0} = {1};", T.Position, OtherAt);
      Lines.emplace_back("}");
    }
  }
  return halvingLoop(Lanes, Step, Lines);
}

} // namespace warplint
