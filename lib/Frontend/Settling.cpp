#include "Frontend/Settling.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {
namespace {

bool isInLibrary(const Decl *D) {
  return D->getASTContext().getSourceManager().isInSystemHeader(
      D->getLocation());
}

/// Tells the instantiations whose arguments the rest of the file cannot
/// complete, as it may the `Impl` of a `std::vector<Impl>`.
class Completeness {
public:
  bool holdsFor(const DeclContext *D) {
    if (D->isFileContext())
      return true;
    if (auto [It, New] = Known.try_emplace(D, true); !New)
      return It->second;
    const TemplateArgumentList *Arguments = nullptr;
    bool Defined = true;
    if (const auto *F = dyn_cast<FunctionDecl>(D)) {
      Arguments = F->getTemplateSpecializationArgs();
    } else if (const auto *Tag = dyn_cast<TagDecl>(D)) {
      Defined = Tag->getDefinition() || isInLibrary(Tag);
      if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Tag))
        Arguments = &Class->getTemplateArgs();
    }
    bool Holds = Defined && holdsFor(D->getParent()) &&
                 (!Arguments || holdsFor(Arguments->asArray()));
    return Known[D] = Holds;
  }

private:
  bool holdsFor(ArrayRef<TemplateArgument> Arguments) {
    return llvm::all_of(Arguments, [&](const TemplateArgument &A) {
      if (A.getKind() == TemplateArgument::Pack)
        return holdsFor(A.pack_elements());
      return A.getKind() == TemplateArgument::Type
                 ? holdsFor(A.getAsType().getNonReferenceType().getTypePtr())
                 : A.getKind() == TemplateArgument::Integral;
    });
  }

  bool holdsFor(const Type *T) {
    if (T->isPointerType() || T->isArrayType())
      return holdsFor(T->getPointeeOrArrayElementType());
    const TagDecl *Tag = T->getAsTagDecl();
    return Tag ? holdsFor(Tag) : T->isBuiltinType();
  }

  llvm::DenseMap<const DeclContext *, bool> Known;
};

/// Fails without a trace if \p F needs an operator that the file declares.
bool tryToInstantiate(Sema &S, FunctionDecl *F, SourceLocation Where) {
  DiagnosticsEngine &Engine = S.getDiagnostics();
  DiagnosticErrorTrap Trap(Engine);
  bool WasQuiet = Engine.getSuppressAllDiagnostics();
  Engine.setSuppressAllDiagnostics(true);
  S.InstantiateFunctionDefinition(Where, F);
  Engine.setSuppressAllDiagnostics(WasQuiet);
  if (!Trap.hasErrorOccurred())
    return true;
  F->setBody(nullptr);
  F->setInvalidDecl(false);
  return false;
}

/// The user's own templates still wait: they may call what the file declares.
void instantiateLibraries(Sema &S) {
  // Clang has left the file's scope, where it would declare a builtin.
  llvm::SaveAndRestore FileScope(S.TUScope, S.getCurScope());
  Completeness Complete;
  decltype(S.PendingInstantiations) Waiting;
  while (!S.PendingInstantiations.empty()) {
    auto [D, Where] = S.PendingInstantiations.front();
    S.PendingInstantiations.pop_front();
    auto *F = dyn_cast<FunctionDecl>(D);
    const FunctionDecl *Pattern =
        F ? F->getTemplateInstantiationPattern() : nullptr;
    if (!Pattern || !Pattern->isDefined() || !isInLibrary(Pattern) ||
        !Complete.holdsFor(F) || !tryToInstantiate(S, F, Where))
      Waiting.emplace_back(D, Where);
  }
  S.PendingInstantiations = std::move(Waiting);
}

/// Clang would load each of these functions, thousands in the toolkit alone,
/// to see whether it is unused or leads to a deferred error.
void dropReviews(Sema &S) {
  S.DeclsToCheckForDeferredDiags.remove_if(isInLibrary);
  auto &Unused = S.UnusedFileScopedDecls;
  Unused.erase(std::remove_if(Unused.begin(nullptr, /*LocalOnly=*/true),
                              Unused.end(), isInLibrary),
               Unused.end());
}

class Settler : public MultiplexConsumer {
public:
  using MultiplexConsumer::MultiplexConsumer;

  void InitializeSema(Sema &S) override {
    Semantics = &S;
    MultiplexConsumer::InitializeSema(S);
  }
  void HandleTranslationUnit(ASTContext &AST) override {
    instantiateLibraries(*Semantics);
    dropReviews(*Semantics);
    MultiplexConsumer::HandleTranslationUnit(AST);
  }

private:
  Sema *Semantics = nullptr;
};

} // namespace

std::unique_ptr<ASTConsumer>
settlingLibraries(std::unique_ptr<ASTConsumer> Writer) {
  return std::make_unique<Settler>(std::move(Writer));
}

} // namespace warplint
