#include "validation/wrapping/probed_object.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/frontend/source/own_code.hpp"
#include "engine/frontend/toolchain/drivers.hpp"
#include "engine/frontend/toolchain/modules.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/process.hpp"
#include "engine/support/text.hpp"
#include "validation/wrapping/instrument.hpp"

namespace cyclecast::wrapping {
namespace fs = std::filesystem;
using toolchain::append, toolchain::Flag, toolchain::Flags, toolchain::Words;
namespace {

// gfortran's module files and flang's have the same names, so flang's lie in a folder of this name among
// them.
constexpr const char* module_subfolder = ".cyclecast-modules";

// Those that change how code behaves or links, but not what the front end sees.
constexpr const char* c_behaviour =
    "-f(no-)?(wrapv|strict-aliasing|strict-overflow|common|math-errno|finite-math-only|builtin|"
    "delete-null-pointer-checks|threadsafe-statics|visibility-inlines-hidden)|-f(visibility|fp-contract)=.*";
constexpr const char* fortran_behaviour = "-f(convert|fp-contract)=.*";

Flags matching(const Flags& flags, const char* pattern) {
  Flags kept;
  std::ranges::copy_if(flags, std::back_inserter(kept), [&](const Flag& flag) { return flag.is(pattern); });
  return kept;
}

using Hashes = std::map<std::string, std::string>;

class ProbedCompilation {
 public:
  ProbedCompilation(const BuildStep& step, const StepSource& source, fs::path scratch)
      : step_(step),
        source_(source),
        scratch_(std::move(scratch)),
        reader_(toolchain::llvm_compiler(source.language)),
        driver_(toolchain::wanted_driver(step.compiler, source.language, {.isa = toolchain::host_isa})),
        flags_(step.code_flags()) {
    append(flags_, BuildStep{.flags = driver_.flags}.code_flags());
  }

  fs::path object() {
    IrFiles files{scratch_ / "serial.bc", scratch_ / "serial.bc", scratch_ / "probed.bc"};
    const bool openmp = step_.uses_openmp();
    if (is_fortran()) provide_mpi();
    write_ir(files.serial, openmp ? Words{"-D_OPENMP=201511"} : Words{});
    if (openmp) write_ir(files.runnable = scratch_ / "openmp.bc", {"-fopenmp"});
    if (is_fortran()) keep_modules();
    instrument(files, note(), step_.has("-g([^0].*)?"));

    const fs::path result = scratch_ / "probed.o";
    execute({toolchain::llvm_compiler(Language::c), "-O2", "-fPIC", "-w", "-c", files.probed, "-o", result});
    return result;
  }

 private:
  [[nodiscard]] bool is_fortran() const { return source_.language == Language::fortran; }

  [[nodiscard]] Note note() const {
    Flags flags = flags_;
    if (is_fortran()) flags.push_back({"-I", fs::current_path()});
    const fs::path program = driver_.program;
    return {fs::absolute(source_.file).lexically_normal(),
            fs::current_path(),
            program.has_parent_path() ? fs::absolute(program) : program,
            toolchain::words_of(flags),
            source_hash(read_text(source_.file)),
            is_fortran() ? Hashes() : headers()};
  }

  [[nodiscard]] fs::path dependency_file() const { return scratch_ / "headers.d"; }

  [[nodiscard]] Hashes headers() const {
    Hashes hashes;
    for (const std::string& word : toolchain::command_words(read_text(dependency_file()))) {
      const fs::path file = (fs::current_path() / trimmed(word)).lexically_normal();
      if (fs::is_regular_file(file) && !file.string().starts_with("/usr/") &&
          !fs::equivalent(file, source_.file))
        hashes[file] = source_hash(read_text(file));
    }
    return hashes;
  }

  // flang runs in the scratch folder, as it would take gfortran's module files in the working one for its
  // own.
  void execute(const Words& arguments) const {
    constexpr Seconds an_hour{3600};
    const Outcome outcome = run({arguments, {"LC_ALL=C"}, is_fortran() ? scratch_ : "", an_hour});
    if (outcome.succeeded()) return;
    const Words lines = split(outcome.errors, '\n');
    auto first = std::ranges::find_if(lines, [](const auto& line) { return mentions(line, ": error:"); });
    throw InputError(fmt::format("{} could not compile it: {}", arguments.front(),
                                 first != lines.end() ? *first : std::string(trimmed(outcome.errors))));
  }

  [[nodiscard]] fs::path mpi_folder() const { return scratch_ / "mpi"; }

  void provide_mpi() const {
    std::vector<fs::path> folders;
    for (const Flag& flag : matching(flags_, "-I")) folders.emplace_back(flag.operand);
    const auto module = write_mpi_module(folders, mpi_folder());
    if (!module || !uses_module(source_.file, "mpi")) return;
    Words command{reader_, "-fsyntax-only", "-w", *module};
    append(command, toolchain::words_of(matching(flags_, "-I")));
    execute(command);
  }

  [[nodiscard]] Words fortran_flags() const {
    Words words{"-I" + mpi_folder().string(), "-I" + (fs::current_path() / module_subfolder).string()};
    Flags rest = toolchain::meaning_flags(flags_, source_.language);
    for (Flag& flag : rest) {
      if (flag.name == "-J") flag.name = "-I";
      if (flag.name == "-I") words.push_back("-I" + (fs::path(flag.operand) / module_subfolder).string());
    }
    words.push_back("-I" + (fs::absolute(source_.file).parent_path() / module_subfolder).string());
    append(rest, matching(flags_, fortran_behaviour));
    append(words, toolchain::words_of(rest));
    append(words, {"-I" + fs::current_path().string(), "-fno-version-loops-for-stride", "-mllvm",
                   "-opt-bisect-limit=0", fs::absolute(source_.file)});
    return words;
  }

  [[nodiscard]] Words c_flags() const {
    Words words = toolchain::words_of(toolchain::meaning_flags(flags_, source_.language));
    if (driver_.is_gcc) {
      append(words, {"-Wno-implicit-function-declaration", "-Wno-implicit-int", "-Wno-int-conversion",
                     "-Wno-incompatible-pointer-types", "-Wno-return-mismatch", "-Wno-c++11-narrowing"});
    }
    append(words, toolchain::words_of(matching(flags_, c_behaviour)));
    append(words, {"-MMD", "-MF", dependency_file(), "-fstandalone-debug", "-Xclang", "-disable-llvm-passes",
                   "-Xclang", "-disable-lifetime-markers", "-x",
                   source_.language == Language::c ? "c" : "c++", source_.file});
    return words;
  }

  // With the flags that the front end gives, so that both see the same names and places.
  void write_ir(const fs::path& output, const Words& extra_flags) const {
    Words command{reader_, "-O3", "-g", "-w", "-fPIC", "-emit-llvm", "-c", "-o", output};
    append(command, extra_flags);
    append(command, is_fortran() ? fortran_flags() : c_flags());
    execute(command);
  }

  void keep_modules() const {
    const auto given = std::ranges::find(flags_, "-J", &Flag::name);
    const fs::path folder =
        (given == flags_.end() ? fs::current_path() : fs::path(given->operand)) / module_subfolder;
    for (const auto& entry : fs::directory_iterator(scratch_)) {
      if (entry.path().extension() != ".mod") continue;
      fs::create_directories(folder);
      fs::copy(entry.path(), folder, fs::copy_options::overwrite_existing);
    }
  }

  const BuildStep& step_;
  const StepSource& source_;
  fs::path scratch_;
  std::string reader_;
  toolchain::Driver driver_;
  Flags flags_;
};

}  // namespace

fs::path probed_object(const BuildStep& step, const StepSource& source, const fs::path& scratch) {
  return ProbedCompilation(step, source, scratch).object();
}

}  // namespace cyclecast::wrapping
