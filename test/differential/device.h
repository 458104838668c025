// Runs CUDA's text on the host with real memory, barriers, shuffles and
// atomics, so that a kernel can be compared with its fixed form.
#ifndef WARPLINT_TEST_DIFFERENTIAL_DEVICE_H
#define WARPLINT_TEST_DIFFERENTIAL_DEVICE_H

#include <math.h>

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned X = 1, unsigned Y = 1, unsigned Z = 1)
      : x(X), y(Y), z(Z) {}
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

#define __global__
#define __device__
#define __shared__ alignas(16) static

enum class Wait { None, Barrier, Shuffle, Mask, Ended };
/// Returns what the others give this thread. All types that a warp exchanges
/// here fit a double exactly.
double waitAt(Wait For, int Line, double Value = 0, unsigned Mask = ~0U,
              unsigned Source = 0);
unsigned ownLane();
#define __syncthreads() waitAt(Wait::Barrier, __LINE__)
#define __activemask() unsigned(waitAt(Wait::Mask, __LINE__))
#define __syncwarp(...)                                                        \
  waitAt(Wait::Shuffle, __LINE__, 0 __VA_OPT__(, ) __VA_ARGS__)
#define SHUFFLE(Mask, Value, Source)                                           \
  decltype(+Value)(waitAt(Wait::Shuffle, __LINE__, Value, Mask, Source))
#define __shfl_down_sync(Mask, Value, By) SHUFFLE(Mask, Value, ownLane() + By)
#define __shfl_xor_sync(Mask, Value, By) SHUFFLE(Mask, Value, ownLane() ^ By)

inline int __mulhi(int A, int B) { return 1LL * A * B >> 32; }
inline unsigned __umulhi(unsigned A, unsigned B) { return 1ULL * A * B >> 32; }

template <class T, class U> T atomicAdd(T *Address, U Value) {
  T Old = *Address;
  *Address += T(Value);
  return Old;
}
template <class T, class U> auto min(T A, U B) { return A < B ? A : B; }
template <class T, class U> auto max(T A, U B) { return A < B ? B : A; }

void *dynamicShared();

struct Launch {
  dim3 Grid, Block;
  unsigned long SharedBytes = 0;
};
void runGrid(const Launch &Shape, void (*Thread)(void *), void *Closure);
template <class Fn> void launch(const Launch &Shape, Fn Thread) {
  runGrid(Shape, [](void *Own) { (*static_cast<Fn *>(Own))(); }, &Thread);
}

using Program = void(float *A, float *B, float *Out, int *Keys, int *Counts,
                     int N, int M);
/// Runs both on the same data in several sizes, and prints a line if they leave
/// it different, or if one would hang or fault on a GPU.
void compare(long Seed, Program *Before, Program *After, bool Waits,
             double Tolerance);

#endif
