// Runs Clang's parser once.
#ifndef WARPLINT_FRONTEND_PARSE_H
#define WARPLINT_FRONTEND_PARSE_H

#include "Frontend/ParseLog.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace warplint {

struct ParseRequest {
  std::vector<std::string> Command; ///< From clangCommand.
  std::string File;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> FS;
  bool SkipsBodies = false;
  /// A precompiled header that is known to be fresh and to fit the command.
  std::string Precompiled;
  /// It was built with the project's flags, so it has their macros already.
  bool HasProjectMacros = false;
  std::string Lenders; ///< From includeLenders.
  /// What is being precompiled has nothing of the user's.
  bool IsLibrary = false;
};

/// Calls \p Use on the AST, unless Clang cannot even start: then \p Log has a
/// fatal error, with no location. If \p Use returns true the process is about
/// to end, and the AST is not worth freeing.
void parse(const ParseRequest &Request, ParseLog &Log,
           llvm::function_ref<bool(clang::ASTContext &)> Use);

/// What a precompiled header was open to: each identifier in its text, and with
/// a slash before it, the first part of each name that it includes.
using Vocabulary = llvm::StringSet<>;

/// The bytes of a precompiled header of all that comes before the file, and
/// then of \p Header. Empty if reading them was not clean, or if including \p
/// Header again would not do nothing.
std::string precompile(const ParseRequest &Request, const std::string &Header,
                       ParseLog &Log, Vocabulary &Words);

} // namespace warplint

#endif
