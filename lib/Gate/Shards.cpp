#include "Gate/Shards.h"

#include "Gate/JsonInput.h"
#include "Report/Fingerprint.h"
#include "Report/Review.h"
#include "Result/Serialize.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Base64.h"

#include <map>

using namespace llvm;

namespace warplint {

Expected<Shard> parseShard(StringRef Text) {
  Shard Part;
  auto [Index, Count] = Text.split('/');
  if (Index.getAsInteger(10, Part.Index) ||
      Count.getAsInteger(10, Part.Count) || Part.Index < 1 ||
      Part.Index > Part.Count)
    return createStringError("--shard takes I/N with I from 1 to N, not '" +
                             Text + "'");
  return Part;
}

std::string packResult(const FileResult &Result) {
  std::string Bytes = serialize(Result);
  return digest(Bytes) + ":" + encodeBase64(Bytes);
}

static FileResult unpackResult(StringRef Packed) {
  auto [Digest, Encoded] = Packed.split(':');
  std::vector<char> Bytes;
  std::optional<FileResult> Result;
  if (!errorToBool(decodeBase64(Encoded, Bytes)) &&
      digest({Bytes.data(), Bytes.size()}) == Digest)
    Result = deserialize({Bytes.data(), Bytes.size()});
  if (!Result)
    throw BadInput("its results are damaged");
  return *Result;
}

/// Moves every path below \p From to below \p To.
static void relocate(FileResult &File, StringRef From, StringRef To) {
  auto Move = [&](std::string &Path) {
    if (!Path.empty() && isWithin(Path, From))
      Path = resolvePath(To, relativePath(Path, From));
  };
  Move(File.File);
  for_each(File.Sources, Move);
  sort(File.Sources);
  forEachPlace(File, [&](Place &Where) { Move(Where.File); });
  for (Finding &Found : File.Findings)
    if (Found.Remedy) {
      for (Edit &E : Found.Remedy->Edits)
        Move(E.File);
      for_each(Found.Remedy->Launchers, Move);
    }
}

static RunResult parseReport(const Json &Report) {
  if (!Report.contains("shard"))
    throw BadInput("it was not written with --shard and --format=json");
  const Json &Part = Report["shard"];
  if (text(Part, "warplint") != WARPLINT_VERSION)
    throw BadInput("warplint " + text(Part, "warplint") +
                   " wrote it, and this is " WARPLINT_VERSION);
  RunResult Run{.Errors = texts(Report, "errors")};
  if (!Run.Errors.empty())
    throw BadInput("that shard failed: " + Run.Errors.front());
  Run.Part = {count(Part, "index"), count(Part, "count"), text(Part, "plan"),
              confidence(Part)};
  if (Run.Part->Index > Run.Part->Count)
    throw BadInput("'index' is above 'count'");
  for (const std::string &Packed : texts(Part, "results"))
    relocate(Run.Files.emplace_back(unpackResult(Packed)), text(Part, "root"),
             repositoryRoot());
  FileResult PassedOver = unpackResult(text(Part, "passedOver"));
  relocate(PassedOver, text(Part, "root"), repositoryRoot());
  Run.Unjudged = std::move(PassedOver.Unjudged);
  return Run;
}

Expected<RunResult> mergeShards(ArrayRef<std::string> Reports,
                                Confidence &Level) {
  std::vector<FileResult> Files;
  std::vector<Omission> PassedOver;
  std::optional<Shard> First;
  std::map<unsigned, StringRef> Seen;
  for (const std::string &Path : Reports) {
    auto Refuse = [&](const Twine &Cause) {
      return createStringError("cannot merge '" + displayPath(Path) +
                               "': " + Cause);
    };
    Expected<std::string> Text = readFile(Path);
    if (!Text)
      return Text.takeError();
    Expected<RunResult> Run = parseJson(*Text, parseReport);
    if (!Run)
      return Refuse(toString(Run.takeError()));
    const Shard &Part = *Run->Part;
    if (!First)
      First = Part;
    auto Extent = [](const Shard &S) {
      return std::tuple(S.Count, StringRef(S.Plan).split(':').first, S.Level);
    };
    if (Extent(Part) != Extent(*First))
      return Refuse("it and '" + displayPath(Reports.front()) +
                    "' differ in their files, confidence or number of shards");
    if (Part.Plan != First->Plan)
      return Refuse("it and '" + displayPath(Reports.front()) +
                    "' ran with different checks, configuration or target "
                    "(--gpu, --args and --min-gain count); give every shard "
                    "the same options");
    if (auto [Other, IsNew] = Seen.try_emplace(Part.Index, Path); !IsNew)
      return Refuse("'" + displayPath(Other->second) + "' is shard " +
                    Twine(Part.Index) + " too");
    std::ranges::move(Run->Files, std::back_inserter(Files));
    append_range(PassedOver, Run->Unjudged);
  }
  if (!First)
    return createStringError("--merge needs the shards' JSON reports");
  for (unsigned Index = 1; Index <= First->Count; ++Index)
    if (!Seen.contains(Index))
      return createStringError("the report of shard " + Twine(Index) + "/" +
                               Twine(First->Count) + " is missing");
  Level = First->Level;
  return merge(std::move(Files), std::move(PassedOver));
}

} // namespace warplint
