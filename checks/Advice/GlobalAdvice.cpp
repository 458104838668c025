#include "checks/Advice/GlobalAdvice.h"

#include "Analysis/Sampling.h"
#include "Interpreter/Device/Device.h"
#include "Interpreter/Layouts.h"
#include "Program/Launchers.h"
#include "checks/Advice/Walk.h"
#include "checks/Fixes/Alignment.h"
#include "checks/Fixes/Geometry.h"
#include "checks/Rewrites/Rewrites.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {
namespace {

enum class Fault {
  Gather,
  Memcpy,
  Fields,
  NarrowBlock,
  SwappedAxes,
  Transpose,
  OwnRow,   ///< A thread walks at least as many elements as a warp has lanes.
  OwnChunk, ///< It walks fewer, or a share of the whole array.
  Column,
  Interleaved,
  Scattered,
};

/// An array, by its foremost access.
struct Case {
  const Waste *Lead;
  Fault Kind = Fault::Scattered;
  std::optional<Element> Struct;
  std::optional<Way> Swap; ///< Of axes, with no fix.

  bool isLike(const Case &Other) const {
    return Kind == Other.Kind &&
           (!Struct || Struct->Type == Other.Struct->Type);
  }
};

bool isMemcpy(const Waste &W) {
  const auto *Call = dyn_cast<CallExpr>(W.source().Node);
  return Call && Call->getDirectCallee() && W.tally().Worst.Bytes == 1 &&
         Call->getDirectCallee()->getNameAsString().ends_with("memcpy");
}

/// The library that chooses the thread for each of the functor's items, if one
/// does. Its user has no threadIdx, block or shared memory to change.
const LibraryLaunch *libraryOf(const Waste &W) {
  const LibraryLaunch *By = W.Run->Start.ByLibrary.get();
  return By && By->Blocks != LibraryLaunch::Free ? By : nullptr;
}

/// Whether neighbouring lanes take neighbouring elements in some access.
bool hasCoalescedAccess(const Profile &P) {
  return llvm::any_of(llvm::make_first_range(P.Accesses), [&](auto Key) {
    const AccessTally *T = worstTally(P, Key.first);
    return laneStride(T->Worst) == T->Worst.Bytes;
  });
}

/// The site of the innermost loop around \p W; 0 if there is none.
uint32_t loopOf(const Waste &W) {
  for (const Stream &S : launchCostOf(*W.Whole, *W.Run).Load.Streams)
    if (S.Site == W.Site)
      return S.Loop;
  return 0;
}

/// Whether the loop around \p W also goes through an array in which lanes are
/// neighbours. Lanes that shared the loop would move the fault there.
bool loopServesOthers(const Waste &W) {
  uint32_t Loop = loopOf(W);
  return llvm::any_of(
      launchCostOf(*W.Whole, *W.Run).Load.Streams, [&](const Stream &S) {
        const AccessTally *T = S.Loop == Loop && S.In == MemoryKind::Global
                                   ? worstTally(*W.Run, S.Site)
                                   : nullptr;
        return Loop && T && T->Advance > T->Worst.Bytes &&
               laneStride(T->Worst) == T->Worst.Bytes;
      });
}

/// Whether the loop around \p W has too few trips to give one to each lane, as
/// the innermost loop over a small matrix has.
bool loopIsShort(const Waste &W) {
  const Launch &L = W.Run->Start;
  const Stmt *Loop = W.Run->Names->Sites[loopOf(W)].Node;
  Legend Names;
  Trace Run = Device(W.Whole->facts(), Names)
                  .runWarp(L, W.Judged.Witness,
                           {nearBlock(L.in(W.Judged.Witness).Grid), 0}, {}, {});
  double Trips = 0;
  for (const Step &S : Run.Steps)
    if (S.What == Step::Access && S.Op == W.source().Op &&
        Names.Sites[S.Site].Node == W.source().Node)
      Trips += S.Weight;
  return Trips < WarpSize * llvm::count_if(
                                Run.Loops,
                                [&](const LoopRun &Each) {
                                  return Names.Sites[Each.Site].Node == Loop;
                                });
}

Fault faultOf(const Waste &W, Case &C) {
  const AccessTally &T = W.tally();
  int64_t Bytes = T.Worst.Bytes;
  std::optional<int64_t> Stride = W.laneStride();
  C.Struct = gappedElement(W);
  if (C.Struct)
    return Fault::Fields;
  if (W.Judged.ByData)
    return T.Advance && *T.Advance <= WidestAccess && T.OwnRange
               ? Fault::OwnRow
               : Fault::Gather;
  if (isMemcpy(W))
    return Fault::Memcpy;
  unsigned Width = W.block()[0];
  if (Stride == Bytes && Width < WarpSize && volume(W.block()) > Width)
    return Fault::NarrowBlock;
  if (!Stride || Stride == Bytes)
    return Fault::Scattered;
  // Lanes that are closer are in neighbouring vectors, not in other rows.
  if (*Stride > WidestAccess && !libraryOf(W))
    if (std::optional<Way> Swap = swapFor(*W.Whole, *W.Run, W.Site)) {
      const TrialOutcome *Tried = Swap->outcomeFor(*W.Whole, *W.Run);
      if (Tried && Tried->AddsNoFault) {
        C.Swap = std::move(Swap);
        return Fault::SwappedAxes;
      }
      if (!T.Advance || *T.Advance > WidestAccess)
        return Fault::Transpose;
    }
  bool IsLong = *Stride >= WarpSize * Bytes;
  if (T.Advance && *T.Advance < *Stride)
    return IsLong && loopServesOthers(W) ? Fault::Transpose
           : IsLong && !T.OwnRange       ? Fault::OwnRow
                                         : Fault::OwnChunk;
  return IsLong ? Fault::Column : Fault::Interleaved;
}

/// How many elements of \p W one wider request could move.
unsigned vectorLength(const Waste &W) {
  const Request &Own = W.tally().Worst;
  std::optional<int64_t> Stride = W.laneStride();
  if (!Stride || W.Judged.ByData || Own.Op == Operation::Atomic)
    return 1;
  unsigned Lane = firstLane(Own.Active);
  std::set<int64_t> Touched;
  for (const auto &[Key, Worlds] : W.Run->Accesses)
    for (auto [Voter, T] : Worlds.voters())
      if (Voter == W.Judged.Witness && T->Worst.Op == Own.Op &&
          W.Run->Names->Sites[Key.first].Region == W.source().Region)
        Touched.insert(T->Worst.Offsets[Lane]);
  for (int64_t Width = WidestAccess; Width > Own.Bytes; Width /= 2) {
    int64_t Begin = Own.Offsets[Lane] & -Width;
    if (*Stride % Width == 0 &&
        (W.tally().Advance == Own.Bytes ||
         std::distance(Touched.lower_bound(Begin),
                       Touched.lower_bound(Begin + Width)) ==
             Width / Own.Bytes))
      return Width / Own.Bytes;
  }
  return 1;
}

class Adviser {
public:
  /// \p Alike are the accesses of all arrays with the same fault in the same
  /// launch. They are mended, and so priced, together.
  Adviser(const Case &C, std::vector<const Waste *> Alike)
      : C(C), W(*C.Lead), A(*W.Whole), Alike(std::move(Alike)) {}

  Advice run() {
    bool HasGeometry = addGeometry();
    switch (HasGeometry && C.Kind != Fault::NarrowBlock && !C.Struct
                ? Fault::SwappedAxes
                : C.Kind) {
    case Fault::Gather:
      Given.Cause = "loaded indices send neighbouring threads far apart";
      Given.Ways.push_back(
          {.Text = "order the indices so that neighbouring threads use "
                   "neighbouring elements of " +
                   Array,
           .ChangesData = true});
      break;
    case Fault::Memcpy:
      Given.Cause = "memcpy moves global memory one byte at a time";
      add("in place of memcpy, assign through a pointer to the element's type");
      break;
    case Fault::Fields:
      adviseOnStruct();
      break;
    case Fault::NarrowBlock:
      Given.Cause = "blocks are only " + counted(W.block()[0], "thread") +
                    " wide, so each warp spans several rows";
      add(Library ? "have " + Library->Library.str() +
                        " give 32 threads to the fastest index of " + Array
                  : "make the block 32 threads wide");
      break;
    case Fault::SwappedAxes:
      Given.Cause = "swapped axes: neighbouring threads are in different rows";
      if (C.Swap)
        Given.Ways.push_back(*C.Swap);
      addTransposed();
      break;
    case Fault::Transpose:
      Given.Cause = "a transpose: threads that go along the rows of one array "
                    "go down the columns of another";
      addTile(/*Surely=*/true);
      addTransposed();
      break;
    case Fault::OwnRow:
    case Fault::OwnChunk:
      adviseOnWalk();
      break;
    case Fault::Column:
      Given.Cause = "neighbouring threads are a whole row apart";
      addOtherOrder();
      addVector();
      addTile();
      addTransposed();
      break;
    case Fault::Interleaved:
      Given.Cause = "neighbouring threads skip the elements between them";
      addVector();
      addTile();
      addLayout("split the interleaved values of " + Array +
                " into arrays of their own");
      break;
    case Fault::Scattered:
      Given.Cause = "the threads of a warp use short pieces that lie far apart";
      addTile();
      addLayout("order " + Array +
                " so that neighbouring threads use neighbouring elements");
    }
    respectFixedLayout(W, Given);
    return Given;
  }

private:
  Remedy forAllAlike(Change::Kind What) const {
    Remedy Changes;
    for (const Waste *Each : Alike)
      Changes.insert({What, Each->Site,
                      What == Change::Vectorize ? vectorLength(*Each) : 1});
    return Changes;
  }

  Way &add(std::string Text, Change::Kind What = Change::IdealRequests,
           Remedy Changes = {}) {
    Changes.merge(forAllAlike(What));
    return Given.Ways.emplace_back(
        std::move(Text),
        W.Judged.ByData ? std::nullopt : payoffOf(A, *W.Run, Changes));
  }

  void addLayout(std::string Text) { add(std::move(Text)).ChangesData = true; }

  /// \p How is for a plain array, whose type does not know its own layout.
  void addTransposed(const std::string &How = "") {
    if (IsView && Library && Library->Library == "Kokkos")
      addLayout(
          "give " + Array +
          " the other layout (LayoutLeft or LayoutRight), so that its "
          "fastest index is the one in which neighbouring threads differ");
    else if (IsView)
      addLayout("store " + Array +
                " transposed and swap its indices, so that its fastest index "
                "is the one in which neighbouring threads differ");
    else
      addLayout("store " + Array + " transposed" + How);
  }

  /// What swapped axes are to a kernel, for a functor or a view. Unless all its
  /// accesses are wasteful, that may only move the fault.
  void addOtherOrder() {
    if (hasCoalescedAccess(*W.Run))
      return;
    const Shape &Grid = W.Run->Start.in(W.Judged.Witness).Grid;
    if (!Library) {
      if (IsView && volume(Grid) > Grid[0])
        add("let threadIdx.x choose the fastest index of " + Array +
            ", and blockIdx.y the one that it chooses now");
    } else if (Library->Blocks == LibraryLaunch::Tile)
      add("turn the policy's order of iteration round (Iterate::Left or "
          "Iterate::Right), to match the layout of " +
          Array);
    else if (Library->Blocks == LibraryLaunch::Team)
      add("let the team's innermost range run over the fastest index of " +
          Array);
  }

  bool addGeometry() {
    const Way *Better = W.Judged.ByData ? nullptr : bestGeometry(A, *W.Owner);
    const TrialOutcome *Tried =
        Better ? Better->outcomeFor(A, *W.Run) : nullptr;
    if (!Tried || !keepsLanesTogether(Tried->After, W.Site) ||
        (keepsLanesTogether(*W.Run, W.Site) &&
         !gains(*W.Run, Tried->After, W.Site)))
      return false;
    Given.Ways.push_back(*Better);
    return true;
  }

  void addVector() {
    unsigned Length = vectorLength(W);
    if (Length == 1 || IsView)
      return;
    unsigned Bytes = Length * W.tally().Worst.Bytes;
    add(std::string(W.source().Op == Operation::Load ? "read " : "write ") +
            Array + " " + counted(Bytes, "byte") +
            " at a time, through a pointer to " + vectorType(Bytes),
        Change::Vectorize);
  }

  std::string vectorType(unsigned Bytes) const {
    const auto *E = dyn_cast<Expr>(W.source().Node);
    ScalarType Part = E ? A.types().of(E->getType()).scalar() : IntType;
    unsigned Own = W.tally().Worst.Bytes;
    if (Part.Real && Own >= sizeof(float))
      return (Own == sizeof(float) ? "float" : "double") +
             std::to_string(Bytes / Own);
    return Bytes < sizeof(int32_t) ? "short"
           : Bytes == sizeof(int32_t)
               ? "int"
               : "int" + std::to_string(Bytes / sizeof(int32_t));
  }

  /// A tile brings whole sectors, so it helps only if the kernel has a use for
  /// most of their bytes.
  void addTile(bool Surely = false) {
    constexpr double LeastUsed = 0.7;
    const auto &Arrays = launchCostOf(A, *W.Run).Load.Arrays;
    auto Own = Arrays.find(W.source().Region);
    auto Moved = [&](const Volumes &V) {
      return W.source().Op == Operation::Load ? V.FromL2.back()
                                              : V.ToDram.back();
    };
    if (Library || W.source().Op == Operation::Atomic ||
        (!Surely && Own != Arrays.end() &&
         Moved(Own->second.Packed) < LeastUsed * Moved(Own->second.Bytes)))
      return;
    add(W.source().Op == Operation::Load
            ? "have the block copy its part of " + Array +
                  " to a tile in shared memory, neighbouring threads taking "
                  "neighbouring elements, and read from the tile"
            : "collect the block's part of " + Array +
                  " in a tile in shared memory, and write that out with "
                  "neighbouring threads on neighbouring elements",
        Change::ThroughTile);
  }

  void adviseOnWalk() {
    bool IsRow = C.Kind == Fault::OwnRow;
    Given.Cause = IsRow ? "each thread walks along a row of its own"
                        : "each thread takes a run of elements for itself";
    Walk Loop = walkOf(W.Run->Names->Sites[loopOf(W)].Node, A.ast());
    if (loopServesOthers(W))
      Loop.Trips = Walk::Chain;
    // The rows of a block of two dimensions are read by several of its warps.
    constexpr unsigned AxisY = 1 << 1;
    if (W.block()[1] > 1 && (W.Run->AxesRead & AxisY) && !W.Judged.ByData)
      addTile();
    std::string Name =
        "the loop" +
        (Loop.Counter.empty() ? "" : " over " + inQuotes(Loop.Counter));
    if (Library) {
      addParallelLoop(Loop, Name);
    } else {
      addStridedLoop(Loop, Name);
      addWarpForRow(Loop, Name);
    }
    addVector();
    if (!W.Judged.ByData)
      addTile();
    addTransposed(": the first element of every thread, then the second, and "
                  "so on");
  }

  void addStridedLoop(const Walk &Loop, const std::string &Name) {
    if (std::optional<Way> Fixed =
            rewriteThatPays(A, *W.Run, {Change::IdealRequests, W.Site},
                            forAllAlike(Change::IdealRequests), strideLoop))
      Given.Ways.push_back(std::move(*Fixed));
    // A short sum is a thread's own result, and no warp's worth of work.
    else if (C.Kind == Fault::OwnChunk &&
             (Loop.Trips == Walk::None ||
              (Loop.Trips == Walk::Sum && W.tally().OwnRange)))
      add("make " + Name +
          " a strided loop: neighbouring threads start on neighbouring "
          "elements of " +
          Array + ", and each steps by the number of threads");
  }

  void addWarpForRow(const Walk &Loop, const std::string &Name) {
    if (C.Kind != Fault::OwnRow)
      return;
    // The fix also knows searches, which look like a chain.
    std::optional<Way> Fixed =
        W.Judged.ByData ? std::nullopt
                        : giveRowsToWarps(A, *W.Owner, *W.Run, W.Site);
    if ((!Fixed && Loop.Trips == Walk::Chain) ||
        (!W.Judged.ByData && loopIsShort(W)))
      return;
    if (Fixed)
      Given.Ways.push_back(std::move(*Fixed));
    else
      add("give each row of " + Array + " to a whole warp: its lanes share " +
              Name + " in steps of 32" +
              (Loop.Trips == Walk::Sum
                   ? ", and combine " + inQuotes(Loop.Total) +
                         " with __shfl_down_sync"
                   : ""),
          Change::IdealRequests, {{Change::WarpForThread}});
  }

  void addParallelLoop(const Walk &Loop, const std::string &Name) {
    if (Loop.Trips == Walk::None)
      add("let " + Library->Library.str() + " run " + Name +
          " in parallel, so that neighbouring threads take neighbouring "
          "elements of " +
          Array);
    else if (Loop.Trips == Walk::Sum && C.Kind == Fault::OwnRow)
      add("give each row of " + Array +
              (Library->Library == "Kokkos"
                   ? " to a team of a TeamPolicy, and make " + Name +
                         " a parallel_reduce over a TeamThreadRange"
                   : " to a whole warp, as a segmented reduction does"),
          Change::IdealRequests, {{Change::WarpForThread}});
  }

  void adviseOnStruct() {
    const Element &Whole = *C.Struct;
    std::string Type =
        inQuotes(Whole.Type.getAsString(A.ast().getPrintingPolicy()));
    bool AllUsed = llvm::all_of(Whole.Fields, std::mem_fn(&Field::Used));
    Given.Cause = AllUsed ? "each " + Type + " is moved one field at a time"
                          : "each access wants only a part of each " + Type +
                                ", and fetches the rest too";
    if (std::optional<Way> Aligned =
            alignmentFor(A, *W.Run, W.Site, Whole.Type))
      Given.Ways.push_back(std::move(*Aligned));
    addVector();
    addTile();
    std::string Used = listUsed(Whole.Fields);
    addLayout("keep " + Used + " of " + Array +
              (StringRef(Used).contains(" and ") ? " in arrays of their own"
                                                 : " in an array of its own"));
  }

  const Case &C;
  const Waste &W;
  Analysis &A;
  const std::vector<const Waste *> Alike;
  const std::string Array = inQuotes(W.region().Name);
  const LibraryLaunch *const Library = libraryOf(W);
  /// It is indexed through an operator, as a Kokkos View or an accessor is.
  const bool IsView =
      isa<CXXOperatorCallExpr>(W.source().Node) &&
      cast<Expr>(W.source().Node)->isLValue() &&
      !cast<CXXOperatorCallExpr>(W.source().Node)->isAssignmentOp();
  Advice Given;
};

} // namespace

std::string listUsed(ArrayRef<Field> Fields) {
  SmallVector<std::string> Names;
  for (const Field &F : Fields)
    if (std::string Name = inQuotes(StringRef(F.Name).split('[').first);
        F.Used && !F.Name.empty() && !llvm::is_contained(Names, Name))
      Names.push_back(Name);
  constexpr size_t Most = 6; // More would not be read in a one-line message.
  SmallVector<std::string> Shown(ArrayRef(Names).take_front(Most));
  if (Names.size() > Most)
    Shown.push_back(std::to_string(Names.size() - Most) + " more");
  if (Shown.size() < 2)
    return Shown.empty() ? "one field" : Shown[0];
  std::string Last = Shown.pop_back_val();
  return llvm::join(Shown, ", ") + " and " + Last;
}

std::map<std::string, Advice> adviseOnGlobalArrays(ArrayRef<Waste> All) {
  std::map<std::string, Case> Cases;
  for (const Waste &W : All)
    if (auto [It, New] = Cases.try_emplace(W.region().Name); New) {
      Case &C = It->second;
      C.Lead = foremost(All, [&](const Waste &Other) {
        return Other.region().Name == W.region().Name;
      });
      C.Kind = faultOf(*C.Lead, C);
    }
  std::map<std::string, Advice> Given;
  for (const auto &[Name, C] : Cases) {
    std::vector<const Waste *> Alike;
    for (const Waste &W : All)
      if (W.Run == C.Lead->Run && !W.Judged.ByData &&
          Cases.at(W.region().Name).isLike(C))
        Alike.push_back(&W);
    Given[Name] = Adviser(C, std::move(Alike)).run();
  }
  return Given;
}

} // namespace warplint
