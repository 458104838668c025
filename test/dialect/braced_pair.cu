// REQUIRES: cuda-toolkit
// RUN: %exits 1 %warplint %s -- 2>&1 | FileCheck %s --implicit-check-not=error
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class Pair, class One> __device__ void twice(Pair &to, One x) { to = {x, x}; }

__global__ void kernel(half2 *a, const half *b, __nv_bfloat16 x) {
  half2 sum;
  sum = {};
  sum = {.x = 1, .y = 2};
  __nv_bfloat162 other;
  twice(other, x);
  // The toolkit's constructor does the reading, and its call is the brace.
  // CHECK-DAG: :[[@LINE+2]]:3: warning: {{.*}}'a': 16 sectors where 4 would do
  // CHECK-DAG: :[[@LINE+1]]:24: warning: {{.*}}'b': 32 sectors where 2 would do
  a[threadIdx.x * 4] = {b[threadIdx.x * 16], sum.x};
}
