#include "engine/frontend/offload/reading.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <span>

#include "engine/frontend/offload/layout.hpp"
#include "engine/program/size_expression.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// A word of a directive, with what follows it in parentheses.
struct DirectiveWord {
  std::string name, argument;
};
using DirectiveWords = std::vector<DirectiveWord>;

DirectiveWords directive_words(std::string_view text) {
  DirectiveWords words;
  for (std::size_t at = text.find_first_not_of(" ,"); at < text.size();
       at = text.find_first_not_of(" ,", at)) {
    if (text[at] == '(' && !words.empty()) {
      const std::size_t end = closing_bracket(text, at);
      words.back().argument = trimmed(text.substr(at + 1, end - at - 1));
      at = end + 1;
    } else {
      const std::size_t end = std::min(text.find_first_of(" ,(", at + 1), text.size());
      words.push_back({std::string(text.substr(at, end - at))});
      at = end;
    }
  }
  return words;
}

// At separators outside brackets.
std::vector<std::string> top_level_parts(std::string_view text, char separator) {
  std::vector<std::string> parts;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at < text.size() && (text[at] == '(' || text[at] == '['))
      at = std::min(closing_bracket(text, at), text.size() - 1);
    if (at < text.size() && text[at] != separator) continue;
    parts.emplace_back(trimmed(text.substr(start, at - start)));
    start = at + 1;
  }
  return parts;
}

// C states a start and a length, and Fortran two ends.
std::optional<Expression> elements_of_section(std::string section, bool is_fortran) try {
  section = std::regex_replace(section, std::regex(R"(\]\s*\[)"), ",");
  Expression elements = 1;
  for (const std::string& dimension : top_level_parts(section.substr(1, section.size() - 2), ',')) {
    const std::vector<std::string> ends = top_level_parts(dimension, ':');
    if (ends.size() == 1) continue;
    const Expression last = parse_size_expression(ends[1]);
    elements =
        elements * (is_fortran ? last - parse_size_expression(ends[0].empty() ? "1" : ends[0]) + 1 : last);
  }
  return elements;
} catch (const InputError&) {
  return std::nullopt;  // The bytes that the loops touch then stand for it.
}

void add_arrays(OffloadDirective& directive, const DirectiveWord& clause, bool is_fortran) {
  static const std::map<std::string, std::pair<bool, bool>> moves{{"copy", {true, true}},
                                                                  {"copyin", {true, false}},
                                                                  {"copyout", {false, true}},
                                                                  {"create", {}},
                                                                  {"present", {}},
                                                                  {"deviceptr", {}},
                                                                  {"device_resident", {}},
                                                                  {"device", {true, false}},
                                                                  {"host", {false, true}},
                                                                  {"self", {false, true}},
                                                                  {"tofrom", {true, true}},
                                                                  {"to", {true, false}},
                                                                  {"from", {false, true}},
                                                                  {"alloc", {}},
                                                                  {"is_device_ptr", {}},
                                                                  {"has_device_addr", {}}};
  const std::vector<std::string> parts = top_level_parts(clause.argument, ':');
  std::string kind = std::regex_replace(clause.name, std::regex("^(present_or_|p(?=copy|create))"), "");
  if (kind == "map") kind = parts.size() == 1 ? "tofrom" : top_level_parts(parts.front(), ',').back();
  if (kind.find(' ') != std::string::npos) kind.erase(0, kind.rfind(' ') + 1);
  if (!moves.contains(kind) || (kind == "device" && !directive.updates) ||
      (kind == "self" && !directive.updates))
    return;
  for (const std::string& item : top_level_parts(parts.back(), ',')) {
    const std::size_t section = item.find_first_of("[(");
    MappedArray& array =
        directive.arrays.emplace_back(std::string(trimmed(item.substr(0, section))), moves.at(kind).first,
                                      moves.at(kind).second, section != std::string::npos);
    if (array.has_section && item.size() > section + 2)
      array.elements = elements_of_section(item.substr(section), is_fortran);
  }
}

// Output is often written in every so many steps.
std::optional<double> share_of_condition(const std::string& condition) {
  constexpr std::size_t longest = 200;
  static const std::regex periodic(
      R"((?:%\s*(\d{1,9})|mod\s*\([^,]*,\s*(\d{1,9})\s*\))\s*\)?\s*(?:==|\.eq\.))");
  std::smatch found;
  if (condition.size() > longest || !std::regex_search(condition, found, periodic)) return std::nullopt;
  return 1.0 / std::max(1, std::stoi(found[found[1].matched ? 1 : 2]));
}

class Construct {
 public:
  explicit Construct(const std::string& text) : words_(directive_words(text)) {}

  [[nodiscard]] bool has(std::string_view name) const {
    return std::ranges::count(words_, name, &DirectiveWord::name) > 0;
  }
  [[nodiscard]] bool is(std::initializer_list<std::string_view> start) const {
    return words_.size() >= start.size() &&
           std::ranges::equal(start, std::span(words_).first(start.size()), {}, {}, &DirectiveWord::name);
  }

  [[nodiscard]] std::string argument(std::string_view name) const {
    const auto found = std::ranges::find(words_, name, &DirectiveWord::name);
    return found == words_.end() ? "" : found->argument;
  }

  [[nodiscard]] OffloadDirective meaning(bool is_fortran) const {
    const bool is_acc = is({"acc"}), is_target = is({"omp", "target"});
    OffloadDirective directive;
    directive.updates = is({"acc", "update"}) || is({"omp", "target", "update"});
    directive.declares = is({"acc", "declare"});
    directive.keeps_data = ((is_acc || is_target) && (has("enter") || has("exit"))) || directive.declares;
    directive.splits = is({"acc", "kernels"});
    directive.finds_loops = directive.splits || is({"acc", "parallel"});
    directive.computes =
        directive.finds_loops || is({"acc", "serial"}) || (is_target && !has("data") && !directive.updates);
    directive.holds_data = directive.computes || is({"acc", "data"}) || is({"omp", "target", "data"});
    directive.is_queued = has("async") || has("nowait");
    directive.all_present = argument("default") == "present" || argument("defaultmap").starts_with("present");
    directive.is_sequential = has("seq") || is({"acc", "serial"});
    const bool asserts =
        is_acc ? has("loop") && !has("auto") && (!directive.splits || has("independent")) : is_on_loop();
    const int collapsed = std::max(int(std::strtol(argument("collapse").c_str(), nullptr, 10)),
                                   has("tile") ? int(top_level_parts(argument("tile"), ',').size()) : 1);
    directive.parallel_loops = asserts && !directive.is_sequential ? collapsed : 0;
    for (const DirectiveWord& clause : words_) {
      if ((is_acc || is_target) && !clause.argument.empty() && (is_acc || clause.name != "device"))
        add_arrays(directive, clause, is_fortran);
    }
    return directive;
  }

  [[nodiscard]] bool is_on_loop() const {
    return has("loop") || has("for") || has("do") || has("distribute") || has("simd");
  }

  // Fortran closes a block with a directive of the same words.
  [[nodiscard]] bool closes(const Construct& open) const {
    return words_.size() > 2 && words_[1].name == "end" && open.is({words_[0].name, words_[2].name}) &&
           has("data") == open.has("data") && !is_on_loop();
  }

 private:
  DirectiveWords words_;
};

std::vector<DirectiveText> directive_texts(std::string_view text, bool is_fortran) {
  const std::string lowered = lower_case(text);
  if (!mentions(lowered, "acc ") && !mentions(lowered, " target")) return {};
  return is_fortran ? directives_in_fortran(text) : directives_in_c(text);
}

}  // namespace

std::vector<OffloadDirective> offload_directives_in(const PlacedText& code, bool is_fortran) {
  const auto own_line = [&](int line) { return line == 0 ? 0 : code.origin_of(line).line; };
  std::vector<OffloadDirective> directives;
  std::vector<std::pair<Construct, std::size_t>> open_blocks;
  for (const DirectiveText& found : directive_texts(code.text, is_fortran)) {
    const Construct construct(found.words);
    if (!open_blocks.empty() && construct.closes(open_blocks.back().first)) {
      directives[open_blocks.back().second].lines.last = own_line(found.line);
      open_blocks.pop_back();
    }
    if (construct.has("end") || construct.has("routine") || construct.is({"omp", "declare"})) continue;
    OffloadDirective directive = construct.meaning(is_fortran);
    if (!directive.stands_alone() && !directive.holds_data && !construct.is_on_loop()) continue;
    directive.file = code.origin_of(found.line).file;
    directive.lines = {own_line(found.line),
                       own_line(directive.stands_alone() ? found.line : found.statement.last)};
    directive.statement_line = own_line(found.statement.first);
    directive.in_step_until = own_line(found.in_step_until);
    directive.has_if_clause = construct.has("if");
    directive.loop_line = own_line(found.loop_line);
    directive.condition_line = own_line(directive.has_if_clause ? found.line : found.condition_line);
    directive.condition_share =
        share_of_condition(directive.has_if_clause ? construct.argument("if") : found.condition);
    if (is_fortran && directive.holds_data && !construct.is_on_loop())
      open_blocks.emplace_back(construct, directives.size());
    directives.push_back(std::move(directive));
  }
  const auto offloads = [](const OffloadDirective& each) { return each.holds_data || each.stands_alone(); };
  return std::ranges::any_of(directives, offloads) ? directives : std::vector<OffloadDirective>();
}

bool has_target_directives(std::string_view text, bool is_fortran) {
  return std::ranges::any_of(directive_texts(text, is_fortran), [](const DirectiveText& each) {
    return Construct(each.words).is({"omp", "target"});
  });
}

}  // namespace cyclecast
