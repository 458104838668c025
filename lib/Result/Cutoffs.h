// The two settings that decide what is worth reporting, and a record of how far
// they could move without changing a result.
//
// The analysis cannot read them. It can only ask whether a finding passes, and
// each answer narrows the range of settings that would have answered alike.
// With --min-gain=5, gains of 2% and 40% leave any value above 2 and up to 40.
// A run with such a value takes every step of this one, so it can reuse the
// result. So can a run with fewer checks, if it lacks none that was active.
#ifndef WARPLINT_RESULT_CUTOFFS_H
#define WARPLINT_RESULT_CUTOFFS_H

#include "Result/Result.h"

#include <limits>

namespace warplint {

constexpr double DefaultMinGain = 0.05;

/// The settings under which a result holds.
struct Leeway {
  Confidence Strictest = Confidence::Proven, Loosest = Confidence::Possible;
  /// --min-gain must lie above the first, and not above the second.
  double GainTooSmall = -1, GainEnough = std::numeric_limits<double>::max();
  /// The checks that ran, and those without which the result might be another.
  /// Both are sorted.
  std::vector<std::string> Checks, ActiveChecks;

  /// \p Enabled is sorted.
  bool allows(Confidence Level, double MinGain,
              const std::vector<std::string> &Enabled) const;
};

class Cutoffs {
public:
  /// \p Room, if given, is narrowed by each answer.
  explicit Cutoffs(Confidence Level = Confidence::Likely,
                   double MinGain = DefaultMinGain, Leeway *Room = nullptr)
      : Level(Level), MinGain(MinGain), Room(Room) {}

  bool shows(Confidence Certainty) const;
  /// Whether a finding that saves this share of its kernel's time is not minor.
  bool isEnough(double Gain) const;
  /// Whether it is enough, and also large enough to be sure of. That is asked
  /// where the gain is the only reason for a finding or a fix.
  bool pays(double Gain) const;

  /// Adds to Leeway::ActiveChecks.
  void noteActive(const std::string &Check) const;

private:
  Confidence Level;
  double MinGain;
  Leeway *Room;
};

} // namespace warplint

#endif
