// waits HOW: runs work that waits for the host or for another kernel, and says
// whether it was released. Every kernel's wait ends by itself after some
// seconds, so that a failing test leaves the GPU usable.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cuda.h>
#include <string>
#include <thread>

constexpr int PatienceSeconds = 4;

__device__ bool isLate(long long start) {
  constexpr long long Hertz = 2'000'000'000;
  return clock64() - start > PatienceSeconds * Hertz;
}

__global__ void waits(volatile int *flag, int *late) {
  for (long long start = clock64(); !*flag;)
    if (isLate(start)) {
      *late = 1;
      return;
    }
}
__global__ void signals(int *flag) { *flag = 1; }
__global__ void large(int *a) {
  atomicAdd(&a[(blockIdx.x * blockDim.x + threadIdx.x) * 8], 1);
}

static int *flag, *late;

static void waitOnHost(void *) {
  using namespace std::chrono;
  auto end = steady_clock::now() + seconds(PatienceSeconds);
  while (!std::atomic_ref(*flag) && !*late)
    *late = steady_clock::now() > end;
}

// Stands in for a second GPU: work in one context waits for work in another.
static void inOtherContext(auto work) {
  static CUcontext other;
  if (other)
    cuCtxPushCurrent(other);
  else
    cuCtxCreate(&other, nullptr, 0, 0);
  work();
  cuCtxPopCurrent(nullptr);
}

int main(int, char **argv) {
  std::string how = argv[1];
  int *a;
  cudaStream_t s, other;
  cudaMalloc(&a, 64 << 20);
  cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocPortable);
  cudaMallocHost(&late, sizeof *late);
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  *late = 0;
  // Loading a kernel lazily would wait for the one that is running.
  cudaFuncAttributes loaded;
  cudaFuncGetAttributes(&loaded, signals);
  if (how == "context")
    inOtherContext([&] { cudaFuncGetAttributes(&loaded, signals); });
  for (int i = 0; i < 3; ++i)
    large<<<8192, 256>>>(a);
  cudaDeviceSynchronize();

  cudaGraphExec_t exec;
  if (how == "graph") {
    cudaGraph_t graph;
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    waits<<<1, 1, 0, s>>>(flag, late);
    large<<<8, 256, 0, s>>>(a);
    cudaStreamEndCapture(s, &graph);
    cudaGraphInstantiate(&exec, graph);
  }
  for (int round = 0; round < 10 && !*late; ++round) {
    *flag = 0;
    if (how == "graph")
      cudaGraphLaunch(exec, s);
    else if (how == "function")
      cudaLaunchHostFunc(s, waitOnHost, nullptr);
    else if (how == "value")
      cuStreamWaitValue32(s, CUdeviceptr(flag), 1, CU_STREAM_WAIT_VALUE_EQ);
    else
      waits<<<1, 1, 0, s>>>(flag, late);

    if (how == "kernel" || how == "function" || how == "value") {
      signals<<<1, 1, 0, other>>>(flag);
    } else if (how == "context") {
      inOtherContext([] { signals<<<1, 1>>>(flag); });
    } else if (how == "thread") {
      std::thread([&] { signals<<<1, 1, 0, other>>>(flag); }).join();
    } else if (how == "abandoned") {
      large<<<2048, 128, 0, other>>>(a);
      break;
    } else {
      if (how == "persistent")
        large<<<2048, 128, 0, other>>>(a);
      std::atomic_ref(*flag) = 1;
    }
    cudaDeviceSynchronize();
  }
  printf("%s, %s\n", *late ? "never released" : "released",
         cudaGetErrorName(cudaGetLastError()));
}
