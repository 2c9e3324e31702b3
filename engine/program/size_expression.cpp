#include "engine/program/size_expression.hpp"

#include <fmt/core.h>

#include <cctype>
#include <cmath>

#include "engine/program/choices.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr std::size_t longest_size_expression = 500;  // Also bounds the depth of recursion.

class SizeParser {
 public:
  explicit SizeParser(std::string_view text) : text_(text), rest_(trimmed(text)) {}

  Expression whole() {
    Expression result = sum();
    if (!rest_.empty()) refuse("one of + - * /");
    return result;
  }

 private:
  Expression sum() {
    Expression result = product();
    while (true) {
      if (take('+')) {
        result = result + product();
      } else if (take('-')) {
        result = result - product();
      } else {
        return result;
      }
    }
  }

  Expression product() {
    Expression result = factor();
    while (true) {
      if (take('*')) {
        result = result * factor();
      } else if (take('/')) {
        const Expression divisor = factor();
        if (divisor.constant() == 0) throw InputError(fmt::format("'{}' divides by zero; mend it", text_));
        result = result / divisor;
      } else {
        return result;
      }
    }
  }

  Expression factor() {
    if (take('-')) return Expression(0) - factor();
    if (take('+')) return factor();
    if (take('(')) {
      Expression inner = sum();
      if (!take(')')) refuse("a closing parenthesis");
      return inner;
    }
    if (is_digit(0)) return number();
    if (!is_letter(0)) refuse("a number or a name");
    return Expression::size(take_word(name_length()));
  }

  Expression number() {
    std::size_t length = 0;
    while (is_digit(length) || is_letter(length) || at(length) == '.') ++length;
    if (at(length) == '+' && std::tolower(at(length - 1)) == 'e') {
      for (++length; is_digit(length);) ++length;
    }
    std::string word = take_word(length);
    std::erase(word, '_');
    const double value = parse_number(word);
    if (value != std::floor(value) || value >= 0x1p53) {
      throw InputError(fmt::format("'{}' does not fit a size; give a whole number below 2^53", word));
    }
    return static_cast<std::int64_t>(value);
  }

  // Members and elements are part of a name: grid.nx, grid%nx, Grid::nx, extent[0].
  [[nodiscard]] std::size_t name_length() const {
    std::size_t length = 0;
    while (true) {
      if (is_letter(length) || is_digit(length) ||
          std::string_view(".:[]").find(at(length)) != std::string::npos ||
          (at(length) == '%' && is_letter(length + 1))) {
        ++length;
      } else {
        return length;
      }
    }
  }

  [[nodiscard]] char at(std::size_t index) const { return index < rest_.size() ? rest_[index] : ' '; }
  [[nodiscard]] bool is_digit(std::size_t index) const { return at(index) >= '0' && at(index) <= '9'; }
  [[nodiscard]] bool is_letter(std::size_t index) const {
    return std::isalpha(static_cast<unsigned char>(at(index))) != 0 || at(index) == '_';
  }

  std::string take_word(std::size_t length) {
    std::string word(rest_.substr(0, length));
    rest_ = trimmed(rest_.substr(length));
    return word;
  }

  bool take(char sign) {
    if (!rest_.starts_with(sign)) return false;
    take_word(1);
    return true;
  }

  [[noreturn]] void refuse(std::string_view expected) const {
    throw InputError(
        fmt::format("'{}' needs {} {}; write whole numbers and names joined by + - * / and parentheses",
                    text_, expected, rest_.empty() ? "at its end" : fmt::format("before '{}'", rest_)));
  }

  std::string_view text_, rest_;
};

}  // namespace

Expression parse_size_expression(std::string_view text) {
  if (text.size() > longest_size_expression) {
    throw InputError(fmt::format("an expression has at most {} characters; name its parts under [sizes]",
                                 longest_size_expression));
  }
  return SizeParser(text).whole();
}

}  // namespace cyclecast
