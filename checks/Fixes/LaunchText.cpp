#include "checks/Fixes/LaunchText.h"

#include "Program/Syntax.h"
#include "checks/Fixes/GridFormula.h"
#include "checks/Fixes/Sums.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace warplint {
namespace {

/// The source of one axis.
struct Axis {
  std::string Text = "1";
  /// The same, fit to stand beside `*`.
  std::string Operand = Text;
  const Expr *Source = nullptr;
  /// Where Text stands, if it is all of Source.
  CharSourceRange Range;
};
using Axes = std::array<Axis, 3>;

/// A grid or a block.
struct Extents {
  CharSourceRange Range; ///< Between the chevrons.
  Axes Written;          ///< As they can be named there.
  /// If it is a variable that never changes: its initial axes, and the text
  /// that lists them.
  const VarDecl *Variable = nullptr;
  std::optional<Axes> Initial;
  CharSourceRange List;
  bool TakesList = false; ///< As opposed to a single number.
  bool IsEditedInPlace = false;
};

bool isVector(const Expr *E) {
  const RecordDecl *Class = E->getType()->getAsRecordDecl();
  return Class && (Class->getName() == "dim3" || Class->getName() == "uint3");
}

// Not make_filter_range, which would return references to the temporaries that
// Clang's argument iterators yield.
SmallVector<const Expr *, 3> writtenArguments(const CXXConstructExpr *Call) {
  SmallVector<const Expr *, 3> Written;
  for (const Expr *Argument : Call->arguments())
    if (!isa<CXXDefaultArgExpr>(Argument))
      Written.push_back(Argument);
  return Written;
}

/// The arguments of `dim3(...)`, or else \p E itself.
SmallVector<const Expr *, 3> partsOf(const Expr *E) {
  for (;;) {
    E = E->IgnoreImplicit();
    const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(E);
    const auto *Construct = dyn_cast<CXXConstructExpr>(E);
    if (Cast && isVector(E))
      E = Cast->getSubExpr();
    else if (!Construct || !isVector(E) || !Construct->getNumArgs())
      return {E};
    else if (Construct->getNumArgs() == 1)
      E = Construct->getArg(0);
    else
      return writtenArguments(Construct);
  }
}

std::string listOf(const Axes &All) {
  auto [X, Y, Z] = All;
  return Z.Text != "1"   ? X.Text + ", " + Y.Text + ", " + Z.Text
         : Y.Text != "1" ? X.Text + ", " + Y.Text
                         : X.Text;
}

bool isFlat(const Axes &All) {
  return All[1].Text == "1" && All[2].Text == "1";
}

/// The count of blocks of \p New threads that cover \p Blocks of \p Old. A
/// named size stays in the sum, which then holds if that size is changed.
Axis rescaled(const Axis &Blocks, const Axis &Old, unsigned New) {
  if (decimal(Old.Text) == New)
    return Blocks;
  if (decimal(Blocks.Text) && decimal(Old.Text))
    return {std::to_string(
        llvm::divideCeil(*decimal(Blocks.Text) * *decimal(Old.Text), New))};
  std::string Threads = Old.Text == "1" ? Blocks.Operand
                        : Blocks.Text == "1"
                            ? Old.Operand
                            : Blocks.Operand + " * " + Old.Operand;
  return {New == 1
              ? Threads
              : "(" + Threads + " + " + figure(New - 1) + ") / " + figure(New)};
}

class Rewriter {
public:
  Rewriter(LaunchCalls &Sites, const LaunchCall &Site, const Relaunch &Wanted,
           IdlesPast Idles)
      : Sites(Sites), Site(Site), Wanted(Wanted), Idles(Idles) {}

  bool run(std::vector<DraftEdit> &Edits) {
    if (!Sites.isOwnText(Site, Config[0]) ||
        !Sites.isOwnText(Site, Config[1])) {
      Macro = Sites.ownMacro(Site);
      if (!Macro)
        return false;
    }
    if (!read(Config[0], Grid) || !read(Config[1], Block) || holdsDirective())
      return false;
    if (Wanted.Times > 1 && !isFlat(Block.Written))
      return false;
    Grid.IsEditedInPlace = mayEditInPlace(Grid, 0, {});
    // A grid that others use is worked out again, if that can be done here.
    bool Repeats = Wanted.Block && Grid.Initial && !Grid.IsEditedInPlace &&
                   !Macro && !Sites.servesOnly(Grid.Variable, Site.In, 0) &&
                   canRepeat(Grid.Variable->getInit());
    if (!Grid.IsEditedInPlace || !compose(*Grid.Initial)) {
      Grid.IsEditedInPlace = false;
      if (!(Repeats && compose(*Grid.Initial)) && !compose(Grid.Written))
        return false;
    }
    return edit(Grid, NewGrid, Edits) && edit(Block, NewBlock, Edits);
  }

private:
  /// Where \p Range is written: in the file, or in the body of Macro.
  std::optional<CharSourceRange> rangeOf(SourceRange Range) const {
    if (!Macro || Sources.getExpansionLoc(Range.getBegin()) !=
                      Sources.getExpansionLoc(Site.Call->getBeginLoc()))
      return writtenRange(Range, AST);
    SourceLocation Begin = Range.getBegin(), End = Range.getEnd();
    while (Sources.getFileID(Begin) != *Macro)
      if (Begin.isFileID() ||
          !Sources.isAtStartOfImmediateMacroExpansion(Begin, &Begin))
        return std::nullopt;
    while (Sources.getFileID(End) != *Macro)
      if (End.isFileID() || !Sources.isAtEndOfImmediateMacroExpansion(
                                End.getLocWithOffset(lengthOf(End)), &End))
        return std::nullopt;
    return CharSourceRange::getCharRange(
        Sources.getSpellingLoc(Begin),
        Sources.getSpellingLoc(End).getLocWithOffset(lengthOf(End)));
  }

  /// Of a size in a formula, whose brackets may be those of a macro around it.
  std::optional<CharSourceRange> rangeOfSize(const Expr *Size) const {
    std::optional<CharSourceRange> Whole = rangeOf(Size->getSourceRange());
    return Whole ? Whole : rangeOf(Size->IgnoreParens()->getSourceRange());
  }

  int lengthOf(SourceLocation Token) const {
    return Lexer::MeasureTokenLength(Sources.getSpellingLoc(Token), Sources,
                                     AST.getLangOpts());
  }

  /// A directive among the arguments may hold another grid.
  bool holdsDirective() const {
    CharSourceRange Whole =
        Sources.getExpansionRange(Site.Call->getSourceRange());
    return textOf(Whole, AST).contains('#');
  }

  std::optional<Axes> axesOf(const Expr *E) const {
    Axes All;
    for (auto [Along, Written] : llvm::zip(All, partsOf(E))) {
      const Expr *Part = Written->IgnoreUnlessSpelledInSource();
      std::optional<CharSourceRange> Range = rangeOf(Written->getSourceRange());
      if (!Range)
        return std::nullopt;
      std::string Text = textOf(*Range, AST).str();
      if (Part->getType()->isRecordType())
        return axesByName(Part, Text);
      // A macro may hide a sum, in this build or in another.
      bool IsPrimary = isa<IntegerLiteral, DeclRefExpr, MemberExpr, ParenExpr>(
                           Written->IgnoreImplicit()) &&
                       (decimal(Text) ||
                        (isWrittenInFile(Written->getBeginLoc(), AST) &&
                         isWrittenInFile(Written->getEndLoc(), AST) && !Macro));
      // dim3 drops a fraction before anything multiplies it.
      Along = {Text,
               !Part->getType()->isIntegerType() ? "unsigned(" + Text + ")"
               : IsPrimary                       ? Text
                                                 : "(" + Text + ")",
               Written, *Range};
    }
    return All;
  }

  std::optional<Axes> axesByName(const Expr *Vector,
                                 const std::string &Text) const {
    // Its text is written three times.
    if (!isVector(Vector) || !isa<DeclRefExpr, MemberExpr>(Vector) ||
        Vector->HasSideEffects(AST))
      return std::nullopt;
    Axes All;
    for (unsigned Along = 0; Along < 3; ++Along)
      if (!Sites.isOne(Vector, Along, Site.In))
        All[Along] = {Text + "." + char('x' + Along)};
    return All;
  }

  bool read(const Expr *E, Extents &Into) const {
    std::optional<CharSourceRange> Range = rangeOf(E->getSourceRange());
    std::optional<Axes> Written = axesOf(E);
    // The edit changes the order in which the parts are evaluated.
    if (!Range || !Written ||
        E->HasSideEffects(AST, /*IncludePossibleEffects=*/false))
      return false;
    Into = {*Range, *Written, Sites.steadyVariable(E, Site.In)};
    const VarDecl *V = Into.Variable;
    if (!V || isa<ParmVarDecl>(V) || !V->getInit() ||
        V->getInit()->HasSideEffects(AST, /*IncludePossibleEffects=*/false))
      return true;
    SmallVector<const Expr *, 3> Parts = partsOf(V->getInit());
    std::optional<CharSourceRange> List = editable(
        {Parts.front()->getBeginLoc(), Parts.back()->getEndLoc()}, AST);
    if (!List || Parts[0]->getType()->isRecordType() ||
        textOf(*List, AST).contains('#'))
      return true;
    Into.Initial = axesOf(V->getInit());
    Into.List = *List;
    // Braces refuse a number that narrows.
    std::optional<Token> Before =
        Lexer::findPreviousToken(List->getBegin(), Sources, AST.getLangOpts(),
                                 /*IncludeComments=*/false);
    Into.TakesList =
        isVector(V->getInit()) && Before && Before->is(tok::l_paren) &&
        (Parts.size() > 1 || V->getInitStyle() == VarDecl::CallInit);
    if (Before && Before->is(tok::l_brace))
      Into.Initial.reset();
    return true;
  }

  bool mayEditInPlace(const Extents &Own, unsigned Index,
                      ArrayRef<const Expr *> Besides) const {
    // A narrow or a real type might not hold the new value.
    QualType T = Own.Variable ? Own.Variable->getType() : QualType();
    return Own.Initial &&
           (T->isRecordType() ||
            (T->isIntegerType() && !AST.isPromotableIntegerType(T))) &&
           Sites.servesOnly(Own.Variable, Site.In, Index, Besides);
  }

  /// Whether \p E has the same value, and its names the same meaning, at the
  /// launch.
  bool canRepeat(const Expr *E) const {
    bool Same = true;
    forEachNode(E, [&](const Stmt *S) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      const auto *Call = dyn_cast<CallExpr>(S);
      Same &= !isa<CXXThisExpr, UnaryOperator, ArraySubscriptExpr>(S) &&
              !(isa<MemberExpr>(S) && cast<MemberExpr>(S)->isArrow()) &&
              (!Call || constantIn(Call, AST)) &&
              (!V || V->isUsableInConstantExpressions(AST) ||
               Sites.steadyVariable(Name, Site.In)) &&
              (!V || llvm::none_of(Site.In->decls(), [&](const Decl *Other) {
                return Other != V && isa<VarDecl>(Other) &&
                       cast<VarDecl>(Other)->getDeclName() == V->getDeclName();
              }));
    });
    return Same && !isInLambda();
  }

  bool isInLambda() const {
    bool Found = false;
    forEachNode(Site.In->getBody(), [&](const Stmt *S) {
      Found |= isa<LambdaExpr>(S) &&
               Sources.isPointWithin(Site.Call->getBeginLoc(), S->getBeginLoc(),
                                     S->getEndLoc());
    });
    return Found;
  }

  /// The formula of \p Blocks along an old axis, if it may go over to \p New
  /// threads.
  std::optional<GridFormula> formulaOf(const Axis &Blocks, unsigned Along,
                                       std::optional<uint64_t> New) const {
    std::optional<uint64_t> Old = Sites.axisOf(Config[1], Along, Site.In);
    auto ValueOf = [&](const Expr *E) { return Sites.valueOf(E, Site.In); };
    std::optional<GridFormula> F =
        Old && Blocks.Source ? gridFormulaOf(Blocks.Source, *Old, ValueOf)
                             : std::nullopt;
    auto IsInText = [&](const Expr *Part) {
      std::optional<CharSourceRange> Range = rangeOfSize(Part);
      return Range && Blocks.Range.getBegin() <= Range->getBegin() &&
             Range->getEnd() <= Blocks.Range.getEnd();
    };
    if (!F || !llvm::all_of(F->Sizes, IsInText) ||
        !llvm::all_of(F->SizesLessOne, IsInText))
      return std::nullopt;
    if (!New || New == Old)
      return F;
    if (Sites.variesByBuild(Config[1], Site.In))
      return std::nullopt;
    if (!F->RoundsUp) {
      std::optional<uint64_t> Count = ValueOf(F->Count);
      return Count && *Count % *Old == 0 && *Count % *New == 0 &&
                     !Sites.variesByBuild(F->Count, Site.In)
                 ? F
                 : std::nullopt;
    }
    // Otherwise the new grid may end before the old one did.
    return *New % *Old == 0 || (Idles && Idles(Site, sizeOf(F->Count, Along)))
               ? F
               : std::nullopt;
  }

  DataSize sizeOf(const Expr *Count, unsigned Along) const {
    DataSize Size{Along, Sites.valueOf(Count, Site.In)};
    if (Sites.steadyVariable(Count, Site.In))
      for (auto [Index, Given] : llvm::enumerate(Site.Call->arguments()))
        if (spellingOf(Given, AST) == spellingOf(Count, AST))
          Size.Parameters.push_back(Index);
    return Size;
  }

  /// The text of \p Blocks, with a new size in the places of the old.
  std::string refilled(const Axis &Blocks, const GridFormula &F,
                       llvm::function_ref<std::string(const Expr *)> Size,
                       std::optional<uint64_t> New) const {
    std::map<SourceLocation, std::pair<CharSourceRange, std::string>,
             std::greater<>>
        Parts;
    auto Put = [&](const Expr *E, std::string Text) {
      CharSourceRange Range = *rangeOfSize(E);
      if (!Text.empty())
        Parts[Range.getBegin()] = {Range, std::move(Text)};
    };
    for (const Expr *E : F.Sizes)
      Put(E, Size(E));
    for (const Expr *E : F.SizesLessOne)
      Put(E, New ? figure(*New - 1) : "");
    std::string Text = Blocks.Text;
    for (const auto &[At, Part] : Parts)
      Text.replace(Sources.getFileOffset(At) -
                       Sources.getFileOffset(Blocks.Range.getBegin()),
                   textOf(Part.first, AST).size(), Part.second);
    return Text;
  }

  bool mentionsBlock(const Expr *E) const {
    bool Found = false;
    forEachNode(E, [&](const Stmt *S) {
      Found |= isa<DeclRefExpr>(S) && namedBy(S) == Block.Variable;
    });
    return Found;
  }

  /// Works out NewGrid from \p Old, and NewBlock. False if they do not fit the
  /// places that they are meant for.
  bool compose(const Axes &Old) {
    std::array<unsigned, 3> Was = swapped(std::array{0U, 1U, 2U}, Wanted.Swap);
    auto NewSize = [&](unsigned Along) {
      return Wanted.Block ? std::optional<uint64_t>((*Wanted.Block)[Along])
                          : std::nullopt;
    };
    std::array<std::optional<GridFormula>, 3> Formulas;
    SmallVector<const Expr *> Refilled;
    for (unsigned Along = 0; Along < 3; ++Along) {
      Formulas[Along] = formulaOf(Old[Was[Along]], Was[Along], NewSize(Along));
      if (Formulas[Along])
        llvm::append_range(Refilled, Formulas[Along]->Sizes);
    }
    bool IsOriginal = Grid.IsEditedInPlace || &Old == &Grid.Written;
    Block.IsEditedInPlace =
        Wanted.Times == 1 &&
        mayEditInPlace(Block, 1,
                       IsOriginal ? Refilled : ArrayRef<const Expr *>()) &&
        (Block.TakesList ||
         (Wanted.Block && (*Wanted.Block)[0] == volume(*Wanted.Block))) &&
        llvm::all_of(*Block.Initial, [&](const Axis &Each) {
          return !Wanted.Block || decimal(Each.Text) ||
                 (!Macro && canRepeat(Each.Source) &&
                  constantIn(Each.Source, AST));
        });
    // A variable that is edited no longer holds the old size.
    const Axes &Threads =
        Block.IsEditedInPlace ? *Block.Initial : Block.Written;

    for (unsigned Along = 0; Along < 3; ++Along) {
      const Axis &Blocks = Old[Was[Along]];
      std::optional<uint64_t> New = NewSize(Along);
      NewBlock[Along] = New ? Axis{figure(*New * (Along ? 1 : Wanted.Times))}
                            : Threads[Was[Along]];
      auto Size = [&](const Expr *E) -> std::string {
        if (!Block.IsEditedInPlace || !mentionsBlock(E))
          return New ? figure(*New) : "";
        std::string Name = Block.Variable->getNameAsString();
        return isVector(Block.Variable->getInit())
                   ? Name + "." + char('x' + Along)
                   : Name;
      };
      std::optional<CharSourceRange> Count =
          Formulas[Along] ? rangeOf(Formulas[Along]->Count->getSourceRange())
                          : std::nullopt;
      if (New == 1U && Count &&
          Formulas[Along]->Count->getType()->isIntegerType())
        NewGrid[Along] = {textOf(*Count, AST).str()};
      else if (Formulas[Along])
        NewGrid[Along] = {refilled(Blocks, *Formulas[Along], Size, New)};
      else if (!New)
        NewGrid[Along] = Blocks;
      // The block may be declared after the grid, or change in between.
      else if (Grid.IsEditedInPlace && !decimal(Threads[Was[Along]].Text))
        return false;
      else
        NewGrid[Along] = rescaled(Blocks, Threads[Was[Along]], *New);
    }
    return !Grid.IsEditedInPlace || Grid.TakesList || isFlat(NewGrid);
  }

  bool edit(const Extents &Old, const Axes &New,
            std::vector<DraftEdit> &Edits) const {
    if (Old.IsEditedInPlace)
      return addEdit(DraftEdit{Old.List, listOf(New)}, Edits);
    // The edit that changes nothing keeps another launch from editing a
    // variable that this one relies on.
    return (!Old.Initial ||
            addEdit(DraftEdit{Old.List, textOf(Old.List, AST).str()}, Edits)) &&
           addEdit(DraftEdit{Old.Range, isFlat(New)
                                            ? listOf(New)
                                            : "dim3(" + listOf(New) + ")"},
                   Edits);
  }

  LaunchCalls &Sites;
  const LaunchCall &Site;
  const Relaunch &Wanted;
  const IdlesPast Idles;
  const ASTContext &AST = Site.In->getASTContext();
  const SourceManager &Sources = AST.getSourceManager();
  const ArrayRef<const Expr *> Config = configurationOf(Site.Call);
  /// The expansion whose body is edited, if the file's own text cannot be.
  std::optional<FileID> Macro;
  Extents Grid, Block;
  Axes NewGrid, NewBlock;
};

} // namespace

bool scaleGrid(LaunchCalls &Sites, const LaunchCall &Site, unsigned Times,
               std::vector<DraftEdit> &Edits) {
  const Expr *Grid = configurationOf(Site.Call)[0];
  const Expr *X = partsOf(Grid).front()->IgnoreUnlessSpelledInSource();
  std::optional<CharSourceRange> Range =
      writtenRange(X->getSourceRange(), Sites.ast());
  if (!Range || !Sites.isOwnText(Site, Grid))
    return false;
  std::string Text = textOf(*Range, Sites.ast()).str(),
              Factor = " * " + std::to_string(Times);
  const auto *Binary = dyn_cast<BinaryOperator>(X);
  bool BindsTightly = Binary ? Binary->isMultiplicativeOp()
                             : !isa<AbstractConditionalOperator>(X);
  if (isa<DeclRefExpr>(X) && isVector(X)) {
    Axes All{{{Text + ".x" + Factor}}};
    for (unsigned Along : {1, 2})
      if (!Sites.isOne(Grid, Along, Site.In))
        All[Along] = {Text + "." + char('x' + Along)};
    Text = isFlat(All) ? listOf(All) : "dim3(" + listOf(All) + ")";
  } else if (!X->getType()->isIntegerType()) {
    return false;
  } else {
    Text = decimal(Text)  ? std::to_string(*decimal(Text) * Times)
           : BindsTightly ? Text + Factor
                          : "(" + Text + ")" + Factor;
  }
  return addEdit(DraftEdit{*Range, Text}, Edits);
}

bool rewriteLaunches(LaunchCalls &Sites, const Relaunch &Wanted,
                     IdlesPast Idles, std::vector<DraftEdit> &Edits) {
  if (!Sites.areKnown() ||
      !llvm::all_of(Sites.own(), [&](const LaunchCall &Site) {
        return Wanted.Times > 1 && !Wanted.Block
                   ? scaleGrid(Sites, Site, Wanted.Times, Edits)
                   : Rewriter(Sites, Site, Wanted, Idles).run(Edits);
      }))
    return false;
  std::erase_if(Edits, [&](const DraftEdit &E) {
    return E.Text == textOf(E.Range, Sites.ast());
  });
  return true;
}

} // namespace warplint
