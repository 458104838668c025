// What linting one file yields. It knows no Clang, so that workers, the cache,
// baselines, confirmation and every output format can share it.
#ifndef WARPLINT_RESULT_RESULT_H
#define WARPLINT_RESULT_RESULT_H

#include "Result/Estimate.h"
#include "Result/Measured.h"
#include "Support/Terms.h"

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warplint {

struct Note {
  Place Where;
  std::string Message;
  auto operator<=>(const Note &) const = default;
};

/// Replaces the bytes `Old` at `Offset` with `New`.
struct Edit {
  std::string File;
  unsigned Offset = 0;
  std::string Old, New;
  auto operator<=>(const Edit &) const = default;
};

/// Edits that the model has shown to help. They apply all or not at all, and
/// several findings may carry the same fix.
struct Fix {
  bool Safe = false;
  std::string Description;
  std::vector<Edit> Edits;
  /// The other files of the run that launch the kernel. Each has worked out the
  /// edits of its own text, if it needs any.
  std::vector<std::string> Launchers;
  auto operator<=>(const Fix &) const = default;
};

struct Field {
  std::string Name;
  unsigned Offset = 0, Bytes = 0;
  bool Used = false;
};

/// One typical request or branch of one warp, for pictures.
struct Witness {
  uint32_t Active = 0;
  unsigned Bytes = 0;                ///< What each lane moves.
  std::vector<int64_t> Offsets;      ///< Each lane's byte offset in the array.
  std::vector<uint32_t> Arms;        ///< For a branch, the lanes in each arm.
  std::vector<std::string> ArmNames; ///< Parallel to Arms, or empty.
  std::vector<Field> Fields; ///< The element's layout, if it is a struct.
};

enum class SiteKind { Global, Shared, Branch };

/// How an access would be reported, were a recording to show waste there.
struct Reporting {
  std::string Check; ///< Empty if that check is off or silenced here.
  double MinRatio = 1.9, MinExtra = 0;
  bool IsError = false;
};

/// An access or a branch as one kernel reaches it under one block shape,
/// whether or not anything is wrong with it.
struct Site {
  SiteKind Kind = SiteKind::Global;
  Operation Op = Operation::None;
  Place Where, Statement;
  std::vector<Place> Calls; ///< The calls that lead here, innermost first.
  /// Written as a call such as `__ldg`, so the compiler charges the
  /// instruction to a line of a toolkit header.
  bool InToolkit = false;
  std::string Kernel, Array;
  Shape Block{};
  /// Sectors or wavefronts per request; for a branch, lanes present and mean
  /// lanes active. Absent where loaded data decides.
  std::optional<double> Actual, Ideal;
  double Requests = 0; ///< Estimated executions by one warp.
  std::vector<std::string> Assumptions;
  Witness Lanes;
  Place Whole; ///< A branch's statement with its arms.
  /// Another launch or instantiation in this block shape wastes nothing here.
  bool IsSometimesIdeal = false;
  Reporting Reported;
  /// Other accesses that the compiler merges into this one.
  std::vector<Place> Merged;
};

/// One way in which a finding's fault arises: one access, through one chain of
/// calls, in one instantiation and kind of launch.
struct Occurrence {
  Place Statement, Where;
  Operation Op = Operation::None;
  std::vector<Place> Calls; ///< Innermost first.
  std::string Instance;     ///< The kernel's template arguments, if it has any.
  Shape Block{};            ///< Zeros if no launch is in sight.
  /// The bytes between neighbouring lanes, where they are evenly spaced.
  std::optional<int64_t> Stride;
  Confidence Certainty = Confidence::Proven;
  std::optional<double> Actual, Ideal;
  auto operator<=>(const Occurrence &) const = default;
};

/// What a finding is about, which chooses its picture and the counter that can
/// confirm it.
enum class Metric {
  None, ///< No picture, and no counter.
  Sectors,
  Wavefronts,
  ActiveLanes,
  BlockThreads,
  LocalMemory,
};

struct Finding {
  std::string Check;
  Place Where;
  Place Statement;    ///< With Check, Kernel and Subject, a finding's identity.
  std::string Kernel; ///< Qualified, without template arguments.
  /// The array accessed; empty for a branch or a launch.
  std::string Subject;
  Operation Op = Operation::None;
  std::string Message;
  Confidence Certainty = Confidence::Proven;
  Metric Counts = Metric::None;
  std::optional<double> Actual, Ideal;
  Shape Block{}; ///< The block shape that the figures hold for.
  /// The root cause in a phrase. Findings of one kernel that share a cause are
  /// mended together.
  std::string Cause;
  std::vector<Note> Notes;
  std::optional<Fix> Remedy;
  std::optional<Witness> Before, After;
  bool IsError = false;                ///< Named by WarningsAsErrors.
  std::optional<Measurement> Measured; ///< Present under --confirm.
  /// All that this finding is the worst of, which includes other statements on
  /// its line. Baselines count each.
  std::vector<Occurrence> Occurrences;
  /// Of mending Cause. Absent where the model cannot tell.
  std::optional<Worth> Mending;
  /// It gains less than --min-gain even at best, so it is only a note.
  bool IsMinor = false;
  bool IsLaunched = true; ///< Some launch of its kernel is in sight.

  /// A refuted finding is still shown, but fails no run.
  bool isRefuted() const {
    return Measured && Measured->Verdict == Judgement::Refuted;
  }
  /// Whether its severity is `note`, whatever IsError says.
  bool isNote() const { return IsMinor || isRefuted(); }
};

/// What findings that are mended together have in common.
inline const std::string &causeOf(const Finding &F) {
  return F.Cause.empty() ? F.Message : F.Cause;
}

/// What the cost model says of one kernel in one shape of launch.
struct Estimate {
  std::string Kernel;   ///< Qualified, without template arguments.
  std::string Instance; ///< Its template arguments, if it has any.
  Place Where, Launch;  ///< The latter is empty if none is in sight.
  Shape Block{}, Grid{};
  std::string Gpu;
  /// Absent unless the source and --args fix the launch. The figures below are
  /// then for stand-in sizes, and a grid that fills the GPU.
  std::optional<double> Seconds;
  /// A loop has no end in sight, or a call was not followed, so all is a guess.
  bool GuessesWork = false;
  /// The time that each unit needs, as a share of the kernel's: now, and with
  /// all its findings mended. Both are shares of the time that it takes now.
  ByUnit Busy{}, BusyAfter{};
  double Gain = 0; ///< Of mending all its findings.
  /// The share of its instructions that compute indices, addresses and
  /// conditions on them.
  double IndexShare = 0;
  double Instructions = 0; ///< That the average warp issues.
  double DramBytes = 0;
  double Occupancy = 0; ///< Resident warps, over the most that the card holds.
};

struct KernelResult {
  std::string Name; ///< Qualified, without template arguments.
  Place Where;      ///< The whole definition.
  /// Why the kernel, or an instantiation or launch of it, was not analysed.
  /// Empty if it was.
  std::string LeftOut;
  /// Its accesses to global and shared memory that were judged, as written: a
  /// loop, a second call or a second instantiation adds none.
  unsigned JudgedAccesses = 0;
};

/// A kernel, launch or access that was left out without an error.
struct Omission {
  Place Where;
  std::string Kernel; ///< Empty if it has no name, or is a whole file.
  Gap Why = Gap::NotModelled;
  /// A clause that stands alone, and holds no path: "'lookup' has no body".
  std::string Reason;
  bool IsAccess = false;
  auto operator<=>(const Omission &) const = default;
};

enum class FileStatus { Analyzed, Partial, Failed };

struct FileResult {
  std::string File;
  FileStatus Status = FileStatus::Analyzed;
  std::string Reason; ///< Why the file failed.
  std::vector<KernelResult> Kernels;
  std::vector<Finding> Findings;
  std::vector<Site> Sites;
  /// Remarks for standard error, such as a missing header. Each is shown once
  /// a run.
  std::vector<std::string> Notices;
  /// The file and the project's headers that it included, sorted.
  std::vector<std::string> Sources;
  std::vector<std::string> Checks; ///< Those that ran.
  /// Parsed only for the sake of a header, so its other findings are not here.
  bool Narrowed = false;
  std::vector<Omission> Unjudged;
  /// The stretches of Sources that lie under an #if that is off.
  std::vector<Place> SkippedText;
  std::vector<Estimate> Estimates;
  double MinGain = 0; ///< The --min-gain that it was linted with, as a share.
};

} // namespace warplint

#endif
