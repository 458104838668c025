// Where a file's result is stored, and which later runs may reuse it.
#ifndef WARPLINT_DRIVER_RESULTCACHE_H
#define WARPLINT_DRIVER_RESULTCACHE_H

#include "Driver/Lint.h"

namespace warplint {

/// What a worker hands back, and the cache keeps.
struct LintRecord {
  Leeway Holds;
  FileLinks Links;
  FileResult Result;

  std::string encode() const;
  static std::optional<LintRecord> decode(llvm::StringRef Bytes);
};

/// A file's first result lies where a run with any confidence, least gain and
/// checks finds it. Those for which it does not hold get an entry of their own.
class ResultCache {
public:
  std::optional<LintRecord> load(const LintRequest &Request,
                                 Freshness &Checker);
  /// Call load() first.
  void store(const LintRequest &Request, const Dependencies &Needs,
             llvm::StringRef Record) const;

private:
  bool NeedsOwnEntry = false;
};

} // namespace warplint

#endif
