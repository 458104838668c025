#include "Driver/Fixes.h"

#include "Driver/FixScope.h"
#include "Driver/Patch.h"
#include "Report/SourceLines.h"
#include "Support/Wording.h"

#include "clang/Tooling/DiagnosticsYaml.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

static bool clash(const Edit &A, const Edit &B) {
  // Through a hard link, the later of two files would undo the earlier.
  if (A.File != B.File)
    return sys::fs::equivalent(A.File, B.File);
  return A != B &&
         (A.Offset == B.Offset || (A.Offset < B.Offset + B.Old.size() &&
                                   B.Offset < A.Offset + A.Old.size()));
}

/// A translation unit that reads the edited code and has not tested this fix.
static const FileResult *dissenter(const RunResult &Run, const Finding &Found) {
  for (const FileResult &File : Run.Files) {
    if (any_of(File.Findings,
               [&](const Finding &F) { return F.Remedy == Found.Remedy; }))
      continue;
    bool Launches = is_contained(Found.Remedy->Launchers, File.File);
    bool SharesCode = any_of(Found.Remedy->Edits, [&](const Edit &E) {
      return binary_search(File.Sources, E.File) &&
             !(Launches && E.File == File.File);
    });
    if (SharesCode && (!File.Kernels.empty() || !File.Reason.empty() ||
                       !File.Unjudged.empty()))
      return &File;
  }
  return nullptr;
}

/// Why \p Found's fix cannot join \p Chosen; empty if it can.
static std::string obstacle(const RunResult &Run, const Finding &Found,
                            FixScope &Scope, FixPlan &Chosen) {
  if (std::string Why = Scope.obstacle(*Found.Remedy); !Why.empty())
    return Why;
  if (const FileResult *Other = dissenter(Run, Found))
    return displayPath(Other->File) +
           " includes the same code and does not call for this fix";
  for (const Edit &E : Found.Remedy->Edits) {
    auto [Original, IsNew] = Chosen.Originals.try_emplace(E.File);
    if (IsNew)
      Original->second = expectedToOptional(readFile(E.File)).value_or("");
    StringRef Text = Original->second;
    if (E.Offset > Text.size() || !Text.substr(E.Offset).starts_with(E.Old))
      return displayPath(E.File) + " has changed since it was read";
    if (any_of(Chosen.Edits,
               [&](const Edit &Taken) { return clash(E, Taken); }))
      return "it overlaps another fix; run again to try it";
  }
  return "";
}

namespace {
/// An unsafe fix is tried on its kernel as it stands, so it may not hold beside
/// one for another cause.
class KernelClaims {
public:
  explicit KernelClaims(const RunResult &Run) {
    for (const FileResult &File : Run.Files)
      for (const Finding &F : File.Findings)
        if (F.Remedy && !F.Remedy->Safe)
          Kernels[*F.Remedy].emplace(File.File, F.Kernel);
  }

  bool claim(const Finding &Found) {
    std::pair Cause(Found.Check, causeOf(Found));
    const std::set<Names> &Own = Kernels[*Found.Remedy];
    if (any_of(Own, [&](const Names &Kernel) {
          return Causes.contains(Kernel) && Causes[Kernel] != Cause;
        }))
      return false;
    for (const Names &Kernel : Own)
      Causes[Kernel] = Cause;
    return true;
  }

private:
  using Names = std::pair<std::string, std::string>;
  std::map<Fix, std::set<Names>> Kernels; ///< Each as its file and its name.
  std::map<Names, Names> Causes;          ///< By kernel, a check and a cause.
};
} // namespace

FixPlan chooseFixes(const RunResult &Run, const Options &Given) {
  FixPlan Chosen;
  FixScope Scope(Run, Given);
  KernelClaims Claims(Run);
  std::set<Fix> Seen;
  // Of two that exclude each other, the one that gains more is taken.
  auto ByGain = to_vector(make_pointer_range(Run.Findings));
  std::ranges::sort(ByGain, {}, [](const Finding *F) {
    return std::pair(F->Mending ? -F->Mending->Gain : 0, F);
  });
  for (const Finding &Found : make_pointee_range(ByGain)) {
    if (!Found.Remedy || Found.IsMinor ||
        !(Found.Remedy->Safe || Given.UnsafeFixes) ||
        !Seen.insert(*Found.Remedy).second)
      continue;
    std::string Why = obstacle(Run, Found, Scope, Chosen);
    if (Why.empty() && !Claims.claim(Found))
      Why = "another fix changes " + inQuotes(Found.Kernel) +
            "; run again to try it";
    if (!Why.empty()) {
      Chosen.Skipped.push_back(displayPlace(Found.Where) +
                               ": not fixed: " + Why);
      continue;
    }
    Chosen.Fixes.insert(*Found.Remedy);
    Chosen.Edits.insert(Found.Remedy->Edits.begin(), Found.Remedy->Edits.end());
  }
  return Chosen;
}

/// The edit's new text, with the line ends of the file that it goes into.
static std::string newText(const Edit &E, const FixPlan &Chosen) {
  if (!StringRef(Chosen.Originals.at(E.File)).split('\n').first.ends_with("\r"))
    return E.New;
  std::string Text;
  for (char C : E.New) {
    if (C == '\n' && !Text.ends_with('\r'))
      Text += '\r';
    Text += C;
  }
  return Text;
}

Error applyFixes(const FixPlan &Chosen) {
  std::map<std::string, std::string> Edited;
  for (const Edit &E : reverse(Chosen.Edits))
    Edited.try_emplace(E.File, Chosen.Originals.at(E.File))
        .first->second.replace(E.Offset, E.Old.size(), newText(E, Chosen));

  std::vector<Rewrite> Files;
  for (const auto &[File, Text] : Edited) {
    ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(File);
    if (!Mode || !(*Mode & sys::fs::all_write) || !sys::fs::can_write(File))
      return createStringError("no fix was applied: '" + displayPath(File) +
                               "' is read-only");
    Files.push_back({File, Chosen.Originals.at(File), Text});
  }
  return rewriteFiles(Files);
}

std::string printFixes(const FixPlan &Chosen, raw_ostream &Out) {
  // `git apply` refuses a path that leads upwards or through a link.
  std::map<std::string, std::vector<Edit>> ByFile;
  std::string Folder = workingFolder();
  for (const Edit &E : Chosen.Edits) {
    std::string File = realPath(E.File);
    ByFile[File].push_back({E.File, E.Offset, E.Old, newText(E, Chosen)});
    while (!isWithin(File, Folder) && sys::path::has_parent_path(Folder))
      Folder = sys::path::parent_path(Folder).str();
  }
  for (const auto &[File, Edits] : ByFile)
    writePatch(StringRef(File).drop_front(Folder.size()).ltrim('/'),
               Chosen.Originals.at(Edits.front().File), Edits, Out);
  return Folder;
}

Error exportFixes(const RunResult &Run, const FixPlan &Chosen, StringRef Path) {
  using namespace clang::tooling;
  TranslationUnitDiagnostics Exported;
  if (!Run.Files.empty())
    Exported.MainSourceFile = Run.Files.front().File;
  SourceLines Sources;
  std::set<Edit> Pending = Chosen.Edits;
  for (const Finding &Found : Run.Findings) {
    Diagnostic &Entry =
        Exported.Diagnostics.emplace_back(Found.Check,
                                          Found.isNote()  ? Diagnostic::Remark
                                          : Found.IsError ? Diagnostic::Error
                                                          : Diagnostic::Warning,
                                          "");
    Entry.Message.Message = Found.Message;
    Entry.Message.FilePath = Found.Where.File;
    Entry.Message.FileOffset = Sources.offset(Found.Where);
    if (Found.Remedy && Chosen.Fixes.contains(*Found.Remedy))
      for (const Edit &E : Found.Remedy->Edits)
        if (Pending.erase(E))
          if (Error Fault = Entry.Message.Fix[E.File].add(
                  {E.File, E.Offset, unsigned(E.Old.size()),
                   newText(E, Chosen)}))
            return Fault;
  }
  return writeToOutput(Path, [&](raw_ostream &Out) {
    yaml::Output Yaml(Out);
    Yaml << Exported;
    return Error::success();
  });
}

Error recognizeExportedFixes(StringRef Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  if (Text->starts_with("---\nMainSourceFile:"))
    return Error::success();
  return createStringError("cannot export fixes to '" + displayPath(Path) +
                           "': it is not an earlier export");
}

} // namespace warplint
