// The runs of a file's host code and kernels, kept from one parse to the next.
// In the editor, an edit then runs only the code that it bears on. The checks
// still look at all of it afresh, since a fix depends on the whole file.
#ifndef WARPLINT_ANALYSIS_EARLIERRUNS_H
#define WARPLINT_ANALYSIS_EARLIERRUNS_H

#include "Analysis/Settings.h"
#include "Analysis/Workloads.h"
#include "Launches/Launches.h"
#include "Program/Listing.h"

namespace warplint {

/// All that came of running the launches of one instantiation.
struct InstanceRuns {
  Legend Names;
  // The pointers in these dangle. Whoever reuses them sets them anew.
  std::vector<Profile> Profiles;
  std::vector<LaunchCost> Costs; ///< One for each profile.
};

/// What one parse leaves for the next.
struct EarlierRuns {
  /// clangd parses each open file in a thread of its own.
  static thread_local EarlierRuns OfThread;

  /// A hash that clangd sets before each parse. It changes with the precompiled
  /// header and the flags. Without it, nothing is kept.
  std::optional<uint64_t> Preamble;

  /// A result, and the code that it came from.
  template <class T> struct Listed {
    CodeListings Code;
    T Made;
  };
  using Worlds = decltype(Launch::Worlds);

  // Each is found by a hash of its functions, and of all that they depend on.
  std::map<uint64_t, Listed<HostActions>> Host;
  std::map<uint64_t, Listed<InstanceRuns>> Instances;
  /// A launch before its block was guessed, and after.
  std::multimap<uint64_t, std::pair<Worlds, Worlds>> Guesses;
};

/// Takes over the runs of the last parse, and leaves those of this one.
class Handover {
public:
  Handover(EarlierRuns &Kept, AstFacts &Facts, const Settings &Wanted);

  /// What \p Follow gives. It is called only if the host code has changed.
  HostActions followHost(llvm::function_ref<HostActions()> Follow);
  /// As warplint::guessBlock, which it calls only for a new case.
  void guessBlock(Launch &L);

  /// The earlier runs of \p Launches, which are one instantiation's, if they
  /// ran the same code in the same way. The legend names the present AST.
  const InstanceRuns *recall(llvm::ArrayRef<Launch> Launches);
  void keep(const clang::FunctionDecl *Instance, InstanceRuns Made);

private:
  /// Of some functions, with all that they can reach.
  struct Identity {
    uint64_t Hash;
    CodeListings Code;
  };
  Identity identify(llvm::ArrayRef<const clang::FunctionDecl *> Roots);
  const Identity &identityOf(const clang::FunctionDecl *Instance);
  void pairNodes(const CodeListings &Old, const CodeListings &New);

  EarlierRuns &Kept;
  EarlierRuns Last; ///< What the last parse left.
  AstFacts &Facts;
  Lister Source;
  uint64_t Surroundings;
  std::map<const clang::FunctionDecl *, Identity> Identities;
  std::map<uint64_t, unsigned> Namesakes;
  Counterparts Moved;
  llvm::DenseSet<const CodeListing *> Paired;
};

} // namespace warplint

#endif
