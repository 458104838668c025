#include "Program/Dormant.h"

#include "Program/Handed.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace warplint {

/// Whether \p Scope, or a namespace in it that libraries use, declares \p Name.
static bool isLibraryName(const DeclContext *Scope, DeclarationName Name) {
  if (!Scope->isTranslationUnit() && !Scope->lookup(Name).empty())
    return true;
  for (const char *Inner : {"std", "ranges", "thrust"})
    if (const auto *Namespace =
            Scope->lookup(&Scope->getParentASTContext().Idents.get(Inner))
                .find_first<NamespaceDecl>();
        Namespace && Scope->Encloses(Namespace) && !Scope->Equals(Namespace) &&
        isLibraryName(Namespace, Name))
      return true;
  return false;
}

/// Whether a library may choose the template \p F over its own, as it does an
/// overload of swap or a specialisation of std::hash. An operator, or a
/// function in the library's namespace, can serve the library's own types too.
/// Others matter only if \p HasUsersClass.
static bool customisesLibrary(const FunctionDecl *F, bool HasUsersClass) {
  if (const auto *Partial =
          dyn_cast<ClassTemplatePartialSpecializationDecl>(F->getDeclContext()))
    return isInSystemHeader(Partial->getSpecializedTemplate());
  if (isa<CXXMethodDecl>(F) || isKernel(F))
    return false;
  const auto *Scope = dyn_cast<NamespaceDecl>(F->getDeclContext());
  return F->isOverloadedOperator() ||
         (Scope && !Scope->isAnonymousNamespace() &&
          isInSystemHeader(Scope->getFirstDecl())) ||
         (HasUsersClass &&
          isLibraryName(F->getTranslationUnitDecl(), F->getDeclName()));
}

/// The template \p F may name instantiations that are as dormant as itself.
static bool wouldLaunch(ProgramIndex &Code, const FunctionDecl *F) {
  llvm::SetVector<const FunctionDecl *> Patterns;
  Patterns.insert(asWritten(F));
  for (size_t I = 0; I < Patterns.size(); ++I) {
    if (Code.leadsToLaunch(Patterns[I]))
      return true;
    for (const FunctionDecl *Next : Code.referencesOf(Patterns[I]).Functions)
      if (!isInSystemHeader(Next) &&
          (Next->isTemplated() || !Next->isDefined()))
        Patterns.insert(asWritten(Next));
  }
  return false;
}

bool hasDormantLaunch(ProgramIndex &Code) {
  auto IsDormant = [&](const Decl *D) {
    if (const auto *Friend = dyn_cast<FriendDecl>(D))
      D = Friend->getFriendDecl();
    const FunctionDecl *F = D ? D->getAsFunction() : nullptr;
    return F && (F->isTemplated() || !F->isDefined()) && !isKernel(F) &&
           wouldLaunch(Code, F);
  };
  ClassSet Handed = classesThatLibrariesReach(Code);
  auto IsDormantOverload = [&](const FunctionDecl *F) {
    return F->isTemplated() && customisesLibrary(F, !Handed.empty()) &&
           IsDormant(F);
  };
  return llvm::any_of(Code.FunctionTemplates, IsDormantOverload) ||
         llvm::any_of(Code.HostFunctions, IsDormantOverload) ||
         llvm::any_of(Handed, [&](const CXXRecordDecl *Class) {
           return llvm::any_of(Class->decls(), IsDormant);
         });
}

} // namespace warplint
