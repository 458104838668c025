#include "checks/Fixes/KernelCode.h"

#include "Program/Index.h"
#include "Program/Syntax.h"
#include "checks/Fixes/BuiltinIndex.h"
#include "checks/Fixes/Libraries.h"
#include "checks/Fixes/OtherBuilds.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {
namespace {

bool hasConditionalDirective(StringRef Text) {
  return llvm::any_of(llvm::split(Text, '\n'), [](StringRef Line) {
    Line = Line.ltrim();
    return Line.consume_front("#") && (Line.ltrim().starts_with("if") ||
                                       Line.ltrim().starts_with("include"));
  });
}

/// Whether \p Word, at \p At, calls a function that may be the project's own.
bool mayCallProject(StringRef Word, SourceLocation At, const ProjectText &Text,
                    ASTContext &AST) {
  IdentifierInfo &Name = AST.Idents.get(Word);
  if (Text.isMacro(Word) || Name.isKeyword(AST.getLangOpts()))
    return false;
  std::optional<Token> Next =
      Lexer::findNextToken(At, AST.getSourceManager(), AST.getLangOpts());
  DeclContext::lookup_result Known =
      AST.getTranslationUnitDecl()->lookup(&Name);
  return Next && Next->isOneOf(tok::l_paren, tok::less) &&
         (Known.empty() || !llvm::all_of(Known, [](const Decl *D) {
            return isInSystemHeader(D);
          }));
}

/// Whether every build sees the statements of \p F that this one does.
bool isSeenWhole(const FunctionDecl *F, const ProjectText &Text) {
  const SourceManager &Sources = F->getASTContext().getSourceManager();
  CharSourceRange Range =
      Sources.getExpansionRange(F->getBody()->getSourceRange());
  bool IsSeen = !Text.isReadTwice(F->getLocation()) &&
                !hasConditionalDirective(Lexer::getSourceText(
                    Range, Sources, F->getASTContext().getLangOpts()));
  llvm::StringSet<> Variables, Locals;
  llvm::DenseSet<SourceLocation> InTree;
  for (const ParmVarDecl *P : F->parameters())
    Variables.insert(P->getName());
  forEachNode(F->getBody(), [&](const Stmt *S) {
    auto Note = [&](SourceLocation At) {
      InTree.insert(Sources.getSpellingLoc(At));
    };
    if (const MSPropertyRefExpr *Property = builtinPropertyIn(S))
      Note(Property->getMemberLoc());
    else if (isa<DeclRefExpr, MemberExpr>(S))
      Note(cast<Expr>(S)->getExprLoc());
    else if (const auto *If = dyn_cast<IfStmt>(S))
      IsSeen &= !If->isConstexpr();
    else if (const auto *Declares = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declares->decls())
        if (const auto *V = dyn_cast<VarDecl>(D)) {
          Note(V->getLocation());
          if (!V->isUsableInConstantExpressions(F->getASTContext()))
            Locals.insert(V->getName());
        }
  });

  llvm::StringSet<> Behind = Text.wordsBehind(Range.getAsRange());
  for (StringRef Word : Behind.keys()) {
    bool IsIntrinsic = Word.starts_with("__") && !Word.ends_with("__");
    bool Acts = Locals.contains(Word) || Word.starts_with("atomic") ||
                IsIntrinsic || Word.ends_with("Idx") ||
                llvm::is_contained({"return", "break", "continue", "goto",
                                    "asm", "__asm__", "volatile", "__shared__",
                                    "blockDim", "gridDim"},
                                   Word);
    bool IsVariable = Locals.contains(Word) || Variables.contains(Word);
    // As in the argument of a macro that this build defines as nothing.
    for (SourceLocation At : Text.spellingsIn(Word, Range.getAsRange()))
      IsSeen &=
          !IsVariable || InTree.contains(At) || !Text.macroAround(At).empty();
    for (SourceLocation At : Text.conditionalSpellings(Word, F->getLocation()))
      if (!Range.getAsRange().fullyContains(At) &&
          (Acts || mayCallProject(Word, At, Text, F->getASTContext())))
        IsSeen &= !Behind.contains(Text.macroAround(At));
  }
  return IsSeen;
}

} // namespace

bool KernelCode::mayHideStatements(const ProjectText &Text,
                                   const Decl *Home) const {
  return llvm::any_of(Functions, [&](const FunctionDecl *F) {
    return mayHaveRival(Text, F, Home) || !isSeenWhole(F, Text);
  });
}

bool KernelCode::variesByBuild(const ProjectText &Text,
                               const Decl *Home) const {
  std::vector<const Decl *> All(Functions.begin(), Functions.end());
  return warplint::variesByBuild(Text, All, Home);
}

const KernelCode &kernelCodeOf(Analysis &A, const FunctionDecl *Kernel) {
  auto [Known, New] =
      A.shared<std::map<const FunctionDecl *, KernelCode>>().try_emplace(
          Kernel);
  KernelCode &Code = Known->second;
  if (!New)
    return Code;
  auto Note = [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    Code.IsComplete &=
        !isa<RecoveryExpr>(S) &&
        (!Call || Call->getDirectCallee() || Call->isTypeDependent());
    // As in `.shared .b8 more[64];`. An instruction has no space there.
    if (const auto *Assembly = dyn_cast<GCCAsmStmt>(S))
      Code.IsComplete &=
          !StringRef(Assembly->getAsmString()).contains(".shared .");
    const ValueDecl *Named = namedBy(S);
    if (const auto *V = dyn_cast_if_present<VarDecl>(Named);
        V && V->hasAttr<CUDASharedAttr>())
      Code.Shared.insert(V);
    const auto *F = dyn_cast_if_present<FunctionDecl>(Named);
    if (!F || F->isTrivial())
      return;
    if (isInLibrary(F))
      Code.LibraryCalls.insert(F);
    // Another file may override a virtual function.
    else if (const auto *Method = dyn_cast<CXXMethodDecl>(F);
             (Method && Method->isVirtual()) ||
             (!F->isDefined() && !F->isDefaulted()))
      Code.IsComplete = false;
  };
  for (const FunctionDecl *F : A.program().reachableFrom(Kernel))
    if (!isInLibrary(F) && F->hasBody()) {
      Code.Functions.push_back(F->getDefinition());
      forEachNodeOf(F->getDefinition(), Note);
    }
  return Code;
}

} // namespace warplint
