// Joins what the worlds saw of each launch.
#include "Launches/Launches.h"

#include "Hardware/Limits.h"
#include "Launches/CalledRun.h"
#include "Launches/Crossing.h"
#include "Launches/InvokedRun.h"

#include <cmath>

using namespace clang;

namespace warplint {
namespace {

bool restsOnUnknowns(const Sighting &S) {
  return S.Config.BlockAssumed || S.Config.GridAssumed ||
         llvm::any_of(S.Config.Arguments,
                      [](const Argument &A) { return A.Assumed; });
}

/// Whether the stand-ins give \p L a block that cannot run.
bool isUnfit(const Launch &L, const Sighting &S) {
  return S.OpenAxes && llvm::any_of(L.Worlds, [](const Configuration &C) {
           return !canRun(C.Block);
         });
}

/// Unknowns that size so many axes of some blocks.
struct BlockPin {
  Unknowns Sizes;
  unsigned Axes;
  bool covers(const Sighting &S) const {
    return S.OpenAxes == Axes && !(S.BlockUnknowns & ~Sizes);
  }
};

/// Each pin runs the host code once more for every world. So blocks that share
/// an unknown, such as the card's warp size, share a pin.
std::vector<BlockPin> pinsFor(ArrayRef<Launch> Joined,
                              ArrayRef<Sighting> First) {
  constexpr size_t MostPins = 4;
  std::vector<BlockPin> Pins;
  for (auto [L, S] : llvm::zip(Joined, First)) {
    if (!isUnfit(L, S) || S.OpenAxes == 3)
      continue;
    auto Shared = llvm::find_if(Pins, [&](const BlockPin &P) {
      return P.Axes == S.OpenAxes && (P.Sizes & S.BlockUnknowns);
    });
    if (Shared != Pins.end())
      Shared->Sizes |= S.BlockUnknowns;
    else if (Pins.size() < MostPins)
      Pins.push_back({S.BlockUnknowns, S.OpenAxes});
  }
  return Pins;
}

class Finder {
public:
  explicit Finder(AstFacts &Facts)
      : Facts(Facts), Code(Facts.Code), General(Facts, Names) {}

  /// Runs \p Root with unknown arguments. With \p OnlyNew, it adds only
  /// launches at a place, or of a kernel, that none has been seen of.
  void addFrom(const FunctionDecl *Root, bool OnlyNew, bool Dead = false) {
    for (Launch &L : OnlyNew ? runGenerally(Root, true) : launchesOf(Root)) {
      L.Dead = Dead;
      add(std::move(L));
    }
  }

  /// Runs \p Root with what \p Caller passes. Returns whether it launches.
  bool addCalled(const FunctionDecl *Root, const OutsideCall &Caller) {
    std::vector<Launch> Made;
    if (Caller.isBlank() && llvm::is_contained(Code.Roots, Root)) {
      Made = launchesOf(Root);
    } else {
      CalledRun Host(Facts, Names, &Caller);
      Made = join(Host, Root, Host.run(Root, World::Round));
    }
    for (Launch &L : Made) {
      L.Hypothetical |= Caller.Hypothetical;
      add(std::move(L));
    }
    return !Made.empty();
  }

  /// Runs \p Root with what is \p Given. Returns whether that has shown what
  /// it launches. A run that stops at a usage message has not.
  bool addInvoked(const FunctionDecl *Root, const Invocation &Given,
                  const OutsideCall *Caller, Symbols *Linked) {
    InvokedRun Host(Facts, Names, Given, Caller, Linked);
    std::vector<Sighting> First = Host.run(Root, World::Round);
    InvokedRun::Calls Made = Host.outsideCalls();
    bool IsComplete = Host.isComplete(), HasReadCard = Host.hasReadCard();
    std::vector<Launch> Joined = join(Host, Root, First);

    // What rests on the card is what differs in a run that does not know it.
    if (Given.Card && HasReadCard) {
      Invocation OnAnyCard{.Arguments = Given.Arguments};
      InvokedRun Blind(Facts, Names, OnAnyCard, Caller, Linked);
      std::map<decltype(Sighting::Key), Configuration> Sure;
      for (Sighting &S : Blind.run(Root, World::Round))
        Sure[S.Key] = std::move(S.Config);
      for (auto [S, L] : llvm::zip(First, Joined))
        L.RestsOnCard = !Sure.contains(S.Key) || Sure[S.Key] != S.Config;
      for (auto &[Key, Call] : Made) {
        auto Other = Blind.outsideCalls().find(Key);
        for (PassedNumber &N : Call.Numbers)
          N.RestsOnCard = Other == Blind.outsideCalls().end() ||
                          !llvm::is_contained(Other->second.Numbers, N);
      }
    }
    for (Launch &L : Joined)
      add(std::move(L));
    for (auto &[Key, Call] : Made)
      Calls.insert(std::move(Call));
    return IsComplete && !First.empty();
  }

  /// Whether \p F has a launch that no run has reached, or names a kernel that
  /// none has launched.
  bool hasUnseenLaunch(const FunctionDecl *F) {
    const References &Own = Code.referencesOf(F);
    return llvm::any_of(
               Own.Launches,
               [&](const Expr *Call) { return !BySite.contains(Call); }) ||
           llvm::any_of(Own.Functions, [&](const FunctionDecl *Named) {
             return isUnlaunched(Named);
           });
  }

  /// Whether all of those lie in code that every caller of \p F passes by.
  bool unseenLaunchesAreDead(const FunctionDecl *F) const {
    bool IsWholeProgram = llvm::any_of(
        Code.Roots, [](const FunctionDecl *Root) { return Root->isMain(); });
    bool Dead = Names.Entered.contains(F) &&
                (IsWholeProgram || !F->isExternallyVisible());
    walk(F->getBody(), [&](const Stmt *S) {
      if (PassedBy.contains(S))
        return false;
      const auto *Call = dyn_cast<CallExpr>(S);
      const auto *Named = dyn_cast_if_present<FunctionDecl>(namedBy(S));
      Dead &= !(Call && launchForm(Call) != LaunchForm::None &&
                !BySite.contains(Call)) &&
              !(Named && isUnlaunched(Named));
      return Dead;
    });
    return Dead;
  }
  bool lacksBodies() const { return General.lacksBodies(); }
  std::vector<Launch> All;
  std::set<OutsideCall> Calls;

private:
  std::vector<Launch> runGenerally(const FunctionDecl *Root, bool OnlyNew) {
    std::vector<Sighting> First = General.run(Root, World::Round);
    for (auto [Code, ByThread] : General.untaken())
      PassedBy.insert(Code);
    if (OnlyNew)
      llvm::erase_if(First, [&](const Sighting &S) {
        const FunctionDecl *Kernel = std::get<1>(S.Key);
        return BySite.contains(std::get<0>(S.Key)) &&
               (!Kernel || Launched.contains(Kernel));
      });
    return join(General, Root, First);
  }

  /// With unknown arguments, which is also how many callers run it.
  std::vector<Launch> launchesOf(const FunctionDecl *Root) {
    auto [Known, IsNew] = OfRoot.try_emplace(Root);
    if (IsNew)
      Known->second = runGenerally(Root, /*OnlyNew=*/false);
    return Known->second;
  }

  /// Adds to \p First what the other worlds see.
  static std::vector<Launch> join(HostRun &Host, const FunctionDecl *Root,
                                  ArrayRef<Sighting> First) {
    std::vector<Launch> Joined;
    for (const Sighting &S : First) {
      Joined.push_back({std::get<1>(S.Key), std::get<0>(S.Key), S.Shown,
                        S.GridExpr, S.BlockExpr});
      Joined.back().Worlds.fill(S.Config);
      Joined.back().Hypothetical = S.Hypothetical;
      Joined.back().Times = S.Times;
      Joined.back().ByLibrary = S.ByLibrary;
      Joined.back().BlockGuessed =
          S.ByLibrary && S.ByLibrary->Blocks == LibraryLaunch::Free;
    }
    // A launch whose block is too large already is left to shrinkBlocks.
    std::vector<BlockPin> Pins = pinsFor(Joined, First);
    if (llvm::any_of(llvm::zip(Joined, First), [&](const auto &Both) {
          const auto &[L, S] = Both;
          return restsOnUnknowns(S) &&
                 !(isUnfit(L, S) && llvm::any_of(Pins, [&](const BlockPin &P) {
                     return P.covers(S);
                   }));
        }))
      for (World W : llvm::drop_begin(AllWorlds))
        update(Joined, First, W, Host.run(Root, W),
               [](size_t) { return true; });
    shrinkBlocks(Host, Root, Joined, First);
    return Joined;
  }

  void add(Launch L) {
    Launched.insert(L.Kernel);
    std::vector<size_t> &Siblings = BySite[L.Call];
    auto Same = llvm::find_if(Siblings, [&](size_t I) {
      return All[I].Kernel == L.Kernel && All[I].Worlds == L.Worlds;
    });
    if (Same == Siblings.end()) {
      Siblings.push_back(All.size());
      All.push_back(std::move(L));
      return;
    }
    Launch &Known = All[*Same];
    Known.RestsOnCard &= L.RestsOnCard;
    if (L.Dead && !Known.Dead)
      return;
    Known.Times = Known.Dead ? L.Times : Known.Times + L.Times;
    Known.Hypothetical &= L.Hypothetical;
    Known.Dead &= L.Dead;
  }

  bool isUnlaunched(const FunctionDecl *F) const {
    return isKernel(F) && !F->isTemplated() &&
           !Launched.contains(F->getDefinition() ? F->getDefinition() : F);
  }

  static void update(std::vector<Launch> &Joined, ArrayRef<Sighting> First,
                     World W, const std::vector<Sighting> &Seen,
                     llvm::function_ref<bool(size_t)> Wanted) {
    std::map<decltype(Sighting::Key), const Configuration *> ByKey;
    for (const Sighting &S : Seen)
      ByKey[S.Key] = &S.Config;
    for (auto [I, S] : llvm::enumerate(First))
      if (auto It = ByKey.find(S.Key); It != ByKey.end() && Wanted(I))
        Joined[I].Worlds[unsigned(W)] = *It->second;
  }

  /// An unknown that sizes a block cannot be as large as its stand-in. It is
  /// given a block's size everywhere, so that the arguments still agree.
  static void shrinkBlocks(HostRun &Host, const FunctionDecl *Root,
                           std::vector<Launch> &Joined,
                           ArrayRef<Sighting> First) {
    for (const BlockPin &Pin : pinsFor(Joined, First)) {
      std::vector<bool> Chosen;
      for (auto [L, S] : llvm::zip(Joined, First))
        Chosen.push_back(isUnfit(L, S) && Pin.covers(S));
      for (World W : AllWorlds)
        update(Joined, First, W,
               Host.run(Root, W, Pin.Sizes, standInThreads(W, Pin.Axes)),
               [&](size_t I) { return bool(Chosen[I]); });
    }
    for (auto [L, S] : llvm::zip(Joined, First))
      L.BlockGuessed |= isUnfit(L, S);
  }

  AstFacts &Facts;
  ProgramIndex &Code;
  Legend Names;
  HostRun General;
  llvm::DenseMap<const FunctionDecl *, std::vector<Launch>> OfRoot;
  llvm::DenseSet<const Stmt *> PassedBy;
  llvm::DenseSet<const FunctionDecl *> Launched;
  llvm::DenseMap<const Expr *, std::vector<size_t>> BySite;
};

bool asksAboutCard(ProgramIndex &Code, const FunctionDecl *Root) {
  return llvm::any_of(Code.reachableFrom(Root), [](const FunctionDecl *F) {
    return asksAboutCard(hostModelOf(F));
  });
}

} // namespace

HostActions followHost(AstFacts &Facts, const Invocation &Given,
                       const Traffic *Received,
                       std::vector<OutsideCall> *Sent) {
  Finder F(Facts);
  HostActions Found;
  std::optional<Symbols> Linked;
  if (Received)
    Linked.emplace(Facts.AST, Facts.Code);
  // The functions that have been run with what is given or received, and
  // whether each run has shown what it launches.
  llvm::DenseMap<const FunctionDecl *, bool> Invoked;
  auto Note = [&](const FunctionDecl *Root, bool Shown) {
    Invoked.try_emplace(Root, true).first->second &= Shown;
  };
  // Those of them that belong to the run that the arguments describe.
  llvm::DenseSet<const FunctionDecl *> Followed;
  auto Follow = [&](const FunctionDecl *Root, const OutsideCall *Caller) {
    Followed.insert(Root);
    Note(Root, F.addInvoked(Root, Given, Caller, Linked ? &*Linked : nullptr));
  };
  auto RestsOnCard = [&](const FunctionDecl *Root) {
    return Given.Card && asksAboutCard(Facts.Code, Root);
  };
  if (Given.Arguments)
    for (const FunctionDecl *Main : Facts.Code.HostFunctions)
      if (Main->isMain())
        Follow(Main, nullptr);
  std::vector<const OutsideCall *> Callers;
  for (const OutsideCall &Caller :
       Received ? ArrayRef(Received->Calls) : ArrayRef<OutsideCall>()) {
    const FunctionDecl *Entry = Linked->definitionOf(Caller.Name);
    if (!Entry || isKernel(Entry))
      continue;
    if (Caller.IsInvoked) {
      Follow(Entry, &Caller);
      continue;
    }
    Callers.push_back(&Caller);
    if (Facts.Code.leadsToLaunch(Entry))
      Note(Entry, RestsOnCard(Entry)
                      ? F.addInvoked(Entry, Given, &Caller, nullptr)
                      : F.addCalled(Entry, Caller));
  }
  for (const FunctionDecl *Root : Facts.Code.Roots)
    if (!Invoked.contains(Root) && RestsOnCard(Root))
      Note(Root, F.addInvoked(Root, Given, nullptr, nullptr));

  // A fix must suit every run, so these are found even where they are replaced.
  for (const FunctionDecl *Root : Facts.Code.Roots)
    F.addFrom(Root, /*OnlyNew=*/false, /*Dead=*/Invoked.lookup(Root));
  // What no root reached is behind a virtual call or a callback, or is passed
  // by. Its function is run alone, which at least gives the shape as written.
  for (const FunctionDecl *Holder : Facts.Code.Launchers)
    if (F.hasUnseenLaunch(Holder))
      F.addFrom(Holder, /*OnlyNew=*/true, F.unseenLaunchesAreDead(Holder));
  Found.Launches = std::move(F.All);
  Found.LacksBodies = F.lacksBodies();
  // The trips of a loop of unknown length share one launch between them.
  for (Launch &L : Found.Launches)
    L.Times = std::max(1.0, std::round(L.Times));
  if (Received) {
    llvm::append_range(Found.Launches,
                       receiveLaunches(Facts.AST, *Linked, *Received));
    F.Calls.merge(surveyCalls(Facts, *Linked, Callers, Followed));
    llvm::append_range(*Sent, F.Calls);
  }
  return Found;
}

} // namespace warplint
