// C's built-in operators.
#include "Interpreter/Interpreter.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {

/// A division is a subroutine on the GPU, unless by a constant.
static double workOf(BinaryOp Op, const Value &Divisor, ScalarType Type) {
  constexpr double Division = 16;
  bool Divides = Op == BinaryOp::Div || Op == BinaryOp::Rem;
  return Divides && Divisor.DependsOn ? Division * Type.Bits / 32
         : Divides                    ? 2
                                      : 1;
}

static std::optional<Relation> relationFor(BinaryOperatorKind Op) {
  switch (Op) {
  case BO_LT:
    return Relation::Less;
  case BO_LE:
    return Relation::LessEqual;
  case BO_GT:
    return Relation::Greater;
  case BO_GE:
    return Relation::GreaterEqual;
  case BO_EQ:
    return Relation::Equal;
  case BO_NE:
    return Relation::NotEqual;
  default:
    return std::nullopt;
  }
}

static std::optional<BinaryOp> operationFor(BinaryOperatorKind Op) {
  switch (Op) {
  case BO_Add:
    return BinaryOp::Add;
  case BO_Sub:
    return BinaryOp::Sub;
  case BO_Mul:
    return BinaryOp::Mul;
  case BO_Div:
    return BinaryOp::Div;
  case BO_Rem:
    return BinaryOp::Rem;
  case BO_Shl:
    return BinaryOp::Shl;
  case BO_Shr:
    return BinaryOp::Shr;
  case BO_And:
    return BinaryOp::And;
  case BO_Or:
    return BinaryOp::Or;
  case BO_Xor:
    return BinaryOp::Xor;
  default:
    return std::nullopt;
  }
}

static QualType pointee(QualType T) {
  if (const ArrayType *A = T->getAsArrayTypeUnsafe())
    return A->getElementType();
  return T->isPointerType() ? T->getPointeeType() : QualType();
}

/// Whether the distance between two pointers means anything. The stand-ins of
/// two that come from unknown calls may lie either way round.
static bool areRelated(const Value &End, const Value &Begin) {
  return End.Region == Begin.Region &&
         (End.Region || !(Begin.DependsOn & unknown::Named & ~End.DependsOn));
}

Value Interpreter::operate(BinaryOp Op, const Value &A, const Value &B,
                           ScalarType Type) {
  if (A.Real != B.Real || A.Real != Type.Real) // Only in a template.
    return derivedValue(combine(A, B), A.Real || B.Real ? DoubleType : Type,
                        Statement);
  bool Divides = Op == BinaryOp::Div || Op == BinaryOp::Rem;
  if (A.DependsOn | B.DependsOn)
    Out.Work += workOf(Op, B, Type);
  if (Divides && !B.varies())
    Out.Sizes |= B.DependsOn;
  if (Op == BinaryOp::Max && (!A.DependsOn || !B.DependsOn))
    Out.Spacings |= A.Scales | B.Scales;
  if (const Value &Factor = A.Deltas ? B : A;
      Op == BinaryOp::Mul && !A.Deltas != !B.Deltas && !Factor.Indexed &&
      uint64_t(Factor.Base) <= 1)
    Out.Units |= Factor.DependsOn & unknown::Named;
  bool Shifts = Op == BinaryOp::Shl || Op == BinaryOp::Shr;
  if (Shifts && (B.DependsOn & unknown::Named) && !B.Deltas &&
      uint64_t(B.Base) >= Type.Bits) {
    // This unknown is no size but its logarithm.
    Value Log = B;
    Log.Base =
        Here == World::Odd ? 1 : std::bit_width(uint64_t(B.Base)) / 2 % 12;
    return Math.binary(Op, A, Log, Type);
  }
  return Math.binary(Op, A, B, Type);
}

Value Interpreter::compare(Relation Op, const Value &A, const Value &B,
                           ScalarType Type) {
  bool Equality = Op == Relation::Equal || Op == Relation::NotEqual;
  if (A.Region != B.Region && Equality) {
    Value Differ = Math.isNonZero(A.Region ? A : B, Active);
    if (!Store::holds(A) && !Store::holds(B) && (A.Base || B.Base) &&
        !(A.Region && B.Region))
      Differ.Unsure = AllLanes;
    return Op == Relation::Equal ? Math.logicalNot(Differ) : Differ;
  }
  if (A.Real != B.Real)
    return Math.isNonZero(derivedValue(combine(A, B), IntType, Statement),
                          Active);
  Value Truth = Math.compare(Op, A, B, Type, Active);
  Out.Work += Truth.DependsOn != 0;
  LastCompared = {A, B};
  if (!Equality) {
    if (!B.DependsOn && !B.Base)
      Out.Spacings |= A.Scales;
    Out.Sizes |= (!A.varies() && !A.Indexed ? A.DependsOn : 0) |
                 (!B.varies() && !B.Indexed ? B.DependsOn : 0);
  } else if (Here == World::Odd && Truth.Unsure && !Truth.varies() &&
             (Truth.DependsOn & unknown::Named) && !A.Indexed && !B.Indexed &&
             !(Truth.DependsOn & (unknown::Block | unknown::Thread)) &&
             !(A.DependsOn && B.DependsOn)) {
    // A stand-in size never equals a mode or a flag, so one world says it does.
    Truth.Base = Op == Relation::Equal;
  }
  return Truth;
}

Value Interpreter::arithmetic(BinaryOperatorKind Op, const Value &A,
                              QualType TypeA, const Value &B, QualType TypeB,
                              QualType Result) {
  bool Open = Result->isDependentType();
  ScalarType Loose = A.Real ? DoubleType : AddressType;
  if (std::optional<Relation> R = relationFor(Op))
    return compare(*R, A, B, Open ? Loose : layoutOf(TypeA).scalar());
  std::optional<BinaryOp> Operation = operationFor(Op);
  if (!Operation || layoutOf(Result).Aggregate) {
    skip(Statement);
    return widened();
  }
  QualType ElementA = pointee(TypeA), ElementB = pointee(TypeB);
  if (!ElementA.isNull() && !ElementB.isNull())
    return !areRelated(A, B)
               ? derivedValue(combine(A, B), AddressType, Statement)
               : Math.binary(BinaryOp::Div,
                             Math.binary(BinaryOp::Sub, A, B, AddressType),
                             sizeOf(ElementA), AddressType);
  if (!ElementA.isNull())
    return advance(A, B, sizeOf(ElementA), *Operation);
  if (!ElementB.isNull())
    return advance(B, A, sizeOf(ElementB));
  return operate(*Operation, A, B, Open ? Loose : layoutOf(Result).scalar());
}

Value Interpreter::unary(const UnaryOperator *E) {
  const Expr *Sub = E->getSubExpr();
  QualType T = typeOf(Sub);
  auto One = [](const Value &Like, int N) {
    return Like.Real ? Value::real(N) : Value::constant(N);
  };
  switch (E->getOpcode()) {
  case UO_AddrOf:
  case UO_Extension:
    return evaluate(Sub);
  case UO_Deref:
    return dereference(valueOf(Sub), pointee(T));
  case UO_Plus:
    return valueOf(Sub);
  case UO_Minus: {
    Value V = valueOf(Sub);
    return arithmetic(BO_Sub, One(V, 0), T, V, T, E->getType());
  }
  case UO_Not:
    return arithmetic(BO_Xor, valueOf(Sub), T, Value::constant(-1), T,
                      E->getType());
  case UO_LNot:
    return Math.logicalNot(truthOf(Sub));
  default:
    break;
  }
  if (!E->isIncrementDecrementOp())
    return notUnderstood(E);
  Sub = Sub->IgnoreParens();
  Value Address = evaluate(Sub), Old = load(Sub, Address, T);
  Value New = arithmetic(E->isIncrementOp() ? BO_Add : BO_Sub, Old, T,
                         One(Old, 1), Facts.AST.IntTy, T);
  New.Indexed = true;
  store(Sub, Address, T, New);
  return E->isPrefix() ? Address : Old;
}

Value Interpreter::assign(const BinaryOperator *E) {
  const Expr *Target = E->getLHS()->IgnoreParens();
  QualType T = typeOf(Target);
  Value V = valueOf(E->getRHS()), Address = evaluate(Target);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E)) {
    QualType Wide = Compound->getComputationLHSType();
    if (Wide.isNull() || Wide->isDependentType())
      Wide = T;
    BinaryOperatorKind Op =
        BinaryOperator::getOpForCompoundAssignment(E->getOpcode());
    bool Counts =
        (Op == BO_Add || Op == BO_Sub) && !(V.DependsOn & unknown::Named);
    Value Old = convert(load(Target, Address, T), T, Wide, E);
    V = arithmetic(Op, Old, Wide, V, typeOf(E->getRHS()), Wide);
    V = convert(V, Wide, T, E);
    V.Indexed |= Counts && LoopDepth;
  }
  store(Target, Address, T, V);
  return Address;
}

Value Interpreter::logical(const BinaryOperator *E) {
  bool IsAnd = E->getOpcode() == BO_LAnd;
  Value A = truthOf(E->getLHS());
  // In its lanes that stop at A, B may as well be what decides nothing.
  Value B = Value::constant(IsAnd);
  auto Compared = LastCompared;
  auto Second = [&] { B = truthOf(E->getRHS()); };
  auto Skip = [] {};
  Arm Rest{E->getRHS(), Second}, Nothing{nullptr, Skip};
  fork(A, IsAnd ? Rest : Nothing, IsAnd ? Nothing : Rest);
  // Of a loop's two conditions, the one on a counter foretells its end.
  if (Compared.first.Indexed && !LastCompared.first.Indexed)
    LastCompared = Compared;
  return IsAnd ? Math.logicalAnd(A, B) : Math.logicalOr(A, B);
}

Value Interpreter::binary(const BinaryOperator *E) {
  if (E->isAssignmentOp())
    return assign(E);
  if (E->isLogicalOp())
    return logical(E);
  if (E->isCommaOp()) {
    discard(E->getLHS());
    return evaluate(E->getRHS());
  }
  if (E->isPtrMemOp() || E->getOpcode() == BO_Cmp)
    return notUnderstood(E);
  Value A = valueOf(E->getLHS()), B = valueOf(E->getRHS());
  return arithmetic(E->getOpcode(), A, typeOf(E->getLHS()), B,
                    typeOf(E->getRHS()), E->getType());
}

} // namespace warplint
