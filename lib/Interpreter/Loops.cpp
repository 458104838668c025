#include "Interpreter/Loops.h"

#include "Interpreter/Forecast.h"
#include "Interpreter/Induction.h"
#include "Interpreter/Unrolling.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {
namespace {

/// Trips to run, and to assume, when data decides.
constexpr unsigned DataTrips = 2, AssumedTrips = 8;
/// A loop with no end in sight gets enough trips to shift a 64-bit word out.
constexpr unsigned MostTrips = 64;
/// The compiler unrolls a body of fewer steps than SmallBody, by MergedTrips or
/// more, and merges the accesses of those trips. So they are run together.
constexpr unsigned SmallBody = 150, MergedTrips = 4;
/// A loop that cannot be run whole anyway gets this part of a loop's budget.
constexpr unsigned LongLoopShare = 4;
/// The stretches into which the later trips are cut, to sample each.
constexpr unsigned MostStretches = 8;

struct LoopParts {
  const Expr *Condition = nullptr;
  const Stmt *Body = nullptr;
  const Expr *Increment = nullptr;
  const Stmt *BeforeCondition = nullptr, *BeforeBody = nullptr;
  bool TestsFirst = true;
};

/// A place in the trace, from which on events can be weighted.
struct TraceMark {
  explicit TraceMark(const Trace &T)
      : Step(T.Steps.size()), Fork(T.Forks.size()),
        Local(T.LocalAccesses.size()), Costly(T.Costly.size()),
        Issued(T.Issued) {}
  size_t Step, Fork, Local, Costly;
  Work Issued;
};

template <class Fn>
void forEachEventSince(Trace &T, const TraceMark &M, Fn Do) {
  llvm::for_each(llvm::drop_begin(T.Steps, std::min(M.Step, T.Steps.size())),
                 Do);
  llvm::for_each(llvm::drop_begin(T.Forks, M.Fork), Do);
  llvm::for_each(llvm::drop_begin(T.LocalAccesses, M.Local), Do);
  llvm::for_each(llvm::drop_begin(T.Costly, M.Costly), Do);
}

/// Lets the \p Trips trips that ran \p Since stand for \p Times as many.
void weigh(Trace &T, const TraceMark &Since, unsigned Trips, double Times) {
  T.Repeats.push_back(
      {uint32_t(Since.Step), uint32_t(T.Steps.size()), Trips, Times});
  forEachEventSince(T, Since, [&](auto &Event) {
    Event.Weight = std::min(Event.Weight * Times, Work::MostCounted);
  });
  T.Issued.add(Times - 1, Since.Issued, T.Issued);
}

/// Whether the events since \p Since show that trips differ in more than where
/// they are. A limit on an unknown size is no such difference.
bool tripsDiffer(const Trace &T, const TraceMark &Since) {
  return llvm::any_of(llvm::drop_begin(T.Steps, Since.Step),
                      [](const Step &S) {
                        return S.What == Step::Access && !S.Address.erratic() &&
                               ((S.Address.Spread | S.Reached.Guard) &
                                unknown::Trip);
                      }) ||
         llvm::any_of(llvm::drop_begin(T.Forks, Since.Fork), [](const Fork &F) {
           return !F.Trips && F.Moves && F.EndStep > F.FirstStep &&
                  (F.DependsOn & unknown::Trip) &&
                  !(F.DependsOn & (unknown::Assumed | unknown::Erratic));
         });
}

/// One execution of a loop.
class LoopRunner {
public:
  LoopRunner(Evaluator &Eval, const Stmt *Loop, const LoopParts &Parts,
             bool Rolled)
      : Eval(Eval), M(Eval.M), Loop(Loop), Parts(Parts),
        Unroll(Eval, Parts.Condition, Parts.Increment, Rolled) {}

  void run() {
    LoopRun Run{Once || M.ToolkitCall ? 0 : M.Log.siteOf(Loop), M.LoopSite};
    Sinks OuterEffects = std::exchange(M.Log.Effects, 0);
    {
      llvm::SaveAndRestore Inner(M.Innermost, &Exit);
      llvm::SaveAndRestore Deeper(M.LoopDepth, M.LoopDepth + !Once);
      llvm::SaveAndRestore Within(M.LoopSite, Run.Site ? Run.Site : M.LoopSite);
      M.Left.Broke = M.Left.Continued = 0;
      for (; M.Active && test() && goesOn(); ++Exit.Trip)
        runTrip();
      if (IsCut)
        standForTheRest();
      Unroll.leave();
    }
    finish(Run);
    M.Log.Effects |= OuterEffects;
  }

private:
  /// Evaluates the condition, and keeps the lanes that pass it.
  bool test() {
    unsigned Trip = Exit.Trip;
    if (!Parts.Condition || !(Trip || Parts.TestsFirst))
      return true;
    Eval.run(Parts.BeforeCondition);
    SmallVector<Comparison, 2> Compared;
    Value Test;
    {
      llvm::SaveAndRestore<SmallVectorImpl<Comparison> *> Watch(M.Compared,
                                                                &Compared);
      Test = Eval.truthOf(Parts.Condition);
    }
    M.Out.Flow.use(Test.Origin);
    Tests.DependsOn |= Test.DependsOn;
    Tests.Spread |= Test.Spread;
    Tests.Grain |= Test.Grain;
    M.Reached.Guard |= Test.Spread & (unknown::Erratic | unknown::Sampled);
    Mask Go = Test.truth() & M.Active, Unsure = Test.Unsure & M.Active;
    if (Test.erratic() || llvm::any_of(Compared, [](const Comparison &C) {
          return C.first.Opaque || C.second.Opaque;
        })) {
      Go |= Unsure;
      IsCut = Unsure && Trip >= DataTrips;
    } else if (!Go && (!Trip || (IsForced && Trip < DataTrips)) &&
               !M.Changed.Literal) {
      // The stand-ins would not enter the loop, but other values may.
      Go = Unsure;
      M.Reached.Hypothetical = IsForced = true;

    } else if (Go && Go != M.Active) {
      HasSplit = true;
      M.Reached.Guard |= Test.DependsOn & unknown::Assumed;
    }
    M.Out.BranchesOnThread |= (Test.DependsOn & unknown::Thread) && !Unsure;
    M.Reached.OwnRange = Test.DependsOn & unknown::Thread;
    Done |= M.Active & ~Go;
    M.Active = Go;
    IsCut &= Go != 0;
    if (Go)
      End.observe(Compared, firstLane(Go));
    return Go;
  }

  unsigned stepsUsed() const { return M.Steps - StepsBefore; }
  bool hasSmallBody() const {
    return M.Where.Rules.HasWarps && stepsUsed() < Exit.Trip * SmallBody;
  }

  /// Decides whether to run the next trip, and whether as the general one.
  bool goesOn() {
    const SideRules &Rules = M.Where.Rules;
    unsigned Trip = Exit.Trip;
    if (!Trip)
      return true;
    if (General && !Holds)
      Holds = General->verify();
    size_t Discovered = M.Where.discoveries();
    if (std::exchange(Discoveries, Discovered) != Discovered && !General &&
        !IsCut && Trip < MostTrips && M.Steps <= M.Limits.SoftSteps)
      return true;
    std::optional<double> Rest = End.remaining(firstLane(M.Active));
    bool Long = Rest && Trip + *Rest > Rules.WholeTrips;
    bool Idle = M.Where.progress() == ProgressBefore;
    bool Enough = Trip >= Rules.FirstTrips;
    bool Merging = hasSmallBody() && M.Steps < M.Limits.HardSteps &&
                   (Trip < MergedTrips || !std::has_single_bit(Trip));
    bool Spent = M.Steps > M.Limits.SoftSteps;
    bool Costly = stepsUsed() > M.Limits.LoopSteps / (Idle ? Rules.IdleLoopShare
                                                      : Long ? LongLoopShare
                                                             : 1);
    IsCut |= (Enough && Long && End.confirmed()) ||
             (Enough && End.stalled() && Tests.DependsOn) ||
             Trip >= MostTrips ||
             (!Rest && Trip >= DataTrips &&
              (Exit.EarlyBreak.Spread & unknown::Erratic)) ||
             (!Merging && (Costly || Spent));
    if (General || !Rest || Idle)
      return !IsCut;

    // One more trip is worth its cost, unless it would go unmerged.
    bool OneMore = IsCut && !Spent && !hasSmallBody();
    if (OneMore || (Long && End.confirmed() && Trip + 1 == Rules.FirstTrips)) {
      LaterTrips = M.Where.laterTripsOf(Loop);
      General.emplace(M, Scope, Trip, LaterTrips);
      GeneralTrip.emplace(M.Out);
      IsCut = false;
    }
    return !IsCut;
  }

  void runTrip() {
    Unroll.beginTrip(Tests);
    forEachLane(M.Active, [&](unsigned Lane) { ++Trips[Lane]; });
    Objects::Scope Locals = Eval.Lifetimes.openScope();
    Path InTrip = M.Reached;
    Mask Entry = M.Active;
    Store::Scope Body = M.Locals.open();
    Eval.run(Parts.BeforeBody);
    Eval.run(Parts.Body);
    M.Active |= std::exchange(M.Left.Continued, 0);
    M.Unknown.applyDoubt(Body, std::exchange(Exit.EarlyContinue, {}));
    M.Locals.close(Body);
    if (M.Active != Entry || Exit.EarlyBreak.DependsOn || mayHaveLeft())
      inheritConditions(InTrip, M.Reached);
    M.Reached = InTrip;
    if (M.Active && Parts.Increment) {
      Eval.evaluate(Parts.Increment);
      Unroll.countTrip();
    }
    Eval.Lifetimes.closeScope(Locals);
    if (!Exit.Trip)
      AfterFirstTrip = M.Out.Issued;
  }

  /// Whether lanes may have gone past the loop's end, by return or goto.
  bool mayHaveLeft() const {
    return M.Left.Returned != LeftBefore.Returned ||
           M.Left.Jumped != LeftBefore.Jumped ||
           M.Current->EarlyReturn.DependsOn != ReturnDoubt ||
           M.Current->EarlyJump.DependsOn;
  }

  /// Accounts for the trips that are not run.
  void standForTheRest() {
    std::array<double, WarpSize> Rest{}, All = Trips;
    forEachLane(M.Active, [&](unsigned Lane) {
      std::optional<double> Foreseen = End.remaining(Lane);
      M.Out.GuessesWork |= !Foreseen;
      Rest[Lane] = Foreseen.value_or(AssumedTrips - DataTrips);
      All[Lane] += Rest[Lane];
    });
    if (!sampleLaterTrips(Rest)) {
      Work Issued = M.Out.Issued;
      weigh(M.Out, Start, Exit.Trip, std::ranges::max(All) / Exit.Trip);
      // The first trip also computes what the compiler hoists out of the loop.
      if (Exit.Trip > 1) {
        M.Out.Issued = Issued;
        M.Out.Issued.add((std::ranges::max(All) - Exit.Trip) / (Exit.Trip - 1),
                         AfterFirstTrip, Issued);
      }
    }
    Trips = All;
    M.Unrun.keepInputsAlive(Parts.Body, M.Log.Effects | sink::LaterTrips);
  }

  /// Runs trips from the middle of each stretch of the \p Rest, if they differ
  /// and the budget allows.
  bool sampleLaterTrips(const std::array<double, WarpSize> &Rest) {
    if (!General || !M.Where.Rules.HasWarps || M.Steps > M.Limits.SoftSteps ||
        !tripsDiffer(M.Out, *GeneralTrip))
      return false;
    int64_t Count = std::ranges::max(Rest), At = 0;
    int64_t Group = hasSmallBody() ? MergedTrips : 1;
    int64_t Affordable =
        int64_t(M.Limits.LoopSteps) * Exit.Trip / (Group * stepsUsed());
    int64_t Stretches = std::min<int64_t>(
        {MostStretches, std::max<int64_t>(Affordable, 1), Count / Group});
    if (!Stretches)
      return false;

    // The general trip has covered every arm, so these take only their own.
    llvm::SaveAndRestore Literal(M.Changed.Literal, true);
    llvm::SaveAndRestore Lanes(M.Active);
    llvm::SaveAndRestore Exits(M.Left);
    Store::Scope Before = M.Locals.open();
    for (int64_t Stretch = 0; Stretch < Stretches && M.Active; ++Stretch) {
      // Every other sample is one group later, lest all have the same parity.
      int64_t Middle = (2 * Stretch + 1) * Count / (2 * Stretches) / Group;
      int64_t First =
          std::max(At, Group * std::min(Middle - (Middle + Stretch) % 2,
                                        Count / Group - 1));
      General->skip(First - At);
      M.Log.mark(Step::Boundary);
      TraceMark Sample(M.Out);
      for (At = First; At < First + Group; ++At) {
        forEachLane(M.Active, [&](unsigned Lane) {
          M.Active &= At < Rest[Lane] ? AllLanes : ~laneBit(Lane);
        });
        if (M.Active)
          runTrip();
      }
      weigh(M.Out, Sample, Group, double(Count) / Stretches / Group);
    }
    M.Locals.rollBack(Before);
    M.Locals.close(Before);
    return true;
  }

  /// What the trips that were not run may have changed is lost.
  void loseTrackOfVariables(Doubt &After) {
    Value Lost = M.Unknown.lost(
        Gap::Budget, "a loop that sets its address is too long to follow");
    Doubt Wholly{Lost.DependsOn, Lost.Spread, Lost.Origin};
    After.DependsOn |= unknown::Lost;
    After.Spread |= HasSplit && !Tests.erratic() ? Lost.Spread : 0;
    After.Origin = M.Out.Flow.link(NodeKind::Carry, After.Origin, Lost.Origin);
    llvm::SmallSetVector<uint32_t, 4> Arrays;
    for (Store::Change &C : M.Locals.changesSince(Scope)) {
      if (M.Locals.find(C.Region)->IsIndexed)
        Arrays.insert(C.Region);
      // Lanes that only moved together keep their distances.
      bool Drifts = Holds.value_or(false)
                        ? (C.New->Spread & unknown::Trip) != 0
                        : C.Old && !C.New->parallelTo(*C.Old, Entry.Active);
      if (Drifts && !C.New->erratic()) {
        M.Unknown.applyDoubt(*C.New, Wholly);
        M.Locals.put(C.Region, C.Offset, C.Bytes, *C.New);
      }
    }
    for (uint32_t Array : Arrays)
      M.Mem.doubtObject(Array, {Lost.DependsOn, 0, Lost.Origin});
    doubtUntakenArms(Wholly);
  }

  /// With no general trip, a later one may take an arm that these did not.
  void doubtUntakenArms(const Doubt &D) {
    if (General)
      return;
    auto &Untaken = M.Unrun.Untaken;
    llvm::DenseSet<const Stmt *> Seen;
    for (auto [S, ByThread] : llvm::drop_begin(Untaken, UntakenBefore))
      if (Seen.insert(S).second)
        M.Unrun.doubtWrites(S, D);
    Untaken.resize(UntakenBefore);
  }

  /// The loop as a fork between the lanes that run longest and the rest.
  Fork tally(double Work) const {
    Fork Tally = Entry;
    Tally.Trips = std::ranges::max(Trips);
    Tally.Work = Work;
    Tally.WorkingArms = 1;
    Tally.ByData = (Tests.Spread | Exit.EarlyBreak.Spread) & unknown::Erratic;
    Tally.Moves = Exit.EarlyBreak.DependsOn;
    Mask Slowest = 0;
    forEachLane(Entry.Active, [&](unsigned Lane) {
      Tally.LaneWork += Tally.Trips ? Work * Trips[Lane] / Tally.Trips : 0;
      Slowest |= Trips[Lane] == Tally.Trips ? laneBit(Lane) : 0;
    });
    Tally.Arms = {Slowest, Entry.Active & ~Slowest};
    llvm::erase(Tally.Arms, 0);
    return Tally;
  }

  void finish(LoopRun &Run) {
    for (const Stmt *Part : {Parts.BeforeBody, Parts.Body,
                             static_cast<const Stmt *>(Parts.Increment)})
      if (!Exit.Trip && Tests.DependsOn)
        M.Unrun.passOver(Part);
      else if (!Exit.Trip)
        M.Unrun.leaveOut(Part);
    if (Exit.Trip)
      M.Where.weighLaunches(
          LaunchesBefore,
          (Tests.DependsOn & ~LaterTrips & (unknown::Assumed | unknown::Erratic)
               ? 1
               : std::ranges::max(Trips)) /
              Exit.Trip);
    bool Proved = Holds.value_or(false);
    // Here or in another run, there are trips that were not looked at.
    bool HasMore =
        !Once && (IsCut || !Tests.stays() || Exit.EarlyBreak.DependsOn);
    Unknowns Unseen =
        Proved && !(Tests.Spread & unknown::Sampled) ? 0 : unknown::Elsewhere;
    if (HasMore)
      forEachEventSince(M.Out, Start, [&](auto &Event) {
        Event.Reached.Estimated = true;
        Event.Reached.Guard |= Unseen;
      });

    Path Outside = Entry.Reached;
    if (mayHaveLeft()) {
      M.Log.Effects |= sink::Output;
      Outside.Guard |= M.Reached.Guard & unknown::Sampled;
      // The lanes that were no longer in the loop go on without the others.
      bool MayPart = HasSplit && M.Left.Unsure != LeftBefore.Unsure;
      Outside.Guard |= M.Reached.Guard || MayPart ? unknown::Elsewhere : 0;
      Outside.Estimated |= M.Reached.Estimated;
    } else {
      M.Left.Unsure = LeftBefore.Unsure;
    }
    if (HasMore && M.Facts.usesOf(Loop).MayLeave) {
      Outside.Guard |= Unseen;
      Outside.Estimated = true;
    }

    Doubt After = Exit.EarlyBreak;
    After.add(Tests);
    if (Run.Site) {
      After.Origin = Run.Result = M.Out.Flow.add({});
      Run.Effects = M.Log.Effects;
      Run.Work = M.Out.Issued.total() - Start.Issued.total();
      M.Out.Loops.push_back(Run);
    }
    if (IsCut)
      loseTrackOfVariables(After);
    else if (Exit.Trip && !Tests.stays() && (Tests.DependsOn & unknown::Block))
      doubtUntakenArms(After);
    M.Unknown.applyDoubt(Scope, After);
    M.Locals.close(Scope);
    M.Out.Consulted |= Tests.DependsOn;
    M.Active |= Done | M.Left.Broke;
    M.Left.Broke = LeftBefore.Broke;
    M.Left.Continued = LeftBefore.Continued;
    M.Reached = Outside;
    llvm::SaveAndRestore Inner(M.Innermost, &Exit); // A return is no departure.
    M.Log.fork(Loop, tally(M.Out.Issued.total() - Start.Issued.total()), Tests);
  }

  Evaluator &Eval;
  Machine &M;
  const Stmt *Loop;
  const LoopParts &Parts;
  Unrolling Unroll;

  // How things stood before the loop.
  const Fork Entry = M.Forks.begin();
  const TraceMark Start{M.Out};
  const Store::Scope Scope = M.Locals.open();
  const Exits LeftBefore = M.Left;
  const Unknowns ReturnDoubt = M.Current->EarlyReturn.DependsOn;
  const unsigned StepsBefore = M.Steps;
  const size_t ProgressBefore = M.Where.progress();
  const size_t LaunchesBefore = M.Where.launches();
  const size_t UntakenBefore = M.Unrun.Untaken.size();

  /// `do { } while (0)` is no loop.
  const bool Once = !Parts.TestsFirst && M.Facts.folded(Parts.Condition) == 0;

  Breakable Exit;
  Forecast End;
  Work AfterFirstTrip;
  Value Tests;   ///< Gathers what all the tests depended on.
  Mask Done = 0; ///< The lanes that have failed one.
  std::array<double, WarpSize> Trips{};
  bool IsCut = false, IsForced = false, HasSplit = false;
  size_t Discoveries = M.Where.discoveries(); ///< Before the last trip.
  Unknowns LaterTrips = 0; ///< What stands for the count of the general trip.
  std::optional<Induction> General;
  std::optional<TraceMark> GeneralTrip;
  std::optional<bool> Holds; ///< The induction, once its trip has run.
};

} // namespace

void runLoop(Evaluator &Eval, const Stmt *Loop, bool Rolled) {
  Objects::Scope Locals = Eval.Lifetimes.openScope();
  LoopParts Parts;
  if (const auto *For = dyn_cast<ForStmt>(Loop)) {
    Eval.run(For->getInit());
    Parts = {For->getCond(), For->getBody(), For->getInc(),
             For->getConditionVariableDeclStmt()};
  } else if (const auto *While = dyn_cast<WhileStmt>(Loop)) {
    Parts = {While->getCond(), While->getBody(), nullptr,
             While->getConditionVariableDeclStmt()};
  } else if (const auto *Do = dyn_cast<DoStmt>(Loop)) {
    Parts = {
        .Condition = Do->getCond(), .Body = Do->getBody(), .TestsFirst = false};
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(Loop)) {
    for (const Stmt *Part : std::initializer_list<const Stmt *>{
             Range->getInit(), Range->getRangeStmt(), Range->getBeginStmt(),
             Range->getEndStmt()})
      Eval.run(Part);
    Parts = {Range->getCond(), Range->getBody(), Range->getInc(), nullptr,
             Range->getLoopVarStmt()};
  } else {
    return Eval.run(Loop);
  }
  LoopRunner(Eval, Loop, Parts, Rolled).run();
  Eval.Lifetimes.closeScope(Locals);
}

} // namespace warplint
