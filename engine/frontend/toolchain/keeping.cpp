#include "engine/frontend/toolchain/keeping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "engine/support/error.hpp"
#include "engine/support/files.hpp"

namespace cyclecast {
namespace {

// An alias reaches a function by its symbol, where a private member, an overload or a template has no name
// whose address could be taken.
std::string pointers_to(const std::vector<std::string>& symbols) {
  const auto in_symbol = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::string text;
  for (int n = 0; const std::string& symbol : symbols) {
    if (symbol == "main" || !std::ranges::all_of(symbol, in_symbol)) continue;
    text += fmt::format(
        "static void {0}_alias(void) __attribute__((alias(\"{1}\")));\nvoid (*{0})(void) = {0}_alias;\n",
        keep_symbol(n++), symbol);
  }
  return text;
}

}  // namespace

std::filesystem::path object_keeping(const std::vector<std::string>& symbols, const Compiler& compiler,
                                     const std::filesystem::path& scratch) {
  if (compiler.language() == Language::fortran)
    return compiler.is_gcc() ? compiler.object({"-fkeep-static-functions"}) : compiler.object();
  const std::filesystem::path header = scratch / "kept.h";
  write_atomically(header, pointers_to(symbols));
  try {
    return compiler.object({"-w", "-include", header.string()});
  } catch (const InputError&) {  // The symbols are clang's, and gcc spells a few in its own way.
    return compiler.is_gcc() ? compiler.object({"-fkeep-static-functions"}) : compiler.object();
  }
}

}  // namespace cyclecast
