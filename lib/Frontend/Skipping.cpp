#include "Frontend/Skipping.h"

#include "Interpreter/Callees.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {

static StringRef outermostNamespace(const Decl *D) {
  StringRef Name;
  for (const DeclContext *In = D->getDeclContext(); In; In = In->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(In))
      Name = Namespace->getName();
  return Name;
}

static bool mayBeAddress(QualType Written) {
  const Type *T = Written.getCanonicalType().getTypePtr();
  return T->isPointerOrReferenceType() ||
         (T->isDependentType() && !T->getAsCXXRecordDecl());
}

bool maySkipBody(const Decl *D) {
  const FunctionDecl *F = D->getAsFunction();
  if (!F ||
      !F->getASTContext().getSourceManager().isInSystemHeader(F->getLocation()))
    return false;
  StringRef Library = outermostNamespace(F);
  if (Library == "cub" || Library == "nvcuda" ||
      Library == "cooperative_groups" || isThrustAlgorithm(F))
    return true;
  if (!F->isTemplated()) {
    const auto *Method = dyn_cast<CXXMethodDecl>(F);
    return !Method || Method->getParent()->getName() != "dim3";
  }
  // Another library's templates may well instantiate the user's launches.
  if (!is_contained({"", "std", "__gnu_cxx", "thrust", "cuda"}, Library))
    return false;
  return !isa<CXXConstructorDecl>(F) && !mayBeAddress(F->getReturnType());
}

} // namespace warplint
