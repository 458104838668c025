#include "checks/Fixes/PaddingProof.h"

#include "Interpreter/Layouts.h"
#include "checks/Fixes/KernelCode.h"
#include "checks/Fixes/LaunchBounds.h"
#include "checks/Fixes/Libraries.h"
#include "checks/Fixes/Trial.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {

Rows rowsOf(Analysis &A, const VarDecl *Array) {
  Rows R{1, 1};
  QualType T = Array->getType();
  for (; const auto *Level = A.ast().getAsConstantArrayType(T);
       T = Level->getElementType()) {
    R.Count *= R.Length;
    R.Length = Level->getZExtSize();
    ++R.Rank;
  }
  R.ElementBytes = std::max<int64_t>(1, A.types().of(T).Bytes);
  return T->isDependentType() ? Rows() : R;
}

bool PaddingProof::hasRoomFor(int64_t Columns) const {
  return llvm::all_of(Rooms, [&](const Room &R) {
    // Casts of the variables after it may rely on where they happen to lie.
    return Columns * R.ColumnBytes <= R.Spare &&
           !(R.HasNeighbours && Columns * R.ColumnBytes % WidestAccess);
  });
}

namespace {

class Prover {
public:
  explicit Prover(Analysis &A)
      : A(A), Uses(Mentions::of(A)), Values(A.ast(), Uses) {}

  PaddingProof run(const VarDecl *Written) {
    Proof.ShowsLayout = !isa<FunctionDecl>(Written->getDeclContext());
    if (Proof.ShowsLayout)
      return Proof;
    if (Uses.Text.isReadTwice(Written->getLocation()))
      object("its file is included twice");
    std::vector<const VarDecl *> Instances =
        Uses.SharedVariables.lookup(Written->getLocation());
    if (Instances.empty())
      object("the file does not instantiate its template");
    for (const VarDecl *Instance : Instances) {
      Array = Instance;
      Owner = outermostFunction(cast<FunctionDecl>(Array->getDeclContext()));
      Shape = rowsOf(A, Array);
      if (Shape.Rank != rowsOf(A, Written).Rank)
        object("an instantiation has elements that are arrays themselves");
      Proof.ShowsLayout = !findColumns();
      if (Proof.ShowsLayout)
        return Proof;
      for (const FunctionDecl *Kernel : findKernels())
        checkKernel(Kernel);
    }
    if (!Proof.StaysInRows)
      object("an index may run past its row");
    if (!namesOnlyWhereSeen(Written))
      object("it is named in code that this build does not compile");
    Proof.UnusedColumns = Unused.value_or(0);
    Proof.Assumption = llvm::join(Assumptions, ", and ");
    return Proof;
  }

  PaddingProof run(const std::map<const VarDecl *, FlatRows> &Instances) {
    for (const auto &[Instance, Own] : Instances) {
      Array = Instance;
      Owner = outermostFunction(cast<FunctionDecl>(Array->getDeclContext()));
      Shape = Own.Shape;
      Columns = Own.Columns;
      for (const FunctionDecl *Kernel : findKernels())
        checkKernel(Kernel);
    }
    Proof.Assumption = llvm::join(Assumptions, ", and ");
    return Proof;
  }

private:
  void object(const Twine &Why) {
    if (Proof.Obstacle.empty())
      Proof.Obstacle = Why.str();
  }

  void assume(const std::string &What) {
    if (!llvm::is_contained(Assumptions, What))
      Assumptions.push_back(What);
  }

  /// Collects the innermost subscripts. False if the array has any other use.
  bool findColumns() {
    const Body &Code = Values.bodyOf(Owner);
    Columns.clear();
    for (const Mention &M : Uses.to(Array)) {
      Seen.insert(
          A.ast().getSourceManager().getSpellingLoc(M.Name->getExprLoc()));
      const Expr *Part = M.Name;
      for (unsigned Level = 0; Level < Shape.Rank; ++Level) {
        const auto *Subscript =
            dyn_cast_if_present<ArraySubscriptExpr>(Code.userOf(Part));
        if (!Subscript || Subscript->getBase()->IgnoreParenImpCasts() != Part)
          return false;
        Part = Subscript;
      }
      SmallVector<const Expr *> Writes;
      if (Shape.Rank < 2 || !Code.staysPrivate(Part, Writes))
        return false;
      Proof.Elements.push_back(cast<ArraySubscriptExpr>(Part));
      Columns.push_back({{Proof.Elements.back()->getIdx()}, Owner});
    }
    return true;
  }

  /// As opposed to in an arm of `if constexpr` that no instantiation takes.
  bool namesOnlyWhereSeen(const VarDecl *Written) const {
    SourceRange Scope(
        Written->getLocation().getLocWithOffset(1),
        cast<FunctionDecl>(Written->getDeclContext())->getEndLoc());
    return llvm::all_of(Uses.Text.spellingsIn(Written->getName(), Scope),
                        [&](SourceLocation At) { return Seen.contains(At); });
  }

  /// The kernels from which calls lead to the array.
  std::vector<const FunctionDecl *> findKernels() {
    std::vector<const FunctionDecl *> Kernels;
    llvm::SetVector<const FunctionDecl *> Callers;
    Callers.insert(Owner);
    for (size_t I = 0; I < Callers.size(); ++I) {
      const FunctionDecl *F = Callers[I];
      if (!knowsAllInstantiations(F, Uses))
        object(
            "a template around it may have instantiations that are not seen");
      if (F->hasAttr<CUDAGlobalAttr>()) {
        Kernels.push_back(F);
        continue;
      }
      bool IsClosed = F->hasAttr<CUDADeviceAttr>() && Uses.areAllKnown(F) &&
                      !isCallableFromOtherFiles(F);
      for (const Mention &M : Uses.to(F)) {
        IsClosed &= M.Call && M.In;
        if (M.In)
          Callers.insert(M.In);
      }
      if (!IsClosed)
        object("not every caller of " + inQuotes(F->getNameAsString()) +
               " is seen");
    }
    return Kernels;
  }

  void checkKernel(const FunctionDecl *Kernel) {
    const KernelCode &Code = kernelCodeOf(A, Kernel);
    std::string Name = inQuotes(Kernel->getNameAsString());
    if (!Code.IsComplete || llvm::any_of(Code.LibraryCalls, mayOwnSharedMemory))
      object(Name + " calls code whose shared memory is not known");
    if (Code.variesByBuild(Uses.Text, Array))
      object("the code of " + Name + " depends on an #if");

    LaunchBounds Launches = boundLaunches(Kernel, Uses);
    if (!staysInRows(Launches.Blocks)) {
      // The blocks that the findings are for may still be the only ones.
      std::set<BlockBounds> Modelled;
      std::vector<std::string> Shapes;
      for (const warplint::Kernel &K : A.kernels())
        for (const Profile &P : K.Profiles)
          if (auto Block = P.Start.in(World::Round).Block;
              declaresSameEntity(P.Start.Kernel, Kernel) &&
              Modelled.insert({Block, Block}).second)
            Shapes.push_back(describe(Block));
      if (Modelled.empty() || !staysInRows(Modelled)) {
        Unused = 0;
        Proof.StaysInRows = false;
      } else {
        assume(Name + " runs only in blocks of " + llvm::join(Shapes, " or ") +
               " threads");
      }
    }
    if (!Launches.DynamicShared)
      assume("each launch leaves that much shared memory free");
    addRoom(Code, Launches.DynamicShared.value_or(0));
  }

  bool staysInRows(const std::set<BlockBounds> &Blocks) {
    int64_t Last = 0;
    for (const BlockBounds &Block : Blocks)
      for (const Column &Across : Columns) {
        Values.Block = Block;
        // Nothing is negative if its bits, read as unsigned, are small.
        Range Reached = between(0, Across.Width - 1, 64);
        for (const Expr *Term : Across.Terms)
          Reached = Reached.add(converted(
              Values.of(Term, Across.In),
              Term->getType()->isSignedIntegerOrEnumerationType(), 64));
        if (Reached.isEmptySet())
          continue;
        if (Reached.getUnsignedMax().uge(Shape.Length))
          return false;
        Last = std::max(Last, Reached.getUnsignedMax().getSExtValue());
      }
    Unused = std::min(Unused.value_or(Shape.Length), Shape.Length - 1 - Last);
    return true;
  }

  void addRoom(const KernelCode &Code, int64_t Dynamic) {
    int64_t Declared = 0, Gaps = 0;
    for (const VarDecl *V : Code.Shared) {
      if (V->isTemplated() || V->isInvalidDecl())
        continue;
      Declared +=
          V->hasExternalStorage() ? 0 : A.types().of(V->getType()).Bytes;
      // The compiler chooses their order, so any may have a gap before it.
      if (Code.Shared.size() > 1)
        Gaps += std::max(WidestAccess, A.ast().getDeclAlign(V).getQuantity());
    }
    // Other arrays of the kernel may be padded in the same run, so each gets a
    // share of the room by its size.
    int64_t ColumnBytes = Shape.Count * Shape.ElementBytes;
    int64_t Own = ColumnBytes * Shape.Length;
    int64_t Free = MaxStaticSharedBytes - Declared - Gaps - Dynamic;
    Proof.Rooms.push_back({ColumnBytes,
                           Free * Own / std::max({Declared, Own, int64_t(1)}),
                           Code.Shared.size() > 1});
  }

  Analysis &A;
  const Mentions &Uses;
  Bounds Values;
  PaddingProof Proof;
  std::vector<std::string> Assumptions;
  std::optional<int64_t> Unused;
  /// Where the uses that were checked are spelled.
  llvm::DenseSet<SourceLocation> Seen;

  // The instantiation at hand.
  const VarDecl *Array = nullptr;
  const FunctionDecl *Owner = nullptr;
  Rows Shape;
  std::vector<Column> Columns;
};

} // namespace

const PaddingProof &provePadding(Analysis &A, const VarDecl *Array) {
  return madeOnce(A, Array->getLocation(),
                  [&] { return Prover(A).run(Array); });
}

PaddingProof
proveFlatPadding(Analysis &A,
                 const std::map<const VarDecl *, FlatRows> &Instances) {
  return Prover(A).run(Instances);
}

} // namespace warplint
