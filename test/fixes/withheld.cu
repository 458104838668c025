// Where a change could alter results, or would not help, no fix is offered.
// RUN: cp %s %t.cu && %exits 1 %warplint --arch=sm_90 --config={} --unsafe-fixes %t.cu -- && diff %s %t.cu
// RUN: %verify %s --checks=-*,cuda-bank-conflict,cuda-block-size,cuda-uncoalesced-access
#define X threadIdx.x
#define Y threadIdx.y
// Rows of 96 cannot be swizzled.
#define DECLARE_TILE __shared__ float tile[32][96]

__device__ void clear(float *p) { p[Y * 32 + X] = 0; }
__global__ void flattened(float *out) {
  __shared__ float tile[32][32];
  clear(&tile[0][0]);
  tile[X][Y] = 1; // expect: bank-conflict
  out[X] = tile[Y][X];
}
__global__ void measured(float *out) {
  __shared__ float tile[32][32];
  tile[X][Y] = sizeof tile; // expect: bank-conflict
  out[X] = tile[Y][X];
}
__global__ void runsOffItsRow(float *out) {
  __shared__ float tile[32][32];
  tile[X][Y] = 1; // expect: bank-conflict
  out[X] = tile[0][Y * 32 + X];
}
__global__ void walkedFlat(float *out) {
  __shared__ float tile[32][32];
  tile[X][Y] = 1; // expect: bank-conflict
  for (int k = 0; k < 1024; ++k)
    out[X] += tile[0][k];
}
__global__ void flatOnAnotherTarget(float *out) {
  __shared__ float tile[32][32];
  tile[X][Y] = 1; // expect: bank-conflict
#if __CUDA_ARCH__ < 800
  clear(&tile[0][0]);
#endif
  out[X] = tile[Y][X];
}
__device__ float large(int i) {
  __shared__ float rest[9216];
  rest[X] = i;
  return rest[i];
}
__global__ void fullWithAHelper(float *out, int on) {
  __shared__ float tile[32][96];
  tile[X][Y] = on ? large(on) : 1; // expect: bank-conflict
  out[X] = tile[Y][X];
}
__global__ void launchedUnderAnIf(float *a) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  a[x * 512 + y] = 1; // expect: uncoalesced-access
}
__global__ void full(float *out) {
  __shared__ float tile[128][96]; // 48 KiB.
  tile[X][Y] = 1;                 // expect: bank-conflict
  out[X] = tile[Y][X];
}
__global__ void inAMacro(float *out) {
  DECLARE_TILE;
  tile[X][Y] = 1; // expect: bank-conflict
  out[X] = tile[Y][X];
}
template <bool Flat> __global__ void inAnotherInstantiation(float *out) {
  __shared__ float tile[32][32];
  tile[X][Y] = 1; // expect: bank-conflict
  if constexpr (Flat)
    clear(tile[0]);
  out[X] = tile[Y][X];
}

__global__ void swapOnlyMovesTheFault(const float *in, float *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * 512 + y] = in[y * 512 + x]; // expect: uncoalesced-access
}
__global__ void reliesOnItsWarp(float *a) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  a[x * 512 + y] = __shfl_down_sync(~0u, x, 1); // expect: uncoalesced-access
}
__global__ void reliesOnItsBlock(float *a) { a[blockIdx.x * 40 + threadIdx.x] = 1; }
__global__ void unguarded(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
// In whole warps, the threads would evict each other's rows.
struct Row { float at[18]; };
__global__ void copiesItsRow(Row *to, const Row *from, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int j = 0; j < 18; ++j) to[i].at[j] = from[i].at[17 - j];
}
void copyRows(Row *to, Row *from) { copiesItsRow<<<1 << 19, 1>>>(to, from, 1 << 19); } // expect: block-size

void launch(float *a) {
  dim3 block(32, 8);
  flattened<<<8, block>>>(a);
  measured<<<8, block>>>(a);
  runsOffItsRow<<<8, block>>>(a);
  walkedFlat<<<8, block>>>(a);
  flatOnAnotherTarget<<<8, block>>>(a);
  fullWithAHelper<<<8, block>>>(a, 0);
  launchedUnderAnIf<<<dim3(16, 64), block>>>(a);
#ifdef TWICE
  launchedUnderAnIf<<<dim3(16, 64), block>>>(a);
#endif
  full<<<8, block>>>(a);
  inAMacro<<<8, block>>>(a);
  inAnotherInstantiation<false><<<8, block>>>(a);
  swapOnlyMovesTheFault<<<dim3(16, 64), block>>>(a, a);
  reliesOnItsWarp<<<dim3(16, 64), block>>>(a);
  reliesOnItsBlock<<<100, 40>>>(a); // expect: block-size
  unguarded<<<101, 40>>>(a);        // expect: block-size
}

// A name that ends the file, with no newline after it, is a use too.
__global__ void aliased(float *a) { a[threadIdx.x * 1024 + threadIdx.y] = 0; } // expect: uncoalesced-access
void launchAliased(float *a) { aliased<<<1, dim3(32, 8)>>>(a); }
#define ALIAS aliased