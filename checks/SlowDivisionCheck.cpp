// cuda-slow-division: integers are divided by a value that all threads share,
// but that the compiler does not know.
#include "checks/CostlyOperations.h"
#include "checks/Rewrites/Rewrites.h"
#include "checks/WarpCheck.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {
namespace {

class SlowDivisionCheck : public WarpCheck {
public:
  using WarpCheck::WarpCheck;

private:
  void inspect(Analysis &A) override {
    for (const Kernel &K : A.kernels())
      for (const LaunchCost &Cost : A.costsOf(K)) {
        auto All = costlyDivisions(Cost, A.ast());
        Remedy Prepared;
        for (const CostlyStatement &S : All)
          Prepared.insert(
              preparedDivision(S.Site, S.Cause->getType(), A.ast()));
        for (const CostlyStatement &S : All) {
          Draft D = draftIfItPays(K, Cost, S.Site, S.Load->Guard);
          D.Range = S.Cause->getSourceRange();
          D.mendBy({Change::PrepareDivisor, S.Site});
          // A chain of them that takes one index apart is one finding.
          offer(D, S.Load->Spent.total(), [=, this, &A, &Cost](Draft &Won) {
            word(Won, A, S, Prepared);
            addContext(Won, *Cost.Run, S.Site, Cost.In, 0, S.Load->Guard);
            return true;
          });
        }
      }
  }

  static void word(Draft &D, Analysis &A, const CostlyStatement &S,
                   const Remedy &Prepared) {
    QualType T = S.Cause->getType();
    D.Message = figure(A.ast().getTypeSize(T)) +
                "-bit division by a run-time value takes a "
                "routine, since the GPU has no instruction for it";
    D.Cause = "integer division by run-time values";
    std::optional<Way> Fixed =
        rewriteThatPays(A, *D.Run, preparedDivision(S.Site, T, A.ast()),
                        Prepared, prepareDivisors);
    if (Fixed)
      advise(D, A, *Fixed);
    D.note(
        std::string(Fixed ? "or " : "") +
        "make the divisor a constant or a template parameter" +
        (Fixed ? ""
               : ", or have the host prepare a multiplier and a shift for it") +
        "; to wrap an index, compare and subtract");
  }
};

} // namespace

WARPLINT_CHECK(SlowDivisionCheck)

} // namespace warplint
