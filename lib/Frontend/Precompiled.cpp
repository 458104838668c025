#include "Frontend/Precompiled.h"

#include "Cache/Store.h"
#include "Commands/Toolkit.h"
#include "Frontend/HeavyHeaders.h"
#include "Frontend/Parse.h"
#include "Result/Encoding.h"
#include "Scan/IncludeGraph.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warplint {

namespace {
/// What to precompile, and how.
struct Recipe {
  std::vector<std::string> Command;
  std::string Header;
  bool SkipsBodies = true, KeepsWords = false;
};

/// What the cache keeps of a Precompiled, with lists for its sets and maps.
struct StoredHeader {
  std::string Path, Words;
  std::vector<std::string> Sources, DeviceMacros;
  decltype(ParseLog::Lessons::Readings) Readings;
  std::vector<std::pair<std::string, std::string>> Launchers;
};
WARPLINT_MEMBERS(StoredHeader, Path, Words, Sources, DeviceMacros, Readings,
                 Launchers)
} // namespace

/// Five bytes seldom collide, and a collision only forgoes a shortcut.
static std::string hashOf(StringRef Word) {
  constexpr size_t Bytes = 5;
  uint64_t Hash = xxh3_64bits(Word);
  return {reinterpret_cast<const char *>(&Hash), Bytes};
}

static bool mentions(const Precompiled &Header, StringRef Word) {
  return StringRef(Header.Words).contains(hashOf(Word));
}

static std::string pack(const std::string &Path, const ParseLog &Log,
                        const std::string &Words) {
  StoredHeader Stored{
      .Path = Path, .Words = Words, .Readings = Log.Learned.Readings};
  for (const std::string &Source : Log.Sources)
    if (!Source.starts_with(resourceFolder()))
      Stored.Sources.push_back(Source);
  for (StringRef Macro : Log.Learned.DeviceMacros.keys())
    Stored.DeviceMacros.emplace_back(Macro);
  for (const auto &[Name, Kernel] : Log.Learned.Launchers)
    Stored.Launchers.emplace_back(Name, Kernel);
  return toBytes(Stored);
}

/// Nothing for an empty payload.
static std::optional<Precompiled> unpack(const std::string &Bytes) {
  std::optional<StoredHeader> Stored = fromBytes<StoredHeader>(Bytes);
  if (!Stored)
    return std::nullopt;
  Precompiled Header;
  Header.Path = std::move(Stored->Path);
  Header.Words = std::move(Stored->Words);
  Header.Sources.insert(Stored->Sources.begin(), Stored->Sources.end());
  Header.Learned.DeviceMacros.insert_range(Stored->DeviceMacros);
  Header.Learned.Readings = std::move(Stored->Readings);
  for (const auto &[Name, Kernel] : Stored->Launchers)
    Header.Learned.Launchers[Name] = Kernel;
  return Header;
}

/// An empty payload remembers that these headers cannot be precompiled.
static void build(const CacheSlot &Slot, const Recipe &Wanted) {
  Dependencies Needs;
  HostSideSpots None;
  ParseLog Log;
  Vocabulary Words;
  std::string Bytes =
      precompile({.Command = Wanted.Command,
                  .File = resourceFolder() + "/include/__warplint/empty.h",
                  .FS = respelling(Needs.recorder(), None),
                  .SkipsBodies = Wanted.SkipsBodies,
                  .IsLibrary = isWithin(Wanted.Header, resourceFolder())},
                 Wanted.Header, Log, Words);
  std::string Hashes;
  if (Wanted.KeepsWords)
    for (StringRef Word : Words.keys())
      Hashes += hashOf(Word);
  std::string Payload;
  if (!Bytes.empty()) {
    std::optional<std::string> Path = Slot.storeFile(Bytes, Needs);
    if (!Path)
      return;
    Payload = pack(*Path, Log, Hashes);
  }
  Slot.store(Needs, Payload);
}

static std::optional<Precompiled> obtain(const Recipe &Wanted,
                                         Dependencies &User) {
  std::vector<std::string> Key = Wanted.Command;
  append_values(Key, "precompiled", Wanted.Header, utostr(Wanted.SkipsBodies));
  CacheSlot Slot(Key);
  auto Load = [&] {
    Freshness Checker;
    return Slot.load(Checker, &User);
  };
  std::optional<std::string> Payload = Load();
  if (!Payload && CacheSlot::isWritable())
    Slot.exclusively([&] {
      // Another process may have built it while this one waited.
      Payload = Load();
      if (Payload)
        return;
      build(Slot, Wanted);
      Payload = Load();
    });
  return Payload ? unpack(*Payload) : std::nullopt;
}

static std::string bundlePath(StringRef Name) {
  return resourceFolder() + "/include/__warplint/bundles/" + Name.str() + ".h";
}

/// Whether \p Header might have been another, had it been built with \p Flag.
static bool isSwayedBy(const Precompiled &Header, StringRef Flag,
                       Dependencies &User) {
  if (!Flag.consume_front("-I"))
    return mentions(Header, Flag.slice(2, Flag.find_first_of("=(")));
  std::error_code Failure;
  for (vfs::directory_iterator
           Entry = User.recorder()->dir_begin(Flag, Failure),
           End;
       Entry != End && !Failure; Entry.increment(Failure))
    if (mentions(Header, ("/" + sys::path::filename(Entry->path())).str()))
      return true;
  return false;
}

std::optional<Precompiled> findFramework(const std::string &File,
                                         const CompileFlags &Flags,
                                         StringRef Toolkit, bool SkipsBodies,
                                         Dependencies &User) {
  std::optional<HeavyHeader> Heavy = heavyHeaderOf(File, Flags);
  if (!Heavy)
    return std::nullopt;
  // It is built with as few of the project's flags as may matter. Its own text
  // then shows whether any other does.
  std::vector<bool> Kept = guessRelevantFlags(*Heavy, File, Flags);
  for (;;) {
    CompileFlags Common = Flags;
    Common.Project.clear();
    for (auto [I, Flag] : enumerate(Flags.Project))
      if (Kept[I])
        Common.Project.push_back(Flag);
    Recipe Wanted{clangCommand(Common, Toolkit), bundlePath("framework"),
                  SkipsBodies, /*KeepsWords=*/true};
    Wanted.Command.push_back("-D__WARPLINT_FRAMEWORK=<" + Heavy->Name + ">");
    std::optional<Precompiled> Header = obtain(Wanted, User);

    bool NeedsMore = false;
    for (auto [I, Flag] : enumerate(Flags.Project))
      if (!Kept[I] && (!Header || isSwayedBy(*Header, Flag, User)))
        Kept[I] = NeedsMore = true;
    if (NeedsMore)
      continue;
    if (!Header || any_of(Heavy->EarlierMacros, [&](StringRef Macro) {
          return mentions(*Header, Macro);
        }))
      return std::nullopt;
    Header->Flags = std::move(Common.Project);
    return Header;
  }
}

/// The smallest of the headers in __warplint/bundles that covers \p File.
static const char *bundleFor(const std::string &File, const CompileFlags &Flags,
                             StringRef Toolkit) {
  bool HasOwnCccl = any_of(Flags.Project, [&](StringRef Flag) {
    return (Flag.consume_front("-I") || Flag.consume_front("-isystem")) &&
           !isWithin(realPath(Flag), Toolkit) &&
           any_of(std::array{"/cub", "/thrust", "/cuda/std"},
                  [&](auto Part) { return sys::fs::exists(Flag + Part); });
  });
  const char *Bundle = "standard";
  if (Toolkit.empty() || HasOwnCccl)
    return Bundle;
  for (StringRef Name : IncludeGraph().closure(File, Flags)) {
    if (Name.starts_with("cub/") || Name.starts_with("thrust/"))
      return "cccl";
    if (is_contained({"cooperative_groups.h", "cuda_bf16.h", "cuda_fp16.h",
                      "cuda_fp8.h", "cublas_v2.h", "mma.h"},
                     Name))
      Bundle = "device";
  }
  return Bundle;
}

std::optional<Precompiled> findPrecompiled(const std::string &File,
                                           const CompileFlags &Flags,
                                           StringRef Toolkit,
                                           const std::string &SharedHeader,
                                           Dependencies &User) {
  StringRef Bundle = bundleFor(File, Flags, Toolkit);
  // CUB and Thrust outweigh a shared header that lacks them.
  if (!SharedHeader.empty() &&
      (Bundle != "cccl" || bundleFor(SharedHeader, Flags, Toolkit) == Bundle))
    if (auto Shared =
            obtain({clangCommand(Flags, Toolkit), SharedHeader}, User)) {
      Shared->IsProjects = true;
      return Shared;
    }
  CompileFlags Common = Flags;
  Common.Project.clear();
  return obtain({clangCommand(Common, Toolkit), bundlePath(Bundle)}, User);
}

} // namespace warplint
