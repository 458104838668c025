// All the ways in which one finding's fault arises, which baselines count.
#ifndef WARPLINT_CHECKS_OCCURRENCES_H
#define WARPLINT_CHECKS_OCCURRENCES_H

#include "Result/Cutoffs.h"
#include "checks/Draft.h"

#include "llvm/ADT/MapVector.h"

#include <map>

namespace warplint {

class Places;

/// "<float, 32>", or empty if \p Kernel is no instantiation. It holds no file
/// or line, so all lambdas read alike.
std::string templateArguments(const clang::FunctionDecl *Kernel);

class OccurrenceSet {
public:
  void add(const Draft &Offered);
  /// Those that \p Cutoff shows. Two can be equal, as in one use of a macro.
  std::vector<Occurrence> list(Places &Map, const Cutoffs &Cutoff) const;

private:
  struct Entry {
    Occurrence Worst; ///< Without what Places and names must supply.
    clang::SourceRange Range;
    Draft::Route Reached;
  };
  using Key = std::tuple<std::vector<clang::SourceLocation>, Operation,
                         const clang::FunctionDecl *, Shape, int64_t>;
  llvm::MapVector<Key, Entry, std::map<Key, unsigned>> Entries;
};

} // namespace warplint

#endif
