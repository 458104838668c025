#include "checks/Rewrites/Rewriter.h"

#include "checks/Fixes/KernelCode.h"
#include "checks/Fixes/LaunchBounds.h"
#include "checks/Fixes/Mentions.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {
namespace {

/// By function and name, the statement whose fix declares that name.
struct NameOwners
    : std::map<std::pair<SourceLocation, std::string>, SourceLocation> {};

/// Empty if they cannot all be listed.
SmallVector<const FunctionDecl *> instancesOf(const FunctionDecl *F) {
  if (F->isDependentContext())
    return {};
  if (!F->isTemplateInstantiation())
    return {F};
  SmallVector<const FunctionDecl *> All;
  if (F->getPrimaryTemplate() && !isa<CXXMethodDecl>(F))
    for (const FunctionDecl *Other : F->getPrimaryTemplate()->specializations())
      if (Other->getBody() && asWritten(Other) == asWritten(F))
        All.push_back(Other->getDefinition());
  return All;
}

const Stmt *counterpart(const Stmt *Node, const FunctionDecl *In) {
  SmallVector<const Stmt *, 1> Found;
  forEachNode(In->getBody(), [&](const Stmt *S) {
    if (S->getStmtClass() == Node->getStmtClass() &&
        S->getSourceRange() == Node->getSourceRange())
      Found.push_back(S);
  });
  return Found.size() == 1 ? Found[0] : nullptr;
}

bool isSameEdit(const DraftEdit &Left, const DraftEdit &Right) {
  return Left.Range.getAsRange() == Right.Range.getAsRange() &&
         Left.Text == Right.Text;
}

} // namespace

std::string Rewriter::newName(const std::string &Wanted, const Stmt *Owner) {
  const ProjectText &Text = Mentions::of(A).Text;
  llvm::StringSet<> Taken = Text.wordsBehind(Function->getSourceRange());
  for (unsigned Number = 1;; ++Number) {
    std::string Name = Wanted + (Number > 1 ? std::to_string(Number) : "");
    if (!Taken.contains(Name) &&
        !A.ast().Idents.get(Name).hadMacroDefinition() &&
        A.shared<NameOwners>()
                .try_emplace({Function->getBody()->getBeginLoc(), Name},
                             Owner->getBeginLoc())
                .first->second == Owner->getBeginLoc() &&
        OwnNames.insert(Name).second)
      return Name;
  }
}

const Kernel *Rewriter::kernel() const {
  for (const Kernel &K : A.kernels())
    if (K.Definition == asWritten(Function))
      return &K;
  return nullptr;
}

std::string Rewriter::typeName(const ValueDecl *Array, QualType T) const {
  const Type *Element = Array->getType()->getPointeeOrArrayElementType();
  std::string Spelled = A.ast().hasSameUnqualifiedType(QualType(Element, 0), T)
                            ? spelledScalarType(Array)
                            : "";
  // A name from another scope, such as a struct's, may not be known here.
  return Spelled.empty() || isa<FieldDecl>(Array)
             ? T.getCanonicalType().getUnqualifiedType().getAsString(
                   A.ast().getPrintingPolicy())
             : Spelled;
}

std::optional<Way> rewrite(Analysis &A, const FunctionDecl *F, const Stmt *Node,
                           Attempt Try) {
  if (!F || !F->getBody() || isInSystemHeader(F))
    return std::nullopt;
  SmallVector<const FunctionDecl *> Instances = instancesOf(F->getDefinition());
  std::optional<Way> Agreed;
  std::string Assumption;
  std::set<std::string> OpenStrides;
  std::optional<DraftEdit> OfBody;
  std::map<SourceLocation, DraftEdit> Edits;
  for (const FunctionDecl *Instance : Instances) {
    const Stmt *Own = counterpart(Node, Instance);
    Rewriter R(A, Instance);
    if (!Own || R.Code.hasJumps() || !Try(R, Own))
      return std::nullopt;
    if (R.Edit.isUsed()) {
      std::optional<DraftEdit> Made = R.Edit.finish();
      if (!Made || (OfBody && !isSameEdit(*Made, *OfBody)))
        return std::nullopt;
      OfBody = Made;
      R.LaunchEdits.push_back(*Made);
    }
    // A launch in a template, or in a macro's argument, is met several times.
    for (const DraftEdit &E : R.LaunchEdits)
      if (!isSameEdit(Edits.try_emplace(E.Range.getBegin(), E).first->second,
                      E))
        return std::nullopt;
    Agreed = {R.Description};
    Assumption = R.Assumption;
    OpenStrides.merge(R.OpenStrides);
  }
  if (!Agreed)
    return std::nullopt;
  for (const std::string &Stride : OpenStrides)
    Assumption += ", and that " + inQuotes(Stride) + " is not 0";

  const Mentions &Uses = Mentions::of(A);
  for (const FunctionDecl *Instance : Instances)
    if (!knowsAllInstantiations(Instance, Uses) ||
        kernelCodeOf(A, Instance).mayHideStatements(Uses.Text, Instance))
      return std::nullopt;
  auto InOrder = llvm::make_second_range(Edits);
  offerEdits(*Agreed, {InOrder.begin(), InOrder.end()}, "", Assumption);
  return Agreed;
}

std::optional<Way> rewriteKernel(Analysis &A, const Profile &P, uint32_t Site,
                                 Attempt Try) {
  const SourceSite &Source = P.Names->Sites[Site];
  if (Source.Chain || P.Start.ByLibrary)
    return std::nullopt;
  return rewrite(A, P.Start.Kernel, Source.Node, Try);
}

} // namespace warplint
