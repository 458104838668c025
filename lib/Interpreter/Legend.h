// What the numbers in a trace stand for: sites, regions, chains of calls and
// unknowns. One legend serves all runs of a kernel, so their traces line up.
#ifndef WARPLINT_INTERPRETER_LEGEND_H
#define WARPLINT_INTERPRETER_LEGEND_H

#include "Support/Terms.h"
#include "Warp/Value.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"

#include <map>
#include <set>

namespace clang {
class Expr;
class FunctionDecl;
class Stmt;
class ValueDecl;
} // namespace clang

namespace warplint {

class Counterparts;

enum class Space { Nowhere, Local, Global, Shared, Constant, Code };

/// An array in memory, or a function.
struct Region {
  Space Where = Space::Nowhere;
  const clang::ValueDecl *Declaration = nullptr;
  std::string Name;
  bool Unaliased = false;
  unsigned AlignLog2 = 0;  ///< Of a shared array, as the compiler knows it.
  bool IsVariable = false; ///< The array itself, not what a pointer leads to.
};

struct SourceSite {
  const clang::Stmt *Node = nullptr; ///< The lvalue, call or branch.
  const clang::Stmt *Statement = nullptr;
  uint32_t Chain = 0, Region = 0;
  Operation Op = Operation::None;
  bool InToolkit = false; ///< Node calls the function that makes the access.
};

/// A call, and the chain that led to it. Chain 0 is the kernel itself.
struct CallLink {
  uint32_t Outer = 0;
  const clang::Expr *Call = nullptr;
};

/// Why the model lost track of a value, or could not count an access.
struct GapReason {
  Gap Why = Gap::NotModelled;
  std::string Reason = "its address depends on a value that the model lost";
};

/// A table that numbers its entries, from 1, by a key.
template <class Key, class Entry> class Numbered {
public:
  template <class Fn> uint32_t number(const Key &K, Fn Make) {
    auto [It, New] = Numbers.try_emplace(K, Entries.size());
    if (New)
      Entries.push_back(Make());
    return It->second;
  }
  const Entry &operator[](uint32_t N) const { return Entries[N]; }
  size_t size() const { return Entries.size(); }

private:
  friend struct Legend;
  llvm::DenseMap<Key, uint32_t> Numbers;
  std::vector<Entry> Entries{1};
};

/// The code that the runs so far have met.
struct CodeMet {
  llvm::SetVector<const clang::FunctionDecl *> Entered;
  /// The calls, and the expressions that may be accesses, that some run has
  /// evaluated.
  llvm::DenseSet<const clang::Stmt *> Evaluated;
  /// Code that no thread of some launch runs.
  llvm::DenseSet<const clang::Stmt *> NeverRuns;
  /// Code that could not be run, and its gap.
  llvm::DenseMap<const clang::Stmt *, uint32_t> GivenUp;
};

/// Whoever adds a pointer here must add it to translate() too.
struct Legend : CodeMet {
  /// A declaration or expression, and an offset in it.
  using Origin = std::pair<const void *, int64_t>;
  /// Their addresses stand for what has no node: a region's contents, and the
  /// size of the grid.
  static inline char ContentsKey, GridKey;

  Numbered<Origin, Region> Regions;
  Numbered<std::tuple<const void *, uint32_t, uint32_t, unsigned>, SourceSite>
      Sites;
  Numbered<std::pair<const void *, uint32_t>, CallLink> Chains;
  /// The names of unknowns; empty where the source gives none.
  Numbered<Origin, std::string> Symbols;

  bool MetSkippedBody = false; ///< As in Callee::BodySkipped.
  /// The first expression met that Clang could not make sense of.
  const clang::Stmt *Invalid = nullptr;

  /// Gap 0 stands for one of no known reason.
  std::vector<GapReason> Gaps{1};
  /// What constexpr functions have returned for constant arguments.
  std::map<
      std::pair<const clang::FunctionDecl *, llvm::SmallVector<int64_t, 4>>,
      Value>
      ConstantCalls;
  /// Symbols that the source declares to be sizes, or uses as masks.
  Unknowns Sizes = 0, PowersOfTwo = 0;
  /// The accessors whose last stride was taken to be 1.
  std::set<std::string> Contiguous;

  uint32_t numberGap(Gap Why, const llvm::Twine &Reason) {
    llvm::SmallString<128> Room;
    llvm::StringRef Text = Reason.toStringRef(Room);
    auto [It, New] = GapNumbers.try_emplace(Text, Gaps.size());
    if (New)
      Gaps.push_back({Why, Text.str()});
    return It->second;
  }

  /// Moves to another AST of the same code. Returns false, and is of no more
  /// use, if it names a node that has no counterpart.
  bool translate(const Counterparts &Moved);

  /// When the bits run out, several symbols share one.
  static Unknowns bitOf(uint32_t Symbol) {
    return Unknowns(1) << (unknown::FirstNamed + (Symbol - 1) % SymbolBits);
  }
  /// What holds for one symbol of such a bit need not hold for the others.
  Unknowns sharedBits() const {
    Unknowns Shared = 0;
    for (uint32_t Symbol = SymbolBits + 1; Symbol < Symbols.size(); ++Symbol)
      Shared |= bitOf(Symbol);
    return Shared;
  }

private:
  static constexpr unsigned SymbolBits = std::popcount(unknown::Named);
  llvm::StringMap<uint32_t> GapNumbers;
};

} // namespace warplint

#endif
