#include "Interpreter/Device/Assembly.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

namespace {

std::optional<Relation> relationOf(const PtxInstruction &I) {
  return llvm::StringSwitch<std::optional<Relation>>(
             I.Opcode.size() > 1 ? I.Opcode[1] : "")
      .Case("eq", Relation::Equal)
      .Case("ne", Relation::NotEqual)
      .Cases({"lt", "lo"}, Relation::Less)
      .Cases({"le", "ls"}, Relation::LessEqual)
      .Cases({"gt", "hi"}, Relation::Greater)
      .Cases({"ge", "hs"}, Relation::GreaterEqual)
      .Default(std::nullopt);
}

std::optional<BinaryOp> operationOf(const PtxInstruction &I) {
  if (I.has("hi") || I.has("cc") || I.has("sat"))
    return std::nullopt;
  return llvm::StringSwitch<std::optional<BinaryOp>>(I.Opcode[0])
      .Case("add", BinaryOp::Add)
      .Case("sub", BinaryOp::Sub)
      .Case("mul", BinaryOp::Mul)
      .Case("shl", BinaryOp::Shl)
      .Case("shr", BinaryOp::Shr)
      .Case("and", BinaryOp::And)
      .Case("or", BinaryOp::Or)
      .Case("xor", BinaryOp::Xor)
      .Default(std::nullopt);
}

/// The type of an instruction on integers, which its last modifier gives.
std::optional<ScalarType> integerTypeOf(const PtxInstruction &I) {
  StringRef Last = I.Opcode.back();
  unsigned Bits;
  if (Last.empty() || !StringRef("bsu").contains(Last[0]) ||
      Last.drop_front().getAsInteger(10, Bits) || !Bits || Bits > 64)
    return std::nullopt;
  return ScalarType{uint8_t(I.has("wide") ? 64 : Bits), Last[0] == 's'};
}

/// One execution of an asm statement.
class PtxRun {
public:
  PtxRun(Evaluator &Eval, Threads &Warp, const GCCAsmStmt *S)
      : Eval(Eval), M(Eval.M), Warp(Warp), S(S) {}

  void run(ArrayRef<PtxInstruction> Code) {
    readOperands();

    for (const PtxInstruction &I : Code) {
      // A tensor core is as long over one product as a warp over so many sums.
      constexpr double MatrixProduct = 8;
      M.Log.issue(InstructionClass::Integer,
                  I.Opcode[0] == "mma" ? MatrixProduct : 1);
      // Which lanes run what follows a jump is not followed.
      if (I.Opcode[0] == "bra" || I.Opcode[0] == "brx")
        HasJumped = true;
      if (I.Predicate.empty()) {
        perform(I, AllLanes);
        continue;
      }
      Value Predicate = truthOf(I.Predicate);
      Mask Lanes = Predicate.truth();
      auto Perform = [&] { perform(I, Lanes); };
      M.Forks.fork(Predicate, {nullptr, Perform}, {nullptr, [] {}});
    }

    writeOperands();
  }

private:
  static std::string nameOf(unsigned Operand) {
    return "%" + std::to_string(Operand);
  }

  void readOperands() {
    Value Inputs;
    auto Give = [&](unsigned Operand, const Value &V) {
      Registers[nameOf(Operand)] = V;
      Inputs = M.Unknown.combine(Inputs, V);
      M.Log.haveEffect(V);
    };
    for (unsigned I = 0; I < S->getNumOutputs(); ++I) {
      const Expr *E = S->getOutputExpr(I);
      Outputs.push_back(Eval.evaluate(E));
      if (S->isOutputPlusConstraint(I))
        Give(I, M.Mem.load(E, Outputs[I], M.typeOf(E)));
    }
    for (unsigned I = 0; I < S->getNumInputs(); ++I)
      Give(S->getNumOutputs() + I, Eval.valueOf(S->getInputExpr(I)));
    M.Log.haveEffect();
    // What is not modelled may read the lane's number, or other lanes.
    Unknown = M.Unknown.derived(M.Unknown.combine(Inputs, Warp.laneId()),
                                UnsignedType, S);
  }

  void writeOperands() {
    for (auto [I, Address] : llvm::enumerate(Outputs)) {
      const Expr *E = S->getOutputExpr(I);
      const Layout &L = M.layoutOf(M.typeOf(E));
      Value V = Registers.contains(nameOf(I)) ? Registers[nameOf(I)] : Unknown;
      if (L.Aggregate || V.Real != L.scalar().Real)
        M.Mem.scramble(E, Address, M.typeOf(E), V);
      else
        M.Mem.store(E, Address, M.typeOf(E), V);
    }
  }

  Value read(StringRef Term) {
    int64_t N;
    if (auto It = Registers.find(Term); It != Registers.end())
      return It->second;
    if (!Term.getAsInteger(0, N))
      return Value::constant(N);
    if (std::optional<Value> Special = Warp.specialRegister(Term.ltrim('%')))
      return *Special;
    return M.Unknown.lost(Gap::NotModelled,
                          "inline PTX reads a register that the model lacks");
  }

  Value read(const PtxOperand &O) {
    Value Sum = read(O.Terms.front());
    for (StringRef Term : llvm::drop_begin(O.Terms)) {
      Value V = read(Term);
      Sum = V.Real || Sum.Real
                ? Unknown
                : M.Math.binary(BinaryOp::Add, Sum, V, AddressType);
    }
    return Sum;
  }

  Value truthOf(StringRef Predicate) {
    bool Negated = Predicate.consume_front("!");
    Value V = read(Predicate);
    Value Truth = V.Unsure ? V : M.Math.isNonZero(V, M.Active);
    return Negated ? M.Math.logicalNot(Truth) : Truth;
  }

  Value access(Operation Op, const PtxOperand &O, unsigned Bytes) {
    Value Address = read(O);
    if (Store::holds(Address)) {
      if (Op != Operation::Load)
        M.Mem.scramble(nullptr, Address, {}, Unknown);
      return Unknown;
    }
    if (HasJumped || !O.IsAddress || !std::has_single_bit(Bytes) ||
        Bytes > WidestAccess) {
      notCounted(HasJumped ? "bra" : "this size");
      return Unknown;
    }
    Address = M.Math.assumeAligned(Address, std::countr_zero(Bytes));
    Leaf L{0, uint8_t(Bytes), AddressType};
    M.Log.access(S, Op, Address, L, /*AsWritten=*/true);
    return Op == Operation::Load && Address.Region
               ? M.Unknown.loaded(Address, L)
               : Unknown;
  }

  void notCounted(StringRef What) {
    M.Log.unplaced(
        S, Operation::None,
        M.Log.gap(Gap::NotModelled, "the model lacks inline PTX with " + What));
  }

  /// cp.async reads only as many bytes as its fourth operand says: a size, or a
  /// predicate that says none.
  void copyAsync(const PtxInstruction &I) {
    ArrayRef<PtxOperand> O =
        ArrayRef(I.Operands)
            .drop_back(llvm::is_contained(I.Opcode, "L2::cache_hint"));
    unsigned Bytes = O.size() > 2 ? read(O[2]).Base : 0;
    auto Load = [&] { access(Operation::Load, O[1], Bytes); };
    if (O.size() > 3) {
      Value Reads = truthOf(O[3].Terms.front());
      if (Predicates.contains(StringRef(O[3].Terms.front()).ltrim('!')))
        Reads = M.Math.logicalNot(Reads);
      M.Forks.fork(Reads, {nullptr, Load}, {nullptr, [] {}});
    } else {
      Load();
    }
    access(Operation::Store, O[0], Bytes);
  }

  /// Returns what goes to the first operand.
  std::optional<Value> accessMemory(const PtxInstruction &I) {
    StringRef Op = I.Opcode[0];
    ArrayRef<PtxOperand> O = I.Operands;
    if (Op == "ldmatrix" || Op == "stmatrix") {
      // Each matrix takes eight rows of 16 bytes, from eight lanes.
      constexpr unsigned RowBytes = 16;
      Mask Rows = I.has("x1") ? 0xff : I.has("x2") ? 0xffff : AllLanes;
      llvm::SaveAndRestore Lanes(M.Active, M.Active & Rows);
      bool Loads = Op == "ldmatrix";
      access(Loads ? Operation::Load : Operation::Store, O[Loads], RowBytes);
      return Unknown;
    }
    if (Op == "ld" || Op == "ldu")
      return access(Operation::Load, O[1], I.bytes());
    if (Op == "st")
      return access(Operation::Store, O[0], I.bytes());
    if (Op == "atom" || Op == "red")
      return access(Operation::Atomic, O[Op == "atom"], I.bytes());
    if (Op == "cp" && I.has("async") && !I.has("bulk") && !I.has("mbarrier")) {
      copyAsync(I);
      return Unknown;
    }
    // Barriers in memory, and hints to the cache, move no data of the user's.
    bool MovesData = I.has("bulk")
                         ? !I.has("prefetch")
                         : !I.has("mbarrier") && !Op.starts_with("prefetch");
    if (MovesData &&
        llvm::any_of(O, [](const PtxOperand &Each) { return Each.IsAddress; }))
      notCounted(Op);
    return std::nullopt;
  }

  Value compute(const PtxInstruction &I) {
    StringRef Op = I.Opcode[0];
    ArrayRef<PtxOperand> O = I.Operands;
    if (llvm::any_of(
            O, [](const PtxOperand &Each) { return Each.Terms.size() != 1; }))
      return Unknown;
    if (I.has("pred") || Op == "setp")
      Predicates.insert(O[0].Terms[0]);
    if (Op == "mov" || Op == "cvta" || (Op == "cvt" && read(O[1]).Region))
      return read(O[1]);
    if (Op == "not" && I.has("pred"))
      return M.Math.logicalNot(truthOf(O[1].Terms[0]));
    if (O.size() < 3)
      return Unknown;
    if ((Op == "and" || Op == "or") && I.has("pred")) {
      Value A = truthOf(O[1].Terms[0]), B = truthOf(O[2].Terms[0]);
      return Op == "and" ? M.Math.logicalAnd(A, B) : M.Math.logicalOr(A, B);
    }
    std::optional<ScalarType> Type = integerTypeOf(I);
    Value A = read(O[1]), B = read(O[2]);
    if (!Type || A.Real || B.Real)
      return Unknown;
    if (std::optional<BinaryOp> Operation = operationOf(I))
      return M.Math.binary(*Operation, A, B,
                           A.Region || B.Region ? AddressType : *Type);
    std::optional<Relation> Test = Op == "setp" ? relationOf(I) : std::nullopt;
    if (!Test || I.has("xor") || StringRef(O[0].Terms[0]).contains('|'))
      return Unknown;
    Value Truth = M.Ops.compare(*Test, M.Math.convert(A, AddressType, *Type),
                                M.Math.convert(B, AddressType, *Type), *Type);
    if (O.size() == 3)
      return Truth;
    Value Other = truthOf(O[3].Terms[0]);
    return I.has("and") ? M.Math.logicalAnd(Truth, Other)
                        : M.Math.logicalOr(Truth, Other);
  }

  /// \p Lanes are those whose predicate holds with the stand-ins.
  void perform(const PtxInstruction &I, Mask Lanes) {
    StringRef Op = I.Opcode[0];
    if (Op == "bar" || Op == "barrier")
      return M.Log.barrier(
          I.has("warp") ? BarrierKind::Warp : BarrierKind::Block, S);
    if (Op == "membar" || Op == "fence")
      return M.Log.barrier(BarrierKind::Fence, S);
    if (Op == "exit" || Op == "trap") {
      M.Left.Ended |= M.Active;
      return M.leave(M.Left.Returned);
    }
    if (I.Operands.size() < 2 || !M.Active)
      return;
    std::optional<Value> Result = accessMemory(I);
    Value V = HasJumped ? Unknown : Result ? *Result : compute(I);
    if (I.Operands[0].IsAddress)
      return;
    for (StringRef Names : I.Operands[0].Terms)
      for (StringRef Register : llvm::split(Names, '|')) {
        auto Old = Registers.find(Register.trim());
        Registers[Register.trim()] =
            I.Predicate.empty() || Old == Registers.end()
                ? V
                : M.Math.blend(Lanes, V, Old->second);
      }
  }

  Evaluator &Eval;
  Machine &M;
  Threads &Warp;
  const GCCAsmStmt *S;
  llvm::StringMap<Value> Registers;
  llvm::StringSet<> Predicates;
  SmallVector<Value> Outputs;
  Value Unknown;
  bool HasJumped = false;
};

} // namespace

void runPtx(Evaluator &Eval, Threads &Warp, const GCCAsmStmt *S,
            ArrayRef<PtxInstruction> Code) {
  PtxRun(Eval, Warp, S).run(Code);
}

} // namespace warplint
