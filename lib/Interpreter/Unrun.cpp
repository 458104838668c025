#include "Interpreter/Unrun.h"

#include "Interpreter/Side.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace warplint {

void UnrunCode::passOver(const Stmt *S) {
  if (!S)
    return;
  Log.haveEffect();
  keepInputsAlive(S, sink::Output);
  // Where other lanes get here, one of those may take it.
  if (Unknowns Where = M.Reached.Guard & (unknown::Block | unknown::Trip)) {
    doubtWrites(S, {.Spread = Where});
    M.Left.Unsure += M.Facts.usesOf(S).MayLeave;
  }
  leaveOut(S);
}

Value UnrunCode::giveUp(const Stmt *S, Gap Why, const Twine &Reason) {
  Value Lost = Unknown.lost(Why, Reason);
  if (!S)
    return Lost;
  Log.haveEffect();
  keepInputsAlive(S, sink::Output);
  doubtWrites(S, {Lost.DependsOn, Lost.Spread, Lost.Origin});
  M.Out.GuessesWork = true;
  M.Names.GivenUp.try_emplace(S, M.Out.Flow[Lost.Origin].Gap);
  return Lost;
}

void UnrunCode::keepInputsAlive(const Stmt *S, Sinks Where) {
  if (!S || !M.Where.Rules.HasWarps) // No one asks what the host's code is for.
    return;
  for (const ValueDecl *D : M.Facts.usesOf(S).Named) {
    if (Where == sink::Output && D->hasAttr<CUDASharedAttr>())
      Log.haveEffect(Mem.regionFor(D, Space::Shared));
    const Value *Address = Mem.addressOf(D);
    const Object *O = Address ? M.Locals.find(Address->Region) : nullptr;
    if (O && O->Cells.size() == 1 && Store::holds(O->Cells[0].Held))
      O = M.Locals.find(O->Cells[0].Held.Region); // Through a reference.
    for (const Cell &C : O ? ArrayRef(O->Cells) : ArrayRef<Cell>()) {
      M.Out.Flow.use(C.Held.Origin, Where);
      if (Where == sink::Output && C.Held.Region)
        Log.haveEffect(C.Held);
    }
  }
}

void UnrunCode::losePointer(uint32_t Variable, const VariableUses &Uses) {
  Cell Pointer = M.Locals.find(Variable)->Cells[0];
  // Taking a variable's address counts as writing it.
  for (const ValueDecl *Target : Uses.Written)
    if (const Value *Address = Mem.addressOf(Target))
      Unknown.loseIfAmbiguous(Pointer.Held, Value(Pointer.Held), *Address);
  M.Locals.put(Variable, Pointer.Offset, Pointer.Bytes, Pointer.Held);
}

void UnrunCode::doubtWrites(const Stmt *S, const Doubt &D) {
  const VariableUses &Uses = M.Facts.usesOf(S);
  auto Taint = [&](const Value &Address) {
    Mem.doubtObject(Address.Region, D);
  };
  for (const ValueDecl *Variable : Uses.Named) {
    const Value *Address = Mem.addressOf(Variable);
    const Object *O = Address ? M.Locals.find(Address->Region) : nullptr;
    // A variable that S itself declares may still be bound to a dead object.
    if (!O || Uses.Declared.contains(Variable))
      continue;
    bool Written = Uses.Written.contains(Variable);
    bool IsReference = Variable->getType()->isReferenceType();
    if (Written || !IsReference)
      Mem.forEachWritableBehind(*Address, Variable->getType(), Taint);
    if (!Written || IsReference)
      continue;
    Taint(*Address);
    if (Variable->getType()->isPointerType() && !O->Cells.empty() &&
        Store::holds(O->Cells[0].Held))
      losePointer(Address->Region, Uses);
  }
  if (Uses.WritesThis)
    Taint(M.Current->This);
}

} // namespace warplint
