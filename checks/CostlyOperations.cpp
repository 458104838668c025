#include "checks/CostlyOperations.h"

#include "Program/Library.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {

void forEachOwnNode(const Stmt *Statement, NodeVisitor Visit) {
  const Stmt *Body = nullptr, *Else = nullptr;
  if (const auto *If = dyn_cast<IfStmt>(Statement))
    Body = If->getThen(), Else = If->getElse();
  else if (const auto *For = dyn_cast<ForStmt>(Statement))
    Body = For->getBody();
  else if (const auto *While = dyn_cast<WhileStmt>(Statement))
    Body = While->getBody();
  else if (const auto *Do = dyn_cast<DoStmt>(Statement))
    Body = Do->getBody();
  walk(Statement, [&](const Stmt *S) {
    if (S == Body || S == Else || isa<CompoundStmt>(S))
      return false;
    Visit(S);
    return true;
  });
}

const BinaryOperator *runTimeDivision(const Stmt *S, const ASTContext &AST) {
  const auto *E = dyn_cast<BinaryOperator>(S);
  return E && E->getType()->isIntegerType() &&
                 llvm::is_contained(
                     {BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign},
                     E->getOpcode()) &&
                 !E->isValueDependent() && !E->getRHS()->isEvaluatable(AST)
             ? E
             : nullptr;
}

std::vector<CostlyStatement> costlyStatements(const LaunchCost &Cost,
                                              CostlyOperation::Kind What,
                                              Culprit Find) {
  // A statement outside the hot loop would borrow that loop's gain.
  constexpr double MinShareOfCostliest = 0.1;
  std::vector<CostlyStatement> All;
  double Most = 0;
  for (const auto &[Key, Load] : Cost.Load.Costly)
    if (Key.second == What)
      if (const Expr *Cause = Find(Cost.Run->Names->Sites[Key.first].Node)) {
        All.push_back({Key.first, Cause, &Load});
        Most = std::max(Most, Load.Spent.total());
      }
  llvm::erase_if(All, [&](const CostlyStatement &S) {
    return S.Load->Spent.total() < MinShareOfCostliest * Most;
  });
  return All;
}

static bool isHighProduct(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *F = Call ? Call->getDirectCallee() : nullptr;
  return F && classify(F).How == Treatment::MultiplyHigh;
}

std::vector<CostlyStatement> costlyDivisions(const LaunchCost &Cost,
                                             const ASTContext &AST) {
  auto DivisionIn = [&](const Stmt *Statement) {
    const Expr *Found = nullptr;
    // In `small ? __umulhi(n, factor) : n / d`, the divisor is prepared, and
    // the division is only what huge values fall back on.
    bool IsFallback = false;
    forEachOwnNode(Statement, [&](const Stmt *S) {
      Found = Found ? Found : runTimeDivision(S, AST);
      if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
        forEachNode(Choice->getTrueExpr(), [&](const Stmt *Part) {
          IsFallback |= isHighProduct(Part);
        });
    });
    return IsFallback ? nullptr : Found;
  };
  return costlyStatements(Cost, CostlyOperation::Division, DivisionIn);
}

} // namespace warplint
