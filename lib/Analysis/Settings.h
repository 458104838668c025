// What a run tells the analysis, beyond the AST and the clang-tidy options.
#ifndef WARPLINT_ANALYSIS_SETTINGS_H
#define WARPLINT_ANALYSIS_SETTINGS_H

#include "Hardware/Gpu.h"
#include "Result/Cutoffs.h"

#include <map>

namespace warplint {

struct Settings {
  Cutoffs Cutoff;
  unsigned Arch = 80; ///< The compute capability, as in sm_80.
  /// Whether the result lists every access and branch, clean ones too.
  bool KeepSites = false;
  /// The precompiled header holds the user's own headers, so kernels must be
  /// looked for in it too.
  bool ProjectInPreamble = false;
  /// The kernel whose traces go to standard error, if any.
  std::string TracedKernel;
  /// Block shapes seen in a recording, by kernel name. They replace the shapes
  /// that would otherwise be assumed.
  std::map<std::string, std::vector<Shape>> RecordedBlocks;
  /// The name of the card to estimate for. Empty for the usual one of Arch.
  std::string Card;
  /// The program's own arguments, without its name. Absent if unknown.
  std::optional<std::vector<std::string>> Arguments;

  const Gpu &gpu() const {
    const Gpu *Named = gpuNamed(Card);
    return Named ? *Named : typicalGpu(Arch);
  }
};

} // namespace warplint

#endif
