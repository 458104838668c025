#include "Analysis/Elements.h"

#include "Interpreter/Layouts.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace warplint {
namespace {

/// A struct around an access, and the bytes of it that the access may touch.
struct Enclosure {
  QualType Type;
  int64_t Offset, Bytes;
};

/// From the innermost outwards: for `a[i].pos.x`, pos and then a[i].
SmallVector<Enclosure, 2> enclosures(Layouts &Types, const Stmt *Node,
                                     uint32_t Part) {
  SmallVector<Enclosure, 2> All;
  const auto *E = dyn_cast<Expr>(Node);
  int64_t Offset = Part, Bytes = 1;
  if (const auto *Call = dyn_cast_if_present<CallExpr>(E);
      Call && !Call->isGLValue() && Call->getNumArgs()) {
    // __ldg(&a[i].x), and its kin.
    const auto *Address =
        dyn_cast<UnaryOperator>(Call->getArg(0)->IgnoreParenImpCasts());
    E = Address && Address->getOpcode() == UO_AddrOf ? Address->getSubExpr()
                                                     : nullptr;
  }
  while (E) {
    E = E->IgnoreParenImpCasts();
    auto Add = [&](QualType T) {
      if (!T.isNull() && T->isRecordType() && Types.of(T).Leaves.size() > 1)
        All.push_back({T.getUnqualifiedType(), Offset, Bytes});
    };
    Add(E->getType());
    const auto *Member = dyn_cast<MemberExpr>(E);
    const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E);
    if (Member && isa<FieldDecl>(Member->getMemberDecl())) {
      Offset += Types.offsetOf(cast<FieldDecl>(Member->getMemberDecl()));
      if (Member->isArrow())
        Add(Member->getBase()->getType()->getPointeeType());
      E = Member->isArrow() ? nullptr : Member->getBase();
    } else if (Subscript && Subscript->getLHS()
                                ->IgnoreParenImpCasts()
                                ->getType()
                                ->isArrayType()) {
      E = Subscript->getLHS();
      Offset = 0;
      Bytes = Types.of(E->IgnoreParenImpCasts()->getType()).Bytes;
    } else {
      E = nullptr;
    }
  }
  return All;
}

void markUsed(Layouts &Types, Element &Whole, const Stmt *Node, uint32_t Part) {
  for (const Enclosure &Around : enclosures(Types, Node, Part))
    if (Around.Type.getCanonicalType() == Whole.Type.getCanonicalType())
      for (Field &F : Whole.Fields)
        F.Used |= F.Offset >= Around.Offset &&
                  F.Offset < Around.Offset + Around.Bytes;
}

/// The sites that make like requests to one array in one statement.
ArrayRef<uint32_t> siblingsOf(Analysis &A, const Profile &P,
                              const SourceSite &Source) {
  auto KeyOf = [](const SourceSite &S) {
    return std::tuple(S.Statement, S.Region, S.Chain, S.Op);
  };
  using Groups = std::map<decltype(KeyOf(Source)), SmallVector<uint32_t, 2>>;
  Groups &All = A.shared<std::map<const Profile *, Groups>>()[&P];
  if (All.empty())
    for (uint32_t Site : llvm::make_first_range(P.Serves))
      All[KeyOf(P.Names->Sites[Site])].push_back(Site);
  return All[KeyOf(Source)];
}

} // namespace

std::optional<Element> elementAt(Analysis &A, const Profile &P, uint32_t Site,
                                 const Request &R) {
  Layouts &Types = A.types();
  const SourceSite &Source = P.Names->Sites[Site];
  int64_t First = R.Offsets[firstLane(R.Active)];
  for (const Enclosure &Around : enclosures(Types, Source.Node, 0)) {
    const Layout &L = Types.of(Around.Type);
    if (L.Bytes <= R.Bytes)
      continue;
    Element Whole{Around.Type, L.Bytes, 1U << L.AlignLog2, {}, R};
    bool Steps = true;
    forEachLane(R.Active, [&](unsigned Lane) {
      Steps &= int64_t(uint64_t(R.Offsets[Lane]) - First) % L.Bytes == 0;
      Whole.Split.Offsets[Lane] =
          llvm::divideFloorSigned(R.Offsets[Lane], L.Bytes) * R.Bytes;
    });
    if (!Steps)
      continue;
    for (const Leaf &Scalar : L.Leaves)
      Whole.Fields.push_back(
          {StringRef(Types.pathTo(Around.Type, Scalar.Offset)).ltrim('.').str(),
           Scalar.Offset, Scalar.Bytes});
    for (uint32_t Sibling : siblingsOf(A, P, Source))
      for (auto [Piece, Part] : P.Serves.at(Sibling))
        markUsed(Types, Whole, P.Names->Sites[Piece].Node, Part);
    return Whole;
  }
  return std::nullopt;
}

Witness witnessOf(const Request &R) {
  return {R.Active, R.Bytes, {R.Offsets.begin(), R.Offsets.end()}};
}

} // namespace warplint
