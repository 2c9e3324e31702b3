// Reads a function's sizes and arrays from the program's memory.
#pragma once

#include <array>
#include <cstdint>

#include "validation/probes/interface.hpp"

namespace cyclecast::probes {

// A path may lead through a pointer that this call would never follow, and that is null or stale.
class Reader {
 public:
  // A real number comes as the bits of a double, and what cannot be read as 0.
  [[nodiscard]] std::int64_t read(const Path& path, std::uint64_t root);
  void forget_pages() { ++epoch_; }  // When memory may have been given back.

 private:
  struct ReadablePage {
    std::uintptr_t number = 0;
    std::uint64_t epoch = 0;
  };

  [[nodiscard]] bool is_readable(std::uintptr_t address);
  [[nodiscard]] bool load(std::uintptr_t address, std::int64_t bytes, std::uint64_t& value);

  std::array<ReadablePage, 256> pages_{};
  std::uint64_t epoch_ = 1;
};

}  // namespace cyclecast::probes
