#include "Driver/Options.h"

#include "Gate/Shards.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace warplint {

/// libLLVM registers hundreds of options of its own, which are not ours.
static void removeForeignOptions() {
  SmallPtrSet<cl::Option *, 32> Foreign;
  for (const auto &[Name, Option] : cl::getRegisteredOptions())
    if (Name != "help" && Name != "h" && Name != "version")
      Foreign.insert(Option);
  for (cl::Option *Option : Foreign)
    Option->removeArgument();
}

static std::optional<std::string> ifGiven(const cl::opt<std::string> &Option) {
  if (!Option.getNumOccurrences())
    return std::nullopt;
  return Option.getValue();
}

/// LLVM puts its "Did you mean" on a second line.
static Error usageError(StringRef Message) {
  auto [Fault, Hint] = Message.trim().split('\n');
  Fault = Fault.split(": ").second.split("  Try: ").first;
  Hint = Hint.starts_with("warplint: Did you mean")
             ? Hint.split('\n').first.split(": ").second
             : "Compiler flags go after '--'; see --help.";
  return createStringError(Fault.empty() ? "" : (Fault + " " + Hint).str());
}

Expected<const Gpu *> parseGpu(StringRef Option, StringRef Name) {
  if (const Gpu *Card = gpuNamed(Name))
    return Card;
  std::vector<StringRef> Known;
  for (const Gpu &Card : gpus())
    Known.emplace_back(Card.Name);
  return createStringError(Option + " knows no card named '" + printable(Name) +
                           "'; take the nearest of " + join(Known, ", "));
}

Expected<double> parseMinGain(StringRef Option, StringRef Percent) {
  StringRef Number = Percent;
  Number.consume_back("%");
  double Value = 0;
  if (Number.empty() || !to_float(Number, Value) ||
      !(Value >= 0 && Value <= 100))
    return createStringError(Option +
                             " takes a percentage from 0 to 100, not '" +
                             printable(Percent) + "'");
  return Value / 100;
}

/// LLVM's tokenizer drops an empty word, which would move a program's later
/// arguments, and it accepts an open quote.
Expected<std::vector<std::string>> splitWords(StringRef Option,
                                              StringRef Text) {
  std::vector<std::string> Words;
  bool InWord = false, Escaped = false;
  char Quote = 0;
  for (char C : Text) {
    if (!Quote && !Escaped && isSpace(C)) {
      InWord = false;
      continue;
    }
    if (!std::exchange(InWord, true))
      Words.emplace_back();
    if (std::exchange(Escaped, false)) {
      if (Quote && !StringRef("\"\\$`").contains(C))
        Words.back() += '\\';
      Words.back() += C;
    } else if (C == '\\' && Quote != '\'') {
      Escaped = true;
    } else if (Quote ? C == Quote : C == '"' || C == '\'') {
      Quote = Quote ? 0 : C;
    } else {
      Words.back() += C;
    }
  }
  if (Quote || Escaped)
    return createStringError(
        Option + " ends within quotes or in a backslash: " + printable(Text));
  return Words;
}

Expected<Options> parseOptions(int Argc, const char **Argv) {
  removeForeignOptions();
  cl::OptionCategory Input("What to lint"), Checking("What to look for"),
      Output("What to do with findings"), Gate("Continuous integration"),
      Resources("Time and memory");

  cl::list<std::string> Inputs(
      cl::Positional, cl::desc("[file|folder ...] [-- compiler flags]"));
  cl::opt<std::string> Database(
      "p", cl::cat(Input), cl::value_desc("path"),
      cl::desc("compile_commands.json or its folder, a build's log, or - for "
               "standard input"));
  cl::list<std::string> ExtraArgs(
      "extra-arg", cl::cat(Input), cl::value_desc("flag"),
      cl::desc("Add a flag to every compile command"));
  cl::opt<std::string> Arch(
      "arch", cl::cat(Input), cl::value_desc("sm_NN"),
      cl::desc("The target (default: the command's newest, or sm_80)"));
  cl::opt<std::string> Card(
      "gpu", cl::cat(Input), cl::value_desc("name"),
      cl::desc("The card to estimate for, such as H100; implies --arch"));
  cl::opt<std::string> Arguments(
      "args", cl::cat(Input), cl::value_desc("'words'"),
      cl::desc("The program's own arguments, which fix its sizes"));
  cl::opt<bool> DumpDatabase(
      "dump-database", cl::cat(Input),
      cl::desc("Print a compile_commands.json that clang-tidy can read"));

  cl::opt<std::string> Checks(
      "checks", cl::cat(Checking), cl::value_desc("globs"),
      cl::desc("Turn checks on or off, as in -cuda-block-size"));
  cl::opt<std::string> Config("config", cl::cat(Checking),
                              cl::value_desc("yaml"),
                              cl::desc("Use this in place of .clang-tidy"));
  cl::opt<std::string> ConfigFile(
      "config-file", cl::cat(Checking), cl::value_desc("file"),
      cl::desc("Read this in place of .clang-tidy"));
  cl::opt<std::string> HeaderFilter(
      "header-filter", cl::cat(Checking), cl::value_desc("regex"),
      cl::desc("Report only the headers that match"));
  cl::opt<Confidence> Level(
      "confidence", cl::cat(Checking), cl::init(Confidence::Likely),
      cl::desc("The least certain findings to report"),
      cl::values(clEnumValN(Confidence::Proven, "proven",
                            "Follow from the source and the launch"),
                 clEnumValN(Confidence::Likely, "likely",
                            "Hold for realistic sizes (the default)"),
                 clEnumValN(Confidence::Possible, "possible",
                            "Depend on data, or on a stride that may be 1")));
  cl::opt<std::string> MinGain(
      "min-gain", cl::cat(Checking), cl::value_desc("percent"),
      cl::desc("A finding that gains less is only a note (default 5)"));
  cl::opt<std::string> Confirm(
      "confirm", cl::cat(Checking), cl::value_desc("recording"),
      cl::desc("Check the findings against a file from warplint-record"));
  cl::opt<std::string> Run(
      "run", cl::cat(Checking), cl::value_desc("'program args'"),
      cl::desc("Record this program on the GPU, then do as --confirm"));
  cl::opt<bool> Compare(
      "compare", cl::cat(Checking),
      cl::desc("Say what changed between two recordings, given as the inputs"));
  cl::opt<bool> ListChecks("list-checks", cl::cat(Checking),
                           cl::desc("Print the enabled checks"));
  cl::opt<bool> DumpConfig("dump-config", cl::cat(Checking),
                           cl::desc("Print the configuration in effect"));

  cl::opt<std::string> Explain(
      "explain", cl::cat(Checking), cl::value_desc("kernel|file:line|check"),
      cl::desc("Say what limits a kernel, draw what a warp does on a line, or "
               "print a check's page"));

  enum class FormatIndex : size_t {};
  cl::opt<FormatIndex> Format("format", cl::cat(Output),
                              cl::desc("What to write to standard output"));
  for (auto [Index, Known] : enumerate(formats()))
    Format.getParser().addLiteralOption(Known.Name, Index, Known.Description);
  cl::opt<std::string> WarningsAsErrors(
      "warnings-as-errors", cl::cat(Output), cl::value_desc("globs"),
      cl::desc("Report these checks' findings as errors"));
  cl::opt<bool> ExitZero("exit-zero", cl::cat(Output),
                         cl::desc("Exit with 0, not 1, on findings"));
  cl::opt<bool> Fix("fix", cl::cat(Output), cl::desc("Apply the safe fixes"));
  cl::opt<bool> UnsafeFixes(
      "unsafe-fixes", cl::cat(Output),
      cl::desc("Apply (or print, or export) the unsafe fixes too"));
  cl::opt<bool> Diff(
      "diff", cl::cat(Output),
      cl::desc("Print the fixes as a patch, and change no file"));
  cl::opt<std::string> ExportFixes(
      "export-fixes", cl::cat(Output), cl::value_desc("file"),
      cl::desc("Write fixes as YAML for clang-apply-replacements"));

  cl::opt<std::string> Baseline(
      "baseline", cl::cat(Gate), cl::value_desc("file"),
      cl::desc("Report only findings that are new or worse"));
  cl::opt<std::string> NewBaseline("write-baseline", cl::cat(Gate),
                                   cl::value_desc("file"),
                                   cl::desc("Accept today's findings"));
  cl::opt<bool> FailOnUnjudged(
      "fail-on-unjudged", cl::cat(Gate),
      cl::desc("Exit with 2 if any code was not judged (=false: never for "
               "that)"));
  cl::opt<std::string> Part("shard", cl::cat(Gate), cl::value_desc("I/N"),
                            cl::desc("Lint part I of N"));
  cl::opt<bool> Merge(
      "merge", cl::cat(Gate),
      cl::desc("Report on the shards whose JSON reports are the inputs"));

  cl::opt<unsigned> Jobs(
      "j", cl::cat(Resources), cl::Prefix, cl::value_desc("N"),
      cl::desc("Files to lint at once (default: all cores)"));
  cl::opt<unsigned> Seconds(
      "time-limit", cl::cat(Resources), cl::init(300),
      cl::value_desc("seconds"),
      cl::desc("Fail a file that takes longer (default 300; 0 for no limit)"));
  cl::opt<unsigned> Megabytes(
      "memory-limit", cl::cat(Resources), cl::init(8192), cl::value_desc("MiB"),
      cl::desc("Fail a file that needs more (default 8192; 0 for no limit)"));
  cl::opt<bool> NoCache("no-cache", cl::cat(Resources),
                        cl::desc("Do not reuse findings of earlier runs"));
  cl::opt<bool> NoShortcuts(
      "no-shortcuts", cl::cat(Resources),
      cl::desc("Parse everything afresh: slower, with the same findings"));
  cl::opt<bool> PrintTimes(
      "print-times", cl::cat(Resources),
      cl::desc("Say how long each file took to parse, and to analyse"));

  cl::opt<std::string> PrintTrace(
      "print-trace", cl::cat(Resources), cl::value_desc("kernel"),
      cl::desc("Print what one warp of this kernel does, on standard error"));

  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "warplint " WARPLINT_VERSION " (Clang " LLVM_VERSION_STRING ")\n";
  });

  Options Parsed;
  std::vector<const char *> Words(Argv, Argv + Argc);
  Words.front() = "warplint";
  if (auto Dashes = find(Words, StringRef("--")); Dashes != Words.end()) {
    Parsed.CompilerFlags.emplace(Dashes + 1, Words.end());
    Words.erase(Dashes, Words.end());
  }
  std::string Complaint;
  raw_string_ostream Complaints(Complaint);
  if (!cl::ParseCommandLineOptions(
          Words.size(), Words.data(),
          "finds the lines of CUDA source that waste the GPU\n\n"
          "Exit status: 0 no warnings, 1 warnings, 2 could not do the "
          "job.\n",
          &Complaints))
    return usageError(Complaint);

  if (Arch.getNumOccurrences()) {
    Parsed.Target = parseArchName(Arch);
    if (!Parsed.Target)
      return createStringError("--arch takes a name such as sm_90, not '" +
                               Arch + "'");
  }
  if (Card.getNumOccurrences())
    if (Error Fault = parseGpu("--gpu", Card).moveInto(Parsed.Card))
      return Fault;
  if (MinGain.getNumOccurrences())
    if (Error Fault =
            parseMinGain("--min-gain", MinGain).moveInto(Parsed.MinGain))
      return Fault;
  if (Arguments.getNumOccurrences())
    if (Error Fault =
            splitWords("--args", Arguments).moveInto(Parsed.Wanted.Arguments))
      return Fault;
  if (Config.getNumOccurrences() && ConfigFile.getNumOccurrences())
    return createStringError("give --config or --config-file, not both");
  if (Confirm.getNumOccurrences() && Run.getNumOccurrences())
    return createStringError("give --confirm or --run, not both");
  for (const auto &[Name, Option] : cl::getRegisteredOptions())
    if (Compare && Option->getNumOccurrences() && Option != &Compare)
      return createStringError("--compare takes no other option, such as --" +
                               Name);
  if (UnsafeFixes && ExportFixes.empty())
    Fix = true;
  if (Diff && (Format != FormatIndex() || ExportFixes == "-" ||
               Explain.getNumOccurrences()))
    return createStringError("--diff prints only a patch: drop --format, "
                             "--explain and --export-fixes=-");
  if (Diff && NewBaseline.getNumOccurrences())
    return createStringError("--diff changes no file: drop --write-baseline");
  if (Part.getNumOccurrences()) {
    if (Error Fault = parseShard(Part).moveInto(Parsed.Part))
      return Fault;
    Parsed.Part->Level = Level;
  }
  if (NewBaseline.getNumOccurrences() && Baseline.getNumOccurrences())
    return createStringError("give --baseline or --write-baseline, not both");
  if (NewBaseline.getNumOccurrences() && Parsed.Part)
    return createStringError(
        "a shard sees only a part: give --write-baseline with --merge");
  if ((Merge || Parsed.Part) &&
      (Confirm.getNumOccurrences() || Run.getNumOccurrences()))
    return createStringError("a recording is held against a whole run, not "
                             "with --shard or --merge");
  for (const auto &[Name, Option] : cl::getRegisteredOptions())
    if (Merge && Option->getNumOccurrences() &&
        (is_contained(Option->Categories, &Input) ||
         is_contained(Option->Categories, &Checking) || Option == &Part ||
         Option == &WarningsAsErrors))
      return createStringError("--merge lints nothing: give '" + Name +
                               "' to the shards");

  Parsed.Explain = ifGiven(Explain);
  if (Parsed.Explain &&
      (Fix || !ExportFixes.empty() || Format != FormatIndex()))
    return createStringError(
        "--explain only prints text: drop --format, --fix and --export-fixes");

  Parsed.Arguments.assign(Argv + 1, Argv + Argc);
  Parsed.Inputs = Inputs;
  Parsed.ExtraArgs = ExtraArgs;
  Parsed.Database = Database;
  Parsed.Checks = ifGiven(Checks);
  Parsed.WarningsAsErrors = ifGiven(WarningsAsErrors);
  Parsed.HeaderFilter = ifGiven(HeaderFilter);
  Parsed.ConfigText = ifGiven(Config);
  Parsed.ConfigFile = ifGiven(ConfigFile);
  Parsed.Recording = ifGiven(Confirm);
  Parsed.Program = ifGiven(Run);
  Parsed.Compare = Compare;
  Parsed.ListChecks = ListChecks;
  Parsed.DumpConfig = DumpConfig;
  if (Level.getNumOccurrences())
    Parsed.Level = Level;
  Parsed.Output = &formats()[static_cast<size_t>(Format.getValue())];
  Parsed.ExitZero = ExitZero;
  if (FailOnUnjudged.getNumOccurrences())
    Parsed.FailOnUnjudged = FailOnUnjudged.getValue();
  Parsed.Fix = Fix && !Diff;
  Parsed.Diff = Diff;
  Parsed.UnsafeFixes = UnsafeFixes;
  Parsed.ExportFixes = ExportFixes;
  Parsed.DumpDatabase = DumpDatabase;
  Parsed.BaselineFile = ifGiven(Baseline);
  Parsed.NewBaselineFile = ifGiven(NewBaseline);
  Parsed.Merge = Merge;
  Parsed.Jobs = Jobs ? Jobs : hardware_concurrency().compute_thread_count();
  Parsed.Seconds = Seconds;
  Parsed.Megabytes = Megabytes;
  Parsed.Wanted.TracedKernel = PrintTrace;
  Parsed.NoCache = NoCache || NoShortcuts || !PrintTrace.empty();
  Parsed.NoShortcuts = NoShortcuts;
  Parsed.PrintTimes = PrintTimes;
  return Parsed;
}

} // namespace warplint
