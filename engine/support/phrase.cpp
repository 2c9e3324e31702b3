#include "engine/support/phrase.hpp"

#include <algorithm>

namespace cyclecast {

std::string plain_words(const OptionUse& use) {
  const std::string setting = use.key.empty() ? use.value : use.key + " = " + use.value;
  return fmt::format("the option {}{}", use.option, setting.empty() ? "" : " (" + setting + ")");
}

Phrase::Phrase(std::string text) {
  if (!text.empty()) parts_.emplace_back(std::move(text));
}

Phrase Phrase::formatted(std::string_view pattern, fmt::format_args figures) {
  const auto take_until = [&](std::string_view& rest, char end) {
    const std::string_view taken = rest.substr(0, rest.find(end));
    rest.remove_prefix(std::min(rest.size(), taken.size() + 1));
    return taken;
  };
  Phrase phrase;
  while (!pattern.empty()) {
    phrase += fmt::vformat(take_until(pattern, '<'), figures);
    std::string_view use = take_until(pattern, '>');
    if (use.empty()) continue;
    const std::string_view option = take_until(use, ' ');
    const std::string_view key = use.find('=') == std::string_view::npos ? "" : take_until(use, '=');
    phrase += OptionUse{std::string(option), fmt::vformat(key, figures), fmt::vformat(use, figures)};
  }
  return phrase;
}

std::string Phrase::text(const Vocabulary& words) const {
  std::string text;
  for (const auto& part : parts_) {
    const auto* use = std::get_if<OptionUse>(&part);
    text += use != nullptr ? words(*use) : std::get<std::string>(part);
  }
  return text;
}

Phrase& Phrase::operator+=(const Phrase& more) {
  parts_.insert(parts_.end(), more.parts_.begin(), more.parts_.end());
  return *this;
}

}  // namespace cyclecast
