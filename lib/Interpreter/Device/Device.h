// Runs one warp of a kernel: the evaluator, with all that device code has of
// its own.
#ifndef WARPLINT_INTERPRETER_DEVICE_DEVICE_H
#define WARPLINT_INTERPRETER_DEVICE_DEVICE_H

#include "Interpreter/Device/Threads.h"
#include "Interpreter/Evaluator.h"

namespace warplint {

/// A trace that owns the lanes of its values.
struct WarpRun {
  Trace Made;
  unsigned Steps = 0; ///< What it cost us.
  std::vector<UnrunCode::Passed> Untaken;
  Arithmetic::Storage Lanes;
};

class Device final : Side {
public:
  Device(AstFacts &Facts, Legend &Names);

  /// The trace holds until the next run.
  const Trace &runWarp(const Launch &L, World W, const WarpChoice &Choice,
                       const Overrides &Changes, const Budget &Allowed);
  WarpRun runAndKeep(const Launch &L, World W, const WarpChoice &Choice,
                     const Overrides &Changes, const Budget &Allowed);

private:
  std::optional<Value> intercept(const clang::CallExpr *E) override;
  bool worthRunning(const clang::FunctionDecl *) override { return true; }
  std::optional<Value> intrinsic(const Call &C) override;
  void runAssembly(const clang::GCCAsmStmt *S) override;
  Value inputsOf(const Call &C, const CallEffects &Effects) override;
  void overwrite(const CallEffects::Object &O, const Value &Inputs) override;
  std::optional<Value> builtin(llvm::StringRef Vector,
                               std::optional<unsigned> Axis) override;
  bool keepsFirstValue(const clang::VarDecl *V) override;
  std::optional<Space> spaceOf(const clang::VarDecl *V) override;
  void leaveUnset(Object &) override {}
  Value unknownObject(const clang::Expr *E, const Value &Inputs) override;
  std::optional<Value> allocate() override { return std::nullopt; }
  int64_t afterUnseenCode(const Value &Old, const Value &) override {
    return Old.Base;
  }
  std::optional<bool> prefersFirst(const Value &, const Value &,
                                   const Value &) override {
    return std::nullopt;
  }
  Value loadFromNowhere(const clang::Stmt *Source, const Value &Address,
                        const Leaf &L) override;
  Value literal(const clang::Expr *, int64_t N) override {
    return Value::constant(N);
  }
  Unknowns laterTripsOf(const clang::Stmt *) override { return unknown::Trip; }
  size_t progress() const override { return M.Steps; }

  // Intrinsics.cpp
  std::optional<Value> memoryIntrinsic(const Call &C);
  std::optional<Value> linearTexture(const Call &C);
  Value atomic(const Call &C, const Value &Address, const Leaf &Whole);

  Machine M;
  Evaluator Eval{M};
  Threads Warp{M};
};

} // namespace warplint

#endif
