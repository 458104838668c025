#include "Losses/Inventory.h"

#include "Program/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {
namespace {

class InventoryTaker : public Inventory,
                       public ConstDynamicRecursiveASTVisitor {
public:
  explicit InventoryTaker(const ASTContext &AST)
      : Sources(AST.getSourceManager()) {
    ShouldVisitTemplateInstantiations = true;
    TraverseDecl(AST.getTranslationUnitDecl());
  }

private:
  bool TraverseDecl(const Decl *D) override {
    return (D && D->getLocation().isValid() &&
            Sources.isInSystemHeader(D->getLocation())) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitFunctionDecl(const FunctionDecl *F) override {
    if (isKernel(F))
      Kernels.push_back(F);
    else if (!isMarkedDevice(F))
      noteLambdas(F);
    if (F->isInvalidDecl() && F->isTemplateInstantiation())
      Failures.emplace_back(asWritten(F), asWritten(F)->getSourceRange());
    return true;
  }

  bool VisitCUDAKernelCallExpr(const CUDAKernelCallExpr *Call) override {
    const CallExpr *Config = Call->getConfig();
    Launches.try_emplace(Config->getBeginLoc(), true).first->second &=
        !Config->containsErrors() && !Call->getCallee()->containsErrors();
    return true;
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    if (!Call->containsErrors()) {
      noteCall(Call->getCallee()->IgnoreParenImpCasts());
      return true;
    }
    noteFailedCall(Call->getCallee(), Call->getSourceRange());
    for (const Expr *Argument : Call->arguments())
      noteHandedOver(Argument, Call->getSourceRange());
    return true;
  }

  bool VisitRecoveryExpr(const RecoveryExpr *Failed) override {
    if (!Failed->subExpressions().empty())
      noteFailedCall(Failed->subExpressions().front(),
                     Failed->getSourceRange());
    for (const Expr *Part : Failed->subExpressions())
      noteHandedOver(Part, Failed->getSourceRange());
    return true;
  }

  /// In `Unknown name(a, b)`, the error lies before the arguments.
  bool VisitVarDecl(const VarDecl *V) override {
    if (const auto *Failed = dyn_cast_if_present<RecoveryExpr>(V->getInit()))
      for (const Expr *List : Failed->subExpressions())
        if (isa<ParenListExpr, InitListExpr>(List))
          for (const Stmt *Part : List->children())
            noteHandedOver(cast<Expr>(Part), V->getSourceRange());
    return true;
  }

  bool VisitCXXConstructExpr(const CXXConstructExpr *Call) override {
    Calls.insert(Call->getBeginLoc());
    return true;
  }

  /// A lambda's class outlasts an error that drops the statement around it.
  void noteLambdas(const FunctionDecl *Host) {
    for (const Decl *D : Host->decls())
      if (const auto *Class = dyn_cast<CXXRecordDecl>(D);
          Class && Class->isLambda() && !Class->isCapturelessLambda())
        noteFunctor(Class, asWritten(Host)->getSourceRange());
  }

  void noteHandedOver(const Expr *Argument, SourceRange Failed) {
    // The list in `Unknown name(a, b)` has no type.
    if (Argument->getType().isNull())
      return;
    const CXXRecordDecl *Class = Argument->getType()->getAsCXXRecordDecl();
    if (Class && Class->hasDefinition() && !Class->isEmpty() &&
        !isInSystemHeader(Class))
      noteFunctor(Class->getDefinition(), Failed);
  }

  void noteFunctor(const CXXRecordDecl *Class, SourceRange Where) {
    for (const Decl *Member : Class->decls())
      if (const FunctionDecl *Call = Member->getAsFunction();
          Call && Call->getOverloadedOperator() == OO_Call &&
          isMarkedDevice(Call))
        Functors.emplace_back(Call, Where);
  }

  void noteCall(const Expr *Callee) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Callee))
      Calls.insert(Name->getLocation());
    else if (const auto *Names = dyn_cast<OverloadExpr>(Callee))
      Calls.insert(Names->getNameLoc());
    else
      Calls.insert(Callee->getExprLoc());
  }

  void noteFailedCall(const Expr *Callee, SourceRange Where) {
    if (const auto *Name = dyn_cast<OverloadExpr>(Callee->IgnoreParens()))
      for (const NamedDecl *Candidate : Name->decls())
        if (const auto *Template =
                dyn_cast<FunctionTemplateDecl>(Candidate->getUnderlyingDecl()))
          Failures.emplace_back(asWritten(Template->getTemplatedDecl()), Where);
  }

  const SourceManager &Sources;
};

} // namespace

Inventory takeInventory(const ASTContext &AST) { return InventoryTaker(AST); }

} // namespace warplint
