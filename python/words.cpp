#include "python/words.hpp"

#include <algorithm>
#include <set>

namespace cyclecast::python {
namespace {

// Numbers, and capitals that stand for them, need no quotes.
std::string literal(const std::string& text) {
  const bool is_number =
      text.find_first_not_of("0123456789.e+-") == std::string::npos || text == "N" || text == "P";
  return is_number ? text : '"' + text + '"';
}

}  // namespace

std::string keyword_words(const api::Option& option) {
  static const std::map<std::string, std::string> renamed{
      {"param", "sizes"}, {"set", "overrides"}, {"call", "prices"}, {"plot-kind", "kind"}};
  static const std::set<std::string> same{
      "machine", "function", "compiler",  "flags",       "cores",       "smt",
      "ranks",   "cold",     "branch",    "mispredict",  "trips",       "locality",
      "span",    "launch",   "placement", "first-touch", "cache-model", "compile-commands"};
  if (option.name == "command") return "cyclecast " + option.value;
  if (!renamed.contains(option.name) && !same.contains(option.name))
    return "the program's option --" + option.name;
  std::string keyword = renamed.contains(option.name) ? renamed.at(option.name) : option.name;
  std::ranges::replace(keyword, '-', '_');
  if (!option.key.empty()) return keyword + "={" + literal(option.key) + ": " + literal(option.value) + "}";
  if (option.value.empty()) return keyword + (keyword == "cold" ? "=True" : "=");
  return keyword + "=" + literal(option.value);
}

}  // namespace cyclecast::python
