// Work on library code that Clang puts off until the end of a file, and so
// repeats for each file and each edit that uses a precompiled header.
#ifndef WARPLINT_FRONTEND_SETTLING_H
#define WARPLINT_FRONTEND_SETTLING_H

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace warplint {

/// Does that work once, or drops it, before \p Writer writes its header.
std::unique_ptr<clang::ASTConsumer>
settlingLibraries(std::unique_ptr<clang::ASTConsumer> Writer);

} // namespace warplint

#endif
