#include "engine/frontend/toolchain/compiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <regex>

#include "engine/frontend/toolchain/bare_nest.hpp"
#include "engine/frontend/toolchain/drivers.hpp"
#include "engine/frontend/toolchain/module_store.hpp"
#include "engine/frontend/toolchain/modules.hpp"
#include "engine/frontend/toolchain/offloading.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace fs = std::filesystem;
namespace {

using toolchain::append, toolchain::Flag, toolchain::Flags, toolchain::Words;

// For a compiler that works in another folder. Its module files go there too, so the user's -J is only
// searched.
void anchor_folders(Flags& flags) {
  for (Flag& flag : flags) {
    if (flag.name == "-J") flag.name = "-I";
    if (flag.names_headers() || flag.name == "-fintrinsic-modules-path")
      flag.operand = fs::current_path() / flag.operand;
  }
  flags.push_back({"-I", fs::current_path()});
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

std::string keep_symbol(std::size_t n) { return fmt::format("cyclecast_kept_{}", n); }

Compiler::Compiler(const fs::path& source, const BuildOptions& options, const Target& target,
                   fs::path scratch)
    : source_(source), scratch_(std::move(scratch)), target_(target) {
  const std::string text = read_text(source);
  invocation_ = toolchain::invocation_for(source, options, target, scratch_);
  const std::string lowered = lower_case(text);
  auto [directives, has_targets] = toolchain::prepare_offloading(source, text, invocation_, scratch_);
  offloads_ = std::move(directives);
  mentions_openmp_ = !has_targets &&
                     (mentions(lowered, " omp ") || mentions(lowered, "$omp") || mentions(lowered, "\"omp "));
  if (language() == Language::fortran) {
    input_ = fs::absolute(source);
    modules_ = module_sources(source, invocation_.module_folders);
    module_store_ = options.modules ? options.modules : std::make_shared<ModuleStore>();
    if (mentions(lowered, "mpi") || !modules_.empty())
      mpi_module_ = write_mpi_module(invocation_.module_folders, scratch_ / "mpi");
    return;
  }
  // A leading dash would read as a flag.
  input_ = source.string().starts_with('-') || source.string().starts_with('@') ? "." / source : source;
  if (const auto wrapped = language() == Language::c ? wrap_bare_nest(text, source.string()) : std::nullopt) {
    input_ = scratch_ / "nest.c";
    write_atomically(input_, *wrapped);
  } else if (!options.keep.empty()) {
    input_flags_ = {"-include", fs::absolute(source).string()};
    input_ = scratch_ / "keep.txt";
    write_atomically(input_, keeping_text(options.keep, language()));
  }
  append(input_flags_, {"-isystem", invocation_.stand_ins, "-x", language() == Language::c ? "c" : "c++"});
}

bool Compiler::uses_openmp() const {
  return std::ranges::any_of(invocation_.flags, std::mem_fn(&Flag::enables_openmp));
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
  if (target_.isa != toolchain::host_isa && mentions(outcome.errors, "/usr/include") &&
      mentions(outcome.errors, "not found")) {
    cure = fmt::format("the headers for {} are missing: install g++-{}", target_.triple(),
                       target_.isa == Isa::aarch64 ? "aarch64-linux-gnu" : "x86-64-linux-gnu");
  } else if (mentions(outcome.errors, "module file")) {
    cure = Phrase::of("the sources of its modules are needed: give their folders, as in <flags -Isrc>");
  } else if (target_.isa != toolchain::host_isa && mentions(outcome.errors, "file not found")) {
    cure += "; if a standard header is missing, install the cross headers for " + target_.triple();
  }
  throw InputError(start + " could not compile it; " + cure + "\n" + first_errors(outcome.errors));
}

std::string Compiler::execute(Command command, const Words& files) const {
  append(command.arguments, files);
  const Outcome outcome = run(command);
  if (!outcome.succeeded()) report_failure(command.arguments.front(), outcome);
  return outcome.errors;
}

// Module files are sought first in the working folder, and then beside the source, where the user's may be
// stale or another compiler's.
void Compiler::provide_modules(Command command, bool for_flang) const {
  std::vector<fs::path> sources = modules_, made;
  const std::string build = joined(command.arguments, " ");
  if (for_flang && mpi_module_) {
    command.arguments.insert(command.arguments.begin() + 1, "-I" + mpi_module_->parent_path().string());
    const auto uses_mpi = [](const fs::path& file) { return uses_module(file, "mpi"); };
    if (uses_mpi(source_) || std::ranges::any_of(modules_, uses_mpi))
      sources.insert(sources.begin(), *mpi_module_);
  }
  const auto copy_to = [&](const fs::path& folder) {
    for (const fs::path& each : made)
      fs::copy(each, folder, fs::copy_options::skip_existing | fs::copy_options::recursive);
  };
  for (const fs::path& file : sources) {
    const auto make = [&](const fs::path& empty) {
      copy_to(empty);
      execute({command.arguments, command.environment, empty}, {"-fsyntax-only", "-w", file});
    };
    made.push_back(module_store_->folder(build + " " + (file == mpi_module_ ? "mpi" : file.string()), make));
  }
  copy_to(command.folder);
}

std::string Compiler::translate(const std::string& program, Flags flags, const Words& extra_flags,
                                const fs::path& input, const std::string& output) const {
  Command command{{program}, {"TMPDIR=" + scratch_.string(), "LC_ALL=C"}};
  if (language() == Language::fortran) {
    command.folder = scratch_ / (output + ".modules");
    fs::create_directories(command.folder);
    if (fs::path(program).has_parent_path()) command.arguments = {fs::absolute(program)};
    anchor_folders(flags);
  }
  // In place of the first -include, clang would load a precompiled header that was made with other flags.
  if (std::ranges::count(flags, "-include", &Flag::name) > 0)
    flags.insert(flags.begin(), {"-include", "/dev/null"});
  append(command.arguments, words_of(flags));
  if (language() == Language::fortran) {
    Command base = command;
    std::ranges::copy_if(extra_flags, std::back_inserter(base.arguments), [](const std::string& flag) {
      return flag.starts_with("-D") || flag == "-fopenmp";
    });
    const bool for_flang = !is_gcc() || program != this->program();
    provide_modules(base, for_flang);
    if (for_flang && mpi_module_)
      command.arguments.insert(command.arguments.begin() + 1, "-I" + mpi_module_->parent_path().string());
  }
  append(command.arguments, extra_flags);
  append(command.arguments, input_flags_);
  return execute(command, {"-c", input, "-o", scratch_ / output});
}

fs::path Compiler::compile(const std::string& program, Flags flags, const Words& extra_flags,
                           const std::string& output) const {
  translate(program, std::move(flags), extra_flags, input_, output);
  const fs::path result = scratch_ / output;
  if (!fs::exists(result)) {
    throw InputError(source_.string() + ": " + program +
                     " wrote no code; drop flags such as -E, -M or -fsyntax-only");
  }
  return result;
}

fs::path Compiler::object(const Words& extra_flags) const {
  Words flags{"-fPIC", "-fno-lto", is_gcc() || language() == Language::fortran ? "-g" : "-gline-tables-only"};
  // Without this, -fPIC would stop inlining that an ordinary build does.
  if (is_gcc() || language() != Language::fortran) flags.emplace_back("-fno-semantic-interposition");
  append(flags, extra_flags);
  return compile(program(), invocation_.flags, flags, extra_flags.empty() ? "code.o" : "variant.o");
}

// No flag does this, so the IR is changed as text, which suits any version of flang.
fs::path Compiler::object_with_contained_procedures() const {
  const fs::path ir = compile(
      program(), invocation_.flags,
      {"-fPIC", "-fno-lto", "-g", "-S", "-emit-llvm", "-mllvm", "-opt-bisect-limit=0"}, "contained.ll");
  write_atomically(ir, std::regex_replace(read_text(ir), std::regex(R"(\ndefine internal ([^@\n]*@_Q\w+\())"),
                                          "\ndefine $1"));
  translate(program(), invocation_.flags, {"-fPIC", "-fno-lto", "-w"}, ir, "contained.o");
  return scratch_ / "contained.o";
}

std::vector<Position> Compiler::array_temporaries() const {
  const std::string warnings =
      translate(program(), invocation_.flags,
                {"-fsyntax-only", "-Warray-temporaries", "-fno-diagnostics-show-caret",
                 "-fdiagnostics-color=never", "-fmessage-length=0"},
                input_, "temporaries.o");
  const std::regex warning(R"(([^/]*):(\d+):[-\d]+: Warning: Creating array temporary)");
  std::vector<Position> places;
  for (const std::string& line : split(warnings, '\n')) {
    if (std::smatch parts; std::regex_search(line, parts, warning))
      places.push_back({parts[1], std::stoi(parts[2])});
  }
  return places;
}

std::vector<Remark> Compiler::missed_vectorisations() const {
  const std::string record = scratch_ / "remarks.txt";
  write_atomically(record, "");  // gcc appends, and writes nothing if it has nothing to say.
  const Words flags = is_gcc()
                          ? Words{"-fopt-info-vec-missed=" + record}
                          : Words{"-g", "-fsave-optimization-record", "-foptimization-record-file=" + record,
                                  "-foptimization-record-passes=loop-vectorize"};
  (void)compile(program(), invocation_.flags, flags, "remarks.o");
  return is_gcc() ? gcc_remarks(read_text(record)) : llvm_remarks(read_text(record));
}

fs::path Compiler::ir(const Words& extra_flags, const std::string& output) const {
  Words flags{"-O3", "-w", "-g", "-emit-llvm"};
  if (language() == Language::cxx) flags.emplace_back("-fstandalone-debug");
  if (language() == Language::fortran) {
    // flang has no -disable-llvm-passes, and at -O0 it leaves array syntax to its run-time library.
    append(flags, {"-fno-version-loops-for-stride", "-mllvm", "-opt-bisect-limit=0"});
  } else {
    append(flags, {"-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers"});
    if (is_gcc())
      append(flags, {"-Wno-implicit-function-declaration", "-Wno-implicit-int", "-Wno-int-conversion"});
  }
  append(flags, extra_flags);
  const std::string reader = toolchain::llvm_compiler(language());
  Flags reading_flags = invocation_.reading_flags;
  try {
    return compile(reader, reading_flags, flags, output);
  } catch (const InputError&) {
    // Finding the flags that only the user's compiler knows takes several runs, so it waits for a failure.
    if (remove_rejected(reading_flags, reader, language(), scratch_).empty()) throw;
    return compile(reader, reading_flags, flags, output);
  }
}

fs::path Compiler::serial_ir(const Words& extra_flags) const {
  Words flags;
  if (uses_openmp()) flags.emplace_back(toolchain::openmp_macro);
  append(flags, extra_flags);
  return ir(flags, "serial.bc");
}

std::optional<fs::path> Compiler::openmp_ir() const {
  if (!mentions_openmp_ && !uses_openmp()) return std::nullopt;
  return ir({"-fopenmp"}, "openmp.bc");
}

}  // namespace cyclecast
