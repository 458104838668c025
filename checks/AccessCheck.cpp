#include "checks/AccessCheck.h"

#include "Analysis/Sites.h"
#include "checks/Advice/GlobalAdvice.h"
#include "checks/Advice/SharedAdvice.h"

using namespace clang;

namespace warplint {

AccessCheck::AccessCheck(StringRef Name, tidy::ClangTidyContext *Context,
                         Space Watched)
    : WarpCheck(Name, Context), Limit(usualLimit(Watched)), Watched(Watched) {
  Limit.Ratio = threshold("MinRatio", Limit.Ratio);
  if (Watched == Space::Global)
    Limit.Extra = threshold("MinExtraSectors", Limit.Extra);
}

void AccessCheck::inspect(Analysis &A) {
  Wastes.clear();
  OnGlobalArrays.clear();
  OnSharedArrays.clear();
  for (const Kernel &K : A.kernels())
    for (const Profile &P : K.Profiles)
      for (const auto &[Key, Worlds] : P.Accesses)
        if (P.Names->Regions[P.Names->Sites[Key.first].Region].Where == Watched)
          if (std::optional<Verdict> V = judge(P, Worlds, Limit))
            offerWaste({&A, &K, &P, Key.first, *V});
}

void AccessCheck::offerWaste(const Waste &W) {
  const AccessTally &T = W.tally();
  Draft D = draftAt(*W.Owner, *W.Run, W.Site, W.Judged.Witness);
  D.Counts = Watched == Space::Global ? Metric::Sectors : Metric::Wavefronts;
  D.Certainty = W.Judged.Certainty;
  D.Reached.Stride = W.laneStride();
  if (!W.Judged.ByData) {
    D.Actual = rounded(T.meanActual());
    D.Ideal = rounded(T.meanIdeal());
    D.mendBy({Change::IdealRequests, W.Site});
  }
  if (W.Whole->settings().Cutoff.shows(D.Certainty))
    Wastes.push_back(W);
  offer(D, rounded(T.Actual / T.Ideal), [this, W](Draft &Won) {
    Won.Before = witnessOf(W.tally().Worst);
    if (!word(Won, W))
      return false;
    addAdvice(Won, W);
    if (!W.Judged.ByData && (W.tally().Spread & unknown::Data))
      Won.note("loaded data also enters the index; the figures are for "
               "lanes that load alike");
    addContext(Won, *W.Run, W.Site, W.Judged.Witness,
               W.Judged.ByData    ? W.tally().Spread
               : W.tally().Scales ? W.tally().Scales
                                  : W.tally().Spread & ~unknown::Data,
               W.tally().Guard);
    return true;
  });
}

const Advice &AccessCheck::adviceOn(const Waste &W) {
  if (Watched == Space::Shared) {
    auto [It, New] =
        OnSharedArrays.try_emplace(W.region().Declaration->getLocation());
    if (New)
      It->second = adviseOnSharedArray(It->first, Wastes);
    return It->second;
  }
  auto [It, New] = OnGlobalArrays.try_emplace(W.Owner);
  if (New)
    It->second = adviseOnGlobalArrays(
        ArrayRef(Wastes)
            .drop_until([&](auto &Each) { return Each.Owner == W.Owner; })
            .take_while([&](auto &Each) { return Each.Owner == W.Owner; }));
  return It->second.at(W.region().Name);
}

void AccessCheck::addAdvice(Draft &D, const Waste &W) {
  const Advice &Given = adviceOn(W);
  D.Cause = Given.Cause;
  if (!Given.Fixed.empty())
    D.After.reset();
  const Way *First = advise(D, *W.Whole, Given.Ways);
  if (!First && !Given.Fixed.empty())
    D.note(Given.Fixed + ", and no change inside the kernel was found to help");
  const TrialOutcome *Tried =
      First && !W.Judged.ByData ? First->outcomeFor(*W.Whole, *W.Run) : nullptr;
  if (const AccessTally *Then =
          Tried ? worstTally(Tried->After, W.Site) : nullptr) {
    D.After = witnessOf(Then->Worst);
    D.note((D.Remarks.back().second.starts_with("or ")
                ? "after the first of these it takes "
                : "after that it takes ") +
           comparison(*Then) +
           (Then->meanActual() >= W.Judged.Figures->meanActual() &&
                    Then->meanIdeal() > W.Judged.Figures->meanIdeal()
                ? ", but each request does more of the work"
                : ""));
  }
}

void AccessCheck::watch(Site &Access, Analysis &A, const Kernel &K,
                        const Profile &P, uint32_t Number,
                        const AccessTally &T) {
  Waste W{&A, &K, &P, Number, {.Figures = &T}};
  if (W.region().Where != Watched ||
      (Watched == Space::Global && gappedElement(W).has_value() != takesGaps()))
    return;
  Access.Reported = {.MinRatio = Limit.Ratio, .MinExtra = Limit.Extra};
  claim(Access.Reported, A, Places::rangeOf(W.source()).getBegin());
}

std::string AccessCheck::comparison(const AccessTally &T) const {
  return counted(T.meanActual(),
                 Watched == Space::Global ? "sector" : "wavefront") +
         " where " + figure(T.meanIdeal()) + " would do";
}

} // namespace warplint
