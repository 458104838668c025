// cuda-small-grid: a launch has much to do, and too few blocks to keep the GPU
// busy with it.
#include "Cost/Model.h"
#include "Program/Carried.h"
#include "checks/Fixes/Geometry.h"
#include "checks/Rewrites/Rewrites.h"
#include "checks/WarpCheck.h"

using namespace clang;

namespace warplint {
namespace {

/// A launch that takes less than this many empty ones is not worth a new grid.
constexpr double MinEmptyLaunches = 5;
/// The smallest block to advise. Below it, blocks run out before warps do.
constexpr unsigned SmallBlock = 64;
/// A fix that saves less than this share of what a full grid would does not
/// mend the fault.
constexpr double LeastOfGain = 0.5;
/// The way by hand is told beside a fix if it is so many times as fast again.
constexpr double MuchFaster = 1.5;

/// Whether other threads could take over some trips of the longest loop.
bool canShareTrips(const LaunchCost &Cost) {
  const Workload &Load = Cost.Load;
  std::set<uint32_t> Read, Written;
  for (const Stream &S : Load.Streams) {
    if (!S.Loop || S.Loop != Load.WalkLoop)
      continue;
    if (S.OwnRange) // Its trips are shared among threads already.
      return true;
    (S.Op == Operation::Load ? Read : Written).insert(S.Region);
  }
  return !Read.empty() &&
         llvm::none_of(Written, [&](uint32_t R) { return Read.contains(R); }) &&
         onlyAccumulates(Cost.Run->Names->Sites[Load.WalkLoop].Node);
}

class SmallGridCheck : public WarpCheck {
public:
  using WarpCheck::WarpCheck;

private:
  void inspect(Analysis &A) override {
    const Gpu &Card = A.settings().gpu();
    for (const Kernel &K : A.kernels())
      for (const LaunchCost &Cost : A.costsOf(K)) {
        const Workload &Load = Cost.Load;
        const Configuration &C = Cost.Start.in(Cost.In);
        double Full = blocksThatFill(Load, Card);
        if (!Cost.Start.Call || Cost.Start.ByLibrary || Cost.Start.Dead ||
            Cost.IsOutrun || C.GridAssumed || C.BlockAssumed ||
            2 * Load.Blocks > Full)
          continue;
        // Few warps are enough where they keep some unit busy.
        Loads Now = loadsOf(Load, Card);
        if (Now.Seconds < MinEmptyLaunches * Card.LaunchSeconds ||
            (Load.Blocks >= Card.Multiprocessors && !Now.isLatencyBound()))
          continue;
        auto Times = uint32_t(std::min(Load.WalkTrips, Full / Load.Blocks));
        bool Splits = Times < 2 || !canShareTrips(Cost);
        if (Splits && (Load.Barriers || Load.Threads <= SmallBlock ||
                       Load.Blocks >= Card.Multiprocessors))
          continue;

        Draft D = draftAtLaunch(K, *Cost.Run);
        D.OnlyIfItPays = true;
        // One block may be all there is so that its threads can work together,
        // and one thread since the work has an order.
        bool OnPurpose =
            Load.Blocks == 1 && (Load.Barriers || Load.Threads <= WarpSize);
        D.Certainty = OnPurpose ? Confidence::Possible : Confidence::Likely;
        D.mendBy(changeFor(Splits ? 0 : Times));
        offer(D, Full / Load.Blocks, [=, &A, &K, &Cost](Draft &Won) {
          word(Won, A, K, Cost, Splits ? 0 : Times);
          return true;
        });
      }
  }

  /// \p Times is 0 where the blocks are to be split instead.
  static Change changeFor(unsigned Times) {
    return Times ? Change{Change::Spread, Times}
                 : Change{Change::Regroup, SmallBlock};
  }

  static std::optional<Way> fixFor(Analysis &A, const Kernel &K,
                                   const LaunchCost &Cost, unsigned Times) {
    if (!Times)
      return withBlocksOf(A, K, SmallBlock);
    // A round factor, which also leaves room for a larger card.
    if (auto Larger = enlargeGrid(A, K, Cost, std::bit_ceil(Times)))
      return Larger;
    for (const Stream &S : Cost.Load.Streams)
      if (S.Loop == Cost.Load.WalkLoop && S.Sectors > 2 * S.IdealSectors)
        if (auto ByWarps = giveRowsToWarps(A, K, *Cost.Run, S.Site))
          return ByWarps;
    if (auto ByLanes = giveColumnsToLanes(A, K, Cost))
      return ByLanes;
    return withBlocksOf(A, K, SmallBlock);
  }

  static void word(Draft &D, Analysis &A, const Kernel &K,
                   const LaunchCost &Cost, unsigned Times) {
    const Gpu &Card = A.settings().gpu();
    const Workload &Load = Cost.Load;
    D.Cause = "a grid of only " + counted(Load.Blocks, "block");
    D.Message = "a grid of " + counted(Load.Blocks, "block") +
                " leaves most of the GPU idle: " + std::string(Card.Name) +
                " cards run " + figure(blocksThatFill(Load, Card)) +
                " such blocks at once";
    Way ByHand{Times ? "launch about " + figure(Times * Load.Blocks) +
                           " blocks, and share the trips of the kernel's loop "
                           "out among them"
                     : "use blocks of " + figure(SmallBlock) +
                           " threads, so that the same threads reach more of "
                           "the " +
                           counted(Card.Multiprocessors, "multiprocessor"),
               payoffAsLaunched(A, *Cost.Run, {changeFor(Times)})};
    std::optional<Way> Fixed = fixFor(A, K, Cost, Times);
    double Most = ByHand.Worth->Gain;
    bool IsFixed = Fixed && Fixed->offersFix(A) &&
                   Fixed->Worth->Gain >= LeastOfGain * Most;
    if (IsFixed) {
      advise(D, A, *Fixed);
      ByHand.Text.insert(0, "or ");
    }
    if (!IsFixed || 1 - Fixed->Worth->Gain > MuchFaster * (1 - Most))
      advise(D, A, ByHand);
    if (!Cost.IsFixed)
      D.note("assuming that the data is large, since the source does not fix "
             "its size");
  }
};

} // namespace

WARPLINT_CHECK(SmallGridCheck)

} // namespace warplint
