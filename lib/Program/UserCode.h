// The user's part of a translation unit. Where some of it is precompiled, it is
// picked out without loading the libraries that lie beside it.
#ifndef WARPLINT_PROGRAM_USERCODE_H
#define WARPLINT_PROGRAM_USERCODE_H

#include "clang/Basic/SourceLocation.h"

#include <vector>

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace warplint {

/// Each reading of a file that was not entered as a system header. With
/// \p WholePreamble, the precompiled ones too.
std::vector<clang::FileID> userFilesOf(const clang::ASTContext &AST,
                                       bool WholePreamble);

/// The declarations outside any namespace, in the order of the source. A
/// library's may be among them.
std::vector<const clang::Decl *> topLevelOf(const clang::ASTContext &AST,
                                            bool WholePreamble);

} // namespace warplint

#endif
