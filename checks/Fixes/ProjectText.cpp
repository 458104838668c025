#include "checks/Fixes/ProjectText.h"

#include "Program/UserCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace warplint {
namespace {

/// The tokens of a line, with the lines that backslashes join to it.
using Line = SmallVector<Token, 16>;

StringRef wordAt(const Line &L, size_t Index) {
  return Index < L.size() && L[Index].is(tok::raw_identifier)
             ? L[Index].getRawIdentifier()
             : "";
}

StringRef directiveOf(const Line &L) {
  return L.front().is(tok::hash) ? wordAt(L, 1) : "";
}

/// The name, if all that a condition asks is whether that macro is defined.
StringRef testedMacro(const Line &L) {
  StringRef Name;
  for (size_t I = 2; I < L.size(); ++I) {
    if (wordAt(L, I) == "defined" ||
        L[I].isOneOf(tok::exclaim, tok::l_paren, tok::r_paren))
      continue;
    if (!Name.empty() || wordAt(L, I).empty())
      return "";
    Name = wordAt(L, I);
  }
  return Name;
}

/// An #if that is open at the line being read.
struct Conditional {
  SourceLocation ArmBegin;
  StringRef Tested;
  /// It is an include guard or a default: `#ifndef X`, then `#define X`.
  bool DefinesItself = false;
  bool HoldsText = false;

  /// Every CUDA compiler takes the same arm of these.
  bool isSettled() const {
    return Tested == "__CUDACC__" || Tested == "__NVCC__" ||
           Tested == "__cplusplus";
  }
};

bool contains(SourceRange Range, SourceLocation At) {
  return Range.getBegin() <= At && At <= Range.getEnd();
}

} // namespace

ProjectText::ProjectText(const ASTContext &AST, bool WholePreamble) : AST(AST) {
  const SourceManager &Sources = AST.getSourceManager();
  llvm::DenseMap<const FileEntry *, FileID> FirstReading;
  for (FileID File : userFilesOf(
           AST, WholePreamble || Sources.getPreambleFileID().isValid())) {
    // The editor's preamble is the start of the main file over again.
    const FileEntry *OnDisk = Sources.getFileEntryForID(File);
    if (!OnDisk || File == Sources.getPreambleFileID())
      continue;
    if (auto [First, New] = FirstReading.try_emplace(OnDisk, File); !New) {
      ReadTwice.insert(First->second);
      ReadTwice.insert(File);
    }
    read(File);
  }
  std::ranges::sort(Words, std::less(), &Word::At);
  for (const Word &Each : Words)
    Spellings[Each.Text].push_back(Each.At);

  SmallVector<OptionalFileEntryRef> Opened;
  Sources.getFileManager().GetUniqueIDMapping(Opened);
  llvm::StringSet<> Names;
  for (OptionalFileEntryRef File : Opened)
    if (File)
      Names.insert(llvm::sys::path::filename(File->getName()));
  llvm::erase_if(Unread, [&](const Word &Include) {
    return Names.contains(llvm::sys::path::filename(Include.Text.trim('"')));
  });
}

void ProjectText::read(FileID File) {
  const SourceManager &Sources = AST.getSourceManager();
  // What a C file includes is C, which neither launches nor instantiates.
  bool IsC = Sources.getFileEntryRefForID(File)->getName().ends_with(".c");
  std::vector<Conditional> Open;
  auto CloseArm = [&](SourceLocation End) {
    if (Open.back().HoldsText && !Open.back().isSettled())
      Arms.emplace_back(Open.back().ArmBegin, End);
  };
  auto Take = [&](const Line &L) {
    StringRef Directive = directiveOf(L);
    SourceLocation Begin = L.front().getLocation();
    if (Directive.starts_with("if")) {
      Open.push_back({Begin, testedMacro(L)});
    } else if (Directive.starts_with("el") && !Open.empty()) {
      CloseArm(Begin);
      Open.back() = {Begin, Open.back().isSettled() ? Open.back().Tested : ""};
    } else if (Directive == "endif" && !Open.empty()) {
      if (!Open.back().DefinesItself)
        CloseArm(Begin);
      Open.pop_back();
    } else if (!llvm::is_contained({"pragma", "error", "warning"}, Directive)) {
      if (Directive == "define" || Directive == "undef") {
        Macros[wordAt(L, 2)].emplace_back(Begin, L.back().getLocation());
        Definitions[Begin] = {L.back().getLocation(), wordAt(L, 2)};
      }
      if (Directive == "define" && !Open.empty())
        Open.back().DefinesItself |= Open.back().Tested == wordAt(L, 2);
      if (Directive == "include" && L.back().is(tok::string_literal) && !IsC)
        Unread.push_back(
            {Begin, {L.back().getLiteralData(), L.back().getLength()}});
      for (Conditional &Around : Open)
        Around.HoldsText = true;
      for (size_t I = 0; I < L.size() && Directive != "include"; ++I)
        if (StringRef Text = wordAt(L, I); !Text.empty())
          Words.push_back({L[I].getLocation(), Text});
    }
  };

  Lexer Raw(File, Sources.getBufferOrFake(File), Sources, AST.getLangOpts());
  Line Current;
  for (Token Next;; Current.push_back(Next)) {
    Raw.LexFromRawLexer(Next);
    if (!Current.empty() && (Next.isAtStartOfLine() || Next.is(tok::eof)))
      Take(std::exchange(Current, {}));
    if (Next.is(tok::eof))
      return;
  }
}

SourceRange ProjectText::inFile(SourceRange Range) const {
  return AST.getSourceManager().getExpansionRange(Range).getAsRange();
}

ArrayRef<SourceLocation> ProjectText::spellings(StringRef Name) const {
  auto Found = Spellings.find(Name);
  return Found == Spellings.end() ? ArrayRef<SourceLocation>()
                                  : ArrayRef(Found->second);
}

ArrayRef<SourceLocation> ProjectText::spellingsIn(StringRef Name,
                                                  SourceRange Range) const {
  ArrayRef<SourceLocation> All = spellings(Name);
  const SourceLocation *First = llvm::lower_bound(All, Range.getBegin());
  return {First, std::upper_bound(First, All.end(), Range.getEnd())};
}

SmallVector<SourceLocation>
ProjectText::conditionalSpellings(StringRef Name, SourceLocation Home) const {
  auto [InArms, New] = SpellingsInArms.try_emplace(Name);
  if (New)
    llvm::copy_if(spellings(Name), std::back_inserter(InArms->second),
                  [&](SourceLocation At) { return !armsAround(At).empty(); });
  return llvm::filter_to_vector(InArms->second, [&](SourceLocation At) {
    return isConditional(At, Home);
  });
}

bool ProjectText::isNamedConditionally(const VarDecl *V,
                                       SourceRange Scope) const {
  return llvm::any_of(spellingsIn(V->getName(), Scope), [&](SourceLocation At) {
    return isConditional(At, V->getLocation());
  });
}

llvm::StringSet<> ProjectText::wordsBehind(SourceRange Range) const {
  llvm::StringSet<> Found;
  for (SmallVector<SourceRange> Rest{inFile(Range)}; !Rest.empty();) {
    SourceRange Next = Rest.pop_back_val();
    for (auto W = std::ranges::lower_bound(Words, Next.getBegin(), std::less(),
                                           &Word::At);
         W != Words.end() && W->At <= Next.getEnd(); ++W)
      if (auto Macro = Macros.find(W->Text);
          Found.insert(W->Text).second && Macro != Macros.end())
        llvm::append_range(Rest, Macro->second);
  }
  return Found;
}

StringRef ProjectText::macroAround(SourceLocation At) const {
  auto After = Definitions.upper_bound(At);
  if (After == Definitions.begin())
    return "";
  const Word &Last = std::prev(After)->second;
  return At <= Last.At ? Last.Text : "";
}

/// The indices of the arms that hold \p At, or an #include that leads to it.
ArrayRef<unsigned> ProjectText::armsAround(SourceLocation At) const {
  auto [Known, New] = ArmsAround.try_emplace(At);
  if (!New)
    return Known->second;
  const SourceManager &Sources = AST.getSourceManager();
  for (At = Sources.getExpansionLoc(At); At.isValid();
       At = Sources.getIncludeLoc(Sources.getFileID(At)))
    for (auto [Index, Arm] : llvm::enumerate(Arms))
      if (contains(Arm, At))
        Known->second.push_back(Index);
  return Known->second;
}

bool ProjectText::isConditional(SourceLocation At, SourceLocation Home) const {
  return llvm::any_of(armsAround(At), [&](unsigned Arm) {
    return !llvm::is_contained(armsAround(Home), Arm);
  });
}

bool ProjectText::mayVary(SourceRange Range, SourceLocation Home) const {
  if (Range.isInvalid())
    return false;
  Range = inFile(Range);
  if (isConditional(Range.getBegin(), Home) ||
      llvm::any_of(Arms, [&](SourceRange Arm) {
        return contains(Range, Arm.getBegin());
      }))
    return true;
  for (const auto &Entry : wordsBehind(Range)) {
    // The toolkit's own ways to tell architectures apart.
    for (StringRef Prefix : {"__CUDA_ARCH", "NV_IF_", "NV_DISPATCH_TARGET"})
      if (Entry.getKey().starts_with(Prefix))
        return true;
    for (SourceRange Definition : Macros.lookup(Entry.getKey()))
      if (isConditional(Definition.getBegin(), Home))
        return true;
  }
  return false;
}

bool ProjectText::hasUnreadHeaderAfter(SourceLocation At) const {
  return llvm::any_of(Unread, [&](const Word &Include) {
    return AST.getSourceManager().isBeforeInTranslationUnit(At, Include.At);
  });
}

bool ProjectText::isReadTwice(SourceLocation At) const {
  const SourceManager &Sources = AST.getSourceManager();
  return ReadTwice.contains(Sources.getFileID(Sources.getExpansionLoc(At)));
}

} // namespace warplint
