#include "engine/program/size_names.hpp"

#include <algorithm>

#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// Fortran's size(a, 2) and lbound(a, 2) are a.size2 and a.lower2.
std::string without_inquiry(std::string text) {
  for (const auto& [call, member] : {std::pair{"size(", ".size"}, {"lbound(", ".lower"}}) {
    if (!text.starts_with(call) || !text.ends_with(')')) continue;
    const auto arguments = split(text.substr(0, text.size() - 1).substr(std::string_view(call).size()), ',');
    if (!arguments.empty()) return arguments.front() + member + (arguments.size() > 1 ? arguments[1] : "1");
  }
  return text;
}

std::string plain_spelling(std::string_view name) {
  std::string text = without_inquiry(lower_case(name)) + ".";
  for (const auto& [from, to] :
       {std::pair{"->", "."}, {"%", "."}, {"()", ""}, {"[0]", ""}, {"_.", "."}, {" ", ""}}) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from))
      text.replace(at, std::string_view(from).size(), to);
  }
  if (text.starts_with("this.")) text.erase(0, text.find('.') + 1);
  return "." + text;
}

}  // namespace

bool means(std::string_view typed, std::string_view name) {
  return plain_spelling(name).ends_with(plain_spelling(typed));
}

const GivenSizes::value_type* given_size(const GivenSizes& given, const Size& size, const Kernel& kernel) {
  if (const auto exact = given.find(size.name); exact != given.end()) return &*exact;
  const GivenSizes::value_type* best = nullptr;
  for (const auto& entry : given) {
    // In C, n and N are two sizes.
    const bool taken = std::ranges::find(kernel.sizes, entry.first, &Size::name) != kernel.sizes.end();
    const bool is_meant =
        means(entry.first, size.name) || std::ranges::count(size.aliases, lower_case(entry.first)) > 0;
    if (!taken && is_meant && (best == nullptr || entry.first.size() > best->first.size())) best = &entry;
  }
  return best;
}

}  // namespace cyclecast
