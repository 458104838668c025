#include "Interpreter/Legend.h"

#include "Program/Listing.h"

namespace warplint {

bool Legend::translate(const Counterparts &Moved) {
  bool IsWhole = true;
  auto Move = [&](auto *&Node) {
    const void *Old = Node;
    IsWhole &= Old == &ContentsKey || Old == &GridKey || Moved.move(Node);
  };
  auto MoveSet = [&]<class Table>(Table &Set) {
    for (auto *Node : std::exchange(Set, Table())) {
      Move(Node);
      Set.insert(Node);
    }
  };
  auto MoveKeys = [&]<class Table>(Table &Map, auto NodeOf) {
    for (auto &[Old, Held] : std::exchange(Map, Table())) {
      auto Key = Old;
      Move(NodeOf(Key));
      Map.try_emplace(std::move(Key), std::move(Held));
    }
  };
  auto First = [](auto &Key) -> auto & { return std::get<0>(Key); };

  MoveSet(Entered);
  MoveSet(Evaluated);
  MoveSet(NeverRuns);
  MoveKeys(GivenUp, std::identity());
  MoveKeys(ConstantCalls, First);
  MoveKeys(Regions.Numbers, First);
  MoveKeys(Sites.Numbers, First);
  MoveKeys(Chains.Numbers, First);
  MoveKeys(Symbols.Numbers, First);
  for (Region &Each : Regions.Entries)
    Move(Each.Declaration);
  for (SourceSite &Each : Sites.Entries) {
    Move(Each.Node);
    Move(Each.Statement);
  }
  for (CallLink &Each : Chains.Entries)
    Move(Each.Call);
  Move(Invalid);
  return IsWhole;
}

} // namespace warplint
