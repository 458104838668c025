// Where unknown values come from, and how doubt spreads to known ones.
#include "Interpreter/Interpreter.h"

#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace warplint {

static Value opaqueReal(Value V) {
  V.Real = V.Opaque = true;
  V.Base = 0;
  V.Deltas = nullptr;
  return V;
}

Value Interpreter::symbol(Legend::Origin Key, ScalarType Type,
                          llvm::function_ref<std::string()> Name) {
  if (Type.Real)
    return opaqueReal(Value::runTime(0, unknown::RunTime));
  uint32_t Number = Names.Symbols.number(Key, Name);
  Unknowns Bit = Legend::bitOf(Number);
  int64_t N = Type.Bits == 1   ? Here != World::Odd
              : Bit & Pinned   ? PinnedValue
              : Type.Bits < 32 ? standInTile(Here)
                               : standInSize(Here, Number - 1);
  return Value::runTime(N, Bit | unknown::RunTime);
}

Value Interpreter::templateParameter(const void *Key, StringRef Name,
                                     int64_t N) {
  Value V = symbol({Key, 0}, IntType, [&] { return Name.str(); });
  V.Base = N;
  V.DependsOn |= unknown::Template;
  return V;
}

Value Interpreter::foreignValue(const ValueDecl *Owner, int64_t Offset,
                                const Leaf &L) {
  auto Name = [&] {
    return Owner ? Owner->getNameAsString() +
                       Facts.Types.pathTo(Owner->getType(), Offset)
                 : "";
  };
  if (!L.Pointer)
    return symbol({Owner, Offset}, L.Type, Name);
  Value Pointer = Value::runTime(0, unknown::RunTime);
  Pointer.Region = Names.Regions.number({Owner, Offset}, [&] {
    return Region{Space::Global, Owner, Name(),
                  Owner && Owner->getType().isRestrictQualified()};
  });
  return Pointer;
}

Value Interpreter::loadedValue(const Value &Address, const Leaf &L,
                               const Stmt *Source) {
  bool Differs = Address.erratic() || !Address.uniformAmong(Active);
  Value V = Value::runTime(0, Address.DependsOn | unknown::RunTime);
  V.Origin = Address.Origin;
  if (Differs) {
    V.DependsOn |= unknown::Data;
    V.Spread = unknown::Data;
  }
  if (L.Type.Real)
    return opaqueReal(V);

  auto Element = [&](unsigned Lane) { return Address.at(Lane) / L.Bytes; };
  Legend::Origin Contents{&Names.Regions, Address.Region};
  const auto *Member = dyn_cast_if_present<MemberExpr>(Source);
  if (Member)
    Contents.first = Member->getMemberDecl();
  auto Name = [&] {
    return Names.Regions[Address.Region].Name +
           (!Member ? "[...]"
                    : (Member->isArrow() ? "->" : "[...].") +
                          Member->getMemberDecl()->getNameAsString());
  };
  if (L.Pointer) {
    constexpr int64_t RowBytes = 1 << 16;

    V.Region = Names.Regions.number(
        Contents, [&] { // What shared memory points to may well be shared, so
                        // it is not judged.
          Space Holder = Names.Regions[Address.Region].Where;
          bool Open = Holder == Space::Shared || Holder == Space::Nowhere;
          return Region{Open ? Space::Nowhere : Space::Global, nullptr, Name()};
        });
    Math.fill(V, [&](unsigned Lane) {
      return uint64_t(Element(Differs ? Lane : firstLane(Active))) * RowBytes;
    });
    return V;
  }
  if (Differs) {
    Math.fill(V,
              [&](unsigned Lane) { return standInData(Here, Element(Lane)); });
    return Math.convert(V, AddressType, L.Type);
  }
  // One word for the whole warp is as good as an unknown argument. It rises
  // with the address, as the row starts of a sparse matrix do.
  Value Word = symbol(Contents, L.Type, Name);
  V.DependsOn = (V.DependsOn & ~unknown::Data) | Word.DependsOn;
  V.Base = Word.Base;
  if (L.Type.Bits >= 32)
    V.Base += (Element(firstLane(Active)) & 0xffff) * 64;
  return V;
}

Value Interpreter::combine(const Value &A, const Value &B) {
  Value Both = Math.derive(A, B);
  Both.Spread &= unknown::Erratic;
  if (!A.uniformAmong(Active) || !B.uniformAmong(Active))
    Both.Spread |= unknown::Data;
  return Both;
}

Value Interpreter::derivedValue(const Value &Inputs, ScalarType Type,
                                const void *Key) {
  bool Differs = Inputs.erratic() || !Inputs.uniformAmong(Active);
  Value V = Differs ? Value::runTime(0, unknown::Data | unknown::RunTime)
                    : symbol({Key, -1}, Type, [] { return ""; });
  V.DependsOn |= Inputs.DependsOn;
  V.Origin = Inputs.Origin;
  if (!Differs)
    return V;
  V.Spread = unknown::Data | (Inputs.Spread & unknown::Widened);
  if (Type.Real)
    return opaqueReal(V);
  Math.fill(V, [&](unsigned Lane) { return standInData(Here, Lane); });
  return Math.convert(V, AddressType, Type);
}

Value Interpreter::widened(ScalarType Type) {
  Value V = Value::runTime(1, unknown::Widened);
  V.Spread = OnHost ? 0 : unknown::Widened;
  return Type.Real ? opaqueReal(V) : V;
}

Value Interpreter::unknownResult(const Expr *E, const Value &Inputs) {
  QualType T = typeOf(E);
  const Layout &L = layoutOf(T);
  if (!L.Aggregate && !E->isGLValue())
    return derivedValue(Inputs, L.scalar(), E);
  Value Address = temporary();
  if (!OnHost || !L.Aggregate) {
    scramble(Address, T, Inputs, E);
    return Address;
  }
  Locals.find(Address.Region)->Foreign = true;
  // Each call's pointers lead to arrays of their own.
  for (const Leaf &Part : L.Leaves)
    if (Part.Pointer) {
      Value Pointer = Value::runTime(0, unknown::RunTime);
      Pointer.Region =
          Names.Regions.number({E, int64_t(Chain) << 32 | Part.Offset},
                               [] { return Region{Space::Global}; });
      Locals.put(Address.Region, Part.Offset, Part.Bytes, Pointer);
    }
  return Address;
}

void Interpreter::scramble(const Value &Address, QualType T,
                           const Value &Inputs, const Expr *Source) {
  for (const Leaf &L : layoutOf(T).Leaves)
    storeLeaf(Source, Address, L, derivedValue(Inputs, L.Type, Source));
}

/// A call that is not followed may have changed the object, but seldom all of
/// it, so its old values remain the realistic ones.
void Interpreter::forgetHostObject(const Value &Address, QualType T,
                                   const Expr *Source) {
  const Object *O = Locals.find(Address.Region);
  if (!O)
    return;
  for (Cell C :
       SmallVector<Cell>(O->overlapping(Address.Base, layoutOf(T).Bytes))) {
    Value Unknown = derivedValue({}, IntType, Source);
    if (!C.Held.Base && !C.Held.Real && !C.Held.Region)
      C.Held.Base = Unknown.Base;
    applyDoubt(C.Held, {Unknown.DependsOn});
    Locals.put(Address.Region, C.Offset, C.Bytes, C.Held);
  }
}

void Interpreter::applyDoubt(Value &V, const Doubt &D) {
  if (Store::holds(V))
    return;
  V.DependsOn |= D.DependsOn;
  V.Spread |= D.Spread;
  V.KnownBits = std::min<unsigned>(
      V.KnownBits, V.Region ? 64 : std::countr_zero(uint64_t(V.at(0)) | 16));
}

void Interpreter::applyDoubt(const Store::Scope &Since, const Doubt &D) {
  if (!D.DependsOn && !D.Origin)
    return;
  for (Store::Change &C : Locals.changesSince(Since)) {
    C.New->Origin = Math.Feeds.join(C.New->Origin, D.Origin);
    if (D.DependsOn)
      applyDoubt(*C.New, D);
    Locals.put(C.Region, C.Offset, C.Bytes, *C.New);
  }
}

} // namespace warplint
