// The small functions of the C, C++ and Fortran libraries, whose cost does not grow with a program's sizes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cyclecast {

struct LibraryFunction {
  enum class Kind {
    parses,     // Its result is the number in a text.
    scans,      // It reads numbers into the variables that its arguments point to.
    transfers,  // Other input, output and handling of a short text.
    other
  };

  std::string_view name;  // One for all that do the same, such as atoi, strtol and std::stoi.
  Kind kind = Kind::other;
  double instructions = 0;  // Of a typical call.
  bool measured = true;     // Else they are estimated.

  // In an innermost loop such calls are bulk work, whose time depends on the text and the device.
  [[nodiscard]] bool handles_text() const { return kind == Kind::scans || kind == Kind::transfers; }
};

// These stand for calls with blocks that glibc keeps in each thread's cache (TCACHE_MAX_BINS of 16 bytes).
constexpr const char *small_malloc = "malloc of a small block", *small_free = "free of a small block";
constexpr double largest_small_block = 1032;

// Precondition: the user's code does not define the symbol.
[[nodiscard]] std::optional<LibraryFunction> library_function(std::string_view symbol);
// However two compilers spell it.
[[nodiscard]] bool is_same_function(const std::string& symbol, const std::string& other);

}  // namespace cyclecast
