// Each kernel has the fault that a rewrite mends, and one thing in its way. The
// first of each group has none, which shows that the rest fail for their own.
// RUN: %offers %s
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
#define ROW int row = blockIdx.x * blockDim.x + threadIdx.x
#ifdef DEBUG
#define LOG(x) printf("%f\n", x)
#define SYNC() __syncthreads()
#else
#define LOG(x)
#define SYNC()
#endif
__device__ float peek(const float *p, int i) { return p[i]; }

__global__ void keep(const float *a, float *out, int n) { // fix: unsafe "local variable"
  for (int k = 0; k < n; ++k) out[GID] += peek(a, GID + k);
}
__global__ void keepAliased(const float *a, float *out, int n) { // fix: none
  for (int k = 0; k < n; ++k) out[GID] += a[GID + k];
}
__global__ void keepPeeked(const float *a, float *out, int n) { // fix: none
  for (int k = 0; k < n; ++k) out[GID] += a[GID + k] + peek(out, k);
}
__global__ void keepReturns(const float *a, float *out, int n) { // fix: none
  for (int k = 0; k < n; ++k) {
    out[GID] += a[GID + k];
    if (k == 5000) return;
  }
}
__global__ void keepLogged(const float *a, float *out, int n) { // fix: none
  for (int k = 0; k < n; ++k) {
    out[GID] += a[GID + k];
    LOG(out[GID]);
  }
}
__global__ void keepSynced(const float *a, float *out, int n) { // fix: none
  for (int k = 0; k < n; ++k) {
    out[GID] += a[GID + k];
    SYNC();
  }
}
__global__ void keepOtherArm(const float *a, float *out, int n) { // fix: none
  for (int k = 0; k < n; ++k) {
    out[GID] += a[GID + k];
#ifdef DEBUG
    if (k == 5) return;
#endif
  }
}
#define ADD(to, x) to += x
__global__ void keepInMacro(const float *a, float *out, int n) { // fix: none
  for (int k = 0; k < n; ++k) ADD(out[GID], a[GID + k]);
}
__global__ void keepUntouched(const float *a, float *out, int n) { // fix: none
  for (int k = 0; k < n; ++k)
    if (GID != n + 77777) out[GID] += a[GID + k];
}

#define REPEAT for (int k = 0; k < 64; ++k)
__global__ void real(float *a, float x) { // fix: unsafe "single precision"
  REPEAT x = exp(-0.3 * x);
  a[GID] = x;
}
__global__ void realTiny(float *a, float x) { // fix: none
  REPEAT x = exp(-0.3 * x) * 1e-60 * 1e60;
  a[GID] = x;
}
__global__ void realProduct(float *a, float x) { // fix: none
  REPEAT x = exp(-0.3 * x) * 6.6e-34 * 6.6e-34 / 9.1e-31 * 2e36;
  a[GID] = x;
}
__global__ void realWhole(float *a, float x) { // fix: none
  REPEAT x = exp(-0.3 * x) + 16777217.0 - 16777216.0;
  a[GID] = x;
}
__global__ void realIndex(float *a, float x) { // fix: none
  REPEAT x += int(exp(-0.3 * x) * 10);
  a[GID] = x;
}
#define DECAY(x) exp(-0.3 * x)
__global__ void realInMacro(float *a, float x) { // fix: none
  REPEAT x = DECAY(x) * 1.1;
  a[GID] = x;
}

__global__ void add(const float *v, float *sum) { // fix: unsafe "once a block"
  atomicAdd(sum, v[GID]);
}
__global__ void addAfterBarrier(const float *v, float *sum, int n) { // fix: unsafe "once a warp"
  if (blockIdx.x >= n) return;
  __syncthreads();
  atomicAdd(sum, v[GID]);
}
__global__ void bins(const int *keys, int *counts) { // fix: unsafe "no index is negative"
  atomicAdd(&counts[keys[GID] % 16], 1);
}
__global__ void binsGivenOffset(const int *keys, int *counts) { // fix: none
  atomicAdd(&counts[keys[GID] % 16], 1);
}
__global__ void binsOfByteRests(const signed char *keys, int *counts) { // fix: none
  atomicAdd(&counts[keys[GID] % 16], 1);
}
__global__ void binsAroundZero(const int *keys, int *counts) { // fix: none
  atomicAdd(&(counts + 16)[keys[GID] % 16], 1);
}
__global__ void binsOfSignedBytes(const signed char *keys, int *counts) { // fix: none
  atomicAdd(&counts[keys[GID]], 1);
}
__global__ void addForTicket(float *v, float *sum) { // fix: none
  v[GID] = atomicAdd(sum, v[GID]);
}
__global__ void addAndRead(float *v, float *sum) { // fix: none
  atomicAdd(sum, v[GID]);
  v[GID] = *sum;
}
__global__ void addAndFence(const float *v, float *sum) { // fix: none
  atomicAdd(sum, v[GID]);
  __threadfence();
}
__global__ void addWithNoRoom(const unsigned *v, unsigned *bins) { // fix: none
  __shared__ unsigned all[12280];
  all[threadIdx.x] = v[GID];
  __syncthreads();
  atomicAdd(&bins[all[threadIdx.x ^ 1] % 64], 1);
}

__global__ void chunk(const float *a, float *out) { // fix: unsafe "take turns"
  int first = GID * 16;
  for (int c = 0; c < 16; ++c) out[first + c] = a[first + c];
}
__global__ void chunkReturns(const float *a, float *out, int n) { // fix: none
  int first = GID * 16;
  if (first >= n) return;
  for (int c = 0; c < 16; ++c) out[first + c] = a[first + c];
}
__global__ void chunkScans(const float *a, float *out) { // fix: none
  int first = GID * 16;
  float sum = 0;
  for (int c = 0; c < 16; ++c) out[first + c] = sum += a[first + c];
}
__global__ void chunkKnowsTrip(const float *a, float *out) { // fix: none
  int first = GID * 16;
  for (int c = 0; c < 16; ++c) out[first + c] = a[first + c] * c;
}
__global__ void chunkWithGaps(const float *a, float *out) { // fix: none
  int first = GID * 16;
  for (int c = 0; c < 15; ++c) out[first + c] = a[first + c];
}

__global__ void rows(const float *a, float *out, int n) { // fix: unsafe "warp"
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; ++j) sum += a[row * n + j];
  out[row] = sum;
}
__global__ void rowsInPartWarps(const float *a, float *out, int n) { // fix: none
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; ++j) sum += a[row * n + j];
  out[row] = sum;
}
__global__ void rowsShortElsewhere(const float *a, float *out, int n) { // fix: none
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; ++j) sum += a[row * n + j];
  out[row] = sum;
}
__global__ void rowsByMacro(const float *a, float *out, int n) { // fix: none
  ROW;
  float sum = 0;
  for (int j = 0; j < n; ++j) sum += a[row * n + j];
  out[row] = sum;
}
__global__ void rowsWithBarrier(const float *a, float *out, int n) { // fix: none
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; ++j) sum += a[row * n + j];
  __syncthreads();
  out[row] = sum;
}
__global__ void rowsInOrder(const float *a, float *out, int n) { // fix: none
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; ++j) sum += sum * a[row * n + j] + 1;
  out[row] = sum;
}

#define STRIDE for (int i = GID; i < n; i += gridDim.x * blockDim.x)
__global__ void grid(float *a, int n) { STRIDE a[i] *= 2; }
__global__ void gridKnowsBlock(float *a, int n) { STRIDE a[i] *= blockIdx.x; }
__global__ void gridKeepsTotals(float *a, float *totals, int n) {
  float sum = 0;
  STRIDE sum += a[i];
  totals[GID] = sum;
}
__global__ void gridLooksBack(float *a, int n) { STRIDE a[i + 1024] += a[i]; }

__global__ void gridTwice(float *a, int n) { STRIDE a[i] *= 2; }
static void gridOfAnySize(float *a, int blocks) { gridTwice<<<blocks, 256>>>(a, 1 << 26); } // fix: none

void run(float *a, float *b, unsigned *u, unsigned *v, int n) {
  keep<<<4096, 256>>>(a, b, n);
  keepAliased<<<4096, 256>>>(a + 1, a, n);
  keepPeeked<<<4096, 256>>>(a, b, n);
  keepReturns<<<4096, 256>>>(a, b, n);
  keepLogged<<<4096, 256>>>(a, b, n);
  keepSynced<<<4096, 256>>>(a, b, n);
  keepOtherArm<<<4096, 256>>>(a, b, n);
  keepInMacro<<<4096, 256>>>(a, b, n);
  keepUntouched<<<4096, 256>>>(a, b, n);
  real<<<4096, 256>>>(a, n);
  realTiny<<<4096, 256>>>(a, n);
  realProduct<<<4096, 256>>>(a, n);
  realWhole<<<4096, 256>>>(a, n);
  realIndex<<<4096, 256>>>(a, n);
  realInMacro<<<4096, 256>>>(a, n);
  add<<<4096, 256>>>(a, b);
  addAfterBarrier<<<4096, 256>>>(a, b, 4096);
  bins<<<4096, 256>>>((int *)u, (int *)v);
  binsGivenOffset<<<4096, 256>>>((int *)u, (int *)v + 15);
  binsOfByteRests<<<4096, 256>>>((signed char *)u, (int *)v);
  binsAroundZero<<<4096, 256>>>((int *)u, (int *)v);
  binsOfSignedBytes<<<4096, 1024>>>((signed char *)u, (int *)v + 128);
  addForTicket<<<4096, 256>>>(a, b);
  addAndRead<<<4096, 256>>>(a, b);
  addAndFence<<<4096, 256>>>(a, b);
  addWithNoRoom<<<4096, 1024>>>(u, v);
  chunk<<<4096, 256>>>(a, b);
  chunkReturns<<<4096, 256>>>(a, b, 1 << 24);
  chunkScans<<<4096, 256>>>(a, b);
  chunkKnowsTrip<<<4096, 256>>>(a, b);
  chunkWithGaps<<<4096, 256>>>(a, b);
  rows<<<1024, 256>>>(a, b, 1024);
  rowsInPartWarps<<<1024, 240>>>(a, b, 1024);
  rowsShortElsewhere<<<1024, 256>>>(a, b, 1024);
  rowsShortElsewhere<<<65536, 256>>>(a, b, 3);
  rowsByMacro<<<1024, 256>>>(a, b, 1024);
  rowsWithBarrier<<<1024, 256>>>(a, b, 1024);
  rowsInOrder<<<1024, 256>>>(a, b, 1024);
  gridOfAnySize(a, 4);
  gridOfAnySize(a, 8);
  grid<<<4, 256>>>(a, 1 << 26); // fix: unsafe "blocks"
  gridKnowsBlock<<<4, 256>>>(a, 1 << 26); // fix: none
  gridKeepsTotals<<<4, 256>>>(a, b, 1 << 26); // fix: none
  gridLooksBack<<<4, 256>>>(a, 1 << 26); // fix: none
}

// With a stride of 0, all trips store to one element.
__global__ void spreads(const float *a, float *b, int ld) {
  for (int i = GID; i < 1 << 26; i += gridDim.x * blockDim.x) b[i * ld] += a[i];
}
__global__ void spreadsByAny(const float *a, float *b, int ld) {
  for (int i = GID; i < 1 << 26; i += gridDim.x * blockDim.x) b[i * ld] += a[i];
}
__global__ void spreadsByZero(const float *a, float *b, int ld) {
  for (int i = GID; i < 1 << 26; i += gridDim.x * blockDim.x) b[i * ld] += a[i];
}
void strides(float *a, float *b, int ld) {
  spreads<<<4, 256>>>(a, b, 1); // fix: unsafe "blocks"
  spreadsByAny<<<4, 256>>>(a, b, ld); // fix: unsafe "'ld' is not 0"
  spreadsByZero<<<4, 256>>>(a, b, 0); // fix: none
}
