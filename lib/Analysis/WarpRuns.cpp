#include "Analysis/WarpRuns.h"

namespace warplint {

/// The traces of so many steps take some ten megabytes.
static constexpr uint64_t MostKeptSteps = 300'000;

const WarpRun &WarpRuns::of(const Launch &L, World W, const WarpChoice &Choice,
                            const Overrides &Changes, const Budget &Allowed) {
  // Other worlds, and the probes that cut every loop short, are seldom
  // repeated.
  if (W != World::Round || !Allowed.SoftSteps)
    return Last = Runner.runAndKeep(L, W, Choice, Changes, Allowed);
  Inputs Wanted{Choice,  Allowed, Names.PowersOfTwo, L.ByLibrary.get(),
                L.in(W), Changes};
  for (const auto &[Given, Run] : Kept)
    if (Given == Wanted)
      return Run;
  for (; KeptSteps > MostKeptSteps; Kept.pop_front())
    KeptSteps -= Kept.front().second.Steps;
  WarpRun Run = Runner.runAndKeep(L, W, Choice, Changes, Allowed);
  Wanted.PowersOfTwo = Names.PowersOfTwo;
  KeptSteps += Run.Steps;
  return Kept.emplace_back(std::move(Wanted), std::move(Run)).second;
}

} // namespace warplint
