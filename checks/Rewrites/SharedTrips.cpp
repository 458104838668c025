// Gives the row that a thread walks to a warp, or its column to a few lanes.
// These all run the code before and between the kernel's loops, share the trips
// of each loop, and leave the code after the last one to the first lane.
#include "checks/Fixes/LaunchText.h"
#include "checks/Fixes/OutsideLaunches.h"
#include "checks/Rewrites/Rewrites.h"
#include "checks/Rewrites/Totals.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace warplint {
namespace {

struct SharedLoop : CountedLoop {
  std::vector<Total> Totals;
  std::vector<MemoryUse> Uses;
  bool Stores = false; ///< Each trip writes elements of its own.
};

struct WiderLaunches {
  std::vector<DraftEdit> Edits;
  bool KeepsBlocks;
};

/// Gives each thread of all launches \p Lanes lanes. Blocks of whole warps
/// stay, and others are replaced if a guard idles the threads that this adds.
std::optional<WiderLaunches> widenLaunches(Analysis &A, const Kernel &K,
                                           unsigned Lanes) {
  LaunchCalls &Sites = LaunchCalls::of(A, K.Definition);
  OutsideLaunches Outside(A, K);
  if (!Sites.areKnown())
    return std::nullopt;
  WiderLaunches Wider{.KeepsBlocks =
                          Sites.haveWholeWarps() && Outside.haveWholeWarps()};
  auto TakesNewBlock = [&](const Launch *L) {
    return Lanes == WarpSize &&
           launchBound(L->Kernel).value_or(MaxBlockThreads) >=
               volume(*InWarpsOfTheirOwn.Block) * Lanes &&
           idlesPastGrid(A.facts(), *L, 0);
  };
  Relaunch Wanted =
      Wider.KeepsBlocks ? Relaunch{.Times = Lanes} : InWarpsOfTheirOwn;
  if (!rewriteLaunches(Sites, Wanted, nullptr, Wider.Edits) ||
      !Outside.rewrite(Wanted, nullptr, Wider.Edits) ||
      !(Wider.KeepsBlocks || llvm::all_of(K.Launches, TakesNewBlock)))
    return std::nullopt;
  return Wider;
}

class TripSharer {
public:
  /// \p Lanes take the place of each thread.
  TripSharer(Rewriter &R, const Kernel &K, unsigned Lanes)
      : R(R), K(K), Lanes(Lanes) {}

  /// \p Node lies in one of the loops.
  bool run(const Stmt *Node, const std::string &Array) {
    if (Whole.Cooperates || Whole.IsOpaque ||
        llvm::any_of(Whole.Uses,
                     [](const MemoryUse &Use) {
                       return Use.Array->hasAttr<CUDASharedAttr>();
                     }) ||
        !findRow() || !findLoops(R.loopAround(Node)) ||
        !lanesCanShareTheRest() || !editLaunches())
      return false;
    R.Edit.replace(Thread, "threadIdx.x / " + Count);
    R.Edit.replace(Width, "(blockDim.x / " + Count + ")");
    describe(Array);
    return llvm::all_of(Loops, [&](SharedLoop &Loop) { return edit(Loop); });
  }

private:
  /// All that a thread knows of its place along x is one sum, its row.
  bool findRow() {
    const Expr *Row = nullptr;
    SmallVector<const Expr *> Indices;
    walk(R.Function->getBody(), [&](const Stmt *S) {
      const auto *E = dyn_cast<Expr>(S);
      if (!Row && isa<BinaryOperator>(S) && R.isPlaceInGrid(E))
        Row = E;
      BuiltinIndex Index = E ? builtinIndexIn(E) : BuiltinIndex();
      if (Index.Axis == 'x')
        Indices.push_back(E);
      if (Index == ThreadX)
        Thread = E;
      else if (Index == BuiltinIndex{"blockDim", 'x'})
        Width = E;
      return !Index;
    });
    return Row && Indices.size() == 3 &&
           llvm::all_of(Indices,
                        [&](const Expr *E) { return R.Code.isWithin(E, Row); });
  }

  /// All outer loops must stand beside \p One, and be shared: more warps would
  /// each run any other in full.
  bool findLoops(const Stmt *One) {
    bool AreShared = true;
    walk(R.Function->getBody(), [&](const Stmt *S) {
      if (!isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S))
        return true;
      std::optional<CountedLoop> Loop = R.counted(S);
      AreShared = AreShared && Loop && !Loop->Step && InMemory.empty() &&
                  (S == One ||
                   (R.blockOf(S) && One && R.blockOf(S) == R.blockOf(One))) &&
                  read(Loops.emplace_back(*Loop));
      return false;
    });
    return AreShared && llvm::any_of(Loops, [&](const SharedLoop &Loop) {
             return Loop.For == One;
           });
  }

  /// Whether the lanes that share \p Loop would be near each other at \p Use.
  bool staysCoalesced(const MemoryUse &Use, const CountedLoop &Loop) const {
    Rewriter::Movement Moves = R.movementOf(Use.Place, Loop.Counter);
    return Moves <= Rewriter::Movement::ByOne ||
           (Moves == Rewriter::Movement::ByFactor && Lanes < WarpSize &&
            !R.isUniform(
                Use.Place, isThreadX,
                [&](const Stmt *Part) {
                  return namedBy(Part) == Loop.Counter;
                }));
  }

  /// A loop gathers totals, and stores either to one of them or to new
  /// elements.
  bool read(SharedLoop &Loop) {
    Effects Trip = R.effectsOf(Loop.For->getBody()),
            Own = R.effectsOf(Loop.For);
    auto Totals = totalsOf(R, Loop, Trip.Carried.getArrayRef());
    if (!Trip.isPlain() || !Totals ||
        !llvm::all_of(Own.Uses, [&](const MemoryUse &Use) {
          return staysCoalesced(Use, Loop);
        }))
      return false;
    Loop.Totals = std::move(*Totals);
    Loop.Uses = Own.Uses;
    const auto Store = llvm::find_if(Own.Uses, std::mem_fn(&MemoryUse::Writes));
    if (Store == Own.Uses.end())
      return !Loop.Totals.empty() && !R.after(Loop.For).empty();
    Loop.Stores = R.tripsAreApart(Loop, Own);
    if (Loop.Stores)
      return llvm::none_of(Own.Uses, std::mem_fn(&MemoryUse::IsAtomic));

    const Expr *Place = Store->Place;
    for (const MemoryUse &Use : Own.Uses)
      if (Use.Writes || R.mayMeet(Use, *Store)) {
        if (!R.isSame(Use.Place, Place) || !R.isSummedInto(Use.Place))
          return false;
        InMemory.push_back(Use.Place);
      }
    Zeroed = R.assignmentBefore(Loop.For, Place);
    return R.isFixedIn(Place, Loop.For) && R.canShuffle(Place->getType()) &&
           (Zeroed
                ? Zeroed->getOpcode() == BO_Assign && isZero(Zeroed->getRHS())
                : R.runsInEveryTrip(Place, Loop));
  }

  /// Null if \p S lies in none.
  const SharedLoop *loopOf(const Stmt *S) const {
    const auto *Found = llvm::find_if(Loops, [&](const SharedLoop &Loop) {
      return R.Code.isWithin(S, Loop.For) ||
             (isa<AttributedStmt>(S) && R.Code.parentOf(Loop.For) == S);
    });
    return Found == Loops.end() ? nullptr : Found;
  }

  /// The code before the last loop has no effect, and knows no counter. The
  /// loops' block ends the kernel.
  bool lanesCanShareTheRest() const {
    bool Can = llvm::all_of(Loops, [&](const SharedLoop &Loop) {
      return llvm::all_of(R.Code.usesOf(Loop.Counter), [&](const Expr *Use) {
        const SharedLoop *Own = loopOf(Use);
        return Own && Own->Counter == Loop.Counter &&
               !R.Code.isWithin(Use, Own->Start);
      });
    });
    auto HasNoEffect = [&](const Stmt *S) {
      Effects Own = R.effectsOf(S);
      return S == Zeroed || loopOf(S) || (!Own.writesMemory() && !Own.Prints);
    };
    const Stmt *Last = Loops.back().For;
    for (const Stmt *S = Last, *Parent; (Parent = R.Code.parentOf(S));
         S = Parent)
      if (const auto *If = dyn_cast<IfStmt>(Parent))
        Can &= S == If->getThen() && !If->getElse() && !If->getInit() &&
               !If->getConditionVariable() && HasNoEffect(If->getCond());
      else if (isa<CompoundStmt>(Parent))
        Can &= llvm::all_of(R.before(S), HasNoEffect) &&
               (R.after(S).empty() || Parent == R.blockOf(Last));
      else
        Can &= isa<AttributedStmt>(Parent);
    return Can;
  }

  bool editLaunches() {
    const std::optional<WiderLaunches> &Wider =
        madeOnce(R.A, std::pair(&K, Lanes),
                 [&] { return widenLaunches(R.A, K, Lanes); });
    if (Wider) {
      R.LaunchEdits = Wider->Edits;
      KeepsBlocks = Wider->KeepsBlocks;
    }
    return Wider.has_value();
  }

  std::string nameFor(const std::string &Wanted) {
    auto [Known, IsNew] = Names.try_emplace(Wanted);
    if (IsNew)
      Known->second = R.newName(Wanted, Loops.front().For);
    return Known->second;
  }

  bool clash(ArrayRef<MemoryUse> Some, ArrayRef<MemoryUse> Others) const {
    return llvm::any_of(Some, [&](const MemoryUse &One) {
      return llvm::any_of(Others, [&](const MemoryUse &Two) {
        return (One.Writes || Two.Writes) && R.mayMeet(One, Two);
      });
    });
  }

  /// One thread's accesses were in order. Where a loop's stores may meet those
  /// of other lanes, a barrier must keep them so.
  Surroundings barriersAround(const SharedLoop &Loop,
                              const std::string &Mask) const {
    std::vector<MemoryUse> Earlier, Later;
    for (const MemoryUse &Use : Whole.Uses) {
      bool IsLater = llvm::any_of(R.after(Loop.For), [&](const Stmt *S) {
        return R.Code.isWithin(Use.Place, S);
      });
      const SharedLoop *In = loopOf(Use.Place);
      if (In != &Loop && !(IsLater && In))
        (IsLater ? Later : Earlier).push_back(Use);
    }
    bool FollowsStores = llvm::any_of(ArrayRef(Loops.begin(), &Loop),
                                      std::mem_fn(&SharedLoop::Stores));
    std::string Barrier =
        "__syncwarp(" + (Lanes == WarpSize ? "" : Mask) + ");\n";
    Surroundings New;
    if ((Loop.Stores || FollowsStores) && clash(Earlier, Loop.Uses))
      New.Before = Barrier;
    if (Loop.Stores && (clash(Loop.Uses, Later) || clash(Earlier, Later)))
      New.After = Barrier;
    return New;
  }

  bool edit(SharedLoop &Loop) {
    std::string Lane = nameFor("lane"), Finish, Entered;
    std::string Mask = Lanes == WarpSize ? "~0u" : nameFor("group");
    Surroundings New = barriersAround(Loop, Mask);
    if (&Loop == &Loops.front()) {
      if (Lanes < WarpSize)
        New.Before = "const unsigned " + Mask + " = " +
                     std::to_string((1U << Lanes) - 1) +
                     "u << (threadIdx.x % 32 - " + Lane + ");\n" + New.Before;
      New.Before = "const int " + Lane + " = threadIdx.x % " + Count + ";\n" +
                   New.Before;
    }
    bool IsLast = &Loop == &Loops.back();
    if (IsLast && !InMemory.empty()) {
      const Expr *Place = InMemory.front();
      std::optional<std::string> Entry = Zeroed ? "" : R.entryCondition(Loop);
      if (!Entry)
        return false;
      std::string Sum = Loop.Totals.emplace_back(nameFor("sum")).Name;
      std::string Declared =
          R.typeName(R.arrayOf(Place), Place->getType()) + " " + Sum;
      if (Zeroed)
        R.Edit.replace(Zeroed->getLHS(), Declared);
      else
        New.Before += Declared + " = 0;\n";
      for (const Expr *Own : InMemory)
        R.Edit.replace(Own, Sum);
      Entered = *Entry;
      Finish = R.Edit.text(Place) + (Zeroed ? " = " : " += ") + Sum + ";\n";
    }
    if (!Loop.Totals.empty())
      New.After += combinedTotals(Loop.Totals, Lanes, Mask,
                                  std::bind_front(&TripSharer::nameFor, this));
    if (IsLast && !R.after(Loop.For).empty())
      New.After += "if (" + Lane + " != 0) return;\n" +
                   (Entered.empty() ? "" : "if (" + Entered + ") ") + Finish;
    else if (!Finish.empty())
      New.After += "if (" + Lane + " == 0" + (Entered.empty() ? "" : " && ") +
                   Entered + ")\n\t" + Finish;

    R.Edit.replace(Loop.Start, isZero(Loop.Start)
                                   ? Lane
                                   : R.Edit.operand(Loop.Start) + " + " + Lane);
    R.Edit.replace(Loop.For->getInc(),
                   Loop.Counter->getNameAsString() + " += " + Count);
    if (!New.Before.empty() || !New.After.empty())
      R.Edit.surround(Loop.For, New);
    return true;
  }

  void describe(const std::string &Array) {
    R.Description =
        (Lanes == WarpSize ? "give each row of " + inQuotes(Array) +
                                 " to a whole warp: its lanes share "
                           : "give each column of " + inQuotes(Array) + " to " +
                                 Count + " neighbouring lanes: they share ") +
        (Loops.size() > 1
             ? "its loops"
             : "the loop over " + inQuotes(Loops[0].Counter->getName())) +
        " in steps of " + Count +
        (KeepsBlocks ? ", in a grid " + Count + " times as large"
                     : ", in blocks of whole warps");
    bool Sums = !InMemory.empty();
    for (const SharedLoop &Loop : Loops)
      Sums |= llvm::any_of(Loop.Totals, std::mem_fn(&Total::isSum));
    R.Assumption =
        Sums ? "the sum may be added up, and so rounded, in another order"
             : "its different pointers never overlap";
    if (Sums && llvm::any_of(Loops, std::mem_fn(&SharedLoop::Stores)))
      R.Assumption += ", and that its different pointers never overlap";
    if (!KeepsBlocks)
      R.Assumption += ", and that threads past the end of the data do nothing";
  }

  Rewriter &R;
  const Kernel &K;
  const unsigned Lanes;
  const std::string Count = std::to_string(Lanes);
  const Effects Whole = R.effectsOf(R.Function->getBody());
  const Expr *Thread = nullptr, *Width = nullptr; ///< The row's two factors.
  SmallVector<SharedLoop, 1> Loops;
  /// The uses of an element that the last loop adds to, and what sets it to
  /// zero.
  SmallVector<const Expr *> InMemory;
  const BinaryOperator *Zeroed = nullptr;
  bool KeepsBlocks = true;
  llvm::StringMap<std::string> Names; ///< Of the new variables.
};

/// \p Price gives nothing for a launch that the change does not suit.
std::optional<Way>
shareTrips(Analysis &A, const Kernel &K, const Profile &P, uint32_t Site,
           unsigned Lanes,
           llvm::function_ref<std::optional<Payoff>(const Profile &)> Price) {
  std::optional<Payoff> Worth;
  for (const Profile &Each : K.Profiles) {
    std::optional<Payoff> Here = Price(Each);
    if (!Here)
      return std::nullopt;
    Worth = Worth ? Worth->with(*Here) : *Here;
  }
  if (!Worth || !Worth->pays(A.settings()))
    return std::nullopt;
  const std::string &Array = P.Names->Regions[P.Names->Sites[Site].Region].Name;
  std::optional<Way> Made =
      rewriteKernel(A, P, Site, [&](Rewriter &R, const Stmt *Node) {
        return TripSharer(R, K, Lanes).run(Node, Array);
      });
  if (Made)
    Made->Worth = Worth;
  return Made;
}

} // namespace

std::optional<Way> giveRowsToWarps(Analysis &A, const Kernel &K,
                                   const Profile &P, uint32_t Site) {
  return shareTrips(A, K, P, Site, WarpSize, [&](const Profile &Each) {
    const Workload &Load = launchCostOf(A, Each).Load;
    Remedy Changes{{Change::WarpForThread}};
    for (const Stream &S : Load.Streams)
      if (S.Loop && !S.ByData)
        Changes.insert({Change::IdealRequests, S.Site});
    return Load.WalkTrips < WarpSize ? std::nullopt
                                     : payoffOf(A, Each, Changes);
  });
}

std::optional<Way> giveColumnsToLanes(Analysis &A, const Kernel &K,
                                      const LaunchCost &Cost) {
  // As many lanes as leave each row of a request a whole sector.
  unsigned Bytes = sizeof(double);
  const Stream *Column = nullptr;
  for (const Stream &S : Cost.Load.Streams)
    if (S.Loop && S.In == MemoryKind::Global && S.IdealSectors > S.Requests) {
      Bytes = std::min<unsigned>(Bytes, S.Bytes);
      if (!Column || S.Sectors > Column->Sectors)
        Column = &S;
    }
  unsigned Lanes = WarpSize * std::bit_floor(Bytes) / SectorBytes;
  if (!Column || Lanes < 2)
    return std::nullopt;
  return shareTrips(
      A, K, *Cost.Run, Column->Site, Lanes,
      [&](const Profile &Each) -> std::optional<Payoff> {
        // In a grid that fills the GPU, the scattered rows would only cost.
        auto IsSmall = [&](const Launch *L) {
          const Configuration &C = L->in(World::Round);
          return L->Dead ||
                 (!C.GridAssumed && volume(C.Grid) <= Cost.Load.Blocks);
        };
        if (!llvm::all_of(K.Launches, IsSmall) ||
            launchCostOf(A, Each).Load.WalkTrips < WarpSize)
          return std::nullopt;
        return payoffAsLaunched(A, Each, {{Change::Spread, Lanes}});
      });
}

} // namespace warplint
