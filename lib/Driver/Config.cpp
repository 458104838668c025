#include "Driver/Config.h"

#include "Patches/Errors.h"
#include "Result/Merge.h"
#include "Support/CheckGlobs.h"
#include "Support/Files.h"
#include "Support/TextFile.h"
#include "checks/RunChecks.h"

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang-tidy/GlobList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;
using namespace clang::tidy;

namespace warplint {
namespace {

struct Complaints : clang::DiagnosticConsumer {
  void HandleDiagnostic(clang::DiagnosticsEngine::Level,
                        const clang::Diagnostic &Info) override {
    SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    Text.resize(StringRef(Text).rsplit(" [").first.size());
    if (Info.hasSourceManager() && Info.getLocation().isValid())
      Messages.push_back(
          Info.getLocation().printToString(Info.getSourceManager()) + ": " +
          std::string(Text));
    else if (isBadOptionValue(Text))
      Messages.emplace_back(Text);
  }
  std::vector<std::string> Messages;
};

std::vector<std::string>
withContext(const ClangTidyOptions &Tidy,
            function_ref<void(ClangTidyContext &)> Use) {
  ClangTidyContext Context(
      std::make_unique<DefaultOptionsProvider>(ClangTidyGlobalOptions(), Tidy));
  Complaints Heard;
  auto EngineOptions = std::make_unique<clang::DiagnosticOptions>();
  clang::DiagnosticsEngine Engine(clang::DiagnosticIDs::create(),
                                  *EngineOptions, &Heard,
                                  /*ShouldOwnClient=*/false);
  Context.setDiagnosticsEngine(std::move(EngineOptions), &Engine);
  Use(Context);
  return Heard.Messages;
}

/// Blanks the key that `clang-tidy --dump-config` wrote until release 17, and
/// that later ones reject. Every other line keeps its number.
std::string withoutRetiredKeys(StringRef Text) {
  std::string Kept = Text.str();
  SourceMgr Sources;
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream Stream(Text, Sources);
  auto *Keys = dyn_cast_or_null<yaml::MappingNode>(Stream.begin()->getRoot());
  if (!Keys)
    return Kept;
  for (yaml::KeyValueNode &Entry : *Keys) {
    auto *Key = dyn_cast_or_null<yaml::ScalarNode>(Entry.getKey());
    auto *Value = dyn_cast_or_null<yaml::ScalarNode>(Entry.getValue());
    SmallString<32> Storage;
    if (!Key || !Value || Key->getValue(Storage) != "AnalyzeTemporaryDtors")
      continue;
    size_t End = Value->getRawValue().end() - Text.begin();
    // Within braces, a comma may follow.
    if (Text.substr(End).ltrim().starts_with(","))
      End = Text.find(',', End) + 1;
    for (size_t I = Key->getRawValue().begin() - Text.begin(); I < End; ++I)
      if (!isSpace(Kept[I]))
        Kept[I] = ' ';
  }
  return Kept;
}

Expected<ClangTidyOptions> parse(StringRef Written, const std::string &Origin) {
  std::string Text = withoutRetiredKeys(Written);
  std::string Fault;
  ErrorOr<ClangTidyOptions> Parsed = parseConfigurationWithDiags(
      {Text, Origin}, [&](const SMDiagnostic &Diagnostic) {
        if (Fault.empty())
          Fault = (Origin + ":" + Twine(Diagnostic.getLineNo()) + ": " +
                   Diagnostic.getMessage())
                      .str();
      });
  if (!Fault.empty())
    return createStringError(Fault);
  if (!Parsed)
    return createStringError(Origin + ": not a valid configuration");
  return *Parsed;
}

Expected<ClangTidyOptions> parseFile(const std::string &Path) {
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Text.takeError();
  return parse(*Text, displayPath(Path));
}

/// clang-tidy passes over an empty file, though not over a blank one.
bool isEmpty(const std::string &Path) {
  uint64_t Size = 0;
  return !sys::fs::file_size(Path, Size) && Size == 0;
}

/// The nearest configuration, on top of those that it inherits.
Expected<ClangTidyOptions> inherit(const Options &Given, StringRef Folder) {
  std::vector<ClangTidyOptions> Layers;
  auto Add = [&](Expected<ClangTidyOptions> Layer) {
    return std::move(Layer).moveInto(Layers.emplace_back());
  };
  if (Given.ConfigText || Given.ConfigFile)
    if (Error Fault =
            Add(Given.ConfigText ? parse(*Given.ConfigText, "--config")
                                 : parseFile(*Given.ConfigFile)))
      return Fault;
  for (; !Folder.empty() &&
         (Layers.empty() || Layers.back().InheritParentConfig.value_or(false));
       Folder = sys::path::parent_path(Folder))
    if (std::string Path = resolvePath(Folder, ".clang-tidy");
        sys::fs::is_regular_file(Path) && !isEmpty(Path))
      if (Error Fault = Add(parseFile(Path)))
        return Fault;

  ClangTidyOptions Merged;
  for (const ClangTidyOptions &Layer : reverse(Layers))
    Merged.mergeWith(Layer, 0);
  return Merged;
}

/// Rejects a glob that was meant for one of \p Known and matches none.
Error checkGlobs(StringRef Globs, ArrayRef<std::string> Known, bool OursOnly) {
  for (StringRef Glob : splitGlobs(Globs)) {
    Glob.consume_front("-");
    GlobList Matcher(Glob);
    if ((Glob.starts_with("cuda") || (OursOnly && !Glob.contains('*'))) &&
        none_of(Known, [&](StringRef Name) { return Matcher.contains(Name); }))
      return createStringError("no check is named '" + Glob +
                               "'; the checks are " + join(Known, ", "));
  }
  return Error::success();
}

Error checkRegex(const std::string &Pattern) {
  std::string Fault;
  if (Pattern.empty() || Regex(Pattern).isValid(Fault))
    return Error::success();
  return createStringError("bad header filter '" + Pattern + "': " + Fault);
}

/// Every option of every check, with the value that \p Written gives it.
Expected<ClangTidyOptions::OptionMap>
checkOptions(const ClangTidyCheckFactories &Factories,
             const ClangTidyOptions::OptionMap &Written) {
  ClangTidyOptions Tidy;
  Tidy.Checks = "cuda-*";
  Tidy.CheckOptions = Written;
  ClangTidyOptions::OptionMap Known;
  std::vector<std::string> Faults =
      withContext(Tidy, [&](ClangTidyContext &Context) {
        for (const auto &Check : Factories.createChecks(&Context))
          Check->storeOptions(Known);
      });
  if (!Faults.empty())
    return createStringError(Faults.front());
  for (StringRef Key : Written.keys())
    if (Key.starts_with("cuda-") && !Known.contains(Key))
      return createStringError("no check has the option '" + Key +
                               "'; --dump-config --config={} lists them");
  return Known;
}

constexpr StringRef ConfidenceKey = "CudaConfidence";

Expected<Confidence> confidenceIn(const ClangTidyOptions::OptionMap &Written) {
  auto Found = Written.find(ConfidenceKey);
  if (Found == Written.end())
    return Confidence::Likely;
  for (Confidence Level :
       {Confidence::Proven, Confidence::Likely, Confidence::Possible})
    if (Found->second.Value == nameOf(Level))
      return Level;
  return createStringError(ConfidenceKey +
                           " takes proven, likely or possible, not '" +
                           printable(Found->second.Value) + "'");
}

constexpr StringRef GpuKey = "CudaGpu", MinGainKey = "CudaMinGain";

/// The command's options win over those that are \p Written.
Error readCostOptions(const ClangTidyOptions::OptionMap &Written,
                      const Options &Given, Config &Into) {
  if (std::string Name = Written.lookup(GpuKey).Value; !Name.empty())
    if (Error Fault = parseGpu(GpuKey, Name).moveInto(Into.Card))
      return Fault;
  if (auto Found = Written.find(MinGainKey); Found != Written.end())
    if (Error Fault = parseMinGain(MinGainKey, Found->second.Value)
                          .moveInto(Into.MinGain))
      return Fault;
  Into.MinGain = Given.MinGain.value_or(Into.MinGain);
  if (Given.Card)
    Into.Card = Given.Card;
  if (Into.Card && Given.Target && Given.Target->Number > Into.Card->Capability)
    return createStringError("the " + Twine(Into.Card->Name) + " is an sm_" +
                             Twine(Into.Card->Capability) +
                             " card, and cannot run code for --arch=sm_" +
                             Twine(Given.Target->Number));
  return Error::success();
}

} // namespace

Expected<Config> loadConfig(const Options &Given, StringRef Folder) {
  Expected<ClangTidyOptions> Read = inherit(Given, Folder);
  if (!Read)
    return Read.takeError();

  ClangTidyCheckFactories Factories;
  registerChecks(Factories);
  std::vector<std::string> Known = checkNames();

  Config Result;
  Result.HeaderFilter =
      Given.HeaderFilter.value_or(Read->HeaderFilterRegex.value_or(""));
  Result.ExcludeHeaderFilter = Read->ExcludeHeaderFilterRegex.value_or("");
  Result.ArgsBefore = Read->ExtraArgsBefore.value_or(Result.ArgsBefore);
  Result.ArgsAfter = Read->ExtraArgs.value_or(Result.ArgsAfter);
  std::string Written = Read->Checks.value_or("");
  std::string Asked = Given.Checks.value_or("");
  std::string Errors = Read->WarningsAsErrors.value_or("") + "," +
                       Given.WarningsAsErrors.value_or("");
  if (Error Fault = checkGlobs(Written + "," + Errors, Known, false))
    return Fault;
  if (Error Fault = checkGlobs(Asked, Known, true))
    return Fault;
  for (const auto &Pattern : {Result.HeaderFilter, Result.ExcludeHeaderFilter})
    if (Error Fault = checkRegex(Pattern))
      return Fault;

  std::string Globs = cudaGlobs(Written) + "," + Asked;
  GlobList Enabled(Globs);
  copy_if(Known, std::back_inserter(Result.Checks),
          [&](StringRef Name) { return Enabled.contains(Name); });

  ClangTidyOptions Effective;
  if (Error Fault = checkOptions(Factories, Read->CheckOptions)
                        .moveInto(Effective.CheckOptions))
    return Fault;
  if (Error Fault = confidenceIn(Read->CheckOptions).moveInto(Result.Level))
    return Fault;
  Result.Level = Given.Level.value_or(Result.Level);
  if (Error Fault = readCostOptions(Read->CheckOptions, Given, Result))
    return Fault;
  Effective.WarningsAsErrors = join(splitGlobs(Errors), ",");
  Effective.HeaderFilterRegex = Result.HeaderFilter;
  Effective.ExcludeHeaderFilterRegex = Result.ExcludeHeaderFilter;
  Effective.ExtraArgsBefore = Read->ExtraArgsBefore;
  Effective.ExtraArgs = Read->ExtraArgs;
  Result.CacheKey = configurationAsText(Effective);

  Effective.Checks = "-*," + join(Result.Checks, ",");
  if (Result.Card)
    Effective.CheckOptions[GpuKey] = StringRef(Result.Card->Name);
  Effective.CheckOptions[ConfidenceKey] = nameOf(Result.Level);
  std::string Percent;
  raw_string_ostream(Percent) << format("%.12g", 100 * Result.MinGain);
  Effective.CheckOptions[MinGainKey] = StringRef(Percent);
  Result.Text = configurationAsText(Effective);
  return Result;
}

std::vector<std::string>
withTidyContext(const Config &Settings,
                function_ref<void(ClangTidyContext &)> Use) {
  return withContext(cantFail(parse(Settings.Text, "")), Use);
}

} // namespace warplint
