#include "Interpreter/Device/Device.h"

#include "Interpreter/Device/Assembly.h"
#include "Interpreter/Device/Functors.h"

#include "clang/AST/Stmt.h"

using namespace clang;

namespace warplint {

/// Loops of up to a warp's width are common, and are unrolled. Of a longer one
/// we run as many trips as the compiler would unroll, twice.
static constexpr SideRules OnDevice{
    .WholeTrips = 32, .FirstTrips = 8, .HasWarps = true};

Device::Device(AstFacts &Facts, Legend &Names)
    : Side(OnDevice), M(Facts, Names, *this) {}

const Trace &Device::runWarp(const Launch &L, World W, const WarpChoice &Choice,
                             const Overrides &Changes, const Budget &Allowed) {
  const Configuration &C = L.in(W);
  uint64_t Present = std::min<uint64_t>(
      volume(C.Block) - uint64_t(Choice.Warp) * WarpSize, WarpSize);
  // A run may show that a stand-in has to be a power of two.
  for (Unknowns Known = ~M.Names.PowersOfTwo; Known != M.Names.PowersOfTwo;) {
    Known = M.Names.PowersOfTwo;
    M.reset({.Here = W,
             .Limits = Allowed,
             .Changed = Changes,
             .Active = AllLanes >> (WarpSize - Present)});
    M.Unknown.PointerGrain = C.HasUnalignedPointer;
    Warp.place(C, Choice);
    Eval.runRoot(L.Kernel, C.Arguments, [&](ArrayRef<Value> Parameters) {
      if (L.ByLibrary)
        feedFunctor(M, Warp, *L.ByLibrary, Parameters);
    });
  }
  return M.Out;
}

WarpRun Device::runAndKeep(const Launch &L, World W, const WarpChoice &Choice,
                           const Overrides &Changes, const Budget &Allowed) {
  runWarp(L, W, Choice, Changes, Allowed);
  WarpRun Run{std::exchange(M.Out, {}), M.Steps,
              std::exchange(M.Unrun.Untaken, {}), M.Math.release()};
  // The next run is mostly as long.
  M.Out.Steps.reserve(Run.Made.Steps.size());
  M.Out.Flow.reserve(Run.Made.Flow.size());
  return Run;
}

std::optional<Value> Device::intercept(const CallExpr *E) {
  if (launchForm(E) == LaunchForm::None)
    return std::nullopt;
  for (const Expr *Argument : E->arguments())
    M.Log.haveEffect(Eval.valueOf(Argument));
  Value Lost = M.Unrun.giveUp(E, Gap::NotModelled,
                              "a launch from device code is not followed");
  M.Log.unplaced(E, Operation::None, Lost.Origin);
  return Lost;
}

void Device::runAssembly(const GCCAsmStmt *S) {
  auto [Parsed, New] = M.Facts.Assembly.try_emplace(S);
  if (New)
    Parsed->second = parsePtx(S->getAsmString());
  runPtx(Eval, Warp, S, Parsed->second);
}

Value Device::inputsOf(const Call &C, const CallEffects &Effects) {
  Value Inputs;
  for (const Value &V : Effects.Values)
    Inputs = M.Unknown.combine(Inputs, V);
  for (const CallEffects::Object &O : Effects.Read)
    Inputs =
        M.Unknown.combine(Inputs, M.Mem.summarize(O.Source, O.Address, O.Type));
  return C.Target.DiffersByThread ? M.Unknown.combine(Inputs, Warp.laneId())
                                  : Inputs;
}

void Device::overwrite(const CallEffects::Object &O, const Value &Inputs) {
  M.Mem.scramble(O.Source, O.Address, O.Type, Inputs);
}

std::optional<Value> Device::builtin(StringRef Vector,
                                     std::optional<unsigned> Axis) {
  std::optional<Threads::Vector> Which = Threads::vectorNamed(Vector);
  if (!Which)
    return std::nullopt;
  return Axis ? Warp.component(*Which, *Axis) : Warp.object(*Which);
}

bool Device::keepsFirstValue(const VarDecl *V) { return inConstantBank(V); }

std::optional<Space> Device::spaceOf(const VarDecl *V) {
  // A scalar, or a struct of parameters, is as good as an argument.
  bool InConstantBank = inConstantBank(V);
  if (!M.layoutOf(V->getType()).Aggregate ||
      (InConstantBank && V->getType()->isRecordType()))
    return std::nullopt;
  return InConstantBank ? Space::Constant : Space::Global;
}

Value Device::unknownObject(const Expr *E, const Value &Inputs) {
  Value Address = M.temporary();
  M.Mem.scramble(E, Address, M.typeOf(E), Inputs);
  return Address;
}

Value Device::loadFromNowhere(const Stmt *, const Value &Address,
                              const Leaf &L) {
  Value Lost = M.Unknown.lost(
      Gap::NotModelled, "a pointer could not be traced to its array", L.Type);
  Lost.Origin =
      M.Out.Flow.link(NodeKind::Function, Address.Origin, Lost.Origin);
  return Lost;
}

} // namespace warplint
