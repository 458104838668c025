// Tells whether a function means the same in two parses of a file, and then
// pairs the nodes of the one AST with those of the other.
//
// Most edits lie inside a function's body, where they can bear only on the code
// that reaches that function. So such bodies are compared one by one, and all
// other text as a whole: the surroundings.
#ifndef WARPLINT_PROGRAM_LISTING_H
#define WARPLINT_PROGRAM_LISTING_H

#include "Program/Facts.h"

#include <memory>

namespace warplint {

/// The code of one function, or the initializer of one global variable.
struct CodeListing {
  /// In the same surroundings, equal hashes mean the same nodes in this order.
  uint64_t Hash = 0;
  /// Statements and declarations. They outlive their AST, so they are only
  /// ever compared.
  std::vector<const void *> Nodes;
};
using CodeListings = std::vector<std::shared_ptr<const CodeListing>>;

/// The node of a new AST for each node of an old one.
class Counterparts {
public:
  void add(const void *Old, const void *New) { Pairs[Old] = New; }
  /// Null stays so. Returns false, and leaves null, if there is no counterpart.
  template <class T> bool move(const T *&Node) const {
    return !Node || (Node = static_cast<const T *>(Pairs.lookup(Node)));
  }

private:
  llvm::DenseMap<const void *, const void *> Pairs;
};

class Lister {
public:
  explicit Lister(CodeFacts &Facts) : Facts(Facts) {}

  /// Of all text that the parse has read, but for a precompiled header and the
  /// bodies that are compared by themselves.
  uint64_t hashSurroundings();
  /// Of those bodies that are the host's.
  uint64_t hashHostFunctions();

  /// Those of \p Roots, and of all that they can reach in the same thread.
  CodeListings reachableFrom(llvm::ArrayRef<const clang::FunctionDecl *> Roots);

private:
  struct Entry {
    std::shared_ptr<const CodeListing> Own;
    /// The functions and global variables that it names.
    llvm::SmallSetVector<const clang::ValueDecl *, 4> Uses;
  };
  const Entry &entryOf(const clang::ValueDecl *D);

  CodeFacts &Facts;
  std::map<const clang::ValueDecl *, Entry> Entries;
};

} // namespace warplint

#endif
