#include "checks/Fixes/IndexUses.h"

#include "Program/Library.h"
#include "Program/Syntax.h"
#include "checks/Fixes/BuiltinIndex.h"
#include "checks/Fixes/KernelCode.h"
#include "checks/Fixes/Libraries.h"
#include "checks/Fixes/Mentions.h"
#include "checks/Fixes/OtherBuilds.h"
#include "checks/Fixes/Sums.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {
namespace {

BuiltinIndex componentOf(const Expr *E) {
  return builtinIndexIn(E->IgnoreParenCasts());
}

/// The axis, if \p E is `Vector.c * blockDim.c` in either order.
char scaledAxis(const Expr *E, StringRef Vector) {
  const auto *Product = dyn_cast<BinaryOperator>(E->IgnoreParenCasts());
  if (!Product || Product->getOpcode() != BO_Mul)
    return 0;
  BuiltinIndex A = componentOf(Product->getLHS()),
               B = componentOf(Product->getRHS());
  if (A.Vector == "blockDim")
    std::swap(A, B);
  return A.Vector == Vector && B.Vector == "blockDim" && A.Axis == B.Axis
             ? A.Axis
             : 0;
}

/// How many components \p S uses up, as a place in the grid or as its size.
unsigned gridWideComponents(const Stmt *S) {
  const auto *E = dyn_cast<BinaryOperator>(S);
  if (!E)
    return 0;
  if (scaledAxis(E, "gridDim"))
    return 2;
  if (E->getOpcode() == BO_Add)
    for (auto [A, B] : {std::pair(E->getLHS(), E->getRHS()),
                        std::pair(E->getRHS(), E->getLHS())})
      if (BuiltinIndex Thread = componentOf(A);
          Thread.Vector == "threadIdx" &&
          Thread.Axis == scaledAxis(B, "blockIdx"))
        return 3;
  return 0;
}

/// The constant, if \p S is `blockIdx.c * constant + threadIdx.c` in any order.
std::optional<IndexUses::Constant> constantBlockIn(const Stmt *S,
                                                   const ASTContext &AST) {
  const auto *Sum = dyn_cast<BinaryOperator>(S);
  if (!Sum || Sum->getOpcode() != BO_Add)
    return std::nullopt;
  for (auto [A, B] : {std::pair(Sum->getLHS(), Sum->getRHS()),
                      std::pair(Sum->getRHS(), Sum->getLHS())}) {
    BuiltinIndex Thread = componentOf(A);
    const auto *Product = dyn_cast<BinaryOperator>(B->IgnoreParenCasts());
    if (Thread.Vector != "threadIdx" || !Product ||
        Product->getOpcode() != BO_Mul)
      continue;
    for (auto [Index, Size] : {std::pair(Product->getLHS(), Product->getRHS()),
                               std::pair(Product->getRHS(), Product->getLHS())})
      if (std::optional<int64_t> N = constantIn(Size, AST);
          N && componentOf(Index) == BuiltinIndex{"blockIdx", Thread.Axis} &&
          // blockDim must not change the type in which it is computed.
          Product->getType()->isSpecificBuiltinType(BuiltinType::UInt) &&
          editable(Size->getSourceRange(), AST))
        return {{Size, unsigned(Thread.Axis - 'x'), *N}};
  }
  return std::nullopt;
}

/// Whether no other kernel can run \p F.
bool servesOnly(const FunctionDecl *F, const Kernel &K, const Mentions &Uses,
                unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8; // It also ends a recursion.
  if (asWritten(F) == K.Definition)
    return true;
  if (isKernel(F) || isa<CXXMethodDecl>(F) || Depth > MaxDepth ||
      isCallableFromOtherFiles(F) || !Uses.areAllKnown(F))
    return false;
  SmallVector<const FunctionDecl *> Instances{F};
  if (const FunctionTemplateDecl *Template = F->getPrimaryTemplate())
    Instances.assign(Template->spec_begin(), Template->spec_end());
  return llvm::all_of(Instances, [&](const FunctionDecl *Instance) {
    return llvm::all_of(Uses.to(Instance), [&](const Mention &M) {
      return M.Call && M.In && servesOnly(M.In, K, Uses, Depth + 1);
    });
  });
}

/// Whether a call's result or effect may depend on which threads form a warp.
bool knowsWarps(const FunctionDecl *Called) {
  Callee Target = classify(Called);
  return (Target.How >= Treatment::Shuffle &&
          Target.How <= Treatment::WarpUniform) ||
         Target.How == Treatment::Group ||
         Target.How == Treatment::SpecialRegister ||
         Target.Name == "__syncwarp" || Target.Name.starts_with("__match") ||
         Target.Name.starts_with("__nvvm_") || Target.Name.contains("luster") ||
         isInNamespace(Called, "nvcuda") || !isPlatformFunction(Called);
}

} // namespace

IndexUses findIndexUses(Analysis &A, const Kernel &K) {
  const SourceManager &Sources = A.ast().getSourceManager();
  llvm::SetVector<const FunctionDecl *> Reached;
  bool KnowsWarps = false, Cooperates = false;
  for (const Profile &P : K.Profiles) {
    const KernelCode &Code = kernelCodeOf(A, P.Start.Kernel);
    Reached.insert_range(Code.Functions);
    KnowsWarps |= !Code.IsComplete;
    Cooperates |= !Code.Shared.empty();
    for (const FunctionDecl *Called : Code.LibraryCalls) {
      Cooperates |= classify(Called).How == Treatment::Barrier;
      KnowsWarps |= knowsWarps(Called);
    }
    if (KnowsWarps)
      return {};
  }

  std::map<SourceLocation, char> Axes;
  llvm::DenseSet<SourceLocation> Components, Vectors;
  llvm::DenseSet<const Stmt *> Counted;
  unsigned GridWide = 0, Read = 0;
  IndexUses Uses;
  auto IsOwn = [&](SourceLocation At) {
    return isWrittenInFile(At, A.ast()) &&
           llvm::any_of(Uses.Own, [&](SourceRange Body) {
             return Body.fullyContains(Sources.getSpellingLoc(At));
           });
  };
  for (const FunctionDecl *F : Reached)
    if (F->getBody() && servesOnly(F, K, Mentions::of(A)))
      Uses.Own.push_back(F->getBody()->getSourceRange());
  for (const FunctionDecl *F : Reached)
    forEachNodeOf(F, [&](const Stmt *S) {
      // Volatile accesses are how older code has a warp work in step.
      const auto *E = dyn_cast<Expr>(S);
      KnowsWarps |= isa<AsmStmt>(S) || (E && !E->getType().isNull() &&
                                        E->getType().isVolatileQualified());
      // Instantiations share the nodes that depend on no parameter.
      if (!isa<BinaryOperator, DeclRefExpr, PseudoObjectExpr,
               MSPropertyRefExpr>(S) ||
          (isa<DeclRefExpr>(S) && !isBuiltinVector(E)) ||
          !Counted.insert(S).second)
        return;
      GridWide += gridWideComponents(S);
      if (auto Size = constantBlockIn(S, A.ast());
          Size && IsOwn(cast<BinaryOperator>(S)->getOperatorLoc())) {
        Uses.Constants.push_back(*Size);
        GridWide += 2;
      }
      if (isa<DeclRefExpr>(S))
        Vectors.insert(E->getBeginLoc());
      const MSPropertyRefExpr *Property = builtinPropertyIn(S);
      if (!Property || (Property != S && !Counted.insert(Property).second))
        return;
      ++Read;
      Uses.CountsThreads |= builtinIndexIn(Property).Vector == "gridDim";
      Components.insert(Property->getBeginLoc());
      Axes[Property->getMemberLoc()] = builtinIndexIn(Property).Axis;
    });

  if (KnowsWarps || !llvm::all_of(Vectors, [&](SourceLocation L) {
        return Components.contains(L);
      }))
    return Uses;
  for (SourceLocation At : Components)
    Uses.Seen.insert(Sources.getSpellingLoc(At));
  Uses.AnyBlockServes = !Cooperates && GridWide == Read;
  for (char Axis : llvm::make_second_range(Axes))
    Uses.Reads[Axis - 'x'] = true;
  for (char Other : {'y', 'z'}) {
    auto &Edits = Uses.Swap[Other - 'x'];
    Edits.emplace();
    for (auto [At, Axis] : Axes) {
      if (Axis != 'x' && Axis != Other)
        continue;
      if (!IsOwn(At)) {
        Edits.reset();
        break;
      }
      SourceLocation Letter = Sources.getSpellingLoc(At);
      addEdit(DraftEdit{CharSourceRange::getCharRange(
                            Letter, Letter.getLocWithOffset(1)),
                        {Axis == 'x' ? Other : 'x'}},
              *Edits);
    }
  }
  return Uses;
}

bool mayHideIndexUses(Analysis &A, const Kernel &K, const IndexUses &Uses) {
  const ProjectText &Text = Mentions::of(A).Text;
  // As in an arm of `if constexpr` that no instantiation takes.
  for (StringRef Vector : {"threadIdx", "blockIdx", "blockDim", "gridDim"})
    for (SourceRange Body : Uses.Own)
      for (SourceLocation At : Text.spellingsIn(Vector, Body))
        if (!Uses.Seen.contains(At))
          return true;
  // These tie the kernel to the shape of its grid or block.
  for (const FunctionDecl *Declared : K.Definition->redecls()) {
    llvm::StringSet<> Words = Text.wordsBehind(Declared->getSourceRange());
    for (StringRef Attribute :
         {"__cluster_dims__", "cluster_dims", "__block_size__"})
      if (Words.contains(Attribute))
        return true;
  }
  return llvm::any_of(Uses.Constants,
                      [&](const IndexUses::Constant &Size) {
                        return variesByBuild(Text, Size.Operand, K.Definition);
                      }) ||
         llvm::any_of(K.Profiles, [&](const Profile &P) {
           const KernelCode &Code = kernelCodeOf(A, P.Start.Kernel);
           // What `if constexpr` hides was looked for above.
           return Code.mayHideStatements(Text, K.Definition) &&
                  (Text.isReadTwice(K.Definition->getLocation()) ||
                   Code.variesByBuild(Text, K.Definition));
         });
}

} // namespace warplint
