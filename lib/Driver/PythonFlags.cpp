#include "Driver/PythonFlags.h"

#include "Commands/ProjectTree.h"
#include "Commands/Torch.h"
#include "Support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;

namespace warplint {

const std::vector<std::string> &PythonFlags::around(const std::string &File) {
  auto [Known, IsNew] = Enclosing.try_emplace(sys::path::parent_path(File));
  if (IsNew)
    Known->second = foldersAround(File, *vfs::getRealFileSystem());
  return Known->second;
}

const std::vector<python::Extension> &
PythonFlags::extensionsIn(const std::string &Folder) {
  auto [Known, IsNew] = Extensions.try_emplace(Folder);
  if (!IsNew)
    return Known->second;
  ErrorOr<Listing> Entries = listFolder(Folder, *vfs::getRealFileSystem());
  for (const auto &[Name, Type] : Entries ? *Entries : Listing()) {
    std::string Path = resolvePath(Folder, Name);
    if (!isPython(Name) || !sys::fs::is_regular_file(Path))
      continue;
    std::string Text = expectedToOptional(readFile(Path)).value_or("");
    if (StringRef(Text).contains("cpp_extension"))
      if (auto Code = expectedToOptional(python::Script::parse(Text)))
        append_range(Known->second, python::findExtensions(**Code, Path));
  }
  return Known->second;
}

/// Those of the extension that lists \p File, or else of the nearest that may.
CompileFlags PythonFlags::extensionFlags(const std::string &File) {
  CompileFlags Flags;
  for (bool MustList : {true, false})
    for (const std::string &Folder : around(File))
      for (const python::Extension &Built : extensionsIn(Folder)) {
        auto IsFile = [&](StringRef Source) {
          return realPath(resolvePath(Folder, Source)) == File;
        };
        if (MustList ? any_of(Built.Sources, IsFile)
                     : Built.HasOtherSources || isHeader(File)) {
          Flags.addOptions(Built.Options, Folder);
          return Flags;
        }
      }
  return Flags;
}

const CompileFlags &PythonFlags::torchFor(const std::string &File) {
  auto [Known, IsNew] = Torch.try_emplace(sys::path::parent_path(File));
  if (IsNew)
    Known->second = torchFlags(findPythonEnvironments(around(File)));
  return Known->second;
}

/// CuPy and PyCUDA put their own headers on the include path.
CompileFlags PythonFlags::packageHeaders(const std::string &File,
                                         StringRef Text) {
  CompileFlags Flags;
  for (auto [Mark, Below] : {std::pair("cupy/", "/cupy/_core/include"),
                             std::pair("pycuda-", "/pycuda/cuda")})
    if (Text.contains(Mark))
      for (const PythonEnvironment &Each : findPythonEnvironments(around(File)))
        if (sys::fs::is_directory(Each.Packages + Below)) {
          Flags.addOptions({"-isystem", Each.Packages + Below}, "/");
          break;
        }
  return Flags;
}

CompileFlags PythonFlags::flagsFor(const std::string &File,
                                   const CompileFlags &Known) {
  CompileFlags Own, All;
  bool UsesTorch = false;
  if (isPython(File)) {
    std::string Text = expectedToOptional(readFile(File)).value_or("");
    Own = packageHeaders(File, Text);
    UsesTorch = StringRef(Text).contains("load_inline");
  } else {
    All = Own = extensionFlags(File);
    All.append(Known);
    UsesTorch = any_of(Graph.closure(File, All), isTorchHeader);
  }
  CompileFlags Flags =
      UsesTorch && !reachesTorch(Known) ? torchFor(File) : CompileFlags();
  Flags.append(Own);
  return Flags;
}

} // namespace warplint
