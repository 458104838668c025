// The work on library code that the parser may pass over.
#ifndef WARPLINT_PATCHES_SKIPPING_H
#define WARPLINT_PATCHES_SKIPPING_H

#include "llvm/ADT/APSInt.h"

#include <map>
#include <memory>
#include <vector>

namespace clang {
class ASTConsumer;
class Decl;
class FunctionDecl;
class Sema;
} // namespace clang

namespace warplint {

/// Whether \p D is a library function that the analysis is not expected to
/// enter. If it does after all, CheckedFile says so.
/// Test: editor/findings.test
bool maySkipBody(const clang::Decl *D);

/// Takes \p F, which \p S has just queued for instantiation, off the queue if
/// the analysis can do without it. It edits Sema's own state.
/// Test: cache/instantiations.test
void skipInstantiation(clang::Sema &S, const clang::FunctionDecl *F);

/// At the end of each file, Clang loads thousands of functions from its
/// precompiled header, to see if they are unused or reach a deferred error.
/// This keeps the libraries' off those lists, in the header of \p Writer.
/// It edits Sema's own state.
/// Test: editor/preamble.test
std::unique_ptr<clang::ASTConsumer>
skippingLibraryReview(std::unique_ptr<clang::ASTConsumer> Writer);

/// While one is current, the patches of Hurrying.cpp apply. It serves one
/// parse.
struct Hurry {
  static inline Hurry *Current = nullptr;
  std::map<std::vector<uint64_t>, llvm::APSInt> Constants;
};

} // namespace warplint

#endif
