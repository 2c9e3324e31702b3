#include "engine/frontend/toolchain/recorded_flags.hpp"

#include <algorithm>
#include <map>

#include "engine/frontend/toolchain/diagnostics.hpp"
#include "engine/frontend/toolchain/drivers.hpp"
#include "engine/support/error.hpp"

namespace cyclecast::toolchain {
namespace fs = std::filesystem;
namespace {

// Inputs, outputs, messages, debug information and linking: the instructions do not depend on them.
constexpr const char* without_effect =
    "[^-].*|-(c|S|E|o.*|x|v|w|pipe|M.*|W|W[^ap].*|W[ap][^,].*|Wp,-M.*|g.*|pedantic.*|l.*|L.*|Xlinker|dump.*|"
    "target|arch|isysroot|"
    "traceback|warn|diag-.*|qopt-report.*)|--(target=.*|serialize-diagnostics)|--?save-temps.*|"
    "-f(no-)?(diagnostics|color|message-length|max-errors|error-limit|module|deps|dump|opt-info|save-opt|"
    "time-|"
    "debug|file-prefix|macro-prefix|pch-|syntax-only|preprocessed).*|-R.*";

// The object must hold plain 64-bit machine code, and load without a tool's run-time library.
constexpr const char* never_passed =
    "-(m16|m32|mx32|p|pg|include-pch|emit-llvm|f(no-)?(lto|fat-lto|whole-program|sanitize|profile-(arcs|"
    "generate|instr-generate)|"
    "test-coverage|coverage|instrument-functions).*)|--coverage";

// No value here can be a path, since it has no slash, or a response file, since it has no @.
constexpr const char* harmless_shape = "[-A-Za-z0-9_+=.,:]*";
constexpr const char* harmless_names =
    "-(O.*|std=.*|stdlib=.*|ansi|pthread|cpp|nocpp|nostdinc.*|m.*|-param=.*)|"
    "-f(no-)?(openmp|openmp-simd|openmp=lib[gi]?omp5?|openmp-version=.*|pic|PIC|pie|PIE|plt|common|"
    "visibility.*|"
    "semantic-interposition|.*-sections|exceptions|rtti|.*unwind-tables|threadsafe-statics|coroutines|char8_"
    "t|permissive|"
    "ms-extensions|gnu89-inline|builtin.*|freestanding|.*omit-.*frame-pointer|stack-(protector.*|clash-"
    "protection|arrays)|"
    "cf-protection.*|strict-.*|wrapv|trapv|delete-null-pointer-checks|(un)?signed-(char|zeros)|short-.*|pack-"
    ".*|"
    ".*-math|math-errno|finite-.*|unsafe-.*|honor-.*|approx-func|fp-(contract|model|exception-behavior)=.*|"
    "denormal-fp-math=.*|excess-precision=.*|float-store|cx-.*|complex-arithmetic=.*|signaling-nans|protect-"
    "parens|"
    "single-precision-constant|veclib=.*|(slp-)?vectorize|(vect|simd)-cost-model=.*|tree-.*|loop-.*|ipa-.*|"
    "graphite.*|unroll-.*|peel-loops|split-(loops|paths)|unswitch-loops|prefetch-loop-arrays|predictive-"
    "commoning|"
    "variable-expansion-in-unroller|version-loops-.*|inline.*|align-.*|schedule-.*|gcse.*|ivopts|if-"
    "conversion2?|"
    "rename-registers|expensive-optimizations|optimize-sibling-calls|jump-tables|tracer|web|"
    "(free|fixed)-(form|line-length.*)|default-.*|real-.*|integer-.*|implicit-none|backslash|d-lines-as-.*|"
    "automatic|recursive|underscoring|realloc-lhs|repack-arrays|frontend-.*|max-stack-var-size=.*|check=.*|"
    "bounds-check|range-check|backtrace|allow-.*|cray-pointer|dollar-ok|convert=.*|init-.*|pe-trap=.*)";
constexpr const char* harmless_for_llvm =
    "--?(force-vector-(width|interleave)|force-target-max-.*|unroll-.*|inline-threshold|vectorize-.*|slp-"
    "threshold|"
    "enable-(epilogue-vectorization|loopinterchange|unroll-and-jam|loop-distribute)|scalable-vectorization)(="
    ".*)?";

bool is_harmless(const Flag& flag) {
  if (flag.names_headers()) return !flag.operand.empty();
  if (flag.is_for_preprocessor()) return Flag{flag.operand}.is("[A-Za-z_].*");
  if (!Flag{flag.name + flag.operand}.is(harmless_shape)) return false;
  if (flag.name == "-mllvm") return Flag{flag.operand}.is(harmless_for_llvm);
  if (flag.name == "--param") return Flag{flag.operand}.is("[a-z].*");
  return flag.is(harmless_names) &&
         !flag.is("-m(llvm|mlir|odule).*|-f(no-)?(dump|profile|plugin|pass|proc|crash).*");
}

// Intel's, NVIDIA's and Apple's spellings.
Flags translated(const Flag& flag) {
  static const std::map<std::string, std::string> spellings{
      {"-qopenmp", "-fopenmp"},
      {"-fiopenmp", "-fopenmp"},
      {"-openmp", "-fopenmp"},
      {"-mp", "-fopenmp"},
      {"-Xpreprocessor -fopenmp", "-fopenmp"},
      {"-Xclang -fopenmp", "-fopenmp"},
      {"-qopenmp-simd", "-fopenmp-simd"},
      {"-r8", "-fdefault-real-8 -fdefault-double-8"},
      {"-autodouble", "-fdefault-real-8 -fdefault-double-8"},
      {"-real-size 64", "-fdefault-real-8 -fdefault-double-8"},
      {"-i8", "-fdefault-integer-8"},
      {"-integer-size 64", "-fdefault-integer-8"},
      {"-r4", ""},
      {"-i4", ""},
      {"-real-size 32", ""},
      {"-integer-size 32", ""},
      {"-double-size 64", ""},
      {"-fpp", "-cpp"},
      {"-Mpreprocess", "-cpp"},
      {"-x f95-cpp-input", "-cpp"},
      {"-x f77-cpp-input", "-cpp"},
      {"-free", "-ffree-form"},
      {"-FR", "-ffree-form"},
      {"-fixed", "-ffixed-form"},
      {"-FI", "-ffixed-form"},
      {"-132", "-ffixed-line-length-132"},
      {"-extend-source", "-ffixed-line-length-132"},
      {"-xHost", "-march=native"},
      {"-xHOST", "-march=native"},
      {"-xhost", "-march=native"},
      {"-xSSE4.2", "-march=nehalem"},
      {"-xAVX", "-march=sandybridge"},
      {"-xCORE-AVX2", "-march=haswell"},
      {"-xCORE-AVX512", "-march=skylake-avx512"},
      {"-xCOMMON-AVX512", "-march=skylake-avx512 -mprefer-vector-width=512"},
      {"-qopt-zmm-usage=high", "-mprefer-vector-width=512"},
      {"-no-vec", "-fno-tree-vectorize"},
      {"-fast", "-O3 -ffast-math -march=native"},
      {"-Xclang -fno-pch-timestamp", ""}};
  if (const auto known = spellings.find(text_of({flag})); known != spellings.end())
    return flags_in(command_words(known->second));
  if (flag.is("-(r16|i2|(real|integer|double)-size)")) {
    throw InputError(
        Phrase::of("{0}: no compiler that can be used here has this flag of the build; declare the kinds, "
                   "or pass <compile-commands none>",
                   text_of({flag})));
  }
  if (flag.is("-fp-model.*")) return {{mentions(text_of({flag}), "fast") ? "-ffast-math" : "-fno-fast-math"}};
  if (flag.is("-J|-module|-module-dir")) return {{"-I", flag.operand}};
  if (flag.is("-Wp,-[DU].*")) return flags_in(split(flag.name.substr(4), ','));
  return {flag};
}

// CMake hands clang a precompiled header as -Xclang -include-pch -Xclang FILE -Xclang -include -Xclang
// HEADER.
Flags with_plain_includes(const Flags& flags) {
  Flags plain;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const bool wrapped =
        flags[i].name == "-Xclang" && flags[i].operand.starts_with("-include") && i + 1 < flags.size();
    plain.push_back(wrapped ? Flag{flags[i].operand, flags[i + 1].operand} : flags[i]);
    if (wrapped) ++i;
  }
  return plain;
}

// A precompiled header suits only the flags that made it, so its text is read again.
void replace_precompiled_headers(Flags& flags, const fs::path& folder) {
  const bool has_header = std::ranges::count(flags, "-include", &Flag::name) > 0;
  if (has_header) std::erase_if(flags, [](const Flag& flag) { return flag.name == "-include-pch"; });
  for (Flag& flag : flags) {
    if (flag.name != "-include-pch") continue;
    for (const char* ending : {"", ".h", ".hpp"}) {
      const fs::path header = (folder / flag.operand).replace_extension().concat(ending);
      if (std::error_code ignored; fs::is_regular_file(header, ignored)) flag = {"-include", header};
    }
  }
}

Flag with_absolute_path(Flag flag, const fs::path& folder) {
  std::error_code ignored;
  // A header that is not in the working folder is sought along the include path.
  const bool is_header = flag.name == "-include" || flag.name == "-imacros";
  if (is_header && !fs::exists(folder / flag.operand, ignored) && Flag{flag.operand}.is("[A-Za-z0-9_].*"))
    return flag;
  if (flag.names_headers() || flag.is("--sysroot|-B|-fintrinsic-modules-path")) {
    flag.operand = folder / flag.operand;
  } else if (const auto value = flag.name.find('=') + 1;
             value > 0 && !is_harmless(flag) && fs::exists(folder / flag.name.substr(value), ignored)) {
    flag.name = flag.name.substr(0, value) + (folder / flag.name.substr(value)).string();
  }
  return flag;
}

}  // namespace

Flags code_flags(const RecordedCommand& recorded, Diagnostics& assumptions) {
  // Intel's compilers optimise and reorder arithmetic unless they are told otherwise.
  Flags flags = is_intel(recorded.compiler) ? Flags{{"-O2"}, {"-ffast-math"}} : Flags{};
  for (const Flag& flag : with_plain_includes(without_openacc(flags_in(recorded.arguments))))
    append(flags, translated(flag));
  replace_precompiled_headers(flags, recorded.folder);

  Flags kept, untrusted, left_out;
  for (const Flag& flag : flags) {
    if (flag.name.empty() || flag.is(without_effect)) continue;
    const Flag placed = with_absolute_path(flag, recorded.folder);
    // Another vendor's flag may mean something else to the compiler that stands in.
    if (flag.is(never_passed) || (!is_harmless(placed) && needs_stand_in(recorded.compiler))) {
      left_out.push_back(flag);
    } else if (is_harmless(placed) || recorded.named) {
      kept.push_back(placed);
    } else {
      untrusted.push_back(flag);
    }
  }
  if (!left_out.empty()) assumptions.push_back(says::flags_left_out({}, text_of(left_out)));
  if (!untrusted.empty())
    assumptions.push_back(says::untrusted_flags({}, text_of(untrusted), recorded.database.string()));
  return kept;
}

}  // namespace cyclecast::toolchain
