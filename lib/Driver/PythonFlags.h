// The flags that Python's side of a project gives to CUDA that no database
// lists: those of a PyTorch extension, and the headers of packages.
#ifndef WARPLINT_DRIVER_PYTHONFLAGS_H
#define WARPLINT_DRIVER_PYTHONFLAGS_H

#include "Python/Extensions.h"
#include "Scan/IncludeGraph.h"

namespace warplint {

class PythonFlags {
public:
  /// What goes before \p Known, the flags that \p File has so far.
  CompileFlags flagsFor(const std::string &File, const CompileFlags &Known);

private:
  const std::vector<std::string> &around(const std::string &File);
  /// Those that the scripts in \p Folder build.
  const std::vector<python::Extension> &extensionsIn(const std::string &Folder);
  CompileFlags extensionFlags(const std::string &File);
  const CompileFlags &torchFor(const std::string &File);
  CompileFlags packageHeaders(const std::string &File, llvm::StringRef Text);

  IncludeGraph Graph;
  // By folder.
  llvm::StringMap<std::vector<std::string>> Enclosing;
  llvm::StringMap<std::vector<python::Extension>> Extensions;
  llvm::StringMap<CompileFlags> Torch;
};

} // namespace warplint

#endif
