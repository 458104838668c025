// .clang-tidy files and the options that override them. Unlike clang-tidy,
// which warns and carries on, this refuses whatever it cannot follow.
#ifndef WARPLINT_DRIVER_CONFIG_H
#define WARPLINT_DRIVER_CONFIG_H

#include "Driver/Options.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang::tidy {
class ClangTidyContext;
} // namespace clang::tidy

namespace warplint {

/// The settings in effect for the files of one folder.
struct Config {
  std::vector<std::string> Checks; ///< The enabled ones, sorted.
  std::string HeaderFilter, ExcludeHeaderFilter;
  std::vector<std::string> ArgsBefore, ArgsAfter;
  Confidence Level = Confidence::Likely; ///< The least certain to report.
  const Gpu *Card = nullptr; ///< Null for the usual one of each file's target.
  double MinGain = DefaultMinGain;
  /// All of it as YAML, with every option of the checks spelled out.
  std::string Text;
  /// The same without Checks, Level and MinGain, which a stored result may
  /// outlast, and without Card, since one run may store results for several.
  std::string CacheKey;
};

llvm::Expected<Config> loadConfig(const Options &Given, llvm::StringRef Folder);

/// Calls \p Use with a context for \p Settings, and returns what the checks
/// complained of through it.
std::vector<std::string>
withTidyContext(const Config &Settings,
                llvm::function_ref<void(clang::tidy::ClangTidyContext &)> Use);

} // namespace warplint

#endif
