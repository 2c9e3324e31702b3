#include "engine/counting/services.hpp"

#include "engine/counting/array_services.hpp"

namespace cyclecast::control {
namespace {

constexpr std::uint64_t largest_object = 512;  // Anything larger that is copied at once is an array.
constexpr std::uint64_t most_shared_variables = 256;

// The OpenMP library's own words, above the caller's arguments.
constexpr std::uint64_t library_words = stack_start + region_bytes / 2;
constexpr Value thread_number = exactly(library_words), queue_sign = exactly(library_words + 8),
                queue_first = exactly(library_words + 16), queue_end = exactly(library_words + 24),
                queue_step = exactly(library_words + 32);  // From one chunk to the next; 0 for all at once.

// libomp's sched_type, without `ordered` and the modifiers.
constexpr std::uint64_t schedule_bits = 31, static_chunked = 1, dynamic_chunked = 3;

bool is_llvm_queue(const CallSite& site) {
  return site.service == Service::llvm_open_queue || site.service == Service::llvm_next_part;
}

bool deals_sections(const CallSite& site) { return site.callee.find("sections") != std::string::npos; }

Value plus(Value value, std::uint64_t offset) { return computed(Op::add, 64, value, exactly(offset)); }

}  // namespace

Value LibraryCall::argument(std::size_t number) const {
  const std::size_t in_registers = convention_.arguments.size();
  if (number < in_registers) return state_[convention_.arguments[number]];
  const std::uint64_t offset = 8 * (number - in_registers) + (tail_ ? convention_.return_address_bytes : 0);
  return memory_.load(state_, plus(state_[slot::stack_pointer], offset), 64);
}

void LibraryCall::write_through(std::size_t pointer_argument, std::int64_t offset, int bits, Value value) {
  memory_.store(state_, plus(argument(pointer_argument), offset), bits, value, false);
}

void LibraryCall::serve(const CallSite& site, int number, int team, const std::function<void(Value)>& enter) {
  const Value result = result_of(site, number, team, enter);
  for (const Slot each : convention_.results) state_[each] = {};
  state_[convention_.results.front()] = result;
}

Value LibraryCall::result_of(const CallSite& site, int number, int team,
                             const std::function<void(Value)>& enter) {
  const Value allocated = exactly(first_allocation + number * region_bytes);
  ArrayCall arrays(memory_, state_, allocated);
  switch (site.service) {
    case Service::fill:
    case Service::copy:
      copy_small_object(site.service == Service::fill);
      return argument(0);
    case Service::allocate:
      return allocated;
    case Service::allocate_into:
      memory_.store(state_, argument(0), 64, allocated, false);
      return exactly(0);
    case Service::assign_array:
      arrays.assign(argument(0), argument(1));
      return {};
    case Service::pack_array:
      arrays.allocate_like(argument(0), argument(1));
      return {};
    case Service::test_contiguity:
      return arrays.is_contiguous(argument(0));
    case Service::set_bounds:
      arrays.set_bounds(argument(0), argument(1), argument(2), argument(3));
      return {};
    case Service::allocate_array:
      arrays.allocate(argument(0));
      return exactly(0);
    case Service::team_size:
      return exactly(team);
    case Service::gives_zero:
    case Service::gives_one:
      return exactly(site.service == Service::gives_one ? 1 : 0);
    case Service::llvm_fork: {  // (place, count, function, shared variables...)
      std::vector arguments{thread_number, thread_number};
      const std::size_t first = site.callee.ends_with("_if") ? 4 : 3;  // flang passes the condition too.
      for (std::uint64_t index = 0; index < std::min(argument(1).bits & low_bits(32), most_shared_variables);
           ++index)
        arguments.push_back(argument(first + index));
      fork(argument(2), arguments, enter);
      return {};
    }
    case Service::llvm_static_part:
      give_static_part(site, team);
      return {};
    case Service::gnu_fork_queue:
      open_queue(site, team);
      [[fallthrough]];
    case Service::gnu_fork:  // (function, data, ...)
      fork(argument(0), {argument(1)}, enter);
      return {};
    case Service::llvm_open_queue:
      open_queue(site, team);
      return {};
    case Service::gnu_open_queue:
      open_queue(site, team);
      return next_part(site);
    case Service::llvm_next_part:
    case Service::gnu_next_part:
      return next_part(site);
    default:
      return {};
  }
}

void LibraryCall::copy_small_object(bool fills) {
  const Value bytes = argument(2);
  if (!bytes.is_known() || bytes.bits > largest_object) return;
  const Value pattern = computed(Op::multiply, 64, narrowed(argument(1), 8), exactly(0x0101010101010101));
  for (std::uint64_t offset = 0; offset < bytes.bits; offset += 8) {
    const int bits = 8 * int(std::min<std::uint64_t>(8, bytes.bits - offset));
    const Value word = fills ? pattern : memory_.load(state_, plus(argument(1), offset), bits);
    memory_.store(state_, plus(argument(0), offset), bits, word, in_loop_);
  }
}

void LibraryCall::fork(Value function, const std::vector<Value>& arguments,
                       const std::function<void(Value)>& enter) {
  const Value stack = state_[slot::stack_pointer], own = plus(stack, 0 - 16 * (arguments.size() + 1));
  const std::size_t in_registers = convention_.arguments.size();
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (index < in_registers) {
      state_[convention_.arguments[index]] = arguments[index];
    } else {
      memory_.store(state_, plus(own, 8 * (index - in_registers)), 64, arguments[index], false);
    }
  }
  memory_.store(state_, thread_number, 64, exactly(0), false);
  state_[slot::stack_pointer] = own;
  enter(function);
  state_[slot::stack_pointer] = stack;
}

// (place, thread, schedule, &is last, &first, &last, &stride, step, chunk). LLVM's library gives a team of
// one the whole loop at once.
void LibraryCall::give_static_part(const CallSite& site, int team) {
  const int bits = 8 * site.counter_bytes;
  const Value chunk = narrowed(argument(8), bits);
  Value stride = plus(memory_.load(state_, argument(5), bits), 1);
  if (team > 1 && (argument(2).bits & schedule_bits) == static_chunked && chunk.is_known() &&
      chunk.bits > 0) {
    stride = chunk;
    memory_.store(state_, argument(5), bits, plus(memory_.load(state_, argument(4), bits), chunk.bits - 1),
                  in_loop_);
  }
  memory_.store(state_, argument(3), 32, exactly(1), in_loop_);
  memory_.store(state_, argument(6), bits, stride, in_loop_);
}

// (..., first, bound, step, chunk). LLVM's bound is the last value, and GNU's lies beyond it. The few chunks
// of a guided schedule count as one.
void LibraryCall::open_queue(const CallSite& site, int team) {
  if (deals_sections(site)) {
    memory_.store(state_, queue_first, 64, exactly(0), false);
    memory_.store(state_, queue_end, 64, narrowed(argument(site.bounds_in), 32), false);
    return;
  }
  const auto stated = [&](int offset) {
    return computed(Op::extend_sign, 64, argument(site.bounds_in + offset), exactly(8 * site.counter_bytes));
  };
  const bool in_chunks = is_llvm_queue(site)
                             ? team > 1 && (argument(2).bits & schedule_bits) == dynamic_chunked
                             : site.callee.find("dynamic") != std::string::npos;
  const Value step = computed(Op::multiply, 64, stated(2), stated(3));
  memory_.store(state_, queue_first, 64, stated(0), false);
  memory_.store(state_, queue_end, 64, plus(stated(1), is_llvm_queue(site) ? 1 : 0), false);
  memory_.store(state_, queue_sign, 64, exactly(std::int64_t(stated(2).bits) < 0 ? all_bits : 1), false);
  memory_.store(state_, queue_step, 64, in_chunks && step.is_known() ? step : exactly(0), false);
}

Value LibraryCall::next_part(const CallSite& site) {
  const auto word = [&](Value place) { return memory_.load(state_, place, 64); };
  const Value first = word(queue_first), end = word(queue_end);
  if (deals_sections(site)) {  // They are numbered from 1, and 0 ends them.
    memory_.store(state_, queue_first, 64, plus(first, 1), false);
    return exactly(first.bits < end.bits ? first.bits + 1 : 0);
  }
  const std::uint64_t sign = word(queue_sign).bits, step = word(queue_step).bits;
  const auto left = std::int64_t((end.bits - first.bits) * sign);
  const bool is_known = first.is_known() && end.is_known();
  const Value stop = is_known && step != 0 && std::int64_t(step * sign) < left ? plus(first, step) : end;
  const int bits = 8 * site.counter_bytes;
  memory_.store(state_, argument(site.bounds_out), bits, first, false);
  memory_.store(state_, argument(site.bounds_out + 1), bits, plus(stop, is_llvm_queue(site) ? all_bits : 0),
                false);
  memory_.store(state_, queue_first, 64, is_known ? stop : exactly(0), false);
  if (is_known) return exactly(left > 0 ? 1 : 0);
  memory_.store(state_, queue_end, 64, exactly(0), false);  // Unknown bounds give one part.
  return exactly(1);
}

}  // namespace cyclecast::control
