// The function bodies that the parser may pass over.
#ifndef WARPLINT_FRONTEND_SKIPPING_H
#define WARPLINT_FRONTEND_SKIPPING_H

namespace clang {
class Decl;
} // namespace clang

namespace warplint {

/// Whether \p D is a library function that the analysis is not expected to
/// enter. If it does after all, it says so in CheckedFile::SkippedBodies.
bool maySkipBody(const clang::Decl *D);

} // namespace warplint

#endif
