#include "Frontend/Precompiled.h"

#include "Cache/Store.h"
#include "Commands/Toolkit.h"
#include "Frontend/HeavyHeaders.h"
#include "Frontend/Parse.h"
#include "Scan/IncludeGraph.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <nlohmann/json.hpp>

using namespace llvm;

namespace warplint {

using Json = nlohmann::json;

namespace {
/// What to precompile, and how.
struct Recipe {
  std::vector<std::string> Command;
  std::string Header;
  bool SkipsBodies = true, KeepsWords = false;
};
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

static std::string pack(const std::string &Path, ParseLog Log,
                        const std::vector<uint8_t> &Words) {
  std::erase_if(Log.Sources, [](const std::string &Source) {
    return Source.starts_with(resourceFolder());
  });
  std::map<std::string, std::string> Launchers;
  for (const auto &[Name, Kernel] : Log.Learned.Launchers)
    Launchers.emplace(Name, Kernel);
  auto Macros = Log.Learned.DeviceMacros.keys();
  std::string Bytes;
  Json::to_cbor(
      Json::array({Path, Log.Sources, Log.Learned.Readings, Launchers,
                   std::set<std::string>(Macros.begin(), Macros.end()),
                   Json::binary(Words)}),
      Bytes);
  return Bytes;
}

/// The store has checked that the bytes are whole.
static Precompiled unpack(const std::string &Bytes) {
  const Json Parts = Json::from_cbor(Bytes);
  Precompiled Header;
  Parts[0].get_to(Header.Path);
  Parts[1].get_to(Header.Sources);
  Parts[2].get_to(Header.Learned.Readings);
  for (const auto &[Name, Kernel] : Parts[3].items())
    Kernel.get_to(Header.Learned.Launchers[Name]);
  Header.Learned.DeviceMacros.insert_range(
      Parts[4].get<std::vector<std::string>>());
  Header.Words = toStringRef(Parts[5].get_binary());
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
  std::vector<uint8_t> Hashes;
  if (Wanted.KeepsWords)
    for (StringRef Word : Words.keys())
      append_range(Hashes, hashOf(Word));
  std::string Payload;
  if (!Bytes.empty()) {
    std::optional<std::string> Path = Slot.storeFile(Bytes, Needs);
    if (!Path)
      return;
    Payload = pack(*Path, std::move(Log), Hashes);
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
  if (!Payload || Payload->empty())
    return std::nullopt;
  return unpack(*Payload);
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
