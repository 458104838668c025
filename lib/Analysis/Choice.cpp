#include "Analysis/Choice.h"

#include "Launches/Launches.h"
#include "Program/Syntax.h"

using namespace clang;

namespace warplint {
namespace {

/// Launches to run for one instantiation and block shape. Arguments that the
/// source fixes may each pick other code, while those that rest on stand-ins
/// are unsure in any case, and a few samples of them do.
constexpr size_t MostFixedSets = 32, MostAssumedSets = 4;

/// What sets a launch's behaviour apart, other than its stand-ins: its fixed
/// arguments, and the axes along which there is only one block.
auto fixedPartOf(const Launch &L) {
  const Configuration &C = L.in(World::Round);
  std::vector<std::tuple<unsigned, int64_t, int64_t>> Fixed;
  for (const Argument &A : C.Arguments)
    if (!A.Assumed)
      Fixed.emplace_back(A.Parameter, A.Offset, A.Bits);
  std::array<bool, 3> Single{};
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Single[Axis] = !C.GridAssumed && C.Grid[Axis] == 1;
  return std::pair(Fixed, Single);
}

/// Keeps \p Most of \p All, spread evenly, and returns the rest.
std::vector<const Launch *> thin(std::vector<const Launch *> &All,
                                 size_t Most) {
  std::vector<const Launch *> Kept, Rest;
  for (auto [I, L] : llvm::enumerate(All))
    (All.size() <= Most || I == Kept.size() * (All.size() - 1) / (Most - 1)
         ? Kept
         : Rest)
        .push_back(L);
  All = Kept;
  return Rest;
}

/// The launches of one block shape that differ in what they do.
std::vector<const Launch *> distinct(ArrayRef<const Launch *> All,
                                     std::vector<const Launch *> &NotRun) {
  std::map<decltype(fixedPartOf(*All[0])), size_t> Numbers;
  std::vector<std::vector<const Launch *>> Sets;
  for (const Launch *L : All) {
    auto [It, New] = Numbers.try_emplace(fixedPartOf(*L), Sets.size());
    std::vector<const Launch *> &Alike =
        New ? Sets.emplace_back() : Sets[It->second];
    if (llvm::none_of(Alike, [&](const Launch *Other) {
          return Other->in(World::Round).Arguments ==
                 L->in(World::Round).Arguments;
        }))
      Alike.push_back(L);
  }
  std::vector<const Launch *> Chosen;
  for (std::vector<const Launch *> &Alike : Sets) {
    if (Sets.size() < MostAssumedSets)
      thin(Alike, MostAssumedSets);
    else
      Alike.resize(1);
    llvm::append_range(Chosen, Alike);
  }
  llvm::append_range(NotRun, thin(Chosen, MostFixedSets));
  return Chosen;
}

bool isUsable(const Launch *L) {
  return L->BlockGuessed || canRun(L->in(World::Round).Block);
}

/// For an instantiation that nothing launches here. If the others agree on a
/// block, that is a better guess than any usual one.
Launch launchLike(const FunctionDecl *Instance,
                  ArrayRef<const Launch *> Others) {
  Launch L = unseenLaunch(Instance);
  if (Others.empty() || llvm::any_of(Others, [&](const Launch *Other) {
        return Other->BlockGuessed ||
               Other->in(World::Round).Block !=
                   Others[0]->in(World::Round).Block ||
               launchBound(Other->Kernel) != launchBound(Instance);
      }))
    return L;
  for (auto [Own, Other] : llvm::zip(L.Worlds, Others[0]->Worlds))
    Own.Block = Other.Block;
  L.BlockGuessed = false;
  return L;
}

/// The shapes that a comment or a recording gives.
std::vector<Shape> givenBlocks(const Settings &Wanted,
                               const FunctionDecl *Instance) {
  auto Seen = Wanted.RecordedBlocks.find(kernelName(Instance));
  std::vector<Shape> Given = Seen == Wanted.RecordedBlocks.end()
                                 ? statedBlocks(Instance)
                                 : Seen->second;
  llvm::erase_if(Given, std::not_fn(canRun));
  return Given;
}

} // namespace

ChosenLaunches chooseLaunches(const Settings &Wanted,
                              const FunctionDecl *Instance,
                              ArrayRef<const Launch *> Own,
                              ArrayRef<const Launch *> OfKernel,
                              llvm::function_ref<void(Launch &)> GuessBlock) {
  auto IsLive = [](const Launch *L) { return !L->Dead && isUsable(L); };
  bool IsLaunched = llvm::any_of(Own, IsLive);
  std::map<Shape, std::vector<const Launch *>> ByShape;
  for (const Launch *L : Own)
    if (IsLaunched ? IsLive(L) : isUsable(L))
      ByShape[L->in(World::Round).Block].push_back(L);

  ChosenLaunches Chosen;
  std::vector<Launch> Candidates;
  for (const auto &[Block, All] : ByShape)
    for (const Launch *L : distinct(All, Chosen.NotRun))
      Candidates.push_back(*L);
  // An instantiation that is launched speaks before one that is not.
  SmallVector<const Launch *> Siblings;
  if (!IsLaunched)
    llvm::append_range(Siblings, llvm::make_filter_range(OfKernel, IsLive));
  if (Candidates.empty())
    Candidates.push_back(launchLike(Instance, Siblings));
  else if (!IsLaunched)
    Chosen.Surest =
        Siblings.empty() ? Confidence::Likely : Confidence::Possible;

  std::vector<Shape> Given = givenBlocks(Wanted, Instance);
  for (Launch &L : Candidates) {
    if (L.in(World::Round).BlockAssumed && !Given.empty()) {
      L.BlockGuessed = false;
      for (const Shape &Stated : Given) {
        for (Configuration &C : L.Worlds) {
          C.Block = Stated;
          C.BlockAssumed = false;
        }
        Chosen.Run.push_back(L);
      }
      continue;
    }
    if (L.BlockGuessed)
      GuessBlock(L);
    // Along x alone, all usual blocks make the same warps.
    if (L.BlockGuessed && !Siblings.empty() && L.in(World::Round).Block[1] > 1)
      Chosen.Surest = Confidence::Possible;
    for (Configuration &C : L.Worlds)
      C.Block = canRun(C.Block) ? C.Block : L.in(World::Round).Block;
    Chosen.Run.push_back(L);
  }
  return Chosen;
}

} // namespace warplint
