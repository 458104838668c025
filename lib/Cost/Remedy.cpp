#include "Cost/Remedy.h"

#include "Cost/Model.h"
#include "Passes/Rounds.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warplint {
namespace {

/// The shuffles that add up what the lanes of a warp hold.
constexpr double ShufflesOfSum = 5;

void scale(Stream &S, double By) {
  for (double Stream::*Figure :
       {&Stream::Warps, &Stream::Requests, &Stream::Lanes, &Stream::Cycles,
        &Stream::IdealCycles, &Stream::Sectors, &Stream::IdealSectors,
        &Stream::Lines, &Stream::PartSectors, &Stream::Repeats, &Stream::Turns,
        &Stream::Waits})
    S.*Figure *= By;
}

void scale(Work &Issued, double By) { Issued.add(By - 1, {}, Issued); }

/// The same bytes move in \p By times the requests.
void repack(Stream &S, double By) {
  S.Requests *= By;
  S.Waits *= By;
  S.Lines = std::max(S.Lines * By, S.Sectors / SectorsInLine);
  S.Cycles =
      std::max(S.Cycles * By,
               S.Op == Operation::Load ? S.Sectors / SectorsInLine : S.Sectors);
}

auto streamsAt(Workload &Load, uint32_t Site) {
  return make_filter_range(Load.Streams,
                           [=](const Stream &S) { return S.Site == Site; });
}

void makeIdeal(Workload &Load, Stream &S) {
  S.Cycles = S.IdealCycles;
  if (S.In != MemoryKind::Global)
    return;
  S.Sectors = std::min(S.Sectors, S.IdealSectors);
  S.Lines = std::min(S.Lines, std::max(S.Requests, S.Sectors / SectorsInLine));
  S.PartSectors = 0;
  // A layout is the whole array's.
  Load.Arrays[S.Region].Bytes = Load.Arrays[S.Region].Packed;
}

void addTile(Workload &Load, Stream Staged) {
  // Each element is stored to the tile and loaded from it, at a second index.
  // A thread moves a few of them between two barriers.
  constexpr double IndexInstructions = 4, ElementsAtOnce = 4;
  Load.Issued[InstructionClass::Index] += IndexInstructions * Staged.Requests;
  Load.Barriers += Staged.Requests / ElementsAtOnce;
  Staged.In = MemoryKind::Shared;
  Staged.Requests *= 2;
  Staged.Cycles = Staged.Requests * std::max(1U, Staged.Bytes / BankBytes);
  Load.Streams.push_back(Staged);
}

/// In one pass, since a generated kernel may have thousands of such changes.
void mendRequests(Workload &Load, const Remedy &Changes) {
  for (size_t I = 0, Count = Load.Streams.size(); I < Count; ++I) {
    uint32_t Site = Load.Streams[I].Site;
    bool IsTiled = Changes.contains({Change::ThroughTile, Site});
    if (IsTiled || Changes.contains({Change::IdealRequests, Site}))
      makeIdeal(Load, Load.Streams[I]);
    if (IsTiled)
      addTile(Load, Load.Streams[I]);
  }
}

void vectorize(Workload &Load, uint32_t Site, double Times) {
  // A wider request touches the sectors and lines that each narrow one did.
  for (Stream &S : streamsAt(Load, Site)) {
    double Cycles = S.IdealCycles;
    scale(S, 1 / Times);
    S.Cycles = std::max(S.Cycles, Cycles);
  }
}

void giveWarpForThread(Workload &Load) {
  constexpr double SetUp = 10; // Each lane finds its place.
  // Outside the loop, each warp now makes the request of a single thread.
  for (Stream &S : Load.Streams)
    if (!S.Loop) {
      S.Warps *= WarpSize;
      S.Waits *= WarpSize;
      S.Requests = S.Cycles = S.Lines = S.Sectors = S.Lanes;
    }
  Load.Blocks *= WarpSize;
  Load.WaveBlocks *= WarpSize;
  Load.Issued[InstructionClass::Index] += SetUp * Load.warps();
  Load.Issued[InstructionClass::Shuffle] += ShufflesOfSum * Load.warps();
  for (auto &[Region, Array] : Load.Arrays)
    Array.Bytes.Block =
        std::max(Array.Bytes.Block / WarpSize, Array.Bytes.RoundOfBlock);
}

void keepInRegister(Workload &Load, uint32_t Site) {
  // With no store in its way, the compiler loads for several trips at once.
  for (Stream &S : streamsAt(Load, Site)) {
    scale(S, 1 - S.Repeats / S.Requests);
    S.Repeats = 0;
    if (S.Op == Operation::Store)
      for (Stream &Other : Load.Streams)
        if (Other.Loop == S.Loop)
          Other.Waits =
              std::min(Other.Waits, std::max(Other.Waits, Other.Requests / 2) /
                                        UnrolledTrips);
  }
}

void dropStaging(Workload &Load, uint32_t Region) {
  erase_if(Load.Streams, [&](const Stream &S) { return S.Region == Region; });
  if (none_of(Load.Streams,
              [](const Stream &S) { return S.In == MemoryKind::Shared; }))
    Load.Barriers = Load.SharedBytes = 0;
}

void leaveLocal(Workload &Load, uint32_t Region) {
  Load.LocalBytes.erase(Region);
  for (Stream &S : Load.Streams)
    if (S.Region == Region) {
      S.In = MemoryKind::Shared;
      S.Cycles = S.Requests;
    }
}

void combineAtomics(Workload &Load, uint32_t Site) {
  for (Stream &S : streamsAt(Load, Site)) {
    double Left = Load.Blocks * Load.Arrays[S.Region].AtomicSectors;
    // A warp whose addresses move with its trips can only combine its lanes.
    if (Load.Arrays[S.Region].Bytes.Grid >
        2 * Load.Arrays[S.Region].Bytes.RoundOfWave)
      Left = S.Sectors;
    // A shared atomic, in place of the shuffles, costs about as much.
    Load.Issued[InstructionClass::Shuffle] +=
        ShufflesOfSum * std::min(S.Requests, Load.warps());
    double Turns = std::min(S.Turns, Left);
    scale(S, std::min(1.0, Left / S.Sectors));
    S.Turns = Turns;
  }
}

void combineInWarps(Workload &Load, uint32_t Site) {
  for (Stream &S : streamsAt(Load, Site)) {
    Load.Issued[InstructionClass::Shuffle] += ShufflesOfSum * S.Requests;
    S.Turns = std::min(S.Turns, S.Requests);
  }
}

/// That form is paid for \p Times over, where a fix cannot do as well.
void useCheaperForm(Workload &Load, uint32_t Site, CostlyOperation::Kind Kind,
                    double Times) {
  auto It = Load.Costly.find({Site, Kind});
  if (It == Load.Costly.end())
    return;
  Work Instead = It->second.Instead;
  scale(Instead, Times);
  Load.Issued.add(1, It->second.Spent, Instead);
}

void packLanes(Workload &Load, uint32_t Site, double InstructionsBefore) {
  auto It = Load.Branches.find(Site);
  if (It == Load.Branches.end())
    return;
  const BranchLoad &Branch = It->second;
  scale(Load.Issued, std::max(1 - Branch.IdleInstructions / InstructionsBefore,
                              1.0 / WarpSize));
  for (Stream &S : Load.Streams)
    if (Branch.Sites.contains(S.Site)) {
      // A warp makes a request for even one lane, so packing saves less than
      // the lanes suggest. In a reduction tree it saves about half.
      constexpr double LeastLeft = 0.5;
      repack(S, std::max(S.Lanes / S.Requests / WarpSize, LeastLeft));
    }
}

void widen(Workload &Load, double Times) {
  for (Stream &S : Load.Streams)
    if (S.In == MemoryKind::Global)
      repack(S, 1 / Times);
  Load.Issued[InstructionClass::Index] /= Times;
  Load.Issued[InstructionClass::Control] /= Times;
  // The threads make fewer trips, as far as they have any, or else are fewer.
  Load.Blocks /= Times / std::min(Times, Load.WalkTrips);
}

void regroup(Workload &Load, unsigned Threads) {
  double WarpsBefore = Load.warps(), Larger = double(Threads) / Load.Threads;
  Load.Threads = Threads;
  Load.Blocks /= Larger;
  Load.WaveBlocks /= Larger;
  double Left = Load.warps() / WarpsBefore;
  scale(Load.Issued, Left);
  Load.Barriers *= Left;
  Load.IdleRequests *= Left;
  for (Stream &S : Load.Streams)
    repack(S, Left);
  for (auto &[Region, Array] : Load.Arrays) {
    Array.Bytes.RoundOfBlock *= Larger;
    Array.Bytes.Block *= Larger;
  }
}

double instructionsOf(const Workload &Load) {
  double All = Load.Issued.total();
  for (const Stream &S : Load.Streams)
    All += S.Requests;
  return All;
}

} // namespace

bool bearsOn(const Change &C, const Workload &Load) {
  switch (C.What) {
  case Change::IdealRequests:
  case Change::ThroughTile:
  case Change::Vectorize:
    return any_of(Load.Streams,
                  [&](const Stream &S) { return S.Site == C.Target; });
  case Change::DropStaging:
  case Change::LeaveLocal:
    return any_of(Load.Streams,
                  [&](const Stream &S) { return S.Region == C.Target; });
  case Change::PackLanes:
    return Load.Branches.contains(C.Target);
  default:
    return true;
  }
}

Workload mended(Workload Load, const Remedy &Changes) {
  double Instructions = instructionsOf(Load);
  mendRequests(Load, Changes);
  for (auto [What, Target, Times] : Changes)
    switch (What) {
    case Change::IdealRequests:
    case Change::ThroughTile:
      break;
    case Change::Vectorize:
      vectorize(Load, Target, Times);
      break;
    case Change::WarpForThread:
      giveWarpForThread(Load);
      break;
    case Change::KeepInRegister:
      keepInRegister(Load, Target);
      break;
    case Change::DropStaging:
      dropStaging(Load, Target);
      break;
    case Change::LeaveLocal:
      leaveLocal(Load, Target);
      break;
    case Change::CombineAtomics:
      combineAtomics(Load, Target);
      break;
    case Change::CombineInWarps:
      combineInWarps(Load, Target);
      break;
    case Change::SinglePrecision:
      useCheaperForm(Load, Target, CostlyOperation::InDouble, Times);
      break;
    case Change::PrepareDivisor:
      useCheaperForm(Load, Target, CostlyOperation::Division, Times);
      break;
    case Change::PackLanes:
      packLanes(Load, Target, Instructions);
      break;
    case Change::Widen:
      widen(Load, Target);
      break;
    case Change::Regroup:
      regroup(Load, Target);
      break;
    case Change::ShrinkShared:
      Load.SharedBytes = Target;
      break;
    case Change::Spread:
      Load.Blocks *= Target;
      for (auto &[Region, Array] : Load.Arrays)
        Array.Bytes.Block =
            std::max(Array.Bytes.Block / Target, Array.Bytes.RoundOfBlock);
    }
  return Load;
}

Workload grown(Workload Load, const Gpu &Card) {
  // With this many waves, starting the launch and its last wave matter little.
  constexpr double Waves = 16;
  double Full = blocksThatFill(Load, Card), By = Waves * Full / Load.Blocks;
  if (Load.Blocks >= Full && !Load.IsCold)
    return Load;
  return grown(std::move(Load), Card, std::max(By, 1.0));
}

Workload grown(Workload Load, const Gpu &Card, double By) {
  double Full = blocksThatFill(Load, Card);
  Load.Blocks *= By;
  scale(Load.Issued, By);
  Load.Barriers *= By;
  Load.IdleRequests *= By;
  for (Stream &S : Load.Streams)
    scale(S, By);
  for (auto &[Site, Branch] : Load.Branches)
    Branch.IdleInstructions *= By;
  for (auto &[Key, Operations] : Load.Costly) {
    scale(Operations.Spent, By);
    scale(Operations.Instead, By);
  }
  for (auto &[Region, Array] : Load.Arrays) {
    for (Volumes *V : {&Array.Bytes, &Array.Packed}) {
      for (ByReuse *Bytes : {&V->FromL2, &V->FromDram, &V->ToDram})
        for (double &Level : *Bytes)
          Level *= By;
      V->Grid *= By;
    }
    // More blocks bring addresses of their own, unless all share them.
    if (Array.AtomicsMove) {
      Array.AtomicSectors *= Full / Load.WaveBlocks;
      Array.AtomicSlices *= Full / Load.WaveBlocks;
    }
  }
  return Load;
}

} // namespace warplint
