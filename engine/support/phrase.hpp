// Text for people that may name an option. The engine knows no option's spelling: the command line, a
// workload file and the library each supply their own.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cyclecast {

// "Set this option", such as trips with the key "12" and the value "N". Key and value may be empty.
struct OptionUse {
  std::string option, key, value;
  auto operator<=>(const OptionUse&) const = default;
};

using Vocabulary = std::function<std::string(const OptionUse&)>;

// For a reader whose tool is not known: "the option trips (12 = N)".
[[nodiscard]] std::string plain_words(const OptionUse& use);

class Phrase {
 public:
  Phrase() = default;
  Phrase(std::string text);
  Phrase(const char* text) : Phrase(std::string(text)) {}
  Phrase(OptionUse use) : parts_{std::move(use)} {}

  // A format of {fmt} with numbered arguments, in which <option>, <option value> or <option key=value> names
  // an option. Only the pattern is searched for those, so an argument stays text.
  template <class... Figures>
  [[nodiscard]] static Phrase of(std::string_view pattern, const Figures&... figures) {
    return formatted(pattern, fmt::make_format_args(figures...));
  }

  [[nodiscard]] bool empty() const { return parts_.empty(); }
  [[nodiscard]] std::string text(const Vocabulary& words) const;
  Phrase& operator+=(const Phrase& more);
  auto operator<=>(const Phrase&) const = default;

 private:
  [[nodiscard]] static Phrase formatted(std::string_view pattern, fmt::format_args figures);

  std::vector<std::variant<std::string, OptionUse>> parts_;
};

[[nodiscard]] inline Phrase operator+(Phrase first, const Phrase& second) { return first += second; }

}  // namespace cyclecast
