// The kernels of a translation unit, and the host functions that lead to a
// launch. Only the user's code is walked, and a precompiled header is not
// loaded for it.
#ifndef WARPLINT_LAUNCHES_SURVEY_H
#define WARPLINT_LAUNCHES_SURVEY_H

#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace warplint {

bool isKernel(const clang::FunctionDecl *F);
/// The definition as the user wrote it: the pattern, of an instantiation.
const clang::FunctionDecl *asWritten(const clang::FunctionDecl *F);

enum class LaunchForm {
  None,
  Chevrons,
  ArgumentArray, ///< cudaLaunchKernel and cudaLaunchCooperativeKernel.
  ConfigAndList, ///< cudaLaunchKernelEx.
  ConfigAndArray ///< cudaLaunchKernelExC.
};
LaunchForm launchForm(const clang::CallExpr *Call);

/// The variable or function that a node names, calls or defines, if any.
const clang::ValueDecl *namedBy(const clang::Stmt *S);

/// Calls \p Visit on \p Root and all below it, parents first.
void forEachNode(const clang::Stmt *Root,
                 llvm::function_ref<void(const clang::Stmt *)> Visit);

class Survey {
public:
  /// With \p WholePreamble, precompiled declarations are walked as well.
  Survey(clang::ASTContext &AST, bool WholePreamble);

  /// Definitions, instantiations and templates, in the order of the source.
  llvm::SetVector<const clang::FunctionDecl *> Kernels;
  /// Functions that lead to a launch, and that no other such function uses.
  std::vector<const clang::FunctionDecl *> Roots;
  /// Each launch, and the function that holds it.
  std::vector<std::pair<const clang::CallExpr *, const clang::FunctionDecl *>>
      LaunchSites;
  /// A member of the user's class templates would launch a kernel, and nothing
  /// instantiates it, unless a library does in a body that was skipped.
  bool HasDormantLaunch = false;

  bool leadsToLaunch(const clang::FunctionDecl *F);

private:
  void visit(const clang::Decl *D);

  const clang::SourceManager &Sources;
  llvm::SetVector<const clang::FunctionDecl *> HostFunctions;
  llvm::DenseMap<const clang::FunctionDecl *, bool> Leads;
  llvm::DenseSet<const clang::FunctionDecl *> Used;
  unsigned Depth = 0;
};

} // namespace warplint

#endif
