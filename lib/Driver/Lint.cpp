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
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>

using namespace llvm;

namespace warplint {
namespace {

/// The other cards of the architecture are analysed too, if that should add
/// less than this share to the time of the parse.
constexpr double OtherCardsShare = 1.0 / 3;

/// What the checks make of a parsed file, for one card.
struct Analysed {
  CheckedFile Checked;
  Traffic Sent;
  std::vector<std::string> Complaints;
};

/// Parses until a parse teaches nothing more about how to parse. Each lesson
/// adds an include path, a host-side spot or the lenders, or gives up a
/// shortcut, so the parses are few.
class Linter {
public:
  Linter(const LintRequest &Request, Dependencies &Needs, Leeway &Room,
         FileSystemRef Files, RecordsByCard *OtherCards = nullptr)
      : Request(Request), Work(Request.Work), Given(Request.Given),
        Needs(Needs), Room(Room), OtherCards(OtherCards), Flags(Work.Flags),
        FS(respelling(std::move(Files), HostSide)),
        SkipsBodies(!Given.NoShortcuts) {}

  Linted run() {
    if (ErrorOr<vfs::Status> Status = FS->status(Work.File); !Status)
      return {failure("cannot read it: " + Status.getError().message())};
    if (!Given.NoShortcuts)
      Prefix = framework();
    if (!Given.NoShortcuts && !Prefix)
      Prefix = findPrecompiled(Work.File, Flags, Work.Toolkit,
                               Work.SharedHeader, Needs);
    Began = Clock::now();
    unsigned Parses = 0;
    for (; !Outcome; ++Parses)
      parseOnce();
    if (Given.PrintTimes)
      printNotice(
          formatv("{0}: {1:f1} ms to parse, {2:f1} ms to analyse{3}",
                  displayPath(Work.File),
                  (Milliseconds(Clock::now() - Began) - Analysing).count(),
                  Analysing.count(),
                  Parses > 1 ? "; parsed " + utostr(Parses) + " times" : ""));
    return std::move(*Outcome);
  }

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
            return Outcome.has_value();
          });
    if (!Started && !std::exchange(Prefix, std::nullopt)) {
      Outcome = {failure(Log.Fatal->Message), Links};
      label(Outcome->Result);
    }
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
  void withholdFixes(CheckedFile &Checked) const {
    for (auto [Kernel, Reach] : zip(Checked.Result.Kernels, Checked.Reach))
      if (any_of(Reach.Functions, [&](auto *F) { return Lent.contains(F); }))
        for (Finding &Found : Checked.Result.Findings)
          if (Found.Kernel == Kernel.Name)
            Found.Remedy.reset();
  }

  Settings settings(std::string Card, Leeway &Narrowed) const {
    Settings Wanted = Given.Wanted;
    Wanted.Cutoff =
        Cutoffs(Work.Settings->Level, Work.Settings->MinGain, &Narrowed);
    Wanted.Card = std::move(Card);
    Wanted.Arch = Flags.Target.value_or(ArchName()).Number;
    Wanted.ProjectInPreamble = hasProjectPrefix();
    return Wanted;
  }

  void check(clang::ASTContext &AST, const ParseLog &Log) {
    // Without its lenders, a call is still named as having no body.
    if (Alone && troublesIn(Log) != *Alone)
      return Alone.reset();
    auto Parsed = Clock::now();
    Lent.clear();
    if (Alone)
      Lent = linkDeviceFunctions(AST);
    ProgramIndex Code(AST, hasProjectPrefix(), Log.Borrowed);
    if (exchangeSymbols(AST, Code, Log))
      return;
    const clang::SourceManager &Sources = AST.getSourceManager();
    unsigned Entries = Sources.local_sloc_entry_size();
    Settings Wanted = settings(cardOf(Request), Room);
    Analysed Own = analyse(AST, std::move(Code), Wanted);
    if (lacksBodies(Own)) {
      SkipsBodies = false;
      Prefix = Prefix ? framework() : std::nullopt;
    } else {
      // An analysis may add the files of received launches to the AST. The
      // next would then take them for headers that were included twice.
      std::vector<const Gpu *> Others;
      if (OtherCards && Entries == Sources.local_sloc_entry_size())
        Others = otherCardsLike(Wanted.gpu());
      if ((Clock::now() - Parsed) * Others.size() <
          (Parsed - Began) * OtherCardsShare)
        analyseFor(Others, AST, Log);
      Outcome = account(AST, Log, std::move(Own));
    }
    Analysing += Clock::now() - Parsed;
  }

  void analyseFor(ArrayRef<const Gpu *> Cards, clang::ASTContext &AST,
                  const ParseLog &Log) {
    std::vector<Leeway> Rooms(Cards.size(), {.Checks = Room.Checks});
    std::vector<Analysed> All;
    for (auto [Card, CardRoom] : zip(Cards, Rooms))
      All.push_back(analyse(AST, {AST, hasProjectPrefix(), Log.Borrowed},
                            settings(std::string(Card->Name), CardRoom)));
    // Accounting adds files to the AST too, so it follows all analyses.
    for (auto [Card, CardRoom, Each] : zip(Cards, Rooms, All)) {
      if (lacksBodies(Each))
        continue;
      // A clue would lead to more parses, with other macros.
      if (Linted Made = account(AST, Log, std::move(Each));
          !Work.FindsHeaders || Made.Clues.empty())
        (*OtherCards)[std::string(Card->Name)] = {
            std::move(CardRoom), std::move(Made.Links), std::move(Made.Result)};
    }
  }

  Analysed analyse(clang::ASTContext &AST, ProgramIndex Code,
                   const Settings &Wanted) {
    Analysed Made;
    Analysis A(AST, Wanted, std::move(Code), Got ? &Got->Received : nullptr,
               &Made.Sent.Calls);
    if (Got)
      exchangeLaunches(A, Got->Received, Made.Sent);
    Made.Checked.NeedsSkippedBodies = A.mayLackLaunches();
    Made.Complaints = withTidyContext(
        *Work.Settings, [&](clang::tidy::ClangTidyContext &Tidy) {
          Tidy.setSourceManager(&AST.getSourceManager());
          Tidy.setASTContext(&AST);
          if (!Request.OnlyLinks)
            Made.Checked = runChecks(A, Tidy);
        });
    return Made;
  }

  bool lacksBodies(const Analysed &Made) const {
    return SkipsBodies && Made.Checked.NeedsSkippedBodies;
  }

  /// Adds what the parse has lost.
  Linted account(clang::ASTContext &AST, const ParseLog &Log, Analysed Made) {
    auto &[Checked, Sent, Complaints] = Made;
    if (!Lent.empty())
      withholdFixes(Checked);
    accountForErrors(AST, Log, Checked);
    MacroClues Clues = accountForSkippedText(AST, Log, Checked);
    FileResult &Result = Checked.Result;
    if (!Complaints.empty() && Result.Status != FileStatus::Failed) {
      Result.Status = FileStatus::Partial;
      Result.Reason = Complaints.front();
    }
    Result.Sources.assign(Log.Sources.begin(), Log.Sources.end());
    label(Result);
    Links.Sent = std::move(Sent);
    return {std::move(Result), Links, std::move(Clues)};
  }

  void label(FileResult &Result) const {
    Result.File = Work.File;
    append_range(Result.Notices, Flags.Notices);
    if (Work.Toolkit.empty())
      Result.Notices.push_back(
          "no CUDA toolkit" +
          (Flags.CudaPath.empty() ? "" : " at " + Flags.CudaPath) +
          ": using built-in declarations, which serve self-contained kernels");
  }

  const LintRequest &Request;
  const Job &Work;
  const Options &Given;
  Dependencies &Needs;
  Leeway &Room;
  RecordsByCard *OtherCards; ///< Null if they are not wanted.

  CompileFlags Flags;
  HostSideSpots HostSide;
  IntrusiveRefCntPtr<vfs::FileSystem> FS;
  bool SkipsBodies;
  std::optional<Precompiled> Prefix;
  std::set<std::string> Sought;
  FileLinks Links;
  std::optional<Delivery> Got;
  /// While the lenders are being read too, how the file parsed without them.
  std::optional<Troubles> Alone;
  bool HasBorrowed = false;
  DenseSet<const clang::FunctionDecl *> Lent;
  std::optional<Linted> Outcome;
  Clock::time_point Began;
  Milliseconds Analysing{};
};

} // namespace

std::string cardOf(const LintRequest &Request) {
  const Gpu *Named = Request.Work.Settings->Card;
  return Named ? std::string(Named->Name) : Request.Given.Wanted.Card;
}

LintRecord lintFile(const LintRequest &Request, Dependencies &Needs,
                    RecordsByCard &OtherCards) {
  Leeway Room{.Checks = Request.Work.Settings->Checks};
  FileSystemRef Disk = Needs.recorder();
  // A module in a string is linked with no other file.
  if (isPython(Request.Work.File)) {
    FileResult Result = lintPython(
        Request.Work, Disk, [&](const Job &Part, FileSystemRef Files) {
          LintRequest Alone{Part, Request.Given, nullptr, Request.OnlyLinks};
          return Linter(Alone, Needs, Room, std::move(Files)).run().Result;
        });
    return {std::move(Room), {}, std::move(Result)};
  }
  // Only the first try has the file's own flags.
  RecordsByCard *WantedCards = Request.Given.NoCache ? nullptr : &OtherCards;
  Linted Best = lintAssumingMacros(Request.Work, *Disk, [&](const Job &Tried) {
    LintRequest Try{Tried, Request.Given, Request.Deliver, Request.OnlyLinks};
    return Linter(Try, Needs, Room, Disk, std::exchange(WantedCards, nullptr))
        .run();
  });
  return {std::move(Room), std::move(Best.Links), std::move(Best.Result)};
}

} // namespace warplint
