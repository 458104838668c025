#include "Hardware/Routines.h"

#include <unordered_map>

namespace warplint {

// As test/benchmark/gpu/routines.py prints them, for CUDA 13.0 on an H100.
// clang-format off
static constexpr Routine All[] = {
    {routine::Divide32, 22, 0, 3},
    {routine::DivideAgain32, 12, 0, 0},
    {routine::DivideByConstant32, 3, 0, 0},
    {routine::Divide64, 23, 0, 3},
    {routine::DivideAgain64, 23, 0, 3},
    {routine::DivideByConstant64, 15, 0, 0},
    {routine::DivideFloat, 8, 0, 2},
    {routine::DivideDouble, 16, 8, 1},
    {"expf", 8, 0, 1}, {"exp", 45, 15, 0}, {"exp2f", 4, 0, 1},
    {"exp2", 44, 16, 0}, {"exp10f", 8, 0, 1}, {"exp10", 51, 17, 0},
    {"expm1f", 27, 0, 2}, {"expm1", 61, 19, 0}, {"logf", 24, 0, 0},
    {"log", 80, 30, 1}, {"log2f", 26, 0, 0}, {"log2", 86, 32, 1},
    {"log10f", 25, 0, 0}, {"log10", 86, 32, 1}, {"log1pf", 24, 0, 0},
    {"log1p", 61, 24, 1}, {"powf", 78, 0, 4}, {"pow", 196, 87, 1},
    {"sqrtf", 8, 0, 1}, {"sqrt", 16, 8, 1}, {"rsqrtf", 4, 0, 1},
    {"rsqrt", 12, 5, 1}, {"cbrtf", 14, 0, 2}, {"cbrt", 40, 13, 6},
    {"hypotf", 23, 0, 1}, {"hypot", 42, 15, 1}, {"sinf", 24, 0, 1},
    {"sin", 41, 16, 2}, {"cosf", 25, 0, 1}, {"cos", 42, 16, 2},
    {"tanf", 22, 0, 2}, {"tan", 73, 24, 2}, {"sinpif", 23, 0, 3},
    {"sinpi", 36, 15, 3}, {"cospif", 23, 0, 2}, {"cospi", 39, 14, 2},
    {"sincosf", 29, 0, 1}, {"sincos", 74, 21, 2}, {"sincospif", 29, 0, 3},
    {"sincospi", 74, 22, 3}, {"asinf", 23, 0, 1}, {"asin", 55, 20, 0},
    {"acosf", 24, 0, 1}, {"acos", 60, 22, 0}, {"atanf", 17, 0, 1},
    {"atan", 70, 24, 0}, {"atan2f", 37, 0, 2}, {"atan2", 106, 39, 1},
    {"sinhf", 23, 0, 3}, {"sinh", 30, 9, 0}, {"coshf", 14, 0, 3},
    {"cosh", 57, 21, 1}, {"tanhf", 15, 0, 2}, {"tanh", 47, 16, 2},
    {"erff", 26, 0, 1}, {"erf", 121, 42, 5}, {"erfcf", 46, 0, 4},
    {"erfc", 156, 62, 2}, {"erfinvf", 15, 0, 1}, {"erfinv", 132, 49, 1},
    {"normcdff", 61, 0, 4}, {"normcdf", 176, 73, 2}, {"lgammaf", 24, 0, 0},
    {"lgamma", 89, 24, 0}, {"tgammaf", 57, 0, 3}, {"tgamma", 93, 32, 1},
    {"fmodf", 25, 0, 2}, {"fmod", 102, 5, 0}, {"floorf", 1, 0, 1},
    {"floor", 1, 0, 1}, {"ceilf", 1, 0, 1}, {"ceil", 1, 0, 1},
    {"roundf", 4, 0, 1}, {"round", 5, 1, 1}, {"rintf", 1, 0, 1},
    {"rint", 1, 0, 1}, {"truncf", 1, 0, 1}, {"trunc", 1, 0, 1},
    {"copysignf", 1, 0, 0}, {"copysign", 1, 0, 0}, {"fminf", 1, 0, 0},
    {"fmin", 7, 1, 0}, {"fmaxf", 1, 0, 0}, {"fmax", 7, 1, 0},
    {"__expf", 5, 0, 1}, {"__exp10f", 5, 0, 1}, {"__logf", 5, 0, 1},
    {"__log2f", 4, 0, 1}, {"__log10f", 5, 0, 1}, {"__powf", 7, 0, 2},
    {"__sinf", 2, 0, 1}, {"__cosf", 2, 0, 1}, {"__tanf", 6, 0, 3},
    {"__sincosf", 4, 0, 2}, {"__fdividef", 5, 0, 1}, {"__frcp_rn", 8, 0, 1},
    {"__fsqrt_rn", 8, 0, 1}, {"__frsqrt_rn", 20, 0, 2},
    {"__saturatef", 1, 0, 0}, {"curand", 11, 0, 0},
    {"curand_uniform", 13, 0, 0}, {"curand_normal", 37, 0, 2},
    {"curand_uniform_double", 24, 1, 1}, {"curand_normal_double", 116, 32, 4},
};
// clang-format on

const Routine *routineNamed(std::string_view Name) {
  static const auto ByName = [] {
    std::unordered_map<std::string_view, const Routine *> Table;
    for (const Routine &R : All)
      Table.emplace(R.Name, &R);
    return Table;
  }();
  auto Found = ByName.find(Name);
  return Found == ByName.end() ? nullptr : Found->second;
}

} // namespace warplint
