// The user's classes that host code hands to a library's templates.
#ifndef WARPLINT_PROGRAM_HANDED_H
#define WARPLINT_PROGRAM_HANDED_H

#include "Program/Index.h"

namespace warplint {

using ClassSet = llvm::SetVector<const clang::CXXRecordDecl *>;

/// Those classes, and all that can be reached through them. A library can call
/// their members and friends, and what argument-dependent lookup finds for
/// them.
ClassSet classesThatLibrariesReach(ProgramIndex &Code);

/// Those that are given to a library which may run them on the GPU.
ClassSet classesGivenToGpuLibraries(ProgramIndex &Code);

} // namespace warplint

#endif
