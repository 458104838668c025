// The work that the program has given the GPU. A sample must wait until all of
// it has ended, but some of it may itself be waiting for the sampled launch, or
// for the host. So the wait has a limit.
#ifndef WARPLINT_RECORDER_BACKLOG_H
#define WARPLINT_RECORDER_BACKLOG_H

#include <atomic>
#include <cuda.h>
#include <future>
#include <map>
#include <optional>

namespace warplint::recorder {

/// Whether a piece of work ends with no help. Ordered from the safest.
enum class Ends { Surely, Unknown, Doubtfully };

/// Only endCall may be called by several threads at once.
class Backlog {
public:
  /// Bracket a call that adds work.
  void beginCall(CUcontext Context, Ends Kind);
  void endCall() { --Calls; }

  /// Waits until \p Context is idle. Returns how its work ended, or nothing if
  /// the time ran out. No call may begin meanwhile.
  std::optional<CUresult> drain(CUcontext Context);
  void forget(CUcontext Context) { Queues.erase(Context); }

private:
  struct Queue {
    Ends Worst = Ends::Surely;
    std::future<void> Idle; ///< Stays valid after a wait that was given up.
  };
  std::map<CUcontext, Queue> Queues;
  std::atomic<unsigned> Calls = 0;
  unsigned GivenUp = 0;
};

/// Runs \p Work on a thread that nobody joins, and that gets none of the
/// program's signals.
std::future<void> inBackground(std::packaged_task<void()> Work);

} // namespace warplint::recorder

#endif
