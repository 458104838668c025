#include "Program/UserCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;

namespace warplint {

static FileID fileAt(SourceLocation::UIntTy Offset,
                     const SourceManager &Sources) {
  return Sources.getFileID(SourceLocation::getFromRawEncoding(Offset));
}

/// Clang would load each entry of the table to say what it is, and nearly all
/// are expansions of the libraries' macros. So the records are looked at here.
/// Their fields are those of ASTWriter::WriteSourceManagerBlock.
static std::vector<FileID> precompiledUserFiles(const ASTContext &AST) {
  enum Field { Offset, IncludedAt, Characteristic };
  std::vector<FileID> Files;
  auto *Reader = dynamic_cast<ASTReader *>(AST.getExternalSource());
  if (!Reader)
    return Files;
  for (const serialization::ModuleFile &Header : Reader->getModuleManager()) {
    llvm::BitstreamCursor Cursor = Header.SLocEntryCursor;
    unsigned OfExpansions = 0; // The abbreviation that they are written with.
    SmallVector<uint64_t> Record;
    for (uint32_t Bit :
         ArrayRef(Header.SLocEntryOffsets, Header.LocalNumSLocEntries)) {
      cantFail(Cursor.JumpToBit(Header.SLocEntryOffsetsBase + Bit));
      unsigned Abbreviation = cantFail(Cursor.ReadCode());
      if (Abbreviation == OfExpansions)
        continue;
      Record.clear();
      StringRef Blob;
      unsigned Kind = cantFail(Cursor.readRecord(Abbreviation, Record, &Blob));
      if (Kind == serialization::SM_SLOC_EXPANSION_ENTRY)
        OfExpansions = Abbreviation;
      else if (Kind == serialization::SM_SLOC_FILE_ENTRY &&
               Record[Characteristic] == SrcMgr::C_User)
        Files.push_back(fileAt(Header.SLocEntryBaseOffset + Record[Offset],
                               AST.getSourceManager()));
    }
  }
  return Files;
}

std::vector<FileID> userFilesOf(const ASTContext &AST, bool WholePreamble) {
  const SourceManager &Sources = AST.getSourceManager();
  std::vector<FileID> Files;
  for (unsigned I = 1; I < Sources.local_sloc_entry_size(); ++I)
    if (const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
        Entry.isFile() &&
        Entry.getFile().getFileCharacteristic() == SrcMgr::C_User)
      Files.push_back(fileAt(Entry.getOffset(), Sources));
  if (WholePreamble)
    llvm::append_range(Files, precompiledUserFiles(AST));
  return Files;
}

/// A file's list of declarations also has the parts of its templates, and what
/// they were instantiated to.
static bool standsAtTopLevel(const Decl *D) {
  if (!D->getLexicalDeclContext()->isTranslationUnit() ||
      D->isTemplateParameter() || D->getDescribedTemplate())
    return false;
  if (const auto *F = dyn_cast<FunctionDecl>(D))
    return !F->isTemplateInstantiation();
  const auto *Class = dyn_cast<CXXRecordDecl>(D);
  const auto *V = dyn_cast<VarDecl>(D);
  return (Class ? Class->getTemplateSpecializationKind()
          : V   ? V->getTemplateSpecializationKind()
                : TSK_Undeclared) != TSK_ImplicitInstantiation;
}

std::vector<const Decl *> topLevelOf(const ASTContext &AST,
                                     bool WholePreamble) {
  const SourceManager &Sources = AST.getSourceManager();
  SmallVector<Decl *> Loaded;
  if (WholePreamble)
    for (FileID File : precompiledUserFiles(AST))
      AST.getExternalSource()->FindFileRegionDecls(
          File, 0, Sources.getFileIDSize(File), Loaded);
  std::vector<const Decl *> All;
  llvm::copy_if(Loaded, std::back_inserter(All), standsAtTopLevel);
  std::ranges::sort(All, [&](const Decl *A, const Decl *B) {
    return Sources.isBeforeInTranslationUnit(A->getLocation(),
                                             B->getLocation());
  });
  for (const Decl *D : AST.getTranslationUnitDecl()->noload_decls())
    if (!WholePreamble || !D->isFromASTFile())
      All.push_back(D);
  return All;
}

} // namespace warplint
