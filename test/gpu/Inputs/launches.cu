// launches HOW [COUNT]: launches kernels in one of many ways, then prints what
// they computed. Each launch adds one to every counter, so a launch that is
// lost or repeated shows.
#include <atomic>
#include <cooperative_groups.h>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>
#include <vector>

#define CHECK(Call)                                                            \
  if (cudaError_t e = (Call)) {                                                \
    printf("line %d: %s\n", __LINE__, cudaGetErrorString(e));                  \
    exit(9);                                                                   \
  }

#define KERNEL(Name)                                                           \
  __global__ void Name(int *a) {                                               \
    atomicAdd(&a[(blockIdx.x * blockDim.x + threadIdx.x) * 8], 1);             \
  }
KERNEL(chevrons)
KERNEL(extended)
KERNEL(captured)
KERNEL(reshaped)
KERNEL(beside)
KERNEL(node)
template <int> KERNEL(threaded)

// Enough work to be given the hardware counters, once they are reserved.
constexpr int Large = 2048;
KERNEL(large)

// Enough to have them reserved.
__global__ void heavy(int *a) {
  for (int word = 1; word < 8; ++word)
    atomicAdd(&a[(blockIdx.x * blockDim.x + threadIdx.x) * 8 + word], 1);
}

__global__ void cooperative(int *a) {
  cooperative_groups::this_grid().sync();
  atomicAdd(&a[(blockIdx.x * blockDim.x + threadIdx.x) * 8], 1);
}
__global__ void scaled(int *a, int by) { atomicAdd(a, by); }
__global__ void speaks() { printf("from the device\n"); }

static int *counters() {
  int *a;
  CHECK(cudaMalloc(&a, 16 << 20));
  CHECK(cudaMemset(a, 0, 16 << 20));
  CHECK(cudaDeviceSynchronize());
  return a;
}

static cudaStream_t newStream() {
  cudaStream_t s;
  CHECK(cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking));
  return s;
}

static cudaGraph_t capture(cudaStream_t s, auto enqueue) {
  cudaGraph_t graph;
  CHECK(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  enqueue();
  CHECK(cudaStreamEndCapture(s, &graph));
  return graph;
}

static cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t exec;
  CHECK(cudaGraphInstantiate(&exec, graph));
  return exec;
}

static void replay(cudaGraphExec_t exec, cudaStream_t s, int count) {
  for (int i = 0; i < count; ++i)
    CHECK(cudaGraphLaunch(exec, s));
  CHECK(cudaStreamSynchronize(s));
}

static void graphs(int *a, int count) {
  cudaStream_t s = newStream(), other = newStream();
  cudaGraph_t graph = capture(s, [&] {
    captured<<<8, 128, 0, s>>>(a);
    reshaped<<<8, 128, 0, s>>>(a);
    reshaped<<<8, 64, 0, s>>>(a);
    beside<<<8, 128, 0, other>>>(a);
  });
  beside<<<8, 128, 0, other>>>(a);
  replay(instantiate(graph), s, count);

  cudaGraphNode_t added;
  void *args[] = {&a};
  cudaKernelNodeParams params{(void *)node, 8, 128, 0, args};
  CHECK(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphAddKernelNode(&added, graph, nullptr, 0, &params));
  replay(instantiate(graph), s, count);
}

// A graph built anew for every step, and one that is updated in place.
static void changingGraphs(int *a, int count) {
  cudaStream_t s = newStream();
  auto build = [&](int *target) {
    return capture(s, [&] {
      large<<<Large, 256, 0, s>>>(target);
      captured<<<8, 128, 0, s>>>(target);
    });
  };
  cudaGraphExec_t kept = instantiate(build(a + 1));
  for (int i = 0; i < count; ++i) {
    cudaGraphExecUpdateResultInfo result;
    CHECK(cudaGraphExecUpdate(kept, build(a), &result));
    replay(kept, s, 1);
    cudaGraph_t outer;
    cudaGraphNode_t child;
    CHECK(cudaGraphCreate(&outer, 0));
    CHECK(cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, build(a)));
    cudaGraphExec_t once = instantiate(outer);
    replay(once, s, 1);
    CHECK(cudaGraphExecDestroy(once));
  }
}

// A graph that cannot be counted, between launches that are.
static void eventGraph(int *a, int count) {
  cudaStream_t s = newStream();
  cudaEvent_t event;
  CHECK(cudaEventCreate(&event));
  cudaGraphExec_t exec = instantiate(capture(s, [&] {
    captured<<<8, 128, 0, s>>>(a);
    CHECK(cudaEventRecordWithFlags(event, s, cudaEventRecordExternal));
    node<<<8, 128, 0, s>>>(a);
    node<<<8, 128, 0, s>>>(a);
  }));
  for (int i = 0; i < count; ++i) {
    large<<<Large, 256, 0, s>>>(a);
    replay(exec, s, 1);
  }
}

template <int Id> static void launchFromThread(int *a, int count) {
  cudaStream_t s = newStream();
  for (int i = 0; i < count; ++i)
    threaded<Id><<<Large, 256, 0, s>>>(a);
  CHECK(cudaStreamSynchronize(s));
}

// One thread fills and copies while another's launches are being measured.
static void copiesBesideLaunches(int *a, int count) {
  constexpr int Bytes = 4096;
  char *from = (char *)counters(), *to = from + Bytes;
  std::atomic<bool> done;
  int wrong = 0;
  std::thread copier([&] {
    cudaStream_t s = newStream();
    for (char value = 0, seen; !done; wrong += seen != value++) {
      CHECK(cudaMemsetAsync(from, value, Bytes, s));
      CHECK(cudaMemcpyAsync(to, from, Bytes, cudaMemcpyDefault, s));
      CHECK(cudaMemcpyAsync(&seen, to, 1, cudaMemcpyDefault, s));
      CHECK(cudaStreamSynchronize(s));
    }
  });
  for (int threads = 32; threads <= 256; threads += 32)
    for (int i = 0; i < count; ++i)
      large<<<Large, threads>>>(a);
  done = true;
  copier.join();
  printf("%d wrong copies\n", wrong);
}

// The first context is current again afterwards.
static void inSecondContext(auto work) {
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY), *context;
  auto create =
      (int (*)(void **, unsigned, int))dlsym(driver, "cuCtxCreate_v2");
  auto destroy = (int (*)(void *))dlsym(driver, "cuCtxDestroy_v2");
  CHECK(cudaError_t(create(&context, 0, 0)));
  work();
  CHECK(cudaError_t(destroy(context)));
}

int main(int argc, char **argv) {
  std::string how = argv[1];
  int count = argc > 2 ? atoi(argv[2]) : 10;
  int *a = counters();
  void *args[] = {&a};

  for (const char *measured : {"calls", "copies", "changing-graphs",
                               "event-graph", "threads", "reset", "contexts"})
    if (how == measured)
      heavy<<<Large, 256>>>(a);
  if (how == "large")
    for (int i = 0; i < count; ++i)
      large<<<Large, 256>>>(a);
  else if (how == "arguments")
    for (int i = 0; i < count; ++i)
      scaled<<<Large, 256>>>(a, i);
  else if (how != "none")
    for (int i = 0; i < count; ++i)
      chevrons<<<8, 128>>>(a);
  if (how == "calls") {
    cudaLaunchConfig_t config{Large, 256};
    for (int i = 0; i < count; ++i) {
      CHECK(cudaLaunchKernelEx(&config, extended, a));
      CHECK(cudaLaunchCooperativeKernel((void *)cooperative, 256, 256, args));
    }
    for (int i = 0; i < 2; ++i)
      speaks<<<1, 1>>>();
  } else if (how == "graphs") {
    graphs(a, count);
  } else if (how == "copies") {
    copiesBesideLaunches(a, count);
  } else if (how == "changing-graphs") {
    changingGraphs(a, count);
  } else if (how == "event-graph") {
    eventGraph(a, count);
  } else if (how == "threads") {
    std::vector<std::thread> threads;
    for (auto run : {launchFromThread<0>, launchFromThread<0>,
                     launchFromThread<1>, launchFromThread<2>})
      threads.emplace_back(run, a, count);
    for (std::thread &t : threads)
      t.join();
  } else if (how == "reset") {
    for (int i = 0; i < count; ++i)
      large<<<Large, 256>>>(a);
    CHECK(cudaDeviceReset());
    a = counters();
    for (int i = 0; i < count; ++i)
      beside<<<Large, 256>>>(a);
    CHECK(cudaDeviceReset());
    a = counters();
    for (int i = 0; i < count; ++i)
      large<<<Large, 128>>>(a);
  } else if (how == "contexts") {
    for (int threads : {32, 64})
      inSecondContext([&] {
        int *own = counters();
        for (int i = 0; i < count; ++i)
          beside<<<Large, threads>>>(own);
        CHECK(cudaDeviceSynchronize());
      });
    for (int i = 0; i < count; ++i)
      large<<<Large, 256>>>(a);
  } else if (how == "fault") {
    // The loop's last launch faults. Only the first of each shape is sampled,
    // since an address is no new argument.
    for (int i = 1; i <= count; ++i)
      beside<<<8, 128>>>(i < count ? a : a - (1L << 38));
    beside<<<8, 64>>>(a);
    CHECK(cudaDeviceSynchronize());
  }

  int sum = 0;
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaMemcpy(&sum, a, sizeof sum, cudaMemcpyDeviceToHost));
  printf("%d launches\n", sum);
  fflush(stdout);
  if (how == "crash")
    abort();
  if (how == "hang")
    pause();
  if (how == "memory") {
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld KiB\n", usage.ru_maxrss);
  }
  return how == "fail" ? 3 : 0;
}
