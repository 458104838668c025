#include "Cost/Footprint.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <numeric>

using namespace llvm;

namespace warplint {
namespace {

/// Code mostly walks an array upwards, so its runs come in order.
void putInOrder(auto &All) {
  if (!is_sorted(All))
    std::ranges::sort(All);
}

double remainderOf(double N, double Divisor) {
  return N - Divisor * std::floor(N / Divisor);
}

/// The mean bytes of the granules that copies of \p R touch, wherever the
/// strides put them.
double roundedUp(const Run &R, ArrayRef<Stride> Along, unsigned Granule) {
  unsigned Step = Granule;
  for (const Stride &S : Along)
    Step = std::gcd(Step, unsigned(remainderOf(S.Bytes, Granule)));
  double Last = remainderOf(R.Begin, Step) + R.End - R.Begin - 1;
  return Granule + Step * std::floor(std::max(Last, 0.0) / Step);
}

/// Where in a period of the stride some runs lie, and those runs.
struct Phase {
  Run Within;
  Runs Members;
};

/// Groups the runs whose copies, \p Period apart, fall onto one another.
SmallVector<Phase, 1> phasesOf(ArrayRef<Run> Pattern, double Period,
                               unsigned Gap) {
  SmallVector<std::pair<double, Run>> Folded;
  for (const Run &R : Pattern)
    Folded.emplace_back(remainderOf(R.Begin, Period), R);
  putInOrder(Folded);
  SmallVector<Phase, 1> All;
  for (auto [Begin, R] : Folded) {
    if (All.empty() || Begin >= All.back().Within.End + Gap)
      All.push_back({{Begin, Begin}});
    Phase &Last = All.back();
    Last.Within.End = std::max(Last.Within.End, Begin + R.End - R.Begin);
    Last.Members.push_back(R);
  }
  // The last may reach into the next period.
  while (All.size() > 1 &&
         All.back().Within.End + Gap > All.front().Within.Begin + Period) {
    Phase &Last = All.back();
    Last.Within.End = std::max(Last.Within.End, All[0].Within.End + Period);
    append_range(Last.Members, All[0].Members);
    All.erase(All.begin());
  }
  return All;
}

/// \p Density is the share of each run that is touched: less than 1 once a
/// stride has left gaps. \p Along rises.
double cover(Runs Pattern, double Density, ArrayRef<Stride> Along,
             unsigned Granule) {
  unsigned Gap = Density == 1 ? Granule : 1;
  joinRuns(Pattern, Gap);
  auto Touched = [&](const Run &R) {
    return Density == 1 ? roundedUp(R, Along, Granule)
                        : Density * (R.End - R.Begin);
  };
  double Total = 0;
  if (Along.empty()) {
    for (const Run &R : Pattern)
      Total += Touched(R);
    return Total;
  }
  auto [Period, Count] = Along.front();
  for (Phase &P : phasesOf(Pattern, Period, Gap)) {
    double Filled = std::min(Density, Touched(P.Within) / Period);
    // With gaps, a run stands for whole periods, so that the density is right.
    for (Run &R : P.Members)
      R.End =
          (Filled < Density ? R.Begin + Period : R.End) + (Count - 1) * Period;
    Total += cover(std::move(P.Members), Filled, Along.drop_front(), Granule);
  }
  return Total;
}

} // namespace

void joinRuns(Runs &All, double Gap) {
  putInOrder(All);
  size_t Kept = 0;
  for (const Run &R : All)
    if (Kept && R.Begin < All[Kept - 1].End + Gap)
      All[Kept - 1].End = std::max(All[Kept - 1].End, R.End);
    else
      All[Kept++] = R;
  All.truncate(Kept);
}

double footprint(Runs Pattern, Strides Along, unsigned Granule) {
  erase_if(Along, [](const Stride &S) { return !S.Bytes || S.Count <= 1; });
  // All runs move alike, so a stride backwards covers as much as one forwards.
  for (Stride &S : Along)
    S.Bytes = std::abs(S.Bytes);
  putInOrder(Along);
  return cover(std::move(Pattern), 1, Along, Granule);
}

} // namespace warplint
