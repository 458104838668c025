#include "checks/Fixes/Mentions.h"

#include "Analysis/Analysis.h"
#include "Program/UserCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

const FunctionDecl *outermostFunction(const FunctionDecl *F) {
  while (isLambdaCallOperator(F)) {
    const auto *Around = dyn_cast<FunctionDecl>(F->getParent()->getParent());
    if (!Around)
      break;
    F = Around;
  }
  return F;
}

bool isCallableFromOtherFiles(const FunctionDecl *F) {
  if (!F->isExternallyVisible())
    return false;
  if (!F->hasAttr<CUDADeviceAttr>())
    return true;
  // Device code is linked only under -rdc. The flags may not be the build's, so
  // a declaration in a header counts as a sign of that too.
  ASTContext &AST = F->getASTContext();
  const SourceManager &Sources = AST.getSourceManager();
  return !F->isInlined() && !F->isTemplateInstantiation() &&
         (AST.Idents.get("__CUDACC_RDC__").hasMacroDefinition() ||
          !Sources.isWrittenInSameFile(F->getFirstDecl()->getLocation(),
                                       F->getLocation()));
}

class Mentions::Collector : public ConstDynamicRecursiveASTVisitor {
public:
  Collector(Mentions &All, const SourceManager &Sources)
      : All(All), Sources(Sources) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
  }

  bool TraverseDecl(const Decl *D) override {
    if (!D || D->getLocation().isInvalid() ||
        Sources.isInSystemHeader(D->getLocation()))
      return true;
    const auto *F = dyn_cast<FunctionDecl>(D);
    llvm::SaveAndRestore Function(In, F ? outermostFunction(F) : In);
    // A template's own text is passed over, and its instantiations speak for
    // it.
    llvm::SaveAndRestore Pattern(InPattern, F ? F->isTemplated() : InPattern);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitNamedDecl(const NamedDecl *D) override {
    resolve(D->getLocation());
    if (D->isTemplated())
      return true;
    if (const auto *V = dyn_cast<VarDecl>(D); V && V->hasAttr<CUDASharedAttr>())
      All.SharedVariables[V->getLocation()].push_back(V);
    if (const auto *V = dyn_cast<ValueDecl>(D); V && V->hasAttr<AlignedAttr>())
      All.AlignmentsUsed.push_back(V->getType());
    if (const auto *R = dyn_cast<RecordDecl>(D);
        R && R->isCompleteDefinition() && !R->isInvalidDecl())
      All.Records.push_back(R);
    // An explicit instantiation has no node of its own.
    if (const auto *F = dyn_cast<FunctionDecl>(D);
        F && isTemplateExplicitInstantiationOrSpecialization(
                 F->getTemplateSpecializationKind()))
      resolve(F->getPointOfInstantiation());
    return true;
  }

  bool VisitUnaryExprOrTypeTraitExpr(
      const UnaryExprOrTypeTraitExpr *Trait) override {
    if (Trait->getKind() != UETT_SizeOf)
      All.AlignmentsUsed.push_back(Trait->getTypeOfArgument());
    return true;
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    Calls[Call->getCallee()->IgnoreParenImpCasts()] = Call;
    return true;
  }
  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return add(E, E->getDecl(), E->getLocation());
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return add(E, E->getMemberDecl(), E->getMemberLoc());
  }

private:
  void resolve(SourceLocation At) {
    All.Resolved.insert(Sources.getSpellingLoc(At));
  }

  bool add(const Expr *Name, const ValueDecl *D, SourceLocation At) {
    bool IsWanted = isa<FunctionDecl>(D) || D->hasAttr<CUDASharedAttr>();
    // A generic lambda's pattern refers to the very variables around it.
    if (InPattern && IsWanted && (isa<FunctionDecl>(D) || D->isTemplated()))
      return true;
    resolve(At);
    if (IsWanted)
      All.ByDeclaration[D->getCanonicalDecl()].push_back(
          {Name, Calls.lookup(Name), In});
    return true;
  }

  Mentions &All;
  const SourceManager &Sources;
  llvm::DenseMap<const Expr *, const CallExpr *> Calls; ///< By callee.
  const FunctionDecl *In = nullptr;
  bool InPattern = false;
};

const Mentions &Mentions::of(Analysis &A) {
  auto &Made = A.shared<std::optional<Mentions>>();
  if (!Made)
    Made.emplace(A.ast(), A.settings().ProjectInPreamble);
  return *Made;
}

Mentions::Mentions(ASTContext &AST, bool WholePreamble)
    : Text(AST, WholePreamble) {
  Collector Walk(*this, AST.getSourceManager());
  for (const Decl *D : topLevelOf(AST, WholePreamble))
    Walk.TraverseDecl(D);
}

ArrayRef<Mention> Mentions::to(const ValueDecl *D) const {
  auto Found = ByDeclaration.find(D->getCanonicalDecl());
  return Found == ByDeclaration.end() ? ArrayRef<Mention>()
                                      : ArrayRef(Found->second);
}

/// One expansion of a macro accounts for the names in it, though another may
/// lie in an arm that is off.
bool Mentions::mayExpandUnseen(StringRef Macro, SourceLocation Home,
                               llvm::StringSet<> &Asked) const {
  return !Macro.empty() && Asked.insert(Macro).second &&
         llvm::any_of(Text.spellings(Macro), [&](SourceLocation At) {
           return Text.isConditional(At, Home) ||
                  mayExpandUnseen(Text.macroAround(At), Home, Asked);
         });
}

bool Mentions::areAllKnown(const FunctionDecl *F) const {
  if (!F->getIdentifier() || F->getLocation().isMacroID() ||
      Text.hasUnreadHeaderAfter(F->getFirstDecl()->getLocation()))
    return false;
  llvm::StringSet<> Asked;
  return llvm::all_of(Text.spellings(F->getName()), [&](SourceLocation At) {
    return Resolved.contains(At) &&
           !mayExpandUnseen(Text.macroAround(At), F->getLocation(), Asked);
  });
}

} // namespace warplint
