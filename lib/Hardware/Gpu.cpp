#include "Hardware/Gpu.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>

namespace warplint {
namespace {

constexpr double KiB = 1024, MiB = KiB * KiB;

constexpr Gpu H100 = {.Name = "H100",
                      .Capability = 90,
                      .IsMeasured = true,
                      .Multiprocessors = 132,
                      .Hertz = 1.98e9,
                      .DramBytesPerSecond = 3.01e12,
                      .DramFetchBytes = 64,
                      .L2Bytes = 36 * MiB,
                      .L1Bytes = 256 * KiB,
                      .L2SectorsPerCycle = 121,
                      .L2RequestsPerCycle = 70,
                      .L2StoresPerCycle = 64.5,
                      .L2PartialStoresPerCycle = 52,
                      .AtomicsPerSecond = 570e6,
                      .SliceAtomicsPerSecond = 1.67e9,
                      .IssuePerCycle = 3.9,
                      .Fp64PerCycle = 2,
                      .SpecialPerCycle = 0.5,
                      .BlocksPerSecond = 1.66e9,
                      .BlockCycles = 360,
                      .LaunchSeconds = 3.7e-6,
                      .StartSeconds = 1.8e-6,
                      .ArithmeticLatency = 4,
                      .SharedLatency = 29,
                      .L1Latency = 32,
                      .L2Latency = 280,
                      .DramLatency = 685};

/// The same multiprocessors, with more L2 and faster DRAM.
constexpr Gpu H200 = [] {
  Gpu G = H100;
  G.Name = "H200";
  G.DramBytesPerSecond = 4.24e12;
  G.L2Bytes = 41 * MiB;
  G.L2SectorsPerCycle = 132;
  G.L2RequestsPerCycle = 82;
  G.L2StoresPerCycle = 75;
  G.L2PartialStoresPerCycle = 60;
  G.LaunchSeconds = 3.9e-6;
  G.StartSeconds = 1.3e-6;
  G.DramLatency = 660;
  return G;
}();

/// What a card's maker states.
struct DataSheet {
  std::string_view Name;
  unsigned Capability, Multiprocessors;
  double BoostMegahertz, DramGigabytesPerSecond, L2MiB, L1KiB;
  double Fp64Lanes; ///< Of a multiprocessor.
};

/// Takes a card to be an H100 of another size and clock: it sustains the same
/// share of its data sheet's figures, its L2 serves each multiprocessor as
/// fast, and all else on it takes as many cycles.
constexpr Gpu scaled(const DataSheet &Sheet) {
  constexpr DataSheet Base = {"H100", 90, 132, 1980, 3350, 50, 256, 64};
  double Size = double(Sheet.Multiprocessors) / Base.Multiprocessors;
  double Clock = Sheet.BoostMegahertz / Base.BoostMegahertz;
  Gpu G = H100;
  G.Name = Sheet.Name;
  G.Capability = Sheet.Capability;
  G.IsMeasured = false;
  G.Multiprocessors = Sheet.Multiprocessors;
  G.DramBytesPerSecond *=
      Sheet.DramGigabytesPerSecond / Base.DramGigabytesPerSecond;
  G.L2Bytes *= Sheet.L2MiB / Base.L2MiB;
  G.L1Bytes *= Sheet.L1KiB / Base.L1KiB;
  G.Fp64PerCycle *= Sheet.Fp64Lanes / Base.Fp64Lanes;
  for (double *Rate : {&G.L2SectorsPerCycle, &G.L2RequestsPerCycle,
                       &G.L2StoresPerCycle, &G.L2PartialStoresPerCycle})
    *Rate *= Size;
  for (double *Rate : {&G.Hertz, &G.AtomicsPerSecond, &G.SliceAtomicsPerSecond,
                       &G.BlocksPerSecond})
    *Rate *= Clock;
  return G;
}

/// The first card of each architecture is its typical one.
constexpr Gpu All[] = {scaled({"GTX 1080", 61, 20, 1733, 320, 2, 48 + 96, 4}),
                       scaled({"V100", 70, 80, 1530, 900, 6, 128, 32}),
                       scaled({"T4", 75, 40, 1590, 320, 4, 96, 2}),
                       scaled({"RTX 2080 Ti", 75, 68, 1545, 616, 5.5, 96, 2}),
                       scaled({"A100", 80, 108, 1410, 2039, 40, 192, 32}),
                       scaled({"RTX 3090", 86, 82, 1695, 936, 6, 128, 2}),
                       scaled({"RTX 3080", 86, 68, 1710, 760, 5, 128, 2}),
                       scaled({"RTX 3070", 86, 46, 1725, 448, 4, 128, 2}),
                       scaled({"RTX 3060", 86, 28, 1777, 360, 3, 128, 2}),
                       scaled({"RTX 4090", 89, 128, 2520, 1008, 72, 128, 2}),
                       scaled({"RTX 4080", 89, 76, 2505, 717, 64, 128, 2}),
                       scaled({"RTX 4070", 89, 46, 2475, 504, 36, 128, 2}),
                       scaled({"RTX 4060", 89, 24, 2460, 272, 24, 128, 2}),
                       scaled({"L40S", 89, 142, 2520, 864, 96, 128, 2}),
                       H100,
                       H200,
                       scaled({"B200", 100, 148, 1965, 7700, 126, 256, 64}),
                       scaled({"RTX 5090", 120, 170, 2407, 1792, 96, 128, 2}),
                       scaled({"RTX 5080", 120, 84, 2617, 960, 64, 128, 2}),
                       scaled({"RTX 5070", 120, 48, 2512, 672, 48, 128, 2})};

bool isInWord(unsigned char C) { return std::isalnum(C); }

/// Whether some whole words at the start of \p Text spell \p Name.
bool startsWithName(std::string_view Text, std::string_view Name) {
  const auto *At = Text.begin();
  for (unsigned char Letter : Name) {
    if (!isInWord(Letter))
      continue;
    At = std::find_if(At, Text.end(), isInWord);
    if (At == Text.end() ||
        std::tolower(static_cast<unsigned char>(*At)) != std::tolower(Letter))
      return false;
    ++At;
  }
  return At == Text.end() || !isInWord(*At);
}

} // namespace

std::span<const Gpu> gpus() { return All; }

const Gpu *gpuNamed(std::string_view Name) {
  for (size_t Start = 0; Start < Name.size(); ++Start)
    if (!Start || !isInWord(Name[Start - 1]))
      for (const Gpu &G : All)
        if (startsWithName(Name.substr(Start), G.Name))
          return &G;
  return nullptr;
}

std::vector<const Gpu *> otherCardsLike(const Gpu &Card) {
  std::vector<const Gpu *> Others;
  for (const Gpu &G : All)
    if (G.Capability == Card.Capability && G.Name != Card.Name)
      Others.push_back(&G);
  return Others;
}

const Gpu &typicalGpu(unsigned Capability) {
  return *std::ranges::min_element(All, {}, [&](const Gpu &G) {
    return std::abs(int64_t(G.Capability) - Capability);
  });
}

} // namespace warplint
