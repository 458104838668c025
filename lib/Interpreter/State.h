// What a running warp consists of. Every part of the interpreter shares it.
#ifndef WARPLINT_INTERPRETER_STATE_H
#define WARPLINT_INTERPRETER_STATE_H

#include "Interpreter/Device/Ptx.h"
#include "Interpreter/Launch.h"
#include "Interpreter/Layouts.h"
#include "Interpreter/Legend.h"
#include "Interpreter/Store.h"
#include "Program/Facts.h"
#include "Warp/Arithmetic.h"
#include "Warp/Trace.h"

#include "clang/AST/ExprCXX.h"

#include <map>

namespace warplint {

class Side;

/// What is worked out once for a translation unit.
struct AstFacts : CodeFacts {
  AstFacts(clang::ASTContext &AST, ProgramIndex &Code)
      : CodeFacts(AST, Code), Types(AST) {}
  Layouts Types;
  std::map<const clang::Stmt *, std::vector<PtxInstruction>> Assembly;
};

/// Limits, in AST nodes evaluated. They bound the time of a run.
struct Budget {
  /// One loop may take this many; enough to unroll a register tile.
  unsigned LoopSteps = 6000;
  /// Past this, loops run once.
  unsigned SoftSteps = 40000;
  /// Past this, a function that has been run already is not run again.
  unsigned HardSteps = 200000;
  bool operator==(const Budget &) const = default;
};

/// The unknowns that decided whether something happened. What it wrote inherits
/// them.
struct Doubt {
  Unknowns DependsOn = 0, Spread = 0;
  NodeId Origin = 0;

  void add(const Value &Condition) {
    DependsOn |= Condition.DependsOn & ~unknown::Thread;
    Spread |= Condition.Spread & (unknown::Erratic | unknown::Sampled);
    Spread |= Condition.Spread & unknown::Data ? unknown::DataPath : 0;
  }
};

/// Lanes that have left, and wait at the end of what they left.
struct Exits {
  Mask Broke = 0, Continued = 0, Returned = 0, Jumped = 0;
  /// Lanes whose result is in. They may run on, to cover the rest.
  Mask Answered = 0;
  Mask Ended = 0;      ///< They have returned from every caller too.
  unsigned Unsure = 0; ///< Counts the exits that lanes may have taken.
};

struct Call;

/// A call in progress.
struct Frame {
  const clang::FunctionDecl *Function = nullptr;
  Frame *Caller = nullptr;
  Value This, Result;
  const Call *Made = nullptr; ///< Null for the outermost function.
  uint32_t Height = 0;        ///< The objects below this belong to callers.
  Doubt EarlyReturn, EarlyJump;
  /// The lanes that may have jumped to a label, and those that the stand-ins
  /// send there.
  struct Jumpers {
    Mask Possible = 0, Picked = 0;
  };
  std::map<const clang::LabelDecl *, Jumpers> Jumps;
  /// Forks at which some lanes returned. The rest of the function is, in
  /// effect, the arm of those that stayed.
  struct Departure {
    size_t Fork;
    double WorkBefore;
    Mask Stayed;
  };
  llvm::SmallVector<Departure, 1> Departures;
};

/// A loop or a switch in progress.
struct Breakable {
  unsigned Trip = 0;
  Doubt EarlyBreak, EarlyContinue;
};

/// An evaluated argument: an address if it is passed by reference or is a
/// struct, and a value otherwise.
struct Operand {
  const clang::Expr *Source = nullptr;
  Value Held;
  bool ByAddress = false;
};

struct Call {
  const clang::Expr *Source;
  const clang::FunctionDecl *Function; ///< Null if unknown.
  Callee Target;
  Operand Object; ///< Source is null for a free function.
  llvm::SmallVector<Operand, 4> Arguments;
};

using Comparison = std::pair<Value, Value>;

/// Where a run is, and which lanes are there. A new run starts afresh.
struct Control {
  World Here = World::Round;
  Budget Limits;
  Overrides Changed;
  unsigned Steps = 0;

  Mask Active = 0;
  Mask Absent = 0; ///< Lanes that the block has no threads for.
  Exits Left;
  Path Reached;
  Frame *Current = nullptr;
  Breakable *Innermost = nullptr;
  unsigned LoopDepth = 0;
  uint32_t LoopSite = 0; ///< Of the innermost loop, also in a caller.
  /// While a loop's condition is evaluated, its comparisons go here.
  llvm::SmallVectorImpl<Comparison> *Compared = nullptr;
  /// A hash of the comparisons since the last `if` began.
  uint32_t ComparedHash = 0;

  // Where the user would say we are.
  const clang::Stmt *Statement = nullptr;
  const clang::Expr *ToolkitCall = nullptr;
  uint32_t Chain = 0;

  void leave(Mask &To) { To |= std::exchange(Active, 0); }
};

struct State : Control {
  State(AstFacts &Facts, Legend &Names, Side &Where)
      : Facts(Facts), Names(Names), Where(Where), Math(Out.Flow) {}

  AstFacts &Facts;
  Legend &Names;
  Side &Where;
  Trace Out;
  Arithmetic Math;
  Store Locals;

  const Layout &layoutOf(clang::QualType T) { return Facts.Types.of(T); }
  clang::QualType typeOf(const clang::Expr *E) { return Facts.typeOf(E); }
  Value temporary() { return Locals.create(Active); }
  Space spaceOf(const Value &Address) const {
    return Store::holds(Address) ? Space::Local
                                 : Names.Regions[Address.Region].Where;
  }
};

} // namespace warplint

#endif
