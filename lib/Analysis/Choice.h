// Which launches of an instantiation are run, and with which blocks.
#ifndef WARPLINT_ANALYSIS_CHOICE_H
#define WARPLINT_ANALYSIS_CHOICE_H

#include "Analysis/Settings.h"
#include "Interpreter/Launch.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace warplint {

struct ChosenLaunches {
  std::vector<Launch> Run;
  /// Those with arguments of their own that there is no budget for.
  std::vector<const Launch *> NotRun;
  /// The most that can be said of them.
  Confidence Surest = Confidence::Proven;
};

/// \p OfKernel are the launches of all the kernel's instantiations, and \p Own
/// those of \p Instance.
ChosenLaunches chooseLaunches(const Settings &Wanted,
                              const clang::FunctionDecl *Instance,
                              llvm::ArrayRef<const Launch *> Own,
                              llvm::ArrayRef<const Launch *> OfKernel,
                              llvm::function_ref<void(Launch &)> GuessBlock);

} // namespace warplint

#endif
