// Has the launches prepare each divisor that is made of a kernel's arguments:
//
//   k(int *a, int w, int h)            k(int *a, int w, int h, IntDivisor byWH)
//     a[i / (w * h)] += w + h;           a[i / byWH] += w + h;
//   k<<<...>>>(a, 640, rows);          k<<<...>>>(a, 640, rows, 640 * rows);
#include "checks/CostlyOperations.h"
#include "checks/Fixes/LaunchCalls.h"
#include "checks/Fixes/OtherBuilds.h"
#include "checks/Fixes/Sums.h"
#include "checks/Rewrites/DivisorTypes.h"
#include "checks/Rewrites/Rewriter.h"
#include "checks/Rewrites/Rewrites.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {
namespace {

/// With more, the kernel's head is no longer one that a person would write.
constexpr size_t MaxDivisors = 8;
/// The same of the operands in one divisor.
constexpr unsigned MaxDivisorOperands = 6;

/// How a launch passes a parameter, fit to stand beside any operator.
using ArgumentText = llvm::function_ref<std::optional<std::string>(
    const ParmVarDecl *Parameter)>;

/// Divisions, by the place of their operator, which instantiations share.
using Divisions = llvm::DenseSet<SourceLocation>;

struct SharedDivisor {
  QualType Type;       ///< In which it divides.
  std::string Formula; ///< Over the kernel's parameters.
  SmallVector<const BinaryOperator *> Divisions;
  /// The parameter that serves only as this divisor, and so can become it.
  const ParmVarDecl *Retyped = nullptr;
  std::string Name;

  const Expr *written() const { return Divisions[0]->getRHS(); }
  bool isParameter(const ParmVarDecl *P, const ASTContext &AST) const {
    return Formula == P->getName() &&
           AST.hasSameUnqualifiedType(P->getType(), Type);
  }
};

/// Whether computing \p S changes nothing. A library is trusted not to touch
/// the caller's numbers, so if \p S runs only once it may call any of its
/// functions.
bool changesNothing(const Stmt *S, bool RunsOnce, const ASTContext &AST,
                    unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  bool IsPure = Depth <= MaxDepth;
  walk(S, [&](const Stmt *Node) {
    if (const auto *E = dyn_cast<Expr>(Node))
      IsPure &= !E->HasSideEffects(AST, /*IncludePossibleEffects=*/false);
    const auto *Call = dyn_cast<CallExpr>(Node);
    if (!Call || !IsPure)
      return IsPure;
    const FunctionDecl *F = Call->getDirectCallee();
    const auto *Method = dyn_cast_if_present<CXXMethodDecl>(F);
    if (F && isInSystemHeader(F))
      IsPure = RunsOnce || (Method ? Method->isConst() : F->isConstexpr());
    else
      IsPure = F && F->getBody() && !(Method && Method->isVirtual()) &&
               changesNothing(F->getBody(), RunsOnce, AST, Depth + 1);
    return IsPure;
  });
  return IsPure;
}

class DivisorPreparer {
public:
  explicit DivisorPreparer(Rewriter &R) : R(R) {}

  /// Prepares the divisors of the \p Costly divisions, wherever they are used.
  /// Adds each division that it mends to \p Mended.
  bool run(const Divisions &Costly, Divisions &Mended) {
    walk(R.Function->getBody(), [&](const Stmt *S) {
      if (const BinaryOperator *Division = runTimeDivision(S, AST))
        add(Division);
      return !isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(S);
    });
    llvm::erase_if(All, [&](const SharedDivisor &D) {
      return llvm::none_of(D.Divisions, [&](const BinaryOperator *Each) {
        return Costly.contains(Each->getOperatorLoc());
      });
    });
    if (All.empty() || All.size() > MaxDivisors || !ownsSignature())
      return false;
    LaunchCalls &Sites = LaunchCalls::of(R.A, R.Function);
    if (Sites.all().empty() || llvm::any_of(All, [&](const SharedDivisor &D) {
          // In another build it may divide in another type.
          return llvm::any_of(D.Divisions, [&](const Expr *Division) {
            return variesByBuild(Mentions::of(R.A).Text, Division, Pattern);
          });
        }))
      return false;
    for (SharedDivisor &D : All) {
      D.Retyped = soleParameter(D, Sites);
      editDivisions(D);
      for (const BinaryOperator *Division : D.Divisions)
        Mended.insert(Division->getOperatorLoc());
    }
    removeUnusedVariables();
    describe();
    return llvm::all_of(
               Sites.all(),
               [&](const LaunchCall &Site) {
                 return Site.Call->getDirectCallee() &&
                        (!declaresSameEntity(Site.Call->getDirectCallee(),
                                             R.Function) ||
                         editLaunch(Site));
               }) &&
           editSignatures();
  }

private:
  /// `(size_t)Text`, where a launch can name \p T.
  std::string converted(const std::string &Text, QualType T) const {
    const auto *Alias = T->getAs<TypedefType>();
    bool IsStandard = Alias && isInSystemHeader(Alias->getDecl()) &&
                      Alias->getDecl()->getDeclContext()->isFileContext();
    return "(" +
           (IsStandard ? T : T.getCanonicalType())
               .getUnqualifiedType()
               .getAsString(AST.getPrintingPolicy()) +
           ")" + Text;
  }

  /// \p E as the host can compute it: a sum or a product of parameters, their
  /// fields and numbers. \p Left counts the operands down.
  std::optional<std::string> formulaOf(const Expr *E, ArgumentText Argument,
                                       unsigned &Left) const {
    E = E->IgnoreParenImpCasts();
    if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
      if (!Binary->isAdditiveOp() && Binary->getOpcode() != BO_Mul)
        return std::nullopt;
      auto One = formulaOf(Binary->getLHS(), Argument, Left),
           Two = formulaOf(Binary->getRHS(), Argument, Left);
      if (!One || !Two)
        return std::nullopt;
      return "(" + leftOperand(*One, Binary) + " " +
             Binary->getOpcodeStr().str() + " " + *Two + ")";
    }
    const VarDecl *V = asVariable(E);
    const Expr *Source = nullptr;
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
      Source = Cast->getSubExpr();
    else if (V && R.valueOf(E) != E)
      Source = V->getInit();
    if (!Left || !E->getType()->isIntegerType() ||
        E->getType()->isEnumeralType())
      return std::nullopt;
    if (!Source) {
      --Left;
      return operandOf(E, Argument);
    }
    std::optional<std::string> Text = formulaOf(Source, Argument, Left);
    return !Text || AST.hasSameUnqualifiedType(
                        Source->IgnoreParenImpCasts()->getType(), E->getType())
               ? Text
               : converted(*Text, E->getType());
  }

  /// Without the brackets that `(a * b) * c` does not need.
  std::string leftOperand(const std::string &Text,
                          const BinaryOperator *Of) const {
    const auto *Inner =
        dyn_cast<BinaryOperator>(Of->getLHS()->IgnoreParenImpCasts());
    return Inner && (Of->isAdditiveOp() || !Inner->isAdditiveOp())
               ? Text.substr(1, Text.size() - 2)
               : Text;
  }

  std::optional<std::string> operandOf(const Expr *E,
                                       ArgumentText Argument) const {
    if (isa<IntegerLiteral>(E) && E->getBeginLoc().isFileID())
      return spellingOf(E, AST);
    const auto *Member = dyn_cast<MemberExpr>(E);
    if (Member && !Member->isArrow() &&
        isa<FieldDecl>(Member->getMemberDecl()) &&
        !Member->getMemberDecl()->getType()->isReferenceType() &&
        !Member->refersToBitField() && Member->getMemberDecl()->getIdentifier())
      if (auto Whole = operandOf(Member->getBase()->IgnoreParens(), Argument))
        return *Whole + "." + Member->getMemberDecl()->getNameAsString();
    const auto *P = dyn_cast_if_present<ParmVarDecl>(asVariable(E));
    return P && !P->getType()->isReferenceType() && R.neverChanges(P) &&
                   P->getFunctionScopeIndex() < Required
               ? Argument(P)
               : std::nullopt;
  }

  std::optional<std::string> formulaOf(const Expr *E,
                                       ArgumentText Argument) const {
    unsigned Left = MaxDivisorOperands;
    std::optional<std::string> Text = formulaOf(E, Argument, Left);
    if (!Text || !isa<BinaryOperator>(R.valueOf(E)))
      return Text;
    // Only if the first bracket is closed by the last.
    int Depth = 0;
    StringRef Group = StringRef(*Text).take_while(
        [&](char C) { return (Depth += (C == '(') - (C == ')')) > 0; });
    return Group.size() + 1 == Text->size() ? Group.drop_front().str() : Text;
  }

  void add(const BinaryOperator *Division) {
    const auto *Update = dyn_cast<CompoundAssignOperator>(Division);
    QualType T =
        (Update ? Update->getComputationResultType() : Division->getType())
            .getCanonicalType();
    std::optional<std::string> Formula =
        formulaOf(Division->getRHS(), [](const ParmVarDecl *P) {
          return std::optional(P->getNameAsString());
        });
    if (!Formula || !R.canShuffle(T) ||
        Division->getOperatorLoc().isMacroID() ||
        !editable(Division->getRHS()->getSourceRange(), AST) ||
        (Update && !asVariable(Update->getLHS())))
      return;
    auto *Same = llvm::find_if(All, [&](const SharedDivisor &D) {
      return D.Type == T && D.Formula == *Formula;
    });
    (Same == All.end() ? All.emplace_back(T, *Formula) : *Same)
        .Divisions.push_back(Division);
  }

  /// Whether nothing spells the kernel's parameters but its declarations, and
  /// no overload could clash with the new ones.
  bool ownsSignature() const {
    const FunctionTemplateDecl *Template = R.Function->getPrimaryTemplate();
    return Required && !Pattern->isExternC() && !isa<CXXMethodDecl>(Pattern) &&
           Pattern->getDeclContext()
               ->getRedeclContext()
               ->lookup(Pattern->getDeclName())
               .isSingleResult() &&
           llvm::none_of(Pattern->parameters(),
                         std::mem_fn(&ParmVarDecl::isParameterPack)) &&
           (!Template ||
            llvm::all_of(Template->specializations(), [](const auto *Each) {
              return !isTemplateExplicitInstantiationOrSpecialization(
                  Each->getTemplateSpecializationKind());
            }));
  }

  bool isReplaced(const Expr *Use) const {
    return llvm::any_of(Replaced,
                        [&](const Stmt *S) { return R.Code.isWithin(Use, S); });
  }

  const ParmVarDecl *soleParameter(const SharedDivisor &D,
                                   const LaunchCalls &Sites) const {
    const auto *P = dyn_cast_if_present<ParmVarDecl>(asVariable(D.written()));
    if (!P || !D.isParameter(P, AST) ||
        R.Code.usesOf(P).size() != D.Divisions.size())
      return nullptr;
    unsigned Index = P->getFunctionScopeIndex();
    // An argument of a class type would need two conversions.
    return !Pattern->getParamDecl(Index)->getType()->isDependentType() &&
                   llvm::all_of(D.Divisions,
                                [&](const BinaryOperator *Each) {
                                  return asVariable(Each->getRHS()) == P;
                                }) &&
                   llvm::all_of(Sites.all(),
                                [&](const LaunchCall &Site) {
                                  return Site.Call->getArg(Index)
                                      ->IgnoreUnlessSpelledInSource()
                                      ->getType()
                                      ->isIntegerType();
                                })
               ? P
               : nullptr;
  }

  /// `byWidth` for `width`, `by_row_size` for `row_size` and `byNM` for `N *
  /// M`.
  std::string nameFor(const Expr *Divisor) const {
    SmallVector<const Expr *> Parts = factorsOf(Divisor->IgnoreParenImpCasts());
    if (Parts.empty())
      Parts = {Divisor};
    SmallVector<StringRef> Words{"by"};
    for (const Expr *Part : Parts) {
      const ValueDecl *Named = namedBy(Part->IgnoreParenCasts());
      if (!Named)
        return "divisor";
      Words.push_back(Named->getName().trim('_'));
    }
    std::string Name = llvm::join(Words, "_");
    if (llvm::count(Name, '_') >= long(Words.size()) ||
        llvm::any_of(Pattern->parameters(), [](const ParmVarDecl *P) {
          return P->getName().contains('_');
        }))
      return Name;
    Name = "by";
    for (StringRef Word : llvm::drop_begin(Words))
      Name += Word.take_front().upper() + Word.substr(1).str();
    return Name;
  }

  void editDivisions(SharedDivisor &D) {
    D.Name = D.Retyped ? D.Retyped->getNameAsString()
                       : R.newName(nameFor(D.written()), R.Function->getBody());
    for (const BinaryOperator *Division : D.Divisions) {
      Replaced.push_back(Division->getRHS());
      if (Division->isCompoundAssignmentOp())
        R.Edit.replace({Division->getOperatorLoc(), Division->getEndLoc()},
                       "= " + R.Edit.text(Division->getLHS()) + " " +
                           Division->getOpcodeStr().front() + " " + D.Name);
      else if (!D.Retyped)
        R.Edit.replace(Division->getRHS(), D.Name);
    }
  }

  /// Those that held only a divisor, which the compiler would warn of.
  void removeUnusedVariables() {
    SmallVector<const DeclStmt *> Declarations;
    forEachNode(R.Function->getBody(), [&](const Stmt *S) {
      if (isa<DeclStmt>(S) && cast<DeclStmt>(S)->isSingleDecl() && R.blockOf(S))
        Declarations.push_back(cast<DeclStmt>(S));
    });
    for (const DeclStmt *S : llvm::reverse(Declarations))
      if (const auto *V = dyn_cast<VarDecl>(S->getSingleDecl());
          V && !R.Code.usesOf(V).empty() &&
          llvm::all_of(R.Code.usesOf(V),
                       [&](const Expr *Use) { return isReplaced(Use); })) {
        R.Edit.remove(S);
        Replaced.push_back(S);
      }
  }

  /// The text of an argument that can be computed twice. One that \p IsAlone is
  /// a whole divisor, which has its type.
  std::optional<std::string>
  argumentText(const CallExpr *Call, const ParmVarDecl *P, bool IsAlone) const {
    const Expr *Given = Call->getArg(P->getFunctionScopeIndex());
    const Expr *Written = Given->IgnoreUnlessSpelledInSource();
    std::optional<CharSourceRange> Range =
        writtenRange(Given->getSourceRange(), AST);
    bool IsSameType =
        AST.hasSameUnqualifiedType(Written->getType(), P->getType());
    bool IsVariable = isa<DeclRefExpr, MemberExpr>(Written);
    if (!Range || !changesNothing(Given, false, AST) ||
        (P->getType()->isRecordType() && !(IsSameType && IsVariable)))
      return std::nullopt;
    std::string Text = textOf(*Range, AST).str();
    if (IsAlone && Written->getType()->isIntegerType())
      return Text;
    // A macro may hide a sum.
    if (!decimal(Text) && !((IsVariable || isa<CXXMemberCallExpr>(Written)) &&
                            isWrittenInFile(Given->getBeginLoc(), AST) &&
                            isWrittenInFile(Given->getEndLoc(), AST)))
      Text = "(" + Text + ")";
    return IsSameType ? Text : converted(Text, P->getType());
  }

  /// Adds \p Items, which begin with a comma, to a list that opens at \p Start.
  void append(SourceLocation At, std::string Items, SourceLocation Start) {
    constexpr size_t LongLine = 100;
    const SourceManager &Sources = AST.getSourceManager();
    size_t Column = Sources.getSpellingColumnNumber(At) - 1;
    StringRef Line(Sources.getCharacterData(At) - Column, Column);
    bool IsFirstLine = Sources.getSpellingLineNumber(At) ==
                       Sources.getSpellingLineNumber(Start);
    if (Line.size() + Items.size() > LongLine)
      Items = ",\n" + Line.take_while(llvm::isSpace).str() +
              (IsFirstLine ? "    " : "") + Items.substr(2);
    R.LaunchEdits.push_back(insertion(At, Items));
  }

  bool editLaunch(const LaunchCall &Site) {
    const CallExpr *Call = Site.Call;
    // With other arguments, another overload may fit better. Braces have no
    // type of their own.
    const auto *Name =
        dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts());
    if (!Name || Name->hadMultipleCandidates() ||
        llvm::any_of(Call->arguments(), [](const Expr *Given) {
          return isa<InitListExpr>(Given) && Given->getType()->isIntegerType();
        }))
      return false;
    std::string Added;
    for (const SharedDivisor &D : All) {
      std::optional<std::string> Text =
          formulaOf(D.written(), [&](const ParmVarDecl *P) {
            return argumentText(Call, P, D.isParameter(P, AST));
          });
      if (!Text && !D.Retyped)
        return false;
      Added += D.Retyped ? "" : ", " + *Text;
    }
    // The constructor is for the host.
    if (Site.In->hasAttr<CUDADeviceAttr>() || isKernel(Site.In))
      return false;
    if (Added.empty())
      return true;
    std::optional<CharSourceRange>
        Whole = writtenRange(Call->getSourceRange(), AST),
        Last = writtenRange(Call->getArg(Required - 1)->getSourceRange(), AST);
    // A macro's body may make the launch, or give it several arguments.
    if (!Whole || !Last || !isWrittenInFile(Call->getRParenLoc(), AST) ||
        textOf(*Whole, AST).contains('#') ||
        llvm::any_of(Call->arguments(), [&](const Expr *Given) {
          return !changesNothing(Given, true, AST);
        }))
      return false;
    // The last argument may end inside a macro's list.
    StringRef Rest =
        textOf(CharSourceRange::getCharRange(
                   Last->getEnd(),
                   AST.getSourceManager().getFileLoc(Call->getRParenLoc())),
               AST);
    if (Rest.count(')') != Rest.count('('))
      return false;
    append(Last->getEnd(), Added, Call->getBeginLoc());
    return true;
  }

  bool editSignatures() {
    SmallVector<QualType> Types;
    std::vector<Helper> Wanted;
    for (const SharedDivisor &D : All)
      if (!llvm::is_contained(Types, D.Type)) {
        Types.push_back(D.Type);
        Wanted.push_back(divisorType(D.Type, AST));
      }
    SmallVector<const FunctionDecl *> Heads(Pattern->redecls());
    // Above the file's first kernel, the types serve all.
    SmallVector<const FunctionDecl *> Anchors;
    for (const Kernel &K : R.A.kernels())
      llvm::append_range(Anchors, K.Definition->redecls());
    std::ranges::sort(Anchors, {}, &FunctionDecl::getLocation);
    std::vector<std::string> Names =
        declareHelpers(R.A, Heads, Anchors, Wanted, R.LaunchEdits);
    if (Names.empty())
      return false;
    for (const FunctionDecl *Head : Heads) {
      std::string Added;
      for (const SharedDivisor &D : All) {
        const std::string &Type =
            Names[llvm::find(Types, D.Type) - Types.begin()];
        if (!D.Retyped) {
          Added += ", " + Type + " " + D.Name;
          continue;
        }
        std::optional<CharSourceRange> Old =
            editable(Head->getParamDecl(D.Retyped->getFunctionScopeIndex())
                         ->getTypeSourceInfo()
                         ->getTypeLoc()
                         .getSourceRange(),
                     AST);
        if (!Old)
          return false;
        R.LaunchEdits.push_back({*Old, Type});
      }
      std::optional<CharSourceRange> Last =
          editable(Head->getParamDecl(Required - 1)->getSourceRange(), AST);
      if (!Last || textOf(AST.getSourceManager().getExpansionRange(
                              Head->getParametersSourceRange()),
                          AST)
                       .contains('#'))
        return false;
      if (!Added.empty())
        append(Last->getEnd(), Added, Head->getLocation());
    }
    return true;
  }

  void describe() {
    llvm::SmallSetVector<StringRef, 4> Formulas;
    for (const SharedDivisor &D : All)
      Formulas.insert(D.Formula);
    R.Description = "have the launch prepare a multiplier and a shift for "
                    "dividing by " +
                    llvm::join(llvm::map_range(Formulas, inQuotes), " and ");
    R.Assumption = "no code that was not seen launches the kernel";
  }

  Rewriter &R;
  const ASTContext &AST = R.A.ast();
  const FunctionDecl *const Pattern = asWritten(R.Function);
  /// The parameters that have no default. New ones follow them.
  const unsigned Required =
      Pattern->getMostRecentDecl()->getMinRequiredArguments();
  SmallVector<SharedDivisor, 2> All;
  SmallVector<const Stmt *> Replaced; ///< The code that the edit takes out.
};

struct PreparedKernel {
  std::optional<Way> Made;
  Divisions Mended;
};

Divisions divisionsAt(const SourceSite &Source, const ASTContext &AST) {
  Divisions All;
  forEachOwnNode(Source.Node, [&](const Stmt *S) {
    if (const BinaryOperator *Division = runTimeDivision(S, AST))
      All.insert(Division->getOperatorLoc());
  });
  return All;
}

} // namespace

Change preparedDivision(uint32_t Site, QualType T, const ASTContext &AST) {
  // How many times the 3 instructions of a division by a constant are left, by
  // the SASS for sm_90. An unsigned one has less to save than a signed one.
  constexpr unsigned Signed = 2, Unsigned = 3, Wide = 5;
  return {Change::PrepareDivisor, Site,
          AST.getTypeSize(T) > AST.getTypeSize(AST.IntTy) ? Wide
          : T->isSignedIntegerType()                      ? Signed
                                                          : Unsigned};
}

std::optional<Way> prepareDivisors(Analysis &A, const Profile &P,
                                   uint32_t Site) {
  const SourceSite &Source = P.Names->Sites[Site];
  if (Source.Chain || P.Start.ByLibrary)
    return std::nullopt;
  const FunctionDecl *F = P.Start.Kernel;
  const PreparedKernel &Whole = madeOnce(A, asWritten(F), [&] {
    Divisions Costly;
    for (const CostlyStatement &S :
         costlyDivisions(launchCostOf(A, P), A.ast()))
      Costly.insert_range(divisionsAt(P.Names->Sites[S.Site], A.ast()));
    PreparedKernel Own;
    Own.Made = rewrite(A, F, F->getBody(), [&](Rewriter &R, const Stmt *) {
      return DivisorPreparer(R).run(Costly, Own.Mended);
    });
    return Own;
  });
  return llvm::set_is_subset(divisionsAt(Source, A.ast()), Whole.Mended)
             ? Whole.Made
             : std::nullopt;
}

} // namespace warplint
