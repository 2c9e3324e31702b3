#include "engine/frontend/toolchain/drivers.hpp"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <map>

#include "engine/frontend/toolchain/diagnostics.hpp"
#include "engine/support/error.hpp"
#include "engine/support/process.hpp"

namespace cyclecast::toolchain {
namespace fs = std::filesystem;
namespace {

// As in aarch64-linux-gnu-gcc-12.
struct ProgramName {
  std::string triple, base, version;  // With their dashes.

  explicit ProgramName(const std::string& program) : base(fs::path(program).filename()) {
    constexpr const char* pattern =
        "^((x86_64|aarch64|arm|i.86|powerpc|riscv)[-a-z0-9_.]*-)?([a-zA-Z+]+[0-9]*|flang-new)(-[0-9.]+)?$";
    const std::string name = base;
    llvm::SmallVector<llvm::StringRef> parts;
    if (llvm::Regex(pattern).match(name, &parts)) {
      triple = parts[1];
      base = parts[3];
      version = parts[4];
    }
  }
  [[nodiscard]] bool is(const char* pattern) const { return Flag{base}.is(pattern); }
  [[nodiscard]] bool is_for(const Target& target) const {
    return triple.empty() ? target.isa == host_isa : triple.starts_with(target.triple().substr(0, 6));
  }
};

constexpr const char* mpi_wrappers = R"(mpi(cc|CC|cxx|c\+\+|f77|f90|fort|icx|icpx)(\.openmpi|\.mpich)?)";
constexpr const char* well_known =
    R"(gcc|g\+\+|gfortran|cc|c\+\+|f95|(amd|arm)?(clang|clang\+\+|flang)|flang-new|icx|icpx)";

std::string cross_compiler(const std::string& wanted, const Target& target) {
  static const std::map<std::string, std::string> gnu_names{
      {"cc", "gcc"}, {"c++", "g++"}, {"f95", "gfortran"}};
  const ProgramName name(wanted);
  const std::string program = (target.isa == host_isa ? "" : target.triple() + "-") +
                              (gnu_names.contains(name.base) ? gnu_names.at(name.base) : name.base) +
                              name.version;
  if (find_program(program)) return program;
  throw InputError(
      Phrase::of("<compiler {0}>: this machine needs the cross compiler {1}; install it, or use clang",
                 wanted, program));
}

// Open MPI's and MPICH's wrappers both print their command for -show. The IR needs its include paths too.
std::optional<Driver> behind_mpi_wrapper(const std::string& wrapper, Language language,
                                         const Target& target) {
  const Outcome shown = run({{wrapper, "-show"}});
  const Words words = command_words(shown.output);
  if (!shown.succeeded() || words.empty() || ProgramName(words.front()).is(mpi_wrappers)) return std::nullopt;
  Driver driver = wanted_driver(words.front(), language, target);
  driver.flags = flags_in({words.begin() + 1, words.end()});
  return driver;
}

// The programs to try for a recorded compiler, the nearest to it first.
Words candidates_for(const RecordedCommand& recorded) {
  if (needs_stand_in(recorded.compiler)) return {};
  const fs::path given = recorded.compiler;
  Words candidates;
  if (recorded.named) candidates.push_back(given.has_parent_path() ? recorded.folder / given : given);
  if (const ProgramName name(given); name.is(well_known) || name.is(mpi_wrappers))
    append(candidates, {given.filename(), name.base + name.version, name.base});
  return candidates;
}

// Empty if it is not installed, or its cross compiler is not.
std::optional<Driver> installed_driver(const std::string& program, Language language, const Target& target) {
  try {
    return wanted_driver(program, language, target);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

std::string llvm_compiler(Language language) {
  const std::string name = language == Language::fortran ? "flang"
                           : language == Language::cxx   ? "clang++"
                                                         : "clang";
  if (find_program(name + "-22")) return name + "-22";
  if (const auto beside = find_program(CYCLECAST_LLVM_TOOLS "/" + name)) return beside->string();
  throw InputError(fmt::format("{0}-22 was not found, and reading this source needs it; install {1}-22", name,
                               language == Language::fortran ? "flang" : "clang"));
}

Driver wanted_driver(const std::string& wanted, Language language, const Target& target) {
  const std::string name = fs::path(wanted).filename().string();
  const bool from_llvm = mentions(name, "clang") || mentions(name, "flang");
  const bool other_language = from_llvm && mentions(name, "flang") != (language == Language::fortran);
  const bool unversioned = (name == "clang" || name == "clang++" || name == "flang") && !find_program(wanted);
  if (wanted.empty() || other_language || unversioned) return {llvm_compiler(language)};
  if (!find_program(wanted))
    throw InputError(
        Phrase::of("<compiler {0}>: program not found; install it or give its full path", wanted));
  if (from_llvm) return {wanted};
  if (ProgramName(name).is(mpi_wrappers)) {
    if (auto driver = behind_mpi_wrapper(wanted, language, target)) return std::move(*driver);
  }
  const bool is_gcc = mentions(name, "gcc") || mentions(name, "g++") || mentions(name, "gfortran") ||
                      mentions(run({{wanted, "--version"}}).output, "Free Software Foundation");
  return {is_gcc && !ProgramName(name).is_for(target) ? cross_compiler(wanted, target) : wanted, is_gcc};
}

Driver recorded_driver(const RecordedCommand& recorded, Language language, const Target& target,
                       Diagnostics& assumptions) {
  Driver driver{llvm_compiler(language)};
  std::string chosen = driver.program;
  for (const std::string& candidate : candidates_for(recorded)) {
    const auto installed = installed_driver(candidate, language, target);
    if (!installed) continue;
    driver = *installed;
    chosen = ProgramName(candidate).is(mpi_wrappers) ? candidate : driver.program;
    break;
  }
  const fs::path given = recorded.compiler;
  const auto meant = find_program(given.has_parent_path() ? recorded.folder / given : given);
  if (std::error_code ignored; !meant || !fs::equivalent(*meant, find_program(chosen).value_or(""), ignored))
    assumptions.push_back(says::other_compiler({}, recorded.compiler, driver.program));
  return driver;
}

bool is_intel(const std::string& compiler) {
  return ProgramName(compiler).is("(mpi)?(icc|icpc|icx|icpx|ifort|ifx)");
}

bool needs_stand_in(const std::string& compiler) {
  return ProgramName(compiler).is(
      R"((mpi)?(icc|icpc|ifort|ifx)|nv(cc|c|c\+\+|fortran)|pg(cc|c\+\+|f77|f90|fortran)|xl[cCf].*|cray.*|ftn|nagfor|fcc|FCC|frt)");
}

}  // namespace cyclecast::toolchain
