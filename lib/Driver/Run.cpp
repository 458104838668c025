#include "Driver/Run.h"

#include "Commands/Toolkit.h"
#include "Driver/Confirmation.h"
#include "Driver/Console.h"
#include "Driver/DumpDatabase.h"
#include "Driver/Fixes.h"
#include "Driver/Gate.h"
#include "Driver/Schedule.h"
#include "Report/Explain.h"
#include "Result/Coverage.h"
#include "Support/Wording.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

static ExitStatus refuse(Error Fault) {
  if (std::string Message = toString(std::move(Fault)); !Message.empty())
    printError(Message);
  return Incomplete;
}

/// --list-checks and --dump-config, for the first input.
static ExitStatus describeConfig(const Options &Given) {
  std::string Path =
      realPath(Given.Inputs.empty() ? "." : Given.Inputs.front());
  Expected<Config> Settings = loadConfig(
      Given, sys::fs::is_directory(Path) ? Path : sys::path::parent_path(Path));
  if (!Settings)
    return refuse(Settings.takeError());
  if (Given.DumpConfig) {
    outs() << Settings->Text;
    return Clean;
  }
  outs() << "Enabled checks:\n";
  for (const std::string &Check : Settings->Checks)
    outs() << "    " << Check << '\n';
  return Clean;
}

/// \p Level becomes the confidence down to which every file was searched.
static RunResult lint(const Options &Given, Confidence &Level) {
  if (!sys::fs::exists(clangResourceFolder() + "/include/stddef.h"))
    return {.Errors = {"warplint's own headers are not in " +
                       inQuotes(resourceFolder()) +
                       "; move the whole installation, or link to the program "
                       "instead of copying it"}};
  Expected<Plan> Planned = makePlan(Given);
  if (!Planned)
    return {.Errors = {toString(Planned.takeError())}};
  for (const std::string &Notice : Planned->Notices)
    printNotice(Notice);
  Level = Confidence::Possible;
  for (const Job &Work : concat<const Job>(Planned->Jobs, Planned->Fallbacks))
    Level = std::min(Level, Work.Settings->Level);
  if (Given.Recording || Given.Program)
    return lintAndConfirm(*Planned, Given);
  std::optional<Shard> Part = keepShard(*Planned, Given);
  if (Part)
    Part->Level = Level;
  RunResult Run = merge(lintAll(*Planned, Given), Planned->Unjudged);
  Run.Part = std::move(Part);
  return Run;
}

static Error fix(const RunResult &Run, const Options &Given) {
  FixPlan Chosen = chooseFixes(Run, Given);
  for (const std::string &Why : Chosen.Skipped)
    printNotice(Why);
  if (!Given.ExportFixes.empty())
    if (Error Fault = exportFixes(Run, Chosen, Given.ExportFixes))
      return Fault;
  if (Given.Diff) {
    std::string Folder = printFixes(Chosen, outs());
    outs().flush();
    if (Folder != workingFolder())
      printNotice("apply the patch in the folder " + inQuotes(Folder));
  } else if (!Given.Fix) {
    return Error::success();
  } else if (Error Fault = applyFixes(Chosen)) {
    return Fault;
  }
  size_t All = 0, Fixed = 0, Unsafe = 0, Minor = 0;
  for (const Finding &Found : Run.Findings) {
    All += !Found.IsMinor;
    if (!Found.Remedy)
      continue;
    bool IsChosen = Chosen.Fixes.contains(*Found.Remedy);
    if (Found.IsMinor) {
      Minor += !IsChosen;
      continue;
    }
    Fixed += IsChosen;
    Unsafe += !Found.Remedy->Safe && !Given.UnsafeFixes;
  }
  printNotice((Given.Diff ? "would fix " : "fixed ") + Twine(Fixed) + " of " +
              counted(All, "finding") +
              (Unsafe
                   ? "; --unsafe-fixes has fixes for " + Twine(Unsafe) + " more"
                   : Twine()));
  if (Minor)
    printNotice("left " + counted(Minor, "minor finding") +
                " alone; --min-gain=0 fixes those too");
  return Error::success();
}

static ExitStatus explain(StringRef Topic, Options Given) {
  TopicKind Kind = kindOfTopic(Topic);
  if (Kind == TopicKind::Check) {
    Error Fault = explainCheck(Topic, outs());
    return Fault ? refuse(std::move(Fault)) : Clean;
  }
  Place Line;
  if (Kind == TopicKind::Line) {
    if (Error Fault = parseLine(Topic).moveInto(Line))
      return refuse(std::move(Fault));
    if (Given.Inputs.empty())
      Given.Inputs = {Line.File};
    Given.Wanted.KeepSites = true;
    Given.Level = Confidence::Possible;
  }
  Confidence Searched{};
  RunResult Run = lint(Given, Searched);
  printTroubles(Run);
  if (Run.Errors.empty())
    if (Error Fault = Kind == TopicKind::Line
                          ? explainLine(Run, Line, outs())
                          : explainKernel(Run, Topic, outs()))
      return refuse(std::move(Fault));
  return Run.isComplete() ? Clean : Incomplete;
}

/// Adds an error if the run left out more than it may.
static void enforceCoverage(RunResult &Run, const Options &Given) {
  if (Run.Unjudged.empty() || Given.FailOnUnjudged == false)
    return;
  std::string Count = counted(Run.Unjudged.size(), "place");
  if (Given.FailOnUnjudged == true)
    Run.Errors.push_back("--fail-on-unjudged: the run left out " + Count);
  // Whether any shard judged a kernel shows only when they are merged.
  else if (!Run.Part && coverageOf(Run).JudgedKernels == 0)
    Run.Errors.push_back("no kernel was judged, and the run left out " + Count +
                         "; --fail-on-unjudged=false accepts that");
}

static ExitStatus run(const Options &Given) {
  if (Given.ListChecks || Given.DumpConfig)
    return describeConfig(Given);
  if (Given.Explain)
    return explain(*Given.Explain, Given);
  if (Given.Compare) {
    Error Fault = compareRecordings(Given, outs());
    return Fault ? refuse(std::move(Fault)) : Clean;
  }
  if (Given.DumpDatabase) {
    Error Fault = dumpDatabase(Given, outs());
    return Fault ? refuse(std::move(Fault)) : Clean;
  }

  RunResult Run =
      runGate(Given, [&](Confidence &Level) { return lint(Given, Level); });
  bool MayFix = Run.Errors.empty();
  enforceCoverage(Run, Given);
  if (!Given.Diff)
    Given.Output->Write(Run, outs());
  outs().flush();
  printBaselineOutcome(Run);
  printTroubles(Run);
  if ((Given.Fix || Given.Diff || !Given.ExportFixes.empty()) && MayFix)
    if (Error Fault = fix(Run, Given))
      return refuse(std::move(Fault));

  if (!Run.isComplete())
    return Incomplete;
  bool Fails = any_of(Run.Findings, [&](auto &F) { return Run.fails(F); });
  return Fails && !Given.ExitZero ? HasFindings : Clean;
}

ExitStatus runCommand(int Argc, const char **Argv) {
  // LLVM would otherwise exit with 1 if a message could not be written.
  scope_exit KeepStatus([] { errs().clear_error(); });
  Expected<Options> Given = parseOptions(Argc, Argv);
  if (!Given)
    return refuse(Given.takeError());
  ExitStatus Status = run(*Given);
  outs().flush();
  if (std::error_code Failure = outs().error()) {
    outs().clear_error();
    return refuse(
        createStringError("cannot write the report: " + Failure.message()));
  }
  return Status;
}

} // namespace warplint
