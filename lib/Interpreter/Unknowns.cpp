// The numbers in comments are those of the rules in Unknowns.h.
#include "Interpreter/Unknowns.h"

#include "Interpreter/Side.h"

#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace warplint {

static Value opaqueReal(Value V) {
  V.Real = V.Opaque = true;
  V.Base = 0;
  V.Deltas = nullptr;
  return V;
}

void UnknownPolicy::reset() { Passed = 0; }

// 2.
int64_t UnknownPolicy::fitted(int64_t N, Unknowns Symbol) const {
  return (Symbol & M.Names.PowersOfTwo) && N > 0 ? std::bit_floor(uint64_t(N))
                                                 : N;
}

// 1 and 7.
Value UnknownPolicy::symbol(Legend::Origin Key, ScalarType Type,
                            llvm::function_ref<std::string()> Name) {
  if (Type.Real)
    return opaqueReal(Value::runTime(0, unknown::RunTime));
  uint32_t Number = M.Names.Symbols.number(Key, Name);
  Unknowns Bit = Legend::bitOf(Number);
  int64_t N = Type.Bits == 1   ? M.Here != World::Odd
              : Bit & Pinned   ? PinnedValue
              : Type.Bits < 32 ? standInNarrow(M.Here)
                               : fitted(standInSize(M.Here, Number - 1), Bit);
  return Value::runTime(N, Bit | unknown::RunTime);
}

Value UnknownPolicy::templateParameter(const void *Key, StringRef Name,
                                       int64_t N) {
  Value V = symbol({Key, 0}, IntType, [&] { return Name.str(); });
  V.Base = N;
  V.DependsOn |= unknown::Template;
  return V;
}

// 8 and 14.
Value UnknownPolicy::input(const ValueDecl *Owner, int64_t Offset,
                           const Leaf &L) {
  auto Name = [&] { return Owner ? M.Facts.Types.nameOf(Owner, Offset) : ""; };
  if (!L.Pointer) {
    if (Owner && Offset && !L.Type.Real)
      if (auto Holder = M.Facts.Types.holderOfUnitStride(Owner, Offset)) {
        M.Names.Contiguous.insert(*Holder);
        return Value::runTime(1, unknown::RunTime | unknown::Elsewhere);
      }
    Value V = symbol({Owner, Offset}, L.Type, Name);
    // Unknown reals have no stand-ins to tell them apart by.
    const auto *Parameter = dyn_cast_if_present<ParmVarDecl>(Owner);
    V.Number = Offset +
               (Parameter ? (Parameter->getFunctionScopeIndex() + 1) << 16 : 1);
    return V;
  }
  Value Pointer = Value::runTime(0, unknown::RunTime);
  Pointer.Grain = PointerGrain;
  Pointer.Region = M.Names.Regions.number({Owner, Offset}, [&] {
    return Region{Space::Global, Owner, Name(),
                  Owner && Owner->getType().isRestrictQualified()};
  });
  return Pointer;
}

Value UnknownPolicy::passed(Value V, const ValueDecl *Owner, int64_t Offset) {
  Unknowns Symbol = symbol({Owner, Offset}, AddressType, [&] {
                      return M.Facts.Types.nameOf(Owner, Offset);
                    }).DependsOn;
  Passed |= Symbol;
  V.DependsOn |= Symbol;
  V.Grain = 1;
  V.Base = V.Real ? V.Base : fitted(V.Base, Symbol);
  return V;
}

// 5, 6 and 8.
Value UnknownPolicy::loaded(const Value &Address, const Leaf &L,
                            const Stmt *Source) {
  bool Differs = Address.erratic() || !Address.uniformAmong(M.Active);
  Value V = Value::runTime(0, Address.DependsOn | unknown::RunTime);
  V.Origin = M.Out.Flow.link(NodeKind::Function, Address.Origin);
  V.Grain = 1;
  V.Spread = Address.Spread & unknown::Sampled;
  if (Differs) {
    V.DependsOn |= unknown::Data;
    V.Spread = unknown::Data;
  }
  if (L.Type.Real)
    return opaqueReal(V);

  auto Element = [&](unsigned Lane) { return Address.at(Lane) / L.Bytes; };
  Legend::Origin Contents{&Legend::ContentsKey, Address.Region};
  const auto *Member = dyn_cast_if_present<MemberExpr>(Source);
  if (Member)
    Contents.first = Member->getMemberDecl();
  auto Name = [&] {
    return M.Names.Regions[Address.Region].Name +
           (!Member ? "[...]"
                    : (Member->isArrow() ? "->" : "[...].") +
                          Member->getMemberDecl()->getNameAsString());
  };
  if (L.Pointer) {
    // Pointers that differ lead to rows that lie far apart.
    constexpr int64_t RowBytes = 1 << 16;

    V.Region = M.Names.Regions.number(Contents, [&] {
      Space Holder = M.Names.Regions[Address.Region].Where;
      bool Open = Holder == Space::Shared || Holder == Space::Nowhere;
      return Region{Open ? Space::Nowhere : Space::Global, nullptr, Name()};
    });
    M.Math.fill(V, [&](unsigned Lane) {
      return uint64_t(Element(Differs ? Lane : firstLane(M.Active))) * RowBytes;
    });
    return V;
  }
  if (Differs) {
    M.Math.fill(
        V, [&](unsigned Lane) { return standInData(M.Here, Element(Lane)); });
    return M.Math.convert(V, AddressType, L.Type);
  }

  Value Word = symbol(Contents, L.Type, Name);
  V.DependsOn = (V.DependsOn & ~unknown::Data) | Word.DependsOn;
  V.Base = Word.Base;
  constexpr int64_t LastRow = 0xffff, RowLength = 64;
  if (L.Type.Bits >= 32)
    V.Base += (Element(firstLane(M.Active)) & LastRow) * RowLength;
  return V;
}

Value UnknownPolicy::combine(const Value &A, const Value &B) {
  Value Both = M.Math.derive(A, B);
  Both.Spread &= unknown::Erratic | unknown::Sampled;
  if (!A.uniformAmong(M.Active) || !B.uniformAmong(M.Active))
    Both.Spread |= unknown::Data;
  return Both;
}

// 9.
Value UnknownPolicy::derived(const Value &Inputs, ScalarType Type,
                             const void *Key) {
  bool Differs = Inputs.erratic() || !Inputs.uniformAmong(M.Active);
  Value V = Differs ? Value::runTime(0, unknown::Data | unknown::RunTime)
                    : symbol({Key, -1}, Type, [] { return ""; });
  V.DependsOn |= Inputs.DependsOn;
  V.Origin = M.Out.Flow.link(NodeKind::Function, Inputs.Origin);
  V.Spread = Inputs.Spread & unknown::Sampled;
  if (!Differs)
    return V;
  V.Spread = unknown::Data | (Inputs.Spread & unknown::Lost);
  if (Type.Real)
    return opaqueReal(V);
  M.Math.fill(V, [&](unsigned Lane) { return standInData(M.Here, Lane); });
  return M.Math.convert(V, AddressType, Type);
}

// 10.
Value UnknownPolicy::lost(Gap Why, const Twine &Reason, ScalarType Type) {
  Value V = Value::runTime(1, unknown::Lost);
  V.Spread = M.Where.Rules.HasWarps ? unknown::Lost : 0;
  V.Origin = Log.gap(Why, Reason);
  return Type.Real ? opaqueReal(V) : V;
}

Value UnknownPolicy::operandFor(BinaryOp Op, const Value &A, const Value &B,
                                ScalarType Type) {
  auto IsSymbolic = [](const Value &V) {
    return (V.DependsOn & unknown::Named) && !V.Deltas;
  };
  // 2. The round stand-ins end in zeros, so ones there come from `n - 1`.
  if (const Value &Mask = A.Deltas ? B : A;
      Op == BinaryOp::And && M.Here == World::Round && IsSymbolic(Mask) &&
      (A.Deltas || B.Deltas) &&
      (int32_t(Mask.Base) < 0 || Mask.Base % WarpSize == WarpSize - 1))
    M.Names.PowersOfTwo |= Mask.DependsOn & unknown::Named;

  // 3. Half the logarithm of the stand-in leaves room for the product.
  constexpr int LongestShift = 11;
  Value Operand = B;
  if ((Op == BinaryOp::Shl || Op == BinaryOp::Shr) && IsSymbolic(B) &&
      uint64_t(B.Base) >= Type.Bits)
    Operand.Base = M.Here == World::Odd ? 1
                                        : std::bit_width(uint64_t(B.Base)) / 2 %
                                              (LongestShift + 1);
  return Operand;
}

// 4.
void UnknownPolicy::decideEquality(Value &Truth, Relation Op, const Value &A,
                                   const Value &B) const {
  constexpr Unknowns Indices = unknown::Thread | unknown::Block | unknown::Trip;
  bool IsCounter = M.Out.Flow[A.Origin].Kind == NodeKind::Index ||
                   M.Out.Flow[B.Origin].Kind == NodeKind::Index;
  if (M.Here == World::Odd && Truth.Unsure && !Truth.varies() && !IsCounter &&
      (Truth.DependsOn & unknown::Named) && !(Truth.DependsOn & Indices) &&
      !(A.DependsOn && B.DependsOn))
    Truth.Base = Op == Relation::Equal;
}

// 11.
bool UnknownPolicy::isArbitraryFactor(const Value &V) const {
  return !V.varies() && (V.DependsOn & unknown::Named & ~Passed) &&
         !(V.DependsOn & (unknown::Thread | unknown::Block));
}

Value UnknownPolicy::blend(Mask TakeA, const Value &A, const Value &B) {
  Value V = M.Math.blend(TakeA, A, B);
  if (TakeA && TakeA != AllLanes)
    loseIfAmbiguous(V, A, B);
  return V;
}

// 13.
bool UnknownPolicy::loseIfAmbiguous(Value &V, const Value &A, const Value &B) {
  if (A.Region == B.Region || !(Store::holds(A) || Store::holds(B)))
    return false;
  const Value &Own = Store::holds(A) ? A : B, &Other = Store::holds(A) ? B : A;
  bool IsNull = !Other.Region && !Other.erratic();
  bool HasWarps = M.Where.Rules.HasWarps;
  // With one lane, a pointer that is used is not null.
  if (IsNull && !HasWarps)
    return false;
  M.Locals.markAmbiguous(Own.Region);
  M.Locals.markAmbiguous(Other.Region);
  Value Lost =
      lost(Gap::NotModelled,
           "a pointer may lead to more than one of a thread's variables");
  if (HasWarps) // Where it may lead into memory, its accesses are reported.
    V = {.Region = IsNull || Store::holds(Other) ? Own.Region : 0,
         .Origin = V.Origin};
  inheritDoubt(V, {Lost.DependsOn, Lost.Spread, Lost.Origin});
  return true;
}

void UnknownPolicy::applyDoubt(Value &V, const Doubt &D) {
  if (!Store::holds(V))
    return inheritDoubt(V, D);
  // A pointer to a text stands for the number that it spells.
  if (const Object *O = M.Locals.find(V.Region); O && O->IsText)
    V.DependsOn |= D.DependsOn;
}

// 12.
void UnknownPolicy::inheritDoubt(Value &V, const Doubt &D) {
  V.Origin = M.Out.Flow.link(NodeKind::Carry, V.Origin, D.Origin);
  V.Spread |= D.Spread;
  if (!D.DependsOn)
    return;
  V.DependsOn |= D.DependsOn;
  if (Value::runTime(0, D.DependsOn).Grain) {
    V.Grain = 1;
    V.Spread |= V.Deltas ? unknown::Elsewhere : 0;
  }
  V.KnownBits = std::min<unsigned>(
      V.KnownBits,
      V.Region ? 64 : std::countr_zero(uint64_t(V.at(0)) | WidestAccess));
}

void UnknownPolicy::applyDoubt(const Store::Scope &Since, const Doubt &D) {
  if (!D.DependsOn && !D.Origin)
    return;
  bool Moves = Value::runTime(0, D.DependsOn).Grain;
  for (Store::Change &C : M.Locals.changesSince(Since)) {
    if (!Moves || !C.Old)
      applyDoubt(*C.New, D);
    else if (!loseIfAmbiguous(*C.New, Value(*C.New), *C.Old))
      inheritDoubt(*C.New, D);
    M.Locals.put(C.Region, C.Offset, C.Bytes, *C.New);
  }
}

void UnknownPolicy::mayHaveChanged(const Value &Address, int64_t Bytes,
                                   const void *Key) {
  const Object *O = M.Locals.find(Address.Region);
  if (!O)
    return;
  for (Cell C : SmallVector<Cell>(O->overlapping(Address.Base, Bytes))) {
    Value New = derived({}, IntType, Key);
    C.Held.Base = M.Where.afterUnseenCode(C.Held, New);
    applyDoubt(C.Held, {New.DependsOn});
    M.Locals.put(Address.Region, C.Offset, C.Bytes, C.Held);
  }
}

} // namespace warplint
