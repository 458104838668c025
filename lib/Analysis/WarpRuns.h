// Runs the warps of one instantiation, and keeps their traces. Its profile and
// its cost mostly ask for the same warps, which are then run only once.
#ifndef WARPLINT_ANALYSIS_WARPRUNS_H
#define WARPLINT_ANALYSIS_WARPRUNS_H

#include "Interpreter/Device/Device.h"

#include <deque>

namespace warplint {

class WarpRuns {
public:
  WarpRuns(AstFacts &Facts, Legend &Names)
      : Facts(Facts), Names(Names), Runner(Facts, Names) {}

  /// The run holds until the next call.
  const WarpRun &of(const Launch &L, World W, const WarpChoice &Choice,
                    const Overrides &Changes, const Budget &Allowed);

  AstFacts &Facts;
  Legend &Names;

private:
  /// All that a trace depends on.
  struct Inputs {
    WarpChoice Choice;
    Budget Allowed;
    Unknowns PowersOfTwo;
    const LibraryLaunch *ByLibrary;
    Configuration Launched;
    Overrides Changes;
    bool operator==(const Inputs &) const = default;
  };

  Device Runner;
  WarpRun Last;
  std::deque<std::pair<Inputs, WarpRun>> Kept; ///< The oldest first.
  uint64_t KeptSteps = 0;
};

} // namespace warplint

#endif
