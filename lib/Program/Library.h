// The one table of library models. It says whether a function's body is run,
// stood in for by an intrinsic, or summarised as a black box. The parser skips
// bodies by the same table.
#ifndef WARPLINT_PROGRAM_LIBRARY_H
#define WARPLINT_PROGRAM_LIBRARY_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class CXXRecordDecl;
class FunctionDecl;
class QualType;
} // namespace clang

namespace warplint {

enum class Treatment {
  Run,
  Opaque,
  Copy,  ///< A copy or move, of the bytes.
  Group, ///< Anything of cooperative groups.
  // The intrinsics.
  Barrier,
  Identity,
  MakeVector,
  BuiltinVector,
  SpecialRegister,
  Min,
  Max,
  Clamp,
  Abs,
  Add,
  Subtract,
  Multiply,
  Divide,
  MultiplyAdd,
  MultiplyHigh,
  Bits,
  Math,
  Shuffle,
  Ballot,
  Any,
  All,
  ActiveMask,
  WarpUniform,
  // From here on, they access memory.
  Load,
  Store,
  Atomic,
  MemCopy,
  AsyncCopy,
  LinearTexture,
};

struct Callee {
  Treatment How = Treatment::Opaque;
  llvm::StringRef Name;
  const clang::FunctionDecl *Definition = nullptr; ///< For Run.
  bool InToolkit = false;                          ///< Or in any other library.
  bool BodySkipped = false; ///< It would be Run, had the parser read it.
  /// Its results differ by thread even for equal arguments, as those of a
  /// block-wide scan do.
  bool DiffersByThread = false;
};

Callee classify(const clang::FunctionDecl *F);

inline bool isArithmetic(const Callee &C) {
  return C.How >= Treatment::Min && C.How <= Treatment::Math;
}
/// Whether this intrinsic loads or stores through a pointer.
inline bool accessesMemory(const Callee &C) { return C.How >= Treatment::Load; }

/// What stands in for a library's function in host code that is followed with
/// known arguments. Launches/HostLibrary.h has the models themselves.
enum class HostModel {
  None,
  Exit,
  ToNumber,
  CString,
  Character,
  Scan,
  Options,
  String,
  Stream,
  Vector,
  Iterator,
  Algorithm,
  RealFunction,
  Allocate,
  AllocateOnDevice,
  Succeeds, ///< It returns a status, which is taken for success.
  // From here on, they ask about the card.
  CurrentDevice,
  DeviceProperties,
  DeviceAttribute,
};

HostModel hostModelOf(const clang::FunctionDecl *F);
/// The model of a class's members.
HostModel hostModelOf(clang::QualType Class);
inline bool asksAboutCard(HostModel Model) {
  return Model >= HostModel::CurrentDevice;
}

/// How the includes of well-known libraries begin. Their headers are read as
/// system headers, even where they come by -I.
constexpr llvm::StringRef LibraryHeaders[] = {
    "ATen/", "c10/",  "torch/", "pybind11/", "Kokkos_",
    "RAJA/", "AMReX", "Eigen/", "cutlass/",  "cute/"};

/// Whether \p F, of a system header, belongs to CUDA's runtime, the compiler or
/// the C library, as against a library that was installed beside them.
bool isOfRuntime(const clang::FunctionDecl *F);
/// Whether \p Class is the user's and has a __device__ method, or is a
/// library's wrapper of such a class.
bool holdsDeviceCode(const clang::CXXRecordDecl *Class);
/// Whether \p F is a library's, and is instantiated with such a class. It is
/// then followed as the user's own code is, since it may launch that.
bool isGivenDeviceCode(const clang::FunctionDecl *F);
/// Whether an array of strides in \p Class is taken to end with a stride of 1.
bool isRowMajor(const clang::CXXRecordDecl *Class);

/// Of \p Names, one that ends in * stands for all that begin so.
bool isListed(llvm::StringRef Name, llvm::StringRef Names);
/// Whether the parser must read the body of \p F.
bool needsBody(const clang::FunctionDecl *F);
/// Whether it must instantiate \p F. It need not, if the analysis never enters
/// \p F and none of the user's code can lie behind it.
bool needsInstantiation(const clang::FunctionDecl *F);
/// The intrinsic of this name, or Opaque.
Treatment intrinsicNamed(llvm::StringRef Name);

} // namespace warplint

#endif
