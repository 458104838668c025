#include "checks/Fixes/OtherBuilds.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {
namespace {

/// Each method returns false, which ends the walk, at text that may vary.
class SameEverywhere : public ConstDynamicRecursiveASTVisitor {
public:
  SameEverywhere(const ProjectText &Text, const Decl *Home)
      : Text(Text), Home(Home),
        Sources(Home->getASTContext().getSourceManager()) {}

  bool follow(const Decl *D) {
    if (!D || D->getLocation().isInvalid() ||
        Sources.isInSystemHeader(D->getLocation()) || !Seen.insert(D).second)
      return true;
    // What a variable holds at run time is no part of the program's shape.
    if (const auto *V = dyn_cast<VarDecl>(D);
        V && !V->getType().isConstQualified() && !V->hasAttr<CUDASharedAttr>())
      return !V->getTypeSourceInfo() ||
             (!Text.isConditional(V->getLocation(), Home->getLocation()) &&
              holds(V->getTypeSourceInfo()->getTypeLoc().getSourceRange()) &&
              TraverseTypeLoc(V->getTypeSourceInfo()->getTypeLoc()));
    if (mayHaveRival(Text, D, Home))
      return false;
    // Of a class only the layout counts. Its methods count where they are used.
    if (const auto *Class = dyn_cast<CXXRecordDecl>(D))
      return followLayout(Class->getDefinition());
    return holds(D->getSourceRange()) && TraverseDecl(D);
  }

  bool holds(SourceRange Range) const {
    return !Text.mayVary(Range, Home->getLocation());
  }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return followNamed(E->getDecl());
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return followNamed(E->getMemberDecl());
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    return followNamed(E->getConstructor());
  }
  bool VisitTypedefType(const TypedefType *T) override {
    return follow(T->getDecl());
  }
  bool VisitTagType(const TagType *T) override { return follow(T->getDecl()); }
  bool VisitTemplateSpecializationType(
      const TemplateSpecializationType *T) override {
    return follow(T->isTypeAlias() ? T->getTemplateName().getAsTemplateDecl()
                                   : nullptr) &&
           follow(T->getAsCXXRecordDecl());
  }
  bool
  VisitSubstTemplateTypeParmType(const SubstTemplateTypeParmType *T) override {
    return follow(T->getAsCXXRecordDecl());
  }

private:
  bool followNamed(const ValueDecl *D) {
    if (isa<EnumConstantDecl>(D))
      return follow(cast<Decl>(D->getDeclContext()));
    const auto *F = dyn_cast<FunctionDecl>(D);
    if (!F)
      return follow(D);
    return (!F->hasAttr<CUDADeviceAttr>() && !F->isConstexpr()) ||
           follow(F->getDefinition());
  }

  bool followLayout(const CXXRecordDecl *Class) {
    if (!Class)
      return true;
    // A field may lie in an arm that is off.
    return holds(Class->getSourceRange()) &&
           llvm::all_of(Class->bases(),
                        [&](const CXXBaseSpecifier &Base) {
                          return TraverseCXXBaseSpecifier(Base);
                        }) &&
           llvm::all_of(Class->fields(),
                        [&](const FieldDecl *F) { return TraverseDecl(F); });
  }

  const ProjectText &Text;
  const Decl *Home;
  const SourceManager &Sources;
  llvm::DenseSet<const Decl *> Seen;
};

} // namespace

bool mayHaveRival(const ProjectText &Text, const Decl *D, const Decl *Home) {
  if (!isa<FunctionDecl, ClassTemplateSpecializationDecl>(D) ||
      D->hasAttr<CUDAGlobalAttr>() || !cast<NamedDecl>(D)->getIdentifier())
    return false;
  return !Text.conditionalSpellings(cast<NamedDecl>(D)->getName(),
                                    Home->getLocation())
              .empty();
}

bool variesByBuild(const ProjectText &Text, ArrayRef<const Decl *> Code,
                   const Decl *Home) {
  SameEverywhere Walk(Text, Home);
  return !llvm::all_of(Code, [&](const Decl *D) { return Walk.follow(D); });
}

bool variesByBuild(const ProjectText &Text, const Stmt *Code,
                   const Decl *Home) {
  SameEverywhere Walk(Text, Home);
  // Whether the code itself is compiled does not change what it says.
  return Text.mayVary(Code->getSourceRange(), Code->getBeginLoc()) ||
         !Walk.TraverseStmt(Code);
}

} // namespace warplint
