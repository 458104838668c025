#include "Recorder/Backlog.h"

#include "Recorder/Cupti.h"

#include <algorithm>
#include <csignal>
#include <memory>
#include <thread>

namespace warplint::recorder {

using namespace std::chrono;

/// By Ends. A library's kernels may fill a queue of seconds, and the program's
/// own have been read, so their limit is only a last resort.
static constexpr milliseconds Patience[] = {60s, 3s, 500ms};
/// Each wait in vain halves the next, since a program that waits so once is
/// likely to do it at every step.
static constexpr unsigned MostHalvings = 5;

std::future<void> inBackground(std::packaged_task<void()> Work) {
  std::future<void> Done = Work.get_future();
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  std::thread(std::move(Work)).detach();
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  return Done;
}

void Backlog::beginCall(CUcontext Context, Ends Kind) {
  ++Calls;
  Ends &Worst = Queues[Context].Worst;
  Worst = std::max(Worst, Kind);
}

std::optional<CUresult> Backlog::drain(CUcontext Context) {
  auto &[Worst, Idle] = Queues[Context];
  if (Idle.valid() && Idle.wait_for(0s) != std::future_status::ready)
    return std::nullopt;
  auto Deadline =
      steady_clock::now() +
      Patience[size_t(Worst)] / (1 << std::min(GivenUp, MostHalvings));
  while (Calls && steady_clock::now() < Deadline)
    std::this_thread::sleep_for(50us);
  if (!Calls) {
    // The driver has no wait with a time limit, so another thread waits.
    auto Outcome = std::make_shared<CUresult>();
    Idle = inBackground(std::packaged_task<void()>([Context, Outcome] {
      DRIVER(cuCtxSetCurrent)(Context);
      *Outcome = DRIVER(cuCtxSynchronize)();
    }));
    if (Idle.wait_until(Deadline) == std::future_status::ready) {
      Worst = Ends::Surely;
      return *Outcome;
    }
  }
  ++GivenUp;
  return std::nullopt;
}

} // namespace warplint::recorder
