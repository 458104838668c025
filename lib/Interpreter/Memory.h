// Loads and stores: of variables, which keep what they are given, and of global
// and shared memory, which go into the trace.
#ifndef WARPLINT_INTERPRETER_MEMORY_H
#define WARPLINT_INTERPRETER_MEMORY_H

#include "Interpreter/Instructions.h"
#include "Interpreter/Unknowns.h"

namespace warplint {

class Memory {
public:
  Memory(State &M, Tracer &Log, UnknownPolicy &Unknown,
         InstructionCounter &Issue)
      : M(M), Log(Log), Unknown(Unknown), Issue(Issue) {}
  void reset();

  // Where variables are.
  void bind(const clang::ValueDecl *D, const Value &Address);
  /// Null if \p D is no variable of a running function.
  const Value *addressOf(const clang::ValueDecl *D) const;
  /// What a load of \p D yields, if that is a number or a pointer which has
  /// been written whole. Null otherwise.
  const Value *plainValueOf(const clang::ValueDecl *D);
  /// Lets \p D mean \p Address until unshadow() is given the present count.
  void shadow(const clang::ValueDecl *D, const Value &Address);
  size_t shadowed() const { return Shadowed.size(); }
  void unshadow(size_t Count);
  /// Lets the reference \p D, held at \p Holder, refer to an object of unknown
  /// contents, whose address it returns.
  Value referToUnknown(const clang::ValueDecl *D, const Value &Holder);
  /// The start of an array in memory, or a function's address.
  Value regionFor(const clang::ValueDecl *D, Space Where);

  /// \p Pointer, as an lvalue whose type vouches for its alignment.
  Value dereference(const Value &Pointer, clang::QualType Pointee);

  Value load(const clang::Expr *Source, const Value &Address,
             clang::QualType T);
  void store(const clang::Expr *Source, const Value &Address, clang::QualType T,
             const Value &V);
  Value loadLeaf(const clang::Stmt *Source, const Value &Address, const Leaf &L,
                 bool AsWritten = false);
  void storeLeaf(const clang::Stmt *Source, const Value &Address, const Leaf &L,
                 const Value &V, bool AsWritten = false);
  void copy(const clang::Expr *ToSource, const Value &To,
            const clang::Expr *FromSource, const Value &From,
            llvm::ArrayRef<Leaf> Leaves);
  void writeCell(uint32_t Region, int64_t Offset, unsigned Bytes,
                 const Value &V, Mask Lanes);
  Value temporary(const Value &Holding, clang::QualType T);

  /// An unknown that depends on all of an object, which it loads. A null type
  /// stands for the whole of a thread's own object, here and in scramble().
  Value summarize(const clang::Expr *Source, const Value &Address,
                  clang::QualType T);
  /// Fills an object with unknown functions of \p Inputs.
  void scramble(const clang::Expr *Source, const Value &Address,
                clang::QualType T, const Value &Inputs);
  /// The value of \p E, of which only the inputs are known.
  Value unknownResult(const clang::Expr *E, const Value &Inputs);
  /// Gives \p D to every cell of a thread's own object.
  void doubtObject(uint32_t Region, const Doubt &D);

  /// Visits the thread's own objects that can be written through the pointers
  /// in the object of type \p T at \p Address, and through theirs.
  void forEachWritableBehind(const Value &Address, clang::QualType T,
                             llvm::function_ref<void(const Value &)> Visit);

private:
  /// Something is written through \p Pointer, which may have been lost.
  void doubtCandidates(const Value &Pointer);
  /// Null unless \p Cells are one, which holds just what \p L asks for.
  const Value *heldIn(llvm::ArrayRef<Cell> Cells, int64_t Offset,
                      const Leaf &L) const;
  Value readCell(Object &O, int64_t Offset, const Leaf &L);
  Value loadElement(const clang::Stmt *Source, Value Address, Object &O,
                    const Leaf &L);
  void storeElement(const clang::Stmt *Source, const Value &Address, Object &O,
                    const Leaf &L, const Value &V);
  void noteLocalAccess(const clang::Stmt *Source, const Value &Address,
                       const Object &Array, Operation Op, const Leaf &L);

  State &M;
  Tracer &Log;
  UnknownPolicy &Unknown;
  InstructionCounter &Issue;
  llvm::DenseMap<const void *, Value> Bindings;
  std::vector<std::pair<const void *, Value>> Shadowed;
};

} // namespace warplint

#endif
