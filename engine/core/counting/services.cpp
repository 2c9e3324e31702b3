#include "engine/core/counting/services.hpp"

namespace cyclecast::control {
namespace {

constexpr std::uint64_t largest_object = 512;  // Anything larger that is copied at once is an array.
constexpr std::uint64_t most_shared_variables = 256;

// The OpenMP library's own words, above the caller's arguments.
constexpr std::uint64_t library_words = stack_start + region_bytes / 2;
constexpr Value thread_number = exactly(library_words), queue_is_open = exactly(library_words + 8),
                queue_first = exactly(library_words + 16), queue_last = exactly(library_words + 24);

Value plus(Value value, std::uint64_t offset) { return computed(Op::add, 64, value, exactly(offset)); }

}  // namespace

Value LibraryCall::argument(std::size_t number) const {
  const std::size_t in_registers = convention_.arguments.size();
  if (number < in_registers) return state_[convention_.arguments[number]];
  const std::uint64_t offset = 8 * (number - in_registers) + (tail_ ? convention_.return_address_bytes : 0);
  return memory_.load(state_, plus(state_[slot::stack_pointer], offset), 64);
}

void LibraryCall::serve(const CallSite& site, int number, int team, const std::function<void(Value)>& enter) {
  const Value result = result_of(site, number, team, enter);
  for (const Slot each : convention_.results) state_[each] = {};
  state_[convention_.results.front()] = result;
}

Value LibraryCall::result_of(const CallSite& site, int number, int team,
                             const std::function<void(Value)>& enter) {
  const Value allocated = exactly(first_allocation + number * region_bytes);
  const int bits = 8 * site.counter_bytes;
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
    case Service::team_size:
      return exactly(team);
    case Service::gives_zero:
    case Service::gives_one:
      return exactly(site.service == Service::gives_one ? 1 : 0);
    case Service::llvm_fork: {  // (place, count, function, shared variables...)
      std::vector arguments{thread_number, thread_number};
      for (std::uint64_t index = 0; index < std::min(argument(1).bits & low_bits(32), most_shared_variables);
           ++index)
        arguments.push_back(argument(3 + index));
      fork(argument(2), arguments, enter);
      return {};
    }
    case Service::llvm_static_part: {  // (place, thread, schedule, &is last, &first, &last, &stride, ...)
      const Value last = memory_.load(state_, argument(5), bits);
      memory_.store(state_, argument(3), 32, exactly(1), in_loop_);
      memory_.store(state_, argument(6), bits, plus(last, 1), in_loop_);
      return {};
    }
    case Service::gnu_fork_queue:
      open_queue(site);
      [[fallthrough]];
    case Service::gnu_fork:  // (function, data, ...)
      fork(argument(0), {argument(1)}, enter);
      return {};
    case Service::llvm_open_queue:
      open_queue(site);
      return {};
    case Service::gnu_open_queue:
      open_queue(site);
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

void LibraryCall::open_queue(const CallSite& site) {
  memory_.store(state_, queue_is_open, 64, exactly(1), false);
  memory_.store(state_, queue_first, 64, argument(site.bounds_in), false);
  memory_.store(state_, queue_last, 64, argument(site.bounds_in + 1), false);
}

// The first part is the whole loop.
Value LibraryCall::next_part(const CallSite& site) {
  const Value is_open = memory_.load(state_, queue_is_open, 64);
  const int bits = 8 * site.counter_bytes;
  memory_.store(state_, argument(site.bounds_out), bits, memory_.load(state_, queue_first, bits), false);
  memory_.store(state_, argument(site.bounds_out + 1), bits, memory_.load(state_, queue_last, bits), false);
  memory_.store(state_, queue_is_open, 64, exactly(0), false);
  return is_open;
}

}  // namespace cyclecast::control
