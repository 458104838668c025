// What passes between the files of a run. Each is parsed alone, so a file says
// what it defines and what it sends to symbols that it only declares, and the
// driver delivers that to the file that defines them.
#ifndef WARPLINT_LAUNCHES_LINKS_H
#define WARPLINT_LAUNCHES_LINKS_H

#include "Interpreter/Launch.h"
#include "Result/Result.h"

#include <string>
#include <vector>

namespace warplint {

/// A function's identifier, a space, and the name that the linker knows.
using Symbol = std::string;

/// The word that any file which uses or defines \p S must hold. Empty if a
/// macro pastes it together.
inline std::string_view identifierOf(const Symbol &S) {
  return std::string_view(S).substr(0, S.find(' '));
}

/// A function that other files can use.
struct Definition {
  Symbol Name;
  /// It is a kernel, or a host function that leads to a launch.
  bool Launches = false;
  bool RunsOnDevice = false; ///< Device code can call it.
  /// The functions of other files that it leads to.
  std::vector<Symbol> Uses;
};

struct SymbolTable {
  std::vector<Definition> Defined; ///< Sorted by name.
  /// The functions of other files that the file's kernels lead to.
  std::vector<Symbol> Missing;
  bool HasMain = false;
};

/// A number in an argument, or in the object that the argument points to.
struct PassedNumber {
  unsigned Parameter = 0; ///< One past the last stands for `this`.
  int64_t Offset = 0;
  unsigned Bytes = 0;
  int64_t Bits = 0;
  bool Real = false;
  bool RestsOnCard = false;
  auto operator<=>(const PassedNumber &) const = default;
};

struct OutsideCall {
  Symbol Name;
  std::vector<PassedNumber> Numbers;
  /// The parameters that are given main's argv.
  std::vector<unsigned> CommandLines;
  /// It belongs to the one run of the program that --args describes.
  bool IsInvoked = false;
  bool Hypothetical = false; ///< As in Launch.
  auto operator<=>(const OutsideCall &) const = default;

  /// It tells the callee's file nothing that it does not assume anyway.
  bool isBlank() const { return Numbers.empty() && !IsInvoked; }
};

/// A Launch, without its AST.
struct OutsideLaunch {
  Symbol Name;
  unsigned Site = 0; ///< An index in Traffic::Sites.
  std::array<Configuration, WorldCount> Worlds;
  bool BlockGuessed = false, Hypothetical = false, Dead = false,
       RestsOnCard = false;
  double Times = 1;
};

/// x changes places with axis Swap, and then the block becomes Block, with a
/// grid that holds every thread that has work.
struct Relaunch {
  unsigned Swap = 0;
  std::optional<Shape> Block;
  /// Last, the threads along x become so many times as many: in longer blocks
  /// if there is a Block, and else in a longer grid.
  unsigned Times = 1;
  auto operator<=>(const Relaunch &) const = default;
};

/// The n of a grid `(n + 255) / 256`: a constant, or what the launch passes for
/// some of the kernel's parameters.
struct DataSize {
  unsigned Axis = 0;
  std::optional<uint64_t> Constant;
  std::vector<unsigned> Parameters;
  auto operator<=>(const DataSize &) const = default;
};

struct RelaunchOffer {
  Relaunch Change;
  /// The edits are right only if the threads past these sizes do nothing.
  std::vector<DataSize> Guarded;
  std::vector<Edit> Edits;
  auto operator<=>(const RelaunchOffer &) const = default;
};

/// The ways in which one file can rewrite all its launches of a kernel. Only
/// the kernel's file can choose among them.
struct RelaunchOffers {
  std::string File;
  std::vector<Symbol> Instances; ///< Those that it launches.
  bool GridVariesByBuild = false, BlockVariesByBuild = false;
  bool HasWholeWarps = false; ///< Along x, in every launch and build.
  /// The pairs of parameters for which some launch passes one array.
  std::vector<std::array<unsigned, 2>> SharedPointers;
  std::vector<RelaunchOffer> All; ///< The better of two for a change is first.
  auto operator<=>(const RelaunchOffers &) const = default;
};

struct LaunchSite {
  Place Where;
  std::vector<std::string> Silenced; ///< The checks that a NOLINT names there.
  std::optional<unsigned> Offers;    ///< An index in Traffic::Offers.
  auto operator<=>(const LaunchSite &) const = default;
};

/// Calls and launches are sorted by name.
struct Traffic {
  std::vector<OutsideCall> Calls;
  std::vector<OutsideLaunch> Launches;
  std::vector<LaunchSite> Sites;
  std::vector<RelaunchOffers> Offers;
};

/// A received launch is placed in this imaginary file, with site 0 on line 1.
/// The driver puts the real place in afterwards, so a result stays valid when
/// the lines of a launching file move. Likewise a fix takes an offer by an edit
/// of this file, whose text is an index in Traffic::Offers, a space, and one in
/// RelaunchOffers::All.
constexpr const char *ReceivedSitesFile = "/<launches in other files>";

} // namespace warplint

#endif
