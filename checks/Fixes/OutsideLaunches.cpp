#include "checks/Fixes/OutsideLaunches.h"

#include "Analysis/Places.h"
#include "Program/Syntax.h"
#include "checks/Fixes/LaunchText.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {
namespace {

struct ReceivedTraffic {
  const Traffic *All = nullptr;
};

/// With \p KeepsFormulas, a grid keeps its formula wherever a guard in the
/// kernel would allow that.
std::optional<RelaunchOffer> offerFor(LaunchCalls &Sites, Places &Map,
                                      const Relaunch &Change,
                                      bool KeepsFormulas) {
  RelaunchOffer Offer{Change};
  auto Idles = [&](const LaunchCall &, const DataSize &Size) {
    if (KeepsFormulas && !llvm::is_contained(Offer.Guarded, Size))
      Offer.Guarded.push_back(Size);
    return KeepsFormulas;
  };
  std::vector<DraftEdit> Edits;
  if (!rewriteLaunches(Sites, Change, Idles, Edits))
    return std::nullopt;
  for (const DraftEdit &E : Edits) {
    if (!Sites.ast().getSourceManager().isWrittenInMainFile(E.Range.getBegin()))
      return std::nullopt;
    Offer.Edits.push_back(finished(E, Map, Sites.ast()));
  }
  return Offer;
}

} // namespace

std::optional<RelaunchOffers> offerRelaunches(Analysis &A, Symbols &Linked,
                                              const FunctionDecl *Kernel) {
  const SourceManager &Sources = A.ast().getSourceManager();
  LaunchCalls &Sites = LaunchCalls::of(A, Kernel);
  // Each file that includes a header would edit the launches there its own way.
  if (Sites.all().empty() || llvm::any_of(Sites.all(), [&](auto &Site) {
        return !Sources.isWrittenInMainFile(
            Sources.getExpansionLoc(Site.Call->getBeginLoc()));
      }))
    return std::nullopt;
  Places Map(A.ast());
  RelaunchOffers Offers{.File = Map.pathOf(Sources.getMainFileID()),
                        .GridVariesByBuild = Sites.variesByBuild(0),
                        .BlockVariesByBuild = Sites.variesByBuild(1),
                        .HasWholeWarps = Sites.haveWholeWarps()};
  for (const FunctionDecl *Instance : Sites.instances())
    if (!Mentions::of(A).to(Instance).empty()) {
      Offers.Instances.push_back(Linked.of(Instance));
      llvm::append_range(Offers.SharedPointers, sharedPointers(A, Instance));
    }
  auto Add = [&](const Relaunch &Change) {
    for (bool KeepsFormulas : {true, false})
      if (auto Offer = offerFor(Sites, Map, Change, KeepsFormulas))
        if (Offers.All.emplace_back(std::move(*Offer)).Guarded.empty())
          break;
  };
  for (unsigned Swap = 0; Swap < 3; ++Swap) {
    if (Swap)
      Add({Swap});
    for (const Shape &Block : UsualBlocks)
      Add({Swap, Block});
  }
  // From one block, the largest factor fills any card.
  constexpr unsigned MaxTimes = 8192;
  for (unsigned Times = 2; Times <= MaxTimes; Times *= 2)
    Add({.Times = Times});
  Add(InWarpsOfTheirOwn);
  return Offers;
}

void receiveOffers(Analysis &A, const Traffic &Received) {
  A.shared<ReceivedTraffic>().All = &Received;
}

OutsideLaunches::OutsideLaunches(Analysis &A, const Kernel &K) {
  for (const Launch *L : K.Launches) {
    if (!isInAnotherFile(*L))
      continue;
    const Traffic &Received = *A.shared<ReceivedTraffic>().All;
    unsigned Line =
        A.ast().getSourceManager().getSpellingLineNumber(L->Call->getExprLoc());
    std::optional<unsigned> Index = Received.Sites[Line - 1].Offers;
    AreEditable &= Index.has_value();
    if (Index)
      Senders.try_emplace(*Index, &Received.Offers[*Index])
          .first->second.Calls.push_back(L->Call);
  }
  if (Senders.empty())
    return;
  // The launching file cannot tell a specialisation from an instantiation.
  Symbols Linked(A.ast(), A.program());
  for (const Sender &From : llvm::make_second_range(Senders))
    for (const Symbol &Name : From.Offers->Instances) {
      const FunctionDecl *Instance = Linked.definitionOf(Name);
      AreEditable &= Instance && asWritten(Instance) == K.Definition;
    }
}

bool OutsideLaunches::variesByBuild(unsigned Argument) const {
  return llvm::any_of(llvm::make_second_range(Senders), [&](auto &From) {
    return Argument ? From.Offers->BlockVariesByBuild
                    : From.Offers->GridVariesByBuild;
  });
}

bool OutsideLaunches::haveWholeWarps() const {
  return llvm::all_of(llvm::make_second_range(Senders),
                      [](auto &From) { return From.Offers->HasWholeWarps; });
}

void OutsideLaunches::addSharedPointers(
    std::vector<ParameterPair> &Pairs) const {
  for (const Sender &From : llvm::make_second_range(Senders))
    llvm::append_range(Pairs, From.Offers->SharedPointers);
}

bool OutsideLaunches::rewrite(const Relaunch &Wanted, IdlesPast Idles,
                              std::vector<DraftEdit> &Edits) const {
  if (!AreEditable)
    return false;
  for (const auto &[Index, From] : Senders) {
    auto IsGuarded = [&](const DataSize &Size) {
      return llvm::all_of(From.Calls, [&](const Expr *Call) {
        return Idles && Idles(Call, Size);
      });
    };
    const std::vector<RelaunchOffer> &All = From.Offers->All;
    auto Taken = llvm::find_if(All, [&](const RelaunchOffer &Offer) {
      return Offer.Change == Wanted && llvm::all_of(Offer.Guarded, IsGuarded);
    });
    if (Taken == All.end())
      return false;
    Edits.push_back(insertion(From.Calls.front()->getExprLoc(),
                              std::to_string(Index) + " " +
                                  std::to_string(Taken - All.begin())));
  }
  return true;
}

} // namespace warplint
