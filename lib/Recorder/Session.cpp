#include "Recorder/Session.h"

#include "Recorder/Arguments.h"
#include "Recorder/Cupti.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

namespace warplint::recorder {

using namespace recording;

static void reportLaunches() {
  check(CUPTI(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED),
        "report launches");
}

/// The driver would do so only during the first launch, which is too late to
/// look at the kernel's code.
static void load(CUfunction Function) {
  // A launch takes either a function or a kernel in this place.
  CUfunction Loaded = Function;
  DRIVER(cuKernelGetFunction)(&Loaded, reinterpret_cast<CUkernel>(Function));
  int Registers = 0;
  DRIVER(cuFuncGetAttribute)(&Registers, CU_FUNC_ATTRIBUTE_NUM_REGS, Loaded);
}

/// The time that the GPU would need for the counted work at its peak rates.
/// Nothing if some kernel has no counts.
static std::optional<double> leastSeconds(const Recording &Piece) {
  double Longest = 0;
  for (const Kernel &K : Piece.Kernels) {
    const Device &On = Piece.Devices[K.Device];
    if (K.LineSamples.size() != 1 || !On.PeakBytes || !On.PeakInstructions)
      return std::nullopt;
    Counts Work = K.LineSamples.front().total();
    Longest = std::max(
        {Longest, double(Work.Executed + Work.Wavefronts) / On.PeakInstructions,
         32. * double(Work.Sectors + Work.LocalSectors) / On.PeakBytes});
  }
  return Longest;
}

/// Reserving the hardware counters takes longer than many small programs run.
/// And they start a launch with cold caches, so they misjudge a very short one.
bool Session::isWorthHardware() const {
  constexpr double ShortLaunch = 10e-6, SecondsToReserve = 0.2;
  return Wanted.Everything || !Wanted.Lines || !LinesWork ||
         LongestSeconds >= ShortLaunch ||
         Launches.seconds() >= SecondsToReserve;
}

CUdevice Session::deviceOf(CUcontext Context) {
  if (!Contexts.contains(Context)) {
    CUdevice Device = 0;
    check(DRIVER(cuCtxGetDevice)(&Device), "find the GPU");
    Launches.addDevice(Device);
    Contexts[Context] = Device;
  }
  return Contexts[Context];
}

Session::KernelState Session::describe(const std::string &Symbol) {
  std::string Name = kernelName(Symbol);
  Obstacle Why = Loaded.obstacleTo(Symbol);
  return {Wanted.chooses(Name), Why,
          Why == Obstacle::None ? Ends::Surely
          : Why == Obstacle::MayWait || Name.starts_with("nccl")
              ? Ends::Doubtfully
              : Ends::Unknown};
}

Session::KernelStates::value_type &
Session::kernelOf(const LaunchCall &Call, std::unique_lock<Mutex> &Guard) {
  LaunchKind Kind(Call.Symbol, deviceOf(Call.Context), Call.Block, Call.Grid);
  if (auto Known = Kernels.find(Kind); Known != Kernels.end())
    return *Known;
  // Loading may wait for the GPU, which may wait for another thread's launch.
  Guard.unlock();
  KernelState State;
  attempt([&] {
    load(Call.Function);
    State = describe(Call.Symbol);
    if (State.Chosen)
      State.ArgumentSizes = argumentSizes(Call.Function);
  });
  Guard.lock();
  if (State.Chosen && (State.Why == Obstacle::NoLines || !Wanted.Everything))
    Launches.markObstacle(Kind, State.Why);
  return *Kernels.emplace(Kind, State).first;
}

Request Session::possibleWith(Obstacle Why) const {
  bool Allowed = Why == Obstacle::None || Wanted.Everything;
  return {.Samples = Wanted.Samples,
          .Lines = Wanted.Lines && Allowed && Why != Obstacle::NoLines,
          .Hardware = Wanted.Hardware && Allowed};
}

Ends Session::launchKernel(const LaunchCall &Call,
                           KernelStates::value_type &Kernel) {
  auto &[Kind, State] = Kernel;
  if (!State.Chosen || Finished)
    return State.Ending;
  bool KnowsArguments = Call.Arguments && State.ArgumentSizes;
  uint64_t Arguments =
      KnowsArguments ? hashArguments(Call.Arguments, *State.ArgumentSizes) : 0;
  if (!Captures)
    sample(Call.Context, State.Plan.next(possibleWith(State.Why), Arguments),
           State.Plan, {&Kind, 1});
  if (!LinesWork || !KnowsArguments || !State.Plan.sampled(Arguments))
    Launches.markUnsampledArguments(Kind);
  return State.Ending;
}

Ends Session::launchGraph(const LaunchCall &Call) {
  deviceOf(Call.Context);
  auto Found = Graphs.find(Call.Graph);
  if (Found == Graphs.end())
    return Ends::Unknown;
  if (Found->second.Planned && !Captures) {
    auto &[Contents, Plan] = *Found->second.Planned;
    Request Possible = Wanted;
    Possible.Lines &= Contents.Patchable;
    sample(Call.Context, Plan.next(Possible, 0), Plan, Contents.Kernels);
  }
  return Found->second.Ending;
}

bool Session::beforeLaunch(const LaunchCall &Call) {
  std::unique_lock Guard(Lock);
  Ends Ending = Ends::Doubtfully;
  if (!Finished && Call.Context)
    attempt([&] {
      if (Call.Graph)
        Ending = launchGraph(Call);
      else if (Call.Symbol)
        Ending = launchKernel(Call, kernelOf(Call, Guard));
    });
  if (Measuring == Measure::Time) {
    Queued.beginCall(Call.Context, Ending);
    return false;
  }
  Guard.release();
  return true;
}

void Session::afterLaunch(bool IsSampled) {
  if (!IsSampled)
    return Queued.endCall();
  std::lock_guard Guard(Lock, std::adopt_lock);
  attempt([&] { endSample(); });
  stopPatching();
}

/// The error stays for the program to see.
void Session::noteFault(CUresult Outcome, const char *Where) {
  if (isFault(Outcome) && !Faulted.exchange(true))
    Launches.addProblem(std::string("the GPU stopped the program's work ") +
                        Where + " (" + describeError(Outcome) +
                        "), so nothing is measured after that");
}

bool Session::drain(CUcontext Context, std::span<const LaunchKind> Kinds) {
  if (Faulted)
    return false;
  if (std::optional<CUresult> Outcome = Queued.drain(Context)) {
    noteFault(*Outcome, "between samples");
    reportLaunches();
    return !Faulted;
  }
  for (const LaunchKind &Kind : Kinds)
    Launches.markObstacle(Kind, Obstacle::Busy);
  return false;
}

void Session::sample(CUcontext Context, Measure What, Schedule &Plan,
                     std::span<const LaunchKind> Kinds) {
  // Each kernel takes the hardware counters some 25 ms.
  constexpr size_t MostKernels = 256;
  bool &Works = What == Measure::Lines ? LinesWork : HardwareWorks;
  if (What == Measure::Time || !Works ||
      (What == Measure::Hardware && Kinds.size() > MostKernels))
    return;
  if (What == Measure::Hardware && !isWorthHardware())
    return Plan.postponeHardware();
  Works = attempt([&] {
    if (!drain(Context, Kinds)) {
      if (What == Measure::Lines)
        Plan.giveUp();
      return;
    }
    uint32_t ContextId = contextId(Context);
    if (What == Measure::Lines)
      startPatching(Context);
    else
      Hardware.try_emplace(Context, Context, deviceOf(Context))
          .first->second.start(Kinds.size());
    Launches.beginSample(ContextId);
    Measuring = What;
    Sampled = Context;
    Deciding = &Plan;
  });
}

void Session::endSample() {
  Measure What = std::exchange(Measuring, Measure::Time);
  noteFault(DRIVER(cuCtxSynchronize)(), "during a sample");
  attempt(reportLaunches);
  Recording Piece = Launches.endSample();
  bool Worked = attempt([&] {
    if (What == Measure::Lines) {
      addLineSamples(Piece);
      // Under this, the hardware counters would all read zero.
      constexpr double Negligible = 5e-8;
      double Seconds = leastSeconds(Piece).value_or(HUGE_VAL);
      LongestSeconds = std::max(LongestSeconds, Seconds);
      if (Seconds < Negligible)
        Deciding->skipHardware();
      return;
    }
    std::vector<HardwareSample> Samples = Hardware.at(Sampled).stop();
    if (Samples.size() != Piece.Kernels.size())
      return;
    for (size_t I = 0; I < Samples.size(); ++I)
      if (Wanted.chooses(Piece.Kernels[I].Name))
        Piece.Kernels[I].HardwareSamples = {Samples[I]};
  });
  HardwareWorks &= Worked || What == Measure::Lines;
  Launches.write(Piece);
  Launches.writePending();
}

void Session::addLineSamples(Recording &Piece) {
  InstructionCounts Counted = Lines.take(Sampled);
  std::map<std::string, std::vector<Kernel *>> BySymbol;
  for (Kernel &K : Piece.Kernels)
    BySymbol[K.Symbol].push_back(&K);

  for (const auto &[Symbol, Runs] : BySymbol) {
    Kernel &K = *Runs.front();
    if (!Wanted.chooses(K.Name))
      continue;
    LineSample Sample;
    Sample.Launches = Runs.size();
    Sample.MixedShapes = std::ranges::any_of(
        Runs, [&](const Kernel *Run) { return Run->Block != K.Block; });
    std::optional<uint32_t> Module;
    for (const auto &[Function, Counts] : Counted)
      if (Function.Symbol == Symbol) {
        K.At = Loaded.locate(Function, Counts, Sample, Piece.Sources);
        Module = Function.Module;
      }
    if (!Module)
      continue;
    // Functions that are called, not inlined, belong to the only kernel.
    for (const auto &[Function, Counts] : Counted)
      if (BySymbol.size() == 1 && Function.Module == Module &&
          Function.Symbol != Symbol)
        Loaded.locate(Function, Counts, Sample, Piece.Sources);
    K.LineSamples.push_back(std::move(Sample));
  }
}

void Session::startPatching(CUcontext Context) {
  Lines.start(Context, deviceOf(Context));
  Patching.insert(Context);
}

void Session::stopPatching() {
  for (CUcontext Context : std::exchange(Patching, {}))
    if (Contexts.contains(Context))
      LineCounters::stop(Context);
    else
      Lines.forget(Context);
}

void Session::beforeCapture() {
  std::lock_guard Guard(Lock);
  ++Captures;
}

void Session::afterCapture() {
  std::lock_guard Guard(Lock);
  Captures -= Captures > 0;
}

void Session::beforeInstantiation(CUcontext Context, CUgraph Graph,
                                  uint64_t Flags) {
  Lock.lock();
  if (!Finished && Context && Graph && !Captures && LinesWork)
    planGraph(Context, Graph, Flags);
}

void Session::planGraph(CUcontext Context, CUgraph Graph, uint64_t Flags) {
  GraphContents Found = inspect(Graph, deviceOf(Context));
  bool Chosen = false;
  Obstacle Why = Found.CallsHost ? Obstacle::MayWait : Obstacle::None;
  Ends Ending =
      Found.CallsHost || !Found.Countable ? Ends::Doubtfully : Ends::Surely;
  for (const LaunchKind &Kind : Found.Kernels) {
    KernelState State = describe(Kind.Symbol);
    Why = std::max(Why, State.Why);
    Ending = std::max(Ending, State.Ending);
    if (State.Chosen && State.Why != Obstacle::None && !Wanted.Everything)
      Launches.markObstacle(Kind, State.Why);
    else
      Chosen |= State.Chosen;
  }
  Instantiating.Ending = Ending;
  if (!Chosen)
    return;
  if (!Found.Countable || (Flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH))
    throw std::runtime_error(
        "a graph with clusters, cooperative kernels, conditions, events or "
        "device launches is only timed; to count its kernels, launch them "
        "once outside it");
  if (Why != Obstacle::None && !Wanted.Everything)
    throw std::runtime_error(
        "a graph with a host function, or a kernel that may wait or has no "
        "line information, is only timed; launch its other kernels once "
        "outside it, or see --measure-all");
  if (!Found.Patchable)
    LongestSeconds = HUGE_VAL; // No counts will tell.
  if (!Found.Patchable && Wanted.Lines)
    Launches.addProblem(
        "lines are not counted in a graph with memcpy or memset nodes, since "
        "CUPTI would change its results; launch its kernels once outside it");
  GraphPlans::value_type &Plan = *Plans.try_emplace(Found).first;
  if (Plan.second.done(Wanted) || !drain(Context, Found.Kernels))
    return;
  startPatching(Context);
  Instantiating.Planned = &Plan;
}

void Session::afterInstantiation(CUgraphExec Graph) {
  std::lock_guard Guard(Lock, std::adopt_lock);
  if (GraphState State = std::exchange(Instantiating, {}); Graph)
    Graphs[Graph] = State;
  stopPatching();
}

void Session::beforeGraphEnds(CUgraphExec Graph) {
  std::lock_guard Guard(Lock);
  Graphs.erase(Graph);
}

void Session::beforeRelease(CUcontext Context, CUdevice Device) {
  Lock.lock();
  if (Finished || !LinesWork || Captures)
    return;
  for (auto [Known, On] : Contexts)
    if ((Context ? Known == Context : On == Device) &&
        Lines.contexts().contains(Known) && drain(Known, {}))
      startPatching(Known);
}

void Session::afterRelease() {
  std::lock_guard Guard(Lock, std::adopt_lock);
  stopPatching();
}

void Session::beforeContextEnds(CUcontext Context) {
  std::lock_guard Guard(Lock);
  if (Finished)
    return;
  Contexts.erase(Context);
  Queued.forget(Context);
  Hardware.erase(Context);
  if (Lines.contexts().contains(Context) && !Patching.contains(Context) &&
      std::exchange(LinesWork, false))
    throw std::runtime_error(
        "a context ended while the GPU was busy, so no lines are counted after "
        "it; to count the later kernels, choose them alone with --kernels");
}

void Session::save() {
  std::unique_lock Guard(Lock, std::chrono::seconds(30));
  if (!Guard) {
    static std::once_flag Said;
    std::call_once(
        Said, std::fputs,
        "warplint-record: a measured launch has taken 30 s. It is slow, or it "
        "waits for the host or another kernel; if so, leave it out with "
        "--kernels=-NAME\n",
        stderr);
    return;
  }
  if (Finished || Captures)
    return;
  CUPTI(cuptiActivityFlushAll)(0);
  Launches.writePending();
}

void Session::finish() {
  // Another thread may be waiting for a kernel that never ends.
  std::unique_lock Guard(Lock, std::chrono::seconds(5));
  if (!Guard)
    return Launches.writePending();
  Finished = true;
  CUPTI(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  Launches.writePending(/*Last=*/true);
}

} // namespace warplint::recorder
