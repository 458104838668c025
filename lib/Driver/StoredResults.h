// Where a file's result is stored, and which later runs may reuse it.
#ifndef WARPLINT_DRIVER_STOREDRESULTS_H
#define WARPLINT_DRIVER_STOREDRESULTS_H

#include "Driver/Lint.h"

namespace warplint {

std::string serializeRecord(const LintRecord &Made);
std::optional<LintRecord> deserializeRecord(std::string_view Bytes);

/// The results of one file and card. One lies in a common entry, which a run
/// finds whatever its confidence, least gain and checks. A run for which that
/// result does not hold gets an entry of its own.
class StoredResults {
public:
  std::optional<LintRecord> load(const LintRequest &Request,
                                 Freshness &Checker);
  /// Writes the entry at which load() ended.
  void store(const LintRequest &Request, const Dependencies &Needs,
             llvm::StringRef Record, const RecordsByCard &OtherCards) const;

private:
  bool NeedsOwnEntry = false;
};

} // namespace warplint

#endif
