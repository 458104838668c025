// Rules that Clang enforces and nvcc does not. No flag lifts them, and
// breaking them costs the AST, so the linker's --wrap puts these functions in
// place of Clang's. That needs Clang's static libraries. Each has a test in
// test/dialect.
#include "clang/Basic/SourceManager.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/SemaCUDA.h"

using clang::FunctionDecl;
using clang::SemaCUDA;

#define WARPLINT_WRAP(Symbol) __asm__("__wrap_" Symbol)
#define WARPLINT_REAL(Symbol) __asm__("__real_" Symbol)
#define WARPLINT_PREFERENCE                                                    \
  "_ZN5clang8SemaCUDA18IdentifyPreferenceEPKNS_12FunctionDeclES3_"
#define WARPLINT_OVERLOAD                                                      \
  "_ZN5clang4Sema13CheckOverloadEPNS_5ScopeEPNS_12FunctionDeclERKNS_"          \
  "12LookupResultERPNS_9NamedDeclEb"
#define WARPLINT_OPERATOR                                                      \
  "_ZN5clang4Sema21CreateOverloadedBinOpENS_14SourceLocationENS_"              \
  "18BinaryOperatorKindERKNS_17UnresolvedSetImplEPNS_4ExprES7_bbPNS_"          \
  "12FunctionDeclE"
#define WARPLINT_ARGUMENTS "_ZN5clang6Parser22isTemplateArgumentListEj"

namespace warplint {

/// A __shared__ or __device__ variable may have a constructor.
void checkAllowedInitializer(SemaCUDA *, clang::VarDecl *)
    WARPLINT_WRAP("_ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE");
void checkAllowedInitializer(SemaCUDA *, clang::VarDecl *) {}

/// nvcc has one min, rsqrt or clock for both sides where Clang has only the
/// device's, and it overlooks the side of a call that is never compiled. So a
/// function of the other side serves as a last resort.
SemaCUDA::CUDAFunctionPreference
clangsPreference(SemaCUDA *, const FunctionDecl *, const FunctionDecl *)
    WARPLINT_REAL(WARPLINT_PREFERENCE);
SemaCUDA::CUDAFunctionPreference
identifyPreference(SemaCUDA *, const FunctionDecl *, const FunctionDecl *)
    WARPLINT_WRAP(WARPLINT_PREFERENCE);
SemaCUDA::CUDAFunctionPreference
identifyPreference(SemaCUDA *Self, const FunctionDecl *Caller,
                   const FunctionDecl *Callee) {
  return std::max(clangsPreference(Self, Caller, Callee),
                  SemaCUDA::CFP_WrongSide);
}

/// Calling it is then no error.
bool checkCall(SemaCUDA *, clang::SourceLocation, FunctionDecl *) WARPLINT_WRAP(
    "_ZN5clang8SemaCUDA9CheckCallENS_14SourceLocationEPNS_12FunctionDeclE");
bool checkCall(SemaCUDA *, clang::SourceLocation, FunctionDecl *) {
  return true;
}

template <typename Side>
static void shareSide(FunctionDecl *Old, FunctionDecl *New) {
  if (Old->hasAttr<Side>() != New->hasAttr<Side>())
    (Old->hasAttr<Side>() ? New : Old)
        ->addAttr(Side::CreateImplicit(New->getASTContext()));
}

/// A definition need not repeat the __host__ or __device__ of its declaration.
/// To Clang it would be another function, and the declared one have no body.
clang::OverloadKind clangsOverload(clang::Sema *, clang::Scope *,
                                   FunctionDecl *, const clang::LookupResult &,
                                   clang::NamedDecl *&, bool)
    WARPLINT_REAL(WARPLINT_OVERLOAD);
clang::OverloadKind checkOverload(clang::Sema *, clang::Scope *, FunctionDecl *,
                                  const clang::LookupResult &,
                                  clang::NamedDecl *&, bool)
    WARPLINT_WRAP(WARPLINT_OVERLOAD);
clang::OverloadKind checkOverload(clang::Sema *Self, clang::Scope *In,
                                  FunctionDecl *New,
                                  const clang::LookupResult &Earlier,
                                  clang::NamedDecl *&Match, bool IsUsing) {
  const clang::SourceManager &Sources = Self->getSourceManager();
  if (!Sources.isInSystemHeader(New->getLocation()))
    for (clang::NamedDecl *Found : Earlier)
      if (FunctionDecl *Old = Found->getAsFunction();
          Old && !Old->isDefined() &&
          !Sources.isInSystemHeader(Old->getLocation()) &&
          Self->CUDA().IdentifyTarget(Old) !=
              Self->CUDA().IdentifyTarget(New) &&
          !Self->IsOverload(New, Old, IsUsing, /*ConsiderCudaAttrs=*/false)) {
        shareSide<clang::CUDAHostAttr>(Old, New);
        shareSide<clang::CUDADeviceAttr>(Old, New);
      }
  return clangsOverload(Self, In, New, Earlier, Match, IsUsing);
}

/// `pair = {x, y}` assigns a half2. To Clang it may as well be a __half2_raw.
using BinaryOperation = clang::ExprResult(clang::Sema *, clang::SourceLocation,
                                          clang::BinaryOperatorKind,
                                          const clang::UnresolvedSetImpl &,
                                          clang::Expr *, clang::Expr *, bool,
                                          bool, FunctionDecl *);
BinaryOperation clangsOperation WARPLINT_REAL(WARPLINT_OPERATOR);
BinaryOperation createOperation WARPLINT_WRAP(WARPLINT_OPERATOR);
clang::ExprResult createOperation(clang::Sema *Self, clang::SourceLocation At,
                                  clang::BinaryOperatorKind Op,
                                  const clang::UnresolvedSetImpl &Candidates,
                                  clang::Expr *Left, clang::Expr *Right,
                                  bool ByArguments, bool Rewrites,
                                  FunctionDecl *Defaulted) {
  // Designators can only mean the raw type, which is the aggregate.
  if (const auto *List = llvm::dyn_cast<clang::InitListExpr>(Right);
      Op == clang::BO_Assign && List && !List->hasDesignatedInit())
    if (const clang::RecordDecl *Class = Left->getType()->getAsRecordDecl();
        Class &&
        llvm::is_contained({"__half2", "__nv_bfloat162"}, Class->getName())) {
      clang::ExprResult Pair = Self->BuildCXXTypeConstructExpr(
          Self->Context.getTrivialTypeSourceInfo(
              Left->getType().getUnqualifiedType(), Right->getBeginLoc()),
          Right->getBeginLoc(), Right, Right->getEndLoc(),
          /*ListInitialization=*/true);
      if (Pair.isInvalid())
        return Pair;
      Right = Pair.get();
    }
  return clangsOperation(Self, At, Op, Candidates, Left, Right, ByArguments,
                         Rewrites, Defaulted);
}

/// `T::f<N>(x)` needs no `template`, since nobody means it as two comparisons.
/// Somebody might with a comma among the arguments, or in `g<T::n < 4>(x)`.
enum class Tentative { True }; // Parser::TPResult is private.
Tentative clangsArgumentList(clang::Parser *, unsigned)
    WARPLINT_REAL(WARPLINT_ARGUMENTS);
Tentative isArgumentList(clang::Parser *, unsigned)
    WARPLINT_WRAP(WARPLINT_ARGUMENTS);
Tentative isArgumentList(clang::Parser *Self, unsigned Next) {
  using namespace clang::tok;
  auto Peek = [&](unsigned N) {
    return N ? Self->getPreprocessor().LookAhead(N - 1) : Self->getCurToken();
  };
  if (unsigned N = Next; Peek(N).is(less) &&
                         !Self->getActions().isConstantEvaluatedContext() &&
                         !Self->getActions().isUnevaluatedContext()) {
    while (Peek(++N).isOneOf(identifier, numeric_constant, coloncolon, kw_true,
                             kw_false, plus, minus, star, slash))
      ;
    if (Peek(N).is(greater) && Peek(N + 1).is(l_paren))
      return Tentative::True;
  }
  return clangsArgumentList(Self, Next);
}

} // namespace warplint
