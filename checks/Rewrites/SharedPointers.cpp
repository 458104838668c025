#include "checks/Rewrites/SharedPointers.h"

#include "checks/Fixes/Mentions.h"
#include "checks/Rewrites/Reader.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace warplint {

/// The variable or expression that the pointer \p E is derived from.
static const Expr *originOf(const Expr *E, const Reader &Host) {
  for (const Expr *Last = nullptr; E != Last;) {
    Last = E = E->IgnoreParenCasts();
    const VarDecl *V = asVariable(E);
    const auto *Address = dyn_cast<UnaryOperator>(E);
    const auto *Element =
        Address && Address->getOpcode() == UO_AddrOf
            ? dyn_cast<ArraySubscriptExpr>(Address->getSubExpr())
            : nullptr;
    if (const BinaryOperator *Sum = asOperation(E, BO_Add))
      E = Sum->getLHS();
    else if (Element)
      E = Element->getBase();
    else if (V && V->isLocalVarDecl() && V->getInit() && Host.neverChanges(V) &&
             !Host.dependsOn(V->getInit(), V) &&
             !isa<CallExpr, CXXNewExpr>(V->getInit()->IgnoreParenCasts()))
      E = V->getInit();
  }
  return E;
}

std::vector<ParameterPair> sharedPointers(Analysis &A,
                                          const FunctionDecl *Kernel) {
  std::vector<ParameterPair> Pairs;
  for (const Mention &M : Mentions::of(A).to(Kernel)) {
    if (!M.Call || !M.In || !M.In->getBody() ||
        M.Call->getNumArgs() != Kernel->getNumParams())
      continue;
    // One function may launch hundreds of kernels.
    auto &Hosts = A.shared<std::map<const FunctionDecl *, Reader>>();
    const Reader &Host = Hosts.try_emplace(M.In, M.In).first->second;
    SmallVector<std::pair<unsigned, const Expr *>> Origins;
    for (unsigned Place : llvm::seq(M.Call->getNumArgs())) {
      if (M.Call->getArg(Place)->getType()->isArithmeticType())
        continue;
      const Expr *Own = originOf(M.Call->getArg(Place), Host);
      for (auto [Earlier, Origin] : Origins)
        if (Host.isSame(Origin, Own))
          Pairs.push_back({Earlier, Place});
      Origins.emplace_back(Place, Own);
    }
  }
  return Pairs;
}

} // namespace warplint
