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

/// What a worker hands back, and the cache keeps.
struct LintRecord {
  Leeway Room;
  FileLinks Links;
  FileResult Result;
};

/// By the name of the card.
using RecordsByCard = std::map<std::string, LintRecord>;

/// The name of the card that was asked for, or nothing.
std::string cardOf(const LintRequest &Request);

/// \p Needs receives all that the result depends on in the file system. Where
/// that costs little, \p OtherCards receives what --gpu would give for the
/// other cards of the architecture.
LintRecord lintFile(const LintRequest &Request, Dependencies &Needs,
                    RecordsByCard &OtherCards);

} // namespace warplint

#endif
