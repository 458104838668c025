#include "Driver/Workers.h"

#include "llvm/Support/Alignment.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"

#include <climits>
#include <csignal>
#include <cstring>
#include <malloc.h>
#include <new>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

using namespace llvm;

namespace warplint {
namespace {

constexpr int OutOfMemory = 3;
constexpr unsigned WaitFactor = 10;
constexpr rlim_t Megabyte = 1 << 20;
/// Linux leaves at least 128 MiB for the stack to grow into.
constexpr rlim_t StackBytes = 120 * Megabyte;

struct Worker {
  size_t Task;
  pid_t Process;
  int Pipe;
  std::string Output;
};

void setLimit(int Resource, rlim_t Value) {
  rlimit Limit{};
  getrlimit(Resource, &Limit);
  Limit.rlim_cur = std::min(Value, Limit.rlim_max);
  setrlimit(Resource, &Limit);
}

/// A parser's heap only grows. Taken in one piece, and in huge pages, it spares
/// the worker most of its page faults, and a tenth of a small file's time.
void reserveHeap(const WorkerLimits &Limits) {
  constexpr size_t HugePage = 2 * Megabyte, Step = 8 * Megabyte;
  // The reserve counts against the limit on memory, though it is not touched.
  size_t Reserve = Megabyte * (Limits.Megabytes ? Limits.Megabytes / 4 : 512);
  char *Start = static_cast<char *>(sbrk(0));
  Start += offsetToAlignedAddr(Start, Align(HugePage));
  mallopt(M_MMAP_THRESHOLD, Step);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_TOP_PAD, int(std::min<size_t>(Reserve, 512 * Megabyte)));
  void *volatile Grown = std::malloc(Step / 2);
  std::free(Grown);
  mallopt(M_TOP_PAD, Step);
  if (char *End = static_cast<char *>(sbrk(0)); End > Start)
    madvise(Start, End - Start, MADV_HUGEPAGE);
}

void confine(const WorkerLimits &Limits, pid_t Parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
  std::signal(SIGALRM, SIG_DFL);
  std::signal(SIGXCPU, SIG_DFL);
  // The limit is on CPU time, so that a busy machine fails no file. The alarm
  // ends a worker that waits for ever.
  if (Limits.Seconds)
    setLimit(RLIMIT_CPU, Limits.Seconds);
  alarm(std::min<uint64_t>(uint64_t(Limits.Seconds) * WaitFactor, INT_MAX));
  setLimit(RLIMIT_CORE, 0);
  setLimit(RLIMIT_STACK, StackBytes);
  // ASan's terabytes of shadow memory would count against the limit.
  if (Limits.Megabytes && !LLVM_ADDRESS_SANITIZER_BUILD)
    setLimit(RLIMIT_DATA, Limits.Megabytes * Megabyte);
  std::set_new_handler([] { _exit(OutOfMemory); });
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(OutOfMemory); });
  reserveHeap(Limits);
}

Outcome finish(Worker &Ended, const WorkerLimits &Limits) {
  close(Ended.Pipe);
  int Status = 0;
  waitpid(Ended.Process, &Status, 0);
  if (WIFEXITED(Status) && WEXITSTATUS(Status) == 0)
    return {std::move(Ended.Output)};
  if (WIFEXITED(Status) && WEXITSTATUS(Status) == OutOfMemory)
    return {"", "it needs more than " + std::to_string(Limits.Megabytes) +
                    " MiB of memory (see --memory-limit)"};
  if (WIFSIGNALED(Status) &&
      (WTERMSIG(Status) == SIGXCPU || WTERMSIG(Status) == SIGALRM))
    return {"", "it takes longer than " + std::to_string(Limits.Seconds) +
                    " s (see --time-limit)"};
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGKILL)
    return {"", "its process was killed, perhaps for want of memory"};
  std::string How = WIFSIGNALED(Status)
                        ? strsignal(WTERMSIG(Status))
                        : "exit status " + std::to_string(WEXITSTATUS(Status));
  return {"", "warplint crashed on it (" + How + ")", /*Crashed=*/true};
}

} // namespace

void runWorkers(size_t Count, const WorkerLimits &Limits,
                function_ref<std::string(size_t)> Work,
                function_ref<void(size_t, Outcome)> Done) {
  // If it is ignored, as some callers leave it, waitpid reports nothing.
  std::signal(SIGCHLD, SIG_DFL);
  std::vector<Worker> Running;
  auto Start = [&](size_t Task) {
    int Ends[2] = {-1, -1};
    pid_t Parent = getpid();
    pid_t Process = pipe(Ends) == 0 ? fork() : -1;
    if (Process == 0) {
      confine(Limits, Parent);
      raw_fd_ostream(Ends[1], /*shouldClose=*/true) << Work(Task);
      _exit(0);
    }
    std::string Cause = std::strerror(errno);
    close(Ends[1]);
    if (Process > 0)
      return Running.push_back({Task, Process, Ends[0]});
    close(Ends[0]);
    Done(Task, {"", "no process could be started for it: " + Cause});
  };

  for (size_t Next = 0; Next < Count || !Running.empty();) {
    if (Next < Count && Running.size() < Limits.AtOnce) {
      Start(Next++);
      continue;
    }
    std::vector<pollfd> Pipes;
    Pipes.reserve(Running.size());
    for (const Worker &W : Running)
      Pipes.push_back({W.Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), -1);
    for (size_t I = Pipes.size(); I-- > 0;) {
      if (!Pipes[I].revents)
        continue;
      char Buffer[1 << 16];
      ssize_t Size = read(Pipes[I].fd, Buffer, sizeof Buffer);
      if (Size > 0) {
        Running[I].Output.append(Buffer, Size);
      } else if (Size == 0 || errno != EINTR) {
        Done(Running[I].Task, finish(Running[I], Limits));
        Running.erase(Running.begin() + I);
      }
    }
  }
}

} // namespace warplint
