#include "checks/Fixes/Geometry.h"

#include "Cost/Model.h"
#include "Launches/Launches.h"
#include "checks/Fixes/IndexUses.h"
#include "checks/Fixes/LaunchText.h"
#include "checks/Fixes/OutsideLaunches.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {
namespace {

/// A change of geometry must cost less than this share of the kernel as it is,
/// and a larger change less than this share of a smaller one. The estimate is
/// rough, and the edit is one that a person must review.
constexpr double WorthAnEdit = 0.85, WorthALargerEdit = 0.9;

Launch relaunched(Launch L, unsigned Swap, std::optional<Shape> New) {
  for (Configuration &C : L.Worlds) {
    Shape Old = swapped(C.Block, Swap), Block = New.value_or(Old);
    C.FixedGridAxes = swapped(C.FixedGridAxes, Swap);
    C.Grid = swapped(C.Grid, Swap);
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      C.Grid[Axis] =
          llvm::divideCeil(uint64_t(C.Grid[Axis]) * Old[Axis], Block[Axis]);
    C.Block = Block;
  }
  return L;
}

std::string axisName(unsigned Axis) { return {char('x' + Axis)}; }

/// The time that all units need together, for each thread. Unlike
/// the kernel's time, it falls with any waste, whichever unit is the busiest.
double effortOf(const LaunchCost &Cost, const Gpu &Card) {
  Workload Full = grown(Cost.Load, Card);
  ByUnit Busy = loadsOf(Full, Card).Busy;
  return std::accumulate(Busy.begin(), Busy.end(), 0.0) /
         (Full.Blocks * Full.Threads);
}

class Search {
public:
  Search(Analysis &A, const Kernel &K) : A(A), K(K), Launches(K.Launches) {}

  std::optional<Way> best() {
    std::vector<Relaunch> Candidates = prepare();
    if (Candidates.empty())
      return std::nullopt;
    double Least = 0;
    const Gpu &Card = A.settings().gpu();
    for (const Profile &P : K.Profiles)
      Least += WorthAnEdit * effortOf(launchCostOf(A, P), Card);
    std::optional<Way> Best;
    for (const Relaunch &C : Candidates) {
      std::optional<Way> Tried = wayOf(C);
      if (!Tried)
        continue;
      if (!tryOnAll(*Tried, C))
        return std::nullopt;
      double Cost = 0;
      for (const auto &[P, Made] : Tried->Trials)
        Cost += effortOf(*costAfter(A, *P, Made.first, Made.second), Card);
      if (Cost < Least &&
          (!Best || !Best->offersFix(A) || Tried->offersFix(A)) &&
          addsNoFault(*Tried)) {
        Least = WorthALargerEdit * Cost;
        Best = std::move(Tried);
      }
    }
    return Best;
  }

  std::optional<Way> withBlocksOf(unsigned Threads) {
    for (const Relaunch &C : prepare())
      if (!C.Swap && volume(*C.Block) == Threads)
        if (std::optional<Way> Tried = wayOf(C); Tried && tryOnAll(*Tried, C) &&
                                                 Tried->offersFix(A) &&
                                                 addsNoFault(*Tried))
          return Tried;
    return std::nullopt;
  }

private:
  /// Reads the kernel and its launches, and returns the changes to try.
  std::vector<Relaunch> prepare() {
    if (Launches.empty() ||
        llvm::any_of(Launches,
                     [&](const Launch *L) {
                       return !(isa<CUDAKernelCallExpr>(L->Call) ||
                                isInAnotherFile(*L)) ||
                              L->BlockGuessed ||
                              !canRun(L->in(World::Round).Block);
                     }) ||
        !Outside.emplace(A, K).areEditable())
      return {};
    Uses = findIndexUses(A, K);
    std::vector<Relaunch> Candidates = candidates();
    if (Candidates.empty())
      return {};
    Sites = &LaunchCalls::of(A, K.Definition);
    if (!Sites->areKnown() || mayHideIndexUses(A, K, Uses))
      return {};
    return Candidates;
  }

  std::optional<Way> wayOf(const Relaunch &C) {
    std::optional<std::vector<DraftEdit>> Edits =
        covers(C) ? edit(C) : std::nullopt;
    if (!Edits)
      return std::nullopt;
    Way Made{.Text = describeChange(C),
             .At = Launches[0]->Shown->getSourceRange()};
    offerEdits(Made, std::move(*Edits), "", assumptionOf(C));
    return Made;
  }

  /// False if the budget for trials is spent.
  bool tryOnAll(Way &Made, const Relaunch &C) {
    return llvm::all_of(K.Profiles, [&](const Profile &P) {
      return Made.tryOn(A, P, relaunched(P.Start, C.Swap, C.Block),
                        changesFor(C));
    });
  }

  bool addsNoFault(const Way &Tried) {
    return llvm::all_of(K.Profiles, [&](const Profile &P) {
      const TrialOutcome *After = Tried.outcomeFor(A, P);
      return After && After->AddsNoFault;
    });
  }

  /// From the smallest change to the largest, which must earn its size.
  std::vector<Relaunch> candidates() const {
    std::vector<Relaunch> All;
    SmallVector<unsigned> Swaps{0};
    for (unsigned Axis : {1, 2})
      if (Uses.Swap[Axis] && Uses.Reads[Axis]) {
        Swaps.push_back(Axis);
        All.push_back({Axis});
      }
    if (!mayReshape())
      return All;
    for (unsigned Swap : Swaps) {
      std::array<bool, 3> Reads = swapped(Uses.Reads, Swap);
      for (const Shape &Block : UsualBlocks)
        if (Reads[0] && (Block[1] > 1) == Reads[1] &&
            (Block[2] == 1 || Reads[2]))
          All.push_back({Swap, Block});
    }
    return All;
  }

  bool mayReshape() const {
    // A line that launches several blocks has its block as a setting.
    llvm::DenseMap<SourceLocation, Shape> ByLine;
    return Uses.AnyBlockServes && llvm::all_of(Launches, [&](const Launch *L) {
             const Configuration &C = L->in(World::Round);
             // Threads that differ only along an axis that is not read do the
             // same work, and may rely on doing it together.
             for (auto [Threads, IsRead] : llvm::zip(C.Block, Uses.Reads))
               if (Threads > 1 && !IsRead)
                 return false;
             for (const IndexUses::Constant &Size : Uses.Constants)
               if (Size.Value != C.Block[Size.Axis])
                 return false;
             return !C.BlockAssumed &&
                    ByLine.try_emplace(L->Call->getBeginLoc(), C.Block)
                            .first->second == C.Block;
           });
  }

  Overrides changesFor(const Relaunch &C) const {
    Overrides Changes{.SwappedAxis = C.Swap};
    for (const IndexUses::Constant &Size : Uses.Constants)
      if (C.Block)
        Changes.Raised.emplace_back(
            Size.Operand, swapped(*C.Block, C.Swap)[Size.Axis] - Size.Value);
    return Changes;
  }

  /// Whether the threads past \p Size do nothing, in the launches that \p Call
  /// makes.
  bool idlesPast(const Expr *Call, const DataSize &Size) {
    auto IsSize = [&](const Argument &Given) {
      return !Given.Real &&
             llvm::is_contained(Size.Parameters, Given.Parameter);
    };
    auto Idles = [&](const Launch *Own) {
      if (Own->Call != Call)
        return true;
      Launch L = *Own;
      for (Configuration &C : L.Worlds) {
        auto Given = llvm::find_if(C.Arguments, IsSize);
        if (!Size.Constant && Given == C.Arguments.end())
          return false;
        C.Grid[Size.Axis] = Size.Constant ? *Size.Constant : Given->Bits;
        C.Block[Size.Axis] = 1;
      }
      return idlesPastGrid(A.facts(), L, Size.Axis);
    };
    auto [Known, IsNew] = Idle.try_emplace({Call, Size});
    if (IsNew)
      Known->second = Uses.Constants.empty() && !Uses.CountsThreads &&
                      llvm::all_of(Launches, Idles);
    return Known->second;
  }

  /// Whether another build may give some launch another grid (0) or block (1).
  bool variesByBuild(unsigned Argument) {
    return Sites->variesByBuild(Argument) || Outside->variesByBuild(Argument);
  }

  /// Whether the new blocks cover exactly the threads of \p L along an axis.
  bool divides(const Launch &L, const Relaunch &C, unsigned Axis) {
    if (!C.Block)
      return true;
    const Configuration &Old = L.in(World::Round);
    uint64_t Threads = variesByBuild(1) ? 1 : swapped(Old.Block, C.Swap)[Axis];
    if (!Old.GridAssumed && !variesByBuild(0))
      Threads *= swapped(Old.Grid, C.Swap)[Axis];
    return Threads % (*C.Block)[Axis] == 0;
  }

  /// The new grid must hold the same threads, or more that do nothing.
  bool covers(const Relaunch &C) {
    return llvm::all_of(Launches, [&](const Launch *L) {
      Shape Block =
          C.Block.value_or(swapped(L->in(World::Round).Block, C.Swap));
      Shape Grid = relaunched(*L, C.Swap, C.Block).in(World::Round).Grid;
      if (volume(Block) > launchBound(L->Kernel).value_or(MaxBlockThreads) ||
          !canRun(Block) || std::max(Grid[1], Grid[2]) > MaxGridHeight)
        return false;
      std::array<unsigned, 3> Was = swapped(std::array{0U, 1U, 2U}, C.Swap);
      return llvm::all_of(llvm::seq(3U), [&](unsigned Axis) {
        return divides(*L, C, Axis) ||
               (!Uses.CountsThreads && idlesPastGrid(A.facts(), *L, Was[Axis]));
      });
    });
  }

  std::optional<std::vector<DraftEdit>> edit(const Relaunch &C) {
    std::vector<DraftEdit> Edits;
    if (C.Swap)
      Edits = *Uses.Swap[C.Swap];
    for (const IndexUses::Constant &Size : Uses.Constants)
      if (unsigned Axis = swapped(std::array{0U, 1U, 2U}, C.Swap)[Size.Axis];
          C.Block &&
          !addEdit(DraftEdit{*editable(Size.Operand->getSourceRange(), A.ast()),
                             "blockDim." + axisName(Axis)},
                   Edits))
        return std::nullopt;
    auto IdlesHere = [&](const LaunchCall &Site, const DataSize &Size) {
      return idlesPast(Site.Call, Size);
    };
    if (!rewriteLaunches(*Sites, C, IdlesHere, Edits) ||
        !Outside->rewrite(C, std::bind_front(&Search::idlesPast, this), Edits))
      return std::nullopt;
    return Edits;
  }

  std::string describeChange(const Relaunch &C) const {
    std::string Swap = "swap x and " + axisName(C.Swap) + " in " +
                       inQuotes(K.Name) + " and its launch";
    if (!C.Block)
      return Swap;
    return (C.Swap ? Swap + ", and " : "") + "use blocks of " +
           describe(*C.Block) + " threads, with a grid to match";
  }

  /// The likeliest way for the change to go wrong.
  std::string assumptionOf(const Relaunch &C) const {
    if (llvm::none_of(Launches, [](const Launch *L) {
          return L->in(World::Round).GridAssumed;
        }))
      return "threads do not rely on which others share their warp";
    return C.Swap ? "the new grid has at most 65,535 blocks along " +
                        axisName(C.Swap)
                  : "threads past the end of the data do nothing";
  }

  Analysis &A;
  const Kernel &K;
  IndexUses Uses;
  ArrayRef<const Launch *> Launches;
  LaunchCalls *Sites = nullptr;
  std::optional<OutsideLaunches> Outside;
  std::map<std::pair<const Expr *, DataSize>, bool> Idle;
};

} // namespace

const Way *bestGeometry(Analysis &A, const Kernel &K) {
  const std::optional<Way> &Best =
      madeOnce(A, &K, [&] { return Search(A, K).best(); });
  return Best ? &*Best : nullptr;
}

std::optional<Way> withBlocksOf(Analysis &A, const Kernel &K,
                                unsigned Threads) {
  return Search(A, K).withBlocksOf(Threads);
}

bool fillsWarps(const Way &Geometry) {
  return llvm::all_of(llvm::make_second_range(Geometry.Trials), [](auto &Made) {
    return volume(Made.first.in(World::Round).Block) % WarpSize == 0;
  });
}

std::optional<Way> swapFor(Analysis &A, const Profile &P, uint32_t Site) {
  for (unsigned Axis : {1, 2}) {
    if (!(P.AxesRead & 1 << Axis))
      continue;
    // The longer side of the block stays along x, to fill the warps.
    Launch Wide = P.Start;
    for (Configuration &C : Wide.Worlds) {
      C.Grid = swapped(C.Grid, Axis);
      C.Block = swapped(C.Block, C.Block[Axis] > C.Block[0] ? Axis : 0);
    }
    const Overrides Changes{.SwappedAxis = Axis};
    const TrialOutcome *Tried = outcomeOf(A, P, Wide, Changes);
    Way Swap{"let threadIdx.x take the index that threadIdx." + axisName(Axis) +
             " has now, and the other way round"};
    if (Tried && keepsLanesTogether(Tried->After, Site) &&
        Swap.tryOn(A, P, Wide, Changes))
      return Swap;
  }
  return std::nullopt;
}

} // namespace warplint
