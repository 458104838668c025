// How the interpreter treats each function: by running its body, from a table,
// or as a black box.
#ifndef WARPLINT_INTERPRETER_CALLEES_H
#define WARPLINT_INTERPRETER_CALLEES_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class FunctionDecl;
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
  Load,
  Store,
  Atomic,
  MemCopy,
  AsyncCopy,
};

struct Callee {
  Treatment How = Treatment::Opaque;
  llvm::StringRef Name;
  const clang::FunctionDecl *Definition = nullptr; ///< For Run.
  bool InToolkit = false;
  bool BodySkipped = false; ///< It would be Run, had the parser read it.
};

/// Such as thrust::copy_if, or a member of std::map. These may return an
/// address, yet one that the analysis could not follow.
bool isAlgorithmOrContainer(const clang::FunctionDecl *F);

Callee classify(const clang::FunctionDecl *F);
/// The intrinsic of this name, or Opaque.
Treatment intrinsicNamed(llvm::StringRef Name);

} // namespace warplint

#endif
