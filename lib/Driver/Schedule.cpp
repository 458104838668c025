#include "Driver/Schedule.h"

#include "Cache/Store.h"
#include "Driver/Console.h"
#include "Driver/Scope.h"
#include "Driver/StoredResults.h"
#include "Driver/Workers.h"
#include "Scan/IncludeGraph.h"
#include "Scan/RawTokens.h"
#include "Support/Files.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {
namespace {

/// Tells which files hold a word, in themselves or in their headers.
class WordSearch {
public:
  bool mentions(const Job &Work, const StringSet<> &Words) {
    std::vector<std::string> Files = Graph.closure(Work.File, Work.Flags);
    Files.push_back(Work.File);
    // Forced includes, and macros that stand for names.
    for (const std::string &Flag : Work.Flags.Project)
      if (sys::path::is_absolute(Flag))
        append_range(
            Files, concat<const std::string>(ArrayRef(Flag),
                                             Graph.closure(Flag, Work.Flags)));
      else if (Words.contains(StringRef(Flag).split('=').second))
        return true;
    return Words.contains("") || any_of(Files, [&](const std::string &File) {
             return any_of(wordsOf(File).keys(), [&](StringRef Word) {
               return Words.contains(Word);
             });
           });
  }

private:
  const StringSet<> &wordsOf(const std::string &File) {
    auto [Entry, New] = Known.try_emplace(File);
    if (New && sys::path::is_absolute(File))
      if (std::optional<std::string> Text = expectedToOptional(readFile(File)))
        Entry->second.insert_range(rawTokens(*Text));
    return Entry->second;
  }

  IncludeGraph Graph;
  StringMap<StringSet<>> Known;
};

/// A guess, from a file's text, at how early it comes in a chain of calls.
struct Role {
  enum { Main, HostCode, Kernels, Instances } Kind = Main;
  /// Its number of includes, negated: a file that calls many includes many.
  int Narrowness = 0;
  auto operator<=>(const Role &) const = default;
};

Role roleOf(const std::string &File) {
  std::string Text = expectedToOptional(readFile(File)).value_or("");
  StringRef Code = Text;
  return {Code.contains(" main(")       ? Role::Main
          : Code.contains("__global__") ? Role::Kernels
          : Code.contains('{')          ? Role::HostCode
                                        : Role::Instances,
          -int(Code.count("#include \""))};
}

/// Lints jobs until each has had what the others have for it. A result is
/// cached with a note of what it was given, and is redone only if that changes.
class Batch {
public:
  /// Only with \p AreLinked do the jobs learn from one another.
  Batch(ArrayRef<Job> Jobs, const Options &Given, bool AreLinked)
      : Given(Given), AreLinked(AreLinked), Wanted(Jobs.size()) {
    for (const Job &Work : Jobs)
      add(Work);
  }

  /// Of \p Others, it reads those that name a symbol that matters.
  void run(ArrayRef<Job> Others) {
    std::vector<const Job *> Unread;
    append_range(Unread, make_pointer_range(Others));
    for (size_t Loaded = 0; Loaded < Tasks.size();) {
      std::vector<size_t> Pending;
      for (; Loaded < Tasks.size(); ++Loaded)
        if (!load(Loaded))
          Pending.push_back(Loaded);
      lintCallersFirst(Pending);
      addRelevant(Unread);
    }
    settle();
    if (HasLinted)
      trimCache();
  }

  /// Adds the files that lent it device functions to \p Lenders.
  FileResult take(size_t I, std::vector<std::string> &Lenders) {
    Delivery Got = deliveryFor(I);
    append_range(Lenders, map_range(Got.Lenders, std::mem_fn(&Lender::File)));
    placeReceivedLaunches(Tasks[I].Result, Got.Received);
    return std::move(Tasks[I].Result);
  }

private:
  struct Task {
    const Job *Work;
    FileResult Result;
    StoredResults Stored;
  };

  void add(const Job &Work) {
    Tasks.push_back({&Work});
    Link.add(Work);
  }

  void addRelevant(std::vector<const Job *> &Unread) {
    if (Unread.empty())
      return;
    StringSet<> Words;
    for (const Symbol &Name : Link.symbolsThatBearOn(Wanted))
      Words.insert(identifierOf(Name));
    std::erase_if(Unread, [&](const Job *Work) {
      bool Matters = Search.mentions(*Work, Words);
      if (Matters)
        add(*Work);
      return Matters;
    });
  }

  Delivery deliveryFor(size_t I) const {
    Delivery Got = Link.deliveryFor(I);
    // Of a file that is only read, nothing matters but its host code.
    if (I >= Wanted)
      return {.Received = {.Calls = std::move(Got.Received.Calls)}};
    return Got;
  }

  std::vector<size_t> outdated() const {
    std::vector<size_t> Found;
    for (size_t I = 0; AreLinked && I < Tasks.size(); ++I)
      if (deliveryFor(I).signature() != Link.linksOf(I).Served)
        Found.push_back(I);
    return Found;
  }

  template <typename Function>
  auto withRequest(size_t I, const Options &With, Function Use) {
    // This is called in a worker, which has a copy of the linker of its own.
    auto Deliver = [&](const SymbolTable &Table) {
      Link.update(I, {Table});
      return deliveryFor(I);
    };
    LintRequest Request{*Tasks[I].Work, With, nullptr, I >= Wanted};
    if (AreLinked)
      Request.Deliver = Deliver;
    return Use(Request);
  }

  void accept(size_t I, LintRecord Made) {
    const Config &Settings = *Tasks[I].Work->Settings;
    // It may have been made with other settings, which had no bearing on it.
    Made.Result.MinGain = Settings.MinGain;
    std::erase_if(Made.Result.Checks, [&](const std::string &Check) {
      return !is_contained(Settings.Checks, Check);
    });
    Tasks[I].Result = std::move(Made.Result);
    Link.update(I, std::move(Made.Links));
  }

  std::string lintAndStore(size_t I, const Options &With) {
    return withRequest(I, With, [&](const LintRequest &Request) {
      Dependencies Needs;
      RecordsByCard OtherCards;
      std::string Bytes = serializeRecord(lintFile(Request, Needs, OtherCards));
      if (!With.NoCache)
        Tasks[I].Stored.store(Request, Needs, Bytes, OtherCards);
      return Bytes;
    });
  }

  bool load(size_t I) {
    if (Given.NoCache)
      return false;
    std::optional<LintRecord> Known =
        withRequest(I, Given, [&](const LintRequest &Request) {
          return Tasks[I].Stored.load(Request, Checker);
        });
    if (Known)
      accept(I, std::move(*Known));
    return Known.has_value();
  }

  /// Lints again those whose deliveries have changed.
  void settle() {
    // Each round follows a call one file further.
    constexpr unsigned MostRounds = 16;
    for (unsigned Round = 0; Round < MostRounds && !outdated().empty(); ++Round)
      lint(outdated());
  }

  /// So that few kernels have to be linted twice.
  void lintCallersFirst(std::vector<size_t> Pending) {
    if (!AreLinked || Pending.size() < 2)
      return lint(Pending);
    std::vector<Role> Roles(Tasks.size());
    for (size_t I : Pending)
      Roles[I] = roleOf(Tasks[I].Work->File);
    std::ranges::sort(Pending, {},
                      [&](size_t I) { return std::pair(Roles[I], I); });
    auto Instances = std::ranges::partition_point(
        Pending, [&](size_t I) { return Roles[I].Kind != Role::Instances; });
    lint({Pending.begin(), Instances});
    if (Instances == Pending.end())
      return;
    // These are the costliest, and call no one, so they wait for the last word.
    settle();
    lint({Instances, Pending.end()});
  }

  /// The first job with a shared header precompiles it, and the next would wait
  /// for that. So the first ones of all headers go ahead, side by side.
  std::vector<size_t> firstsAhead(ArrayRef<size_t> Pending) const {
    StringSet<> Seen;
    std::vector<size_t> Firsts, Rest;
    for (size_t I : Pending)
      (Seen.insert(Tasks[I].Work->SharedHeader).second ? Firsts : Rest)
          .push_back(I);
    append_range(Firsts, Rest);
    return Firsts;
  }

  void lint(const std::vector<size_t> &Pending) {
    if (Pending.empty())
      return;
    HasLinted = true;
    // Speed must not change a result, even if a shortcut is what crashed.
    Options Plainly = Given;
    Plainly.NoShortcuts = true;
    runOnWorkers(runOnWorkers(firstsAhead(Pending), Given), Plainly);
  }

  /// Returns those that crashed.
  std::vector<size_t> runOnWorkers(ArrayRef<size_t> Pending,
                                   const Options &With) {
    std::vector<size_t> Crashed;
    Progress Line(Pending.size());
    runWorkers(
        Pending.size(), {With.Jobs, With.Seconds, With.Megabytes},
        [&](size_t N) { return lintAndStore(Pending[N], With); },
        [&](size_t N, const Outcome &Ended) {
          size_t I = Pending[N];
          const std::string &File = Tasks[I].Work->File;
          accept(I,
                 deserializeRecord(Ended.Output)
                     .value_or(LintRecord{
                         .Result = {File, FileStatus::Failed, Ended.Failure}}));
          if (Ended.Crashed && !With.NoShortcuts)
            Crashed.push_back(I);
          Line.advance(File);
        });
    return Crashed;
  }

  const Options &Given;
  bool AreLinked, HasLinted = false;
  size_t Wanted; ///< The tasks after this many are only read.
  std::vector<Task> Tasks;
  Linker Link;
  Freshness Checker;
  WordSearch Search;
};

} // namespace

std::vector<FileResult> lintAll(const Plan &Planned, const Options &Given) {
  std::vector<FileResult> All;
  StringSet<> Covered;
  auto Lint = [&](ArrayRef<Job> Jobs, ArrayRef<Job> Others = {},
                  bool AreLinked = false) {
    Batch Linted(Jobs, Given, AreLinked);
    Linted.run(Others);
    for (auto [I, Work] : enumerate(Jobs)) {
      std::vector<std::string> Lenders;
      FileResult Result = Linted.take(I, Lenders);
      // A lender is no header, for a header filter to hide.
      std::optional<std::set<std::string>> Shown;
      if (!Lenders.empty())
        Shown.emplace(Planned.Named).insert(Lenders.begin(), Lenders.end());
      bool IsWanted = narrow(Result, Work, Shown ? *Shown : Planned.Named);
      Covered.insert_range(Result.Sources);
      if (IsWanted)
        All.push_back(std::move(Result));
    }
  };
  Lint(Planned.Jobs, Planned.Others,
       Planned.Jobs.size() + Planned.Others.size() > 1);
  std::vector<Job> Remaining;
  copy_if(Planned.Fallbacks, std::back_inserter(Remaining),
          [&](const Job &Work) { return !Covered.contains(Work.File); });
  Lint(Remaining);

  // A named .cu file that does not compile alone may be a part of another.
  for (const Job &Work : Planned.Jobs) {
    auto Alone = std::ranges::find(All, Work.File, &FileResult::File);
    if (!Work.FindsHeaders || !Planned.Named.contains(Work.File) ||
        Alone == All.end() || Alone->Status != FileStatus::Partial)
      continue;
    size_t Position = Alone - All.begin(), Before = All.size();
    Lint(planIncluders(Given, Work.File));
    if (All.size() > Before)
      All.erase(All.begin() + Position);
  }
  return All;
}

} // namespace warplint
