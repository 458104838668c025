#include "Program/Facts.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace warplint {

std::optional<int64_t> evaluatedInteger(const ValueDecl *D) {
  const auto *V = dyn_cast<VarDecl>(D);
  const APValue *Held =
      V && V->getType().isConstQualified() && !isa<ParmVarDecl>(V)
          ? V->getEvaluatedValue()
          : nullptr;
  if (!Held || !Held->isInt() || Held->getInt().getBitWidth() > 64)
    return std::nullopt;
  return Held->getInt().isSigned() ? Held->getInt().getSExtValue()
                                   : Held->getInt().getZExtValue();
}

Callee CodeFacts::calleeOf(const FunctionDecl *F) {
  auto [It, New] = Callees.try_emplace(F);
  if (New)
    It->second = classify(F);
  return It->second;
}

std::optional<int64_t> CodeFacts::folded(const Expr *E) {
  auto [It, New] = Constants.try_emplace(E);
  Expr::EvalResult Result;
  if (New && E->isPRValue() && !E->isValueDependent() &&
      !E->getType().isNull() && E->EvaluateAsInt(Result, AST))
    It->second = Result.Val.getInt().extOrTrunc(64).getSExtValue();
  return It->second;
}

QualType CodeFacts::openTypeOf(const Expr *E) const {
  QualType T = E->getType();
  if (T.isNull())
    return AST.DependentTy;
  if (T != AST.DependentTy)
    return T;
  // Clang leaves these open in a template, even where the operands tell.
  auto Pointee = [&](const Expr *Pointer) {
    QualType P = typeOf(Pointer);
    const ArrayType *A = AST.getAsArrayType(P);
    return A                    ? A->getElementType()
           : P->isPointerType() ? P->getPointeeType()
                                : T;
  };
  E = E->IgnoreParens();
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return Pointee(Subscript->getLHS());
  if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    if (Unary->getOpcode() == UO_Deref)
      return Pointee(Unary->getSubExpr());
    if (Unary->getOpcode() == UO_AddrOf)
      return AST.getPointerType(typeOf(Unary->getSubExpr()));
    if (Unary->isIncrementDecrementOp())
      return typeOf(Unary->getSubExpr());
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(E);
      Binary && Binary->isAdditiveOp())
    if (QualType Element = Pointee(Binary->getLHS()); Element != T)
      return AST.getPointerType(Element);
  return T;
}

const VariableUses &CodeFacts::usesOf(const Stmt *S) {
  std::unique_ptr<VariableUses> &Known = Uses[S];
  if (!Known)
    Known = std::make_unique<VariableUses>(findUses(S));
  return *Known;
}

/// Whether \p Test holds for a node of \p Root. \p Known has earlier answers.
static bool anyNode(const Stmt *Root, llvm::DenseMap<const Stmt *, bool> &Known,
                    NodeFilter Test) {
  auto [It, New] = Known.try_emplace(Root, false);
  bool &Found = It->second;
  if (New)
    walk(Root, [&](const Stmt *S) { return !(Found |= Test(S)); });
  return Found;
}

bool CodeFacts::hasNumberByArchitecture(const Stmt *S) {
  return anyNode(S, NumbersByArchitecture, [&](const Stmt *Part) {
    return isa<IntegerLiteral>(Part) &&
           dependsOnArchitecture(Part->getBeginLoc());
  });
}

bool CodeFacts::namesKernel(const Stmt *S) {
  return anyNode(S, KernelsNamed, [](const Stmt *Part) {
    const auto *Name = dyn_cast<DeclRefExpr>(Part);
    const FunctionDecl *F = Name ? Name->getDecl()->getAsFunction() : nullptr;
    return F && isKernel(F);
  });
}

bool CodeFacts::reachesMemory(const FunctionDecl *F) {
  auto [It, New] = Reaching.try_emplace(F, false);
  if (!New)
    return It->second;
  bool Found = false;
  for (const FunctionDecl *Behind : Code.reachableFrom(F))
    if (!Found && !isInSystemHeader(Behind))
      forEachNodeOf(Behind, [&](const Stmt *S) {
        const auto *Called = dyn_cast_if_present<FunctionDecl>(namedBy(S));
        Found |= mayBeAccess(S) || (Called && accessesMemory(calleeOf(Called)));
      });
  return Reaching[F] = Found;
}

/// The offsets at which conditionals on __CUDA_ARCH__ begin and end, in turn.
static std::vector<unsigned> findArchitectureArms(FileID File,
                                                  const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  std::vector<unsigned> Edges;
  if (!Sources.getBufferData(File).contains("__CUDA_ARCH__"))
    return Edges;
  Lexer Raw(File, Sources.getBufferOrFake(File), Sources, AST.getLangOpts());
  unsigned Depth = 0, OpenedAt = 0;
  bool AfterHash = false, InCondition = false;
  for (Token T; Raw.LexFromRawLexer(T), T.isNot(tok::eof);) {
    StringRef Word = T.is(tok::raw_identifier) ? T.getRawIdentifier() : "";
    unsigned Offset = Sources.getFileOffset(T.getLocation());
    InCondition &= !T.isAtStartOfLine();
    if (AfterHash) {
      InCondition = Word.starts_with("if") || Word.starts_with("elif");
      Depth += Word.starts_with("if");
      if (Word == "endif" && Depth) {
        if (Depth == OpenedAt) {
          Edges.push_back(Offset);
          OpenedAt = 0;
        }
        --Depth;
      }
    } else if (InCondition && !OpenedAt && Word == "__CUDA_ARCH__") {
      Edges.push_back(Offset);
      OpenedAt = Depth;
    }
    AfterHash = T.is(tok::hash) && T.isAtStartOfLine();
  }
  return Edges;
}

bool CodeFacts::dependsOnArchitecture(SourceLocation Where) {
  const SourceManager &Sources = AST.getSourceManager();
  if (Where.isInvalid() ||
      Sources.isInSystemHeader(Sources.getSpellingLoc(Where)))
    return false;
  auto [File, Offset] = Sources.getDecomposedSpellingLoc(Where);
  auto [It, New] = ByArchitecture.try_emplace(File);
  if (New)
    It->second = findArchitectureArms(File, AST);
  return (llvm::upper_bound(It->second, Offset) - It->second.begin()) % 2;
}

} // namespace warplint
