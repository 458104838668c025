#include "Driver/Exchange.h"

#include "Analysis/Places.h"
#include "Launches/Crossing.h"
#include "Patches/Linking.h"
#include "Program/Syntax.h"
#include "checks/Fixes/OutsideLaunches.h"
#include "checks/RunChecks.h"

#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"

using namespace clang;

namespace warplint {

llvm::DenseSet<const FunctionDecl *> linkDeviceFunctions(ASTContext &AST) {
  ProgramIndex All(AST, /*WholePreamble=*/false);
  Symbols Linked(AST, All);
  llvm::DenseSet<const FunctionDecl *> Borrowed;
  std::vector<const FunctionDecl *> Rest(All.Kernels.begin(),
                                         All.Kernels.end());
  while (!Rest.empty())
    for (const FunctionDecl *F : ownCodeFrom(All, std::exchange(Rest, {})))
      if (isDefinedElsewhere(F) && F->hasAttr<CUDADeviceAttr>())
        if (const FunctionDecl *Body = Linked.definitionOf(Linked.of(F))) {
          joinDeclarations(F, Body);
          if (Borrowed.insert(Body).second)
            Rest.push_back(Body);
        }
  return Borrowed;
}

void exchangeLaunches(Analysis &A, const Traffic &Received, Traffic &Sent) {
  receiveOffers(A, Received);
  const SourceManager &Sources = A.ast().getSourceManager();
  tidy::NoLintDirectiveHandler NoLint;
  // The kernel's file may run checks that this one does not.
  std::vector<std::string> Checks = checkNames();
  Places Map(A.ast());
  Symbols Linked(A.ast(), A.program());
  llvm::DenseMap<const Decl *, std::optional<unsigned>> OffersByKernel;
  for (const Launch &L : A.launches()) {
    if (!L.Kernel || !isDefinedElsewhere(L.Kernel))
      continue;
    Sent.Launches.push_back(describeLaunch(Linked, L, Sent.Sites.size()));
    LaunchSite &Site =
        Sent.Sites.emplace_back(Map.of(L.Shown->getSourceRange()));
    auto [Index, IsNew] =
        OffersByKernel.try_emplace(asWritten(L.Kernel)->getCanonicalDecl());
    if (IsNew)
      if (auto Offers = offerRelaunches(A, Linked, L.Kernel)) {
        Index->second = Sent.Offers.size();
        Sent.Offers.push_back(std::move(*Offers));
      }
    Site.Offers = Index->second;
    SmallVector<tooling::Diagnostic, 1> Unmatched;
    DiagnosticStorage NoArguments;
    Diagnostic AtLaunch(&Sources.getDiagnostics(), L.Shown->getBeginLoc(), 0,
                        NoArguments, "");
    for (const std::string &Check : Checks)
      if (NoLint.shouldSuppress(DiagnosticsEngine::Warning, AtLaunch, Check,
                                Unmatched, /*AllowIO=*/true,
                                /*EnableNoLintBlocks=*/true))
        Site.Silenced.push_back(Check);
  }
  std::ranges::sort(Sent.Launches, {}, [](const OutsideLaunch &L) {
    return std::tie(L.Name, L.Site);
  });
}

} // namespace warplint
