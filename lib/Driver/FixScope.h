// A fix is proved within one translation unit. This looks at the project around
// it: whether the files to edit belong to it, and whether another of its files
// relies on them as they are.
#ifndef WARPLINT_DRIVER_FIXSCOPE_H
#define WARPLINT_DRIVER_FIXSCOPE_H

#include "Driver/Options.h"
#include "Result/Merge.h"

#include <map>
#include <set>

namespace warplint {

class FixScope {
public:
  FixScope(const RunResult &Run, const Options &Given);

  /// Why the project keeps \p Remedy from being applied; empty if nothing does.
  std::string obstacle(const Fix &Remedy);

private:
  using Paths = std::set<std::string>;
  struct Source {
    std::string Text;
    std::vector<std::string> Includes; ///< As written, without their quotes.
  };

  void readProject();
  bool hasLinkOutside(const std::string &File) const;
  /// \p File, and the project's files that may include it, however indirectly.
  Paths readersOf(const std::string &File) const;
  bool wasLinted(const std::string &File) const;
  std::string untestedIncluder(const std::string &Edited,
                               const Paths &Tested) const;
  std::string otherUser(llvm::StringRef Kernel, const Paths &Tested,
                        llvm::StringRef Linked) const;

  const RunResult &Run;
  const Options &Given;
  Paths Roots;
  /// The project's C, C++ and CUDA files, read on first use.
  std::optional<std::map<std::string, Source>> Sources;
  /// By a file's name without its folder, the files that include one so named.
  std::map<std::string, Paths, std::less<>> Includers;
};

} // namespace warplint

#endif
