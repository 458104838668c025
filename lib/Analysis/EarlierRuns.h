// The runs of a file's kernels, kept from one parse to the next. In the editor,
// an edit then runs only the kernels that it bears on. The checks still look at
// all of them afresh, since a fix depends on the whole file.
#ifndef WARPLINT_ANALYSIS_EARLIERRUNS_H
#define WARPLINT_ANALYSIS_EARLIERRUNS_H

#include "Analysis/Settings.h"
#include "Analysis/Workloads.h"
#include "Program/Listing.h"

namespace warplint {

/// All that came of running the launches of one instantiation.
struct InstanceRuns {
  Legend Names;
  /// Of their pointers, only the legend's are kept up to date.
  std::vector<Profile> Profiles;
  std::vector<LaunchCost> Costs; ///< One for each profile.
};

/// What one parse leaves for the next.
struct EarlierRuns {
  /// clangd parses each open file in a thread of its own.
  static thread_local EarlierRuns OfThread;

  /// The owner's name for the precompiled header of the coming parse. It must
  /// be another if the header or the flags are. Without it, nothing is kept.
  std::optional<uint64_t> Preamble;

  struct Entry {
    CodeListings Code;
    InstanceRuns Runs;
  };
  /// By a hash of the instantiation, and of all that its code depends on.
  std::map<uint64_t, Entry> Entries;
};

/// Takes over the runs of the last parse, and leaves those of this one.
class Handover {
public:
  Handover(EarlierRuns &Kept, CodeFacts &Facts, const Settings &Wanted);

  /// The earlier runs of \p Launches, which are one instantiation's, if they
  /// ran the same code in the same way. The legend names the present AST.
  const InstanceRuns *recall(llvm::ArrayRef<Launch> Launches);
  /// Keeps \p Made for the instantiation that recall() was last asked for.
  void keep(InstanceRuns Made);

private:
  EarlierRuns &Kept;
  decltype(EarlierRuns::Entries) Earlier;
  Lister Source;
  uint64_t Surroundings;

  uint64_t Key = 0;
  CodeListings Code;
  /// From the nodes of the last AST to those of this one.
  llvm::DenseMap<const void *, const void *> Counterparts;
  llvm::DenseSet<const CodeListing *> Paired;
};

} // namespace warplint

#endif
