#include "engine/frontend/workload/vocabulary.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "engine/support/settings.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

std::string toml_key(const std::string& key) {
  const bool bare =
      std::ranges::all_of(key, [](unsigned char each) { return std::isalnum(each) != 0 || each == '_'; });
  return bare ? key : toml_string(key);
}

std::string toml_flags(const OptionUse& use) {
  std::vector<std::string> flags = split(use.key.empty() ? use.value : use.key + "=" + use.value, ' ');
  std::ranges::transform(flags, flags.begin(), toml_string);
  return "[" + joined(flags, ", ") + "]";
}

}  // namespace

Vocabulary workload_words(Vocabulary others) {
  return [others = std::move(others)](const OptionUse& use) {
    constexpr auto keys = std::to_array<std::string_view>(
        {"branch", "mispredict", "trips", "locality", "span", "prices", "flags"});
    const std::string key = use.option == "call" ? "prices" : use.option;
    if (std::ranges::count(keys, key) == 0) return others(use);
    if (use.value.empty()) return "the key " + key;
    if (key == "flags") return "flags = " + toml_flags(use);
    return fmt::format("{}{} = {}", key, use.key.empty() ? "" : "." + toml_key(use.key), use.value);
  };
}

}  // namespace cyclecast
