#include "Result/Merge.h"

#include "Result/Coverage.h"
#include "Result/Waste.h"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

namespace warplint {

static auto identity(const Finding &F) {
  // A helper's access is shown at each of the calls that misuse it.
  static const Place AtStatement;
  return std::tie(F.Check, F.Kernel, F.Statement, F.Subject,
                  F.Where.File == F.Statement.File ? AtStatement : F.Where);
}

/// One that is not minor counts for more, even if its gain is unknown.
static auto worth(const Finding &F) {
  Worth Mending = F.Mending.value_or(Worth());
  return std::tuple(!F.IsMinor, F.Mending.has_value(), Mending.Gain,
                    Mending.AtBest, Mending.Seconds);
}

static auto severity(const Finding &F) {
  return std::tuple(F.Certainty != Confidence::Possible,
                    waste(F.Check, F.Actual, F.Ideal),
                    F.Certainty == Confidence::Proven, worth(F));
}

bool isSameFinding(const Finding &Left, const Finding &Right) {
  return identity(Left) == identity(Right);
}

bool RunResult::isComplete() const {
  return Errors.empty() && std::ranges::all_of(Files, [](const FileResult &F) {
           return F.Status == FileStatus::Analyzed;
         });
}

static Finding combined(const Finding &Old, const Finding &New) {
  Finding Both = severity(New) > severity(Old) ? New : Old;
  // A file that launches another's kernel sees the same block, but not its
  // cost.
  bool OneIsBlind = Old.Counts == Metric::BlockThreads &&
                    Old.Message == New.Message &&
                    Old.Mending.has_value() != New.Mending.has_value();
  const Finding &Worthier =
      (OneIsBlind ? New.Mending.has_value() : worth(New) > worth(Old)) ? New
                                                                       : Old;
  Both.Mending = Worthier.Mending;
  Both.IsMinor = Worthier.IsMinor;
  Both.IsError = Old.IsError || New.IsError;
  Both.IsLaunched = Old.IsLaunched || New.IsLaunched;
  return Both;
}

/// Of launches in one shape, the longest stays. A file that only includes a
/// kernel guesses at a launch, which gives way to any that another file has.
static std::vector<Estimate>
mergeEstimates(const std::vector<FileResult> &Files) {
  std::set<std::pair<Place, std::string>> Launched;
  for (const FileResult &File : Files)
    for (const Estimate &E : File.Estimates)
      if (!E.Launch.File.empty())
        Launched.emplace(E.Where, E.Kernel);

  auto KeyOf = [](const Estimate &E) {
    return std::tie(E.Where, E.Kernel, E.Instance, E.Block, E.Grid, E.Gpu);
  };
  std::map<decltype(KeyOf(Estimate())), const Estimate *> Longest;
  for (const FileResult &File : Files)
    for (const Estimate &E : File.Estimates) {
      if (E.Launch.File.empty() && Launched.contains({E.Where, E.Kernel}))
        continue;
      const Estimate *&Kept = Longest[KeyOf(E)];
      if (!Kept ||
          std::tie(E.Seconds, E.Gain) > std::tie(Kept->Seconds, Kept->Gain))
        Kept = &E;
    }
  std::vector<Estimate> Merged;
  Merged.reserve(Longest.size());
  for (const auto &[Key, Kept] : Longest)
    Merged.push_back(*Kept);
  return Merged;
}

RunResult merge(std::vector<FileResult> Files,
                std::vector<Omission> PassedOver) {
  RunResult Run{std::move(Files)};
  std::ranges::sort(Run.Files, {}, &FileResult::File);
  Run.Unjudged = mergeOmissions(Run.Files, std::move(PassedOver));
  Run.Estimates = mergeEstimates(Run.Files);

  std::map<decltype(identity(Finding())), std::vector<const Finding *>> Alike;
  for (const FileResult &File : Run.Files)
    for (const Finding &Found : File.Findings)
      Alike[identity(Found)].push_back(&Found);
  Run.Findings.reserve(Alike.size());
  for (const auto &[Identity, Same] : Alike) {
    Finding &Kept = Run.Findings.emplace_back(*Same.front());
    for (const Finding *Other : std::span(Same).subspan(1))
      Kept = combined(Kept, *Other);
  }
  std::ranges::sort(Run.Findings, {}, [](const Finding &F) {
    return std::tuple_cat(std::tie(F.Where), identity(F));
  });
  return Run;
}

std::vector<const Finding *> findingsOf(const RunResult &Run,
                                        const MeasuredKernel &Kernel) {
  std::vector<const Finding *> Own;
  for (const Finding &Found : Run.Findings)
    if (Found.Measured && Found.Measured->Symbol == Kernel.Symbol)
      Own.push_back(&Found);
  std::ranges::sort(Own, {}, [](const Finding *Found) {
    return std::pair(-Found->Measured->Gain.value_or(0), Found);
  });
  return Own;
}

const char *nameOf(Confidence Level) {
  return std::array{"proven", "likely", "possible"}[static_cast<int>(Level)];
}

const char *nameOf(FileStatus Status) {
  return std::array{"analyzed", "partial", "failed"}[static_cast<int>(Status)];
}

} // namespace warplint
