// The memory that measured kernels work on.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/predict/plan.hpp"
#include "validation/timing/buffer.hpp"

namespace cyclecast {

struct ArrayNeed {
  std::string name;
  ByteRange range;  // From the pointer that the kernels get.
  ValueType element;
  bool written = false;
  bool passed = false;  // If not, the kernel makes it.
};

// Reals between 0.25 and 0.75, which roots, logarithms and divisions all accept; integers of 1.
void fill_safely(std::span<std::byte> memory, ValueType element);

// Writes back and drops these lines from every cache.
void evict(std::span<const std::byte> memory);

class ArrayStore {
 public:
  ArrayStore(std::vector<ArrayNeed> needs, Pages pages);

  // Gives each passed array without memory its own, with safe values. Each of `cores` is the first to touch
  // its part of each array.
  void allocate_rest(const std::vector<int>& cores);
  // Zeroed and untouched, from the array's pointer on.
  std::byte* allocate(std::size_t array, std::size_t bytes);
  // Memory of someone else's, of which `bytes` are restored and evicted.
  void adopt(std::size_t array, std::byte* start, std::size_t bytes);

  [[nodiscard]] const std::vector<ArrayNeed>& needs() const { return needs_; }
  [[nodiscard]] std::byte* start(std::size_t array) const { return held_[array].start; }
  [[nodiscard]] std::size_t bytes(std::size_t array) const;  // From its start on.

  void remember();  // The values of the arrays that are written ...
  void restore();   // ... come back.
  void evict_all() const;
  // An array that holds an infinity or NaN which it did not hold when remembered.
  [[nodiscard]] std::optional<std::size_t> spoilt() const;

 private:
  struct Held {
    std::byte* start = nullptr;
    std::span<std::byte> memory;
    Buffer buffer, remembered;
  };

  std::vector<ArrayNeed> needs_;
  std::vector<Held> held_;
  Pages pages_;
  std::size_t allocated_ = 0;
};

}  // namespace cyclecast
