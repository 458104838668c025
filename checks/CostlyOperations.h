// What the two checks on arithmetic share: the statements that spend much on
// one kind of operation.
#ifndef WARPLINT_CHECKS_COSTLYOPERATIONS_H
#define WARPLINT_CHECKS_COSTLYOPERATIONS_H

#include "Analysis/Workloads.h"
#include "Program/Syntax.h"

namespace warplint {

/// Visits the expressions of a statement, but not the statements inside it.
void forEachOwnNode(const clang::Stmt *Statement, NodeVisitor Visit);

/// \p S, if it divides integers by a value that the compiler does not know.
const clang::BinaryOperator *runTimeDivision(const clang::Stmt *S,
                                             const clang::ASTContext &AST);

/// The part of a statement to point at; null if it is not this check's kind.
using Culprit = llvm::function_ref<const clang::Expr *(const clang::Stmt *)>;

struct CostlyStatement {
  uint32_t Site;
  const clang::Expr *Cause;
  const OperationLoad *Load;
};

/// Leaves out those that account for little of what all of them spend.
std::vector<CostlyStatement> costlyStatements(const LaunchCost &Cost,
                                              CostlyOperation::Kind What,
                                              Culprit Find);
std::vector<CostlyStatement> costlyDivisions(const LaunchCost &Cost,
                                             const clang::ASTContext &AST);

} // namespace warplint

#endif
