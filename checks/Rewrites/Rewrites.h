// Ways whose fixes rewrite a kernel's statements. Each reads the source around
// a site and gives nothing in any doubt. All are unsafe, and say what they
// assume.
#ifndef WARPLINT_CHECKS_REWRITES_REWRITES_H
#define WARPLINT_CHECKS_REWRITES_REWRITES_H

#include "checks/Advice/Way.h"

namespace warplint {

// These four are priced by rewriteThatPays.

/// The access at \p Site is in a loop over the thread's own chunk. The threads
/// of a block take turns at the elements of their chunks instead.
std::optional<Way> strideLoop(Analysis &A, const Profile &P, uint32_t Site);

/// The access is repeated in every trip of a loop, and moves out of it.
std::optional<Way> keepInRegister(Analysis &A, const Profile &P, uint32_t Site);

/// The statement at \p Site computes in single precision.
std::optional<Way> computeInFloat(Analysis &A, const Profile &P, uint32_t Site);

/// The statement divides by what the kernel's launches can prepare. The fix
/// does that for all such divisions of the kernel.
std::optional<Way> prepareDivisors(Analysis &A, const Profile &P,
                                   uint32_t Site);
/// What it makes of the divisions at \p Site, which are in the type \p T.
Change preparedDivision(uint32_t Site, clang::QualType T,
                        const clang::ASTContext &AST);

// These may cost more than they save, and come with their price.

/// The access is in a loop along the thread's own row. A warp walks the row
/// instead, in a grid 32 times as large, in every launch of \p K.
std::optional<Way> giveRowsToWarps(Analysis &A, const Kernel &K,
                                   const Profile &P, uint32_t Site);

/// Each thread of a small grid walks down a column. A few lanes do so instead.
std::optional<Way> giveColumnsToLanes(Analysis &A, const Kernel &K,
                                      const LaunchCost &Cost);

/// The atomicAdd of \p Updates is made once for each block, or else each warp.
std::optional<Way> combineAtomics(Analysis &A, const LaunchCost &Cost,
                                  const Stream &Updates);

/// \p K is one grid-stride loop, and this launch gets \p Times as many blocks.
std::optional<Way> enlargeGrid(Analysis &A, const Kernel &K,
                               const LaunchCost &Cost, unsigned Times);

} // namespace warplint

#endif
