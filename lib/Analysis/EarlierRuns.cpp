#include "Analysis/EarlierRuns.h"

#include "Interpreter/State.h"

#include "clang/AST/ASTContext.h"
#include "clang/Index/USRGeneration.h"
#include "llvm/ADT/StableHashing.h"

using namespace llvm;
using clang::FunctionDecl;

namespace warplint {

thread_local EarlierRuns EarlierRuns::OfThread;

/// Whether the runs of a profile cannot tell the two apart. A library's launch
/// also holds code and a policy, so nothing of it is ever reused.
static bool runAlike(const Launch &A, const Launch &B) {
  return A.Worlds == B.Worlds && !A.Call == !B.Call && !A.ByLibrary &&
         !B.ByLibrary;
}

static bool translate(Launch &L, const Counterparts &Moved) {
  return !L.ByLibrary && Moved.move(L.Kernel) && Moved.move(L.Call) &&
         Moved.move(L.Shown) && Moved.move(L.GridExpr) &&
         Moved.move(L.BlockExpr);
}

Handover::Handover(EarlierRuns &Kept, AstFacts &Facts, const Settings &Wanted)
    : Kept(Kept), Last(std::exchange(Kept, {Kept.Preamble})), Facts(Facts),
      Source(Facts), Surroundings(stable_hash_combine(
                         Kept.Preamble.value_or(0), Source.hashSurroundings(),
                         xxh3_64bits(Wanted.Card),
                         Wanted.Cutoff.shows(Confidence::Possible))) {}

Handover::Identity Handover::identify(ArrayRef<const FunctionDecl *> Roots) {
  std::vector<stable_hash> Hashes{Surroundings};
  for (const FunctionDecl *Root : Roots) {
    // Clang's name across parses leaves out some kinds of template argument,
    // and the printed name does not say which function a local type is from.
    SmallString<256> Name;
    clang::index::generateUSRForDecl(Root, Name);
    raw_svector_ostream Printed(Name);
    Root->getNameForDiagnostic(Printed, Facts.AST.getPrintingPolicy(),
                               /*Qualified=*/true);
    Hashes.push_back(xxh3_64bits(Name));
  }
  CodeListings Code = Source.reachableFrom(Roots);
  for (const CodeListing &Each : make_pointee_range(Code))
    Hashes.push_back(Each.Hash);
  return {stable_hash_combine(Hashes), std::move(Code)};
}

const Handover::Identity &Handover::identityOf(const FunctionDecl *Instance) {
  auto [Known, New] = Identities.try_emplace(Instance);
  if (New) {
    Identity &Own = Known->second = identify(Instance);
    // Two lambdas of one function may get the same name. Their order stays.
    Own.Hash += Namesakes[Own.Hash]++;
  }
  return Known->second;
}

void Handover::pairNodes(const CodeListings &Old, const CodeListings &New) {
  for (auto [Before, Now] : zip_equal(Old, New))
    if (Paired.insert(Before.get()).second)
      for (auto [From, To] : zip_equal(Before->Nodes, Now->Nodes))
        Moved.add(From, To);
}

HostActions Handover::followHost(function_ref<HostActions()> Follow) {
  auto [Hash, Code] = identify(Facts.Code.Launchers.getArrayRef());
  // A function that launches nothing may still write a global variable.
  Hash = stable_hash_combine(Hash, Source.hashHostFunctions());
  auto Found = Last.Host.extract(Hash);
  if (Found)
    pairNodes(Found.mapped().Code, Code);
  bool Holds = Found && all_of(Found.mapped().Made.Launches,
                               [&](Launch &L) { return translate(L, Moved); });
  Kept.Host[Hash] = {std::move(Code),
                     Holds ? std::move(Found.mapped().Made) : Follow()};
  return Kept.Host[Hash].Made;
}

void Handover::guessBlock(Launch &L) {
  if (L.ByLibrary)
    return warplint::guessBlock(Facts, L);
  uint64_t Hash = identityOf(L.Kernel).Hash;
  EarlierRuns::Worlds Before = L.Worlds;
  auto Known = make_second_range(make_range(Last.Guesses.equal_range(Hash)));
  if (auto Same =
          find_if(Known, [&](const auto &G) { return G.first == Before; });
      Same != Known.end())
    L.Worlds = (*Same).second;
  else
    warplint::guessBlock(Facts, L);
  Kept.Guesses.insert({Hash, {std::move(Before), L.Worlds}});
}

const InstanceRuns *Handover::recall(ArrayRef<Launch> Launches) {
  const FunctionDecl *Instance = Launches.front().Kernel;
  const auto &[Hash, Code] = identityOf(Instance);
  auto Found = Last.Instances.extract(Hash);
  if (!Found || !std::ranges::equal(Found.mapped().Made.Profiles, Launches,
                                    runAlike, &Profile::Start))
    return nullptr;
  pairNodes(Found.mapped().Code, Code);
  if (!Found.mapped().Made.Names.translate(Moved))
    return nullptr;
  keep(Instance, std::move(Found.mapped().Made));
  return &Kept.Instances.at(Hash).Made;
}

void Handover::keep(const FunctionDecl *Instance, InstanceRuns Made) {
  const auto &[Hash, Code] = identityOf(Instance);
  Kept.Instances[Hash] = {Code, std::move(Made)};
}

} // namespace warplint
