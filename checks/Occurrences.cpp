#include "checks/Occurrences.h"

#include "Analysis/Places.h"
#include "Result/Coverage.h"
#include "Result/Waste.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

#include <cmath>

using namespace clang;

namespace warplint {

std::string templateArguments(const FunctionDecl *Kernel) {
  std::string Text;
  if (const TemplateArgumentList *Arguments =
          Kernel ? Kernel->getTemplateSpecializationArgs() : nullptr) {
    PrintingPolicy Policy = Kernel->getASTContext().getPrintingPolicy();
    Policy.AnonymousTagLocations = false;
    llvm::raw_string_ostream Stream(Text);
    printTemplateArgumentList(Stream, Arguments->asArray(), Policy);
  }
  return Text;
}

static double wasteOf(const Occurrence &Each) {
  return waste("", Each.Actual, Each.Ideal);
}

void OccurrenceSet::add(const Draft &Offered) {
  Occurrence Next{.Statement = Offered.Statement,
                  .Op = Offered.Op,
                  .Block = Offered.Reached.IsLaunched ? Offered.Block : Shape(),
                  .Stride = Offered.Reached.Stride,
                  .Certainty = Offered.Certainty,
                  .Actual = Offered.Actual,
                  .Ideal = Offered.Ideal};
  std::vector<SourceLocation> Path = {Offered.Range.getBegin()};
  for (SourceRange Call : Offered.Reached.Calls)
    llvm::append_values(Path, Call.getBegin(), Call.getEnd());
  // Launches are one if they space the lanes alike or, where no stride
  // describes them, waste about alike.
  int64_t Pattern = Next.Stride.value_or(std::llround(wasteOf(Next)));
  Occurrence &Worst =
      Entries
          .try_emplace(
              {Path, Next.Op, Offered.Reached.Instance, Next.Block, Pattern},
              Entry{Next, Offered.Range, Offered.Reached})
          .first->second.Worst;
  auto Rank = [](const Occurrence &Each) {
    return std::tuple(Each.Certainty != Confidence::Possible, wasteOf(Each),
                      Each.Certainty == Confidence::Proven);
  };
  if (Rank(Next) > Rank(Worst))
    Worst = Next;
}

std::vector<Occurrence> OccurrenceSet::list(Places &Map,
                                            const Cutoffs &Cutoff) const {
  std::vector<Occurrence> All;
  for (const Entry &Each : llvm::make_second_range(Entries)) {
    Occurrence Next = Each.Worst;
    if (!Cutoff.shows(Next.Certainty))
      continue;
    Next.Where = Map.of(Each.Range);
    Next.Instance = templateArguments(Each.Reached.Instance);
    for (SourceRange Call : Each.Reached.Calls)
      Next.Calls.push_back(Map.of(Call));
    if (!Next.Actual && !beginsWithin(Next.Where, Next.Statement)) {
      // The fault is a declaration's, however many accesses show it.
      Next = {.Statement = Next.Statement,
              .Where = Next.Statement,
              .Instance = Next.Instance,
              .Certainty = Next.Certainty,
              .Actual = Next.Actual,
              .Ideal = Next.Ideal};
      if (llvm::is_contained(All, Next))
        continue;
    }
    All.push_back(std::move(Next));
  }
  return All;
}

} // namespace warplint
