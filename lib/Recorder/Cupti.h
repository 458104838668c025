// Calls of CUPTI and of the driver. Neither is linked: each function is looked
// up when it is first called, so the recorder loads beside any version, and a
// missing function costs only what needs it. Failures are exceptions that name
// the remedy.
#ifndef WARPLINT_RECORDER_CUPTI_H
#define WARPLINT_RECORDER_CUPTI_H

#include <cuda.h>
#include <cupti_result.h>
#include <stdexcept>
#include <string>

namespace warplint::recorder {

/// Loads the user's CUPTI for a driver of CUDA \p DriverMajor. It must come
/// before any use of CUPTI().
void loadCupti(unsigned DriverMajor);

enum class Library { Driver, Cupti };

/// Null if this version lacks it.
void *findFunction(Library In, const char *Name);
void *requireFunction(Library In, const char *Name);

void check(CUptiResult Result, const char *Doing);
void check(CUresult Result, const char *Doing);
std::string describeError(CUresult Result);
/// Whether a kernel went wrong, which leaves its context unusable.
bool isFault(CUresult Result);

} // namespace warplint::recorder

// The macros in two steps let cuda.h add its `_v2` to a name first.
#define WARPLINT_BIND(Find, In, Name)                                          \
  ([] {                                                                        \
    static void *Address = Find(Library::In, #Name);                           \
    return reinterpret_cast<decltype(&(Name))>(Address);                       \
  }())
#define CUPTI(Name) WARPLINT_BIND(requireFunction, Cupti, Name)
#define DRIVER(Name) WARPLINT_BIND(requireFunction, Driver, Name)
/// Null in a driver that is too old for it.
#define DRIVER_IF_ANY(Name) WARPLINT_BIND(findFunction, Driver, Name)

#endif
