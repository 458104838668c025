#include "Recorder/Cupti.h"

#include "Recorder/CuptiSearch.h"

#include <algorithm>
#include <cstdlib>
#include <cupti_version.h>
#include <dlfcn.h>
#include <filesystem>

namespace warplint::recorder {

static constexpr unsigned OldestMajor = 12, NewestMajor = 13;
/// CUPTI_API_VERSION of CUDA 12.6, which brought the host API.
static constexpr uint32_t OldestVersion = 24;

static void *CuptiHandle;

/// Takes \p File as the CUPTI to use, unless it is too old or no CUPTI at all.
static bool adopt(const std::string &File, int Flags = 0) {
  void *Handle = dlopen(File.c_str(), RTLD_LAZY | Flags);
  if (!Handle)
    return false;
  auto *GetVersion = reinterpret_cast<decltype(&cuptiGetVersion)>(
      dlsym(Handle, "cuptiGetVersion"));
  if (uint32_t Version = 0; GetVersion &&
                            GetVersion(&Version) == CUPTI_SUCCESS &&
                            Version >= OldestVersion)
    CuptiHandle = Handle;
  else
    dlclose(Handle);
  return CuptiHandle;
}

/// The program and this library.
static std::vector<std::string> neighbours() {
  std::error_code Ignored;
  Dl_info Self{};
  dladdr(reinterpret_cast<void *>(&neighbours), &Self);
  return {std::filesystem::read_symlink("/proc/self/exe", Ignored),
          Self.dli_fname ? Self.dli_fname : ""};
}

void loadCupti(unsigned DriverMajor) {
  if (CuptiHandle)
    return;
  if (DriverMajor < OldestMajor)
    throw std::runtime_error("the NVIDIA driver is older than CUDA 12; "
                             "recording needs version 525 or later");
  if (const char *Named = std::getenv("WARPLINT_CUPTI"); Named && *Named) {
    if (!adopt(Named))
      throw std::runtime_error(
          "WARPLINT_CUPTI does not name the libcupti.so of CUDA 12.6 or later");
    return;
  }
  // No CUPTI works with a driver of an earlier major version.
  unsigned Newest = std::min(DriverMajor, NewestMajor);
  auto Name = [](unsigned Major) {
    return "libcupti.so." + std::to_string(Major);
  };
  // One that the program has loaded, as PyTorch does, must not get a rival.
  for (unsigned Major = Newest; Major >= OldestMajor; --Major)
    if (adopt(Name(Major), RTLD_NOLOAD))
      return;
  for (unsigned Major = Newest; Major >= OldestMajor; --Major)
    if (adopt(Name(Major)) ||
        std::ranges::any_of(cuptiCandidates(Major, neighbours()),
                            [](const auto &File) { return adopt(File); }))
      return;
  throw std::runtime_error(
      "found no CUPTI from CUDA 12.6 to " + std::to_string(Newest) +
      ", which recording needs; " + howToInstallCupti(Newest));
}

void *findFunction(Library In, const char *Name) {
  static void *Driver = dlopen("libcuda.so.1", RTLD_LAZY);
  void *Handle = In == Library::Driver ? Driver : CuptiHandle;
  return Handle ? dlsym(Handle, Name) : nullptr;
}

void *requireFunction(Library In, const char *Name) {
  if (void *Address = findFunction(In, Name))
    return Address;
  throw std::runtime_error(
      std::string(In == Library::Driver ? "this driver" : "this CUPTI") +
      " lacks " + Name + ", so less is measured; use one of CUDA 12.6.2 or " +
      "later");
}

void check(CUptiResult Result, const char *Doing) {
  switch (Result) {
  case CUPTI_SUCCESS:
    return;
  case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
  case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES:
    throw std::runtime_error(
        "no permission to read the GPU's counters; run as root (in a "
        "container, with --cap-add=SYS_ADMIN), or load the nvidia module with "
        "NVreg_RestrictProfilingToAdminUsers=0");
  case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
  case CUPTI_ERROR_HARDWARE_BUSY:
    throw std::runtime_error(
        "another profiler, or another recorded process, holds CUPTI or the "
        "GPU's counters; stop it (DCGM too) and record again");
  default:
    const char *Name = "an unknown error";
    CUPTI(cuptiGetResultString)(Result, &Name);
    throw std::runtime_error(std::string("CUPTI could not ") + Doing + ": " +
                             Name);
  }
}

void check(CUresult Result, const char *Doing) {
  if (Result != CUDA_SUCCESS)
    throw std::runtime_error(std::string("the driver could not ") + Doing +
                             ": " + describeError(Result));
}

std::string describeError(CUresult Result) {
  const char *Text = nullptr;
  DRIVER(cuGetErrorString)(Result, &Text);
  return Text ? Text : "an unknown error";
}

bool isFault(CUresult Result) {
  switch (Result) {
  case CUDA_ERROR_ASSERT:
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
  case CUDA_ERROR_INVALID_PC:
  case CUDA_ERROR_LAUNCH_FAILED:
  case CUDA_ERROR_LAUNCH_TIMEOUT:
  case CUDA_ERROR_MISALIGNED_ADDRESS:
    return true;
  default:
    return false;
  }
}

} // namespace warplint::recorder
