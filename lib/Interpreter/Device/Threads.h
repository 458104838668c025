// Where each lane's thread is, and how lanes exchange values. The rules of
// shuffles and votes are those of the PTX ISA's shfl.sync and vote.sync.
#ifndef WARPLINT_INTERPRETER_DEVICE_THREADS_H
#define WARPLINT_INTERPRETER_DEVICE_THREADS_H

#include "Interpreter/Machine.h"

namespace warplint {

/// Which warp of a launch to run.
struct WarpChoice {
  Shape BlockIndex{};
  unsigned Warp = 0;
  bool operator==(const WarpChoice &) const = default;
};

class Threads {
public:
  enum Vector { ThreadIdx, BlockIdx, BlockDim, GridDim };
  static std::optional<Vector> vectorNamed(llvm::StringRef Name);

  explicit Threads(Machine &M) : M(M) {}
  /// Call it once the machine has been reset.
  void place(const Configuration &C, const WarpChoice &Choice);

  Value component(Vector Which, unsigned Axis);
  /// The address of all three components.
  Value object(Vector Which);
  /// \p Index as one number, in a box of \p Extent.
  Value flatten(Vector Index, Vector Extent);
  Value volumeOf(Vector Extent);
  Value laneId();
  std::optional<Value> specialRegister(llvm::StringRef Name);

  /// The mask of the active lanes.
  Value activeMask();
  /// Each lane's place among the lanes of its own mask in \p Members.
  Value rankAmong(const Value &Members);

  /// \p Kind is the function's name. Each lane reads within its own stretch of
  /// \p Width lanes.
  Value shuffle(llvm::StringRef Kind, const Value &V, const Value &Selector,
                const Value &Width, const clang::Expr *E);
  /// The same by rank, within each lane's \p Members.
  Value shuffleAmong(llvm::StringRef Kind, const Value &V,
                     const Value &Selector, const Value &Members,
                     const clang::Expr *E);
  /// Ballot, Any or All, over each lane's \p Members.
  Value vote(Treatment How, const Value &Predicate, const Value &Members,
             const clang::Expr *E);
  /// An unknown function of \p V that all of each lane's \p Members share.
  Value reduce(Value V, const Value &Members, const clang::Expr *E);

private:
  Value exchange(const Value &V, const Value &Selector, const Value &Group,
                 const clang::Expr *E,
                 llvm::function_ref<unsigned(unsigned)> SourceOf);

  Machine &M;
  std::array<std::array<Value, 3>, 4> Vectors;
};

} // namespace warplint

#endif
