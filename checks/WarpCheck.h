// The base of every check. A check words findings and offers them here; this
// class keeps the worst for each kernel, statement and array, applies NOLINT,
// and hands them on: to the command as data, or to clang-tidy and clangd as
// diagnostics.
#ifndef WARPLINT_CHECKS_WARPCHECK_H
#define WARPLINT_CHECKS_WARPCHECK_H

#include "Analysis/Analysis.h"
#include "Analysis/Places.h"
#include "checks/Draft.h"
#include "checks/Occurrences.h"

#include "clang-tidy/ClangTidyCheck.h"

#include <list>

namespace warplint {

struct WatchedParse;

class WarpCheck : public clang::tidy::ClangTidyCheck {
public:
  using OptionMap = clang::tidy::ClangTidyOptions::OptionMap;
  WarpCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context);

  /// The command's entry. Drafts are priced with those of all other checks
  /// (Pricing.h), and then finished.
  std::list<Draft> &draft(Analysis &A);
  void finish(Analysis &A, std::vector<Finding> &Into);
  /// Says how this check would report an access, if it is this check's kind.
  virtual void watch(Site &Access, Analysis &A, const Kernel &K,
                     const Profile &P, uint32_t Number, const AccessTally &T) {}

  // The entry of clang-tidy and clangd, in Diagnostics.cpp.
  bool
  isLanguageVersionSupported(const clang::LangOptions &Language) const override;
  void registerPPCallbacks(const clang::SourceManager &Sources,
                           clang::Preprocessor *,
                           clang::Preprocessor *) override;
  void registerMatchers(clang::ast_matchers::MatchFinder *Finder) override;
  void
  check(const clang::ast_matchers::MatchFinder::MatchResult &Result) override;
  void onEndOfTranslationUnit() override;
  void storeOptions(OptionMap &Into) override;

protected:
  virtual void inspect(Analysis &A) = 0;

  /// Reads a threshold from CheckOptions, and lists it in --dump-config.
  double threshold(llvm::StringRef Key, double Default);

  /// Begins a finding at a site, with its place and identity filled in.
  Draft draftAt(const Kernel &K, const Profile &P, uint32_t Site, World W);
  /// The same at a launch.
  Draft draftAtLaunch(const Kernel &K, const Profile &P);
  /// The same for what is a fault only where it costs. \p Guard is as in Path.
  Draft draftIfItPays(const Kernel &K, const LaunchCost &Cost, uint32_t Site,
                      Unknowns Guard);
  /// Competes for its kernel, statement and subject by \p Severity. Only the
  /// winner is put into words, by \p Word, which may also withdraw it.
  void offer(Draft D, double Severity, std::function<bool(Draft &)> Word);
  static void addCalls(Draft &D, const Profile &P, uint32_t Site);
  /// Adds the notes that say how a site is reached, and what was assumed.
  void addContext(Draft &D, const Profile &P, uint32_t Site, World W,
                  Unknowns Shaping, Unknowns Guard);

  /// Puts this check's name on \p Rule, unless it is silenced at \p At.
  void claim(Reporting &Rule, Analysis &A, clang::SourceLocation At);

  std::optional<Places> Map;

private:
  struct Offer {
    Draft Worded;
    double Severity;
    std::function<bool(Draft &)> Word;
  };
  bool isSilenced(const clang::SourceManager &Sources,
                  clang::SourceLocation At);

  clang::tidy::NoLintDirectiveHandler NoLint;
  std::string Name;
  clang::tidy::ClangTidyContext &Tidy;
  std::vector<std::pair<std::string, double>> Thresholds;
  using LineAndSubject = std::tuple<Place, std::string, std::string>;
  std::map<LineAndSubject, Offer> Offers;
  std::map<LineAndSubject, OccurrenceSet> Occurrences;
  Cutoffs Cutoff;
  std::list<Draft> Drafts;
  std::shared_ptr<WatchedParse> Parse; ///< That of clang-tidy or clangd.
};

using CheckFactory = std::unique_ptr<clang::tidy::ClangTidyCheck>(
    llvm::StringRef Name, clang::tidy::ClangTidyContext *Context);

/// Ends a check's file, which has the name of its class. The build lists the
/// files, and registers NameOfCheck.cpp as cuda-name-of.
#define WARPLINT_CHECK(Class)                                                  \
  std::unique_ptr<clang::tidy::ClangTidyCheck> make##Class(                    \
      llvm::StringRef Name, clang::tidy::ClangTidyContext *Context) {          \
    return std::make_unique<Class>(Name, Context);                             \
  }

} // namespace warplint

#endif
