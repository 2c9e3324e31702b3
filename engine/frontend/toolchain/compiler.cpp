#include "engine/frontend/toolchain/compiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "engine/frontend/diagnostics.hpp"
#include "engine/frontend/toolchain/bare_nest.hpp"
#include "engine/frontend/toolchain/project_files.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace fs = std::filesystem;
namespace {

using Words = std::vector<std::string>;

#ifdef __aarch64__
constexpr Isa host_isa = Isa::aarch64;
#else
constexpr Isa host_isa = Isa::x86_64;
#endif

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

// The one that belongs to the LLVM we link, so that we can read its IR.
std::string llvm_compiler(Language language) {
  const std::string name = language == Language::fortran ? "flang"
                           : language == Language::cxx   ? "clang++"
                                                         : "clang";
  if (find_program(name + "-22")) return name + "-22";
  if (const auto beside = find_program(CYCLECAST_LLVM_TOOLS "/" + name)) return beside->string();
  throw InputError(fmt::format("{0}-22 was not found, and reading this source needs it; install {1}-22", name,
                               language == Language::fortran ? "flang" : "clang"));
}

Words llvm_target_flags(const Target& target) {
  Words flags{(target.isa == Isa::x86_64 ? "-march=" : "-mcpu=") + target.cpu};
  if (target.isa != host_isa) flags.push_back("--target=" + target.triple());
  return flags;
}

// The flags that decide what a source means, which clang and flang share with other compilers.
Words meaning_flags(const Words& flags, Language language) {
  Words kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const std::string flag = flags[i].starts_with("-J") ? "-I" + flags[i].substr(2) : flags[i];
    bool wanted = starts_with_any(flag, {"-I", "-D", "-U", "--sysroot"});
    if (language == Language::fortran) {
      wanted |= starts_with_any(
          flag, {"-cpp", "-nocpp", "-ffree-form", "-ffixed-form", "-ffixed-line-length", "-fdefault-"});
    } else {
      wanted |=
          starts_with_any(flag, {"-isystem", "-iquote", "-idirafter", "-include",
                                 "-std=", "-stdlib=", "-ansi", "-mavx", "-msse", "-mfma", "-msve-vector-bits",
                                 "-fcx-limited-range", "-ffast-math", "-fms-extensions", "-Xclang"});
    }
    if (!wanted) continue;
    kept.push_back(flag);
    for (const auto* bare :
         {"-I", "-D", "-U", "--sysroot", "-isystem", "-iquote", "-idirafter", "-include", "-Xclang"}) {
      if (flag == bare && i + 1 < flags.size()) kept.push_back(flags[++i]);
    }
  }
  return kept;
}

std::vector<fs::path> include_folders(const fs::path& source, const Words& flags) {
  std::vector<fs::path> folders{source.parent_path()};
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] == "-I" && i + 1 < flags.size()) {
      folders.emplace_back(flags[++i]);
    } else if (flags[i].starts_with("-I")) {
      folders.emplace_back(flags[i].substr(2));
    }
  }
  return folders;
}

std::string keeping_text(const Words& functions, Language language) {
  std::string text;
  for (std::size_t n = 0; n < functions.size(); ++n) {
    if (functions[n].find_first_of(";{}#\"\n") != std::string::npos) {
      throw InputError("'" + functions[n] + "' is not the name of a function");
    }
    text += fmt::format("{}void *{} = (void *)&{};{}\n", language == Language::cxx ? "extern \"C\" { " : "",
                        keep_symbol(n), functions[n], language == Language::cxx ? " }" : "");
  }
  return text;
}

// From the first error on, as that is the one to mend.
std::string first_errors(const std::string& diagnostics) {
  constexpr std::size_t most_lines = 12;
  Words lines = split(trimmed(diagnostics), '\n');
  const auto first = std::ranges::find_if(lines, [](const auto& line) { return mentions(line, "error:"); });
  if (first != lines.end()) lines.erase(lines.begin(), first);
  lines.resize(std::min(lines.size(), most_lines));
  return joined(lines, "\n");
}

}  // namespace

Language language_of(const fs::path& file) {
  static const std::map<std::string, Language> endings{
      {".c", Language::c},         {".h", Language::c},         {".cc", Language::cxx},
      {".cpp", Language::cxx},     {".cxx", Language::cxx},     {".c++", Language::cxx},
      {".hpp", Language::cxx},     {".hh", Language::cxx},      {".f", Language::fortran},
      {".for", Language::fortran}, {".f90", Language::fortran}, {".f95", Language::fortran},
      {".f03", Language::fortran}, {".f08", Language::fortran}, {".s", Language::assembly},
      {".asm", Language::assembly}};
  if (file.extension() == ".C") return Language::cxx;
  const auto found = endings.find(lower_case(file.extension().string()));
  if (found == endings.end()) {
    throw InputError(file.string() +
                     ": unknown kind of file; give C (.c), C++ (.cpp), Fortran (.f90), assembly (.s) "
                     "or a workload (.toml)");
  }
  return found->second;
}

std::string keep_symbol(std::size_t n) { return fmt::format("cyclecast_kept_{}", n); }

Compiler::Compiler(const fs::path& source, const BuildOptions& options, const Target& target,
                   fs::path scratch)
    : source_(source), scratch_(std::move(scratch)), language_(language_of(source)), target_(target) {
  const std::string text = read_text(source);
  // A leading dash would read as a flag.
  input_ = source.string().starts_with('-') || source.string().starts_with('@') ? "." / source : source;
  if (const auto recorded = recorded_flags(source, options.compile_commands)) {
    user_flags_ = recorded->flags;
    assumptions_.push_back(says::recorded_flags({}, recorded->database.string()));
  }
  append(user_flags_, options.flags);
  const std::string lowered = lower_case(text);
  mentions_openmp_ = mentions(lowered, " omp ") || mentions(lowered, "$omp") || mentions(lowered, "\"omp ");
  choose_program(options.compiler);

  flags_ = {"-O3"};
  append(flags_, is_gcc_ ? gcc_target_flags() : llvm_target_flags(target));
  append(flags_, user_flags_);

  if (language_ == Language::fortran) {
    modules_ = module_sources(source, include_folders(fs::absolute(source), user_flags_));
    return;
  }
  if (const auto wrapped = language_ == Language::c ? wrap_bare_nest(text, source.string()) : std::nullopt) {
    input_ = scratch_ / "nest.c";
    write_atomically(input_, *wrapped);
  } else if (!options.keep.empty()) {
    input_flags_ = {"-include", fs::absolute(source).string()};
    input_ = scratch_ / "keep.txt";
    write_atomically(input_, keeping_text(options.keep, language_));
  }
  append(input_flags_, {"-x", language_ == Language::c ? "c" : "c++"});
}

void Compiler::choose_program(const std::string& wanted) {
  const std::string name = fs::path(wanted).filename().string();
  const bool from_llvm = mentions(name, "clang") || mentions(name, "flang");
  const bool other_language = from_llvm && mentions(name, "flang") != (language_ == Language::fortran);
  const bool unversioned = (name == "clang" || name == "clang++" || name == "flang") && !find_program(wanted);
  if (wanted.empty() || other_language || unversioned) {
    program_ = llvm_compiler(language_);
    return;
  }
  program_ = wanted;
  if (!find_program(wanted)) {
    throw InputError(
        Phrase::of("<compiler {0}>: program not found; install it or give its full path", wanted));
  }
  is_gcc_ = !from_llvm && (mentions(name, "gcc") || mentions(name, "g++") || mentions(name, "gfortran") ||
                           mentions(run({{wanted, "--version"}}).output, "Free Software Foundation"));
  if (!is_gcc_ || target_.isa == host_isa || mentions(name, target_.triple().substr(0, 6))) return;
  program_ = target_.triple() + "-" + name;
  if (!find_program(program_)) {
    throw InputError(
        Phrase::of("<compiler {0}>: this machine needs the cross compiler {1}; install it, or use clang",
                   wanted, program_));
  }
}

Words Compiler::gcc_target_flags() {
  const bool x86 = target_.isa == Isa::x86_64;
  const std::string cpu = target_.gcc_cpu.empty() ? target_.cpu : target_.gcc_cpu;
  const std::string exact = (x86 ? "-march=" : "-mcpu=") + cpu;
  if (run({{program_, exact, "-E", "-x", "c", "/dev/null"}}).succeeded()) return {exact};
  const std::string level = !x86                        ? "-march=armv8.5-a+sve"
                            : target_.vector_bits > 256 ? "-march=x86-64-v4"
                                                        : "-march=x86-64-v3";
  assumptions_.push_back(says::generic_cpu({}, program_, cpu, level));
  return {level};
}

bool Compiler::uses_openmp() const {
  return std::ranges::any_of(user_flags_, [](const auto& flag) {
    return flag == "-fopenmp" || flag == "-qopenmp" || flag.starts_with("-fopenmp=");
  });
}

void Compiler::report_failure(const std::string& program, const Outcome& outcome) const {
  const std::string start = source_.string() + ": " + program;
  if (outcome.timed_out)
    throw InputError(start + " did not finish in time; try it by hand, or split the file");
  if (outcome.signal != 0) {
    throw InputError(fmt::format("{} crashed ({}); try other flags or another compiler", start,
                                 strsignal(outcome.signal)));
  }
  Phrase cure = Phrase::of("mend the source, or give its include paths and macros after <flags>");
  if (target_.isa != host_isa && mentions(outcome.errors, "/usr/include") &&
      mentions(outcome.errors, "not found")) {
    cure = fmt::format("the headers for {} are missing: install g++-{}", target_.triple(),
                       target_.isa == Isa::aarch64 ? "aarch64-linux-gnu" : "x86-64-linux-gnu");
  } else if (target_.isa != host_isa && mentions(outcome.errors, "file not found")) {
    cure += "; if a standard header is missing, install the cross headers for " + target_.triple();
  }
  throw InputError(start + " could not compile it; " + cure + "\n" + first_errors(outcome.errors));
}

fs::path Compiler::compile(const std::string& program, Words flags, const std::string& output) const {
  const auto execute = [&](const Words& files) {
    Command command{{program}};
    append(command.arguments, flags);
    append(command.arguments, files);
    command.environment = {"TMPDIR=" + scratch_.string(), "LC_ALL=C"};
    const Outcome outcome = run(command);
    if (!outcome.succeeded()) report_failure(program, outcome);
  };
  if (language_ == Language::fortran) {
    // Module files go into a folder of this compilation's own; a second -J would be an error.
    for (auto& flag : flags) {
      if (flag.starts_with("-J")) flag.replace(0, 2, "-I");
    }
    const fs::path folder = scratch_ / (output + ".modules");
    fs::create_directories(folder);
    flags.push_back("-J" + folder.string());
    for (const auto& file : modules_) execute({"-fsyntax-only", file.string()});
  }
  append(flags, input_flags_);
  const fs::path result = scratch_ / output;
  execute({"-c", input_.string(), "-o", result.string()});
  if (!fs::exists(result)) {
    throw InputError(source_.string() + ": " + program +
                     " wrote no code; drop flags such as -E, -M or -fsyntax-only");
  }
  return result;
}

fs::path Compiler::object(const Words& extra_flags) const {
  Words flags = flags_;
  append(flags,
         {"-fPIC", "-fno-lto", is_gcc_ || language_ == Language::fortran ? "-g" : "-gline-tables-only"});
  // Without this, -fPIC would stop inlining that an ordinary build does.
  if (is_gcc_ || language_ != Language::fortran) flags.emplace_back("-fno-semantic-interposition");
  append(flags, extra_flags);
  return compile(program_, flags, extra_flags.empty() ? "code.o" : "variant.o");
}

std::vector<Remark> Compiler::missed_vectorisations() const {
  const std::string record = scratch_ / "remarks.txt";
  write_atomically(record, "");  // gcc appends, and writes nothing if it has nothing to say.
  Words flags = flags_;
  append(flags, is_gcc_ ? Words{"-fopt-info-vec-missed=" + record}
                        : Words{"-g", "-fsave-optimization-record", "-foptimization-record-file=" + record,
                                "-foptimization-record-passes=loop-vectorize"});
  (void)compile(program_, flags, "remarks.o");
  return is_gcc_ ? gcc_remarks(read_text(record)) : llvm_remarks(read_text(record));
}

fs::path Compiler::ir(const Words& extra_flags, const std::string& output) const {
  Words flags = llvm_target_flags(target_);
  append(flags, meaning_flags(user_flags_, language_));
  append(flags, {"-O3", "-w", "-emit-llvm"});
  if (language_ == Language::fortran) {
    // flang has no -disable-llvm-passes, and at -O0 it leaves array syntax to its run-time library.
    append(flags, {"-fno-version-loops-for-stride", "-mllvm", "-opt-bisect-limit=0"});
  } else {
    append(flags, {"-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers"});
    if (is_gcc_)
      append(flags, {"-Wno-implicit-function-declaration", "-Wno-implicit-int", "-Wno-int-conversion"});
  }
  append(flags, extra_flags);
  return compile(llvm_compiler(language_), flags, output);
}

fs::path Compiler::serial_ir(const Words& extra_flags) const {
  Words flags{"-g"};
  if (language_ == Language::cxx) flags.emplace_back("-fstandalone-debug");
  if (uses_openmp()) flags.emplace_back("-D_OPENMP=201511");
  append(flags, extra_flags);
  return ir(flags, "serial.bc");
}

std::optional<fs::path> Compiler::openmp_ir() const {
  if (!mentions_openmp_ && !uses_openmp()) return std::nullopt;
  return ir({"-fopenmp", language_ == Language::fortran ? "-g" : "-gline-tables-only"}, "openmp.bc");
}

}  // namespace cyclecast
