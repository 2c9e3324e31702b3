#include "engine/frontend/offload/preprocessed.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace cyclecast {
namespace {

// A line marker writes the bytes beyond ASCII in octal.
std::string unescaped(llvm::StringRef quoted) {
  constexpr int octal = 8, digits = 3;
  std::string plain;
  while (!quoted.empty()) {
    const bool is_escape = quoted.size() > 1 && quoted.consume_front("\\");
    unsigned byte = 0;
    const bool is_number = is_escape && !quoted.take_front(digits).getAsInteger(octal, byte);
    plain += is_number ? char(byte) : quoted.front();
    quoted = quoted.substr(is_number ? digits : 1);
  }
  return plain;
}

}  // namespace

const Position& PlacedText::origin_of(int line) const {
  return origins[std::clamp(line, 1, int(origins.size())) - 1];
}

PlacedText as_written(std::string text, const std::string& file) {
  std::vector<Position> origins;
  for (int line = 1, last = 1 + int(std::ranges::count(text, '\n')); line <= last; ++line)
    origins.push_back({file, line});
  return {std::move(text), std::move(origins)};
}

PlacedText from_preprocessor(std::string_view output) {
  PlacedText placed;
  Position next;
  bool is_system = false;
  for (const llvm::StringRef line : llvm::split(output, '\n')) {
    if (llvm::StringRef rest = line; rest.consume_front("# ") && !rest.consumeInteger(10, next.line)) {
      const auto [path, flags] = rest.substr(2).rsplit('"');
      next.file = llvm::sys::path::filename(unescaped(path));
      is_system = flags.contains('3');
    } else if (!is_system) {
      placed.text.append(line).push_back('\n');
      placed.origins.push_back(next);
      ++next.line;
    }
  }
  return placed;
}

}  // namespace cyclecast
