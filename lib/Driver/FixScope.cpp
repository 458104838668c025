#include "Driver/FixScope.h"

#include "Commands/ProjectTree.h"
#include "Driver/Plan.h"
#include "Scan/RawTokens.h"
#include "Support/Wording.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;

namespace warplint {

static bool isC(StringRef Path) {
  return is_contained({".c", ".cl", ".m"}, sys::path::extension(Path));
}

static bool isCompiled(StringRef Path) {
  return isC(Path) || is_contained({".cu", ".cpp", ".cc", ".cxx", ".C"},
                                   sys::path::extension(Path));
}

static bool mentions(const std::string &Path, ArrayRef<StringRef> Marks) {
  std::string Text = expectedToOptional(readFile(Path)).value_or("");
  return any_of(Marks,
                [&](StringRef Mark) { return StringRef(Text).contains(Mark); });
}

/// The project of a file or folder that the user named: its repository, or else
/// no more than the working folder or the input's own.
static std::string projectOf(const std::string &Input) {
  // A link to a file belongs to the project that holds the link.
  std::string Here = workingFolder(), Named = resolvePath(Here, Input);
  std::string Folder =
      realPath(sys::fs::is_directory(Named) ? StringRef(Named)
                                            : sys::path::parent_path(Named));
  std::vector<std::string> Folders =
      foldersAround(Folder + "/file", *vfs::getRealFileSystem());
  for (const std::string &Around : reverse(Folders))
    if (sys::fs::exists(Around + "/.git") || isWithin(Around, Here))
      return Around;
  return Folder;
}

/// The names in a file's #include lines, whichever arm of an #if they are in.
static std::vector<std::string> includesIn(StringRef Text) {
  std::vector<std::string> Names;
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.ltrim();
    if (!Line.consume_front("#") || !Line.ltrim().starts_with("include"))
      continue;
    Line =
        Line.drop_until([](char C) { return C == '"' || C == '<'; }).substr(1);
    Names.emplace_back(
        Line.take_until([](char C) { return C == '"' || C == '>'; }));
  }
  return Names;
}

namespace {
/// What a file does with a kernel's name, going by its tokens.
struct NameUses {
  bool Declares = false, Defines = false, Uses = false;
};
} // namespace

static NameUses findUses(StringRef Text, StringRef Name) {
  NameUses Found;
  if (!Text.contains(Name))
    return Found;
  bool InHead = false, IsNamed = false;
  for (StringRef Token : rawTokens(Text)) {
    if (Token == ";" || Token == "{") {
      (Token == ";" ? Found.Declares : Found.Defines) |= IsNamed;
      InHead = IsNamed = false;
    }
    InHead |= Token == "__global__";
    if (Token == Name)
      (InHead ? IsNamed : Found.Uses) = true;
  }
  return Found;
}

FixScope::FixScope(const RunResult &Run, const Options &Given)
    : Run(Run), Given(Given) {
  for (const std::string &Input : Given.Inputs)
    Roots.insert(projectOf(Input));
  if (Given.Inputs.empty() || Given.Merge)
    Roots.insert(projectOf("."));
}

void FixScope::readProject() {
  Sources.emplace();
  auto Read = [&](StringRef Path, bool IsFolder) {
    if (IsFolder || !(isCompiled(Path) || isHeader(Path)) ||
        !sys::fs::is_regular_file(Path))
      return true;
    auto [Entry, IsNew] = Sources->try_emplace(realPath(Path));
    if (!IsNew)
      return true;
    Source &File = Entry->second;
    File.Text = expectedToOptional(readFile(Path)).value_or("");
    File.Includes = includesIn(File.Text);
    for (const std::string &Name : File.Includes)
      Includers[sys::path::filename(Name).str()].insert(Entry->first);
    return true;
  };
  for (const std::string &Root : Roots)
    walkTree(Root, *vfs::getRealFileSystem(), Read);
  // These may lie where the walk does not go, as in a build tree.
  for (const FileResult &File : Run.Files)
    for (const std::string &Path : File.Sources)
      Read(Path, /*IsFolder=*/false);
}

bool FixScope::hasLinkOutside(const std::string &File) const {
  sys::fs::file_status Status;
  if (sys::fs::status(File, Status) || Status.getLinkCount() < 2)
    return false;
  Paths Inside;
  for (const std::string &Root : Roots)
    walkTree(Root, *vfs::getRealFileSystem(), [&](StringRef Path, bool) {
      if (sys::fs::equivalent(Path, File) && !sys::fs::is_symlink_file(Path))
        Inside.emplace(Path);
      return true;
    });
  return Inside.size() < Status.getLinkCount();
}

FixScope::Paths FixScope::readersOf(const std::string &File) const {
  Paths Found{File};
  for (std::vector<std::string> Rest{File}; !Rest.empty();) {
    std::string Included = std::move(Rest.back());
    Rest.pop_back();
    StringRef Leaf = sys::path::filename(Included);
    auto Candidates = Includers.find(Leaf);
    if (Candidates == Includers.end())
      continue;
    for (const std::string &Reader : Candidates->second) {
      // A name that is not beside its includer may be found by any include
      // path.
      auto MayMeanIt = [&](StringRef Name) {
        std::string Beside = resolvePath(sys::path::parent_path(Reader), Name);
        return sys::path::filename(Name) == Leaf &&
               (!sys::fs::exists(Beside) || realPath(Beside) == Included);
      };
      if (any_of(Sources->at(Reader).Includes, MayMeanIt) &&
          Found.insert(Reader).second)
        Rest.push_back(Reader);
    }
  }
  return Found;
}

/// Then the parse has told what the file includes, and whether it agrees.
bool FixScope::wasLinted(const std::string &File) const {
  return any_of(Run.Files, [&](const FileResult &Linted) {
    return Linted.Status != FileStatus::Failed &&
           binary_search(Linted.Sources, File) && !isC(File);
  });
}

std::string FixScope::untestedIncluder(const std::string &Edited,
                                       const Paths &Tested) const {
  Paths Readers = readersOf(Edited);
  if (isHeader(Edited))
    for (const Job &Work : planIncluders(Given, Edited))
      Readers.insert(Work.File);
  // Of a header without device code a fix changes only a struct's alignment,
  // which other C++ takes unless it has ideas of its own about layouts.
  bool HasDeviceCode = mentions(Edited, {"__global__", "__shared__", "<<<"});
  for (const std::string &Reader : Readers) {
    if (isC(Reader) && !wasLinted(Reader))
      return displayPath(Reader) + " includes the same code, and is not C++";
    if (isCompiled(Reader) && !wasLinted(Reader) &&
        (HasDeviceCode || Reader.ends_with(".cu")))
      return displayPath(Reader) +
             " includes the same code; lint it in the same run";
    if (!HasDeviceCode && !Tested.contains(Reader) &&
        mentions(Reader,
                 {"static_assert", "alignas", "alignof", "pragma pack"}))
      return displayPath(Reader) +
             " includes the same code, and may rely on its layout";
  }
  return "";
}

/// A file that may launch \p Kernel, and is not among those \p Tested. Or one
/// in the folder \p Linked that may hold the kernel which the launches really
/// mean.
std::string FixScope::otherUser(StringRef Kernel, const Paths &Tested,
                                StringRef Linked) const {
  // Which files see a declaration, a definition or a use, with their headers.
  std::map<std::string, NameUses> Seen;
  for (const auto &[Path, File] : *Sources) {
    NameUses Own = findUses(File.Text, Kernel);
    if (Own.Declares || Own.Defines || Own.Uses)
      for (const std::string &Reader : readersOf(Path)) {
        Seen[Reader].Declares |= Own.Declares;
        Seen[Reader].Defines |= Own.Defines;
        Seen[Reader].Uses |= Own.Uses && !Tested.contains(Path);
      }
  }
  for (const auto &[Path, Has] : Seen) {
    if (!isCompiled(Path))
      continue;
    // A file with a definition of its own means a namesake.
    if (Has.Uses && Has.Declares && !Has.Defines)
      return displayPath(Path) + " may launch " + inQuotes(Kernel) + " too";
    if (Has.Defines && !Linked.empty() && isWithin(Path, Linked) &&
        !wasLinted(Path))
      return displayPath(Path) + " defines " + inQuotes(Kernel) +
             " too; lint it in the same run";
  }
  return "";
}

std::string FixScope::obstacle(const Fix &Remedy) {
  Paths Edited, Tested, Kernels;
  // Of a fix across files, the folder that holds them all.
  StringRef Linked =
      Remedy.Launchers.empty() ? StringRef() : Remedy.Launchers.front();
  for (const Edit &E : Remedy.Edits)
    Edited.insert(E.File);
  for (const std::string &File : Edited) {
    if (none_of(Roots, [&](StringRef Root) { return isWithin(File, Root); }))
      return displayPath(File) +
             " is outside the project; name it or its folder to edit it";
    if (hasLinkOutside(File))
      return displayPath(File) + " has a hard link outside the project";
  }

  for (const FileResult &File : Run.Files) {
    bool HasTested = is_contained(Remedy.Launchers, File.File);
    for (const Finding &Found : File.Findings)
      if (Found.Remedy == Remedy) {
        HasTested = true;
        // A struct's alignment holds for any launch.
        if (!StringRef(Remedy.Edits.front().New).contains("alignas"))
          Kernels.emplace(
              StringRef(Found.Kernel).substr(Found.Kernel.rfind(':') + 1));
      }
    if (!HasTested)
      continue;
    if (File.Status != FileStatus::Analyzed)
      return displayPath(File.File) + " was not analysed in full";
    Tested.insert(File.Sources.begin(), File.Sources.end());
    while (!Linked.empty() && !isWithin(File.File, Linked))
      Linked = sys::path::parent_path(Linked);
  }
  if (!Sources)
    readProject();
  for (const std::string &File : Edited)
    if (std::string Why = untestedIncluder(File, Tested); !Why.empty())
      return Why;
  for (const std::string &Kernel : Kernels)
    if (std::string Why = otherUser(Kernel, Tested, Linked); !Why.empty())
      return Why;
  return "";
}

} // namespace warplint
