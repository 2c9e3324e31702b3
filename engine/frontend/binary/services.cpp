#include "engine/frontend/binary/services.hpp"

#include "engine/frontend/binary/decoder.hpp"
#include "engine/frontend/binary/math_symbols.hpp"
#include "engine/program/library_functions.hpp"

namespace cyclecast {
namespace {

using control::CallSite;
using control::Service;

// The arguments are those of libomp's kmp.h.
CallSite llvm_openmp_call(std::string_view name) {
  const int bytes = name.ends_with("_4") || name.ends_with("_4u") ? 4 : 8;
  if (name.starts_with("fork_call")) return {.service = Service::llvm_fork};
  if (name.starts_with("for_static_init"))
    return {.service = Service::llvm_static_part, .counter_bytes = bytes};
  if (name.starts_with("dispatch_init"))
    return {.service = Service::llvm_open_queue, .counter_bytes = bytes, .bounds_in = 3};
  if (name.starts_with("dispatch_next"))
    return {.service = Service::llvm_next_part, .counter_bytes = bytes, .bounds_out = 3};
  const bool own_turn = is_any(name, {"reduce", "reduce_nowait", "single", "master", "masked"});
  return {.service = own_turn ? Service::gives_one : Service::gives_zero};
}

// Those of libgomp's libgomp_g.h. A schedule that is left to run time passes no chunk size.
CallSite gnu_openmp_call(std::string_view name) {
  const int direction = name.starts_with("loop_ull") ? 1 : 0,
            chunk = name.find("runtime") == name.npos ? 1 : 0;
  if (name == "parallel") return {.service = Service::gnu_fork};
  if (name.starts_with("sections") && name.ends_with("_start")) return {.service = Service::gnu_open_queue};
  if (name == "sections_next") return {.service = Service::gnu_next_part};
  if (name.starts_with("parallel_loop") || name == "parallel_sections")
    return {.service = Service::gnu_fork_queue, .bounds_in = 3};
  if (name.starts_with("loop_") && name.ends_with("_next")) return {.service = Service::gnu_next_part};
  if (name.starts_with("loop_") && name.ends_with("_start"))
    return {.service = Service::gnu_open_queue, .bounds_in = direction, .bounds_out = direction + 3 + chunk};
  return {.service = name == "single_start" ? Service::gives_one : Service::gives_zero};
}

Service flang_service(std::string_view name) {
  if (is_any(name, {"Assign", "AssignTemporary"})) return Service::assign_array;
  if (name == "CopyInAssign") return Service::pack_array;
  if (name == "CopyOutAssign") return Service::release;  // The source says whether it copies first.
  if (name == "IsContiguous") return Service::test_contiguity;
  if (is_any(name, {"AllocatableSetBounds", "PointerSetBounds"})) return Service::set_bounds;
  if (is_any(name, {"AllocatableAllocate", "PointerAllocate"})) return Service::allocate_array;
  return is_any(name, {"AllocatableDeallocate", "PointerDeallocate"}) ? Service::gives_zero : Service::opaque;
}

Service plain_service(std::string_view name) {
  if (const std::string_view prefix = "_FortranA"; name.starts_with(prefix))
    return flang_service(name.substr(prefix.size()));
  if (is_any(name, {"memset", "__memset_chk"})) return Service::fill;
  if (is_any(name, {"memcpy", "memmove", "__memcpy_chk", "__memmove_chk"})) return Service::copy;
  if (is_any(name, {"malloc", "calloc", "realloc", "aligned_alloc", "memalign"}) ||
      starts_with_any(name, {"_Znw", "_Zna"}))
    return Service::allocate;
  if (name == "posix_memalign") return Service::allocate_into;
  if (name == "free" || starts_with_any(name, {"_Zdl", "_Zda"})) return Service::release;
  if (starts_with_any(name, {"omp_get_max_threads", "omp_get_num_procs"})) return Service::team_size;
  if (name.starts_with("omp_get_num_threads")) return Service::gives_one;
  return name.starts_with("omp_") ? Service::gives_zero : Service::opaque;
}

}  // namespace

CallSite call_site_of(const std::string& callee) {
  const std::string_view name = callee;
  CallSite site = name.starts_with("__kmpc_") ? llvm_openmp_call(name.substr(7))
                  : name.starts_with("GOMP_") ? gnu_openmp_call(name.substr(5))
                                              : CallSite{.service = plain_service(name)};
  site.callee = callee;
  return site;
}

bool is_library_code(const std::string& symbol) {
  return call_site_of(symbol).service != Service::opaque || library_function(symbol) ||
         is_costly_math(symbol);
}

}  // namespace cyclecast
