// The project's files of one translation unit, as written. An AST shows one
// build for one architecture; the text also shows the arms of #if that are off,
// and the names that an error kept out of the AST.
#ifndef WARPLINT_CHECKS_FIXES_PROJECTTEXT_H
#define WARPLINT_CHECKS_FIXES_PROJECTTEXT_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <map>
#include <vector>

namespace clang {
class ASTContext;
class VarDecl;
} // namespace clang

namespace warplint {

class ProjectText {
public:
  /// With \p WholePreamble, the precompiled files are read as well.
  ProjectText(const clang::ASTContext &AST, bool WholePreamble);

  /// Where \p Name stands in code or in a macro's definition.
  llvm::ArrayRef<clang::SourceLocation> spellings(llvm::StringRef Name) const;
  llvm::ArrayRef<clang::SourceLocation>
  spellingsIn(llvm::StringRef Name, clang::SourceRange Range) const;
  /// Those that a build which compiles \p Home might leave out.
  llvm::SmallVector<clang::SourceLocation>
  conditionalSpellings(llvm::StringRef Name, clang::SourceLocation Home) const;
  /// Whether \p V is named in \p Scope under an #if, in an arm that may be off.
  bool isNamedConditionally(const clang::VarDecl *V,
                            clang::SourceRange Scope) const;
  /// The names in \p Range, and those in every definition of the macros among
  /// them, and so on.
  llvm::StringSet<> wordsBehind(clang::SourceRange Range) const;
  bool isMacro(llvm::StringRef Name) const { return Macros.contains(Name); }
  /// The macro whose definition holds \p At; empty if none does.
  llvm::StringRef macroAround(clang::SourceLocation At) const;

  /// Whether a build that compiles \p Home might leave out \p At.
  bool isConditional(clang::SourceLocation At,
                     clang::SourceLocation Home) const;
  /// Whether \p Range might read otherwise in a build that compiles \p Home: it
  /// is under an #if, holds one, or uses a macro that is defined under one.
  bool mayVary(clang::SourceRange Range, clang::SourceLocation Home) const;
  /// Whether a header that was not read, being missing or under an #if that is
  /// off, is included after \p At.
  bool hasUnreadHeaderAfter(clang::SourceLocation At) const;
  /// Whether the file is included twice, so that its text has two meanings.
  bool isReadTwice(clang::SourceLocation At) const;

private:
  struct Word {
    clang::SourceLocation At;
    llvm::StringRef Text;
  };
  void read(clang::FileID File);
  clang::SourceRange inFile(clang::SourceRange Range) const;
  llvm::ArrayRef<unsigned> armsAround(clang::SourceLocation At) const;

  const clang::ASTContext &AST;
  std::vector<Word> Words; ///< By location.
  /// Each list is sorted.
  llvm::StringMap<std::vector<clang::SourceLocation>> Spellings;
  llvm::StringMap<std::vector<clang::SourceRange>> Macros;
  /// The end and the name of each macro, by where it begins.
  std::map<clang::SourceLocation, Word> Definitions;
  /// The arms of #if that hold something, whether they are on or off.
  std::vector<clang::SourceRange> Arms;
  /// The `#include "name"` lines whose file was not read.
  std::vector<Word> Unread;
  llvm::DenseSet<clang::FileID> ReadTwice;
  /// Filled on demand: every kernel and instantiation asks for these again.
  /// A std::vector's elements stay where they are when the map grows.
  mutable llvm::DenseMap<clang::SourceLocation, std::vector<unsigned>>
      ArmsAround;
  mutable llvm::StringMap<std::vector<clang::SourceLocation>> SpellingsInArms;
};

} // namespace warplint

#endif
