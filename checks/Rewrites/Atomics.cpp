// Combines the values of an atomicAdd before they go to global memory, in one
// or both of two steps:
//
// 1. The lanes of a whole warp add their floats with shuffles. The compiler
//    does so itself for integers.
// 2. The block adds to a copy in shared memory, and passes that on at the end.
#include "Hardware/Limits.h"
#include "checks/Fixes/KernelCode.h"
#include "checks/Fixes/LaunchBounds.h"
#include "checks/Fixes/Libraries.h"
#include "checks/Fixes/OtherBuilds.h"
#include "checks/Rewrites/Rewriter.h"
#include "checks/Rewrites/Rewrites.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace warplint {
namespace {

/// Even 32 blocks with a copy this large leave a multiprocessor room.
constexpr int64_t MaxCopyBytes = 4096;
/// Only a whole warp shuffles, so nearly all must be whole.
constexpr double MinLanesToShuffle = 0.95 * WarpSize;

bool isThreadIndex(BuiltinIndex Index) { return Index.Vector == "threadIdx"; }

class Combiner {
public:
  Combiner(Rewriter &R, const CallExpr *Call, const LaunchCost &Cost,
           const Stream &Updates)
      : R(R), Call(Call), Cost(Cost), Updates(Updates) {}

  /// What the edit does to the workload, if one is made.
  std::optional<Change::Kind> run() {
    Effects Whole = R.effectsOf(Block);
    const Expr *Address = Call->getArg(0);
    MemoryUse Own{Address, R.arrayOf(Address)};
    // The kernel may wait for the sum, or have been rewritten already.
    if (Whole.IsOpaque || llvm::any_of(Whole.Uses, [&](const MemoryUse &Use) {
          return Use.Place != Address && R.mayMeet(Use, Own);
        }))
      return std::nullopt;
    forEachNode(Block, [&](const Stmt *S) {
      const auto *F = dyn_cast_if_present<FunctionDecl>(namedBy(S));
      IsCombined |= F && F->getIdentifier() && F->getName() == "__activemask";
    });
    Type = R.typeName(Own.Array, Call->getType());
    LaunchBounds Launches = boundLaunches(R.Function, Mentions::of(R.A));
    IsFlat = llvm::all_of(Launches.Blocks, [](const BlockBounds &B) {
      return B.Most[1] == 1 && B.Most[2] == 1;
    });
    Rank = IsFlat ? "threadIdx.x" : R.newName("rank", Call);

    bool IsOneAddress = isCommon(Address);
    bool IsReal = Call->getType()->isRealFloatingType();
    bool Shuffles = IsOneAddress && IsReal && !IsCombined &&
                    Updates.Lanes >= MinLanesToShuffle * Updates.Requests;
    Base = Address;
    // In shared memory, lanes that add floats to one address retry in turn.
    bool Copies = (IsOneAddress ? Shuffles || !IsReal : findBins()) &&
                  reachesEnd(Whole) && hasRoom(Launches);
    if (!Shuffles && !Copies)
      return std::nullopt;

    std::string Copy =
        Copies ? R.newName(IsOneAddress ? "partial" : "bins", Call) : "";
    std::string Target = IsOneAddress ? "&" + Copy : Copy;
    if (Shuffles)
      shuffle(Copies ? Target : R.Edit.text(Address));
    else
      R.Edit.replace(Base, Target);
    Surroundings New;
    if (Copies)
      New = IsOneAddress ? copyOfScalar(Copy) : copyOfBins(Copy);
    if (!IsFlat)
      New.Before = "const int " + Rank +
                   " = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x "
                   "+ threadIdx.x;\n" +
                   New.Before;
    if (Copies && Guard) {
      R.Edit.remove(Guard);
      R.Edit.surround(R.after(Guard).front(), Block->body_back(),
                      {.Condition = negated(Guard->getCond())});
    }
    if (!New.Before.empty())
      R.Edit.surround(Block->body_front(), Block->body_back(), New);
    R.Description =
        (Copies ? "add up each block's values in shared memory"
                : "add up each warp's values with shuffles") +
        (", and update " + inQuotes(Own.Array->getName()) + " once a ") +
        (Copies ? "block" : "warp");
    R.Assumption = IsReal ? "the sum may be added up, and so rounded, in "
                            "another order"
                          : "nothing reads it while the kernel runs";
    if (MayBeNegative)
      R.Assumption += ", and that no index is negative";
    return Copies ? Change::CombineAtomics : Change::CombineInWarps;
  }

private:
  /// Whether all threads of a block have this pointer, all the time.
  bool isCommon(const Expr *Pointer) const {
    return R.isUniform(Pointer, isThreadIndex) &&
           R.effectsOf(Pointer).Uses.empty();
  }

  /// Whether the base is computed, in the kernel or at one of its launches.
  bool mayHaveOffset() const {
    const VarDecl *Named = asVariable(R.valueOf(Base->IgnoreParenImpCasts()));
    const auto *P = dyn_cast_if_present<ParmVarDecl>(Named);
    return !Named || (P && llvm::any_of(R.A.launches(), [&](const Launch &L) {
                        const auto *Site = dyn_cast<CUDAKernelCallExpr>(L.Call);
                        unsigned At = P->getFunctionScopeIndex();
                        return L.Kernel == R.Function && Site &&
                               At < Site->getNumArgs() &&
                               isa<BinaryOperator, UnaryOperator>(
                                   Site->getArg(At)->IgnoreParenCasts());
                      }));
  }

  /// Takes `&Base[i]` or `Base + i` apart, if the source bounds i.
  bool findBins() {
    const Expr *Address = Call->getArg(0)->IgnoreParenImpCasts(), *Index;
    const auto *Takes = dyn_cast<UnaryOperator>(Address);
    if (const auto *Element =
            Takes ? dyn_cast<ArraySubscriptExpr>(Takes->getSubExpr()) : nullptr)
      Base = Element->getLHS(), Index = Element->getRHS();
    else if (const BinaryOperator *Sum = asOperation(Address, BO_Add))
      Base = Sum->getLHS(), Index = Sum->getRHS();
    else
      return false;
    if (!Base->getType()->isPointerType() || !isCommon(Base))
      return false;
    Bounds Source(R.A.ast(), Mentions::of(R.A));
    Source.Block = {{1, 1, 1},
                    {MaxBlockThreads, MaxBlockThreads, MaxBlockDepth}};
    Range Values = Source.of(Index, R.Function);
    // Another build may have more bins.
    Source.Consulted.insert(Index);
    if (llvm::any_of(Source.Consulted, [&](const Expr *E) {
          return variesByBuild(Mentions::of(R.A).Text, E, R.Function);
        }))
      return false;
    llvm::APInt Most = Values.getUnsignedMax();
    if (Index->getType()->isSignedIntegerType()) {
      // A negative index is taken for a bug, unless the code may make room for
      // it: by a bound below zero, a narrow type or a base with an offset.
      llvm::APInt Least = Values.getSignedMin();
      MayBeNegative = Least.isNegative();
      const BinaryOperator *Rest = asOperation(R.valueOf(Index), BO_Rem);
      const Expr *Read = R.valueOf(Rest ? Rest->getLHS() : Index);
      bool IsNarrow = R.A.ast().isPromotableIntegerType(
          Read->IgnoreParenImpCasts()->getType());
      if (MayBeNegative &&
          (IsNarrow || !(Rest || Least.isMinSignedValue()) || mayHaveOffset()))
        return false;
      Most = Values.getSignedMax();
    }
    Bins = int64_t(Most.getLimitedValue(MaxCopyBytes)) + 1;
    Count = countAsWritten(Index);
    // Each block passes every bin on, as the fix itself does.
    return !Count.empty() &&
           (Updates.ByData || Updates.Lanes / Cost.Load.Blocks > double(Bins));
  }

  /// The number of bins, by its name if it has one, so that it follows a
  /// change. Empty if it rests on a name in some other way.
  std::string countAsWritten(const Expr *Index) const {
    std::string Named;
    bool RestsOnName = false;
    walk(R.valueOf(Index), [&](const Stmt *S) {
      const auto *Part = dyn_cast<Expr>(S);
      if (!Part || isa<ArraySubscriptExpr>(S) || builtinPropertyIn(S))
        return false;
      const VarDecl *V = dyn_cast_if_present<VarDecl>(namedBy(S));
      std::optional<llvm::APSInt> Value =
          Part->getType()->isIntegerType()
              ? Part->getIntegerConstantExpr(R.A.ast())
              : std::nullopt;
      if (!Value || !(V || isa<SubstNonTypeTemplateParmExpr>(S) ||
                      S->getBeginLoc().isMacroID()))
        return true;
      if (V && V->isLocalVarDecl())
        RestsOnName = true;
      else if (*Value == Bins || *Value == Bins - 1)
        Named = R.Edit.operand(Part) + (*Value == Bins ? "" : " + 1");
      return !Named.empty() ? false : isa<BinaryOperator, ParenExpr>(S);
    });
    return !Named.empty() ? Named : RestsOnName ? "" : std::to_string(Bins);
  }

  /// Whether every thread gets to a barrier at the kernel's end, once a guard
  /// such as `if (i >= n) return;` is turned around.
  bool reachesEnd(const Effects &Whole) {
    for (const Stmt *S : Block->body()) {
      const auto *If = dyn_cast<IfStmt>(S);
      const Stmt *Then = If ? If->getThen() : nullptr;
      if (const auto *Braces = dyn_cast_if_present<CompoundStmt>(Then);
          Braces && Braces->size() == 1)
        Then = Braces->body_front();
      const auto *Return = dyn_cast_if_present<ReturnStmt>(Then);
      if (!Guard && Return && !Return->getRetValue() && !If->getElse() &&
          !If->getInit() && !If->getConditionVariable() && !Whole.Cooperates &&
          !R.after(If).empty())
        Guard = If;
      else if (R.effectsOf(S).Returns)
        return false;
      if ((Guard || R.Code.isWithin(Call, S)) && !R.isFixedIn(Base, S))
        return false;
    }
    return true;
  }

  bool hasRoom(const LaunchBounds &Launches) const {
    ASTContext &AST = R.A.ast();
    int64_t Bytes =
        Bins * AST.getTypeSizeInChars(Call->getType()).getQuantity();
    if (Bytes > MaxCopyBytes)
      return false;
    for (const VarDecl *V : kernelCodeOf(R.A, R.Function).Shared) {
      if (!V->hasExternalStorage())
        Bytes += AST.getTypeSizeInChars(V->getType()).getQuantity() +
                 AST.getDeclAlign(V).getQuantity();
      else if (!Launches.DynamicShared)
        return false;
    }
    return Bytes + Launches.DynamicShared.value_or(0) <= MaxStaticSharedBytes;
  }

  std::string negated(const Expr *Condition) const {
    const auto *Test = dyn_cast<BinaryOperator>(Condition->IgnoreParens());
    if (Test && Test->getOperatorLoc().isFileID()) {
      if (Test->getOpcode() == BO_LOr)
        return negated(Test->getLHS()) + " && " + negated(Test->getRHS());
      // Of floats, neither comparison holds for a NaN.
      if (Test->isComparisonOp() && Test->getLHS()->getType()->isIntegerType())
        return R.Edit.text(Test->getLHS()) + " " +
               BinaryOperator::getOpcodeStr(
                   BinaryOperator::negateComparisonOp(Test->getOpcode()))
                   .str() +
               " " + R.Edit.text(Test->getRHS());
    }
    return "!" + R.Edit.operand(Condition);
  }

  void shuffle(const std::string &Address) {
    std::string Part = R.newName("part", Call), Full = R.newName("full", Call),
                Step = R.newName("step", Call);
    std::string Adds =
        Part + " += __shfl_down_sync(~0u, " + Part + ", " + Step + ");";
    R.Edit.replace(Call, "if (!" + Full + " || " + Rank + " % 32 == 0) " +
                             add(Address, Part));
    R.Edit.surround(Call, {Type + " " + Part + " = " +
                           R.Edit.text(Call->getArg(1)) + ";\nconst bool " +
                           Full + " = __activemask() == ~0u;\nif (" + Full +
                           ")\n" + halvingLoop(WarpSize, Step, Adds, "\t")});
  }

  std::string add(const std::string &Address, const std::string &Value) const {
    return R.Edit.text(Call->getCallee()) + "(" + Address + ", " + Value + ")";
  }

  Surroundings copyOfScalar(const std::string &Copy) const {
    return {"__shared__ " + Type + " " + Copy + ";\nif (" + Rank + " == 0) " +
                Copy + " = 0;\n__syncthreads();\n",
            "__syncthreads();\nif (" + Rank + " == 0 && " + Copy + " != 0) " +
                add(R.Edit.text(Base), Copy) + ";\n"};
  }

  Surroundings copyOfBins(const std::string &Copy) const {
    std::string Bin = R.newName("bin", Call), Own = Copy + "[" + Bin + "]";
    std::string Loop = "for (int " + Bin + " = " + Rank + "; " + Bin + " < " +
                       Count + "; " + Bin + " += blockDim.x" +
                       (IsFlat ? "" : " * blockDim.y * blockDim.z") + ")\n\t";
    return {"__shared__ " + Type + " " + Copy + "[" + Count + "];\n" + Loop +
                Own + " = 0;\n__syncthreads();\n",
            "__syncthreads();\n" + Loop + "if (" + Own + " != 0) " +
                add("&" + R.Edit.operand(Base) + "[" + Bin + "]", Own) + ";\n"};
  }

  Rewriter &R;
  const CallExpr *Call;
  const LaunchCost &Cost;
  const Stream &Updates;
  const CompoundStmt *Block = cast<CompoundStmt>(R.Function->getBody());
  /// The pointer that the copy stands in for, and the elements that it has.
  const Expr *Base = nullptr;
  int64_t Bins = 1;
  const IfStmt *Guard = nullptr;
  bool IsFlat = false, IsCombined = false, MayBeNegative = false;
  std::string Type, Count, Rank; ///< The last is the thread's in its block.
};

} // namespace

std::optional<Way> combineAtomics(Analysis &A, const LaunchCost &Cost,
                                  const Stream &Updates) {
  std::optional<Change::Kind> Done;
  std::optional<Way> Made = rewriteKernel(
      A, *Cost.Run, Updates.Site, [&](Rewriter &R, const Stmt *Node) {
        const auto *Call = dyn_cast<CallExpr>(Node);
        if (!Call || !isAtomic(Call->getDirectCallee()) ||
            Call->getDirectCallee()->getName() != "atomicAdd" ||
            !Call->getType()->isRealType() || !R.isStatement(Call))
          return false;
        Done = Combiner(R, Call, Cost, Updates).run();
        return Done.has_value();
      });
  if (Made)
    Made->Worth = payoffOf(A, *Cost.Run, {{*Done, Updates.Site}});
  return Made;
}

} // namespace warplint
