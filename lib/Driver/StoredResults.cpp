#include "Driver/StoredResults.h"

#include "Cache/Store.h"
#include "Commands/Toolkit.h"
#include "Result/Encoding.h"
#include "Result/Serialize.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warplint {

WARPLINT_MEMBERS(Leeway, Strictest, Loosest, GainTooSmall, GainEnough, Checks,
                 ActiveChecks)

/// The result comes last, and takes all the rest.
using RecordHead = std::pair<Leeway, std::string>;

std::string serializeRecord(const LintRecord &Made) {
  return toBytes(RecordHead(Made.Room, serializeLinks(Made.Links))) +
         serialize(Made.Result);
}

std::optional<LintRecord> deserializeRecord(std::string_view Bytes) {
  RecordHead Head;
  std::optional<FileResult> Result =
      decode(Bytes, Head) ? deserialize(Bytes) : std::nullopt;
  if (!Result)
    return std::nullopt;
  return LintRecord{std::move(Head.first), deserializeLinks(Head.second),
                    std::move(*Result)};
}

static CacheSlot slotOf(const LintRequest &Request, StringRef Card,
                        bool IsOwnEntry) {
  const auto &[Work, Given, Deliver, OnlyLinks] = Request;
  // The binding must name every member, so none can be left out of the key.
  // The card of a recording reaches it through cardOf.
  const auto &[Cutoff, Arch, KeepSites, InPreamble, Traced, Blocks, Recorded,
               Arguments] = Given.Wanted;
  std::vector<std::string> Key = clangCommand(Work.Flags, Work.Toolkit);
  append_range(Key, Work.Flags.Notices);
  append_values(Key, "result", Work.File,
                IsOwnEntry ? Work.Settings->Text : Work.Settings->CacheKey,
                Work.Flags.CudaPath, utostr(KeepSites),
                utostr(Work.FindsHeaders),
                utostr(Work.Flags.Target.value_or(ArchName()).Number));
  append_values(Key, Card.str(),
                Arguments ? utostr(Arguments->size()) : "unknown");
  if (Arguments)
    append_range(Key, *Arguments);
  append_values(Key, utostr(bool(Deliver)), utostr(OnlyLinks));
  for (const auto &[Kernel, Shapes] : Blocks) {
    Key.push_back(Kernel);
    for (auto [X, Y, Z] : Shapes)
      append_values(Key, utostr(X), utostr(Y), utostr(Z));
  }
  return CacheSlot(Key);
}

std::optional<LintRecord> StoredResults::load(const LintRequest &Request,
                                              Freshness &Checker) {
  const Config &Wanted = *Request.Work.Settings;
  for (bool IsOwnEntry : {false, true}) {
    NeedsOwnEntry = IsOwnEntry;
    std::optional<LintRecord> Known =
        deserializeRecord(slotOf(Request, cardOf(Request), IsOwnEntry)
                              .load(Checker)
                              .value_or(""));
    if (!Known ||
        Known->Room.allows(Wanted.Level, Wanted.MinGain, Wanted.Checks))
      return Known;
    // The result of more checks serves more runs, so it takes the common entry.
    if (const std::vector<std::string> &Ran = Known->Room.Checks;
        Ran != Wanted.Checks && std::ranges::includes(Wanted.Checks, Ran))
      return std::nullopt;
  }
  return std::nullopt;
}

void StoredResults::store(const LintRequest &Request, const Dependencies &Needs,
                          StringRef Record,
                          const RecordsByCard &OtherCards) const {
  slotOf(Request, cardOf(Request), NeedsOwnEntry).store(Needs, Record);
  // What a run for that card has stored suits it better.
  Freshness Checker;
  for (const auto &[Card, Made] : OtherCards)
    if (CacheSlot Slot = slotOf(Request, Card, false); !Slot.load(Checker))
      Slot.store(Needs, serializeRecord(Made));
}

} // namespace warplint
