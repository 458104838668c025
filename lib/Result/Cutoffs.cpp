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
  if (Noted && Shown)
    Noted->Strictest = std::max(Noted->Strictest, Certainty);
  else if (Noted)
    Noted->Loosest = std::min(Noted->Loosest, Confidence(int(Certainty) - 1));
  return Shown;
}

bool Cutoffs::isEnough(double Gain) const {
  bool Enough = Gain >= MinGain;
  if (Noted && Enough)
    Noted->GainEnough = std::min(Noted->GainEnough, Gain);
  else if (Noted)
    Noted->GainTooSmall = std::max(Noted->GainTooSmall, Gain);
  return Enough;
}

bool Cutoffs::pays(double Gain) const {
  // The model cannot tell a smaller gain from none, whatever --min-gain says.
  constexpr double Noticeable = 0.01;
  return Gain >= Noticeable && isEnough(Gain);
}

void Cutoffs::noteActive(const std::string &Check) const {
  if (!Noted)
    return;
  std::vector<std::string> &Active = Noted->ActiveChecks;
  if (auto At = std::ranges::lower_bound(Active, Check);
      At == Active.end() || *At != Check)
    Active.insert(At, Check);
}

} // namespace warplint
