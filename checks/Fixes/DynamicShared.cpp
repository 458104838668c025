#include "checks/Fixes/DynamicShared.h"

#include "checks/Fixes/BuiltinIndex.h"
#include "checks/Fixes/LaunchCalls.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {
namespace {

/// A variable, or one axis of it.
using Atom = std::pair<const VarDecl *, unsigned>;
/// The coefficient of each product of atoms.
using Polynomial = std::map<std::multiset<Atom>, uint64_t>;

/// Puts expressions of a kernel and of one launch of it into the same terms.
class Terms {
public:
  Terms(LaunchCalls &Sites, const FunctionDecl *Kernel, const LaunchCall &Site)
      : Sites(Sites), Kernel(Kernel), Site(Site) {}

  std::optional<Polynomial> of(const Expr *E, const FunctionDecl *In) {
    E = E->IgnoreParenCasts();
    if (!E->getType()->isIntegerType())
      return std::nullopt;
    if (std::optional<uint64_t> N = Sites.valueOf(E, In))
      return Polynomial{{{}, *N}};
    if (BuiltinIndex Index = builtinIndexIn(E); Index.Vector == "blockDim")
      return ofAxis(configurationOf(Site.Call)[1], Index.Axis - 'x');
    if (const auto *Member = dyn_cast<MemberExpr>(E);
        Member && In != Kernel && isa<FieldDecl>(Member->getMemberDecl()))
      return ofAxis(Member->getBase(),
                    cast<FieldDecl>(Member->getMemberDecl())->getFieldIndex());
    if (const auto *Binary = dyn_cast<BinaryOperator>(E))
      return ofOperator(Binary, In);
    const VarDecl *V = Sites.steadyVariable(E, In);
    if (const auto *Parameter = dyn_cast_if_present<ParmVarDecl>(V);
        Parameter && Parameter->getDeclContext() == Kernel)
      return of(Site.Call->getArg(Parameter->getFunctionScopeIndex()), Site.In);
    if (V && !isa<ParmVarDecl>(V) && V->getInit())
      if (std::optional<Polynomial> Given = of(V->getInit(), In))
        return Given;
    return V ? std::optional(Polynomial{{{{V, 0}}, 1}}) : std::nullopt;
  }

private:
  std::optional<Polynomial> ofAxis(const Expr *Vector, unsigned Axis) {
    if (std::optional<uint64_t> N = Sites.axisOf(Vector, Axis, Site.In))
      return Polynomial{{{}, *N}};
    Vector = Vector->IgnoreUnlessSpelledInSource();
    if (Vector->getType()->isIntegerType())
      return of(Vector, Site.In);
    const VarDecl *V = Sites.steadyVariable(Vector, Site.In);
    if (!V || !V->getType()->isRecordType())
      return std::nullopt;
    return Polynomial{{{{V, Axis}}, 1}};
  }

  std::optional<Polynomial> ofOperator(const BinaryOperator *E,
                                       const FunctionDecl *In) {
    if (!E->isAdditiveOp() && E->getOpcode() != BO_Mul)
      return std::nullopt;
    std::optional<Polynomial> Left = of(E->getLHS(), In),
                              Right = of(E->getRHS(), In);
    if (!Left || !Right)
      return std::nullopt;
    Polynomial Result = E->isAdditiveOp() ? *Left : Polynomial();
    for (const auto &[Atoms, Times] : *Right) {
      if (E->isAdditiveOp()) {
        Result[Atoms] += E->getOpcode() == BO_Add ? Times : -Times;
        continue;
      }
      for (const auto &[Others, Scale] : *Left) {
        std::multiset<Atom> Both = Others;
        Both.insert(Atoms.begin(), Atoms.end());
        Result[Both] += Times * Scale;
      }
    }
    std::erase_if(Result, [](const auto &Term) { return !Term.second; });
    return Result;
  }

  LaunchCalls &Sites;
  const FunctionDecl *Kernel;
  const LaunchCall &Site;
};

/// The expression to edit: the size between the chevrons, or the value of a
/// variable that serves only these launches. Null if neither may be edited.
const Expr *sizeOf(LaunchCalls &Sites, const LaunchCall &Site) {
  const Expr *Size = configurationOf(Site.Call)[2]->IgnoreImplicit();
  const VarDecl *V = Sites.steadyVariable(Size, Site.In);
  if (V && Sites.servesOnly(V, Site.In, 2) &&
      editable(V->getInit()->getSourceRange(), V->getASTContext()))
    return V->getInit()->IgnoreImplicit();
  return !isa<CXXDefaultArgExpr>(Size) && Sites.isOwnText(Site, Size) ? Size
                                                                      : nullptr;
}

/// What a kernel may be given beyond this needs an attribute, which a size in
/// another call sets.
bool isOrdinary(Analysis &A, const FunctionDecl *Kernel,
                llvm::function_ref<int64_t(int64_t)> Grown) {
  for (const warplint::Kernel &K : A.kernels())
    for (const Profile &P : K.Profiles)
      if (declaresSameEntity(P.Start.Kernel, Kernel) &&
          staticSharedBytes(A, P) +
                  Grown(P.Start.in(World::Round).DynamicShared.value_or(0)) >
              MaxStaticSharedBytes)
        return false;
  return true;
}

} // namespace

bool roundUpDynamicShared(Analysis &A, const FunctionDecl *Kernel,
                          int64_t Bytes, std::vector<DraftEdit> &Edits) {
  LaunchCalls &Sites = LaunchCalls::of(A, Kernel);
  return !Sites.all().empty() &&
         llvm::all_of(Sites.all(), [&](const LaunchCall &Site) {
           const Expr *Given = configurationOf(Site.Call)[2];
           std::optional<Polynomial> Size =
               Terms(Sites, Kernel, Site).of(Given, Site.In);
           if (Size && !Sites.variesByBuild(Given, Site.In) &&
               llvm::all_of(llvm::make_second_range(*Size),
                            [&](uint64_t N) { return N % Bytes == 0; }))
             return true;
           const Expr *Own = sizeOf(Sites, Site);
           auto Range = Own ? writtenRange(Own->getSourceRange(), A.ast())
                            : std::nullopt;
           if (!Range || !Own->getType()->isIntegerType() ||
               !isOrdinary(A, Kernel,
                           [&](int64_t N) { return llvm::alignTo(N, Bytes); }))
             return false;
           std::string Text = textOf(*Range, A.ast()).str();
           std::optional<DraftEdit> Sum = raise(Own, {Bytes - 1}, A.ast());
           return addEdit(DraftEdit{*Range, decimal(Text)
                                                ? std::to_string(llvm::alignTo(
                                                      *decimal(Text), Bytes))
                                                : "(" + Sum->Text + ") / " +
                                                      figure(Bytes) + " * " +
                                                      figure(Bytes)},
                          Edits);
         });
}

bool growDynamicShared(Analysis &A, const FunctionDecl *Kernel,
                       const Expr *Length, Growth By,
                       std::vector<DraftEdit> &Edits) {
  LaunchCalls &Sites = LaunchCalls::of(A, Kernel);
  // A padding adds at most a quarter to a row that is worth padding.
  if (Sites.all().empty() ||
      !isOrdinary(A, Kernel, [](int64_t N) { return N + N / 4; }))
    return false;
  return llvm::all_of(Sites.all(), [&](const LaunchCall &Site) {
    Terms Same(Sites, Kernel, Site);
    std::optional<Polynomial> Wanted = Same.of(Length, Kernel);
    const Expr *Size = sizeOf(Sites, Site);
    if (!Wanted || !Size)
      return false;
    // Of equal factors, the one that is spelled alike, or else the last.
    const Expr *Found = nullptr;
    for (const Expr *Factor : factorsOf(Size))
      if (Same.of(Factor, Site.In) == Wanted &&
          !isa<UnaryExprOrTypeTraitExpr>(Factor->IgnoreParenImpCasts()) &&
          (!Found || spellingOf(Found, A.ast()) != spellingOf(Length, A.ast())))
        Found = Factor;
    if (Found)
      return addEdit(raiseFactor(Found, By, A.ast()), Edits);
    std::optional<int64_t> Known = constantIn(Length, A.ast());
    return Known && *Known > 0 &&
           addEdit(scale(Size, spellingOf(Length, A.ast()), *Known, By.Count,
                         A.ast()),
                   Edits);
  });
}

} // namespace warplint
