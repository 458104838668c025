#include "Driver/Linker.h"

#include "Result/Encoding.h"
#include "Result/Serialize.h"
#include "Support/Files.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warplint {

WARPLINT_MEMBERS(Argument, Parameter, Offset, Bytes, Bits, Real, Assumed)
WARPLINT_MEMBERS(Configuration, Grid, Block, GridAssumed, BlockAssumed,
                 FixedGridAxes, HasUnalignedPointer, DynamicShared, Arguments)
WARPLINT_MEMBERS(Definition, Name, Launches, RunsOnDevice, Uses)
WARPLINT_MEMBERS(SymbolTable, Defined, Missing, HasMain)
WARPLINT_MEMBERS(PassedNumber, Parameter, Offset, Bytes, Bits, Real,
                 RestsOnCard)
WARPLINT_MEMBERS(OutsideCall, Name, Numbers, CommandLines, IsInvoked,
                 Hypothetical)
WARPLINT_MEMBERS(OutsideLaunch, Name, Site, Worlds, BlockGuessed, Hypothetical,
                 Dead, RestsOnCard, Times)
WARPLINT_MEMBERS(Relaunch, Swap, Block, Times)
WARPLINT_MEMBERS(DataSize, Axis, Constant, Parameters)
WARPLINT_MEMBERS(RelaunchOffer, Change, Guarded, Edits)
WARPLINT_MEMBERS(RelaunchOffers, File, Instances, GridVariesByBuild,
                 BlockVariesByBuild, HasWholeWarps, SharedPointers, All)
WARPLINT_MEMBERS(LaunchSite, Where, Silenced, Offers)
WARPLINT_MEMBERS(Traffic, Calls, Launches, Sites, Offers)
WARPLINT_MEMBERS(FileLinks, Table, Sent, Served)
WARPLINT_MEMBERS(Lender, File, Flags)
WARPLINT_MEMBERS(Delivery, Received, Lenders)

/// Each call is a run of the callee. With more than this many, a few stand for
/// all, and it is also run with nothing known.
static constexpr size_t MostCalls = 32;

std::string serializeLinks(const FileLinks &Links) { return toBytes(Links); }

FileLinks deserializeLinks(std::string_view Bytes) {
  return fromBytes<FileLinks>(Bytes).value_or(FileLinks());
}

std::string Delivery::signature() const {
  if (Received.Calls.empty() && Received.Launches.empty() && Lenders.empty())
    return "";
  Delivery Anywhere = *this;
  for (LaunchSite &Site : Anywhere.Received.Sites)
    Site.Where = {};
  for (RelaunchOffers &Offers : Anywhere.Received.Offers) {
    Offers.File.clear();
    for (RelaunchOffer &Offer : Offers.All)
      Offer.Edits.clear();
  }
  return toBytes(Anywhere);
}

size_t Linker::add(const Job &Work) {
  Files.push_back({&Work});
  return Files.size() - 1;
}

void Linker::update(size_t File, FileLinks Links) {
  FileLinks &Own = Files[File].Links;
  auto ForEachEntry = [&](function_ref<void(std::set<size_t> &)> Change) {
    for (const Definition &Each : Own.Table.Defined)
      Change(Definers[Each.Name]);
    for (const OutsideCall &Each : Own.Sent.Calls)
      Change(Senders[Each.Name]);
    for (const OutsideLaunch &Each : Own.Sent.Launches)
      Change(Senders[Each.Name]);
  };
  ForEachEntry([&](std::set<size_t> &Entry) { Entry.erase(File); });
  Own = std::move(Links);
  ForEachEntry([&](std::set<size_t> &Entry) { Entry.insert(File); });
}

template <typename T>
static auto named(const std::vector<T> &Sorted, const Symbol &Name) {
  return std::ranges::equal_range(Sorted, Name, {}, &T::Name);
}

static const std::set<size_t> &
lookup(const std::map<Symbol, std::set<size_t>> &In, const Symbol &Name) {
  static const std::set<size_t> None;
  auto Found = In.find(Name);
  return Found == In.end() ? None : Found->second;
}

const Definition *Linker::definitionIn(size_t File, const Symbol &Name) const {
  auto Found = named(linksOf(File).Table.Defined, Name);
  return Found.empty() ? nullptr : &Found.front();
}

/// The files in the nearest folder that define \p Name. Several there are taken
/// for alternatives, each of which some build links.
std::vector<size_t> Linker::resolve(size_t User, const Symbol &Name) const {
  StringRef Path = Files[User].Work->File;
  std::vector<size_t> Nearest;
  size_t Most = 0;
  for (size_t File : lookup(Definers, Name)) {
    StringRef Other = Files[File].Work->File;
    // Two files with a main() are two programs.
    if (Other == Path ||
        (linksOf(User).Table.HasMain && linksOf(File).Table.HasMain))
      continue;
    size_t Shared = sharedPrefix(Path, Other);
    size_t Nearness = 2 * Path.take_front(Shared).count('/') +
                      !Other.drop_front(Shared).contains('/');
    if (Nearness > Most)
      Nearest.clear();
    if (Nearness >= Most)
      Nearest.push_back(File);
    Most = std::max(Most, Nearness);
  }
  return Nearest;
}

bool Linker::areOneFile(ArrayRef<size_t> Some) const {
  return all_equal(map_range(
      Some, [&](size_t Each) { return StringRef(Files[Each].Work->File); }));
}

/// Whether it leads to a launch in some file. It must not lead back to itself
/// through other files: its calls would then depend on their own results.
bool Linker::isWorthCalling(size_t File, const Definition &Entry) const {
  bool Launches = false;
  std::set<const Definition *> Seen;
  for (std::vector Rest = {std::pair(File, &Entry)}; !Rest.empty();) {
    auto [User, From] = Rest.back();
    Rest.pop_back();
    Launches |= From->Launches;
    for (const Symbol &Name : From->Uses)
      for (size_t Next : resolve(User, Name))
        if (const Definition *To = definitionIn(Next, Name);
            Seen.insert(To).second)
          Rest.emplace_back(Next, To);
  }
  return Launches && !Seen.contains(&Entry);
}

std::vector<Lender> Linker::lendersFor(size_t File) const {
  std::map<std::string, size_t> Chosen;
  std::set<Symbol> Seen;
  for (std::vector<Symbol> Rest = linksOf(File).Table.Missing; !Rest.empty();) {
    Symbol Name = std::move(Rest.back());
    Rest.pop_back();
    if (!Seen.insert(Name).second || definitionIn(File, Name))
      continue;
    std::vector<size_t> Found = resolve(File, Name);
    // Between two files' bodies there is no telling.
    if (Found.empty() || !areOneFile(Found))
      continue;
    // A file may be built in several ways.
    size_t Best = std::ranges::min(Found, {}, [&](size_t Each) {
      const CompileFlags &Flags = Files[Each].Work->Flags;
      return std::pair<bool, const CompileFlags &>(
          Flags != Files[File].Work->Flags, Flags);
    });
    Chosen.emplace(Files[Best].Work->File, Best);
    append_range(Rest, definitionIn(Best, Name)->Uses);
  }
  std::vector<Lender> Lenders;
  Lenders.reserve(Chosen.size());
  for (const auto &[Path, Each] : Chosen)
    Lenders.push_back({Path, Files[Each].Work->Flags.Project});
  return Lenders;
}

Delivery Linker::deliveryFor(size_t File) const {
  Delivery Got{.Lenders = lendersFor(File)};
  // Ordered by what they hold, so that the order of the files has no say. A
  // launch in a header that several files include is here once.
  std::map<std::tuple<Symbol, LaunchSite, std::string>,
           std::pair<OutsideLaunch, const RelaunchOffers *>>
      Launches;
  for (const Definition &Entry : linksOf(File).Table.Defined) {
    std::set<OutsideCall> Calls;
    for (size_t User : lookup(Senders, Entry.Name)) {
      std::vector<size_t> Meant = resolve(User, Entry.Name);
      if (!is_contained(Meant, File))
        continue;
      const Traffic &Sent = linksOf(User).Sent;
      for (const OutsideCall &Call : named(Sent.Calls, Entry.Name))
        Calls.insert(Call);
      for (OutsideLaunch L : named(Sent.Launches, Entry.Name)) {
        LaunchSite Site = Sent.Sites[std::exchange(L.Site, 0)];
        std::optional<unsigned> Index = std::exchange(Site.Offers, {});
        // A launch that may start another file's kernel must stay as it is.
        const RelaunchOffers *Own =
            Index && areOneFile(Meant) ? &Sent.Offers[*Index] : nullptr;
        const RelaunchOffers *&Agreed =
            Launches.try_emplace({L.Name, Site, toBytes(L)}, L, Own)
                .first->second.second;
        if (Agreed != Own && (!Agreed || !Own || *Agreed != *Own))
          Agreed = nullptr;
      }
    }
    if (all_of(Calls, std::mem_fn(&OutsideCall::isBlank)) ||
        !isWorthCalling(File, Entry))
      continue;
    if (Calls.size() > MostCalls) {
      Calls.erase(std::next(Calls.begin(), MostCalls), Calls.end());
      Calls.insert({Entry.Name});
    }
    append_range(Got.Received.Calls, Calls);
  }

  std::map<LaunchSite, unsigned> Numbers;
  for (auto &[Key, Entry] : Launches) {
    auto &[L, Offers] = Entry;
    LaunchSite Own = std::get<LaunchSite>(Key);
    if (Offers) {
      std::vector<RelaunchOffers> &All = Got.Received.Offers;
      Own.Offers = find(All, *Offers) - All.begin();
      if (Own.Offers == All.size())
        All.push_back(*Offers);
    }
    auto [Site, New] = Numbers.try_emplace(Own, Numbers.size());
    if (New)
      Got.Received.Sites.push_back(Site->first);
    L.Site = Site->second;
    Got.Received.Launches.push_back(std::move(L));
  }
  return Got;
}

std::set<Symbol> Linker::symbolsThatBearOn(size_t Count) const {
  // Calls come down from the callers, and bodies up from the callees.
  std::set<Symbol> Called, Borrowed;
  for (const Unit &Own : ArrayRef(Files).take_front(Count)) {
    for (const Definition &Entry : Own.Links.Table.Defined)
      if (Entry.Launches)
        Called.insert(Entry.Name);
    Borrowed.insert(Own.Links.Table.Missing.begin(),
                    Own.Links.Table.Missing.end());
  }
  for (bool Grew = true; std::exchange(Grew, false);)
    for (const Unit &Each : Files)
      for (const Definition &Entry : Each.Links.Table.Defined)
        for (const Symbol &Used : Entry.Uses) {
          if (Called.contains(Used))
            Grew |= Called.insert(Entry.Name).second;
          if (Borrowed.contains(Entry.Name))
            Grew |= Borrowed.insert(Used).second;
        }
  Called.merge(Borrowed);
  return Called;
}

/// Replaces the edits by which \p Remedy takes offers with those on offer.
/// False if two builds of one file ask for different edits.
static bool takeOffers(Fix &Remedy, const Traffic &Received) {
  std::map<std::string, std::vector<Edit>> ByFile;
  for (const Edit &E : Remedy.Edits) {
    if (E.File != ReceivedSitesFile)
      continue;
    auto [Sender, Choice] = StringRef(E.New).split(' ');
    const RelaunchOffers &Offers = Received.Offers.at(std::stoul(Sender.str()));
    const RelaunchOffer &Taken = Offers.All.at(std::stoul(Choice.str()));
    if (ByFile.try_emplace(Offers.File, Taken.Edits).first->second !=
        Taken.Edits)
      return false;
  }
  erase_if(Remedy.Edits,
           [](const Edit &E) { return E.File == ReceivedSitesFile; });
  for (const auto &[File, Edits] : ByFile) {
    Remedy.Launchers.push_back(File);
    append_range(Remedy.Edits, Edits);
  }
  return true;
}

void placeReceivedLaunches(FileResult &Result, const Traffic &Received) {
  if (Received.Sites.empty())
    return;
  forEachPlace(Result, [&](Place &At) {
    if (At.File == ReceivedSitesFile && At.Line <= Received.Sites.size())
      At = Received.Sites[At.Line - 1].Where;
  });
  for (Finding &Found : Result.Findings)
    if (Found.Remedy && !takeOffers(*Found.Remedy, Received))
      Found.Remedy.reset();
}

} // namespace warplint
