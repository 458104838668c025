// What the interpreter asks of the AST again and again, worked out once.
#ifndef WARPLINT_PROGRAM_FACTS_H
#define WARPLINT_PROGRAM_FACTS_H

#include "Program/Index.h"
#include "Program/Library.h"
#include "Program/Uses.h"

#include "clang/AST/Expr.h"

namespace warplint {

/// The value of \p D, if it is an integer constant that Clang has worked out.
std::optional<int64_t> evaluatedInteger(const clang::ValueDecl *D);

class CodeFacts {
public:
  CodeFacts(clang::ASTContext &AST, ProgramIndex &Code)
      : AST(AST), Code(Code) {}

  clang::ASTContext &AST;
  ProgramIndex &Code;

  Callee calleeOf(const clang::FunctionDecl *F);
  /// The value of an integer expression that the compiler can fold.
  std::optional<int64_t> folded(const clang::Expr *E);
  /// The type of \p E. In a template, that is more than Clang will say.
  clang::QualType typeOf(const clang::Expr *E) const {
    return E->isTypeDependent() || E->getType().isNull() ? openTypeOf(E)
                                                         : E->getType();
  }
  const VariableUses &usesOf(const clang::Stmt *S);
  /// Whether the user's code in or behind \p F may access global or shared
  /// memory.
  bool reachesMemory(const clang::FunctionDecl *F);
  /// Whether \p Where is spelled under an #if on __CUDA_ARCH__.
  bool dependsOnArchitecture(clang::SourceLocation Where);
  /// Whether a number in \p S is.
  bool hasNumberByArchitecture(const clang::Stmt *S);
  bool namesKernel(const clang::Stmt *S);

private:
  clang::QualType openTypeOf(const clang::Expr *E) const;

  llvm::DenseMap<const clang::FunctionDecl *, Callee> Callees;
  llvm::DenseMap<const clang::Expr *, std::optional<int64_t>> Constants;
  llvm::DenseMap<const clang::Stmt *, std::unique_ptr<VariableUses>> Uses;
  llvm::DenseMap<const clang::Stmt *, bool> NumbersByArchitecture, KernelsNamed;
  llvm::DenseMap<const clang::FunctionDecl *, bool> Reaching;
  /// For each file, the offsets at which such code begins and ends, in turn.
  std::map<clang::FileID, std::vector<unsigned>> ByArchitecture;
};

} // namespace warplint

#endif
