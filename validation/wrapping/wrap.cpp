#include "validation/wrapping/wrap.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "engine/frontend/toolchain/drivers.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/running_code.hpp"
#include "engine/support/text.hpp"
#include "validation/wrapping/attended.hpp"
#include "validation/wrapping/link_note.hpp"
#include "validation/wrapping/probed_object.hpp"

namespace cyclecast {
namespace fs = std::filesystem;
using toolchain::append, toolchain::Flag, toolchain::Flags, toolchain::Words;
namespace {

using Warn = std::function<void(const std::string&)>;
using wrapping::BuildStep, wrapping::StepSource;

// In the build tree as in the installed one.
fs::path probes_library() {
  const fs::path file = running_code().parent_path() / "../lib/cyclecast/libcyclecast_probes.a";
  if (!fs::exists(file))
    throw InputError(file.lexically_normal().string() + " is missing; install Cyclecast again");
  return fs::canonical(file);
}

// Empty if flang is not installed.
Words fortran_library() {
  const fs::path folder = CYCLECAST_LLVM_RESOURCES "/lib";
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (const fs::path file = entry.path() / "libflang_rt.runtime.a"; fs::exists(file, ignored))
      return {file};
  }
  return {};
}

// Empty if C or C++ keeps its plain object. Fortran cannot, as gfortran's and flang's do not link together.
std::optional<fs::path> try_probes(const BuildStep& step, const StepSource& source, const fs::path& scratch,
                                   const Warn& warn) {
  try {
    return wrapping::probed_object(step, source, scratch);
  } catch (const InputError& error) {
    if (source.language == Language::fortran) throw error.at(source.file.string());
    warn(fmt::format("{} is not wrapped, so a recording will have only its time on this host: {}",
                     source.file.string(), error.what()));
    return std::nullopt;
  }
}

void replace_objects(const BuildStep& step, const Warn& warn) {
  for (const StepSource& source : step.sources) {
    const fs::path object = step.object_of(source);
    if (!fs::is_regular_file(object)) continue;  // As with -o /dev/null.
    const ScratchFolder scratch;
    // If we fail or are interrupted, make must not take the plain object for finished.
    fs::copy_file(object, scratch.path() / "plain.o");
    fs::remove(object);
    fs::copy_file(try_probes(step, source, scratch.path(), warn).value_or(scratch.path() / "plain.o"),
                  object);
  }
}

// Its own messages and module files are still wanted from the user's compiler.
Outcome check_sources(const BuildStep& step) {
  Words command{step.compiler, "-fsyntax-only"};
  for (const Flag& flag : step.flags) {
    const bool is_source =
        std::ranges::count(step.sources, &flag - step.flags.data(), &StepSource::place) > 0;
    if (is_source || !flag.is("[^-].*|-(l.*|L.*|Wl,.*|Xlinker|shared|static.*|rdynamic|fuse-ld=.*)"))
      append(command, toolchain::words_of({flag}));
  }
  return run_attended(command);
}

Outcome link_with_probes(const BuildStep& step, const Warn& warn) {
  Words command{step.compiler};
  // It comes first, as it also answers for gcc's library, and a program must not use both.
  if (step.uses_openmp() || step.has("-lg?omp|.*/libg?omp\\.so.*")) {
    append(command, {"-Wl,--push-state,--no-as-needed", CYCLECAST_LLVM_LIBRARIES "/libomp.so",
                     "-Wl,--pop-state", "-Wl,-rpath," CYCLECAST_LLVM_LIBRARIES});
  }
  std::list<ScratchFolder> scratch;
  Flags flags = step.flags;
  for (const StepSource& source : step.sources) {
    if (const auto object = try_probes(step, source, scratch.emplace_back().path(), warn))
      flags[source.place].name = *object;
  }
  std::erase_if(flags, [&](const Flag& flag) { return flag.is("-x.*|-M(M?D|P|F|T|Q)"); });
  append(command, toolchain::words_of(flags));
  if (!step.has("-shared")) command.push_back(wrapping::link_note(step, scratch.emplace_back().path()));
  command.push_back(probes_library());
  append(command, fortran_library());
  append(command, {"-lstdc++", "-lm"});
  return run_attended(command);
}

}  // namespace

Outcome wrap(const std::vector<std::string>& command, const Warn& warn) {
  const BuildStep step = wrapping::build_step_of(command);
  if (step.kind == BuildStep::Kind::link) {
    const Outcome checked = step.sources.empty() ? Outcome{} : check_sources(step);
    return checked.succeeded() ? link_with_probes(step, warn) : checked;
  }
  const Outcome outcome = run_attended(command);
  if (step.kind == BuildStep::Kind::compile && outcome.succeeded()) replace_objects(step, warn);
  return outcome;
}

}  // namespace cyclecast
