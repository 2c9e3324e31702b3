#include <algorithm>
#include <cctype>

#include "engine/frontend/offload/layout.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

void blank(std::string& text, std::size_t from, std::size_t to) {
  std::replace_if(
      text.begin() + from, text.begin() + std::min(to, text.size()),
      [](char letter) { return letter != '\n'; }, ' ');
}

std::string without_comments_and_literals(std::string text) {
  const auto after = [&](std::string_view end, std::size_t from) {
    return std::min(text.find(end, from), text.size() - end.size()) + end.size();
  };
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    std::size_t end = at;
    if (text.compare(at, 2, "//") == 0) end = after("\n", at);
    if (text.compare(at, 2, "/*") == 0) end = after("*/", at + 2);
    // An apostrophe also parts digits.
    if (text[at] == '"' || (text[at] == '\'' && (at == 0 || !is_in_word(text[at - 1])))) {
      for (end = at + 1; end < text.size() && text[end] != text[at] && text[end] != '\n';)
        end += text[end] == '\\' ? 2 : 1;
      ++end;
    }
    blank(text, at, end);
  }
  return text;
}

class CLayout {
 public:
  explicit CLayout(std::string_view text) : code_(without_comments_and_literals(std::string(text))) {
    for (std::size_t at = 0; at < code_.size(); at = std::min(code_.find('\n', at), code_.size()) + 1)
      line_starts_.push_back(at);
    take_out_directives();
  }

  std::vector<DirectiveText> directives() && {
    for (DirectiveText& directive : directives_) {
      const std::size_t at = line_starts_[directive.line - 1], start = next(at);
      directive.statement = {line_of(start), line_of(end_of_statement(start, 0) - 1)};
      place_in_blocks(directive, at);
    }
    return std::move(directives_);
  }

 private:
  void take_out_directives() {
    for (std::size_t line = 0; line < line_starts_.size(); ++line) {
      const std::size_t hash = code_.find_first_not_of(" \t", line_starts_[line]);
      if (hash == std::string::npos || code_[hash] != '#') continue;
      std::size_t end = code_.find('\n', hash);
      while (end != std::string::npos && code_[code_.find_last_not_of(" \t", end - 1)] == '\\')
        end = code_.find('\n', end + 1);
      std::string words(trimmed(code_.substr(hash + 1, end - hash - 1)));
      std::ranges::replace_if(
          words, [](char letter) { return letter == '\\' || letter == '\n' || letter == '\t'; }, ' ');
      blank(code_, hash, end);
      const std::string_view pragma = "pragma";
      if (words.starts_with(pragma))
        directives_.push_back({std::string(trimmed(words.substr(pragma.size()))), int(line) + 1});
    }
    std::erase_if(directives_,
                  [](const DirectiveText& each) { return !starts_with_any(each.words, {"acc ", "omp "}); });
  }

  [[nodiscard]] int line_of(std::size_t at) const {
    return int(std::ranges::upper_bound(line_starts_, at) - line_starts_.begin());
  }
  [[nodiscard]] std::size_t next(std::size_t at) const {
    return std::min(code_.find_first_not_of(" \t\n", at), code_.size());
  }

  [[nodiscard]] std::string_view word_at(std::size_t at) const {
    const std::string_view rest = std::string_view(code_).substr(at);
    return rest.substr(0, std::ranges::find_if_not(rest, is_in_word) - rest.begin());
  }

  [[nodiscard]] std::size_t end_of_statement(std::size_t at, int depth) const {
    constexpr int deepest = 200;
    const std::string_view word = word_at(at);
    if ((word == "for" || word == "while" || word == "if" || word == "switch") && depth < deepest) {
      const std::size_t end =
          end_of_statement(next(closing_bracket(code_, code_.find('(', at)) + 1), depth + 1);
      return word == "if" && word_at(next(end)) == "else"
                 ? end_of_statement(next(next(end) + word_at(next(end)).size()), depth + 1)
                 : end;
    }
    const bool is_block = code_[at] == '{';
    for (; at < code_.size() && code_[at] != ';' && code_[at] != '}'; ++at) {
      if (code_[at] == '(' || code_[at] == '{') at = closing_bracket(code_, at);
      if (is_block) break;
    }
    return std::min(at + 1, code_.size());
  }

  void place_in_blocks(DirectiveText& directive, std::size_t place) const {
    std::size_t heading = 0;
    for (std::size_t at = 0; at < place; ++at) {
      if (code_[at] == '(') at = std::min(place, closing_bracket(code_, at));
      if (code_[at] == ';' || code_[at] == '}') heading = at + 1;
      if (code_[at] != '{') continue;
      const std::size_t end = closing_bracket(code_, at), start = next(heading),
                        parenthesis = code_.find('(', start);
      if (end >= place) directive.in_step_until = line_of(end);
      if (end < place) {
        at = end;
      } else if (parenthesis < at && word_at(start) == "if") {
        directive.condition_line = line_of(start);
        directive.condition = code_.substr(parenthesis, at - parenthesis);
      }
      heading = at + 1;
    }
  }

  std::string code_;
  std::vector<std::size_t> line_starts_;
  std::vector<DirectiveText> directives_;
};

}  // namespace

std::size_t closing_bracket(std::string_view text, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < text.size(); ++at) {
    depth += int(text[at] == '(' || text[at] == '[' || text[at] == '{') -
             int(text[at] == ')' || text[at] == ']' || text[at] == '}');
    if (depth == 0) return at;
  }
  return text.size();
}

std::vector<DirectiveText> directives_in_c(std::string_view text) { return CLayout(text).directives(); }

}  // namespace cyclecast
