#include "Interpreter/Store.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warplint {

template <class Cells> static auto firstFrom(Cells &All, int64_t Offset) {
  return partition_point(All, [&](const Cell &C) { return C.Offset < Offset; });
}

ArrayRef<Cell> Object::search(int64_t Offset, int64_t Bytes) const {
  const Cell *First = firstFrom(Cells, Offset), *End = First;
  while (End != Cells.end() && uint64_t(End->Offset) - Offset < uint64_t(Bytes))
    ++End;
  if (First != Cells.begin() &&
      uint64_t(Offset) - First[-1].Offset < First[-1].Bytes)
    --First;
  return {First, End};
}

void Store::clear() {
  Statics.clear();
  Journal.clear();
  Ambiguous.clear();
  Height = Epoch = Floor = 0;
}

Value Store::create(Mask Born) {
  if (Height == Stack.size())
    Stack.push_back(std::make_unique<Object>());
  Object &O = *Stack[Height];
  O.Cells.clear();
  O.Born = Born;
  O.Foreign = O.IsIndexed = O.Escaped = O.Ambiguous = false;
  O.Name = nullptr;
  return {.Region = Local | Height++};
}

Value Store::createStatic() {
  Statics.emplace_back(std::make_unique<Object>())->Born = AllLanes;
  return {.Region = Local | Static | uint32_t(Statics.size() - 1)};
}

void Store::markAmbiguous(uint32_t Region) {
  if (Object *O = find(Region)) {
    O->Ambiguous = true;
    Ambiguous.insert(Region);
  }
}

Cell *Store::put(uint32_t Region, int64_t Offset, uint32_t Bytes,
                 const Value &V) {
  Object *O = find(Region);
  if (!O)
    return nullptr;
  Cell *C = firstFrom(O->Cells, Offset);
  bool Exists = C != O->Cells.end() && C->Offset == Offset;
  if (!Exists && O->Cells.size() == MaxCells)
    return nullptr;
  if (Epoch && olderThan(Region, Floor) && !(Exists && C->Epoch == Epoch))
    Journal.push_back(
        {Region, Offset, Exists ? std::optional(*C) : std::nullopt});
  if (C == O->Cells.end())
    return &O->Cells.emplace_back(Offset, Bytes, Epoch, V);
  if (!Exists)
    return O->Cells.insert(C, {Offset, Bytes, Epoch, V});
  C->Bytes = Bytes;
  C->Epoch = Epoch;
  C->Held = V;
  C->FreshLanes = 0;
  return C;
}

Store::Scope Store::open() {
  Scope S{Journal.size(), Height, Epoch, Floor};
  Epoch = ++LastEpoch;
  Floor = Height;
  return S;
}

void Store::close(const Scope &S) {
  Epoch = S.OuterEpoch;
  Floor = S.OuterFloor;
  // Keep only what the enclosing scope has not saved, and may need.
  Journal.erase(std::remove_if(Journal.begin() + S.FirstEntry, Journal.end(),
                               [&](const Entry &E) {
                                 return !Epoch || !olderThan(E.Region, Floor) ||
                                        (E.Old && E.Old->Epoch >= Epoch);
                               }),
                Journal.end());
}

std::vector<Store::Change> Store::changesSince(const Scope &S) {
  SmallVector<const Entry *, 16> Oldest(
      make_pointer_range(drop_begin(Journal, S.FirstEntry)));
  std::ranges::sort(Oldest, {}, [](const Entry *E) {
    return std::tuple(E->Region, E->Offset, E);
  });
  std::vector<Change> Changes;
  Changes.reserve(Oldest.size());
  for (const Entry &E : make_pointee_range(Oldest)) {
    if (!Changes.empty() &&
        Changes.back().key() == std::pair(E.Region, E.Offset))
      continue;
    const Cell &Now = *firstFrom(find(E.Region)->Cells, E.Offset);
    Changes.push_back({E.Region, Now.Bytes, E.Offset,
                       E.Old ? std::optional(E.Old->Held) : std::nullopt,
                       Now.Held});
  }
  return Changes;
}

void Store::rollBack(const Scope &S) {
  for (; Journal.size() > S.FirstEntry; Journal.pop_back()) {
    const Entry &E = Journal.back();
    auto &Cells = find(E.Region)->Cells;
    Cell *C = firstFrom(Cells, E.Offset);
    if (E.Old)
      *C = *E.Old;
    else
      Cells.erase(C);
  }
}

void Store::keepStatics(const Scope &S) {
  for (const Entry &E : drop_begin(Journal, S.FirstEntry))
    firstFrom(find(E.Region)->Cells, E.Offset)->Epoch = 0;
  Journal.resize(S.FirstEntry);
  close(S);
}

} // namespace warplint
