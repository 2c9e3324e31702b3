#include "engine/frontend/toolchain/offloading.hpp"

#include <llvm/Support/Regex.h>

#include <algorithm>

#include "engine/frontend/offload/reading.hpp"
#include "engine/frontend/toolchain/diagnostics.hpp"
#include "engine/frontend/toolchain/drivers.hpp"
#include "engine/support/files.hpp"
#include "engine/support/process.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::toolchain {
namespace fs = std::filesystem;
namespace {

// The routines that programs commonly call, with one device that needs no waiting for.
constexpr const char* openacc_header = R"(#pragma once
#pragma GCC system_header
typedef enum { acc_device_none, acc_device_default, acc_device_host, acc_device_not_host, acc_device_nvidia,
               acc_device_radeon } acc_device_t;
enum { acc_async_noval = -1, acc_async_sync = -2 };
#define acc_get_num_devices(...) 1
#define acc_get_device_num(...) 0
#define acc_get_device_type() acc_device_not_host
#define acc_on_device(...) 0
#define acc_is_present(...) 1
#define acc_async_test(...) 1
#define acc_async_test_all() 1
#define acc_deviceptr(data) ((void*)(data))
#define acc_malloc __builtin_malloc
#define acc_free __builtin_free
)";
constexpr const char* openacc_module = R"(      module openacc
      integer, parameter :: acc_device_kind = 4, acc_handle_kind = 4
      integer, parameter :: acc_device_none = 0, acc_device_default = 1
      integer, parameter :: acc_device_host = 2, acc_device_not_host = 3
      integer, parameter :: acc_device_nvidia = 4, acc_device_radeon = 5
      integer, parameter :: acc_async_noval = -1, acc_async_sync = -2
      integer, external :: acc_get_num_devices, acc_get_device_num
      integer, external :: acc_get_device_type
      logical, external :: acc_on_device, acc_is_present, acc_async_test
)";
constexpr const char* idle_routines =
    "init shutdown set_device_num set_device_type wait wait_all create delete";
constexpr const char* copying_routines =
    "copyin copyout update_device update_self memcpy_to_device memcpy_from_device";

void supply_openacc(Invocation& invocation, const fs::path& folder) {
  const bool is_fortran = invocation.language == Language::fortran;
  std::string text = is_fortran ? openacc_module : openacc_header;
  for (const std::string& name : split(std::string(idle_routines) + " " + copying_routines, ' '))
    text += is_fortran ? "      external acc_" + name + "\n" : "#define acc_" + name + "(...) ((void)0)\n";
  fs::create_directories(folder);
  write_atomically(folder / (is_fortran ? "openacc.f90" : "openacc.h"),
                   is_fortran ? text + "      end module\n" : text);
  invocation.stand_ins = folder;
  invocation.module_folders.push_back(folder);
}

// A header may hold directives, or the macros that make them.
bool needs_preprocessing(const std::string& lowered, bool is_fortran) {
  if (!mentions(lowered, "#")) return false;
  return mentions(lowered, "acc ") || mentions(lowered, " target") || mentions(lowered, "_pragma") ||
         (!is_fortran && llvm::Regex("#[ \t]*include[ \t]*\"").match(lowered));
}

// Empty if that fails, as for a vendor's header that only an offloading build includes.
std::optional<PlacedText> preprocessed(const fs::path& source, const Invocation& invocation, bool with_openmp,
                                       const fs::path& scratch) {
  const bool is_fortran = invocation.language == Language::fortran;
  Flags flags = invocation.reading_flags;
  if (is_fortran) std::erase_if(flags, [](const Flag& flag) { return !flag.is_for_preprocessor(); });
  Command command{{llvm_compiler(Language::c), "-E", "-w", openacc_macro}, {"TMPDIR=" + scratch.string()}};
  if (with_openmp) command.arguments.emplace_back(openmp_macro);
  append(command.arguments, words_of(flags));
  // Only with Microsoft's extensions does clang expand the macros in a pragma that it does not know.
  append(command.arguments, is_fortran ? Words{"-traditional-cpp", "-undef"} : Words{"-fms-extensions"});
  append(command.arguments, {"-isystem", invocation.stand_ins, "-x",
                             invocation.language == Language::cxx ? "c++" : "c", fs::absolute(source)});
  const Outcome outcome = run(command);
  return outcome.succeeded() ? std::optional(from_preprocessor(outcome.output)) : std::nullopt;
}

}  // namespace

Offloading prepare_offloading(const fs::path& source, const std::string& text, Invocation& invocation,
                              const fs::path& scratch) {
  supply_openacc(invocation, scratch / "openacc");
  const bool is_fortran = invocation.language == Language::fortran;
  const PlacedText written = as_written(text, source.filename());
  const std::string lowered = lower_case(text);
  const bool with_openmp = has_target_directives(text, is_fortran) ||
                           std::ranges::any_of(invocation.flags, std::mem_fn(&Flag::enables_openmp));
  const PlacedText code = needs_preprocessing(lowered, is_fortran)
                              ? preprocessed(source, invocation, with_openmp, scratch).value_or(written)
                              : written;
  const Offloading found{offload_directives_in(code, is_fortran),
                         has_target_directives(code.text, is_fortran)};
  if (found.directives.empty() && !offload_directives_in(written, is_fortran).empty())
    invocation.assumptions.push_back(says::directives_switched_off({}));
  const auto is_called = [&](const std::string& name) { return mentions(lowered, "acc_" + name); };
  if (std::ranges::any_of(split(copying_routines, ' '), is_called) || mentions(lowered, "omp_target_memcpy"))
    invocation.assumptions.push_back(says::copying_routines({}));
  if (found.has_targets) {
    // A compiler's fallback for the host hides the loops behind its offloading library.
    for (Flags* flags : {&invocation.flags, &invocation.reading_flags}) {
      std::erase_if(*flags, [](const Flag& flag) {
        return flag.is("-[fq]openmp(=.*|-target.*|-offload.*)?|--offload.*|-foffload.*");
      });
    }
  }
  return found;
}

}  // namespace cyclecast::toolchain
