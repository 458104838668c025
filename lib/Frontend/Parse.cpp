#include "Frontend/Parse.h"

#include "Patches/Errors.h"
#include "Patches/Linking.h"
#include "Patches/Skipping.h"

#include "clang/AST/ASTContext.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {
namespace {

class ErrorCollector : public DiagnosticConsumer {
public:
  explicit ErrorCollector(ParseLog &Log) : Log(Log) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error || isHarmlessError(Info.getID()))
      return;
    SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    Log.Errors.push_back({Info.getLocation(), std::string(Text)});
    if (!Log.Fatal &&
        (Level == DiagnosticsEngine::Fatal || losesText(Info.getID())))
      Log.Fatal = Log.Errors.back();
  }

private:
  ParseLog &Log;
};

/// Reads the precompiled header straight from the disk: it is no source to be
/// respelled, and hashing it would cost a tenth of the parse.
class WithPrecompiled : public llvm::vfs::ProxyFileSystem {
public:
  explicit WithPrecompiled(const ParseRequest &Request)
      : ProxyFileSystem(Request.FS), Precompiled(Request.Precompiled) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &Path) override {
    return Path.str() == Precompiled
               ? llvm::vfs::getRealFileSystem()->openFileForRead(Path)
               : ProxyFileSystem::openFileForRead(Path);
  }

private:
  std::string Precompiled;
};

using MakeConsumer =
    llvm::function_ref<std::unique_ptr<ASTConsumer>(CompilerInstance &)>;

class Action : public ASTFrontendAction {
public:
  Action(ParseLog &Log, TranslationUnitKind Kind, MakeConsumer Make)
      : Log(Log), Kind(Kind), Make(Make) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    watchPreprocessor(Compiler.getPreprocessor(), Log);
    // Clang would name a lambda's type by the path of its file.
    PrintingPolicy Policy = Compiler.getASTContext().getPrintingPolicy();
    Policy.AnonymousTagLocations = false;
    Compiler.getASTContext().setPrintingPolicy(Policy);
    return Make(Compiler);
  }
  TranslationUnitKind getTranslationUnitKind() override { return Kind; }

private:
  ParseLog &Log;
  TranslationUnitKind Kind;
  MakeConsumer Make;
};

void run(const ParseRequest &Request, ParseLog &Log, TranslationUnitKind Kind,
         MakeConsumer Make) {
  ErrorCollector Collector(Log);
  DiagnosticOptions DriverOptions;
  std::vector<const char *> Arguments;
  Arguments.reserve(Request.Command.size() + 1);
  for (const std::string &Argument : Request.Command)
    Arguments.push_back(Argument.c_str());
  Arguments.push_back(Request.File.c_str());
  std::shared_ptr<CompilerInvocation> Invocation =
      createInvocation(Arguments, {CompilerInstance::createDiagnostics(
                                       *Request.FS, DriverOptions, &Collector,
                                       /*ShouldOwnClient=*/false),
                                   Request.FS});
  if (!Invocation || !Log.Errors.empty())
    return;

  Invocation->getDiagnosticOpts().ShowCarets =
      false; // No "2 errors generated".
  FrontendOptions &Frontend = Invocation->getFrontendOpts();
  Frontend.SkipFunctionBodies = Request.SkipsBodies;
  Frontend.DisableFree = false;
  Invocation->getLangOpts().CompilingPCH = Kind == TU_Prefix;
  // The user's templates wait for the end of each file, which may overload what
  // they call.
  Invocation->getLangOpts().PCHInstantiateTemplates = Request.IsLibrary;
  PreprocessorOptions &Preprocessing = Invocation->getPreprocessorOpts();
  Preprocessing.ImplicitPCHInclude = Request.Precompiled;
  Preprocessing.DisablePCHOrModuleValidation =
      DisableValidationForModuleKind::PCH;
  Preprocessing.AllowPCHWithCompilerErrors = true;
  Preprocessing.WriteCommentListToPCH = false;
  if (Request.HasProjectMacros)
    Preprocessing.Macros.clear();
  if (!Request.Lenders.empty()) {
    // They follow the prelude, and precede the file's own forced includes.
    const char *Name = "/<lenders>";
    Preprocessing.Includes.emplace(Preprocessing.Includes.begin() + 1, Name);
    Preprocessing.addRemappedFile(
        Name, llvm::MemoryBuffer::getMemBuffer(Request.Lenders).release());
  }

  CompilerInstance Compiler(std::move(Invocation));
  Compiler.setVirtualFileSystem(
      llvm::makeIntrusiveRefCnt<WithPrecompiled>(Request));
  Compiler.createDiagnostics(&Collector, /*ShouldOwnClient=*/false);
  Action Parser(Log, Kind, Make);
  Hurry Haste;
  llvm::SaveAndRestore Applies(Hurry::Current,
                               Request.SkipsBodies ? &Haste : nullptr);
  Compiler.ExecuteAction(Parser);
}

/// Keeps what is met in the lenders out of \p Log.
void setLendersApart(CompilerInstance &Compiler, ParseLog &Log) {
  separateSources(Compiler, [&Log, Before = Log](ArrayRef<const Decl *> Lent) {
    ParseLog Met = std::exchange(Log, Before);
    Log.Errors = std::move(Met.Errors);
    Log.Fatal = std::move(Met.Fatal);
    Log.MissingHeaders = std::move(Met.MissingHeaders);
    Log.Borrowed = std::move(Met.Borrowed);
    Log.Borrowed.insert_range(Lent);
  });
}

class Visitor : public ASTConsumer {
public:
  Visitor(CompilerInstance &Compiler, std::function<void(ASTContext &)> Use)
      : Compiler(Compiler), Use(std::move(Use)) {}
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *F) override {
    if (Compiler.getFrontendOpts().SkipFunctionBodies)
      skipInstantiation(Compiler.getSema(), F);
  }
  void HandleTranslationUnit(ASTContext &AST) override { Use(AST); }
  bool shouldSkipFunctionBody(Decl *D) override { return maySkipBody(D); }

private:
  CompilerInstance &Compiler;
  std::function<void(ASTContext &)> Use;
};

class IncludeWatcher : public PPCallbacks {
public:
  explicit IncludeWatcher(Vocabulary &Words) : Words(Words) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    add(Name);
  }
  void HasInclude(SourceLocation, StringRef Name, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    add(Name);
  }

private:
  void add(StringRef Name) {
    Words.insert(("/" + Name.split('/').first).str());
  }

  Vocabulary &Words;
};

class Precompiler : public PCHGenerator {
public:
  // With no timestamps, a header that was only touched is still recognised.
  Precompiler(CompilerInstance &Compiler, std::shared_ptr<PCHBuffer> Buffer,
              StringRef Header, Vocabulary &Words)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(), "",
                     "", std::move(Buffer), Compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false),
        Header(Header), Words(Words) {
    getPreprocessor().addPPCallbacks(std::make_unique<IncludeWatcher>(Words));
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    Preprocessor &PP = getPreprocessor();
    for (const auto &Identifier : PP.getIdentifierTable())
      Words.insert(Identifier.getKey());
    OptionalFileEntryRef File = PP.getFileManager().getOptionalFileRef(Header);
    if (File && PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(*File))
      PCHGenerator::HandleTranslationUnit(AST);
  }
  bool shouldSkipFunctionBody(Decl *D) override { return maySkipBody(D); }

private:
  StringRef Header;
  Vocabulary &Words;
};

} // namespace

void parse(const ParseRequest &Request, ParseLog &Log,
           llvm::function_ref<bool(ASTContext &)> Use) {
  bool WasUsed = false;
  run(Request, Log, TU_Complete, [&](CompilerInstance &Compiler) {
    if (!Request.Lenders.empty())
      setLendersApart(Compiler, Log);
    return std::make_unique<Visitor>(Compiler, [&](ASTContext &AST) {
      WasUsed = true;
      Compiler.getFrontendOpts().DisableFree = Use(AST);
    });
  });
  if (!WasUsed)
    Log.Fatal = {{},
                 Log.Errors.empty() ? "Clang could not read it"
                                    : Log.Errors.front().Message};
}

std::string precompile(const ParseRequest &Request, const std::string &Header,
                       ParseLog &Log, Vocabulary &Words) {
  ParseRequest WithHeader = Request;
  llvm::append_values(WithHeader.Command, "-include", Header);
  auto Buffer = std::make_shared<PCHBuffer>();
  run(WithHeader, Log, TU_Prefix, [&](CompilerInstance &Compiler) {
    return skippingLibraryReview(
        std::make_unique<Precompiler>(Compiler, Buffer, Header, Words));
  });
  if (!Buffer->IsComplete || !Log.isClean())
    return "";
  return {Buffer->Data.begin(), Buffer->Data.end()};
}

} // namespace warplint
