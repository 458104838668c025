#include "Interpreter/Tracer.h"

#include "Hardware/Memory.h"
#include "Interpreter/Side.h"

using namespace clang;

namespace warplint {

void Tracer::reset() {
  // The two large tables keep their room from run to run.
  Trace &Out = M.Out;
  Out.Steps.clear();
  Out.Flow.clear();
  Out = {.Steps = std::move(Out.Steps), .Flow = std::move(Out.Flow)};
  Effects = Writes = 0;
}

uint32_t Tracer::siteOf(const Stmt *Source, uint32_t Region, Operation Op) {
  if (!Source)
    Source = M.Statement ? M.Statement : M.Current->Function->getBody();
  const auto *Call = dyn_cast<CallExpr>(Source);
  bool InToolkit = M.ToolkitCall || (Call && !Call->isGLValue());
  const Stmt *Node = M.ToolkitCall ? M.ToolkitCall : Source;
  return M.Names.Sites.number({Node, M.Chain, Region, unsigned(Op)}, [&] {
    return SourceSite{Node, M.Statement, M.Chain, Region, Op, InToolkit};
  });
}

NodeId Tracer::gap(Gap Why, const Twine &Reason) {
  return M.Out.Flow.add(
      {.Kind = NodeKind::Gap, .Gap = M.Names.numberGap(Why, Reason)});
}

void Tracer::mark(Step::Kind What, uint32_t Condition) {
  std::vector<Step> &Steps = M.Out.Steps;
  if (What == Step::Leave && Steps.back().What == Step::Enter)
    Steps.pop_back();
  else
    Steps.push_back({.What = What, .Condition = Condition});
}

void Tracer::barrier(BarrierKind Waiting, const Stmt *Source) {
  ++Writes;
  M.Out.Steps.push_back({.What = Step::Barrier,
                         .Waiting = Waiting,
                         .Site = Source ? siteOf(Source) : 0,
                         .Loop = M.LoopSite,
                         .Active = M.Active,
                         .Reached = M.Reached});
}

void Tracer::unplaced(const Stmt *Source, Operation Op, NodeId Why) {
  if (M.Active)
    M.Out.Steps.push_back({.What = Step::Unplaced,
                           .Op = Op,
                           .Site = siteOf(Source, 0, Op),
                           .Active = M.Active,
                           .Address = {.Origin = Why}});
}

void Tracer::unplacedIn(Space Where, const Stmt *Source, Operation Op,
                        const Value &Address) {
  if (Where == Space::Constant) {
    llvm::SmallDenseSet<int64_t, WarpSize> Words;
    forEachLane(Address.Deltas ? M.Active : 1,
                [&](unsigned Lane) { Words.insert(Address.at(Lane)); });
    // At a constant address, it is the operand of another instruction.
    issue(InstructionClass::Constant, Address.DependsOn ? Words.size() : 0);
    // One word for all lanes is the ideal.
    if (Address.erratic() || !Address.uniformAmong(M.Active))
      unplaced(Source, Op,
               gap(Gap::NotModelled,
                   "lanes that read different constants are not counted"));
    return;
  }
  // The reason for which the pointer was lost comes first, if there is one.
  NodeId Untraced =
      gap(Gap::NotModelled,
          Address.Region && !Store::holds(Address)
              ? "a pointer that is held in shared memory may lead anywhere"
              : "a pointer could not be traced to its array");
  unplaced(Source, Op,
           M.Out.Flow.link(NodeKind::Function, Address.Origin, Untraced));
}

void Tracer::rearrange(Step &S) {
  const Placement &Placed = *M.Changed.Placed;
  Value &Address = S.Address;
  M.Math.fill(Address, [&, Plain = Address](unsigned Lane) {
    return Placed.of(Plain.at(Lane));
  });
  // The compiler cannot see that neighbours stay together under a swizzle.
  Address.KnownBits = std::min<int>(
      Address.KnownBits, Placed.GapBytes
                             ? std::countr_zero(uint64_t(Placed.GapBytes))
                             : Address.TypedBits);
  // A shift, a logical operation and a new address, unless an access just
  // before has had the same index.
  constexpr unsigned SwizzleInstructions = 3, StepsRemembered = 8;
  if (!Placed.GapBytes && !S.Part &&
      llvm::none_of(llvm::ArrayRef(M.Out.Steps).take_back(StepsRemembered),
                    [&](const Step &Earlier) {
                      return Earlier.Shared &&
                             Earlier.Address.sameLanes(Address, S.Active);
                    }))
    issue(InstructionClass::Index, SwizzleInstructions);
}

NodeId Tracer::access(const Stmt *Source, Operation Op, const Value &Address,
                      const Leaf &L, bool AsWritten) {
  if (!M.Active)
    return 0;
  Space Where = M.spaceOf(Address);
  if (Where != Space::Global && Where != Space::Shared) {
    unplacedIn(Where, Source, Op, Address);
    return 0;
  }
  const Region &R = M.Names.Regions[Address.Region];
  Step S{.Op = Op,
         .Bytes = L.Bytes,
         .Shared = Where == Space::Shared,
         .Unaliased = R.Unaliased,
         .AsWritten = AsWritten,
         .Real = L.Type.Real,
         .InVariable = R.IsVariable,
         .Site = siteOf(Source, Address.Region, Op),
         .Part = L.Offset,
         .Loop = M.LoopSite,
         .Active = M.Active,
         .Loaded = Op == Operation::Load ? M.Out.Flow.add({}) : 0,
         .Reached = M.Reached,
         .Address = Address};
  if (Mask Real = M.Active & ~M.Reached.Supposed)
    S.Active = Real;
  else
    S.Reached.Hypothetical = true;
  if (M.Changed.Placed && R.Declaration == M.Changed.Rearranged)
    rearrange(S);
  // The array's own alignment holds as far as the index is known to keep it.
  S.Address.TypedBits = std::max<unsigned>(
      Address.TypedBits, std::min<unsigned>(S.Address.KnownBits, R.AlignLog2));
  if (AsWritten)
    haveEffect(Address);
  M.Out.Steps.push_back(S);
  M.Out.Consulted |= Address.DependsOn;
  issue(InstructionClass::Memory, 1);
  Writes += Op != Operation::Load;
  return S.Loaded;
}

void Tracer::fork(const Stmt *Source, Fork Tally, const Value &Condition) {
  if (M.ToolkitCall || !Condition.DependsOn || !M.Where.Rules.HasWarps)
    return;
  Tally.Site = siteOf(Source);
  Tally.DependsOn = Condition.DependsOn;
  Tally.Condition = Condition.Origin;
  Tally.Moves |= !Condition.stays();
  Tally.InLoop = M.LoopDepth > 0;
  Mask Returned = Tally.Active & ~M.Active & M.Left.Returned;
  if (M.Active && Returned && !M.Innermost) {
    Tally.FirstArmReturns = Tally.Arms.size() == 2 && Tally.Arms[0] == Returned;
    M.Current->Departures.push_back(
        {M.Out.Forks.size(), M.Out.Issued.total(), M.Active});
  }
  M.Out.Forks.push_back(std::move(Tally));
}

void Tracer::feed(const Value &V, Sinks Where) {
  M.Out.Flow.use(V.Origin, Where);
  Effects |= Where;
}

void Tracer::haveEffect(const Value &Inputs) {
  feed(Inputs, sink::Output);
  if (M.spaceOf(Inputs) == Space::Shared)
    M.Out.Escaped.push_back(Inputs.Region);
}

} // namespace warplint
