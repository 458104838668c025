// Findings as diagnostics, for clang-tidy and clangd.
#include "checks/WarpCheck.h"

#include "Patches/ErrorWatch.h"
#include "Result/Gain.h"
#include "checks/Pricing.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringSet.h"

#include <set>

using namespace clang;

template <> struct tidy::OptionEnumMapping<warplint::Confidence> {
  static ArrayRef<std::pair<warplint::Confidence, StringRef>> getEnumMapping() {
    using enum warplint::Confidence;
    static constexpr std::pair<warplint::Confidence, StringRef> Names[] = {
        {Proven, "proven"}, {Likely, "likely"}, {Possible, "possible"}};
    return Names;
  }
};

namespace warplint {
namespace {

/// The kernels that run code which does not compile. What is left of such code
/// is not what its author means: it may have lost a guard, say.
llvm::StringSet<> brokenKernels(Analysis &A, ArrayRef<SourceLocation> Errors) {
  const SourceManager &Sources = A.ast().getSourceManager();
  auto HasError = [&](const FunctionDecl *F) {
    CharSourceRange Body = Sources.getExpansionRange(F->getSourceRange());
    return llvm::any_of(Errors, [&](SourceLocation Error) {
      return Sources.isPointWithin(Sources.getExpansionLoc(Error),
                                   Body.getBegin(), Body.getEnd());
    });
  };
  llvm::StringSet<> Broken;
  for (const Kernel &K : A.kernels())
    for (const Legend &Names : K.Legends)
      if (Names.Invalid || llvm::any_of(Names.Entered, HasError))
        Broken.insert(K.Name);
  return Broken;
}

bool isInOpenFile(SourceLocation Where, const SourceManager &Sources) {
  FileID File = Sources.getFileID(Sources.getExpansionLoc(Where));
  return File == Sources.getMainFileID() || File == Sources.getPreambleFileID();
}

/// clangd shows a finding in a header only through a note in the open file.
void tieToOpenFile(Draft &D, const SourceManager &Sources) {
  for (const auto &[Range, Text] : D.Remarks)
    if (isInOpenFile(Range.getBegin(), Sources))
      return;
  SourceLocation Include = Sources.getExpansionLoc(D.Range.getBegin());
  while (Include.isValid() && !isInOpenFile(Include, Sources))
    Include = Sources.getIncludeLoc(Sources.getFileID(Include));
  if (Include.isValid())
    D.note(Include, "in a header included here");
}

/// The drafts of all checks, until the first of them has had them priced.
struct Unpriced : std::vector<Draft *> {};

} // namespace

bool WarpCheck::isLanguageVersionSupported(const LangOptions &Language) const {
  return Language.CUDA;
}

void WarpCheck::registerPPCallbacks(const SourceManager &Sources,
                                    Preprocessor *, Preprocessor *) {
  Parse = watchErrors(Sources.getDiagnostics());
}

void WarpCheck::registerMatchers(ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

void WarpCheck::check(const ast_matchers::MatchFinder::MatchResult &Result) {
  Settings Wanted;
  StringRef Target = Result.Context->getTargetInfo().getTargetOpts().CPU;
  if (unsigned Arch;
      Target.consume_front("sm_") && !Target.consumeInteger(10, Arch))
    Wanted.Arch = Arch;
  Wanted.Card = Options.getLocalOrGlobal("CudaGpu", "");
  if (!Wanted.Card.empty() && !gpuNamed(Wanted.Card))
    configurationDiag("invalid configuration value '%0' for option 'CudaGpu'; "
                      "expected the name of a card, such as H100")
        << Wanted.Card;
  double MinGain = DefaultMinGain;
  if (std::optional<StringRef> Text = Options.getLocalOrGlobal("CudaMinGain")) {
    if (double Percent;
        !Text->getAsDouble(Percent) && Percent >= 0 && Percent <= 100)
      MinGain = Percent / 100;
    else
      configurationDiag("invalid configuration value '%0' for option "
                        "'CudaMinGain'; expected a number from 0 to 100")
          << *Text;
  }
  Wanted.Cutoff = Cutoffs(
      Options.getLocalOrGlobal("CudaConfidence", Confidence::Likely), MinGain);

  // Clang would name an unnamed type by the path of its file. Other checks and
  // the editor's hovers get their own policy back.
  ASTContext &AST = *Result.Context;
  PrintingPolicy Theirs = AST.getPrintingPolicy(), Ours = Theirs;
  Ours.AnonymousTagLocations = false;
  AST.setPrintingPolicy(Ours);
  llvm::scope_exit Restore([&] { AST.setPrintingPolicy(Theirs); });
  if (!Parse->Analysed)
    Parse->Analysed = std::make_shared<Analysis>(AST, Wanted);
  Analysis &A = *Parse->Analysed;
  llvm::StringSet<> Broken = brokenKernels(A, Parse->Errors);
  std::erase_if(draft(A),
                [&](const Draft &D) { return Broken.contains(D.Kernel); });
  llvm::append_range(A.shared<Unpriced>(), llvm::make_pointer_range(Drafts));
}

void WarpCheck::onEndOfTranslationUnit() {
  if (Drafts.empty())
    return;
  Analysis &A = *Parse->Analysed;
  if (Unpriced &All = A.shared<Unpriced>(); !All.empty())
    price(A, std::exchange(All, {}));
  const SourceManager &Sources = A.ast().getSourceManager();
  const bool InEditor = areDiagsSelfContained();
  std::set<SourceLocation> Edited;
  for (Draft &D : std::exchange(Drafts, {})) {
    if (D.IsWithdrawn)
      continue;
    if (D.IsMinor)
      D.Message += "; " + gainNote(*D.Mending);
    else if (D.Mending)
      D.note(gainNote(*D.Mending));
    if (InEditor && !isInOpenFile(D.Range.getBegin(), Sources))
      tieToOpenFile(D, Sources);
    {
      // Patches/Clangd.cpp makes a hint of a minor one.
      DiagnosticBuilder Warning =
          diag(D.Range.getBegin(), "%0",
               D.IsMinor && !InEditor ? DiagnosticIDs::Remark
                                      : DiagnosticIDs::Warning);
      Warning << D.Message << D.Range;
      // Unsafe fixes stay words: clang-apply-replacements applies even a
      // note's. clang-tidy drops a fix that two warnings carry.
      // Only the command looks for a header's other includers.
      if (D.Proposal && D.Proposal->Safe && (InEditor || !D.IsMinor) &&
          llvm::all_of(D.Proposal->Edits, [&](const DraftEdit &E) {
            return isInOpenFile(E.Range.getBegin(), Sources);
          }))
        for (const DraftEdit &E : D.Proposal->Edits)
          if (InEditor || Edited.insert(E.Range.getBegin()).second)
            Warning << FixItHint::CreateReplacement(E.Range, E.Text);
    }
    for (const auto &[Range, Text] : D.Remarks)
      diag(Range.getBegin(), "%0", DiagnosticIDs::Note) << Text << Range;
  }
}

} // namespace warplint
