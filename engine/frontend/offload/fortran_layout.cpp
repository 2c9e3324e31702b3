#include <algorithm>
#include <regex>

#include "engine/frontend/offload/layout.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

struct FortranLine {
  std::string code, directive;  // Without comments.
  std::string label;
};

FortranLine fortran_line(const std::string& raw) {
  constexpr std::size_t longest = 400;  // Enough to tell its kind, and safe for a regular expression.
  static const std::regex sentinel(R"((\s*!|c|\*)\$(acc|omp))"), labelled(R"((\d+)\s+)");
  const std::string text = lower_case(raw), start = text.substr(0, longest);
  std::smatch found;
  if (std::regex_search(start, found, sentinel, std::regex_constants::match_continuous)) {
    const std::string rest = text.substr(found.position(2));
    return {.directive = std::string(trimmed(rest.substr(0, rest.find('!'))))};
  }
  if (start.starts_with("c ") || start.starts_with('*') || start == "c") return {};
  const std::string code(trimmed(start.substr(0, start.find('!'))));
  if (!std::regex_search(code, found, labelled, std::regex_constants::match_continuous)) return {code};
  return {found.suffix(), "", found[1]};
}

bool starts_like(const FortranLine& line, const std::regex& pattern) {
  return std::regex_search(line.code, pattern, std::regex_constants::match_continuous);
}

// The third group is its label.
const std::regex& opens_loop() {
  static const std::regex pattern(R"((\w+\s*:\s*)?do(\s+(\d+)\b|\s+[a-z]|$))");
  return pattern;
}

// Lines count from 0 here.
int end_of_fortran_statement(const std::vector<FortranLine>& lines, int first) {
  static const std::regex closes(R"(end\s*do\b)");
  std::vector<std::string> labels;  // Of the open loops.
  for (int line = first; line < std::ssize(lines); ++line) {
    if (std::smatch loop;
        std::regex_search(lines[line].code, loop, opens_loop(), std::regex_constants::match_continuous))
      labels.push_back(loop[3]);
    if (!labels.empty() && labels.back().empty() && starts_like(lines[line], closes)) labels.pop_back();
    while (!labels.empty() && !labels.back().empty() && labels.back() == lines[line].label) labels.pop_back();
    if (labels.empty() && !lines[line].code.empty() && !lines[line].code.ends_with('&')) return line;
  }
  return int(lines.size()) - 1;
}

void place_in_blocks(DirectiveText& directive, const std::vector<FortranLine>& lines) {
  static const std::regex begins(R"((?!end)[\w\s(),=*]*\b(subroutine|function|program)\s+\w+)"),
      opens_if(R"((\w+\s*:\s*)?if\s*\(.*\bthen$)"), closes_if(R"(end\s*if\b)");
  static const std::regex ends_block(
      R"((end\s*(do|if|select|where|block|associate|subroutine|function|program)?|else(if)?|case|continue|contains)\b(?!\s*=))");
  if (!starts_like(lines[directive.statement.first - 1], ends_block))
    directive.in_step_until = directive.statement.last;
  int closed = 0;
  for (int first = directive.line - 1; first > 0 && !starts_like(lines[first], begins); --first) {
    if (directive.loop_line == 0 && starts_like(lines[first], opens_loop()) &&
        end_of_fortran_statement(lines, first) >= directive.line)
      directive.loop_line = first + 1;
    closed += int(starts_like(lines[first], closes_if));
    if (!starts_like(lines[first], opens_if) || closed-- > 0 || directive.condition_line > 0) continue;
    directive.condition_line = first + 1;
    directive.condition = lines[first].code;
  }
}

}  // namespace

std::vector<DirectiveText> directives_in_fortran(std::string_view text) {
  constexpr std::size_t sentinel_letters = 3;
  std::vector<FortranLine> lines;
  for (const std::string& line : split(text, '\n')) lines.push_back(fortran_line(line));
  std::vector<DirectiveText> directives;
  for (int line = 0; line < std::ssize(lines); ++line) {
    const std::string& words = lines[line].directive;
    if (words.size() <= sentinel_letters) continue;
    // Free form ends the line before with an ampersand, and fixed form marks the sixth column.
    if (!directives.empty() && (directives.back().words.ends_with('&') || words[sentinel_letters] != ' ')) {
      directives.back().words += " " + words.substr(sentinel_letters + 1);
      continue;
    }
    int statement = line;
    while (statement + 1 < std::ssize(lines) && lines[statement].code.empty()) ++statement;
    place_in_blocks(
        directives.emplace_back(words, line + 1,
                                LineRange{statement + 1, end_of_fortran_statement(lines, statement) + 1}),
        lines);
  }
  for (DirectiveText& directive : directives) std::erase(directive.words, '&');
  return directives;
}

}  // namespace cyclecast
