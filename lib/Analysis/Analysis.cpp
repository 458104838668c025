#include "Analysis/Analysis.h"

#include "Analysis/Choice.h"
#include "Analysis/EarlierRuns.h"
#include "Analysis/WarpRuns.h"
#include "Launches/Launches.h"
#include "Program/Dormant.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

/// Steps for one launch, for all of a file's, and for all trials of fixes.
static constexpr uint64_t LaunchSteps = 240'000, FileSteps = 4'000'000,
                          MaxTrialSteps = 12'000'000;

/// Shares out a file's steps among the launches that have yet to run.
class FileBudget {
public:
  uint64_t share() const { return std::min(LaunchSteps, Left / Waiting); }
  void spend(const Profile &P) {
    Left -= std::min(P.Steps, Left);
    --Waiting;
  }
  /// Whether \p Profiles, if they came next, would get the shares that they
  /// had.
  bool wouldAllow(ArrayRef<Profile> Profiles) const {
    FileBudget Rest = *this;
    for (const Profile &P : Profiles) {
      if (P.Allowance != Rest.share())
        return false;
      Rest.spend(P);
    }
    return true;
  }

  uint64_t Waiting = 0;

private:
  uint64_t Left = FileSteps;
};

int64_t staticSharedBytes(Analysis &A, const Profile &P) {
  // A helper's arrays take their room whether or not this launch calls it.
  int64_t Bytes = 0;
  for (const VarDecl *V : A.program().sharedVariablesOf(P.Start.Kernel))
    Bytes += V->hasExternalStorage() ? 0 : A.types().of(V->getType()).Bytes;
  return Bytes;
}

Analysis::Analysis(ASTContext &AST, const Settings &Wanted)
    : Analysis(AST, Wanted, {AST, Wanted.ProjectInPreamble}, nullptr, nullptr) {
}

Analysis::Analysis(ASTContext &AST, const Settings &Wanted, ProgramIndex Index,
                   const Traffic *Received, std::vector<OutsideCall> *Sent)
    : Wanted(Wanted), Code(std::move(Index)),
      Facts(std::make_unique<AstFacts>(AST, Code)) {
  bool KnowsCard = Wanted.Arguments || !Wanted.Card.empty();
  auto Follow = [&] {
    return followHost(*Facts,
                      {KnowsCard ? &Wanted.gpu() : nullptr, Wanted.Arguments},
                      Received, Sent);
  };
  if (EarlierRuns::OfThread.Preamble)
    Earlier = std::make_unique<Handover>(EarlierRuns::OfThread, *Facts, Wanted);
  Host = Earlier ? Earlier->followHost(Follow) : Follow();
  MayLackLaunches = Host.LacksBodies || hasDormantLaunch(Code);
  // A library's kernel is judged for the user's code that it runs.
  for (const Launch &L : Host.Launches)
    if (L.ByLibrary ||
        (L.Kernel && L.Kernel->hasBody() && isInSystemHeader(L.Kernel) &&
         isGivenDeviceCode(L.Kernel)))
      Code.Kernels.insert(L.Kernel);
}

Analysis::~Analysis() = default;
ASTContext &Analysis::ast() const { return Facts->AST; }
Layouts &Analysis::types() const { return Facts->Types; }

const std::deque<Kernel> &Analysis::kernels() {
  if (Kernels)
    return *Kernels;
  Kernels.emplace();
  llvm::DenseMap<const FunctionDecl *, std::vector<const Launch *>> OfInstance,
      OfKernel;
  for (const Launch &L : launches())
    if (L.Kernel) {
      OfInstance[L.Kernel].push_back(&L);
      OfKernel[asWritten(L.Kernel)].push_back(&L);
    }
  std::vector<ChosenLaunches> Chosen;
  llvm::DenseMap<const FunctionDecl *, size_t> ProfilesOf;
  FileBudget Steps;
  auto GuessBlock = [&](Launch &L) {
    Earlier ? Earlier->guessBlock(L) : guessBlock(*Facts, L);
  };
  for (const FunctionDecl *Instance : Code.Kernels) {
    Chosen.push_back(chooseLaunches(Wanted, Instance, OfInstance[Instance],
                                    OfKernel[asWritten(Instance)], GuessBlock));
    Steps.Waiting += Chosen.back().Run.size();
    ProfilesOf[asWritten(Instance)] += Chosen.back().Run.size();
  }

  llvm::DenseMap<const FunctionDecl *, Kernel *> ByDefinition;
  for (auto [Instance, Own] : llvm::zip(Code.Kernels, Chosen)) {
    Kernel *&K = ByDefinition[asWritten(Instance)];
    if (!K) {
      K = &Kernels->emplace_back(asWritten(Instance), kernelName(Instance));
      K->Launches = OfKernel[K->Definition];
      K->Profiles.reserve(ProfilesOf[K->Definition]); // Costs point to them.
    }
    llvm::append_range(K->NotRun, Own.NotRun);
    if (Earlier)
      runOrRecall(*K, Own.Run, Steps);
    else
      run(*K, Own.Run, Steps);
    for (Profile &P : MutableArrayRef(K->Profiles).take_back(Own.Run.size()))
      P.Surest = P.Start.RestsOnCard ? std::max(Own.Surest, Confidence::Likely)
                                     : Own.Surest;
  }
  Earlier.reset();
  return *Kernels;
}

void Analysis::run(Kernel &K, ArrayRef<Launch> Launches, FileBudget &Steps) {
  Legend &Names = K.Legends.emplace_back();
  for (const Launch &L : Launches) {
    K.Profiles.push_back(
        profileLaunch(runsOf(Names), {L, Steps.share(), Wanted.Cutoff}));
    Steps.spend(K.Profiles.back());
  }
  // They are priced while their traces are at hand. Code that only these runs
  // get to has not been judged.
  llvm::SaveAndRestore<CodeMet> Judged(Names);
  for (const Profile &P : ArrayRef(K.Profiles).take_back(Launches.size()))
    Costs[&K].push_back(costOf(P, P.Start));
}

void Analysis::runOrRecall(Kernel &K, ArrayRef<Launch> Launches,
                           FileBudget &Steps) {
  const InstanceRuns *Known = Earlier->recall(Launches);
  if (!Known || !Steps.wouldAllow(Known->Profiles)) {
    run(K, Launches, Steps);
    return Earlier->keep(Launches.front().Kernel,
                         {K.Legends.back(),
                          ArrayRef(K.Profiles).take_back(Launches.size()),
                          ArrayRef(Costs[&K]).take_back(Launches.size())});
  }
  K.Legends.push_back(Known->Names);
  for (auto [L, Made, Priced] :
       llvm::zip_equal(Launches, Known->Profiles, Known->Costs)) {
    Profile &P = K.Profiles.emplace_back(Made);
    LaunchCost &Cost = Costs[&K].emplace_back(Priced);
    P.Start = Cost.Start = L;
    P.Names = &K.Legends.back();
    Cost.Run = &P;
    Steps.spend(P);
  }
}

WarpRuns &Analysis::runsOf(Legend &Names) {
  if (!Latest || &Latest->Names != &Names)
    Latest = std::make_unique<WarpRuns>(*Facts, Names);
  return *Latest;
}

LaunchCost Analysis::costOf(const Profile &Run, const Launch &L,
                            const Overrides &Changes) {
  return costOfLaunch(runsOf(*Run.Names),
                      {Run, L, Wanted.gpu(), staticSharedBytes(*this, Run),
                       Run.Allowance, Changes});
}

const std::vector<LaunchCost> &Analysis::costsOf(const Kernel &K) {
  priceAllLaunches();
  return Costs.at(&K);
}

void Analysis::priceAllLaunches() {
  if (!std::exchange(IsFullyPriced, true))
    for (const Kernel &K : kernels())
      addOtherGrids(K);
}

void Analysis::addOtherGrids(const Kernel &K) {
  std::vector<LaunchCost> &All = Costs.at(&K);
  // Launches that differ only in their grid share a profile, but not a time.
  for (const Launch *L : K.Launches) {
    const Configuration &C = L->in(World::Round);
    auto IsAlike = [&](const LaunchCost &Other) {
      return Other.Start.Kernel == L->Kernel &&
             Other.Start.in(World::Round).Block == C.Block;
    };
    auto Alike = llvm::find_if(All, IsAlike);
    if (L->Dead || C.GridAssumed || C.BlockAssumed || Alike == All.end() ||
        OtherGridSteps > FileSteps ||
        llvm::any_of(All, [&](const LaunchCost &Other) {
          return IsAlike(Other) && Other.Start.in(World::Round).Grid == C.Grid;
        }))
      continue;
    All.push_back(costOf(*Alike->Run, *L));
    OtherGridSteps += All.back().Steps;
  }
  markOutrun(All, Wanted.gpu());
}

std::optional<LaunchCost> Analysis::tryCost(const Profile &Before,
                                            const Launch &L,
                                            const Overrides &Changes) {
  ++Marks;
  if (TrialSteps > MaxTrialSteps)
    return std::nullopt;
  LaunchCost After = costOf(Before, L, Changes);
  TrialSteps += After.Steps;
  return After;
}

std::optional<Profile> Analysis::tryChange(const Profile &Before,
                                           const Launch &L,
                                           const Overrides &Changes,
                                           GiveUp Hopeless) {
  ++Marks;
  if (TrialSteps > MaxTrialSteps)
    return std::nullopt;
  Profile After =
      profileLaunch(runsOf(*Before.Names), {L, Before.Allowance, Wanted.Cutoff,
                                            Before.Plan, Changes, Hopeless});
  TrialSteps += After.Steps;
  return After;
}

} // namespace warplint
