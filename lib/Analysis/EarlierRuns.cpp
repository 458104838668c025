#include "Analysis/EarlierRuns.h"

#include "clang/Index/USRGeneration.h"
#include "llvm/ADT/StableHashing.h"

using namespace llvm;

namespace warplint {

thread_local EarlierRuns EarlierRuns::OfThread;

/// Whether the runs of a profile cannot tell the two apart.
static bool runAlike(const Launch &A, const Launch &B) {
  return A.Worlds == B.Worlds && !A.Call == !B.Call && !A.ByLibrary &&
         !B.ByLibrary;
}

Handover::Handover(EarlierRuns &Kept, CodeFacts &Facts, const Settings &Wanted)
    : Kept(Kept), Earlier(std::exchange(Kept.Entries, {})), Source(Facts),
      Surroundings(stable_hash_combine(
          Kept.Preamble.value_or(0), Source.hashSurroundings(),
          xxh3_64bits(StringRef(Wanted.gpu().Name)),
          Wanted.Cutoff.shows(Confidence::Possible))) {}

const InstanceRuns *Handover::recall(ArrayRef<Launch> Launches) {
  const clang::FunctionDecl *Instance = Launches.front().Kernel;
  SmallString<256> Name;
  bool IsNameless = clang::index::generateUSRForDecl(Instance, Name);
  std::vector<stable_hash> Hashes{Surroundings, xxh3_64bits(Name)};
  Code = Source.reachableFrom(Instance);
  for (const CodeListing &Each : make_pointee_range(Code))
    Hashes.push_back(Each.Hash);
  Key = stable_hash_combine(Hashes);

  auto Found = Earlier.extract(Key);
  if (!Found || IsNameless ||
      !std::ranges::equal(Found.mapped().Runs.Profiles, Launches, runAlike,
                          &Profile::Start))
    return nullptr;
  for (auto [Old, New] : zip_equal(Found.mapped().Code, Code))
    if (Paired.insert(Old.get()).second)
      for (auto [From, To] : zip_equal(Old->Nodes, New->Nodes))
        Counterparts[From] = To;
  if (!Found.mapped().Runs.Names.translate(Counterparts))
    return nullptr;
  keep(std::move(Found.mapped().Runs));
  return &Kept.Entries.at(Key).Runs;
}

void Handover::keep(InstanceRuns Made) {
  Kept.Entries[Key] = {Code, std::move(Made)};
}

} // namespace warplint
