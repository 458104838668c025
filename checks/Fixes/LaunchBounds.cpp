#include "checks/Fixes/LaunchBounds.h"

#include "Hardware/Limits.h"
#include "Launches/Launches.h"
#include "checks/Fixes/Libraries.h"
#include "checks/Fixes/OtherBuilds.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace warplint {

using Launches = std::vector<LaunchCall>;

ArrayRef<const Expr *> configurationOf(const CUDAKernelCallExpr *Launch) {
  constexpr unsigned Parts = 4;
  const CallExpr *Config = Launch->getConfig();
  if (!Config || Config->getNumArgs() < Parts)
    return {};
  // In what may be device code, such as a lambda, Clang puts two more in front.
  return ArrayRef(Config->getArgs(), Config->getNumArgs()).take_back(Parts);
}

/// The local pointer that \p User gives a kernel's address to, if it does.
static const VarDecl *receiverOf(const Stmt *User) {
  if (const auto *Declares = dyn_cast_if_present<DeclStmt>(User))
    return Declares->isSingleDecl()
               ? dyn_cast<VarDecl>(Declares->getSingleDecl())
               : nullptr;
  const auto *Assigns = dyn_cast_if_present<BinaryOperator>(User);
  const auto *Name = Assigns && Assigns->getOpcode() == BO_Assign
                         ? dyn_cast<DeclRefExpr>(Assigns->getLHS())
                         : nullptr;
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

static bool isComparison(const Stmt *User) {
  const auto *Test = dyn_cast_if_present<BinaryOperator>(User);
  return Test && Test->isEqualityOp();
}

/// The launches that a mention of a kernel may lead to; nothing if its address
/// gets out of sight.
static std::optional<Launches> launchesFrom(const Mention &M, Bounds &Host,
                                            const ProjectText &Text) {
  if (!M.In || !M.In->hasBody())
    return std::nullopt;
  if (const auto *Launch = dyn_cast_if_present<CUDAKernelCallExpr>(M.Call))
    return Launches{{Launch, M.In}};
  const Expr *Address = M.Name;
  const Stmt *User = Host.bodyOf(M.In).userOf(Address);
  if (isa_and_present<UnaryOperator>(User)) {
    Address = cast<Expr>(User);
    User = Host.bodyOf(M.In).userOf(Address);
  }
  const FunctionDecl *In = M.In;
  const VarDecl *Pointer = receiverOf(User);
  if (isComparison(User))
    return Launches();
  if (const auto *Call = dyn_cast_if_present<CallExpr>(User)) {
    const FunctionDecl *F = Call->getDirectCallee();
    StringRef Name = F && F->getIdentifier() ? F->getName() : "";
    if (Name == "cudaFuncSetCacheConfig" || Name == "cudaFuncGetAttributes" ||
        Name.starts_with("cudaOccupancy"))
      return Launches();
    In = F && !isInLibrary(F) ? F->getDefinition() : nullptr;
    if (!In || !In->getBody() || isa<CXXMethodDecl>(In))
      return std::nullopt;
    for (auto [Parameter, Argument] :
         llvm::zip(In->parameters(), Call->arguments()))
      if (Argument->IgnoreParenImpCasts() == Address)
        Pointer = Parameter;
  }

  const Body &Code = Host.bodyOf(In);
  if (!Pointer || !Code.writesTo(Pointer) ||
      Text.isNamedConditionally(Pointer, In->getSourceRange()))
    return std::nullopt;
  Launches Found;
  for (const DeclRefExpr *Use : Code.usesOf(Pointer)) {
    User = Code.userOf(Use);
    if (isComparison(User))
      continue;
    const auto *Launch = dyn_cast_if_present<CUDAKernelCallExpr>(User);
    if (Launch && Launch->getCallee()->IgnoreParenImpCasts() == Use)
      Found.push_back({Launch, In});
    else if (!isa_and_present<BinaryOperator>(User) ||
             receiverOf(User) != Pointer ||
             isa_and_present<Expr, DeclStmt>(Code.parentOf(User)))
      return std::nullopt;
  }
  return Found;
}

std::optional<Launches> findLaunches(const FunctionDecl *Kernel,
                                     const Mentions &Uses, Bounds &Host) {
  if (!Uses.areAllKnown(Kernel))
    return std::nullopt;
  Launches All;
  for (const Mention &M : Uses.to(Kernel)) {
    std::optional<Launches> Found = launchesFrom(M, Host, Uses.Text);
    if (!Found)
      return std::nullopt;
    llvm::append_range(All, *Found);
  }
  return All;
}

LaunchBounds boundLaunches(const FunctionDecl *Kernel, const Mentions &Uses) {
  unsigned Threads =
      std::min(launchBound(Kernel).value_or(MaxBlockThreads), MaxBlockThreads);
  const BlockBounds AnyBlock{
      {1, 1, 1}, {Threads, Threads, std::min(Threads, MaxBlockDepth)}};
  LaunchBounds Unknown{{AnyBlock}, std::nullopt};
  LaunchBounds Known{{}, 0};
  Bounds Host(Kernel->getASTContext(), Uses);
  Host.Block = {{1, 1, 1}, {MaxBlockThreads, MaxBlockThreads, MaxBlockDepth}};
  // Of one argument, and of all that gave it its value.
  auto Varies = [&](const Expr *Argument) {
    Host.Consulted.insert(Argument);
    return llvm::any_of(std::exchange(Host.Consulted, {}), [&](const Expr *E) {
      return variesByBuild(Uses.Text, E, Kernel);
    });
  };
  for (auto [Launch, In] :
       findLaunches(Kernel, Uses, Host).value_or(Launches())) {
    ArrayRef<const Expr *> Config = configurationOf(Launch);
    if (Config.empty() || Uses.Text.mayVary({Launch->getBeginLoc(),
                                             Launch->getConfig()->getEndLoc()},
                                            Launch->getBeginLoc()))
      return Unknown;
    BlockBounds Block = AnyBlock;
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Range Along = Host.ofAxis(Config[1], Axis, In);
      // A launch outside the hardware's limits runs no thread.
      Block.Most[Axis] = std::clamp<uint64_t>(
          Along.getUnsignedMax().getLimitedValue(), 1, AnyBlock.Most[Axis]);
      Block.Least[Axis] = std::clamp<uint64_t>(
          Along.getUnsignedMin().getLimitedValue(), 1, Block.Most[Axis]);
    }
    Known.Blocks.insert(Varies(Config[1]) ? AnyBlock : Block);

    uint64_t Bytes = Host.of(Config[2], In).getUnsignedMax().getLimitedValue();
    if (Varies(Config[2]) || Bytes > MaxStaticSharedBytes)
      Known.DynamicShared.reset();
    else if (Known.DynamicShared)
      Known.DynamicShared = std::max<int64_t>(*Known.DynamicShared, Bytes);
  }
  return Known.Blocks.empty() ? Unknown : Known;
}

bool knowsAllInstantiations(const FunctionDecl *F, const Mentions &Uses) {
  // A template that calls it has as many instantiations to give as it has
  // itself.
  llvm::SetVector<const FunctionDecl *> Callers;
  Callers.insert(F);
  for (size_t I = 0; I < Callers.size(); ++I) {
    if (!Callers[I]->isTemplateInstantiation())
      continue;
    if (!Uses.areAllKnown(Callers[I]))
      return false;
    for (const Mention &M : Uses.to(Callers[I])) {
      if (variesByBuild(Uses.Text, M.Call ? M.Call : M.Name, F))
        return false;
      if (M.In)
        Callers.insert(M.In);
    }
  }
  return true;
}

} // namespace warplint
