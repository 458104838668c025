// The command's way into the checks. clang-tidy and clangd reach the same
// checks through the module registry instead.
#ifndef WARPLINT_CHECKS_RUNCHECKS_H
#define WARPLINT_CHECKS_RUNCHECKS_H

#include "Analysis/Settings.h"
#include "Result/Result.h"

namespace clang {
class ASTContext;
class FunctionDecl;
namespace tidy {
class ClangTidyCheckFactories;
class ClangTidyContext;
} // namespace tidy
} // namespace clang

namespace warplint {

class Analysis;

/// The code that one kernel's analysis rests on.
struct KernelReach {
  /// The definition as written: the pattern, for a template.
  const clang::FunctionDecl *Kernel = nullptr;
  /// Every instantiation and helper whose body was run. A parse error inside
  /// one of them has cost the kernel.
  std::vector<const clang::FunctionDecl *> Functions;
};

struct CheckedFile {
  /// Kernels, Findings and Sites are filled in; the rest is the caller's.
  FileResult Result;
  std::vector<KernelReach> Reach; ///< Parallel to Result.Kernels.
  /// The analysis would have entered a body that the parser skipped, or such a
  /// body may instantiate a launch.
  bool NeedsSkippedBodies = false;
};

/// Adds every cuda-* check.
void registerChecks(clang::tidy::ClangTidyCheckFactories &Factories);

/// Of all of them, sorted.
std::vector<std::string> checkNames();

/// Runs the checks that \p Tidy enables over a parsed file. Findings come back
/// with NOLINT, WarningsAsErrors and the confidence level applied, and none lie
/// in system headers; header filters are the caller's. Bad option values and
/// unmatched NOLINTBEGIN comments go to \p Tidy's diagnostics engine.
CheckedFile runChecks(Analysis &A, clang::tidy::ClangTidyContext &Tidy);

} // namespace warplint

#endif
