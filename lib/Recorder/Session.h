// The recording of one process: follows its launches, and switches the counters
// on and off around those that are sampled. A failure becomes a problem in the
// recording, and the program runs on.
#ifndef WARPLINT_RECORDER_SESSION_H
#define WARPLINT_RECORDER_SESSION_H

#include "Recorder/Backlog.h"
#include "Recorder/Graphs.h"
#include "Recorder/HardwareCounters.h"
#include "Recorder/Ledger.h"
#include "Recorder/Modules.h"
#include "Recorder/Sampling.h"

#include <atomic>
#include <span>

namespace warplint::recorder {

/// A call that launches a kernel or a graph. With neither, it makes a stream
/// wait for something outside the GPU.
struct LaunchCall {
  CUcontext Context = nullptr;
  CUgraphExec Graph = nullptr;
  const char *Symbol = nullptr;
  recording::Shape Block{}, Grid{};
  CUfunction Function = nullptr;
  void **Arguments = nullptr;
};

class Session {
public:
  explicit Session(Request Asked)
      : Wanted(std::move(Asked)), Launches(Wanted.Spool) {}

  Ledger &ledger() { return Launches; }
  Modules &modules() { return Loaded; }

  /// Tells whether the launch is sampled. If so, other threads' launches wait
  /// until it is over.
  bool beforeLaunch(const LaunchCall &Call);
  void afterLaunch(bool IsSampled);

  /// While a stream is being captured, waiting for the GPU is an error that
  /// would spoil the capture, so nothing is sampled.
  void beforeCapture();
  void afterCapture();

  /// Under the counters, the driver silently skips a graph that was not
  /// instantiated under them. So they are on between these two, and only graphs
  /// that came through here are ever sampled.
  void beforeInstantiation(CUcontext Context, CUgraph Graph, uint64_t Flags);
  void afterInstantiation(CUgraphExec Graph);

  void beforeGraphEnds(CUgraphExec Graph);

  /// These bracket a call that may end \p Context, or if that is null, one on
  /// \p Device. CUPTI forgets a context's patched code only if the line
  /// counters are on when it ends. Otherwise a later context runs that code,
  /// and faults.
  void beforeRelease(CUcontext Context, CUdevice Device);
  void afterRelease();
  void beforeContextEnds(CUcontext Context);

  /// Writes out the launches that have finished.
  void save();
  void finish();

  /// Runs \p Step, and tells whether it threw nothing.
  bool attempt(const auto &Step) {
    try {
      Step();
      return true;
    } catch (const std::exception &Error) {
      if (!Faulted)
        Launches.addProblem(Error.what());
      return false;
    }
  }

private:
  using Mutex = std::recursive_timed_mutex;
  struct KernelState {
    bool Chosen = false;
    recording::Obstacle Why = recording::Obstacle::None;
    Ends Ending = Ends::Unknown;
    std::optional<std::vector<size_t>> ArgumentSizes;
    Schedule Plan;
  };
  using KernelStates = std::map<recording::LaunchKind, KernelState>;
  /// Graphs of the same kernels share a schedule, since some programs build
  /// one for every step.
  using GraphPlans = std::map<GraphContents, Schedule>;
  struct GraphState {
    Ends Ending = Ends::Unknown;
    GraphPlans::value_type *Planned = nullptr; ///< Null if it is only timed.
  };

  CUdevice deviceOf(CUcontext Context);
  KernelState describe(const std::string &Symbol);
  KernelStates::value_type &kernelOf(const LaunchCall &Call,
                                     std::unique_lock<Mutex> &Guard);
  Request possibleWith(recording::Obstacle Why) const;
  Ends launchKernel(const LaunchCall &Call, KernelStates::value_type &Kernel);
  Ends launchGraph(const LaunchCall &Call);
  void planGraph(CUcontext Context, CUgraph Graph, uint64_t Flags);
  void sample(CUcontext Context, Measure What, Schedule &Plan,
              std::span<const recording::LaunchKind> Kinds);
  bool isWorthHardware() const;
  void noteFault(CUresult Outcome, const char *Where);
  bool drain(CUcontext Context, std::span<const recording::LaunchKind> Kinds);
  void endSample();
  void addLineSamples(recording::Recording &Piece);
  void startPatching(CUcontext Context);
  void stopPatching();

  const Request Wanted;
  Ledger Launches;
  Modules Loaded;
  /// After a kernel's fault every call fails, and those errors say nothing new.
  std::atomic<bool> Faulted = false;

  Mutex Lock; ///< Guards all below.
  Backlog Queued;
  LineCounters Lines;
  std::map<CUcontext, HardwareCounters> Hardware;
  bool LinesWork = true, HardwareWorks = true, Finished = false;
  std::map<CUcontext, CUdevice> Contexts;
  KernelStates Kernels;
  GraphPlans Plans;
  std::map<CUgraphExec, GraphState> Graphs;
  GraphState Instantiating;
  unsigned Captures = 0;
  /// The longest that the counts of a launch have shown it to take at least.
  double LongestSeconds = 0;
  std::set<CUcontext> Patching;
  Measure Measuring = Measure::Time;
  CUcontext Sampled = nullptr;
  Schedule *Deciding = nullptr; ///< The schedule of the launch under way.
};

} // namespace warplint::recorder

#endif
