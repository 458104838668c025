#include "checks/Fixes/Helpers.h"

#include "Scan/RawTokens.h"
#include "checks/Fixes/Mentions.h"
#include "checks/Fixes/Trial.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {
namespace {

/// The start of the line above which a helper of \p F can stand, which is above
/// its comments too. Invalid if there is none.
SourceLocation placeBefore(const FunctionDecl *F) {
  const SourceManager &Sources = F->getASTContext().getSourceManager();
  const Decl *Outermost = F;
  if (F->getDescribedFunctionTemplate())
    Outermost = F->getDescribedFunctionTemplate();
  if (const auto *Linkage =
          dyn_cast<LinkageSpecDecl>(F->getLexicalDeclContext());
      Linkage && !Linkage->hasBraces())
    Outermost = Linkage;
  if (isa<CXXMethodDecl>(F) || F->getLocation().isMacroID() ||
      !F->getLexicalDeclContext()->getRedeclContext()->isFileContext())
    return {};
  auto [File, Offset] =
      Sources.getDecomposedExpansionLoc(Outermost->getBeginLoc());
  StringRef Above = Sources.getBufferData(File).take_front(Offset).rtrim(" \t");
  if (!Above.empty() && !Above.ends_with("\n"))
    return {};
  while (!Above.empty()) {
    StringRef Rest = Above.rtrim("\r\n");
    if (Above.drop_front(Rest.size()).count('\n') > 1)
      break;
    size_t Comment = Rest.ends_with("*/") ? Rest.rfind("/*") : Rest.size();
    size_t Line = Rest.take_front(Comment).rfind('\n') + 1;
    StringRef Text = Rest.drop_front(Line).ltrim();
    if (!Text.starts_with(Rest.ends_with("*/") ? "/*" : "//"))
      break;
    Above = Rest.take_front(Line);
  }
  return Sources.getComposedLoc(File, Above.size());
}

/// Helpers that one edit adds.
struct HelperGroup {
  const FunctionDecl *Before;
  DraftEdit Definitions;
  std::map<std::string, std::string> Names; ///< By Helper::Definition.
};

std::string definitionOf(const Helper &Wanted, StringRef Name) {
  return llvm::join(llvm::split(Wanted.Definition, '@'), Name);
}

class HelperPlacer {
public:
  HelperPlacer(Analysis &A, ArrayRef<const FunctionDecl *> Users)
      : A(A), Users(Users) {}

  std::vector<std::string> run(ArrayRef<const FunctionDecl *> Anchors,
                               ArrayRef<Helper> Wanted,
                               std::vector<DraftEdit> &Edits) {
    // Two edits at one place would exclude each other.
    const FunctionDecl *Before = nullptr;
    for (const FunctionDecl *F : Anchors)
      if ((!Before || (isTaken(Before) && !isTaken(F))) && serves(F) &&
          placeBefore(F).isValid())
        Before = F;
    SourceLocation At = Before ? placeBefore(Before) : SourceLocation();
    HelperGroup New{Before, insertion(At, "")};
    std::vector<std::string> Names;
    for (const Helper &Each : Wanted) {
      if (meetsMacro(Each))
        return {};
      std::string Name = nameOfWritten(Each);
      if (Name.empty())
        Name = nameOfPlanned(Each, Edits);
      if (Name.empty()) {
        Name = New.Names[Each.Definition] = freeName(Each.Name);
        New.Definitions.Text += definitionOf(Each, Name);
      }
      Names.push_back(Name);
    }
    if (New.Names.empty())
      return Names;
    if (At.isInvalid() || !addEdit(New.Definitions, Edits))
      return {};
    Planned.push_back(std::move(New));
    return Names;
  }

private:
  /// Whether all users see \p D, and so what stands just before it.
  bool serves(const Decl *D) const {
    return llvm::all_of(Users, [&](const FunctionDecl *User) {
      SourceLocation At = D->getLocation(), Use = User->getLocation();
      return Sources.isWrittenInSameFile(At, Use) && At <= Use &&
             D->getLexicalDeclContext()->getRedeclContext()->Encloses(
                 User->getDeclContext()->getRedeclContext()) &&
             !Text.isConditional(At, Use);
    });
  }

  bool isTaken(const FunctionDecl *Anchor) const {
    return llvm::any_of(Planned, [&](const HelperGroup &Group) {
      return Group.Before == Anchor;
    });
  }

  bool meetsMacro(const Helper &Wanted) const {
    return llvm::any_of(rawTokens(Wanted.Definition), [&](StringRef Word) {
      return !Word.starts_with("__") && Text.isMacro(Word);
    });
  }

  /// Of the helper that an earlier run has added; empty if none has.
  std::string nameOfWritten(const Helper &Wanted) const {
    DeclarationName Name = &A.ast().Idents.get(Wanted.Name);
    for (const DeclContext *Scope = Users.front()->getDeclContext(); Scope;
         Scope = Scope->getParent())
      for (const NamedDecl *D : Scope->getRedeclContext()->lookup(Name)) {
        if (D->getLocation().isMacroID() || !serves(D))
          return "";
        StringRef Written =
            textOf(Sources.getExpansionRange(D->getSourceRange()), A.ast());
        return Written.ends_with("}") &&
                       StringRef(definitionOf(Wanted, Wanted.Name))
                           .contains(Written)
                   ? Wanted.Name
                   : "";
      }
    return "";
  }

  /// Of the helper that another fix adds; empty if none does.
  std::string nameOfPlanned(const Helper &Wanted,
                            std::vector<DraftEdit> &Edits) const {
    for (const HelperGroup &Group : Planned)
      if (Group.Names.contains(Wanted.Definition) && serves(Group.Before) &&
          addEdit(Group.Definitions, Edits))
        return Group.Names.at(Wanted.Definition);
    return "";
  }

  std::string freeName(const std::string &Wanted) const {
    auto IsTaken = [&](const std::string &Name) {
      DeclarationName Global = &A.ast().Idents.get(Name);
      return !Text.spellings(Name).empty() ||
             !A.ast().getTranslationUnitDecl()->lookup(Global).empty() ||
             llvm::any_of(Planned, [&](const HelperGroup &Group) {
               return llvm::is_contained(llvm::make_second_range(Group.Names),
                                         Name);
             });
    };
    std::string Name = Wanted;
    for (unsigned Number = 2; IsTaken(Name); ++Number)
      Name = Wanted + std::to_string(Number);
    return Name;
  }

  Analysis &A;
  const ArrayRef<const FunctionDecl *> Users;
  const SourceManager &Sources = A.ast().getSourceManager();
  const ProjectText &Text = Mentions::of(A).Text;
  std::vector<HelperGroup> &Planned = A.shared<std::vector<HelperGroup>>();
};

} // namespace

std::vector<std::string> declareHelpers(Analysis &A,
                                        ArrayRef<const FunctionDecl *> Users,
                                        ArrayRef<const FunctionDecl *> Anchors,
                                        ArrayRef<Helper> Wanted,
                                        std::vector<DraftEdit> &Edits) {
  if (Users.empty())
    return {};
  return HelperPlacer(A, Users).run(Anchors, Wanted, Edits);
}

} // namespace warplint
