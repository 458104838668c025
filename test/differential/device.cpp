// Each thread runs until it must wait for others. Lanes that wait on the same
// line are taken to have met, as a GPU would have them in the best case.
#include "device.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <span>
#include <string>
#include <ucontext.h>
#include <utility>
#include <vector>

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace {

constexpr unsigned WarpSize = 32, MaxBlockThreads = 1024;
constexpr size_t StackBytes = 32 << 10, SharedBytes = 64 << 10;
/// Kernels stay within the first half of each array. A stray store shows in the
/// second.
constexpr size_t Elements = 1 << 17;

struct Thread {
  ucontext_t Context;
  Wait For;
  int Line;
  unsigned Mask, Source; ///< Of a shuffle.
  double Value;
};

Thread Threads[MaxBlockThreads], *Running;
alignas(16) char Stacks[MaxBlockThreads][StackBytes], Shared[SharedBytes];
ucontext_t Scheduler;
void (*Body)(void *);
void *BodyClosure;
bool MayWait, Backwards;
std::string Fault;

dim3 placeIn(dim3 Shape, unsigned Number) {
  return {Number % Shape.x, Number / Shape.x % Shape.y,
          Number / Shape.x / Shape.y};
}

void runThread() {
  Body(BodyClosure);
  Running->For = Wait::Ended;
}

/// Answers the lanes that ask for the mask, or else a shuffle.
bool release(std::span<Thread> Warp) {
  auto First = std::ranges::find(Warp, Wait::Mask, &Thread::For);
  if (First == Warp.end())
    First = std::ranges::find(Warp, Wait::Shuffle, &Thread::For);
  if (First == Warp.end())
    return false;
  Wait For = First->For;
  unsigned Mask = 0;
  double Given[WarpSize] = {};
  for (unsigned Lane = 0; Lane < Warp.size(); ++Lane) {
    Mask |= unsigned(Warp[Lane].For == For && Warp[Lane].Line == First->Line)
            << Lane;
    Given[Lane] = Warp[Lane].Value;
  }
  for (unsigned Lane = 0; Lane < Warp.size(); ++Lane) {
    if (!(Mask >> Lane & 1))
      continue;
    Thread &T = Warp[Lane];
    if (For == Wait::Mask) {
      T.Value = Mask;
    } else if ((T.Mask & ~Mask) || !(T.Mask >> Lane & 1)) {
      Fault = "a shuffle lacks some lanes";
      return false;
    } else if (T.Source < WarpSize) {
      T.Value = T.Mask >> T.Source & 1 ? Given[T.Source] : -1;
    }
    T.For = Wait::None;
  }
  return true;
}

void runWarp(std::span<Thread> Warp) {
  do {
    for (Thread &T : Warp) {
      if (T.For != Wait::None)
        continue;
      Running = &T;
      threadIdx = placeIn(blockDim, &T - Threads);
      if (MayWait)
        swapcontext(&Scheduler, &T.Context);
      else
        runThread();
    }
  } while (release(Warp));
}

void runBlock(std::span<Thread> Block) {
  for (Thread &T : Block) {
    T.For = Wait::None;
    if (!MayWait)
      continue;
    getcontext(&T.Context);
    T.Context.uc_stack = {.ss_sp = Stacks[&T - Threads], .ss_size = StackBytes};
    T.Context.uc_link = &Scheduler;
    makecontext(&T.Context, runThread, 0);
  }
  for (int Barrier = -1; Barrier && Fault.empty();) {
    size_t Warps = (Block.size() + WarpSize - 1) / WarpSize;
    for (size_t I = 0; I < Warps; ++I) {
      std::span Rest =
          Block.subspan((Backwards ? Warps - 1 - I : I) * WarpSize);
      runWarp(Rest.first(std::min<size_t>(WarpSize, Rest.size())));
    }
    Barrier = Block[0].For == Wait::Barrier ? Block[0].Line : 0;
    for (Thread &T : Block) {
      if ((T.For == Wait::Barrier ? T.Line : 0) != Barrier && Fault.empty())
        Fault = "some threads do not reach a barrier";
      T.For = Wait::None;
    }
  }
}

/// Small whole numbers, whose sums are exact in any order.
template <class T> std::vector<T> filled(unsigned Salt, unsigned Limit) {
  std::vector<T> All(Elements);
  for (T &Element : All)
    Element = T(((Salt = Salt * 1664525 + 1013904223) >> 16) % Limit);
  return All;
}

struct Memory {
  std::vector<float> A = filled<float>(1, 7), B = filled<float>(2, 5),
                     Out = filled<float>(3, 3);
  std::vector<int> Keys = filled<int>(4, 200), Counts = filled<int>(5, 3);
  bool operator==(const Memory &) const = default;

  Memory after(Program *Run, int N, int M) const {
    Memory Own = *this;
    Run(Own.A.data(), Own.B.data(), Own.Out.data(), Own.Keys.data(),
        Own.Counts.data(), N, M);
    return Own;
  }
};

} // namespace

unsigned ownLane() { return (Running - Threads) % WarpSize; }

double waitAt(Wait For, int Line, double Value, unsigned Mask,
              unsigned Source) {
  Thread &Own = *Running;
  Own.For = For;
  Own.Line = Line;
  Own.Value = Value;
  Own.Mask = Mask;
  Own.Source = Source;
  swapcontext(&Own.Context, &Scheduler);
  return Own.Value;
}

void *dynamicShared() { return Shared; }

void runGrid(const Launch &Shape, void (*Thread)(void *), void *Closure) {
  gridDim = Shape.Grid;
  blockDim = Shape.Block;
  Body = Thread;
  BodyClosure = Closure;
  unsigned Count = blockDim.x * blockDim.y * blockDim.z;
  unsigned Blocks = gridDim.x * gridDim.y * gridDim.z;
  if (!Count || !Blocks || Count > MaxBlockThreads)
    Fault = "the launch is invalid";
  constexpr char Unused = -1;
  std::memset(Shared, Unused, SharedBytes);
  for (unsigned I = 0; I < Blocks && Fault.empty(); ++I) {
    blockIdx = placeIn(gridDim, Backwards ? Blocks - 1 - I : I);
    runBlock({Threads, Count});
  }
  if (std::any_of(Shared + Shape.SharedBytes, Shared + SharedBytes,
                  [](char Byte) { return Byte != Unused; }))
    Fault = "dynamic shared memory is overrun";
}

void compare(long Seed, Program *Before, Program *After, bool Waits,
             double Tolerance) {
  static const Memory Start;
  MayWait = Waits;
  Fault.clear();
  for (auto [N, M] :
       {std::pair(1, 1), {45, 3}, {256, 64}, {333, 97}, {70, 0}}) {
    Backwards = false;
    Memory Old = Start.after(Before, N, M);
    // Such as an empty grid. A fix need not keep that.
    if (!std::exchange(Fault, "").empty() && M == 0)
      continue;
    // The result may not depend on the order of warps and blocks.
    Backwards = N % 2;
    Memory New = Start.after(After, N, M);
    for (size_t I = 0; I < Elements; ++I)
      if (fabs(New.Out[I] - Old.Out[I]) <= Tolerance * (1 + fabs(Old.Out[I])))
        New.Out[I] = Old.Out[I];
    if (Fault.empty() && New != Old)
      Fault = "the results differ";
    if (!Fault.empty()) {
      std::printf("%ld %s with (n, m) = (%d, %d)\n", Seed, Fault.c_str(), N, M);
      std::fflush(stdout);
      return;
    }
  }
}
