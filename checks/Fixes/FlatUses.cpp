#include "checks/Fixes/FlatUses.h"

#include "Interpreter/Layouts.h"
#include "Program/Syntax.h"
#include "checks/Fixes/KernelCode.h"
#include "checks/Fixes/LaunchBounds.h"
#include "checks/Fixes/Libraries.h"
#include "checks/Fixes/OtherBuilds.h"
#include "checks/Fixes/Trial.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {
namespace {

using Function = const FunctionDecl *;

/// A pointer, past the brackets and casts around it, and what uses it there.
struct Passed {
  const Expr *Pointer;
  const Stmt *User;
};

/// A variable or a parameter that is given a pointer, and keeps it.
struct Receiver {
  const VarDecl *Variable;
  Function In;
};

class Finder {
public:
  explicit Finder(Analysis &A)
      : A(A), Uses(Mentions::of(A)), Values(A.ast(), Uses) {}

  FlatUses run(const VarDecl *Written) {
    std::vector<const VarDecl *> Instances =
        Uses.SharedVariables.lookup(Written->getLocation());
    if (!ownerOf(Written) || Instances.empty() ||
        Uses.Text.isReadTwice(Written->getLocation())) {
      object("not all the code that may use it is seen");
      return Found;
    }
    for (const VarDecl *Instance : Instances) {
      Array = Instance;
      if (!knowsAllInstantiations(ownerOf(Array), Uses))
        object(
            "a template around it may have instantiations that are not seen");
      if (Array->hasExternalStorage() && !isOnlyDynamicArray())
        object("other code may use the same dynamic shared memory");
      followAll({Array, ownerOf(Array)});
    }
    for (const ParmVarDecl *Parameter : Parameters)
      if (!servesOnlyUs(Parameter))
        object("a helper that indexes it is given other arrays too");
    for (const Receiver &Name : Names)
      if (!isNamedOnlyWhereSeen(Name))
        object("it is named in code that this build does not compile");
    return Found;
  }

private:
  void object(const Twine &Why) {
    if (Found.Obstacle.empty())
      Found.Obstacle = Why.str();
  }

  bool isOnlyDynamicArray() {
    if (!isKernel(ownerOf(Array)))
      return false;
    const KernelCode &Code = kernelCodeOf(A, ownerOf(Array));
    return Code.IsComplete &&
           llvm::none_of(Code.LibraryCalls, mayOwnSharedMemory) &&
           llvm::none_of(Code.Shared, [&](const VarDecl *V) {
             return V != Array && V->hasExternalStorage();
           });
  }

  Passed past(const Expr *E, Function In) {
    for (;;) {
      const Stmt *User = Values.bodyOf(In).parentOf(E);
      if (!isa_and_present<ParenExpr, CastExpr>(User) ||
          (isa<CastExpr>(User) &&
           !cast<Expr>(User)->getType()->isPointerType()))
        return {E, User};
      E = cast<Expr>(User);
    }
  }

  int64_t bytesBehind(const Expr *Pointer) {
    return A.types().of(Pointer->getType()->getPointeeType()).Bytes;
  }

  bool staysPrivate(const Stmt *Element, Function In) {
    SmallVector<const Expr *> Writes;
    return Values.bodyOf(In).staysPrivate(cast<Expr>(Element), Writes);
  }

  std::optional<Receiver> receiverOf(Passed P, Function In) {
    const VarDecl *V = nullptr;
    if (const auto *Declares = dyn_cast_if_present<DeclStmt>(P.User)) {
      for (const Decl *D : Declares->decls())
        if (isa<VarDecl>(D) && cast<VarDecl>(D)->getInit() == P.Pointer)
          V = cast<VarDecl>(D);
    } else if (const auto *Call = dyn_cast_if_present<CallExpr>(P.User)) {
      In = Call->getDirectCallee();
      In = In && !isInLibrary(In) ? In->getDefinition() : nullptr;
      if (!In || isa<CXXMethodDecl>(In) || !In->getBody())
        return std::nullopt;
      for (auto [Parameter, Argument] :
           llvm::zip(In->parameters(), Call->arguments()))
        V = Argument == P.Pointer ? Parameter : V;
    }
    auto Writes = V ? Values.bodyOf(In).writesTo(V) : std::nullopt;
    if (!Writes || !Writes->empty())
      return std::nullopt;
    return Receiver{V, In};
  }

  /// Records where \p Name is spelled, and returns its uses.
  ArrayRef<const DeclRefExpr *> usesOf(const Receiver &Name) {
    Names.push_back(Name);
    Found.VariesByBuild |= variesByBuild(Uses.Text, Name.In, Array);
    ArrayRef<const DeclRefExpr *> All =
        Values.bodyOf(Name.In).usesOf(Name.Variable);
    for (const DeclRefExpr *Use : All)
      Seen.insert(
          A.ast().getSourceManager().getSpellingLoc(Use->getLocation()));
    return All;
  }

  /// \p Name holds the address at which the array starts.
  void followAll(const Receiver &Name) {
    if (!Followed.insert({Name.Variable, Array}).second)
      return;
    for (const DeclRefExpr *Use : usesOf(Name))
      follow(past(Use, Name.In), Name.In);
  }

  void follow(Passed Start, Function In) {
    if (std::optional<Receiver> Next = receiverOf(Start, In)) {
      if (const auto *Parameter = dyn_cast<ParmVarDecl>(Next->Variable)) {
        Parameters.insert(Parameter);
        Arguments.insert(Start.Pointer);
      }
      followAll(*Next);
      return;
    }
    FlatUse Use{Array, In};
    const Expr *Address = Start.Pointer;
    if (const auto *Subscript =
            dyn_cast_if_present<ArraySubscriptExpr>(Start.User);
        Subscript && Subscript->getLHS() == Start.Pointer) {
      Use.Offsets = {Subscript->getIdx()};
      Use.Operator = Subscript->getRBracketLoc();
      Use.Bytes = reachOfElement(Subscript, In);
    } else {
      for (const BinaryOperator *Sum;
           (Sum = dyn_cast_if_present<BinaryOperator>(
                Values.bodyOf(In).parentOf(Address))) &&
           Sum->getOpcode() == BO_Add && Sum->getLHS() == Address;
           Address = Sum) {
        Use.Offsets.push_back(Sum->getRHS());
        Use.Operator = Sum->getOperatorLoc();
      }
      Use.Bytes = reachOfPointer(Address, In);
    }
    if (!Start.Pointer->getType()->isPointerType())
      return;
    int64_t Bytes = bytesBehind(Start.Pointer);
    if (Found.ElementBytes.try_emplace(Array, Bytes).first->second != Bytes ||
        (Use.Offsets.empty() && Use.Bytes != Bytes))
      object("it is indexed as elements of several sizes");
    if (Use.Offsets.empty())
      return;
    if (!isWrittenInFile(Use.Operator, A.ast()))
      object("a macro indexes it");
    Found.All.push_back(std::move(Use));
  }

  /// As FlatUse::Bytes.
  std::optional<int64_t> reachOfElement(const Expr *Element, Function In) {
    if (staysPrivate(Element, In))
      return A.types().of(Element->getType()).Bytes;
    const auto *Address =
        dyn_cast_if_present<UnaryOperator>(past(Element, In).User);
    if (Address && Address->getOpcode() == UO_AddrOf)
      return reachOfPointer(Address, In);
    object("a reference to one of its elements gets out of sight");
    return std::nullopt;
  }

  std::optional<int64_t> reachOfPointer(const Expr *Address, Function In) {
    Passed P = past(Address, In);
    const auto *User = dyn_cast_if_present<Expr>(P.User);
    const auto *Call = dyn_cast_if_present<CallExpr>(User);
    if (Call && isAtomic(Call->getDirectCallee()))
      return bytesBehind(P.Pointer);
    if (const auto *Unary = dyn_cast_if_present<UnaryOperator>(User);
        Unary && Unary->getOpcode() == UO_Deref)
      return reachOfElement(Unary, In);
    if (const auto *Member = dyn_cast_if_present<MemberExpr>(User);
        Member && isa<FieldDecl>(Member->getMemberDecl()) &&
        staysPrivate(Member, In))
      return bytesBehind(P.Pointer);
    if (const auto *Subscript = dyn_cast_if_present<ArraySubscriptExpr>(User)) {
      std::optional<int64_t> Bytes = reachOfElement(Subscript, In);
      std::optional<llvm::APSInt> Index =
          Subscript->getIdx()->getIntegerConstantExpr(A.ast());
      return Index && Index->isZero() ? Bytes : std::nullopt;
    }
    if (const auto *Sum = dyn_cast_if_present<BinaryOperator>(User);
        Sum && Sum->isAdditiveOp() && Sum->getType()->isPointerType()) {
      reachOfPointer(Sum, In);
      return std::nullopt;
    }
    std::optional<Receiver> Next = receiverOf(P, In);
    if (!Next || !Pending.insert(Next->Variable).second) {
      object("a pointer into it gets out of sight");
      return std::nullopt;
    }
    std::optional<int64_t> Most = 0;
    for (const DeclRefExpr *Use : usesOf(*Next)) {
      std::optional<int64_t> Bytes = reachOfPointer(Use, Next->In);
      Most = Most && Bytes ? std::max(Most, Bytes) : std::nullopt;
    }
    Pending.erase(Next->Variable);
    return Most;
  }

  /// Whether every call of the helper, in any instantiation, passes the array.
  bool servesOnlyUs(const ParmVarDecl *Parameter) const {
    Function Helper = cast<FunctionDecl>(Parameter->getDeclContext());
    SmallVector<Function> All{Helper};
    if (const FunctionTemplateDecl *Template = Helper->getPrimaryTemplate())
      All.assign(Template->spec_begin(), Template->spec_end());
    unsigned Index = Parameter->getFunctionScopeIndex();
    return !isCallableFromOtherFiles(Helper) && Uses.areAllKnown(Helper) &&
           llvm::all_of(All, [&](Function F) {
             return llvm::all_of(Uses.to(F), [&](const Mention &M) {
               return M.Call && Index < M.Call->getNumArgs() &&
                      Arguments.contains(M.Call->getArg(Index));
             });
           });
  }

  /// An arm of #if or of `if constexpr` that is off may name it too, also
  /// through a macro.
  bool isNamedOnlyWhereSeen(const Receiver &Name) const {
    const SourceManager &Sources = A.ast().getSourceManager();
    SourceRange Scope = Sources
                            .getExpansionRange({Name.Variable->getLocation(),
                                                Name.In->getEndLoc()})
                            .getAsRange();
    llvm::StringSet<> Words = Uses.Text.wordsBehind(Scope);
    return llvm::all_of(Uses.Text.spellings(Name.Variable->getName()),
                        [&](SourceLocation At) {
                          if (Seen.contains(At) || Uses.accountsFor(At))
                            return true;
                          StringRef Macro = Uses.Text.macroAround(At);
                          return !Scope.fullyContains(At) &&
                                 (Macro.empty() || !Words.contains(Macro) ||
                                  !Found.VariesByBuild);
                        });
  }

  Analysis &A;
  const Mentions &Uses;
  Bounds Values;
  FlatUses Found;
  const VarDecl *Array = nullptr; ///< The instantiation at hand.
  std::vector<Receiver> Names;
  llvm::DenseSet<SourceLocation> Seen;
  llvm::DenseSet<std::pair<const VarDecl *, const VarDecl *>> Followed;
  llvm::DenseSet<const VarDecl *> Pending;
  /// Those that are given the array's start, and what they are given.
  llvm::SetVector<const ParmVarDecl *> Parameters;
  llvm::DenseSet<const Expr *> Arguments;
};

} // namespace

const FunctionDecl *ownerOf(const VarDecl *Array) {
  const auto *Owner = dyn_cast<FunctionDecl>(Array->getLexicalDeclContext());
  return Owner ? outermostFunction(Owner) : nullptr;
}

const FlatUses &flatUsesOf(Analysis &A, const VarDecl *Array) {
  return madeOnce(A, Array->getLocation(),
                  [&] { return Finder(A).run(Array); });
}

} // namespace warplint
