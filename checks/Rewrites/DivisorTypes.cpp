#include "checks/Rewrites/DivisorTypes.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {

static constexpr StringRef SignedMembers = R"(
  int value, factor, sign;
  int shift = 0;
  @(int d) : value(d), sign(d < 0 ? -1 : 1) {
    unsigned size = (unsigned)d * sign;
    while (size > 2ull << shift) ++shift;
    factor = size ? (int)((1ull << (32 + shift)) / size + 1) : 0;
  }
  friend __device__ int operator/(int n, @ d) {
    int high = __mulhi(n, d.factor) + (unsigned)n;
    return ((unsigned)(high >> d.shift) + (n < 0)) * d.sign;
  }
  friend __device__ int operator%(int n, @ d) { return n - n / d * d.value; }
)";
static constexpr StringRef UnsignedMembers = R"(
  unsigned value, factor;
  int first, shift = 0;
  @(unsigned d) : value(d), first(d > 1) {
    while (d > 2ull << shift) ++shift;
    factor = d ? (unsigned)((((1ull << (first + shift)) - d) << 32) / d + 1) : 0;
  }
  friend __device__ unsigned operator/(unsigned n, @ d) {
    unsigned high = __umulhi(n, d.factor);
    return (high + ((n - high) >> d.first)) >> d.shift;
  }
  friend __device__ unsigned operator%(unsigned n, @ d) { return n - n / d * d.value; }
)";
// $T is the type. nvcc's own routine divides in 32 bits where the values fit,
// and a multiplication in 64 bits is slower than that. So this takes the same
// turn.
static constexpr StringRef WideMembers = R"(
  $T value;
  unsigned factor = 0, shift = 0;
  @($T d) : value(d) {
    if (d < 1 || d >= 1u << 31) return;
    while (d > 1u << shift) ++shift;
    factor = (unsigned)((1ull << (31 + shift)) / d + 1);
  }
  __device__ bool serves(unsigned long long n) const { return factor && n < 1u << 31; }
  friend __device__ $T operator/($T n, @ d) {
    return d.serves(n) ? __umulhi(2 * n, d.factor) >> d.shift : n / d.value;
  }
  friend __device__ $T operator%($T n, @ d) {
    return d.serves(n) ? (unsigned)(n - (__umulhi(2 * n, d.factor) >> d.shift) * d.value) : n % d.value;
  }
)";

Helper divisorType(QualType T, const ASTContext &AST) {
  bool IsWide = AST.getTypeSize(T) > AST.getTypeSize(AST.IntTy);
  StringRef Members = IsWide                     ? WideMembers
                      : T->isSignedIntegerType() ? SignedMembers
                                                 : UnsignedMembers;
  std::string Type = T == AST.UnsignedIntTy
                         ? "unsigned"
                         : T.getAsString(AST.getPrintingPolicy());
  Helper Made{.Definition = "// Divides by a multiplication and a shift, which "
                            "the launch prepares.\nstruct @ {" +
                            llvm::join(llvm::split(Members, "$T"), Type) +
                            "};\n\n"};
  // As in UnsignedLongDivisor.
  for (StringRef Word : llvm::split(Type, ' '))
    Made.Name += llvm::toUpper(Word.front()) + Word.drop_front().str();
  Made.Name += "Divisor";
  return Made;
}

} // namespace warplint
