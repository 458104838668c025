#include "checks/Pricing.h"

#include "Analysis/Places.h"
#include "Cost/Model.h"
#include "Program/Syntax.h"
#include "checks/Occurrences.h"

using namespace clang;

namespace warplint {
namespace {

/// The findings of one launch that are mended together.
struct Cause {
  Remedy Changes;
  llvm::SmallSetVector<Draft *, 2> Drafts;
  Worth Mending;
};
using Causes = std::map<std::pair<std::string, std::string>, Cause>;

double gainFrom(const Loads &Before, const Loads &After) {
  return std::max(0.0, 1 - After.Seconds / Before.Seconds);
}

class LaunchPricer {
public:
  LaunchPricer(const Settings &Wanted, const LaunchCost &Cost, Causes Found)
      : Wanted(Wanted), Cost(Cost), All(std::move(Found)) {
    // The warps that were run may never have got to a fault. Unless they stand
    // for all, the model cannot tell what it costs.
    std::erase_if(All, [&](const auto &Entry) {
      return !Cost.IsExact &&
             llvm::none_of(Entry.second.Changes, [&](const Change &C) {
               return bearsOn(C, Cost.Load);
             });
    });
    for (Cause &C : llvm::make_second_range(All))
      priceAlone(C);
    std::erase_if(All, [&](const auto &Entry) {
      const Cause &C = Entry.second;
      return C.Drafts[0]->OnlyIfItPays && !Wanted.Cutoff.pays(C.Mending.AtBest);
    });
    After = loadsWithout(nullptr, Launched);
    // Faults may hide one another. Beside one that warns anyway, a hidden one
    // can wait for the next run, unless it is large.
    constexpr double LargeGain = 0.2;
    bool Warns = llvm::any_of(All, [&](const auto &Entry) {
      return Wanted.Cutoff.isEnough(Entry.second.Mending.AtBest);
    });
    for (Cause &C : llvm::make_second_range(All))
      if (All.size() > 1 && !Wanted.Cutoff.isEnough(C.Mending.AtBest))
        if (double Last =
                gainFrom(loadsWithout(&C, Full), loadsWithout(nullptr, Full));
            !Warns || Last >= LargeGain)
          C.Mending.AtBest = std::max(C.Mending.AtBest, Last);
  }

  /// A finding that several launches share is worth what the best of them is.
  /// An outrun launch counts only for findings that no other has; \p Priced
  /// holds those that another has had.
  void tellDrafts(llvm::DenseSet<const Draft *> &Priced) const {
    for (const Cause &C : llvm::make_second_range(All))
      for (Draft *D : C.Drafts) {
        if (Cost.IsOutrun && (D->OnlyIfItPays || Priced.contains(D)))
          continue;
        if (!Cost.IsOutrun && Priced.insert(D).second)
          D->Mending.reset();
        Worth Other = D->Mending.value_or(C.Mending);
        D->Mending = std::max(C.Mending, Other, [](auto &A, auto &B) {
          return std::tie(A.Gain, A.Seconds) < std::tie(B.Gain, B.Seconds);
        });
        D->Mending->AtBest = std::max(C.Mending.AtBest, Other.AtBest);
      }
  }

  Estimate estimate(const Kernel &K, Places &Map) const {
    const Configuration &C = Cost.Start.in(Cost.In);
    Estimate E{K.Name,
               templateArguments(Cost.Start.Kernel),
               Map.of(K.Definition->getSourceRange()),
               Cost.Start.Call ? Map.of(Cost.Start.Shown->getSourceRange())
                               : Place(),
               C.Block,
               C.Grid,
               std::string(Card.Name)};
    if (Cost.IsFixed)
      E.Seconds = Before.Seconds;
    E.GuessesWork = Cost.GuessesWork;
    for (size_t U = 0; U < UnitCount; ++U) {
      E.Busy[U] = Before.Busy[U] / Before.Seconds;
      E.BusyAfter[U] = After.Busy[U] / Before.Seconds;
    }
    E.Gain = gainFrom(Before, After);
    E.IndexShare =
        Launched.Issued[InstructionClass::Index] / Before.Instructions;
    E.Instructions = Before.Instructions / Launched.warps();
    E.DramBytes = Before.DramBytes;
    E.Occupancy = Before.Occupancy;
    return E;
  }

private:
  void priceAlone(Cause &C) const {
    Loads Mended = loadsOf(mended(Launched, C.Changes), Card);
    Worth &W = C.Mending;
    W.AtBest = W.Gain = gainFrom(Before, Mended);
    if (Full.Blocks != Launched.Blocks)
      W.AtBest = std::max(
          W.Gain, gainFrom(BeforeFull, loadsOf(mended(Full, C.Changes), Card)));
    if (Cost.IsFixed && !Cost.GuessesWork)
      W.Seconds = W.Gain * Before.Seconds * Cost.Start.Times;
    for (size_t U = 0; U < UnitCount; ++U)
      W.Leaves[U] = Before.Busy[U] > 0 ? Mended.Busy[U] / Before.Busy[U] : 1;
  }

  /// With every cause mended but \p Kept.
  Loads loadsWithout(const Cause *Kept, const Workload &Load) const {
    Remedy Changes;
    for (const Cause &C : llvm::make_second_range(All))
      if (&C != Kept)
        Changes.insert(C.Changes.begin(), C.Changes.end());
    return loadsOf(mended(Load, Changes), Card);
  }

  const Settings &Wanted;
  const LaunchCost &Cost;
  const Gpu &Card = Wanted.gpu();
  const Workload Full = grown(Cost.Load, Card);
  /// A grid that rests on stand-ins says nothing of the real one's size.
  const Workload &Launched =
      Cost.Start.in(Cost.In).GridAssumed ? Full : Cost.Load;
  const Loads Before = loadsOf(Launched, Card),
              BeforeFull = loadsOf(Full, Card);
  Loads After;
  Causes All;
};

} // namespace

std::vector<Estimate> price(Analysis &A, ArrayRef<Draft *> Drafts) {
  llvm::DenseMap<const Profile *, Causes> ByProfile;
  for (Draft *D : Drafts)
    for (const auto &[Run, Mend] : D->Mends) {
      Cause &C = ByProfile[Run][{D->Check, causeOf(*D)}];
      C.Changes.insert(Mend);
      C.Drafts.insert(D);
    }

  std::vector<Estimate> Estimates;
  llvm::DenseSet<const Draft *> Priced;
  Places Map(A.ast());
  for (const Kernel &K : A.kernels()) {
    std::map<std::tuple<const FunctionDecl *, Shape, Shape>, size_t> Shapes;
    for (const LaunchCost &Cost : A.costsOf(K)) {
      LaunchPricer Pricer(A.settings(), Cost, ByProfile.lookup(Cost.Run));
      Pricer.tellDrafts(Priced);
      const Configuration &C = Cost.Start.in(Cost.In);
      // Of the launches that differ only in their arguments, the longest
      // speaks.
      Estimate Own = Pricer.estimate(K, Map);
      auto [It, New] = Shapes.try_emplace({Cost.Start.Kernel, C.Block, C.Grid},
                                          Estimates.size());
      if (New)
        Estimates.push_back(Own);
      else if (Own.Seconds > Estimates[It->second].Seconds)
        Estimates[It->second] = Own;
    }
  }
  for (Draft *D : Drafts) {
    D->IsWithdrawn = D->OnlyIfItPays && !D->Mending;
    D->IsMinor =
        D->Mending && !A.settings().Cutoff.isEnough(D->Mending->AtBest);
  }
  return Estimates;
}

} // namespace warplint
