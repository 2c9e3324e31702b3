#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace cyclecast {

enum class Isa { x86_64, aarch64 };

// What a compiler and LLVM's scheduling models need to know of a machine.
struct Target {
  Isa isa = Isa::x86_64;
  std::string cpu;      // LLVM's name.
  std::string gcc_cpu;  // gcc's name, where it differs.
  int vector_bits = 0;  // The widest vector register; for SVE, the implemented length.

  [[nodiscard]] std::string triple() const {
    return isa == Isa::x86_64 ? "x86_64-linux-gnu" : "aarch64-linux-gnu";
  }
  // Compilers keep to 256 bits on Intel's cores, whose clock drops with wider ones.
  [[nodiscard]] int usual_vector_bits() const {
    return isa == Isa::x86_64 && !cpu.starts_with("znver") ? std::min(vector_bits, 256) : vector_bits;
  }
  bool operator==(const Target&) const = default;
};

// Those that LLVM knows.
[[nodiscard]] const std::vector<std::string>& cpu_names(Isa isa);
[[nodiscard]] int widest_x86_vector_bits(const std::string& cpu);  // Precondition: LLVM knows it.

}  // namespace cyclecast
