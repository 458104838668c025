#include "Launches/HostRun.h"

#include "Hardware/Memory.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace warplint {

/// Host loops mostly repeat a launch, so few of their trips are run. A program
/// has one main() to a kernel's many warps, so it may take longer.
HostRun::HostRun(AstFacts &Facts, Legend &Names)
    : HostRun(Facts, Names,
              {.WholeTrips = 8, .FirstTrips = 3, .HasWarps = false},
              {.LoopSteps = 8000, .SoftSteps = 100000, .HardSteps = 400000}) {}

HostRun::HostRun(AstFacts &Facts, Legend &Names, SideRules Rules,
                 Budget Allowed)
    : Side(Rules), M(Facts, Names, *this), Allowed(Allowed) {}

std::vector<Sighting> HostRun::run(const FunctionDecl *Root, World W,
                                   Unknowns Pin, int64_t To) {
  M.reset({.Here = W, .Limits = Allowed, .Active = laneBit(0)});
  M.Unknown.Pinned = Pin;
  M.Unknown.PinnedValue = To;
  Occurrences.clear();
  Views.clear();
  start(Root);
  return std::exchange(Seen, {});
}

void HostRun::weighLaunches(size_t Earlier, double Times) {
  for (Sighting &S : llvm::drop_begin(Seen, Earlier))
    S.Times *= Times;
}

const FunctionDecl *HostRun::kernelAt(const Expr *E) {
  const Decl *D = nullptr;
  if (const auto *Name = dyn_cast<OverloadExpr>(E->IgnoreParenImpCasts())) {
    if (Name->getNumDecls() == 1)
      D = (*Name->decls_begin())->getUnderlyingDecl()->getAsFunction();
  } else if (Value Pointer = Eval.valueOf(E); !Store::holds(Pointer)) {
    D = M.Names.Regions[Pointer.Region].Declaration;
  }
  const auto *F = dyn_cast_if_present<FunctionDecl>(D);
  if (!F || !isKernel(F))
    return nullptr;
  return F->getDefinition() ? F->getDefinition() : F;
}

std::array<Value, 3> HostRun::dimensionsAt(const Value &Address) {
  std::array<Value, 3> Axes;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Axes[Axis] = M.Mem.loadLeaf(nullptr, Address, {4 * Axis, 4, UnsignedType});
  return Axes;
}

std::array<Value, 3> HostRun::dimensions(const Expr *E) {
  Value V = Eval.valueOf(E);
  if (M.layoutOf(E->getType()).Aggregate)
    return dimensionsAt(V);
  return {V.Real ? M.Unknown.derived({}, IntType, E) : V, Value::constant(1),
          Value::constant(1)};
}

static bool isSmallReal(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && (Class->getName().starts_with("__half") ||
                   Class->getName().starts_with("__nv_"));
}

/// Pointers are left out: each is an array of its own to the kernel.
void HostRun::addArgument(Configuration &To, unsigned Parameter,
                          const Value &Address, QualType T) {
  const Object *O = M.Locals.find(Address.Region);
  for (const Leaf &L : M.layoutOf(T).Leaves) {
    if (!O || (M.layoutOf(T).Aggregate &&
               O->overlapping(Address.Base + L.Offset, L.Bytes).empty()))
      continue;
    Value V = M.Mem.loadLeaf(nullptr, Address, L);
    if (L.Pointer) {
      To.HasUnalignedPointer |= M.Here == World::Round && V.at(0) % SectorBytes;
      continue;
    }
    bool Assumed = V.DependsOn & OpenOnHost;
    // An unknown half is left out as any unknown real is, though it is held as
    // an integer. It leaves the launch fixed.
    if (Assumed && Rules.FollowsOneRun && isSmallReal(T))
      continue;
    if (!V.Opaque && !V.Region &&
        !(V.DependsOn & (unknown::Erratic | unknown::Elsewhere)) &&
        !(Assumed && !V.Real && V.at(0) < 0))
      To.Arguments.push_back(
          {Parameter, L.Offset, L.Bytes, V.at(0), V.Real, Assumed});
  }
}

std::optional<Value> HostRun::intercept(const CallExpr *E) {
  LaunchForm Form = launchForm(E);
  if (Form == LaunchForm::None)
    return std::nullopt;
  Value Result = M.Unknown.derived({}, IntType, E);

  Sighting S;
  const FunctionDecl *Kernel = nullptr;
  std::array<Value, 3> Grid, Block;
  Value Shared;
  ArrayRef<const Expr *> Arguments(E->getArgs(), E->getNumArgs());
  if (Form == LaunchForm::Chevrons || Form == LaunchForm::ArgumentArray) {
    bool Chevrons = Form == LaunchForm::Chevrons;
    const CallExpr *Setup =
        Chevrons ? cast<CUDAKernelCallExpr>(E)->getConfig() : E;
    // In a lambda, which may be device code, Clang calls cudaLaunchDevice,
    // whose grid comes third.
    const FunctionDecl *Configure = Setup ? Setup->getDirectCallee() : nullptr;
    unsigned GridAt = !Chevrons ? 1
                      : Configure && Configure->getName() == "cudaLaunchDevice"
                          ? 2
                          : 0;
    if (!Setup || Setup->getNumArgs() < GridAt + 2)
      return Result;
    Kernel = kernelAt(Chevrons ? E->getCallee() : E->getArg(0));
    Grid = dimensions(S.GridExpr = Setup->getArg(GridAt));
    Block = dimensions(S.BlockExpr = Setup->getArg(GridAt + 1));
    unsigned SharedAt = Chevrons ? GridAt + 2 : 4;
    Shared = SharedAt < Setup->getNumArgs()
                 ? Eval.valueOf(Setup->getArg(SharedAt))
                 : Value();
    if (!Chevrons)
      Arguments = Arguments.slice(3, 1);
  } else {
    // cudaLaunchConfig_t begins with gridDim, blockDim and dynamicSmemBytes.
    Value Config = Eval.valueOf(Arguments.consume_front());
    Kernel = kernelAt(Arguments.consume_front());
    Grid = dimensionsAt(Config);
    Block = dimensionsAt(Config.offsetBy(12));
    Shared = M.Mem.loadLeaf(nullptr, Config, {24, 8, AddressType});
  }

  if (Kernel && (Form == LaunchForm::ArgumentArray ||
                 Form == LaunchForm::ConfigAndArray)) {
    Value Pointers = Eval.valueOf(Arguments[0]);
    for (auto [I, P] : llvm::enumerate(Kernel->parameters()))
      addArgument(S.Config, I,
                  M.Mem.loadLeaf(nullptr, Pointers,
                                 {uint32_t(8 * I), 8, AddressType, true}),
                  P->getType());
  } else if (Kernel) {
    for (auto [I, A] :
         llvm::enumerate(Arguments.take_front(Kernel->getNumParams()))) {
      QualType T = Kernel->getParamDecl(I)->getType();
      Value V = Eval.valueOf(A);
      if (M.layoutOf(T).Aggregate != M.layoutOf(M.typeOf(A)).Aggregate ||
          T->isReferenceType())
        continue;
      addArgument(S.Config, I,
                  M.layoutOf(T).Aggregate
                      ? V
                      : M.Mem.temporary(M.Ops.convert(V, M.typeOf(A), T, A), T),
                  T);
    }
  }

  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    auto Extent = [](const Value &V) {
      return unsigned(std::clamp<int64_t>(V.at(0), 0, INT32_MAX));
    };
    S.Config.Grid[Axis] = std::max(1U, Extent(Grid[Axis]));
    S.Config.Block[Axis] = Extent(Block[Axis]);
    S.Config.GridAssumed |= (Grid[Axis].DependsOn & OpenOnHost) != 0;
    S.Config.FixedGridAxes[Axis] = !(Grid[Axis].DependsOn & OpenOnHost);
    S.BlockUnknowns |= Block[Axis].DependsOn & OpenOnHost;
    S.OpenAxes += (Block[Axis].DependsOn & OpenOnHost) != 0;
  }
  S.Config.BlockAssumed = S.OpenAxes;
  if (!(Shared.DependsOn & OpenOnHost) && !Shared.Real)
    S.Config.DynamicShared = Shared.at(0);
  see(std::move(S), E, Kernel);
  return Result;
}

void HostRun::see(Sighting S, const Expr *Call, const FunctionDecl *Kernel) {
  S.Shown = M.ToolkitCall ? M.ToolkitCall : Call;
  for (uint32_t Link = M.Chain; !M.Facts.namesKernel(S.Shown) && Link;
       Link = M.Names.Chains[Link].Outer)
    if (M.Facts.namesKernel(M.Names.Chains[Link].Call))
      S.Shown = M.Names.Chains[Link].Call;
  S.Hypothetical = M.Reached.Hypothetical;
  S.Key = {Call, Kernel, M.Chain, Occurrences[{Call, Kernel, M.Chain, 0}]++};
  Seen.push_back(std::move(S));
}

} // namespace warplint
