#include "checks/Fixes/LaunchCalls.h"

#include "Program/Syntax.h"
#include "checks/Fixes/OtherBuilds.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {

LaunchCalls &LaunchCalls::of(Analysis &A, const FunctionDecl *Kernel) {
  return A.shared<std::map<const Decl *, LaunchCalls>>()
      .try_emplace(asWritten(Kernel)->getCanonicalDecl(), A, Kernel)
      .first->second;
}

LaunchCalls::LaunchCalls(Analysis &A, const FunctionDecl *Kernel)
    : A(A), Pattern(asWritten(Kernel)), Uses(Mentions::of(A)),
      Values(A.ast(), Uses) {
  Values.Block = {{1, 1, 1}, {MaxBlockThreads, MaxBlockThreads, MaxBlockDepth}};
  if (Pattern->isDefined())
    llvm::append_range(Instances, A.program().Kernels);
  else if (const FunctionTemplateDecl *Template = Kernel->getPrimaryTemplate())
    llvm::append_range(Instances, Template->specializations());
  else
    Instances = {Kernel};
  llvm::erase_if(Instances, [&](const FunctionDecl *F) { return !isOurs(F); });
  for (const FunctionDecl *Instance : Instances) {
    bool IsOutside = llvm::any_of(A.launches(), [&](const Launch &L) {
      return L.Kernel == Instance && isInAnotherFile(L);
    });
    HasOutside |= IsOutside;
    // An instantiation that is only named, for a table say, is launched unseen.
    std::optional<std::vector<LaunchCall>> Own =
        findLaunches(Instance, Uses, Values);
    if (!Own || (Own->empty() && !IsOutside && Pattern->isDefined()))
      return;
    llvm::append_range(All, *Own);
  }
  AreKnown =
      llvm::all_of(All, [&](const LaunchCall &S) { return launchesOnly(S); });
}

bool LaunchCalls::isOurs(const FunctionDecl *F) const {
  return F && declaresSameEntity(asWritten(F), Pattern);
}

bool LaunchCalls::launchesOnly(const LaunchCall &Site) {
  const Expr *Callee = Site.Call->getCallee()->IgnoreParenImpCasts();
  auto IsOurs = [&](const Expr *E) {
    E = E->IgnoreParenImpCasts();
    if (const auto *Address = dyn_cast<UnaryOperator>(E))
      E = Address->getSubExpr()->IgnoreParenImpCasts();
    return isa<DeclRefExpr>(E) &&
           isOurs(dyn_cast_if_present<FunctionDecl>(namedBy(E)));
  };
  // Another instantiation of the function around it has the same text.
  if (configurationOf(Site.Call).empty() ||
      llvm::any_of(A.launches(), [&](const Launch &L) {
        return L.Call && L.Call->getBeginLoc() == Site.Call->getBeginLoc() &&
               !isOurs(L.Kernel);
      }))
    return false;
  if (IsOurs(Callee))
    return true;
  const VarDecl *Pointer = steadyVariable(Callee, Site.In);
  const auto *Parameter = dyn_cast_if_present<ParmVarDecl>(Pointer);
  if (!Parameter)
    return Pointer && Pointer->getInit() && IsOurs(Pointer->getInit());
  unsigned Index = Parameter->getFunctionScopeIndex();
  return A.ast().getSourceManager().isInMainFile(Site.In->getLocation()) &&
         Uses.areAllKnown(Site.In) &&
         llvm::all_of(Uses.to(Site.In), [&](const Mention &M) {
           return M.Call && Index < M.Call->getNumArgs() &&
                  IsOurs(M.Call->getArg(Index));
         });
}

static std::optional<uint64_t> onlyValue(const Range &Values) {
  const llvm::APInt *Only = Values.getSingleElement();
  return Only ? Only->tryZExtValue() : std::nullopt;
}

std::optional<uint64_t> LaunchCalls::valueOf(const Expr *E,
                                             const FunctionDecl *In) {
  return onlyValue(Values.of(E, In));
}

std::optional<uint64_t> LaunchCalls::axisOf(const Expr *E, unsigned Axis,
                                            const FunctionDecl *In) {
  return onlyValue(Values.ofAxis(E, Axis, In));
}

bool LaunchCalls::variesByBuild(const Expr *E, const FunctionDecl *In) {
  Values.Consulted = {E};
  if (E->getType()->isRecordType())
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      axisOf(E, Axis, In);
  else
    valueOf(E, In);
  return llvm::any_of(Values.Consulted, [&](const Expr *Part) {
    return warplint::variesByBuild(Uses.Text, Part, Pattern);
  });
}

bool LaunchCalls::variesByBuild(unsigned Index) {
  return llvm::any_of(All, [&](const LaunchCall &Site) {
    return variesByBuild(configurationOf(Site.Call)[Index], Site.In);
  });
}

bool LaunchCalls::haveWholeWarps() {
  return !variesByBuild(1) && llvm::all_of(All, [&](const LaunchCall &Site) {
    SourceLocation At = Site.Call->getBeginLoc();
    return axisOf(configurationOf(Site.Call)[1], 0, Site.In).value_or(1) %
                   WarpSize ==
               0 &&
           !Uses.Text.mayVary({At, Site.Call->getConfig()->getEndLoc()}, At);
  });
}

bool LaunchCalls::isOne(const Expr *E, unsigned Axis, const FunctionDecl *In) {
  return axisOf(E, Axis, In) == 1U && !variesByBuild(E, In);
}

const VarDecl *LaunchCalls::steadyVariable(const Expr *E,
                                           const FunctionDecl *In) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreUnlessSpelledInSource());
  const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  auto Writes = V ? Values.bodyOf(In).writesTo(V) : std::nullopt;
  if (!Writes || !Writes->empty())
    return nullptr;
  // An arm of #if that is off may change it.
  return Uses.Text.isNamedConditionally(V, In->getSourceRange()) ? nullptr : V;
}

bool LaunchCalls::servesOnly(const VarDecl *V, const FunctionDecl *In,
                             unsigned Index, ArrayRef<const Expr *> Besides) {
  if (isa<ParmVarDecl>(V) || !V->getInit() || V->getLocation().isMacroID())
    return false;
  const Body &Code = Values.bodyOf(In);
  const SourceManager &Sources = A.ast().getSourceManager();
  llvm::DenseSet<SourceLocation> Seen;
  for (const DeclRefExpr *Use : Code.usesOf(V)) {
    Seen.insert(Sources.getSpellingLoc(Use->getLocation()));
    if (llvm::none_of(All,
                      [&](const LaunchCall &Site) {
                        return configurationOf(Site.Call)[Index]
                                   ->IgnoreUnlessSpelledInSource() == Use;
                      }) &&
        llvm::none_of(Besides,
                      [&](const Expr *E) { return Code.isWithin(Use, E); }))
      return false;
  }
  // A template's other instantiations may run other arms of `if constexpr`.
  return !In->isTemplateInstantiation() ||
         llvm::all_of(Uses.Text.spellingsIn(V->getName(), In->getSourceRange()),
                      [&](SourceLocation At) {
                        return At <= V->getLocation() || Seen.contains(At);
                      });
}

bool LaunchCalls::isOwnText(const LaunchCall &Site, const Expr *Argument) {
  std::optional<CharSourceRange> Range =
      writtenRange(Argument->getSourceRange(), A.ast());
  if (!Range || Argument->getBeginLoc().isFileID())
    return Range.has_value();
  const SourceManager &Sources = A.ast().getSourceManager();
  bool IsOwn = true;
  walk(Site.In->getBody(), [&](const Stmt *S) {
    if (llvm::any_of(All,
                     [&](auto &Own) { return S == Own.Call->getConfig(); }))
      return false;
    // A node that only begins there, such as a call, has a leaf that says so.
    SourceLocation At = Sources.getFileLoc(S->getBeginLoc());
    IsOwn &= !S->children().empty() || At < Range->getBegin() ||
             At >= Range->getEnd();
    return true;
  });
  return IsOwn;
}

std::optional<FileID> LaunchCalls::ownMacro(const LaunchCall &Site) const {
  const SourceManager &Sources = A.ast().getSourceManager();
  auto ChevronsOf = [](const LaunchCall &Each) {
    return Each.Call->getConfig()->getRParenLoc();
  };
  SourceLocation At = ChevronsOf(Site), Spelled = Sources.getSpellingLoc(At);
  StringRef Macro = Uses.Text.macroAround(Spelled);
  if (!Sources.isMacroBodyExpansion(At) || Macro.empty())
    return std::nullopt;
  llvm::DenseSet<SourceLocation> Expansions;
  for (const LaunchCall &Each : All)
    if (Sources.getSpellingLoc(ChevronsOf(Each)) == Spelled)
      Expansions.insert(
          Sources.getImmediateExpansionRange(ChevronsOf(Each)).getBegin());
  bool IsOwn =
      llvm::all_of(Uses.Text.spellings(Macro), [&](SourceLocation Use) {
        return Expansions.contains(Use) || Uses.Text.macroAround(Use) == Macro;
      });
  return IsOwn ? std::optional(Sources.getFileID(At)) : std::nullopt;
}

} // namespace warplint
