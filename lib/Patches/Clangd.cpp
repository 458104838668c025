// Every change to clangd. It loads no plugins and installs no headers, so its
// calls are wrapped, and a few of its declarations are repeated here.
#include "Analysis/EarlierRuns.h"
#include "Commands/ProjectTree.h"
#include "Commands/Toolkit.h"
#include "Patches/ErrorWatch.h"
#include "Patches/Skipping.h"
#include "Patches/Wrap.h"
#include "Scan/Respelling.h"
#include "Support/CheckGlobs.h"
#include "Support/Files.h"

#include "clang-tidy/ClangTidyOptions.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/PrecompiledPreamble.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/JSON.h"

#include <atomic>

using namespace clang;
using tooling::CompilationDatabase;
using tooling::CompileCommand;

namespace warplint {

static bool hasCudaExtension(StringRef File) {
  return File.ends_with(".cu") || File.ends_with(".cuh");
}

// 1. clangd skips the checks that it does not know to be fast.
// Test: editor/findings.test

WARPLINT_WRAP(IsFast, SYMBOL_IS_FAST, std::optional<bool>(StringRef));

std::optional<bool> wrapIsFast(StringRef Check) {
  return Check.starts_with("cuda-") ? true : realIsFast(Check);
}

// 2. The checks are on by default, as they are for the command.
// Test: editor/config.test

using TidyProvider =
    llvm::function_ref<void(tidy::ClangTidyOptions &, StringRef)>;
WARPLINT_WRAP(TidyOptions, SYMBOL_TIDY_OPTIONS,
              tidy::ClangTidyOptions(TidyProvider, StringRef));

tidy::ClangTidyOptions wrapTidyOptions(TidyProvider Provider, StringRef File) {
  tidy::ClangTidyOptions Options = realTidyOptions(Provider, File);
  std::string Checks = Options.Checks.value_or("");
  // There is no provider under --clang-tidy=false.
  Options.Checks = Checks + "," + (Provider ? cudaGlobs(Checks) : "-cuda-*");
  return Options;
}

// 3. A file that the database lacks borrows a neighbour's command. clangd would
// garble nvcc's while adapting it, or lend a C++ file's to a CUDA file.
// Test: editor/findings.test

namespace {
class CudaNeighbours : public CompilationDatabase {
public:
  CudaNeighbours(const CompilationDatabase &Listed,
                 std::unique_ptr<CompilationDatabase> Inferred)
      : Listed(Listed), Inferred(std::move(Inferred)) {
    for (std::string &File : Listed.getAllFiles())
      if (hasCudaExtension(File))
        CudaFiles.push_back(std::move(File));
    llvm::sort(CudaFiles);
  }

  std::vector<CompileCommand>
  getCompileCommands(StringRef File) const override {
    std::vector<CompileCommand> Commands = Inferred->getCompileCommands(File);
    StringRef Lender = Commands.empty() ? "" : StringRef(Commands[0].Heuristic);
    if (!Lender.consume_front("inferred from ") || CudaFiles.empty() ||
        !(hasCudaExtension(File) ||
          (hasCudaExtension(Lender) && isHeader(File))))
      return Commands;
    const std::string &Nearest =
        *std::ranges::max_element(CudaFiles, {}, [&](StringRef Other) {
          return sharedPrefix(Other, File);
        });
    Commands = Listed.getCompileCommands(Nearest);
    for (CompileCommand &Command : Commands)
      Command.Heuristic = "inferred from " + Nearest;
    return Commands;
  }
  std::vector<std::string> getAllFiles() const override {
    return Listed.getAllFiles();
  }
  std::vector<CompileCommand> getAllCompileCommands() const override {
    return Listed.getAllCompileCommands();
  }

private:
  const CompilationDatabase &Listed; ///< Owned by Inferred.
  std::unique_ptr<CompilationDatabase> Inferred;
  std::vector<std::string> CudaFiles;
};
} // namespace

using DatabasePointer = std::unique_ptr<CompilationDatabase>;
WARPLINT_WRAP(Infer, SYMBOL_INFER, DatabasePointer(DatabasePointer));

DatabasePointer wrapInfer(DatabasePointer Listed) {
  const CompilationDatabase &Original = *Listed;
  return std::make_unique<CudaNeighbours>(Original,
                                          realInfer(std::move(Listed)));
}

// 4. A CUDA file's command becomes the one that warplint would run, whether it
// came from a database, the editor or nowhere. Edits in .clangd apply after.
// Test: editor/findings.test

WARPLINT_WRAP(Mangle, SYMBOL_MANGLE,
              void(const void *, CompileCommand &, StringRef));

void wrapMangle(const void *Mangler, CompileCommand &Command, StringRef File) {
  CompileFlags Flags;
  Flags.addCommand(Command.CommandLine, Command.Directory);
  if (Flags.ForcesCuda || hasCudaExtension(File) ||
      hasCudaExtension(Command.Filename)) {
    std::string Toolkit = settleFlags(Flags);
    Command.CommandLine = clangCommand(Flags, Toolkit);
    // Warnings stay off, but .clangd may turn them on.
    llvm::erase(Command.CommandLine, "-w");
    Command.CommandLine.emplace_back(File);
    Command.Filename = File;
  }
  realMangle(Mangler, Command, File);
}

// 5. nvcc's looser spelling is mended, in the open file and its headers.
// And an edit reuses the runs of the kernels that it does not bear on.
// Test: editor/dialect.test, editor/edits.test

/// With a preamble's address, this tells it from one that lay there before.
static std::atomic<uint64_t> PreamblesBuilt;

static IntrusiveRefCntPtr<llvm::vfs::FileSystem>
respelled(IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) {
  static const HostSideSpots None;
  return respelling(std::move(Files), None);
}

WARPLINT_WRAP(
    Prepare, SYMBOL_PREPARE,
    std::unique_ptr<CompilerInstance>(std::unique_ptr<CompilerInvocation>,
                                      const PrecompiledPreamble *,
                                      std::unique_ptr<llvm::MemoryBuffer>,
                                      IntrusiveRefCntPtr<llvm::vfs::FileSystem>,
                                      DiagnosticConsumer &));

std::unique_ptr<CompilerInstance>
wrapPrepare(std::unique_ptr<CompilerInvocation> Invocation,
            const PrecompiledPreamble *Preamble,
            std::unique_ptr<llvm::MemoryBuffer> MainFile,
            IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
            DiagnosticConsumer &Consumer) {
  // Other flags need another preamble. Without one, nothing tells of them.
  EarlierRuns &Kept = EarlierRuns::OfThread;
  Kept.Preamble.reset();
  if (Preamble)
    Kept.Preamble = llvm::hash_combine(Preamble, PreamblesBuilt.load());
  if (Invocation->getLangOpts().CUDA) {
    Files = respelled(std::move(Files));
    if (std::optional<std::string> Text = respell(MainFile->getBuffer()))
      MainFile = llvm::MemoryBuffer::getMemBufferCopy(
          *Text, MainFile->getBufferIdentifier());
  }
  return realPrepare(std::move(Invocation), Preamble, std::move(MainFile),
                     std::move(Files), Consumer);
}

// 6. clangd skips the bodies of functions in headers, kernels and helpers too.
// And at every edit it would review the libraries' functions.
// Test: editor/findings.test, editor/preamble.test

namespace {
class CudaPreamble : public PreambleCallbacks {
public:
  explicit CudaPreamble(PreambleCallbacks &Next) : Next(Next) {}

  bool shouldSkipFunctionBody(Decl *D) override {
    return Next.shouldSkipFunctionBody(D) && maySkipBody(D);
  }

  void BeforeExecute(CompilerInstance &CI) override {
    CI.setASTConsumer(skippingLibraryReview(CI.takeASTConsumer()));
    Next.BeforeExecute(CI);
  }

  void AfterExecute(CompilerInstance &CI) override { Next.AfterExecute(CI); }
  void AfterPCHEmitted(ASTWriter &W) override { Next.AfterPCHEmitted(W); }
  void HandleTopLevelDecl(DeclGroupRef Group) override {
    Next.HandleTopLevelDecl(Group);
  }
  std::unique_ptr<PPCallbacks> createPPCallbacks() override {
    return Next.createPPCallbacks();
  }
  CommentHandler *getCommentHandler() override {
    return Next.getCommentHandler();
  }

private:
  PreambleCallbacks &Next;
};
} // namespace

WARPLINT_WRAP(Preamble, SYMBOL_PREAMBLE, decltype(PrecompiledPreamble::Build));

llvm::ErrorOr<PrecompiledPreamble>
wrapPreamble(const CompilerInvocation &Invocation,
             const llvm::MemoryBuffer *MainFile, PreambleBounds Bounds,
             IntrusiveRefCntPtr<DiagnosticsEngine> Diagnostics,
             IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
             std::shared_ptr<PCHContainerOperations> Containers, bool InMemory,
             StringRef Storage, PreambleCallbacks &Callbacks) {
  CudaPreamble ForCuda(Callbacks);
  bool IsCuda = Invocation.getLangOpts().CUDA;
  if (IsCuda) {
    Files = respelled(std::move(Files));
    watchErrors(*Diagnostics);
  }
  llvm::scope_exit Count([] { ++PreamblesBuilt; });
  return realPreamble(Invocation, MainFile, Bounds, std::move(Diagnostics),
                      std::move(Files), std::move(Containers), InMemory,
                      Storage, IsCuda ? ForCuda : Callbacks);
}

// 7. A minor finding is shown as a hint. clangd takes a remark for a note, so
// the check gives a warning, and the end of its message tells it apart.
// Test: editor/hints.test

WARPLINT_WRAP(Publish, SYMBOL_PUBLISH, llvm::json::Value(const void *));

llvm::json::Value wrapPublish(const void *Diagnostics) {
  constexpr int Hint = 4; // In the Language Server Protocol.
  llvm::json::Value Message = realPublish(Diagnostics);
  for (llvm::json::Value &Each :
       *Message.getAsObject()->getArray("diagnostics"))
    if (llvm::json::Object &Shown = *Each.getAsObject();
        Shown.getString("code").value_or("").starts_with("cuda-") &&
        Shown.getString("message")->split('\n').first.contains(
            "; mending this gains"))
      Shown["severity"] = Hint;
  return Message;
}

} // namespace warplint

// 8. The remote index is left out, since it needs gRPC.
// Test: editor/remote-index.test

namespace clang::clangd {
class SymbolIndex {
public:
  virtual ~SymbolIndex() = default;
};

namespace remote {
std::unique_ptr<SymbolIndex> getClient(llvm::StringRef Address,
                                       llvm::StringRef Root) {
  llvm::errs() << "warplint-clangd has no remote index; ignoring " << Address
               << '\n';
  return nullptr;
}
} // namespace remote
} // namespace clang::clangd
