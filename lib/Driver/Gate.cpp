#include "Driver/Gate.h"

#include "Driver/Console.h"
#include "Driver/Fixes.h"
#include "Gate/Baseline.h"
#include "Gate/Shards.h"
#include "Report/RelativePaths.h"
#include "Report/Review.h"
#include "Scan/IncludeGraph.h"
#include "Support/Wording.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

/// A hash of each file's checks, configuration and target, and of the program's
/// arguments. It is the same wherever the checkout lies.
static std::string digestSettings(const Plan &Planned, const Settings &Wanted) {
  std::vector<std::string> Digests;
  for (const Job &Work : concat<const Job>(Planned.Jobs, Planned.Fallbacks)) {
    SmallVector<StringRef> Pieces;
    StringRef(Work.Settings->Text).split(Pieces, repositoryRoot() + "/");
    unsigned Arch = Work.Flags.Target.value_or(ArchName()).Number;
    Digests.push_back(digest(sys::path::filename(Work.File).str() + "\n" +
                             utostr(Arch) + "\n" + join(Pieces, "/")));
  }
  sort(Digests);
  if (Wanted.Arguments) {
    Digests.emplace_back("--args");
    append_range(Digests, map_range(*Wanted.Arguments, digest));
  }
  return digest(join(Digests, ""));
}

std::optional<Shard> keepShard(Plan &Planned, const Options &Given) {
  std::optional<Shard> Part = Given.Part;
  if (!Part)
    return Part;
  std::map<std::string, unsigned> Owners;
  auto OwnerOf = [&](const Job &Work) -> unsigned & {
    return Owners[repositoryPath(Work.File)];
  };
  for (const Job &Work : concat<Job>(Planned.Jobs, Planned.Fallbacks))
    OwnerOf(Work) = 0;
  std::string Listing;
  for (unsigned Next = 0; auto &[File, Owner] : Owners) {
    Owner = Next++ % Part->Count + 1;
    // Files outside the checkout may lie elsewhere on another machine.
    Listing += (File.starts_with('/') ? sys::path::filename(File).str() : File);
    Listing += '\n';
  }
  Part->Plan = digest(Listing) + ":" + digestSettings(Planned, Given.Wanted);

  // A header goes with a file that includes it, or it would be linted alone.
  StringMap<std::vector<const Job *>> ByName;
  for (const Job &Work : Planned.Fallbacks)
    ByName[sys::path::filename(Work.File)].push_back(&Work);
  IncludeGraph Graph;
  if (!ByName.empty())
    for (const Job &Work : Planned.Jobs)
      for (const std::string &Name : Graph.closure(Work.File, Work.Flags))
        for (const Job *Header : ByName.lookup(sys::path::filename(Name)))
          if (Header->File.ends_with(Name))
            OwnerOf(*Header) = OwnerOf(Work);

  // What no shard lints is the first one's to report.
  if (Part->Index != 1)
    Planned.Unjudged.clear();
  Part->PassedOver = packResult({.Unjudged = Planned.Unjudged});
  // Whether another shard's file includes one of them shows only in the merge.
  StringSet<> Included;
  if (!Planned.Unjudged.empty())
    for (const Job &Work : Planned.Jobs)
      if (OwnerOf(Work) != Part->Index)
        Included.insert_range(Graph.closure(Work.File, Work.Flags));
  erase_if(Planned.Unjudged, [&](const Omission &Left) {
    return Included.contains(Left.Where.File);
  });

  auto IsOthers = [&](const Job &Work) { return OwnerOf(Work) != Part->Index; };
  copy_if(Planned.Jobs, std::back_inserter(Planned.Others), IsOthers);
  for (std::vector<Job> *List : {&Planned.Jobs, &Planned.Fallbacks})
    erase_if(*List, IsOthers);
  return Part;
}

/// Where a baseline's paths start: its folder, wherever a link to it leads.
static std::string folderOf(StringRef Path) {
  return realPath(sys::path::parent_path(resolvePath(workingFolder(), Path)));
}

/// Keeps an output from overwriting any other kind of file: \p Path must be
/// missing, empty, or one that \p Recognize accepts.
static Error checkReplaceable(StringRef Path,
                              function_ref<Error(StringRef)> Recognize) {
  uint64_t Size = 0;
  if (sys::fs::file_size(Path, Size) || Size == 0)
    return Error::success();
  if (Error Fault = Recognize(Path))
    return createStringError(toString(std::move(Fault)) +
                             "; remove the file to replace it");
  return Error::success();
}

/// The baseline to compare with, or the one about to be replaced.
static Expected<Baseline> readGivenBaseline(const Options &Given) {
  if (Given.BaselineFile)
    return readBaseline(*Given.BaselineFile);
  Baseline Earlier;
  if (Given.NewBaselineFile)
    if (Error Fault =
            checkReplaceable(*Given.NewBaselineFile, [&](StringRef Path) {
              return readBaseline(Path).moveInto(Earlier);
            }))
      return Fault;
  return Earlier;
}

static Error writeBaseline(Baseline &Accepted, StringRef Path, Confidence Level,
                           const RunResult &Run) {
  if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
    return createStringError("cannot write '" + displayPath(Path) +
                             "': it is not a file");
  if (Error Fault = updateBaseline(Accepted, folderOf(Path), Level, Run)
                        .moveInto(Accepted))
    return Fault;
  unsigned Permissions = sys::fs::all_read | sys::fs::all_write;
  if (Error Fault = replaceFiles({{realPath(Path), printBaseline(Accepted),
                                   Permissions & ~sys::fs::getUmask()}}))
    return Fault;
  printNotice("wrote " + counted(Accepted.Entries.size(), "finding") + " to " +
              displayPath(Path));
  return Error::success();
}

static Expected<RunResult> gate(const Options &Given,
                                function_ref<RunResult(Confidence &)> Lint) {
  if (!Given.ExportFixes.empty() && Given.ExportFixes != "-")
    if (Error Fault =
            checkReplaceable(Given.ExportFixes, recognizeExportedFixes))
      return Fault;
  Expected<Baseline> Accepted = readGivenBaseline(Given);
  if (!Accepted)
    return Accepted.takeError();
  Confidence Level = Given.Level.value_or(Confidence::Likely);
  Expected<RunResult> Run =
      Given.Merge ? mergeShards(Given.Inputs, Level) : Lint(Level);
  if (!Run)
    return Run;
  Run->Level = Level;
  makeMessagesRelative(*Run);
  if (!Run->Errors.empty())
    return Run;
  if (Run->Part)
    for (const FileResult &File : Run->Files)
      Run->Part->Results.push_back(packResult(File));
  if (Given.NewBaselineFile)
    if (Error Fault =
            writeBaseline(*Accepted, *Given.NewBaselineFile, Level, *Run))
      return Fault;
  if (auto Path =
          Given.BaselineFile ? Given.BaselineFile : Given.NewBaselineFile)
    applyBaseline(*Accepted, folderOf(*Path), Level, *Run);
  return Run;
}

RunResult runGate(const Options &Given,
                  function_ref<RunResult(Confidence &)> Lint) {
  Expected<RunResult> Run = gate(Given, Lint);
  RunResult Result =
      Run ? std::move(*Run) : RunResult{.Errors = {toString(Run.takeError())}};
  Result.Arguments = Given.Arguments;
  // So that --merge can say why this shard failed.
  if (!Result.Part)
    Result.Part = Given.Part;
  return Result;
}

void printBaselineOutcome(const RunResult &Run) {
  for (const std::string &Entry : Run.Baseline.Stale)
    printNotice(Entry);
  if (!Run.Baseline.Stale.empty())
    printNotice("--write-baseline removes stale entries");
  for (const std::string &Check : Run.Baseline.Uncovered)
    printNotice("the baseline does not cover " + Check +
                ", so its findings do not fail; --write-baseline adds it");
}

} // namespace warplint
