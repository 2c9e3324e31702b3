#include "engine/program/formula.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr std::size_t longest_formula = 2000;  // Also bounds the depth of recursion.

double result_of(char sign, double left, double right) {
  switch (sign) {
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '*':
      return left * right;
    case '/':
      return left / right;
    default:
      return std::pow(left, right);
  }
}

}  // namespace

class Formula::Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), rest_(trimmed(text)) { formula_.steps_.clear(); }

  Formula whole() && {
    sum();
    if (!rest_.empty()) refuse("one of + - * / ^");
    return std::move(formula_);
  }

 private:
  void sum() {
    product();
    while (const char sign = take("+-")) {
      product();
      formula_.steps_.emplace_back(sign);
    }
  }

  void product() {
    signed_power();
    while (const char sign = take("*/")) {
      signed_power();
      formula_.steps_.emplace_back(sign);
    }
  }

  void signed_power() {
    char sign = take("+-");
    if (sign != 0) {
      formula_.steps_.emplace_back(0.0);
    } else {
      operand();
      sign = take("^");
    }
    if (sign == 0) return;
    signed_power();
    formula_.steps_.emplace_back(sign);
  }

  void operand() {
    if (take("(") != 0) {
      sum();
      if (take(")") == 0) refuse("a closing parenthesis");
      return;
    }
    const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
    std::size_t length = std::ranges::find_if_not(rest_, in_name) - rest_.begin();
    if (length == 0) refuse("a number or a name");
    if (std::isdigit(static_cast<unsigned char>(rest_.front())) != 0) {
      double number = 0;
      const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
      if (error != std::errc()) refuse("a smaller number");
      length = end - rest_.begin();
      formula_.steps_.emplace_back(number);
    } else {
      formula_.steps_.emplace_back(std::string(rest_.substr(0, length)));
    }
    rest_ = trimmed(rest_.substr(length));
  }

  // The next character if it is one of these, else 0.
  char take(std::string_view signs) {
    if (rest_.empty() || signs.find(rest_.front()) == std::string_view::npos) return 0;
    const char sign = rest_.front();
    rest_ = trimmed(rest_.substr(1));
    return sign;
  }

  [[noreturn]] void refuse(std::string_view expected) const {
    throw InputError(
        fmt::format("'{}' needs {} {}; write numbers and names joined by + - * / ^ and parentheses", text_,
                    expected, rest_.empty() ? "at its end" : fmt::format("before '{}'", rest_)));
  }

  std::string_view text_, rest_;
  Formula formula_;
};

Formula Formula::parse(std::string_view text) {
  if (text.size() > longest_formula)
    throw InputError(fmt::format("a formula has at most {} characters; shorten it", longest_formula));
  return Parser(text).whole();
}

double Formula::at(const GivenSizes& labels) const {
  std::vector<double> stack;
  for (const auto& step : steps_) {
    if (const auto* number = std::get_if<double>(&step)) {
      stack.push_back(*number);
    } else if (const auto* name = std::get_if<std::string>(&step)) {
      stack.push_back(labels.at(*name));
    } else {
      const double right = stack.back();
      stack.pop_back();
      stack.back() = result_of(std::get<char>(step), stack.back(), right);
    }
  }
  return stack.back();
}

std::set<std::string> Formula::names() const {
  std::set<std::string> names;
  for (const auto& step : steps_) {
    if (const auto* name = std::get_if<std::string>(&step)) names.insert(*name);
  }
  return names;
}

}  // namespace cyclecast
