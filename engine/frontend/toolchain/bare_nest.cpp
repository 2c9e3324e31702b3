#include "engine/frontend/toolchain/bare_nest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <vector>

#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

struct Token {
  std::string_view text;
  std::size_t at = 0;
  [[nodiscard]] bool is_name() const {
    return std::isalpha(static_cast<unsigned char>(text[0])) != 0 || text[0] == '_';
  }
};

// Words, numbers and single signs, without comments and directives.
std::vector<Token> tokens_of(std::string_view text) {
  const auto in_word = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
  };
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    std::size_t length = 1;
    if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/"), rest.size()) + 2;
    } else if (rest.starts_with("//") || rest.starts_with('#')) {
      for (length = 0; length < rest.size() && rest[length] != '\n'; ++length)
        length += rest[length] == '\\' ? 1 : 0;
    } else if (std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
      if (in_word(rest[0])) length = std::ranges::find_if_not(rest, in_word) - rest.begin();
      tokens.push_back({rest.substr(0, length), at});
    }
    at += length;
  }
  return tokens;
}

bool is_type_word(std::string_view word) {
  static const std::set<std::string_view> words{"double", "float", "int",   "long",    "unsigned",
                                                "short",  "char",  "const", "_Complex"};
  return words.contains(word);
}

struct Declarations {
  std::vector<std::string> arrays;  // Parameters.
  std::string scalars;              // Globals, so that a sum is not dead code.
  std::set<std::string_view> names;
};

Declarations declarations_of(const std::vector<Token>& tokens) {
  Declarations result;
  std::string type, declarator;
  for (const auto& token : tokens) {
    if (token.text != "," && token.text != ";") {
      if (is_type_word(token.text)) {
        type += std::string(token.text) + " ";
        continue;
      }
      if (declarator.empty()) result.names.insert(token.text);
      const bool opens_first = token.text == "[" && declarator.find('[') == std::string::npos;
      declarator += opens_first ? "[restrict " : token.text;
      continue;
    }
    if (declarator.find('[') != std::string::npos) {
      result.arrays.push_back(type + declarator);
    } else {
      result.scalars += type + declarator + "; ";
    }
    declarator.clear();
    if (token.text == ";") type.clear();
  }
  return result;
}

// Names that nothing declares or calls.
std::vector<std::string> size_parameters(const std::vector<Token>& tokens, std::set<std::string_view> known) {
  std::vector<std::string> sizes;
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    const auto& word = tokens[i].text;
    if (!tokens[i].is_name() || is_type_word(word) || word == "else" || tokens[i + 1].text == "(") continue;
    if (known.insert(word).second && !is_type_word(tokens[i - 1].text))
      sizes.push_back("int " + std::string(word));
  }
  return sizes;
}

}  // namespace

std::optional<std::string> wrap_bare_nest(std::string_view text, const std::string& file_name) {
  const auto tokens = tokens_of(text);
  const auto nest = std::ranges::find_if(tokens, [](const Token& token) {
    return token.text == "for" || token.text == "(" || token.text == "{";
  });
  if (nest == tokens.end() || nest == tokens.begin() || nest->text != "for") return std::nullopt;
  const Declarations declared = declarations_of({tokens.begin(), nest});
  auto parameters = size_parameters(tokens, declared.names);
  parameters.insert(parameters.end(), declared.arrays.begin(), declared.arrays.end());

  const std::size_t body = std::prev(nest)->at + 1;
  std::string quoted;
  for (const char c : file_name) quoted += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  return fmt::format(
      "double sqrt(double);\n#define swap(a, b)\n#line {} \"{}\"\n{}void kernel({}) {{{}\n}}\n",
      1 + std::ranges::count(text.substr(0, body), '\n'), quoted, declared.scalars, joined(parameters, ", "),
      text.substr(body));
}

}  // namespace cyclecast
