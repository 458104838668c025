#include "Driver/Plan.h"

#include "Frontend/Database.h"
#include "Frontend/IncludeGraph.h"
#include "Frontend/ProjectTree.h"
#include "Frontend/Toolkit.h"
#include "Support/Wording.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;

namespace warplint {
namespace {

/// Precompiling a header costs about as much as parsing it twice.
constexpr size_t FewestSharers = 3;

bool isCudaSource(StringRef Path) { return Path.ends_with(".cu"); }

bool mentionsKernel(StringRef Path) {
  return expectedToOptional(readFile(Path)).value_or("").find("__global__") !=
         std::string::npos;
}

/// Files, each with the database that governs it.
using Files = std::map<std::string, const Database *>;

class Planner {
public:
  explicit Planner(const Options &Given) : Given(Given) {}

  Expected<Plan> run() {
    for (const std::string &Input : Given.Inputs)
      if (Error Fault = addInput(Input))
        return Fault;
    if (Given.Inputs.empty())
      if (Error Fault = addEverything())
        return Fault;
    if (Sources.empty() && Headers.empty())
      return createStringError(
          "no CUDA file found in " +
          (Given.Inputs.empty() ? "this folder" : join(Given.Inputs, ", ")));
    if (Error Fault = makeJobs())
      return Fault;
    if (!Given.NoShortcuts)
      shareHeaders();
    return std::move(Result);
  }

  std::vector<Job> includersOf(const std::string &Fragment) {
    Expected<const Database &> Build =
        databaseFor(sys::path::parent_path(Fragment));
    // A neighbour's broken configuration is no fault of this run's files.
    consumeError(Build ? addIncluders(Fragment, *Build, 2) : Build.takeError());
    for (auto &[File, Work] : Includers)
      Result.Jobs.push_back(std::move(Work));
    return std::move(Result.Jobs);
  }

private:
  /// The database that governs \p Folder. It is empty if there is none.
  Expected<const Database &> databaseFor(StringRef Folder) {
    std::string Path = Given.Database;
    if (Path.empty() && !Given.CompilerFlags) {
      auto [Known, IsNew] = DatabasePaths.try_emplace(Folder);
      if (IsNew)
        Known->second = findDatabase(Folder);
      Path = Known->second;
    }
    auto [Known, IsNew] = Databases.try_emplace(Path);
    if (IsNew && !Path.empty())
      if (Error Fault = loadDatabase(Path).moveInto(Known->second))
        return Fault;
    return Known->second;
  }

  Error addEverything() {
    Expected<const Database &> Build = databaseFor(Here);
    if (!Build)
      return Build.takeError();
    // Run from a build folder, or told of one, lint what that build compiles.
    if (Build->Entries.empty() ||
        (Given.Database.empty() && !sys::fs::exists("compile_commands.json")))
      return addFolder(Here);
    for (const auto &[File, Commands] : Build->Entries)
      Sources.emplace(File, &*Build);
    // Beside its sources, say which of them the build leaves out.
    if (Given.Database.empty() &&
        any_of(Sources, [&](auto &S) { return isWithin(S.first, Here); }))
      return addFolder(Here);
    return Error::success();
  }

  Error addInput(const std::string &Input) {
    sys::fs::file_status Status;
    if (std::error_code Failure = sys::fs::status(Input, Status))
      return createStringError("cannot read '" + Input +
                               "': " + Failure.message());
    std::string Path = realPath(Input);
    if (is_directory(Status))
      return addFolder(Path);
    if (!is_regular_file(Status))
      return createStringError("'" + Input + "' is not a file or a folder");
    Expected<const Database &> Build =
        databaseFor(sys::path::parent_path(Path));
    if (!Build)
      return Build.takeError();
    if (!isHeader(Path) && !Build->Entries.contains(Path) &&
        !is_contained({".cu", ".cpp", ".cc", ".cxx", ".c"},
                      sys::path::extension(Path)) &&
        !mentionsKernel(Path))
      return createStringError("'" + Input + "' is not CUDA source");
    Result.Named.insert(Path);
    (isHeader(Path) ? Headers : Sources).emplace(Path, &*Build);
    return Error::success();
  }

  Error addFolder(const std::string &Folder) {
    Expected<const Database &> Build = databaseFor(Folder);
    if (!Build)
      return Build.takeError();
    bool IsBuilt = false;
    for (const auto &[File, Commands] : Build->Entries)
      if (isWithin(File, Folder)) {
        IsBuilt = true;
        Sources.emplace(File, &*Build);
      }
    std::vector<std::string> Loose;
    Files Found;
    walkTree(Folder, *FS, [&](StringRef Path, bool IsFolder) {
      if (IsFolder || !(isCudaSource(Path) || isHeader(Path)) ||
          !sys::fs::is_regular_file(Path))
        return true;
      std::string File = realPath(Path);
      if (IsBuilt) {
        if ((isCudaSource(Path) || Path.ends_with(".cuh")) &&
            !Build->Entries.contains(File))
          Unlisted.insert(File);
      } else if (isCudaSource(Path)) {
        Loose.push_back(File);
      } else if (Path.ends_with(".cuh") || mentionsKernel(File)) {
        Found.emplace(File, &*Build);
      }
      return true;
    });
    // A project further down may have a database of its own.
    for (const std::string &File : Loose) {
      Expected<const Database &> Own =
          databaseFor(sys::path::parent_path(File));
      if (!Own)
        return Own.takeError();
      Sources.emplace(File, &*Own);
    }
    // A folder of headers alone is linted as if each had been named.
    bool HasSources =
        any_of(Sources, [&](auto &S) { return isWithin(S.first, Folder); });
    (HasSources ? FoundHeaders : Headers).merge(Found);
    return Error::success();
  }

  Expected<Job> makeJob(const std::string &File, const Database &Build,
                        const CompileFlags &Command) {
    StringRef Folder = sys::path::parent_path(File);
    std::shared_ptr<const Config> &Settings = Configs[Folder];
    if (!Settings) {
      Expected<Config> Loaded = loadConfig(Given, Folder);
      if (!Loaded)
        return Loaded.takeError();
      if (Loaded->Checks.empty())
        return createStringError("no check is enabled for " +
                                 displayPath(File));
      Settings = std::make_shared<Config>(std::move(*Loaded));
    }

    Job Work{File};
    Work.Settings = Settings;
    Work.FindsHeaders = !Build.Entries.contains(File);
    CompileFlags &Flags = Work.Flags;
    Flags.addOptions(Settings->ArgsBefore, Here);
    Flags.append(Command);
    if (Given.CompilerFlags)
      Flags.addOptions(*Given.CompilerFlags, Here);
    Flags.addOptions(Settings->ArgsAfter, Here);
    Flags.addOptions(Given.ExtraArgs, Here);
    if (Given.Target)
      Flags.Target = Given.Target;

    auto [Toolkit, IsNew] =
        Toolkits.try_emplace({Flags.Nvcc, Flags.CudaPath, Flags.NoToolkit});
    if (IsNew)
      Toolkit->second = findToolkit(Flags);
    Work.Toolkit = Toolkit->second;
    return Work;
  }

  Error addJobs(const std::string &File, const Database &Build,
                std::vector<Job> &Into) {
    for (const CompileFlags &Command : Build.commandsFor(File))
      if (Error Fault =
              makeJob(File, Build, Command).moveInto(Into.emplace_back()))
        return Fault;
    return Error::success();
  }

  /// Those of \p Among that \p Work may include.
  std::vector<std::string> included(const Job &Work, const Files &Among) {
    std::vector<std::string> Found;
    for (StringRef Item : Graph.closure(Work.File, Work.Flags)) {
      if (sys::path::is_absolute(Item)) {
        if (Among.contains(Item.str()))
          Found.emplace_back(Item);
        continue;
      }
      // An include path that is not known yet may lead to any file so named.
      std::string Tail = ("/" + Item).str();
      for (const auto &[File, Build] : Among)
        if (Work.FindsHeaders && File != Work.File && File.ends_with(Tail))
          Found.push_back(File);
    }
    return Found;
  }

  /// Adds jobs for the sources that include \p Header: those that its database
  /// lists, or else those within \p Levels enclosing folders.
  Error addIncluders(const std::string &Header, const Database &Build,
                     size_t Levels = SIZE_MAX) {
    std::set<std::string> Seen;
    bool Found = false, IsAmbiguous = false;
    auto Consider = [&](const std::string &File) -> Error {
      if (!Seen.insert(File).second)
        return Error::success();
      for (auto [I, Command] : enumerate(Build.commandsFor(File))) {
        Expected<Job> Work = makeJob(File, Build, Command);
        if (included(Work && !IsAmbiguous ? *Work : Job{File},
                     Files{{Header, &Build}})
                .empty()) {
          // A stranger's broken configuration is no fault of this run's files.
          consumeError(Work.takeError());
          continue;
        }
        if (!Work)
          return Work.takeError();
        Found = true;
        if (!Sources.contains(File))
          Includers.try_emplace({File, I}, *Work)
              .first->second.Focus.push_back(Header);
      }
      return Error::success();
    };
    for (const auto &[File, Commands] : Build.Entries)
      if (Error Fault = Consider(File))
        return Fault;
    if (!Build.Entries.empty())
      return Error::success();
    for (const std::string &Folder : foldersAround(Header, *FS)) {
      // Further out, a bare "kernels.h" more likely means a namesake.
      if (Found && !IsAmbiguous)
        walkTree(Folder, *FS, [&](StringRef Path, bool) {
          IsAmbiguous |= Path != Header && sys::path::filename(Path) ==
                                               sys::path::filename(Header);
          return !IsAmbiguous;
        });
      for (const std::string &File : sourcesBelow(Folder))
        if (Error Fault = Consider(File))
          return Fault;
      if (--Levels == 0)
        break;
    }
    return Error::success();
  }

  const std::vector<std::string> &sourcesBelow(StringRef Folder) {
    auto [Known, IsNew] = SourcesBelow.try_emplace(Folder);
    if (IsNew)
      walkTree(Folder, *FS, [&](StringRef Path, bool IsFolder) {
        if (!IsFolder && isCudaSource(Path))
          Known->second.push_back(realPath(Path));
        return true;
      });
    return Known->second;
  }

  Error makeJobs() {
    std::vector<Job> Jobs;
    std::set<std::string> Fragments;
    for (const auto &[File, Build] : Sources) {
      if (Error Fault = addJobs(File, *Build, Jobs))
        return Fault;
      if (Sources.size() > 1 && Jobs.back().FindsHeaders)
        for (std::string &Part : included(Jobs.back(), Sources))
          Fragments.insert(std::move(Part));
    }
    for (Job &Work : Jobs)
      (Work.FindsHeaders && Fragments.contains(Work.File) ? Result.Fallbacks
                                                          : Result.Jobs)
          .push_back(std::move(Work));

    for (const auto &[Header, Build] : Headers)
      if (Error Fault = addIncluders(Header, *Build))
        return Fault;
    for (auto &[File, Work] : Includers)
      Result.Jobs.push_back(std::move(Work));
    // A stray header without kernels has nothing to lint.
    std::erase_if(FoundHeaders, [](const auto &Entry) {
      return !mentionsKernel(Entry.first);
    });
    Headers.merge(FoundHeaders);
    for (const auto &[Header, Build] : Headers)
      if (Error Fault = addJobs(Header, *Build, Result.Fallbacks))
        return Fault;

    noteOmissions();
    return Error::success();
  }

  void noteOmissions() {
    if (!Unlisted.empty())
      for (const Job &Work : Result.Jobs)
        for (const std::string &Part : Graph.closure(Work.File, Work.Flags))
          Unlisted.erase(Part);
    std::erase_if(Unlisted, [&](auto &File) {
      return Sources.contains(File) || Headers.contains(File) ||
             (isHeader(File) && !mentionsKernel(File));
    });
    if (!Unlisted.empty())
      Result.Notices.push_back(
          "left out " + counted(Unlisted.size(), "CUDA file") +
          " that the build does not compile, such as " +
          displayPath(*Unlisted.begin()) + "; name a file to lint it anyway");
  }

  /// Gives each job the outermost of its leading headers that enough jobs with
  /// the same flags share.
  void shareHeaders() {
    if (Result.Jobs.size() < FewestSharers)
      return;
    using Key = std::pair<std::string, CompileFlags>;
    std::map<Key, size_t> Sharers;
    std::vector<std::vector<std::string>> Chains;
    for (const Job &Work : Result.Jobs)
      for (const std::string &Header :
           Chains.emplace_back(Graph.leadingHeaders(Work.File, Work.Flags)))
        ++Sharers[{Header, Work.Flags}];
    for (auto [Work, Chain] : zip(Result.Jobs, Chains))
      for (const std::string &Header : reverse(Chain))
        if (Sharers[{Header, Work.Flags}] >= FewestSharers)
          Work.SharedHeader = Header;
  }

  const Options &Given;
  const std::string Here = workingFolder();
  IntrusiveRefCntPtr<vfs::FileSystem> FS = vfs::getRealFileSystem();
  Plan Result;
  IncludeGraph Graph;

  Files Sources;
  Files Headers;      ///< Asked for: their includers are sought.
  Files FoundHeaders; ///< Met in a folder that has sources too.
  std::set<std::string> Unlisted;
  /// By file, and by which of its commands.
  std::map<std::pair<std::string, size_t>, Job> Includers;

  StringMap<std::string> DatabasePaths;
  StringMap<Database> Databases;
  StringMap<std::shared_ptr<const Config>> Configs;
  StringMap<std::vector<std::string>> SourcesBelow;
  std::map<std::tuple<std::string, std::string, bool>, std::string> Toolkits;
};

} // namespace

Expected<Plan> makePlan(const Options &Given) { return Planner(Given).run(); }

std::vector<Job> planIncluders(const Options &Given,
                               const std::string &Fragment) {
  return Planner(Given).includersOf(Fragment);
}

} // namespace warplint
