#include "Driver/Lint.h"

#include "Commands/ProjectTree.h"
#include "Commands/Toolkit.h"
#include "Driver/Assumptions.h"
#include "Driver/Console.h"
#include "Driver/Exchange.h"
#include "Driver/PythonLint.h"
#include "Frontend/Parse.h"
#include "Frontend/Precompiled.h"
#include "Launches/Symbols.h"
#include "Losses/Errors.h"
#include "Losses/SwitchedOff.h"
#include "Support/Files.h"

#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>

using namespace llvm;

namespace warplint {
namespace {

/// Parses until a parse teaches nothing more about how to parse. Each lesson
/// adds an include path, a host-side spot or the lenders, or gives up a
/// shortcut, so the parses are few.
class Linter {
public:
  Linter(const LintRequest &Request, FileLinks &Links, Dependencies &Needs,
         Leeway &Room, FileSystemRef Files)
      : Request(Request), Work(Request.Work), Given(Request.Given),
        Links(Links), Needs(Needs), Room(Room), Flags(Work.Flags),
        FS(respelling(std::move(Files), HostSide)),
        SkipsBodies(!Given.NoShortcuts) {}

  FileResult run() {
    if (ErrorOr<vfs::Status> Status = FS->status(Work.File); !Status)
      return failure("cannot read it: " + Status.getError().message());
    if (!Given.NoShortcuts)
      Prefix = framework();
    if (!Given.NoShortcuts && !Prefix)
      Prefix = findPrecompiled(Work.File, Flags, Work.Toolkit,
                               Work.SharedHeader, Needs);
    auto Began = Clock::now();
    unsigned Parses = 0;
    for (; !Result; ++Parses)
      parseOnce();
    if (Given.PrintTimes)
      printNotice(
          formatv("{0}: {1:f1} ms to parse, {2:f1} ms to analyse{3}",
                  displayPath(Work.File),
                  (Milliseconds(Clock::now() - Began) - Analysing).count(),
                  Analysing.count(),
                  Parses > 1 ? "; parsed " + utostr(Parses) + " times" : ""));
    Result->File = Work.File;
    append_range(Result->Notices, Flags.Notices);
    if (Work.Toolkit.empty())
      Result->Notices.push_back(
          "no CUDA toolkit" +
          (Flags.CudaPath.empty() ? "" : " at " + Flags.CudaPath) +
          ": using built-in declarations, which serve self-contained kernels");
    return std::move(*Result);
  }

  MacroClues Clues;

private:
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;

  /// How many errors, and which headers are missing.
  using Troubles = std::pair<size_t, std::set<std::string>>;
  static Troubles troublesIn(const ParseLog &Log) {
    return {Log.Errors.size(),
            {Log.MissingHeaders.begin(), Log.MissingHeaders.end()}};
  }

  FileResult failure(std::string Reason) const {
    return {Work.File, FileStatus::Failed, std::move(Reason)};
  }

  bool hasProjectPrefix() const { return Prefix && !Prefix->Sources.empty(); }

  std::optional<Precompiled> framework() {
    return findFramework(Work.File, Flags, Work.Toolkit, SkipsBodies, Needs);
  }

  void parseOnce() {
    ParseLog Log;
    if (Prefix) {
      Log.Sources = Prefix->Sources;
      Log.Learned = Prefix->Learned;
    }
    bool Started = false;
    CompileFlags Joint = Flags;
    std::string Lenders = Alone ? includeLenders(Got->Lenders, Joint) : "";
    // A framework may have changed the macros that it was built with.
    std::erase_if(Joint.Project, [&](StringRef Flag) {
      return Prefix && (Flag.starts_with("-D") || Flag.starts_with("-U")) &&
             is_contained(Prefix->Flags, Flag);
    });
    parse({clangCommand(Joint, Work.Toolkit), Work.File, FS, SkipsBodies,
           Prefix ? Prefix->Path : "", Prefix && Prefix->IsProjects, Lenders},
          Log, [&](clang::ASTContext &AST) {
            Started = true;
            if (!learnFrom(Log))
              check(AST, Log);
            return Result.has_value();
          });
    if (!Started && !std::exchange(Prefix, std::nullopt))
      Result = failure(Log.Fatal->Message);
  }

  bool findHeaders(const ParseLog &Log) {
    bool Found = false;
    for (const std::string &Name : Log.MissingHeaders) {
      if (!Work.FindsHeaders || !Sought.insert(Name).second)
        continue;
      std::vector<std::string> Folders = findIncludePaths(Name, Work.File, *FS);
      if (Folders.empty() ||
          is_contained(Flags.Project, "-I" + Folders.front()))
        continue;
      Flags.Project.push_back("-I" + Folders.front());
      if (Folders.size() > 1)
        Flags.Notices.push_back("several folders have '" + Name +
                                "'; taking it from " + Folders.front() +
                                " (choose with -- -I...)");
      Found = true;
    }
    return Found;
  }

  bool learnFrom(const ParseLog &Log) {
    bool Learned = findHeaders(Log);
    for (const auto &[File, Spots] : Log.HostSide)
      for (unsigned Spot : Spots)
        Learned |= HostSide[File].insert(Spot).second;
    // See __warplint/legacy.h.
    const char *Modern = "-D__WARPLINT_NO_TEXTURE_REFERENCES";
    if (!is_contained(Flags.Language, Modern) &&
        any_of(Log.Errors, [](const ParseLog::Error &Error) {
          return Error.Message == "reference to 'texture' is ambiguous" ||
                 Error.Message == "reference to 'surface' is ambiguous";
        })) {
      Flags.Language.emplace_back(Modern);
      Prefix.reset();
      return true;
    }
    // The precompiled header may itself be the cause of an error: it can hold
    // standard headers that the file does not include.
    if (!Learned && Prefix && !Log.Errors.empty()) {
      Prefix.reset();
      return true;
    }
    return Learned;
  }

  /// Takes delivery. Returns whether the file must be parsed again, with the
  /// lenders that it turns out to need.
  bool exchangeSymbols(clang::ASTContext &AST, ProgramIndex &Code,
                       const ParseLog &Log) {
    if (!Request.Deliver || HasBorrowed)
      return false;
    Links.Table = Symbols(AST, Code).table();
    Got = Request.Deliver(Links.Table);
    Links.Served = Got->signature();
    if (Got->Lenders.empty())
      return false;
    HasBorrowed = true;
    Alone = troublesIn(Log);
    // Each source file must read the project's headers for itself.
    if (Prefix && Prefix->IsProjects)
      Prefix = findPrecompiled(Work.File, Flags, Work.Toolkit, "", Needs);
    return true;
  }

  /// Whether a fix suits the other callers of a lender's function is unknown.
  static void withholdFixes(CheckedFile &Checked,
                            const DenseSet<const clang::FunctionDecl *> &Lent) {
    for (auto [Kernel, Reach] : zip(Checked.Result.Kernels, Checked.Reach))
      if (any_of(Reach.Functions, [&](auto *F) { return Lent.contains(F); }))
        for (Finding &Found : Checked.Result.Findings)
          if (Found.Kernel == Kernel.Name)
            Found.Remedy.reset();
  }

  Settings settings() const {
    Settings Wanted = Given.Wanted;
    Wanted.Cutoff =
        Cutoffs(Work.Settings->Level, Work.Settings->MinGain, &Room);
    if (Work.Settings->Card)
      Wanted.Card = Work.Settings->Card->Name;
    Wanted.Arch = Flags.Target.value_or(ArchName()).Number;
    Wanted.ProjectInPreamble = hasProjectPrefix();
    return Wanted;
  }

  void check(clang::ASTContext &AST, const ParseLog &Log) {
    // Without its lenders, a call is still named as having no body.
    if (Alone && troublesIn(Log) != *Alone)
      return Alone.reset();
    auto Began = Clock::now();
    DenseSet<const clang::FunctionDecl *> Lent;
    if (Alone)
      Lent = linkDeviceFunctions(AST);
    ProgramIndex Code(AST, hasProjectPrefix(), Log.Borrowed);
    if (exchangeSymbols(AST, Code, Log))
      return;
    Links.Sent = {};
    Analysis A(AST, settings(), std::move(Code), Got ? &Got->Received : nullptr,
               &Links.Sent.Calls);
    if (Got)
      exchangeLaunches(A, Got->Received, Links.Sent);
    CheckedFile Checked{.NeedsSkippedBodies = A.mayLackLaunches()};
    std::vector<std::string> Complaints = withTidyContext(
        *Work.Settings, [&](clang::tidy::ClangTidyContext &Tidy) {
          Tidy.setSourceManager(&AST.getSourceManager());
          Tidy.setASTContext(&AST);
          if (!Request.OnlyLinks)
            Checked = runChecks(A, Tidy);
        });
    Analysing += Clock::now() - Began;
    if (SkipsBodies && Checked.NeedsSkippedBodies) {
      SkipsBodies = false;
      Prefix = Prefix ? framework() : std::nullopt;
      return;
    }

    if (!Lent.empty())
      withholdFixes(Checked, Lent);
    accountForErrors(AST, Log, Checked);
    Clues = accountForSkippedText(AST, Log, Checked);
    Result = std::move(Checked.Result);
    if (!Complaints.empty() && Result->Status != FileStatus::Failed) {
      Result->Status = FileStatus::Partial;
      Result->Reason = Complaints.front();
    }
    Result->Sources.assign(Log.Sources.begin(), Log.Sources.end());
  }

  const LintRequest &Request;
  const Job &Work;
  const Options &Given;
  FileLinks &Links;
  Dependencies &Needs;
  Leeway &Room;

  CompileFlags Flags;
  HostSideSpots HostSide;
  IntrusiveRefCntPtr<vfs::FileSystem> FS;
  bool SkipsBodies;
  std::optional<Precompiled> Prefix;
  std::set<std::string> Sought;
  std::optional<Delivery> Got;
  /// While the lenders are being read too, how the file parsed without them.
  std::optional<Troubles> Alone;
  bool HasBorrowed = false;
  std::optional<FileResult> Result;
  Milliseconds Analysing{};
};

} // namespace

LintRecord lintFile(const LintRequest &Request, Dependencies &Needs) {
  Leeway Room{.Checks = Request.Work.Settings->Checks};
  FileSystemRef Disk = Needs.recorder();
  // A module in a string is linked with no other file.
  if (isPython(Request.Work.File)) {
    FileLinks Links;
    FileResult Result = lintPython(
        Request.Work, Disk, [&](const Job &Part, FileSystemRef Files) {
          LintRequest Alone{Part, Request.Given, nullptr, Request.OnlyLinks};
          return Linter(Alone, Links, Needs, Room, std::move(Files)).run();
        });
    return {std::move(Room), std::move(Links), std::move(Result)};
  }
  Linted Best = lintAssumingMacros(Request.Work, *Disk, [&](const Job &Tried) {
    LintRequest Try{Tried, Request.Given, Request.Deliver, Request.OnlyLinks};
    Linted Made;
    Linter Once(Try, Made.Links, Needs, Room, Disk);
    Made.Result = Once.run();
    Made.Clues = std::move(Once.Clues);
    return Made;
  });
  return {std::move(Room), std::move(Best.Links), std::move(Best.Result)};
}

} // namespace warplint
