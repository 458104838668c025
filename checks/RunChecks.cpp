#include "checks/RunChecks.h"

#include "Analysis/Omissions.h"
#include "Analysis/Sites.h"
#include "Analysis/TraceText.h"
#include "checks/Pricing.h"
#include "checks/WarpCheck.h"

#include "clang-tidy/ClangTidyModule.h"

using namespace clang;

namespace warplint {

void registerChecks(tidy::ClangTidyCheckFactories &Factories) {
#define WARPLINT_LISTED(Name, Class)                                           \
  CheckFactory make##Class;                                                    \
  Factories.registerCheckFactory(Name, make##Class);
#include "CheckList.inc"
#undef WARPLINT_LISTED
}

std::vector<std::string> checkNames() {
  std::vector<std::string> Names{
#define WARPLINT_LISTED(Name, Class) Name,
#include "CheckList.inc"
#undef WARPLINT_LISTED
  };
  llvm::sort(Names);
  return Names;
}

/// The kernels, and what was judged of each.
static CheckedFile listKernels(Analysis &A) {
  CheckedFile Checked;
  Places Map(A.ast());
  Checked.NeedsSkippedBodies = A.mayLackLaunches();
  for (const Kernel &K : A.kernels()) {
    KernelResult Result{K.Name, Map.of(K.Definition->getSourceRange())};
    Result.JudgedAccesses = accountFor(A, K, Map, Checked.Result.Unjudged);
    llvm::SetVector<const FunctionDecl *> Entered;
    for (const Legend &Names : K.Legends) {
      Entered.insert_range(Names.Entered);
      Checked.NeedsSkippedBodies |= Names.MetSkippedBody;
      if (Names.Invalid)
        Result.LeftOut =
            "it reaches code that does not compile, at line " +
            std::to_string(Map.of(Names.Invalid->getSourceRange()).Line);
    }
    Checked.Result.Kernels.push_back(std::move(Result));
    Checked.Reach.push_back({K.Definition, {Entered.begin(), Entered.end()}});
  }
  addLibraryLaunches(A, Map, Checked.Result.Unjudged);
  return Checked;
}

CheckedFile runChecks(Analysis &A, tidy::ClangTidyContext &Tidy) {
  const Settings &Wanted = A.settings();
  CheckedFile Checked = listKernels(A);
  if (!Wanted.TracedKernel.empty())
    printTraces(A, Wanted.TracedKernel, llvm::errs());
  tidy::ClangTidyCheckFactories Factories;
  registerChecks(Factories);
  auto Checks = Factories.createChecks(&Tidy);
  std::vector<Draft *> Drafts;
  for (const auto &Check : Checks)
    llvm::append_range(Drafts, llvm::make_pointer_range(
                                   static_cast<WarpCheck &>(*Check).draft(A)));
  Checked.Result.Estimates = price(A, Drafts);
  Checked.Result.Findings.reserve(Drafts.size());
  for (const auto &Check : Checks)
    static_cast<WarpCheck &>(*Check).finish(A, Checked.Result.Findings);
  for (const auto &[Name, Make] : Factories)
    if (Tidy.isCheckEnabled(Name))
      Checked.Result.Checks.emplace_back(Name);
  std::ranges::sort(Checked.Result.Findings, {}, [](const Finding &F) {
    return std::tie(F.Where, F.Check, F.Kernel, F.Subject);
  });

  if (Wanted.KeepSites)
    Checked.Result.Sites =
        listSites(A, [&](Site &Access, const auto &...Origin) {
          for (const auto &Check : Checks)
            static_cast<WarpCheck &>(*Check).watch(Access, A, Origin...);
        });
  return Checked;
}

} // namespace warplint
