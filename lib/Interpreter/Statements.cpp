// The dispatch on a statement's kind, sequences, and the ways to leave one.
#include "Interpreter/Evaluator.h"

#include "Interpreter/Loops.h"
#include "Program/Quoting.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

void Evaluator::runRoot(const FunctionDecl *F, ArrayRef<Argument> Known,
                        llvm::function_ref<void(ArrayRef<Value>)> Prepare) {
  Lifetimes.reset();
  Invoke.reset();
  auto Foreign = [&](const ValueDecl *Name) {
    Value Address = M.temporary();
    Object *O = M.Locals.find(Address.Region);
    O->Foreign = true;
    O->Name = Name;
    return Address;
  };
  SmallVector<Value> Parameters;
  for (const ParmVarDecl *P : F->parameters())
    M.Mem.bind(P, Parameters.emplace_back(Foreign(P)));
  // On the host, what is learned of a struct's fields must be kept.
  for (auto [P, Holder] : llvm::zip(F->parameters(), Parameters))
    if (!M.Where.Rules.HasWarps && P->getType()->isReferenceType())
      M.Mem.referToUnknown(P, Holder);
  Frame Root{F, nullptr, Foreign(F), M.temporary()};
  Parameters.push_back(Root.This);
  for (const Argument &A : Known) {
    if (A.Parameter >= Parameters.size())
      continue;
    Value V = Value::runTime(A.Bits, unknown::RunTime);
    V.Real = A.Real;
    if (A.Assumed)
      V = M.Unknown.passed(
          V, M.Locals.find(Parameters[A.Parameter].Region)->Name, A.Offset);
    M.Locals.put(Parameters[A.Parameter].Region, A.Offset, A.Bytes, V);
  }
  if (Prepare)
    Prepare(Parameters);
  Invoke.runBody(Root);
  if (!F->getReturnType()->isVoidType())
    M.Log.haveEffect(M.Mem.summarize(nullptr, Root.Result, {}));
}

void Evaluator::run(const Stmt *S) {
  if (!S || !M.Active)
    return;
  if (Nesting >= MaxNesting) {
    M.Unrun.giveUp(S, Gap::Budget, "the code is nested too deeply");
    return;
  }
  ++M.Steps;
  llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  llvm::SaveAndRestore Where(M.Statement, M.ToolkitCall ? M.Statement : S);
  switch (S->getStmtClass()) {
  case Stmt::CompoundStmtClass: {
    const auto *Block = llvm::cast<CompoundStmt>(S);
    Objects::Scope Locals = Lifetimes.openScope();
    runSequence({Block->body_begin(), Block->size()});
    return Lifetimes.closeScope(Locals);
  }
  case Stmt::DeclStmtClass:
    for (const Decl *D : llvm::cast<DeclStmt>(S)->decls())
      if (const auto *V = dyn_cast<VarDecl>(D))
        Lifetimes.declare(V);
    return;
  case Stmt::IfStmtClass:
    return runIf(llvm::cast<IfStmt>(S));
  case Stmt::SwitchStmtClass:
    return runSwitch(llvm::cast<SwitchStmt>(S));
  case Stmt::ForStmtClass:
  case Stmt::WhileStmtClass:
  case Stmt::DoStmtClass:
  case Stmt::CXXForRangeStmtClass:
    return runLoop(*this, S, /*Rolled=*/false);
  case Stmt::AttributedStmtClass: {
    const auto *Attributed = llvm::cast<AttributedStmt>(S);
    for (const Attr *A : Attributed->getAttrs())
      if (const auto *Hint = dyn_cast<LoopHintAttr>(A))
        if (Hint->getState() == LoopHintAttr::Disable ||
            (Hint->getValue() && M.Facts.folded(Hint->getValue()) == 1))
          return runLoop(*this, Attributed->getSubStmt(), /*Rolled=*/true);
    return run(Attributed->getSubStmt());
  }
  case Stmt::ReturnStmtClass:
    return runReturn(llvm::cast<ReturnStmt>(S));
  case Stmt::BreakStmtClass:
    return M.leave(M.Left.Broke);
  case Stmt::ContinueStmtClass:
    return M.leave(M.Left.Continued);
  case Stmt::GotoStmtClass:
    return runGoto(llvm::cast<GotoStmt>(S));
  case Stmt::LabelStmtClass:
    return run(llvm::cast<LabelStmt>(S)->getSubStmt());
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    return run(llvm::cast<SwitchCase>(S)->getSubStmt());
  case Stmt::CXXTryStmtClass:
    return run(llvm::cast<CXXTryStmt>(S)->getTryBlock());
  case Stmt::GCCAsmStmtClass:
    M.Names.Evaluated.insert(S);
    return M.Where.runAssembly(llvm::cast<GCCAsmStmt>(S));
  case Stmt::NullStmtClass:
    return;
  default:
    if (const auto *E = dyn_cast<Expr>(S)) {
      Objects::Scope Locals = Lifetimes.openScope();
      evaluate(E);
      return Lifetimes.closeScope(Locals);
    }
    M.Unrun.giveUp(S, Gap::NotModelled,
                   "warplint cannot follow " + quoteStart(S, M.Facts.AST));
    M.Reached.Guard |= unknown::Elsewhere;
  }
}

void Evaluator::runReturn(const ReturnStmt *S) {
  QualType T = M.Current->Function->getReturnType();
  const Expr *E = S->getRetValue();
  if (E && T->isVoidType()) {
    evaluate(E);
  } else if (E) {
    Value Answer = M.temporary();
    Lifetimes.initialize(Answer, T, E);
    for (const Cell &C : M.Locals.find(Answer.Region)->Cells) {
      if (M.Active & M.Left.Answered) {
        M.Out.Flow.use(C.Held.Origin);
        Doubt &Other = M.Current->EarlyReturn;
        Other.add(C.Held);
        ArrayRef<Cell> Given = M.Locals.find(M.Current->Result.Region)
                                   ->overlapping(C.Offset, C.Bytes);
        if (!Given.empty() && Given[0].Held.Deltas != C.Held.Deltas)
          Other.Spread |= Other.DependsOn & unknown::Assumed;
        if (Value Either = Given.empty() ? C.Held : Given[0].Held;
            M.Unknown.loseIfAmbiguous(Either, Value(Either), C.Held))
          M.Locals.put(M.Current->Result.Region, C.Offset, C.Bytes, Either);
      }
      if (M.Active & ~M.Left.Answered)
        M.Mem.writeCell(M.Current->Result.Region, C.Offset, C.Bytes, C.Held,
                        M.Active & ~M.Left.Answered);
    }
  }
  M.Left.Answered |= M.Active;
  M.leave(M.Left.Returned);
}

void Evaluator::runSequence(ArrayRef<Stmt *> Statements) {
  // Past a label, or with lanes on their way to one, code may yet be reached.
  bool MayBeReached = false;
  for (const Stmt *S : Statements) {
    if (const auto *Label = dyn_cast<LabelStmt>(S)) {
      arriveAt(Label);
      MayBeReached = true;
    }
    if (M.Active)
      run(S);
    else if (MayBeReached)
      M.Unrun.giveUp(S, Gap::NotModelled,
                     "only a goto that is not followed leads here");
    else
      M.Unrun.passOver(S);
    MayBeReached |= giveUpJumpsInto(S);
  }
}

/// Lets the lanes that jumped to \p Label go on from here.
static void admitJumpers(Machine &M, const LabelDecl *Label) {
  auto [Possible, Picked] = std::exchange(M.Current->Jumps[Label], {});
  M.Active |= Possible & M.Left.Jumped;
  M.Left.Jumped &= ~Possible;
  // Lanes that were unsure of the goto ran on, and may have left since.
  Mask Gone = M.Left.Returned | M.Left.Broke | M.Left.Continued;
  Mask Back = (M.Active ? Picked : Possible) & Gone & ~M.Left.Ended;
  // Where they do jump, they are here beside those that stayed.
  if (Possible & Gone & ~M.Left.Ended) {
    M.Reached.Guard |= unknown::Elsewhere;
    ++M.Left.Unsure;
  }
  M.Active |= Back;
  for (Mask *Way : {&M.Left.Returned, &M.Left.Broke, &M.Left.Continued})
    *Way &= ~Back;
}

bool Evaluator::giveUpJumpsInto(const Stmt *S) {
  bool Entered = false;
  for (auto &[Label, Lanes] : M.Current->Jumps)
    if (Lanes.Possible)
      walk(S, [&](const Stmt *Inner) {
        if (Inner == Label->getStmt()) {
          admitJumpers(M, Label);
          Entered = true;
        }
        return !isa<Expr>(Inner);
      });
  if (!Entered)
    return false;
  Value Lost = M.Unrun.giveUp(S, Gap::NotModelled,
                              "a goto leads into a nested statement");
  if (M.Facts.usesOf(S).MayLeave)
    M.Current->EarlyReturn.add(Lost);
  M.Reached.Guard |= unknown::Elsewhere;
  ++M.Left.Unsure;
  return true;
}

/// Calls \p Visit on the statements of \p F that lie between two places.
static void forEachStatementBetween(const FunctionDecl *F, SourceLocation From,
                                    SourceLocation To, NodeVisitor Visit) {
  const SourceManager &Sources = F->getASTContext().getSourceManager();
  auto Before = [&](SourceLocation A, SourceLocation B) {
    return A.isValid() && B.isValid() &&
           Sources.isBeforeInTranslationUnit(A, B);
  };
  walk(F->getBody(), [&](const Stmt *S) {
    if (Before(S->getEndLoc(), From) || Before(To, S->getBeginLoc()))
      return false;
    if (Before(S->getBeginLoc(), From) || Before(To, S->getEndLoc()))
      return true;
    Visit(S);
    return false;
  });
}

void Evaluator::runGoto(const GotoStmt *S) {
  const LabelStmt *Label = S->getLabel()->getStmt();
  // A jump back is a loop, for which arriveAt() has accounted.
  if (!Label || M.Facts.AST.getSourceManager().isBeforeInTranslationUnit(
                    Label->getBeginLoc(), S->getBeginLoc()))
    return;
  Frame::Jumpers &Lanes = M.Current->Jumps[S->getLabel()];
  Lanes.Possible |= M.Active;
  Lanes.Picked |= M.Reached.Hypothetical ? 0 : M.Active & ~M.Reached.Supposed;
  M.leave(M.Left.Jumped);
}

void Evaluator::arriveAt(const LabelStmt *Label) {
  Frame &F = *M.Current;
  admitJumpers(M, Label->getDecl());

  const SourceManager &Sources = M.Facts.AST.getSourceManager();
  SourceLocation Here = Label->getBeginLoc();
  for (const GotoStmt *Jump : M.Facts.usesOf(F.Function->getBody()).Jumps) {
    if (Jump->getLabel() != Label->getDecl())
      continue;
    SourceLocation There = Jump->getEndLoc();
    if (Sources.isBeforeInTranslationUnit(There, Here)) {
      // What lanes may have jumped over, they may not have written.
      if (F.EarlyJump.DependsOn)
        forEachStatementBetween(F.Function, There, Here, [&](const Stmt *S) {
          M.Unrun.doubtWrites(S, F.EarlyJump);
        });
      continue;
    }
    // One trip of the loop is run, and stands for any.
    Value Lost =
        M.Unknown.lost(Gap::NotModelled,
                       "its address is set in a loop that is made with goto");
    forEachStatementBetween(F.Function, Here, There, [&](const Stmt *S) {
      M.Unrun.keepInputsAlive(S, sink::Output);
      M.Unrun.doubtWrites(S, {Lost.DependsOn, Lost.Spread, Lost.Origin});
    });
    M.Reached.Guard |= unknown::Elsewhere;
  }
}

} // namespace warplint
