// Another grid and block for a kernel that other files launch. No file sees
// both sides, so a launching file offers the edits of its own text for every
// change that a fix might want, and the kernel's file takes the one that pays.
// The driver joins the two (Driver/Linker.h).
#ifndef WARPLINT_CHECKS_FIXES_OUTSIDELAUNCHES_H
#define WARPLINT_CHECKS_FIXES_OUTSIDELAUNCHES_H

#include "Analysis/Analysis.h"
#include "Launches/Symbols.h"
#include "checks/Draft.h"
#include "checks/Rewrites/SharedPointers.h"

namespace warplint {

/// What this file can do to its launches of \p Kernel, which another defines.
std::optional<RelaunchOffers>
offerRelaunches(Analysis &A, Symbols &Linked,
                const clang::FunctionDecl *Kernel);

/// Lets the fixes of \p A take the offers in \p Received, which must outlive
/// it.
void receiveOffers(Analysis &A, const Traffic &Received);

/// The launches of one of this file's kernels in other files.
class OutsideLaunches {
public:
  OutsideLaunches(Analysis &A, const Kernel &K);

  /// Whether each has offers, which touch no other kernel's launches.
  bool areEditable() const { return AreEditable; }
  /// Whether another build may give one another grid (0) or block (1).
  bool variesByBuild(unsigned Argument) const;
  bool haveWholeWarps() const;
  void addSharedPointers(std::vector<ParameterPair> &Pairs) const;

  /// Whether the threads of the launches at a call do nothing past a size. If
  /// it is null, they are not known to.
  using IdlesPast =
      llvm::function_ref<bool(const clang::Expr *Call, const DataSize &Size)>;
  /// Adds the edits that take each file's offer. False if one has none.
  bool rewrite(const Relaunch &Wanted, IdlesPast Idles,
               std::vector<DraftEdit> &Edits) const;

private:
  struct Sender {
    const RelaunchOffers *Offers;
    llvm::SmallVector<const clang::Expr *> Calls;
  };
  std::map<unsigned, Sender> Senders; ///< By index in Traffic::Offers.
  bool AreEditable = true;
};

} // namespace warplint

#endif
