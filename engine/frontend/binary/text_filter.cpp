#include "engine/frontend/binary/text_filter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "engine/frontend/binary/decoder.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

std::string_view first_word(std::string_view text) {
  text = trimmed(text);
  return text.substr(0, text.find_first_of(" \t,"));
}

std::string_view after_first_word(std::string_view text) {
  return trimmed(trimmed(text).substr(first_word(text).size()));
}

// In Intel's syntax, GNU as has spellings of its own.
std::string respelt(std::string line, std::string_view mnemonic) {
  if (mnemonic == "movsx") {
    const auto source = lower_case(first_word(std::string_view(line).substr(line.find(',') + 1)));
    const bool from_32_bits =
        source == "dword" || source.starts_with('e') || (source.starts_with('r') && source.ends_with('d'));
    if (from_32_bits) line.insert(lower_case(line).find("movsx") + mnemonic.size(), "d");
  }
  if (const auto segment = line.find("FLAT:"); segment != std::string::npos) line.erase(segment, 5);
  if (const auto open = line.find("[QWORD PTR ");
      open != std::string::npos && line.rfind(']') != std::string::npos && line.rfind(']') > open) {
    line.erase(line.rfind(']'), 1);
    line.erase(open, 1);
  }
  return line;
}

// Whether each '/', '%' and 'mod' has a plain positive number after it.
bool divides_safely(std::string_view instruction) {
  const std::string text = lower_case(instruction);
  const auto in_name = [&](std::size_t place) {
    return place < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[place])) != 0 || text[place] == '_');
  };
  for (std::size_t place = 0; place < text.size(); ++place) {
    const bool is_word = text.compare(place, 3, "mod") == 0 && !in_name(place - 1) && !in_name(place + 3);
    if (!is_word && text[place] != '/' && text[place] != '%') continue;
    const auto divisor = trimmed(std::string_view(text).substr(place + (is_word ? 3 : 1)));
    int value = 0;
    std::from_chars(divisor.data(), divisor.data() + divisor.size(), value);
    if (value <= 0) return false;
  }
  return true;
}

class TextFilter {
 public:
  explicit TextFilter(const std::string& file) : file_(file) {}

  FilteredText run(std::string_view text) {
    result_.text.reserve(text.size() + 1);
    for (std::size_t start = 0; start < text.size();) {
      const auto end = std::min(text.find('\n', start), text.size());
      ++line_;
      result_.text += filtered(text.substr(start, end - start));
      result_.text += '\n';
      start = end + 1;
    }
    return std::move(result_);
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(fmt::format("{}:{}: {}", file_, line_, problem));
  }

  std::string filtered(std::string_view line) {
    auto statement = line;
    while (first_word(statement).ends_with(':')) statement = after_first_word(statement);
    const auto word = lower_case(first_word(statement));
    if (word == ".section")
      in_debug_section_ = starts_with_any(after_first_word(statement),
                                          {".debug", ".zdebug", ".eh_frame", ".gcc_except_table"});
    if (is_any(word, {".text", ".data", ".bss", ".previous"})) in_debug_section_ = false;
    if (in_debug_section_) return word == ".section" ? ".section .skipped" : "";
    count_expansion(word, after_first_word(statement));
    if (is_any(word, {".include", ".incbin"}))
      fail(fmt::format("{} is not followed; paste that file in", word));
    if (word == ".endm" || word == ".endmacro") return fmt::format("{} ; ; .endm", expansion_directive);
    if (is_irrelevant(word)) return std::string(line.substr(0, statement.data() - line.data()));
    check_divisors(word, statement);
    return respelt(with_marker_as_label(line), word);
  }

  void check_divisors(std::string_view word, std::string_view statement) {
    if (word == ".intel_syntax" || word == ".att_syntax") in_intel_syntax_ = word == ".intel_syntax";
    if (word.starts_with('.')) return;
    if (in_comment_) {
      in_comment_ = statement.find("*/") == statement.npos;
      return;
    }
    statement = statement.substr(0, std::min(statement.find('#'), statement.find("//")));
    const auto comment = statement.find("/*");
    in_comment_ = comment != statement.npos && statement.find("*/", comment) == statement.npos;
    if (divides_safely(statement.substr(0, comment))) return;
    if (in_intel_syntax_)
      fail("in Intel syntax, '/', '%' and 'mod' need a positive decimal number after them");
    result_.may_be_intel = false;
  }

  static bool is_irrelevant(std::string_view directive) {
    return starts_with_any(directive, {".cfi_", ".addrsig", ".aeabi_", ".seh_", ".dcb", ".ds."}) ||
           is_any(directive, {".loc", ".file", ".ident", ".size", ".arch", ".arch_extension", ".cpu",
                              ".uleb128", ".sleb128", ".print", ".nops", ".ds", ".gnu_attribute"});
  }

  void count_expansion(std::string_view directive, std::string_view operands) {
    if (is_any(directive, {".rept", ".rep", ".irp", ".irpc"})) {
      double count =
          directive == ".irp" ? double(std::ranges::count(operands, ',')) : double(operands.size());
      if (directive.starts_with(".rep")) {
        const auto digits = first_word(operands);
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
        if (error != std::errc{} || end != digits.data() + digits.size())
          fail("the count of .rept must be a decimal number");
      }
      repeats_.push_back(repeats_.back() * std::max(1.0, count));
    }
    if (directive == ".endr" && repeats_.size() > 1) repeats_.pop_back();
    if (repeats_.size() > 1) repeated_lines_ += repeats_.back();
    if (repeated_lines_ > 2.0 * most_instructions_per_file) {
      fail(
          fmt::format("this repeats more than {} instructions; lower the count", most_instructions_per_file));
    }
  }

  std::string with_marker_as_label(std::string_view line) {
    for (const std::string_view family : {"LLVM-MCA-", "OSACA-"}) {
      const auto place = line.find(family);
      if (place == line.npos) continue;
      const auto lead = trimmed(line.substr(0, place));
      const auto kind = first_word(line.substr(place + family.size()));
      const bool in_comment = lead.ends_with('#') || lead.ends_with("//") || lead.ends_with(';');
      if (!in_comment || !is_any(kind, {"BEGIN", "END"})) continue;
      result_.markers.push_back({kind == "BEGIN", std::string(after_first_word(line.substr(place))), line_});
      const auto code = lead.substr(0, lead.find_last_not_of("#/; \t") + 1);
      return fmt::format("{} ; {}{}:", code, marker_label, result_.markers.size() - 1);
    }
    return std::string(line);
  }

  const std::string& file_;
  FilteredText result_;
  int line_ = 0;
  bool in_debug_section_ = false, in_intel_syntax_ = false, in_comment_ = false;
  std::vector<double> repeats_{1};
  double repeated_lines_ = 0;
};

}  // namespace

FilteredText filter_assembly(std::string_view text, const std::string& file) {
  return TextFilter(file).run(text);
}

}  // namespace cyclecast
