// The dispatch on a statement's kind, sequences, and the ways to leave one.
#include "Interpreter/Interpreter.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

void Interpreter::run(const Stmt *S) {
  if (!S || !Active || Nesting >= MaxNesting)
    return;
  ++Steps;
  llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  llvm::SaveAndRestore Where(Statement, ToolkitCall ? Statement : S);
  switch (S->getStmtClass()) {
  case Stmt::CompoundStmtClass: {
    const auto *Block = llvm::cast<CompoundStmt>(S);
    uint32_t Height = Locals.height();
    runSequence({Block->body_begin(), Block->size()});
    return Locals.cutTo(Height);
  }
  case Stmt::DeclStmtClass:
    for (const Decl *D : llvm::cast<DeclStmt>(S)->decls())
      if (const auto *V = dyn_cast<VarDecl>(D))
        declare(V);
    return;
  case Stmt::IfStmtClass:
    return runIf(llvm::cast<IfStmt>(S));
  case Stmt::SwitchStmtClass:
    return runSwitch(llvm::cast<SwitchStmt>(S));
  case Stmt::ForStmtClass:
  case Stmt::WhileStmtClass:
  case Stmt::DoStmtClass:
  case Stmt::CXXForRangeStmtClass:
    return runLoop(S, false);
  case Stmt::AttributedStmtClass: {
    const auto *Attributed = llvm::cast<AttributedStmt>(S);
    for (const Attr *A : Attributed->getAttrs())
      if (const auto *Hint = dyn_cast<LoopHintAttr>(A))
        if (Hint->getState() == LoopHintAttr::Disable ||
            (Hint->getValue() && folded(Hint->getValue()) == 1))
          return runLoop(Attributed->getSubStmt(), true);
    return run(Attributed->getSubStmt());
  }
  case Stmt::ReturnStmtClass:
    return runReturn(llvm::cast<ReturnStmt>(S));
  case Stmt::BreakStmtClass:
    return leave(Left.Broke);
  case Stmt::ContinueStmtClass:
    return leave(Left.Continued);
  case Stmt::GotoStmtClass: {
    // A jump back is a loop, of which the one trip just run must do.
    const LabelDecl *Label = llvm::cast<GotoStmt>(S)->getLabel();
    auto [Waiting, New] = Current->Jumps.try_emplace(Label, 0);
    if (!New && !Waiting->second)
      return;
    Waiting->second |= Active;
    return leave(Left.Jumped);
  }
  case Stmt::LabelStmtClass:
    return run(llvm::cast<LabelStmt>(S)->getSubStmt());
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    return run(llvm::cast<SwitchCase>(S)->getSubStmt());
  case Stmt::CXXTryStmtClass:
    return run(llvm::cast<CXXTryStmt>(S)->getTryBlock());
  case Stmt::GCCAsmStmtClass:
    return runAssembly(llvm::cast<GCCAsmStmt>(S));
  default:
    if (const auto *E = dyn_cast<Expr>(S)) {
      uint32_t Height = Locals.height();
      discard(E);
      Locals.cutTo(Height);
    }
  }
}

void Interpreter::runSequence(ArrayRef<Stmt *> Statements) {
  for (const Stmt *S : Statements) {
    if (const auto *Label = dyn_cast<LabelStmt>(S)) {
      Mask Arrived =
          std::exchange(Current->Jumps[Label->getDecl()], 0) & Left.Jumped;
      Left.Jumped &= ~Arrived;
      Active |= Arrived;
    }
    if (Active)
      run(S);
    else
      skip(S);
  }
}

void Interpreter::runReturn(const ReturnStmt *S) {
  QualType T = Current->Function->getReturnType();
  const Expr *E = S->getRetValue();
  if (T->isVoidType()) {
    discard(E);
  } else if (E) {
    Value Answer = temporary();
    initialize(Answer, T, E);
    for (const Cell &C : Locals.find(Answer.Region)->Cells) {
      if (Active & Left.Answered) {
        Math.Feeds.use(C.Held.Origin);
        Doubt &Other = Current->EarlyReturn;
        Other.add(C.Held);
        ArrayRef<Cell> Given =
            Locals.find(Current->Result.Region)->overlapping(C.Offset, C.Bytes);
        if (!Given.empty() && Given[0].Held.Deltas != C.Held.Deltas)
          Other.Spread |= Other.DependsOn & unknown::Assumed;
      }
      if (Active & ~Left.Answered)
        writeCell(Current->Result.Region, C.Offset, C.Bytes, C.Held,
                  Active & ~Left.Answered);
    }
  }
  Left.Answered |= Active;
  leave(Left.Returned);
}

void Interpreter::haveEffect(const Value &Inputs) {
  Math.Feeds.use(Inputs.Origin);
  Effects |= sink::Output;
  if (!Store::holds(Inputs) &&
      Names.Regions[Inputs.Region].Where == Space::Shared)
    Out.Escaped.push_back(Inputs.Region);
}

/// Code that this warp passes over may do anything in another.
void Interpreter::skip(const Stmt *S) {
  if (!S)
    return;
  Effects |= sink::Output;
  keepInputsAlive(S, sink::Output);
}

/// The compiler keeps a load that only code which was not run would use.
void Interpreter::keepInputsAlive(const Stmt *Unrun, Sinks Where) {
  if (!Unrun || OnHost)
    return;
  auto [It, New] = Facts.Mentions.try_emplace(Unrun);
  if (New) {
    llvm::SmallSetVector<const ValueDecl *, 16> Seen;
    for (SmallVector<const Stmt *> Rest{Unrun}; !Rest.empty();) {
      const Stmt *S = Rest.pop_back_val();
      if (const auto *Name = dyn_cast_if_present<DeclRefExpr>(S)) {
        if (isa<VarDecl, BindingDecl>(Name->getDecl()))
          Seen.insert(Name->getDecl());
      } else if (S) {
        llvm::copy(S->children(), std::back_inserter(Rest));
      }
    }
    It->second.assign(Seen.begin(), Seen.end());
  }
  for (const ValueDecl *D : It->second) {
    if (Where == sink::Output && D->hasAttr<CUDASharedAttr>())
      haveEffect(regionFor(D, Space::Shared));
    auto Bound = Bindings.find(D);
    if (Bound == Bindings.end())
      continue;
    const Object *O = Locals.find(Bound->second.Region);
    if (O && O->Cells.size() == 1 && Store::holds(O->Cells[0].Held))
      O = Locals.find(O->Cells[0].Held.Region); // Through a reference.
    for (const Cell &C : O ? ArrayRef(O->Cells) : ArrayRef<Cell>()) {
      Math.Feeds.use(C.Held.Origin, Where);
      if (Where == sink::Output && C.Held.Region)
        haveEffect(C.Held);
    }
  }
}

} // namespace warplint
