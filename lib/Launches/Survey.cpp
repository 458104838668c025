#include "Launches/Survey.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

bool isKernel(const FunctionDecl *F) { return F->hasAttr<CUDAGlobalAttr>(); }

const FunctionDecl *asWritten(const FunctionDecl *F) {
  if (const FunctionDecl *Pattern = F->getTemplateInstantiationPattern())
    F = Pattern;
  return F->getDefinition() ? F->getDefinition() : F;
}

LaunchForm launchForm(const CallExpr *Call) {
  if (isa<CUDAKernelCallExpr>(Call))
    return LaunchForm::Chevrons;
  const FunctionDecl *F = Call->getDirectCallee();
  StringRef Name = F && F->getIdentifier() ? F->getName() : "";
  if (!Name.consume_front("cudaLaunch"))
    return LaunchForm::None;
  unsigned Count = Call->getNumArgs();
  if ((Name == "Kernel" || Name == "CooperativeKernel") && Count >= 5)
    return LaunchForm::ArgumentArray;
  if (Name == "KernelEx" && Count >= 2)
    return LaunchForm::ConfigAndList;
  return Name == "KernelExC" && Count == 3 ? LaunchForm::ConfigAndArray
                                           : LaunchForm::None;
}

const ValueDecl *namedBy(const Stmt *S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return Name->getDecl();
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return Member->getMemberDecl();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
    return Construct->getConstructor();
  const auto *Lambda = dyn_cast<LambdaExpr>(S);
  return Lambda && !Lambda->isGenericLambda() ? Lambda->getCallOperator()
                                              : nullptr;
}

void forEachNode(const Stmt *Root,
                 llvm::function_ref<void(const Stmt *)> Visit) {
  for (SmallVector<const Stmt *, 64> Rest{Root}; !Rest.empty();) {
    const Stmt *S = Rest.pop_back_val();
    if (!S)
      continue;
    Visit(S);
    size_t First = Rest.size();
    llvm::copy(S->children(), std::back_inserter(Rest));
    std::reverse(Rest.begin() + First, Rest.end());
  }
}

/// Whether a container or an algorithm may call \p F without being told to.
static bool isCalledByLibraries(const FunctionDecl *F) {
  return isa<CXXConstructorDecl, CXXDestructorDecl>(F) ||
         F->isOverloadedOperator() ||
         (F->getIdentifier() &&
          llvm::is_contained({"allocate", "deallocate", "construct", "destroy"},
                             F->getName()));
}

/// Whether a template, or a function of the user's that it names, has a launch.
static bool mayLaunch(const FunctionDecl *Pattern,
                      const SourceManager &Sources) {
  llvm::SetVector<const FunctionDecl *> Reached;
  auto Reach = [&](const NamedDecl *D) {
    const FunctionDecl *F =
        D ? D->getUnderlyingDecl()->getAsFunction() : nullptr;
    if (F && !Sources.isInSystemHeader(F->getLocation()))
      Reached.insert(F);
  };
  Reach(Pattern);
  for (size_t I = 0; I < Reached.size(); ++I) {
    if (isKernel(Reached[I]))
      return true;
    forEachNode(Reached[I]->getBody(), [&](const Stmt *S) {
      Reach(namedBy(S));
      if (const auto *Open = dyn_cast<OverloadExpr>(S))
        llvm::for_each(Open->decls(), Reach);
    });
  }
  return false;
}

Survey::Survey(ASTContext &AST, bool WholePreamble)
    : Sources(AST.getSourceManager()) {
  const TranslationUnitDecl *Unit = AST.getTranslationUnitDecl();
  for (const Decl *D : WholePreamble ? Unit->decls() : Unit->noload_decls())
    visit(D);
  for (const FunctionDecl *F : HostFunctions)
    leadsToLaunch(F);
  for (const FunctionDecl *F : HostFunctions)
    if (Leads.lookup(F) && !Used.contains(F))
      Roots.push_back(F);
}

void Survey::visit(const Decl *D) {
  if (!D || D->getLocation().isInvalid() ||
      Sources.isInSystemHeader(D->getLocation()))
    return;
  // A template stands for itself only while nothing instantiates it.
  auto VisitTemplate = [&](const auto *Template) {
    bool Instantiated = false;
    for (const auto *Specialization : Template->specializations()) {
      if (const auto *F = dyn_cast<FunctionDecl>(Specialization))
        Instantiated |= F->hasBody() && F->isTemplateInstantiation();
      else
        Instantiated = true;
      if (Template->isCanonicalDecl())
        visit(Specialization);
    }
    if (!Instantiated)
      visit(Template->getTemplatedDecl());
  };
  if (const auto *Function = dyn_cast<FunctionTemplateDecl>(D)) {
    VisitTemplate(Function);
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(D)) {
    VisitTemplate(Class);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
    visit(Friend->getFriendDecl());
  } else if (const auto *F = dyn_cast<FunctionDecl>(D)) {
    if (!F->isDefined() && isCalledByLibraries(F) &&
        mayLaunch(F->getTemplateInstantiationPattern(), Sources))
      HasDormantLaunch = true;
    F = F->getDefinition();
    if (!F || !F->doesThisDeclarationHaveABody()) // getBody() would load it.
      return;
    if (isKernel(F))
      Kernels.insert(F);
    else if (!F->hasAttr<CUDADeviceAttr>() || F->hasAttr<CUDAHostAttr>())
      HostFunctions.insert(F);
  } else if (const auto *Named = dyn_cast<ClassTemplateSpecializationDecl>(D);
             Named && !Named->hasDefinition()) {
    // Even the class may be needed only in a skipped body.
    if (const CXXRecordDecl *Pattern = Named->getSpecializedTemplate()
                                           ->getTemplatedDecl()
                                           ->getDefinition())
      HasDormantLaunch |=
          llvm::any_of(Pattern->methods(), [&](const FunctionDecl *F) {
            return isCalledByLibraries(F) && mayLaunch(F, Sources);
          });
  } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl>(
                 D)) {
    for (const Decl *Member : cast<DeclContext>(D)->decls())
      visit(Member);
  }
}

bool Survey::leadsToLaunch(const FunctionDecl *F) {
  constexpr unsigned MaxDepth = 256;
  F = F->getDefinition();
  if (!F || Depth == MaxDepth)
    return false;
  if (auto [It, New] = Leads.try_emplace(F, false); !New)
    return It->second;
  if (Sources.isInSystemHeader(F->getLocation()))
    return false;

  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  bool Found = false;
  forEachNode(F->getBody(), [&](const Stmt *S) {
    if (const auto *Call = dyn_cast<CallExpr>(S);
        Call && launchForm(Call) != LaunchForm::None) {
      LaunchSites.emplace_back(Call, F);
      Found = true;
    }
    const auto *Other = dyn_cast_if_present<FunctionDecl>(namedBy(S));
    if (!Other)
      return;
    const FunctionDecl *Defined = Other->getDefinition();
    if (isKernel(Other)) {
      Found = true;
      if (Defined && Defined->getBody() &&
          !Sources.isInSystemHeader(Defined->getLocation()))
        Kernels.insert(Defined);
    } else if (Defined != F && leadsToLaunch(Other)) {
      Found = true;
      Used.insert(Defined);
    }
  });
  return Leads[F] = Found;
}

} // namespace warplint
