#include "Patches/Skipping.h"

#include "Program/Library.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace warplint {

bool maySkipBody(const Decl *D) {
  const FunctionDecl *F = D->getAsFunction();
  return F && !needsBody(F);
}

void skipInstantiation(Sema &S, const FunctionDecl *F) {
  auto &Queue = S.PendingInstantiations;
  if (!Queue.empty() && Queue.back().first == F && !needsInstantiation(F))
    Queue.pop_back();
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
