#include "engine/program/library_functions.hpp"

#include <algorithm>
#include <vector>

#include "engine/program/symbol_names.hpp"

namespace cyclecast {
namespace {

struct Family {
  LibraryFunction function;
  std::vector<std::string_view> symbols;  // A star stands for any ending.
};

// What is measured was counted by benchmarks/library_calls on x86-64, for the first of its symbols:
// glibc 2.36, libstdc++ and libgfortran 12, and flang 22. The first family that fits a symbol counts.
const std::vector<Family>& families() {
  using enum LibraryFunction::Kind;
  constexpr bool estimated = false;
  static const std::vector<Family> all{
      {{"strtol", parses, 202},
       {"strtol", "strtoll", "strtoul", "strtoull", "atoi", "atol", "atoll", "_ZNSt7__cxx114stoi*",
        "_ZNSt7__cxx114stol*", "_ZNSt7__cxx115stoll*", "_ZNSt7__cxx115stoul*", "_ZNSt7__cxx116stoull*"}},
      {{"strtod", parses, 731}, {"strtod", "strtof", "atof", "_ZNSt7__cxx114stod*", "_ZNSt7__cxx114stof*"}},
      {{"scanf", scans, 1020}, {"sscanf", "scanf", "fscanf"}},
      {{"istream >>", scans, 599}, {"_ZNSirs*", "_ZNSi10_M_extract*"}},
      {{"read of an integer", scans, 2135}, {"_gfortran_transfer_integer", "_FortranAioInputInteger"}},
      {{"read of a value", scans, 3000, estimated},
       {"_gfortran_transfer_real", "_gfortran_transfer_logical", "_gfortran_transfer_character",
        "_FortranAioInputReal*", "_FortranAioInputLogical", "_FortranAioInputAscii"}},

      {{"printf", transfers, 2138}, {"printf", "fprintf", "sprintf", "snprintf", "perror"}},
      {{"puts", transfers, 147}, {"puts", "fputs", "putchar", "putc", "fputc", "fgets"}},
      {{"strcmp", transfers, 21}, {"strcmp", "strncmp", "strcasecmp", "strlen"}},
      {{"fflush", transfers, 65}, {"fflush", "_ZNSo5flushEv", "_ZSt4endl*"}},
      {{"fopen", transfers, 500, estimated},
       {"fopen", "fopen64", "fclose", "fseek", "ftell", "rewind", "_ZNSt14basic_ifstream*",
        "_ZNSt14basic_ofstream*", "_ZNSt13basic_filebuf*", "_ZNSt12__basic_file*"}},
      {{"a std::string's method", transfers, 100, estimated},
       {"_ZNSt7__cxx1112basic_stringIc*", "_ZNKSt7__cxx1112basic_stringIc*"}},
      {{"ostream << real", transfers, 2490}, {"_ZNSo9_M_insertIdE*", "_ZNSolsEd", "_ZNSolsEf"}},
      {{"ostream << integer", transfers, 425}, {"_ZNSo9_M_insertI*", "_ZNSolsE*"}},
      {{"ostream << text", transfers, 199},
       {"_ZSt16__ostream_insert*", "_ZStlsISt11char_traitsIcEE*", "_ZNSo3putEc"}},
      {{"write of a real", transfers, 4482},
       {"_gfortran_transfer_real_write", "_gfortran_transfer_complex_write", "_FortranAioOutputReal*",
        "_FortranAioOutputComplex*"}},
      {{"write of an integer", transfers, 563},
       {"_gfortran_transfer_integer_write", "_gfortran_transfer_logical_write", "_FortranAioOutputInteger*",
        "_FortranAioOutputLogical"}},
      {{"write of a text", transfers, 300}, {"_gfortran_transfer_character_write", "_FortranAioOutputAscii"}},
      {{"end of an I/O statement", transfers, 395},
       {"_gfortran_st_write_done", "_gfortran_st_read_done", "_FortranAioEndIoStatement"}},
      {{"start of an I/O statement", transfers, 533}, {"_gfortran_st_*", "_FortranAioBegin*"}},

      {{"malloc", other, 165},
       {"malloc", "calloc", "aligned_alloc", "memalign", "posix_memalign", "_Znw*", "_Zna*"}},
      {{"free", other, 175}, {"free", "_Zdl*", "_Zda*"}},
      {{"a small block's malloc", other, 41}, {small_malloc}},
      {{"a small block's free", other, 88}, {small_free}},
      {{"a complex product", other, 22}, {"__muldc3", "__mulsc3"}},
      {{"a complex quotient", other, 44}, {"__divdc3", "__divsc3"}},
      {{"an atomic update", other, 6, estimated}, {"__aarch64_cas*", "__aarch64_ld*", "__aarch64_swp*"}},
      {{"getenv", other, 349}, {"getenv", "_gfortran_get_environment_variable*", "_FortranAGetEnvVariable"}},
      {{"getopt", other, 179}, {"getopt", "__posix_getopt", "getopt_long", "getopt_long_only"}},
      {{"get_command_argument", other, 120},
       {"_gfortran_get_command_argument*", "_gfortran_getarg*", "_FortranAGetCommandArgument"}},
      {{"rand", other, 53}, {"rand", "random", "rand_r"}},
      {{"drand48", other, 64}, {"drand48", "lrand48"}},
      {{"srand", other, 6197}, {"srand", "srandom"}},
      {{"random_number", other, 72}, {"_gfortran_random_r8", "_gfortran_random_r4"}},
      // Under callgrind a clock is a system call, so its own code cannot be counted.
      {{"a clock", other, 60, estimated},
       {"clock_gettime", "gettimeofday", "clock", "time", "timespec_get", "omp_get_wtime*", "MPI_Wtime",
        "_ZNSt6chrono3_V212steady_clock3nowEv", "_ZNSt6chrono3_V212system_clock3nowEv", "_gfortran_cpu_time*",
        "_gfortran_system_clock*", "_FortranACpuTime", "_FortranASystemClock*"}},
      // The library's own bookkeeping.
      {{"a setting", other, 20, estimated},
       {"__errno_location", "srand48", "_ZNKSt5ctypeIcE13_M_widen_initEv", "_ZNSt9basic_ios*",
        "_ZNKSt9basic_ios*", "_ZNSt8ios_base*", "_ZNSt6locale*", "__cxa_guard_*", "__cxa_atexit",
        "__tls_get_addr", "_gfortran_iargc", "_FortranAArgumentCount", "_FortranAioEnableHandlers",
        "_FortranAioSet*", "_FortranAioGetIoMsg"}},
      {{"an OpenACC routine", other, 20, estimated},
       {"acc_init_", "acc_shutdown_", "acc_set_device_*", "acc_get_device_*", "acc_get_num_devices_",
        "acc_wait_", "acc_wait_all_", "acc_async_test_", "acc_on_device_", "acc_is_present_", "acc_create_",
        "acc_delete_", "acc_copyin_", "acc_copyout_", "acc_update_device_", "acc_update_self_",
        "acc_memcpy_*"}}};
  return all;
}

// glibc's headers rename a function for a newer standard, or to check its buffer.
std::string_view without_glibc_variant(std::string_view symbol) {
  for (const std::string_view prefix : {"__isoc99_", "__isoc23_"}) {
    if (symbol.starts_with(prefix)) return symbol.substr(prefix.size());
  }
  constexpr std::string_view start = "__", checked = "_chk";
  if (!symbol.starts_with(start) || !symbol.ends_with(checked)) return symbol;
  return symbol.substr(start.size(), symbol.size() - start.size() - checked.size());
}

}  // namespace

std::optional<LibraryFunction> library_function(std::string_view symbol) {
  const std::string_view plain = without_glibc_variant(symbol);
  const auto fits = [&](std::string_view pattern) {
    return pattern.ends_with('*') ? plain.starts_with(pattern.substr(0, pattern.size() - 1))
                                  : plain == pattern;
  };
  const auto found = std::ranges::find_if(
      families(), [&](const Family& family) { return std::ranges::any_of(family.symbols, fits); });
  return found == families().end() ? std::nullopt : std::optional(found->function);
}

bool is_same_function(const std::string& symbol, const std::string& other) {
  const auto first = library_function(symbol), second = library_function(other);
  if (first && second) return first->name == second->name;
  return without_glibc_variant(symbol) == without_glibc_variant(other) || symbol == gfortran_symbol(other);
}

}  // namespace cyclecast
