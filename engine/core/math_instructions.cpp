#include "engine/core/math_instructions.hpp"

namespace cyclecast {

// Measured by benchmarks/library_calls: glibc 2.36 on x86-64 with AVX2, on arguments from 0.1 to 2.5.
const std::map<std::string, double, std::less<>>& math_instructions() {
  static const std::map<std::string, double, std::less<>> counts{
      {"acos", 70},      {"acosf", 53},      {"asin", 64},      {"asinf", 44},     {"asinh", 98},
      {"asinhf", 98},    {"atan", 66},       {"atan2", 147},    {"atan2f", 128},   {"atan_128", 75},
      {"atan_256", 55},  {"atanf", 59},      {"atanf_128", 44}, {"atanf_256", 28}, {"atanh", 102},
      {"atanhf", 106},   {"cbrt", 133},      {"cbrt_128", 81},  {"cbrt_256", 84},  {"cbrtf", 123},
      {"cbrtf_128", 95}, {"cbrtf_256", 109}, {"cos", 78},       {"cos_128", 57},   {"cos_256", 38},
      {"cosf", 30},      {"cosf_128", 50},   {"cosf_256", 34},  {"cosh", 67},      {"coshf", 62},
      {"erf", 120},      {"erf_128", 63},    {"erf_256", 56},   {"erfc", 121},     {"erfcf", 104},
      {"erff", 102},     {"erff_128", 48},   {"erff_256", 53},  {"exp", 52},       {"exp10", 124},
      {"exp10f", 34},    {"exp2", 42},       {"exp2f", 28},     {"exp_128", 52},   {"exp_256", 39},
      {"expf", 30},      {"expf_128", 44},   {"expf_256", 32},  {"expm1", 73},     {"expm1f", 78},
      {"fmax", 6},       {"fmaxf", 6},       {"fmin", 6},       {"fminf", 6},      {"fmod", 83},
      {"fmodf", 80},     {"hypot", 55},      {"hypotf", 24},    {"lgamma", 115},   {"lgammaf", 104},
      {"log", 52},       {"log10", 89},      {"log10f", 73},    {"log1p", 71},     {"log1pf", 75},
      {"log2", 54},      {"log2f", 34},      {"log_128", 65},   {"log_256", 45},   {"logf", 35},
      {"logf_128", 44},  {"logf_256", 33},   {"pow", 126},      {"pow_128", 179},  {"pow_256", 127},
      {"powf", 65},      {"powf_128", 178},  {"powf_256", 138}, {"round", 21},     {"roundf", 20},
      {"sin", 75},       {"sin_128", 58},    {"sin_256", 39},   {"sincos", 119},   {"sincosf", 42},
      {"sinf", 31},      {"sinf_128", 52},   {"sinf_256", 36},  {"sinh", 119},     {"sinhf", 123},
      {"tan", 90},       {"tan_128", 66},    {"tan_256", 50},   {"tanf", 95},      {"tanf_128", 63},
      {"tanf_256", 50},  {"tanh", 111},      {"tanh_128", 93},  {"tanh_256", 87},  {"tanhf", 112},
      {"tanhf_128", 65}, {"tanhf_256", 66},  {"tgamma", 298},   {"tgammaf", 256}};
  return counts;
}

}  // namespace cyclecast
