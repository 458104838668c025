// The one analysis of a translation unit that all checks share: its kernels,
// their launches, and a profile of each.
#ifndef WARPLINT_ANALYSIS_ANALYSIS_H
#define WARPLINT_ANALYSIS_ANALYSIS_H

#include "Analysis/Profile.h"
#include "Analysis/Settings.h"
#include "Analysis/Workloads.h"
#include "Launches/Launches.h"
#include "Program/Index.h"

#include <deque>
#include <memory>
#include <typeindex>

namespace clang {
class ASTContext;
} // namespace clang

namespace warplint {

class FileBudget;
class Handover;
class Layouts;

/// A kernel as written, with all its instantiations.
struct Kernel {
  const clang::FunctionDecl *Definition = nullptr;
  std::string Name;
  std::deque<Legend> Legends; ///< One for each instantiation.
  std::vector<Profile> Profiles;
  std::vector<const Launch *> Launches; ///< Of those in Analysis::launches().
  std::vector<const Launch *> NotRun;   ///< Those that there was no budget for.
};

class Analysis {
public:
  Analysis(clang::ASTContext &AST, const Settings &Wanted);
  /// \p Received and \p Sent are as in followHost.
  Analysis(clang::ASTContext &AST, const Settings &Wanted, ProgramIndex Index,
           const Traffic *Received, std::vector<OutsideCall> *Sent);
  ~Analysis();

  clang::ASTContext &ast() const;
  Layouts &types() const;
  ProgramIndex &program() { return Code; }
  const Settings &settings() const { return Wanted; }
  /// As the host code makes them, even those that cannot run.
  const std::vector<Launch> &launches() const { return Host.Launches; }
  /// Whether a library's skipped bodies may hide a launch.
  bool mayLackLaunches() const { return MayLackLaunches; }
  /// The first call runs them.
  const std::deque<Kernel> &kernels();

  /// What each launch of \p K asks of the GPU: those of its profiles in
  /// order, and then others.
  const std::vector<LaunchCost> &costsOf(const Kernel &K);
  /// Works out those others, once. They share a budget and the legends with
  /// trials, so this comes before any check, whichever ones run.
  void priceAllLaunches();

  /// Profiles the kernel of \p Before again, changed and launched as \p L.
  /// Trials share a budget, and give nothing once it is spent.
  std::optional<Profile> tryChange(const Profile &Before, const Launch &L,
                                   const Overrides &Changes,
                                   GiveUp Hopeless = {});
  /// The same for its workload.
  std::optional<LaunchCost> tryCost(const Profile &Before, const Launch &L,
                                    const Overrides &Changes);
  /// The one T of this analysis, in which checks share what they have tried.
  template <class T> T &shared() {
    ++Marks;
    std::shared_ptr<void> &Slot = Shared[typeid(T)];
    return *static_cast<T *>(
        (Slot ? Slot : Slot = std::make_shared<T>()).get());
  }
  /// Rises with all that one check may leave behind for the next: a trial, and
  /// a use of what they share.
  unsigned marks() const { return Marks; }
  AstFacts &facts() const { return *Facts; }

private:
  LaunchCost costOf(const Profile &Run, const Launch &L,
                    const Overrides &Changes = {});
  /// Adds the legend, profiles and costs of one instantiation to \p K.
  void run(Kernel &K, llvm::ArrayRef<Launch> Launches, FileBudget &Steps);
  /// The same, from the last parse where that holds.
  void runOrRecall(Kernel &K, llvm::ArrayRef<Launch> Launches,
                   FileBudget &Steps);
  void addOtherGrids(const Kernel &K);
  WarpRuns &runsOf(Legend &Names);

  Settings Wanted;
  ProgramIndex Code;
  std::unique_ptr<AstFacts> Facts;
  std::unique_ptr<Handover> Earlier; ///< In the editor, until the kernels ran.

  HostActions Host;
  bool MayLackLaunches = false;

  std::optional<std::deque<Kernel>> Kernels;
  std::map<const Kernel *, std::vector<LaunchCost>> Costs;
  bool IsFullyPriced = false;
  std::unique_ptr<WarpRuns> Latest; ///< Of the instantiation that ran last.
  uint64_t TrialSteps = 0, OtherGridSteps = 0;
  unsigned Marks = 0;
  std::map<std::type_index, std::shared_ptr<void>> Shared;
};

/// The bytes of all static shared variables that a kernel's code names.
int64_t staticSharedBytes(Analysis &A, const Profile &P);

} // namespace warplint

#endif
