#include "checks/Advice/Way.h"

#include "Result/Gain.h"

namespace warplint {
namespace {

/// A way that is less work is as good as another if it saves this share of what
/// that does.
constexpr double NearlyAsGood = 0.75;

double meritOf(const Way *W) {
  return W && W->Worth ? std::max(W->Worth->AtBest, 0.0) : 0;
}

bool isClearlyBetter(const Way *W, const Way *Than) {
  return W && (!Than || meritOf(Than) < NearlyAsGood * meritOf(W));
}

const Way *bestOf(llvm::ArrayRef<Way> Ways,
                  llvm::function_ref<bool(const Way &)> Counts) {
  const Way *Best = nullptr;
  for (const Way &W : Ways)
    if (Counts(W) && isClearlyBetter(&W, Best))
      Best = &W;
  return Best;
}

std::string gainOf(const Payoff &P) {
  return isHeldBack({P.Gain, P.AtBest})
             ? describeGain(P.AtBest) + " in a grid that fills the GPU"
             : describeGain(P.Gain);
}

} // namespace

bool Way::tryOn(Analysis &A, const Profile &P, const Launch &L,
                const Overrides &Changes) {
  std::optional<Payoff> Here = payoffOf(A, P, L, Changes);
  if (!Here)
    return false;
  Worth = Worth ? Worth->with(*Here) : *Here;
  Trials.try_emplace(&P, L, Changes);
  return true;
}

const TrialOutcome *Way::outcomeFor(Analysis &A, const Profile &P) const {
  auto It = Trials.find(&P);
  return It == Trials.end()
             ? nullptr
             : outcomeOf(A, P, It->second.first, It->second.second);
}

bool Way::offersFix(const Analysis &A) const {
  return Fix && Worth && Worth->pays(A.settings());
}

void offerEdits(Way &W, std::vector<DraftEdit> Edits,
                const std::string &Obstacle, const std::string &Assumption) {
  if (!Obstacle.empty()) {
    W.Caveat = "there is no fix, since " + Obstacle;
    return;
  }
  W.Fix = {Assumption.empty(), W.Text, std::move(Edits)};
  if (Assumption.empty())
    return;
  W.Caveat = "the fix assumes that " + Assumption;
  W.Fix->Description += ", assuming that " + Assumption;
}

std::optional<Way> rewriteThatPays(Analysis &A, const Profile &P, Change Own,
                                   const Remedy &Alike, RewriteAt Rewrite) {
  // Reading the source for a rewrite takes far longer than an estimate.
  if (std::optional<Payoff> Most = payoffOf(A, P, Alike);
      !Most || !Most->pays(A.settings()))
    return std::nullopt;
  using Rewrites =
      std::map<std::pair<const Profile *, Change>, std::optional<Way>>;
  auto RewriteFor = [&](Change C) -> const std::optional<Way> & {
    auto [It, New] = A.shared<Rewrites>().try_emplace({&P, C});
    if (New)
      It->second = Rewrite(A, P, C.Target);
    return It->second;
  };
  std::optional<Way> Made = RewriteFor(Own);
  if (!Made)
    return std::nullopt;
  Remedy Mended = Alike;
  std::erase_if(Mended, [&](Change C) { return !RewriteFor(C); });
  Made->Worth = payoffOf(A, P, Mended);
  return Made->offersFix(A) ? Made : std::nullopt;
}

const Way *advise(Draft &D, Analysis &A, llvm::ArrayRef<Way> Ways) {
  const Way *Fixed = bestOf(Ways, [&](auto &W) { return W.offersFix(A); });
  const Way *Inside = bestOf(Ways, [](auto &W) { return !W.ChangesData; });
  const Way *Outside = bestOf(Ways, [](auto &W) { return W.ChangesData; });
  if (Fixed) {
    D.Proposal = Fixed->Fix;
    Inside = isClearlyBetter(Inside, Fixed) ? Inside : nullptr;
    Outside = isClearlyBetter(Outside, Fixed) ? Outside : nullptr;
  }
  // What gains nothing is not worth a note beside something that does.
  const Cutoffs &Cutoff = A.settings().Cutoff;
  if (Inside && Inside->Worth && Cutoff.pays(meritOf(Outside)) &&
      !Cutoff.pays(meritOf(Inside)))
    Inside = nullptr;

  const Way *First = nullptr;
  for (const Way *W : {Fixed, Inside, Outside}) {
    if (!W)
      continue;
    std::string Text = (First ? "or " : "") + W->Text;
    if (W->Worth)
      Text += "; that gains " + gainOf(*W->Worth);
    if (!W->Caveat.empty() && (W == Fixed || !W->Fix))
      Text += "; " + W->Caveat;
    D.note(W->At.isValid() ? W->At : D.Range, Text);
    First = First ? First : W;
  }
  return First;
}

} // namespace warplint
