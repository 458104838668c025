#include "Result/Serialize.h"

#include "Result/Encoding.h"

namespace warplint {

WARPLINT_MEMBERS(Note, Where, Message)
WARPLINT_MEMBERS(Fix, Safe, Description, Edits, Launchers)
WARPLINT_MEMBERS(Field, Name, Offset, Bytes, Used)
WARPLINT_MEMBERS(Witness, Active, Bytes, Offsets, Arms, ArmNames, Fields)
WARPLINT_MEMBERS(Reporting, Check, MinRatio, MinExtra, IsError)
WARPLINT_MEMBERS(Measurement, Verdict, Detail, Actual, Ideal, Predicted, Symbol,
                 Gain)
WARPLINT_MEMBERS(Site, Kind, Op, Where, Statement, Calls, InToolkit, Kernel,
                 Array, Block, Actual, Ideal, Requests, Assumptions, Lanes,
                 Whole, IsSometimesIdeal, Reported, Merged)
WARPLINT_MEMBERS(Occurrence, Statement, Where, Op, Calls, Instance, Block,
                 Stride, Certainty, Actual, Ideal)
WARPLINT_MEMBERS(Worth, Gain, AtBest, Seconds, Leaves)
WARPLINT_MEMBERS(Finding, Check, Where, Statement, Kernel, Subject, Op, Message,
                 Certainty, Counts, Actual, Ideal, Block, Cause, Notes, Remedy,
                 Before, After, IsError, Measured, Occurrences, Mending,
                 IsMinor, IsLaunched)
WARPLINT_MEMBERS(Estimate, Kernel, Instance, Where, Launch, Block, Grid, Gpu,
                 Seconds, GuessesWork, Busy, BusyAfter, Gain, IndexShare,
                 Instructions, DramBytes, Occupancy)
WARPLINT_MEMBERS(KernelResult, Name, Where, LeftOut, JudgedAccesses)
WARPLINT_MEMBERS(Omission, Where, Kernel, Why, Reason, IsAccess)
WARPLINT_MEMBERS(FileResult, File, Status, Reason, Kernels, Findings, Sites,
                 Notices, Sources, Checks, Narrowed, Unjudged, SkippedText,
                 Estimates, MinGain)

std::string serialize(const FileResult &Result) { return toBytes(Result); }

std::optional<FileResult> deserialize(std::string_view Bytes) {
  return fromBytes<FileResult>(Bytes);
}

template <typename T>
static void visitPlaces(T &Value, const std::function<void(Place &)> &Visit) {
  if constexpr (std::same_as<T, Place>) {
    Visit(Value);
  } else if constexpr (IsOptional<T>) {
    if (Value)
      visitPlaces(*Value, Visit);
  } else if constexpr (IsVector<T>) {
    for (auto &Item : Value)
      visitPlaces(Item, Visit);
  } else if constexpr (requires { members(Value); }) {
    std::apply([&](auto &...Member) { (visitPlaces(Member, Visit), ...); },
               members(Value));
  }
}

void forEachPlace(FileResult &Result,
                  const std::function<void(Place &)> &Visit) {
  visitPlaces(Result, Visit);
}

} // namespace warplint
