#include "Program/Index.h"

#include "Program/Launchers.h"
#include "Program/Library.h"
#include "Program/UserCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {

static const FunctionDecl *defined(const FunctionDecl *F) {
  const FunctionDecl *Definition = F->getDefinition();
  return Definition ? Definition : F;
}

ProgramIndex::ProgramIndex(ASTContext &AST, bool WholePreamble,
                           const llvm::DenseSet<const Decl *> &Borrowed) {
  for (const Decl *D : topLevelOf(AST, WholePreamble))
    if (!Borrowed.contains(D))
      list(D);
  findLaunchers();
}

void ProgramIndex::list(const Decl *D) {
  if (!D || D->getLocation().isInvalid() || isInSystemHeader(D))
    return;
  auto ListTemplate = [&](const auto *Template) {
    bool Instantiated = false;
    for (const auto *Specialization : Template->specializations()) {
      if (const auto *F = dyn_cast<FunctionDecl>(Specialization))
        Instantiated |= F->hasBody() && F->isTemplateInstantiation();
      else
        Instantiated = true;
      if (Template->isCanonicalDecl())
        list(Specialization);
    }
    if (!Instantiated)
      list(Template->getTemplatedDecl());
  };
  if (const auto *Function = dyn_cast<FunctionTemplateDecl>(D)) {
    FunctionTemplates.push_back(Function->getTemplatedDecl());
    ListTemplate(Function);
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(D)) {
    ListTemplate(Class);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
    list(Friend->getFriendDecl());
  } else if (const auto *F = dyn_cast<FunctionDecl>(D)) {
    if (const auto *Method = dyn_cast<CXXMethodDecl>(F))
      for (const CXXMethodDecl *Base : Method->overridden_methods())
        Overrides[Base->getCanonicalDecl()].push_back(Method);
    F = F->getDefinition();
    if (!F || !F->doesThisDeclarationHaveABody()) // getBody() would load it.
      return;
    if (isKernel(F))
      Kernels.insert(F);
    else if (!F->hasAttr<CUDADeviceAttr>() || F->hasAttr<CUDAHostAttr>())
      HostFunctions.insert(F);
    else
      DeviceFunctions.insert(F);
  } else if (const auto *Variable = dyn_cast<VarDecl>(D)) {
    GlobalVariables.push_back(Variable);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl>(
                 D)) {
    for (const Decl *Member : cast<DeclContext>(D)->decls())
      list(Member);
  }
}

const References &ProgramIndex::referencesOf(const FunctionDecl *F) {
  auto [Entry, New] = Referenced.try_emplace(defined(F));
  References &Found = Entry->second;
  if (!New)
    return Found;
  auto Add = [&](const Decl *D) {
    if (const FunctionDecl *Other = D ? D->getAsFunction() : nullptr)
      Found.Functions.insert(defined(Other));
  };
  forEachNodeOf(F, [&](const Stmt *S) {
    const ValueDecl *Named = namedBy(S);
    Add(Named);
    if (isa_and_present<VarDecl>(Named) && Named->hasAttr<CUDASharedAttr>())
      Found.SharedVariables.insert(cast<VarDecl>(Named));
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      if (launchForm(Call) != LaunchForm::None ||
          !libraryLaunchesOf(Call).empty())
        Found.Launches.push_back(Call);
    } else if (const auto *Open = dyn_cast<OverloadExpr>(S)) {
      // Only in a template is the choice among them still to be made.
      if (F->isTemplated())
        for (const NamedDecl *Candidate : Open->decls())
          Add(Candidate->getUnderlyingDecl());
    } else if (isa<CXXConstructExpr, CXXBindTemporaryExpr, InitListExpr>(S)) {
      Add(destructorOf(cast<Expr>(S)->getType()));
    } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(S)) {
      Add(destructorOf(Delete->getDestroyedType()));
    }
  });
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(F)) {
    for (const FieldDecl *Member : Destructor->getParent()->fields())
      Add(destructorOf(Member->getType()));
    for (const CXXBaseSpecifier &Base : Destructor->getParent()->bases())
      Add(destructorOf(Base.getType()));
  }
  for (size_t I = 0; !Overrides.empty() && I < Found.Functions.size(); ++I)
    llvm::for_each(Overrides.lookup(Found.Functions[I]->getCanonicalDecl()),
                   Add);
  return Found;
}

const ProgramIndex::FunctionSet &
ProgramIndex::reachableFrom(const FunctionDecl *F) {
  FunctionSet &Reached = Reachable[F];
  if (!Reached.insert(F))
    return Reached;
  for (size_t I = 0; I < Reached.size(); ++I)
    if (!isInSystemHeader(Reached[I]) || classify(Reached[I]).Definition)
      for (const FunctionDecl *Next : referencesOf(Reached[I]).Functions)
        if (!isKernel(Next))
          Reached.insert(Next);
  return Reached;
}

std::vector<const VarDecl *>
ProgramIndex::sharedVariablesOf(const FunctionDecl *Kernel) {
  llvm::SetVector<const VarDecl *, std::vector<const VarDecl *>> All;
  for (const FunctionDecl *F : reachableFrom(Kernel))
    if (!isInSystemHeader(F))
      All.insert_range(referencesOf(F).SharedVariables);
  return All.takeVector();
}

bool ProgramIndex::leadsToLaunch(const FunctionDecl *F) {
  F = defined(F);
  if (auto Known = Leads.find(F); Known != Leads.end())
    return Known->second;
  // Gather what F reaches, and then spread the answer back to the callers.
  llvm::DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *, 2>>
      Callers;
  SmallVector<const FunctionDecl *> Leading;
  Leads[F] = false;
  for (SmallVector<const FunctionDecl *> Rest{F}; !Rest.empty();) {
    const FunctionDecl *Caller = Rest.pop_back_val();
    if (isInSystemHeader(Caller) && !isGivenDeviceCode(Caller))
      continue;
    const References &Used = referencesOf(Caller);
    bool Launches = !Used.Launches.empty();
    for (const FunctionDecl *Next : Used.Functions) {
      Launches |= isKernel(Next) || Leads.lookup(Next);
      Callers[Next].push_back(Caller);
      if (!isKernel(Next) && Leads.try_emplace(Next, false).second)
        Rest.push_back(Next);
    }
    if (Launches)
      Leading.push_back(Caller);
  }
  while (!Leading.empty())
    if (const FunctionDecl *Next = Leading.pop_back_val();
        !std::exchange(Leads[Next], true))
      llvm::append_range(Leading, Callers.lookup(Next));
  return Leads[F];
}

void ProgramIndex::findLaunchers() {
  FunctionSet All;
  llvm::DenseSet<const FunctionDecl *> Used;
  for (const FunctionDecl *F : HostFunctions)
    if (leadsToLaunch(F))
      All.insert(F);
  for (size_t I = 0; I < All.size(); ++I)
    for (const FunctionDecl *Next : referencesOf(All[I]).Functions) {
      if (isKernel(Next)) {
        // A precompiled header's kernels are listed only where they are used.
        if (Next->getBody() && !isInSystemHeader(Next) && !Next->isTemplated())
          Kernels.insert(Next);
      } else if (Next != All[I] && !isInSystemHeader(Next) &&
                 leadsToLaunch(Next)) {
        All.insert(Next);
        Used.insert(Next);
      }
    }
  for (const FunctionDecl *F : All)
    if (!Used.contains(F))
      Roots.push_back(F);

  Launchers.insert_range(Roots);
  for (size_t I = 0; I < Launchers.size(); ++I)
    for (const FunctionDecl *Next : referencesOf(Launchers[I]).Functions)
      if (All.contains(Next))
        Launchers.insert(Next);
  Launchers.insert_range(All); // Those that only call each other.
}

} // namespace warplint
