// What flang's library does to array descriptors. The elements that it copies are counted from the source.
#pragma once

#include "engine/counting/state.hpp"

namespace cyclecast::control {

// Descriptors are given by their addresses.
class ArrayCall {
 public:
  // `allocated`: the storage that this call may hand out.
  ArrayCall(Memory& memory, State& state, Value allocated)
      : memory_(memory), state_(state), allocated_(allocated) {}

  void set_bounds(Value descriptor, Value dimension, Value lower, Value upper);
  void allocate(Value descriptor);
  void allocate_like(Value to, Value from);
  // A target that is allocated is taken to have the right shape.
  void assign(Value to, Value from);
  [[nodiscard]] Value is_contiguous(Value descriptor) const;

 private:
  [[nodiscard]] Value read(Value object, std::int64_t offset, int bits = 64) const;
  void write(Value object, std::int64_t offset, Value value, int bits = 64);
  [[nodiscard]] int rank_of(Value descriptor) const;
  void copy_record(Value to, Value from, std::uint64_t bytes);

  Memory& memory_;
  State& state_;
  Value allocated_;
};

}  // namespace cyclecast::control
