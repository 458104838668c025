// Lints one translation unit, in a process that ends soon after.
#ifndef WARPLINT_DRIVER_LINT_H
#define WARPLINT_DRIVER_LINT_H

#include "Cache/Dependencies.h"
#include "Driver/Linker.h"

namespace warplint {

struct LintRequest {
  const Job &Work;
  const Options &Given;
  /// What the run's other files have for one with these symbols. Null if the
  /// file is linted alone.
  llvm::function_ref<Delivery(const SymbolTable &)> Deliver = nullptr;
  /// The file is read only for what it tells the others.
  bool OnlyLinks = false;
};

/// All that a result depends on, besides its request.
struct Grounds {
  Dependencies Files;
  Leeway Room;
};

FileResult lintFile(const LintRequest &Request, FileLinks &Links,
                    Grounds &Basis);

} // namespace warplint

#endif
