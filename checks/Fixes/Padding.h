// Other layouts for a shared array: longer rows, which --fix can write, or an
// XOR swizzle, which it can only recommend.
#ifndef WARPLINT_CHECKS_FIXES_PADDING_H
#define WARPLINT_CHECKS_FIXES_PADDING_H

#include "checks/Fixes/Trial.h"

namespace warplint {

class SharedLayoutSearch {
public:
  /// Adds to \p D the first layout that helps this access and harms none.
  bool propose(Analysis &A, const Profile &P, uint32_t Site,
               std::optional<int64_t> LaneStride, Draft &D);

private:
  struct Padding {
    DraftFix Change;
    clang::SourceRange Declared;
    std::map<const Profile *, Profile> Outcomes;
  };
  std::optional<Padding> search(Analysis &A, const clang::VarDecl *Array);
  /// By the array's location, which all its instantiations share.
  std::map<clang::SourceLocation, std::optional<Padding>> Searched;
  /// By where a variable is declared, the runs that use a copy of it.
  llvm::DenseMap<
      clang::SourceLocation,
      std::vector<std::pair<const Profile *, const clang::VarDecl *>>>
      Instances;
};

} // namespace warplint

#endif
