#include "checks/Fixes/Swizzle.h"

#include "Interpreter/Layouts.h"
#include "Program/Syntax.h"
#include "checks/Fixes/DynamicShared.h"
#include "checks/Fixes/FlatUses.h"
#include "checks/Fixes/Helpers.h"
#include "checks/Fixes/Mentions.h"
#include "checks/Fixes/OtherBuilds.h"
#include "checks/Fixes/PaddingProof.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {
namespace {

constexpr StringRef HelperName = "swizzled";

/// The swizzled index `i`, in elements of \p Bytes.
std::string formulaOf(const Placement &P, int64_t Bytes) {
  std::string Flip = "((i >> " + std::to_string(P.Shift) + ") & " +
                     std::to_string(P.Rows / Bytes) + ")";
  if (P.Factor != 1)
    Flip = "(" + Flip + " * " + std::to_string(P.Factor) + ")";
  if (P.Rows * P.Factor > P.Columns)
    Flip = "(" + Flip + " & " + std::to_string(P.Columns / Bytes) + ")";
  return "i ^ " + Flip;
}

class FlatSwizzle {
public:
  FlatSwizzle(Analysis &A, const VarDecl *Array, const Placement &Placed,
              int64_t UnitBytes)
      : A(A), Array(Array), Placed(Placed), UnitBytes(UnitBytes) {}

  /// Nothing if the array is not indexed in elements that a swizzle could move.
  std::optional<Way> run() {
    auto Own = Uses.ElementBytes.find(Array);
    if (Own == Uses.ElementBytes.end() || UnitBytes % Own->second ||
        (!Uses.Obstacle.empty() &&
         std::max<int64_t>(Own->second, BankBytes) != UnitBytes))
      return std::nullopt;
    Bytes = Own->second;
    Way Made{.Text = "swizzle " + inQuotes(Array->getName()) +
                     ": put element i at " + formulaOf(Placed, Bytes),
             .At = Array->getLocation()};
    std::string Obstacle = Uses.Obstacle;
    for (auto Step : {&FlatSwizzle::checkSize, &FlatSwizzle::editIndices})
      if (Obstacle.empty())
        Obstacle = (this->*Step)();
    if (Uses.VariesByBuild)
      Assumptions.insert("no other build of the file uses it otherwise");
    offerEdits(Made, std::move(Edits), Obstacle,
               llvm::join(Assumptions, ", and "));
    return Made;
  }

private:
  /// A line's elements change places, so the last line must be whole.
  std::string checkSize() {
    for (auto [Instance, Own] : Uses.ElementBytes) {
      if (Own != Bytes)
        return "its instantiations have elements of other sizes";
      if (Instance->hasExternalStorage()) {
        if (!roundUpDynamicShared(A, ownerOf(Instance), LineBytes, Edits))
          return "the size that its launches give cannot be rounded up";
      } else if (A.types().of(Instance->getType()).Bytes % LineBytes) {
        return "its size is no multiple of 128 bytes";
      } else if (variesByBuild(Mentions::of(A).Text, Instance, Instance)) {
        return "its size depends on an #if";
      }
    }
    if (!Edits.empty())
      Assumptions.insert("each launch has room to round its shared memory up");
    return "";
  }

  std::string editIndices() {
    std::set<SourceLocation> Done;
    llvm::SetVector<const FunctionDecl *> Functions;
    // Each with whether it has brackets already.
    std::vector<std::pair<CharSourceRange, bool>> Indices;
    for (const FlatUse &Use : Uses.All) {
      if (!Use.Bytes || *Use.Bytes > UnitBytes)
        return "a pointer into it is indexed further";
      if (*Use.Bytes > Bytes &&
          A.ast().getDeclAlign(Use.Instance).getQuantity() < *Use.Bytes)
        Assumptions.insert("it starts at a multiple of " +
                           counted(UnitBytes, "byte"));
      std::optional<CharSourceRange> Index = writtenRange(
          {Use.Offsets.front()->getBeginLoc(), Use.Offsets.back()->getEndLoc()},
          A.ast());
      if (!Index)
        return "a macro indexes it";
      if (textOf(*Index, A.ast()).starts_with(HelperName))
        return "it is swizzled already";
      Functions.insert(asWritten(Use.In));
      const auto *Brackets =
          dyn_cast<ParenExpr>(Use.Offsets[0]->IgnoreImplicit());
      if (textOf(*Index, A.ast()) != "0" &&
          Done.insert(Index->getBegin()).second)
        Indices.emplace_back(*Index, Use.Offsets.size() == 1 && Brackets &&
                                         Brackets->getLParen().isFileID());
    }
    std::vector<std::string> Names = declareHelpers(
        A, Functions.getArrayRef(), Functions.getArrayRef(), helper(), Edits);
    if (Names.empty())
      return "there is no place for a function that all its users can call";
    for (auto [Index, HasBrackets] : Indices) {
      Edits.push_back(
          insertion(Index.getBegin(), Names[0] + (HasBrackets ? "" : "(")));
      if (!HasBrackets)
        Edits.push_back(insertion(Index.getEnd(), ")"));
    }
    return "";
  }

  Helper helper() const {
    return {HelperName.str(),
            "// Spreads a shared array over the banks. Its length must be a "
            "multiple of " +
                std::to_string(LineBytes / Bytes) +
                ".\nstatic __device__ inline int @(int i) { return " +
                formulaOf(Placed, Bytes) + "; }\n\n"};
  }

  Analysis &A;
  const VarDecl *Array;
  const Placement &Placed;
  const int64_t UnitBytes;
  const FlatUses &Uses = flatUsesOf(A, Array);
  int64_t Bytes = 0; ///< Of an element.
  std::vector<DraftEdit> Edits;
  std::set<std::string> Assumptions;
};

/// The text of \p E, fit to stand beside a bitwise operator.
std::optional<std::string> operandOf(const Expr *E, const ASTContext &AST) {
  std::optional<CharSourceRange> Range = editable(E->getSourceRange(), AST);
  if (!Range || E->HasSideEffects(AST, /*IncludePossibleEffects=*/false))
    return std::nullopt;
  bool Calls = false;
  walk(E, [&](const Stmt *S) {
    Calls |= isa<CallExpr>(S);
    return !isa<PseudoObjectExpr>(S);
  });
  if (Calls)
    return std::nullopt;
  std::string Text = textOf(*Range, AST).str();
  return isa<BinaryOperator, ConditionalOperator>(E->IgnoreImpCasts())
             ? "(" + Text + ")"
             : Text;
}

std::optional<Way> swizzleRows(Analysis &A, const VarDecl *Array,
                               const Placement &Placed, int64_t UnitBytes) {
  const PaddingProof &Proof = provePadding(A, Array);
  Rows Shape = rowsOf(A, Array);
  if (UnitBytes % Shape.ElementBytes)
    return std::nullopt;
  auto Swizzled = [&](const std::string &Row, const std::string &Column) {
    std::string Flip =
        "(" + Row + " & " + std::to_string(Placed.Columns / UnitBytes) + ")";
    if (UnitBytes != Shape.ElementBytes)
      Flip = "(" + Flip + " * " +
             std::to_string(UnitBytes / Shape.ElementBytes) + ")";
    return Column + " ^ " + Flip;
  };
  std::string Name = Array->getNameAsString();
  Way Made{.Text = "swizzle " + inQuotes(Name) + ": index it as " + Name +
                   "[row][" + Swizzled("row", "column") + "]",
           .At = Array->getLocation()};
  std::string Obstacle = Proof.ShowsLayout
                             ? "the code can see where its elements lie"
                             : Proof.Obstacle;
  for (const VarDecl *Instance :
       Mentions::of(A).SharedVariables.lookup(Array->getLocation()))
    if (rowsOf(A, Instance).Length != Shape.Length)
      Obstacle = "its instantiations have rows of other lengths";
  std::vector<DraftEdit> Edits;
  for (const ArraySubscriptExpr *Element : Proof.Elements) {
    const auto *Row =
        cast<ArraySubscriptExpr>(Element->getBase()->IgnoreParenImpCasts());
    std::optional<std::string> Down = operandOf(Row->getIdx(), A.ast()),
                               Across = operandOf(Element->getIdx(), A.ast());
    if (!Down || !Across || Element->getRBracketLoc().isMacroID() ||
        StringRef(*Down + *Across).contains('[') ||
        !addEdit(
            DraftEdit{*editable(Element->getIdx()->getSourceRange(), A.ast()),
                      Swizzled(*Down, *Across)},
            Edits)) {
      Obstacle = "one of its indices cannot be written twice";
      break;
    }
  }
  offerEdits(Made, std::move(Edits), Obstacle, Proof.Assumption);
  return Made;
}

} // namespace

std::optional<Way> swizzleFor(Analysis &A, ArrayRef<ArrayUser> Users,
                              const PlacementSearch &Search) {
  const VarDecl *Array = Users[0].Instance;
  Rows Shape = rowsOf(A, Array);
  std::optional<Placement> Placed =
      Shape.Rank > 1 ? Search.swizzleByRow(Shape.Length * Shape.ElementBytes)
                     : Search.swizzle();
  if (!Placed)
    return std::nullopt;
  std::optional<Way> Made =
      Shape.Rank > 1 ? swizzleRows(A, Array, *Placed, Search.unitBytes())
                     : FlatSwizzle(A, Array, *Placed, Search.unitBytes()).run();
  // A fix changes every user, and advice is about the first.
  for (const ArrayUser &U : Users.take_front(!Made       ? 0
                                             : Made->Fix ? Users.size()
                                                         : 1))
    if (!Made->tryOn(A, *U.Run, U.Run->Start,
                     {.Rearranged = U.Instance, .Placed = Placed}))
      return std::nullopt;
  return Made;
}

} // namespace warplint
