#include "checks/Fixes/Alignment.h"

#include "Analysis/Elements.h"
#include "Interpreter/Layouts.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace warplint {

bool proposeAlignment(Analysis &A, const Profile &P, uint32_t Site,
                      QualType Struct, Draft &D) {
  const CXXRecordDecl *Record = Struct->getAsCXXRecordDecl();
  Record = Record ? Record->getDefinition() : nullptr;
  // A template's other instantiations have other sizes.
  if (!Record || Record->getTemplateInstantiationPattern() ||
      Record->hasAttr<AlignedAttr>() || Record->hasAttr<PackedAttr>() ||
      Record->hasAttr<MaxFieldAlignmentAttr>())
    return false;
  const Layout &L = A.types().of(Struct);
  unsigned Log2 = std::min(4, std::countr_zero(uint64_t(L.Bytes)));
  std::optional<CharSourceRange> Keyword =
      editable(Record->getInnerLocStart(), A.ast());
  if (Log2 <= L.AlignLog2 || !Keyword || Record->getInnerLocStart().isMacroID())
    return false;

  const Outcome *Tried =
      outcomeOf(A, P, P.Start, {.Aligned = Record, .AlignLog2 = Log2});
  if (!Tried)
    return false;
  // Merging moves cost between the sites, so the array is judged as a whole.
  uint32_t Array = P.Names->Sites[Site].Region;
  double Old = Tried->OldCosts.lookup(Array) / P.warps();
  double New = Tried->NewCosts.lookup(Array) / P.warps();
  const AccessTally *Then = worstTally(Tried->After, Site);
  if (New > 0.8 * Old || !Tried->NothingWorse ||
      (Then && Then->Worst.Bytes == worstTally(P, Site)->Worst.Bytes))
    return false;

  std::string Attribute = "alignas(" + figure(1 << Log2) + ")";
  D.Proposal = {
      false,
      "with " + Attribute + ", the compiler moves " +
          quoted(Struct.getAsString(A.ast().getPrintingPolicy())) +
          " in pieces of " + counted(1 << Log2, "byte") +
          "; every array of it must then be so aligned",
      {{*Keyword, textOf(*Keyword, A.ast()).str() + " " + Attribute}}};
  D.note(Record->getLocation(), D.Proposal->Description);
  D.note("after that a warp's accesses to " + quoted(D.Subject) + " take " +
         counted(New, "sector") + " in place of " + figure(Old));
  if (Then)
    D.After = witnessOf(Then->Worst);
  return true;
}

} // namespace warplint
