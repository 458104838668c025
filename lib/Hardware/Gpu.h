// The cards that the cost model knows.
#ifndef WARPLINT_HARDWARE_GPU_H
#define WARPLINT_HARDWARE_GPU_H

#include <span>
#include <string_view>
#include <vector>

namespace warplint {

/// Neighbouring addresses lie in one slice of L2 up to this many bytes.
constexpr unsigned L2SliceBytes = 512;

/// Rates are those that a kernel can sustain, which lie below the data sheet's.
/// Cycles are a multiprocessor's. docs/gpus.md gives the rules that go with
/// these figures.
struct Gpu {
  std::string_view Name;
  unsigned Capability; ///< 90 for sm_90.
  /// By test/benchmark/gpu. Otherwise from a data sheet, and untested.
  bool IsMeasured;
  unsigned Multiprocessors;
  double Hertz;

  double DramBytesPerSecond; ///< Read and written, in a copy.
  unsigned DramFetchBytes;   ///< The least that a read takes from DRAM.
  /// The working set of which half stays in L2 between launches. All of one
  /// that is a fifth smaller stays, and none of one that is a fifth larger.
  /// Both caches count whole lines, however few sectors are used.
  double L2Bytes;
  double L1Bytes; ///< Of a multiprocessor, with its shared memory.
  /// Over the whole card. A request is for the sectors of one line.
  double L2SectorsPerCycle, L2RequestsPerCycle;
  /// In sectors, at four a request. A request of N costs as 0.8 * (N + 1).
  double L2StoresPerCycle, L2PartialStoresPerCycle;
  /// An atomic takes turns: in each sector that it touches, as many as the most
  /// lanes on one word. These are the turns that L2 serves for one sector of
  /// floats or doubles, and for the L2SliceBytes around it of any type.
  double AtomicsPerSecond, SliceAtomicsPerSecond;

  /// Warp instructions that a multiprocessor takes in a cycle.
  double IssuePerCycle, Fp64PerCycle, SpecialPerCycle;

  double BlocksPerSecond;
  /// From the end of a block to the start of the next in its place.
  double BlockCycles;
  /// What an empty kernel takes in a stream of them: the host's pace, and so
  /// the least that any kernel takes.
  double LaunchSeconds;
  double StartSeconds; ///< What a launch adds to the time of a longer kernel.
  /// In cycles, from an instruction to the next that needs its result, on an
  /// idle card.
  double ArithmeticLatency, SharedLatency, L1Latency, L2Latency, DramLatency;
};

std::span<const Gpu> gpus();

/// The rest of the architecture of \p Card.
std::vector<const Gpu *> otherCardsLike(const Gpu &Card);
/// Null if there is none. Case, spaces and hyphens do not matter, and nor do
/// other words, as in a driver's "NVIDIA H100 80GB HBM3".
const Gpu *gpuNamed(std::string_view Name);
/// The usual card of this architecture, or else of the nearest one.
const Gpu &typicalGpu(unsigned Capability);

} // namespace warplint

#endif
