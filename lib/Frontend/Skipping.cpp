#include "Frontend/Skipping.h"

#include "Interpreter/Callees.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Sema/Sema.h"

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
      Library == "cooperative_groups" || isAlgorithmOrContainer(F))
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

namespace {
class ReviewSkipper : public MultiplexConsumer {
public:
  using MultiplexConsumer::MultiplexConsumer;

  void InitializeSema(Sema &S) override {
    Semantics = &S;
    MultiplexConsumer::InitializeSema(S);
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    auto InLibrary = [&](const Decl *D) {
      return AST.getSourceManager().isInSystemHeader(D->getLocation());
    };
    Semantics->DeclsToCheckForDeferredDiags.remove_if(InLibrary);
    auto &Unused = Semantics->UnusedFileScopedDecls;
    Unused.erase(std::remove_if(Unused.begin(nullptr, /*LocalOnly=*/true),
                                Unused.end(), InLibrary),
                 Unused.end());
    MultiplexConsumer::HandleTranslationUnit(AST);
  }

private:
  Sema *Semantics = nullptr;
};
} // namespace

std::unique_ptr<ASTConsumer>
skippingLibraryReview(std::unique_ptr<ASTConsumer> Writer) {
  return std::make_unique<ReviewSkipper>(std::move(Writer));
}

} // namespace warplint
