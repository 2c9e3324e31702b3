// Calls of the C and OpenMP libraries, as far as later branches depend on them. A team is followed as its
// only member, who does all the work.
#pragma once

#include <functional>

#include "engine/counting/state.hpp"

namespace cyclecast::control {

class LibraryCall {
 public:
  LibraryCall(const Convention& convention, Memory& memory, State& state, bool tail, bool in_loop)
      : convention_(convention), memory_(memory), state_(state), tail_(tail), in_loop_(in_loop) {}

  [[nodiscard]] Value argument(std::size_t number) const;
  void write_through(std::size_t pointer_argument, std::int64_t offset, int bits, Value value);
  // `number` tells call sites apart. `enter` follows the function at an address, with its arguments in place.
  void serve(const CallSite& site, int number, int team, const std::function<void(Value)>& enter);

 private:
  Value result_of(const CallSite& site, int number, int team, const std::function<void(Value)>& enter);
  void copy_small_object(bool fills);
  void fork(Value function, const std::vector<Value>& arguments, const std::function<void(Value)>& enter);
  void give_static_part(const CallSite& site, int team);
  void open_queue(const CallSite& site, int team);
  Value next_part(const CallSite& site);

  const Convention& convention_;
  Memory& memory_;
  State& state_;
  bool tail_, in_loop_;
};

}  // namespace cyclecast::control
