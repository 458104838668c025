#include "Program/Listing.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {

/// From brace to brace. Empty unless both are written in the main file.
static StringRef bodyText(const FunctionDecl *F) {
  const SourceManager &Sources = F->getASTContext().getSourceManager();
  const auto *Body = dyn_cast_if_present<CompoundStmt>(F->getBody());
  if (!Body || !Sources.isWrittenInMainFile(Body->getLBracLoc()) ||
      !Sources.isWrittenInMainFile(Body->getRBracLoc()))
    return {};
  return Sources.getBufferData(Sources.getMainFileID())
      .slice(Sources.getFileOffset(Body->getLBracLoc()),
             Sources.getFileOffset(Body->getRBracLoc()));
}

/// Whether a directive in \p Body, such as #define or an #if that it does not
/// close, may have an effect outside it.
static bool hasLastingDirective(StringRef Body) {
  int OpenIfs = 0;
  for (StringRef Directive : llvm::drop_begin(llvm::split(Body, '#'))) {
    Directive = Directive.ltrim();
    if (Directive.starts_with("if"))
      ++OpenIfs;
    else if (OpenIfs && Directive.starts_with("endif"))
      --OpenIfs;
    else if (!(OpenIfs && Directive.starts_with("el")) &&
             !Directive.starts_with("pragma unroll"))
      return true;
  }
  return OpenIfs > 0;
}

/// Whether the body of \p F can bear on code that does not call it: through a
/// constant, a type or a directive.
static bool mayBearOnOthers(const FunctionDecl *F, StringRef Body) {
  return F->isConstexpr() ||
         F->getDeclaredReturnType()->getContainedDeducedType() ||
         llvm::any_of(F->decls(), llvm::IsaPred<TagDecl>) ||
         hasLastingDirective(Body);
}

uint64_t Lister::hashSurroundings() {
  const SourceManager &Sources = Facts.AST.getSourceManager();
  std::map<const char *, const char *> LeftOut; // The bodies' ends.
  for (const FunctionDecl *F : llvm::concat<const FunctionDecl *const>(
           Facts.Code.Kernels, Facts.Code.HostFunctions,
           Facts.Code.DeviceFunctions)) {
    F = asWritten(F);
    if (F->isFromASTFile())
      continue;
    if (StringRef Body = bodyText(F); !Body.empty() &&
                                      !LeftOut.contains(Body.begin()) &&
                                      !mayBearOnOthers(F, Body))
      LeftOut[Body.begin()] = Body.end();
  }

  std::vector<llvm::stable_hash> Pieces;
  StringRef Main = Sources.getBufferData(Sources.getMainFileID());
  // It may size a type, and unlike __LINE__ it leaves no text behind.
  if (Main.contains("__builtin_LINE"))
    LeftOut.clear();
  const char *From = Main.begin();
  for (auto [Begin, End] : LeftOut)
    if (Begin >= From) {
      Pieces.push_back(llvm::xxh3_64bits(StringRef(From, Begin - From)));
      From = End;
    }
  Pieces.push_back(llvm::xxh3_64bits(StringRef(From, Main.end() - From)));
  // These include the buffer in which Clang spells each __LINE__ and
  // __COUNTER__, whose values an edit anywhere above may shift.
  for (unsigned I = 1; I < Sources.local_sloc_entry_size(); ++I)
    if (const SrcMgr::SLocEntry &File = Sources.getLocalSLocEntry(I);
        File.isFile())
      if (StringRef Text =
              File.getFile().getContentCache().getBufferDataIfLoaded().value_or(
                  "");
          Text.data() != Main.data())
        Pieces.push_back(llvm::xxh3_64bits(Text));
  return llvm::stable_hash_combine(Pieces);
}

uint64_t Lister::hashHostFunctions() {
  std::vector<llvm::stable_hash> Bodies;
  for (const FunctionDecl *F : Facts.Code.HostFunctions)
    Bodies.push_back(F->isFromASTFile() ? 0 : llvm::xxh3_64bits(bodyText(F)));
  return llvm::stable_hash_combine(Bodies);
}

const Lister::Entry &Lister::entryOf(const ValueDecl *D) {
  auto [Known, New] = Entries.try_emplace(D);
  Entry &Made = Known->second;
  if (!New)
    return Made;
  const SourceManager &Sources = Facts.AST.getSourceManager();
  std::vector<const void *> Nodes;
  // The text does not tell all: after an error, Clang may leave code out.
  std::vector<llvm::stable_hash> Traits;
  auto AddDecl = [&](const Decl *Named) {
    llvm::append_values(Nodes, Named, Named->getCanonicalDecl());
    if (const auto *Constant = dyn_cast<EnumConstantDecl>(Named))
      Traits.push_back(Constant->getInitVal().getLimitedValue());
    // An instantiation's printed name rounds the floats in such an argument.
    if (const auto *Argument = dyn_cast<TemplateParamObjectDecl>(Named)) {
      llvm::FoldingSetNodeID Exact;
      Argument->getValue().Profile(Exact);
      Traits.push_back(Exact.computeStableHash());
    }
    const auto *V = dyn_cast<VarDecl>(Named);
    if (!V || V->hasLocalStorage())
      return;
    Made.Uses.insert(V);
    // An extern array may repeat a declaration in an earlier function.
    llvm::append_values(Traits, V->isCanonicalDecl(), V->getMaxAlignment());
  };
  auto AddNode = [&](const Stmt *S) {
    Nodes.push_back(S);
    Traits.push_back(S->getStmtClass());
    if (const auto *Declares = dyn_cast<DeclStmt>(S)) {
      llvm::for_each(Declares->decls(), AddDecl);
    } else if (const ValueDecl *Named = namedBy(S)) {
      AddDecl(Named);
      if (const auto *F = dyn_cast<FunctionDecl>(Named)) {
        F = F->getDefinition() ? F->getDefinition() : F;
        Nodes.push_back(F);
        if (!isKernel(F))
          Made.Uses.insert(F);
      }
    } else if (isa<SourceLocExpr>(S)) { // __builtin_LINE() moves with edits.
      Traits.push_back(Sources.getExpansionLineNumber(D->getEndLoc()));
    }
  };

  AddDecl(D);
  if (const auto *F = dyn_cast<FunctionDecl>(D); !F) {
    forEachNode(cast<VarDecl>(D)->getAnyInitializer(), AddNode);
  } else if (!isInSystemHeader(F) || Facts.calleeOf(F).Definition) {
    llvm::for_each(F->parameters(), AddDecl);
    forEachNodeOf(F, AddNode);
    Traits.push_back(llvm::xxh3_64bits(bodyText(F)));
    // It also calls what it does not name, such as destructors.
    for (const FunctionDecl *Called : Facts.Code.referencesOf(F).Functions)
      if (!isKernel(Called))
        Made.Uses.insert(Called);
  }
  Traits.push_back(Nodes.size());
  Made.Own = std::make_shared<CodeListing>(llvm::stable_hash_combine(Traits),
                                           std::move(Nodes));
  return Made;
}

CodeListings Lister::reachableFrom(ArrayRef<const FunctionDecl *> Roots) {
  CodeListings All;
  llvm::SetVector<const ValueDecl *> Reached;
  Reached.insert_range(Roots);
  while (All.size() < Reached.size()) {
    const Entry &Next = entryOf(Reached[All.size()]);
    All.push_back(Next.Own);
    Reached.insert_range(Next.Uses);
  }
  return All;
}

} // namespace warplint
