// RUN: %exits 1 %warplint %s -- 2>&1 | FileCheck %s --implicit-check-not=error

template <class T> struct Rows {
  static constexpr int size = 4;
  template <int Step> __device__ static void clear(T *a) {
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}}16 sectors where 4 would do
    a[threadIdx.x * Step] = 0;
  }
};
__device__ int both(bool x, bool y) { return x + y; }

template <class T, int N> __global__ void kernel(T *a, T *b) {
  Rows<T>::clear<N / 2>(a);
  // These are two comparisons.
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}}8 sectors where 4 would do
  b[threadIdx.x * both(Rows<T>::size < N, N > (1))] = 0;
}
void run(float *a, float *b) { kernel<float, 8><<<1, 64>>>(a, b); }

// Here the comparison is the template's argument.
template <bool Small> __device__ void store(float *a) {
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}}32 sectors where 4 would do
  a[threadIdx.x * (Small ? 8 : 1)] = 0;
}
template <class T> __global__ void compares(float *a) { store<T::size < 5>(a); }
void other(float *a) { compares<Rows<float>><<<1, 64>>>(a); }
