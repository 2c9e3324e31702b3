#include "engine/frontend/toolchain/invocation.hpp"

#include <algorithm>

#include "engine/frontend/toolchain/diagnostics.hpp"
#include "engine/frontend/toolchain/drivers.hpp"
#include "engine/frontend/toolchain/recorded_flags.hpp"
#include "engine/support/files.hpp"
#include "engine/support/process.hpp"

namespace cyclecast::toolchain {
namespace fs = std::filesystem;
namespace {

template <class Predicate>
Flags take_out(Flags& flags, const Predicate& unwanted) {
  Flags taken;
  std::ranges::copy_if(flags, std::back_inserter(taken), unwanted);
  std::erase_if(flags, unwanted);
  return taken;
}

bool means_host(const Flag& flag) { return flag.name.ends_with("=native"); }

bool accepts(const std::string& program, const Flags& flags, Language language, const fs::path& scratch) {
  const fs::path file = scratch / (language == Language::fortran ? "empty.f90" : "empty.c");
  write_atomically(file, language == Language::fortran ? "      end\n" : "int empty;\n");
  Command command{{program, "-fsyntax-only", "-w"}};
  append(command.arguments, words_of(flags));
  if (language == Language::cxx) append(command.arguments, {"-x", "c++"});
  command.arguments.push_back(file);
  return run(command).succeeded();
}

// As g++ does with any file, and gcc after -x c++.
bool builds_as_cxx(const RecordedCommand& recorded) {
  const Flags flags = flags_in(recorded.arguments);
  const auto chosen = std::ranges::find(flags, "-x", &Flag::name);
  if (chosen != flags.end()) return chosen->operand == "c++";
  return mentions(fs::path(recorded.compiler).filename().string(), "++");
}

Flag cpu_flag(const Target& target, const std::string& cpu) {
  return {(target.isa == Isa::x86_64 ? "-march=" : "-mcpu=") + cpu};
}

Flags llvm_isa_flags(const Target& target) {
  return target.isa == host_isa ? Flags{} : Flags{{"--target=" + target.triple()}};
}

// The machine's CPU, or for a compiler that is older than it, a level of its instruction set.
Flags machine_cpu_flags(Invocation& invocation, const Target& target) {
  const std::string cpu = invocation.is_gcc && !target.gcc_cpu.empty() ? target.gcc_cpu : target.cpu;
  Flags exact{cpu_flag(target, cpu)};
  if (invocation.program == llvm_compiler(invocation.language)) return exact;
  Words trial{invocation.program, exact.front().name, "-E", "-x", "c", "/dev/null"};
  if (!invocation.is_gcc) append(trial, words_of(llvm_isa_flags(target)));
  if ((!invocation.is_gcc && invocation.language == Language::fortran) || run({trial}).succeeded())
    return exact;
  Flags level{{target.isa != Isa::x86_64  ? "-march=armv8.5-a+sve"
               : target.vector_bits > 256 ? "-march=x86-64-v4"
                                          : "-march=x86-64-v3"}};
  // The level's own preference is not that of a compiler that knows the CPU.
  if (target.isa == Isa::x86_64 && target.vector_bits > 256)
    level.push_back({"-mprefer-vector-width=" + std::to_string(target.usual_vector_bits())});
  invocation.assumptions.push_back(says::generic_cpu({}, invocation.program, cpu, text_of(level)));
  return level;
}

// A machine file may give its CPU narrower vectors than the compiler knows it to have.
Flags narrowing_flags(const Target& target) {
  if (target.isa != Isa::x86_64 || target.vector_bits >= widest_x86_vector_bits(target.cpu)) return {};
  return {{"-mprefer-vector-width=" + std::to_string(target.vector_bits)}};
}

// The build's flags that this compiler takes. Those for another CPU go to `displaced`.
Flags usable_flags(const RecordedCommand& recorded, Invocation& invocation, const Flags& isa_flags,
                   const fs::path& scratch, Flags& displaced) {
  Flags flags = code_flags(recorded, invocation.assumptions);
  displaced = take_out(flags, means_host);
  flags.insert(flags.begin(), isa_flags.begin(), isa_flags.end());
  Flags rejected = remove_rejected(flags, invocation.program, invocation.language, scratch);
  std::erase_if(flags, [&](const Flag& flag) { return std::ranges::count(isa_flags, flag) > 0; });
  (void)meaning_flags(rejected, invocation.language);  // Those that change the types cannot be left out.
  append(displaced,
         take_out(rejected, [](const Flag& flag) { return flag.is("-m.*") && flag.operand.empty(); }));
  if (!rejected.empty())
    invocation.assumptions.push_back(says::rejected_flags({}, invocation.program, text_of(rejected)));
  return flags;
}

std::vector<fs::path> include_folders(const fs::path& source, const Flags& flags) {
  std::vector<fs::path> folders{fs::absolute(source).parent_path()};
  for (const Flag& flag : flags) {
    if (flag.name == "-I") folders.push_back(fs::absolute(flag.operand));
  }
  return folders;
}

}  // namespace

Flags remove_rejected(Flags& flags, const std::string& program, Language language, const fs::path& scratch) {
  Flags doubtful = flags, accepted, rejected;
  std::erase_if(doubtful, std::mem_fn(&Flag::is_for_preprocessor));
  if (doubtful.empty() || accepts(program, doubtful, language, scratch)) return {};
  for (const Flag& flag : doubtful) {
    accepted.push_back(flag);
    if (accepts(program, accepted, language, scratch)) continue;
    accepted.pop_back();
    rejected.push_back(flag);
    std::erase(flags, flag);
  }
  return rejected;
}

Invocation invocation_for(const fs::path& source, const BuildOptions& options, const Target& target,
                          const fs::path& scratch) {
  const auto recorded =
      options.recorded ? options.recorded : recorded_command(source, options.compile_commands);
  Invocation invocation{.language = language_of(source)};
  Diagnostics& assumptions = invocation.assumptions;
  if (recorded && !options.recorded)
    assumptions.push_back(says::recorded_flags({}, recorded->database.string()));
  if (recorded && invocation.language == Language::c && builds_as_cxx(*recorded))
    invocation.language = Language::cxx;
  const Driver driver = recorded && options.compiler.empty()
                            ? recorded_driver(*recorded, invocation.language, target, assumptions)
                            : wanted_driver(options.compiler, invocation.language, target);
  invocation.program = driver.program;
  invocation.is_gcc = driver.is_gcc;
  const Flags isa_flags = driver.is_gcc ? Flags{} : llvm_isa_flags(target);

  Flags given, displaced;
  if (recorded) given = usable_flags(*recorded, invocation, isa_flags, scratch, displaced);
  Flags typed = without_openacc(flags_in(with_response_files(options.flags, fs::current_path())));
  const Flags typed_host = take_out(typed, means_host);
  if (std::ranges::any_of(typed_host, &Flag::chooses_cpu))
    std::erase_if(given, std::mem_fn(&Flag::chooses_cpu));
  append(displaced, typed_host);
  append(given, typed);
  append(given, driver.flags);

  const bool names_cpu = std::ranges::any_of(given, &Flag::chooses_cpu);
  const bool only_tuning =
      std::ranges::all_of(displaced, [](const Flag& flag) { return flag.is("-mtune=.*"); });
  if (!recorded) invocation.flags = {{"-O3"}};
  if (!recorded || (!names_cpu && !only_tuning)) {
    const Flags for_machine = machine_cpu_flags(invocation, target);
    append(invocation.flags, for_machine);
    append(invocation.flags, narrowing_flags(target));
    invocation.reading_flags = {cpu_flag(target, target.cpu)};
    if (!displaced.empty())
      assumptions.push_back(says::machine_cpu({}, text_of(displaced), for_machine.front().name));
  } else {
    if (!displaced.empty()) assumptions.push_back(says::flags_left_out({}, text_of(displaced)));
    if (!names_cpu) assumptions.push_back(says::baseline_build({}));
  }
  append(invocation.flags, isa_flags);
  append(invocation.flags, given);
  if (std::ranges::none_of(invocation.flags, [](const Flag& flag) { return flag.name.starts_with("-O"); }))
    assumptions.push_back(says::unoptimised_build({}));

  const Flags reading_isa = llvm_isa_flags(target);
  invocation.reading_flags.insert(invocation.reading_flags.begin(), reading_isa.begin(), reading_isa.end());
  append(invocation.reading_flags, meaning_flags(given, invocation.language));
  invocation.module_folders = include_folders(source, given);
  if (recorded) append(invocation.module_folders, recorded->fortran_folders);
  return invocation;
}

}  // namespace cyclecast::toolchain
