// What the rewrites share: they are tried on every instantiation of a function,
// and the questions about loops that several of them ask.
#ifndef WARPLINT_CHECKS_REWRITES_REWRITER_H
#define WARPLINT_CHECKS_REWRITES_REWRITER_H

#include "checks/Advice/Way.h"
#include "checks/Rewrites/Editor.h"
#include "checks/Rewrites/Reader.h"
#include "checks/Rewrites/SharedPointers.h"

#include "llvm/ADT/StringSet.h"

#include <set>

namespace warplint {

/// One instantiation, and the edit that it calls for.
class Rewriter : public Reader {
public:
  Rewriter(Analysis &A, const clang::FunctionDecl *F)
      : Reader(F), A(A), Edit(F, Code) {}

  Analysis &A;
  Editor Edit;
  std::vector<DraftEdit> LaunchEdits;
  /// What it does, as in Way::Text, and what it assumes, as in offerEdits.
  std::string Description, Assumption;
  /// The strides of stores that tripsAreApart took not to be 0.
  std::set<std::string> OpenStrides;

  /// \p Wanted, with a number if the function, a macro or the fix of another
  /// statement than \p Owner has that name.
  std::string newName(const std::string &Wanted, const clang::Stmt *Owner);
  /// How to write \p T, the type of \p Array's elements.
  std::string typeName(const clang::ValueDecl *Array, clang::QualType T) const;

  /// Whether two uses are of one array, or of two parameters to which some
  /// launch passes the same one, and of no different fields of it.
  bool mayMeet(const MemoryUse &Left, const MemoryUse &Right) const;
  /// Whether \p E is this use in `E += x;`, `E -= x;` or `E = E + x;`.
  bool isSummedInto(const clang::Expr *E) const;
  /// Whether \p Loop uses \p V only in that way, and a warp can add it up.
  bool isSum(const clang::VarDecl *V, const clang::Stmt *Loop) const;
  bool canShuffle(clang::QualType T) const;
  bool runsInEveryTrip(const clang::Stmt *S, const CountedLoop &Loop) const;
  /// The statement that assigns to \p Place just before \p Loop, if any.
  const clang::BinaryOperator *assignmentBefore(const clang::Stmt *Loop,
                                                const clang::Expr *Place) const;
  /// When the loop makes a first trip: empty if always, nothing if unknown.
  std::optional<std::string> entryCondition(const CountedLoop &Loop);

  enum class Movement { None, ByOne, ByFactor, Other };
  /// How the element \p Place moves when \p Counter grows by one. \p Factors
  /// gets what the counter is multiplied by.
  Movement movementOf(
      const clang::Expr *Place, const clang::VarDecl *Counter,
      llvm::SmallVectorImpl<const clang::Expr *> *Factors = nullptr) const;
  /// Whether no trip touches an element that another writes, but by atomics
  /// whose order does not matter.
  bool tripsAreApart(const CountedLoop &Loop, const Effects &OfLoop);

private:
  Movement
  indexMovement(const clang::Expr *Index, const clang::VarDecl *Counter,
                llvm::SmallVectorImpl<const clang::Expr *> *Factors) const;
  /// Whether \p Factor is 0 in some launch. If that is open, it is noted.
  bool isZeroStride(const clang::Expr *Factor);
  /// Null in a helper.
  const Kernel *kernel() const;
  bool areApart(const clang::Expr *Left, const clang::Expr *Right) const;

  llvm::StringSet<> OwnNames;
  mutable std::optional<std::vector<ParameterPair>> SharedPointers;
};

/// A loop around \p Lines in which \p Step goes from half of \p Lanes down to
/// 1, as lines for Surroundings.
std::string halvingLoop(unsigned Lanes, const std::string &Step,
                        llvm::ArrayRef<std::string> Lines,
                        const std::string &Indent = "");

/// Edits the statement or expression that it is given, or returns false.
using Attempt = llvm::function_ref<bool(Rewriter &, const clang::Stmt *)>;

/// The fix, if \p Try makes the same of \p Node in every instantiation of \p F,
/// and no build sees code there that this one does not.
std::optional<Way> rewrite(Analysis &A, const clang::FunctionDecl *F,
                           const clang::Stmt *Node, Attempt Try);
/// The same for a site that lies in a kernel's own body. A library's functor is
/// no kernel: it cannot choose its threads, nor count on them all to run it.
std::optional<Way> rewriteKernel(Analysis &A, const Profile &P, uint32_t Site,
                                 Attempt Try);

} // namespace warplint

#endif
