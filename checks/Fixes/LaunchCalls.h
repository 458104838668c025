// The launches of one kernel in the source, for a fix that must edit them all.
#ifndef WARPLINT_CHECKS_FIXES_LAUNCHCALLS_H
#define WARPLINT_CHECKS_FIXES_LAUNCHCALLS_H

#include "checks/Fixes/LaunchBounds.h"
#include "checks/Fixes/Trial.h"

namespace warplint {

class LaunchCalls {
public:
  /// Of all instantiations of \p Kernel, which another file may define.
  static LaunchCalls &of(Analysis &A, const clang::FunctionDecl *Kernel);
  LaunchCalls(Analysis &A, const clang::FunctionDecl *Kernel);

  /// Whether own() has all of this file's, and none may launch another kernel.
  bool areKnown() const { return AreKnown; }
  llvm::ArrayRef<LaunchCall> own() const { return All; }
  /// Empty unless they are known, and no other file of the run has any.
  llvm::ArrayRef<LaunchCall> all() const {
    return AreKnown && !HasOutside ? own() : llvm::ArrayRef<LaunchCall>();
  }
  llvm::ArrayRef<const clang::FunctionDecl *> instances() const {
    return Instances;
  }
  const clang::ASTContext &ast() const { return A.ast(); }

  /// The one value that \p E, or an axis of it, has in every run.
  std::optional<uint64_t> valueOf(const clang::Expr *E,
                                  const clang::FunctionDecl *In);
  std::optional<uint64_t> axisOf(const clang::Expr *E, unsigned Axis,
                                 const clang::FunctionDecl *In);
  /// Whether the value of \p E might differ in another build.
  bool variesByBuild(const clang::Expr *E, const clang::FunctionDecl *In);
  /// The same of argument \p Index between the chevrons of any of own().
  bool variesByBuild(unsigned Index);
  /// Whether each of own() has whole warps along x, in every build.
  bool haveWholeWarps();
  /// Whether an axis of the dim3 \p E is sure to be 1.
  bool isOne(const clang::Expr *E, unsigned Axis,
             const clang::FunctionDecl *In);

  /// The local variable or parameter that \p E names, if it never changes.
  const clang::VarDecl *steadyVariable(const clang::Expr *E,
                                       const clang::FunctionDecl *In);
  /// Whether a new initial value for \p V would reach nothing but argument
  /// \p Index between these launches' chevrons, and the code in \p Besides.
  bool servesOnly(const clang::VarDecl *V, const clang::FunctionDecl *In,
                  unsigned Index,
                  llvm::ArrayRef<const clang::Expr *> Besides = {});
  /// Whether \p Argument is written in a file, and serves only these launches
  /// even if a macro passes it on.
  bool isOwnText(const LaunchCall &Site, const clang::Expr *Argument);
  /// The expansion whose macro has the chevrons of \p Site in its body, if
  /// every use of that macro is one of these launches.
  std::optional<clang::FileID> ownMacro(const LaunchCall &Site) const;

private:
  bool isOurs(const clang::FunctionDecl *F) const;
  bool launchesOnly(const LaunchCall &Site);

  Analysis &A;
  const clang::FunctionDecl *Pattern;
  const Mentions &Uses;
  Bounds Values;
  std::vector<const clang::FunctionDecl *> Instances;
  std::vector<LaunchCall> All;
  bool AreKnown = false, HasOutside = false;
};

} // namespace warplint

#endif
