#include "checks/Rewrites/DivisorTypes.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {

// $T is the type and $U its unsigned form, which have $N bits. $1 and $2 have
// twice as many, and $H gives the upper half of a product.
static constexpr StringRef SignedDivisorMembers = R"(
  $T value, factor, sign;
  int shift = 0;
  @($T d) : value(d), sign(d < 0 ? -1 : 1) {
    $U size = ($U)d * sign;
    while (size > $2 << shift) ++shift;
    factor = size ? ($T)(($1 << ($N + shift)) / size + 1) : 0;
  }
  friend __device__ $T operator/($T n, @ d) {
    $T high = $H(n, d.factor) + ($U)n;
    return (($U)(high >> d.shift) + (n < 0)) * d.sign;
  }
)";
static constexpr StringRef UnsignedDivisorMembers = R"(
  $T value, factor;
  int first, shift = 0;
  @($T d) : value(d), first(d > 1) {
    while (d > $2 << shift) ++shift;
    factor = d ? ($T)(((($1 << (first + shift)) - d) << $N) / d + 1) : 0;
  }
  friend __device__ $T operator/($T n, @ d) {
    $T high = $H(n, d.factor);
    return (high + ((n - high) >> d.first)) >> d.shift;
  }
)";

Helper divisorType(QualType T, const ASTContext &AST) {
  auto Spelled = [&](QualType Own) {
    std::string Text = Own.getAsString(AST.getPrintingPolicy());
    return Text == "unsigned int" ? "unsigned" : Text;
  };
  bool IsSigned = T->isSignedIntegerType();
  unsigned Bits = AST.getTypeSize(T);
  bool IsWide = Bits > AST.getTypeSize(AST.IntTy);
  Helper Made{
      .Definition =
          "// Divides by a multiplication and a shift, which the launch "
          "prepares.\nstruct @ {" +
          (IsSigned ? SignedDivisorMembers : UnsignedDivisorMembers).str() +
          "  friend __device__ $T operator%($T n, @ d) { return n - n / d * "
          "d.value; }\n};\n\n"};
  std::pair<StringRef, std::string> Words[] = {
      {"$T", Spelled(T)},
      {"$U", Spelled(IsSigned ? AST.getCorrespondingUnsignedType(T) : T)},
      {"$N", std::to_string(Bits)},
      {"$1", IsWide ? "(unsigned __int128)1" : "1ull"},
      {"$2", IsWide ? "(unsigned __int128)2" : "2ull"},
      {"$H",
       std::string(IsSigned ? "__mul" : "__umul") + (IsWide ? "64hi" : "hi")}};
  for (const auto &[Mark, Text] : Words)
    Made.Definition = llvm::join(llvm::split(Made.Definition, Mark), Text);
  // As in UnsignedLongDivisor.
  for (StringRef Word : llvm::split(Words[0].second, ' '))
    Made.Name += llvm::toUpper(Word.front()) + Word.drop_front().str();
  Made.Name += "Divisor";
  return Made;
}

} // namespace warplint
