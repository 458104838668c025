// How each value of a trace was computed, and where values end up. A node comes
// after its operands, so a pass reads the graph in one sweep either way.
#ifndef WARPLINT_WARP_DATAFLOW_H
#define WARPLINT_WARP_DATAFLOW_H

#include "Warp/Value.h"

#include <algorithm>
#include <vector>

namespace warplint {

/// A set of places where values end up.
using Sinks = uint64_t;
namespace sink {
/// Global memory, a branch, or anything unknown.
constexpr Sinks Output = 1;
/// The trips of a loop that were not run.
constexpr Sinks LaterTrips = 2;
constexpr Sinks sharedArray(uint32_t Region) {
  return Region < 63 ? Sinks(2) << Region : Output;
}
} // namespace sink

enum class NodeKind : uint8_t {
  Source,     ///< A load, or the result of a loop.
  Gap,        ///< Where a value was lost. Node::Gap numbers the reason.
  Index,      ///< threadIdx, blockIdx, or a counter that has just counted.
  Arithmetic, ///< Node::Op on integers.
  Order,      ///< <, <=, > or >=.
  Equality,   ///< == or !=.
  Logic,      ///< && or ||.
  Choice,     ///< Each lane has one operand or the other.
  Carry,      ///< The left operand, which the right one could have changed.
  Function,   ///< Any other function of both.
};

/// What a node keeps of the value that went into it.
struct NodeOperand {
  Unknowns DependsOn = 0;
  NodeId From = 0;
  int8_t Small = 0; ///< The value if all lanes agree, clamped to this type.
  bool HasLanes = false; ///< They differ here.
  bool Varies = false;   ///< As in Value.

  static NodeOperand of(const Value &V) {
    return {V.DependsOn, V.Origin,
            int8_t(std::clamp<int64_t>(V.Base, INT8_MIN, INT8_MAX)),
            V.Deltas != nullptr, V.varies()};
  }
};

struct Node {
  NodeKind Kind = NodeKind::Source;
  BinaryOp Op = BinaryOp::Add;
  uint32_t Gap = 0;
  NodeOperand Left, Right;
  Sinks Uses = 0; ///< Where this very value went.
};

class Dataflow {
public:
  void clear() { Nodes.resize(1); }
  void reserve(NodeId Count) { Nodes.reserve(Count); }
  NodeId add(const Node &N) {
    Nodes.push_back(N);
    return Nodes.size() - 1;
  }
  /// A node of a kind that needs nothing of its operands but their origins.
  NodeId link(NodeKind Kind, NodeId Left, NodeId Right = 0) {
    if (!Left && !Right && Kind != NodeKind::Index)
      return 0;
    if (Kind == NodeKind::Choice && !Left)
      return Right;
    if ((Kind == NodeKind::Choice || Kind == NodeKind::Carry) &&
        (!Right || Left == Right))
      return Left;
    return add(
        {.Kind = Kind, .Left = {.From = Left}, .Right = {.From = Right}});
  }
  void use(NodeId N, Sinks Where = sink::Output) { Nodes[N].Uses |= Where; }

  const Node &operator[](NodeId N) const { return Nodes[N]; }
  NodeId size() const { return Nodes.size(); }

private:
  std::vector<Node> Nodes{1};
};

} // namespace warplint

#endif
