// Launches more blocks of a kernel that is nothing but a grid-stride loop, and
// so computes the same in any grid.
#include "checks/Fixes/LaunchText.h"
#include "checks/Fixes/OutsideLaunches.h"
#include "checks/Rewrites/Rewriter.h"
#include "checks/Rewrites/Rewrites.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {

static bool isGridStrideLoop(Rewriter &R, const Stmt *S) {
  if (const auto *Attributed = dyn_cast<AttributedStmt>(S))
    S = Attributed->getSubStmt();
  std::optional<CountedLoop> Loop = R.counted(S);
  if (!Loop || !Loop->Step || !R.isPlaceInGrid(Loop->Start) ||
      !R.isTimesBlock(Loop->Step, "gridDim"))
    return false;
  Effects Trip = R.effectsOf(Loop->For->getBody());
  auto KnowsOnlyCounter = [&](const Stmt *Part) {
    return R.isUniform(
        Part, [](BuiltinIndex) { return true; },
        [&](const Stmt *Node) { return namedBy(Node) == Loop->Counter; });
  };
  return Trip.isPlain() && Trip.Carried.empty() &&
         KnowsOnlyCounter(Loop->For->getCond()) &&
         KnowsOnlyCounter(Loop->For->getBody()) &&
         llvm::none_of(Trip.Uses,
                       [](const MemoryUse &Use) {
                         return Use.Array->hasAttr<CUDASharedAttr>();
                       }) &&
         R.tripsAreApart(*Loop, R.effectsOf(R.Function->getBody()));
}

/// Of the launch that \p Cost is about. Those in other files go together.
static bool scaleLaunch(Analysis &A, const Kernel &K, const LaunchCost &Cost,
                        unsigned Times, std::vector<DraftEdit> &Edits) {
  const Shape &Grid = Cost.Start.in(Cost.In).Grid;
  bool IsOutside = isInAnotherFile(Cost.Start);
  // The same text may launch other grids, which are large enough already.
  if (volume(Grid) != Grid[0] || llvm::any_of(K.Launches, [&](const Launch *L) {
        return (IsOutside ? isInAnotherFile(*L)
                          : L->Call->getBeginLoc() ==
                                Cost.Start.Call->getBeginLoc()) &&
               (L->in(Cost.In).Grid != Grid || L->in(Cost.In).GridAssumed);
      }))
    return false;
  if (IsOutside)
    return OutsideLaunches(A, K).rewrite({.Times = Times}, nullptr, Edits);
  LaunchCalls &Sites = LaunchCalls::of(A, K.Definition);
  const LaunchCall *Site = llvm::find_if(
      Sites.all(), [&](auto &Each) { return Each.Call == Cost.Start.Call; });
  return Site != Sites.all().end() && scaleGrid(Sites, *Site, Times, Edits);
}

std::optional<Way> enlargeGrid(Analysis &A, const Kernel &K,
                               const LaunchCost &Cost, unsigned Times) {
  const Shape &Grid = Cost.Start.in(Cost.In).Grid;
  const FunctionDecl *F = Cost.Start.Kernel;
  std::optional<Way> Made =
      rewrite(A, F, F->getBody(), [&](Rewriter &R, const Stmt *S) {
        const auto *Block = cast<CompoundStmt>(S);
        R.Description = "launch " + std::to_string(Times * Grid[0]) +
                        " blocks, which share the trips of the loop in " +
                        inQuotes(K.Name);
        R.Assumption = "its different pointers never overlap";
        return !Block->body_empty() &&
               isGridStrideLoop(R, Block->body_back()) &&
               llvm::all_of(llvm::drop_end(Block->body()),
                            [&](const Stmt *Earlier) {
                              Effects Own = R.effectsOf(Earlier);
                              return Own.isPlain() && !Own.writesMemory();
                            }) &&
               scaleLaunch(A, K, Cost, Times, R.LaunchEdits);
      });
  if (Made)
    Made->Worth = payoffAsLaunched(A, *Cost.Run, {{Change::Spread, Times}});
  return Made;
}

} // namespace warplint
