#include "Result/Cutoffs.h"

#include <algorithm>

namespace warplint {

bool Leeway::allows(Confidence Level, double MinGain,
                    const std::vector<std::string> &Enabled) const {
  return Strictest <= Level && Level <= Loosest && GainTooSmall < MinGain &&
         MinGain <= GainEnough && std::ranges::includes(Checks, Enabled) &&
         std::ranges::includes(Enabled, ActiveChecks);
}

bool Cutoffs::shows(Confidence Certainty) const {
  bool Shown = Certainty <= Level;
  if (Room && Shown)
    Room->Strictest = std::max(Room->Strictest, Certainty);
  else if (Room)
    Room->Loosest = std::min(Room->Loosest, Confidence(int(Certainty) - 1));
  return Shown;
}

bool Cutoffs::isEnough(double Gain) const {
  bool Enough = Gain >= MinGain;
  if (Room && Enough)
    Room->GainEnough = std::min(Room->GainEnough, Gain);
  else if (Room)
    Room->GainTooSmall = std::max(Room->GainTooSmall, Gain);
  return Enough;
}

bool Cutoffs::pays(double Gain) const {
  // The model cannot tell a smaller gain from none, whatever --min-gain says.
  constexpr double Noticeable = 0.01;
  return Gain >= Noticeable && isEnough(Gain);
}

void Cutoffs::noteActive(const std::string &Check) const {
  if (!Room)
    return;
  std::vector<std::string> &Active = Room->ActiveChecks;
  if (auto At = std::ranges::lower_bound(Active, Check);
      At == Active.end() || *At != Check)
    Active.insert(At, Check);
}

} // namespace warplint
