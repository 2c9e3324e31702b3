#include "engine/frontend/binary/dumps.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <set>
#include <vector>

#include "engine/frontend/binary/decoder.hpp"
#include "engine/frontend/binary/pasted_names.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

using llvm::StringRef;

struct DumpLine {
  enum class Kind { other, heading, instruction, more_bytes, relocation, marker };
  Kind kind = Kind::other;
  std::optional<std::uint64_t> address;
  std::vector<std::uint8_t> bytes;
  std::string text;  // The instruction, or the name of a function or symbol.
  int scope = 0;     // Addresses start again in each section.
};

std::optional<std::uint64_t> hexadecimal(StringRef word) {
  word.consume_front("0x");
  std::uint64_t value = 0;
  return word.getAsInteger(16, value) ? std::nullopt : std::optional(value);
}

StringRef take_word(StringRef& text) {
  const auto [word, rest] = llvm::getToken(text);
  text = rest.ltrim();
  return word;
}

// perf's interactive view shows the addresses of jump targets only, and source lines among the rest.
bool looks_like_an_instruction(StringRef text) {
  const StringRef word = take_word(text);
  const auto in_mnemonic = [](char c) { return llvm::isLower(c) || llvm::isDigit(c) || c == '.'; };
  return !word.empty() && llvm::isLower(word.front()) && std::ranges::all_of(word, in_mnemonic) &&
         text.find_first_of(";=") == StringRef::npos && !text.ends_with("{") &&
         !is_any(word, {"for",    "if",     "while", "do",       "else", "end",    "enddo",
                        "endif",  "return", "void",  "int",      "long", "double", "float",
                        "static", "inline", "const", "template", "case", "switch", "subroutine"});
}

std::vector<std::uint8_t> take_bytes(StringRef& text, Isa isa) {
  std::vector<std::uint8_t> bytes;
  for (StringRef rest = text;; text = rest) {
    const StringRef word = take_word(rest);
    const auto value =
        word.size() == 2 || (word.size() == 8 && isa == Isa::aarch64) ? hexadecimal(word) : std::nullopt;
    if (!value) break;
    for (std::size_t byte = 0; byte < word.size() / 2; ++byte)
      bytes.push_back(std::uint8_t(*value >> 8 * byte));
  }
  if (isa == Isa::aarch64 && bytes.size() != 4) bytes.clear();
  return bytes;
}

// "1190:", "0x1190 <+16>:" or "0x1190 <scale+16>:"
std::optional<std::uint64_t> take_address(StringRef& text) {
  const StringRef digits = text.take_while([](char c) { return llvm::isHexDigit(c) || c == 'x'; });
  StringRef rest = text.drop_front(digits.size());
  if (const auto end = rest.find(">:");
      digits.starts_with("0x") && rest.starts_with(" <") && end != StringRef::npos)
    rest = rest.drop_front(end + 1);
  const auto address = hexadecimal(digits);
  if (!address || !rest.consume_front(":") || rest.starts_with(":")) return std::nullopt;
  text = rest.ltrim(" \t/\\|+->X");  // objdump can draw the jumps.
  return address;
}

DumpLine read_dump_line(StringRef whole, Isa isa) {
  using Kind = DumpLine::Kind;
  if (whole.contains("LLVM-MCA-") || whole.contains("OSACA-")) return {Kind::marker, {}, {}, whole.str()};
  // perf's columns of samples end in a bar or a colon.
  const auto bar = whole.find("│");
  const StringRef samples = whole.take_while([](char c) { return StringRef(" \t.0123456789").contains(c); });
  const bool has_samples =
      whole.drop_front(samples.size()).starts_with(":") && !llvm::isDigit(("_" + samples).str().back());
  std::string plain = whole.drop_front(bar != StringRef::npos ? bar
                                       : has_samples          ? samples.size() + 1
                                                              : 0)
                          .str();
  std::erase_if(plain, [](char c) { return !llvm::isASCII(c); });
  StringRef text = StringRef(plain).ltrim(" \t=->").rtrim();

  if (text.consume_front("Dump of assembler code for function "))
    return {Kind::heading, {}, {}, label_for(text.rtrim(':'))};
  DumpLine line{.address = take_address(text)};
  if (!line.address && text.ends_with(">:") && text.contains(" <"))
    return {Kind::heading, {}, {}, label_for(text.split(" <").second.drop_back(2))};
  if (!line.address && (bar == StringRef::npos || !looks_like_an_instruction(text))) return {};
  if (text.starts_with("R_")) {
    take_word(text);
    return {
        Kind::relocation, {}, {}, label_for(text.take_until([](char c) { return c == '+' || c == '-'; }))};
  }
  if (line.address) line.bytes = take_bytes(text, isa);
  line.text = text.split(isa == Isa::x86_64 ? "#" : "//").first.split(';').first.rtrim();
  line.kind = !line.text.empty() ? Kind::instruction : line.bytes.empty() ? Kind::other : Kind::more_bytes;
  return line;
}

// Assembler text has labels such as "1:" and "add:" too, but not on line after line.
bool is_dump(std::string_view text, const std::vector<DumpLine>& lines) {
  constexpr int telling_run = 3;
  int run = 0;
  for (const DumpLine& line : lines) {
    run = line.address && line.kind != DumpLine::Kind::other ? run + 1 : 0;
    if (run == telling_run) return true;
  }
  const auto count = std::ranges::count(lines, DumpLine::Kind::instruction, &DumpLine::kind);
  return count >= telling_run &&
         (mentions(text, "│") || std::ranges::count(lines, DumpLine::Kind::heading, &DumpLine::kind) > 0);
}

class DumpWriter {
 public:
  explicit DumpWriter(std::vector<DumpLine> lines) : lines_(std::move(lines)) {
    int scope = 0;
    std::optional<std::uint64_t> latest;
    for (DumpLine& line : lines_) {
      if (line.kind != DumpLine::Kind::instruction) continue;
      if (line.address && latest >= line.address) ++scope;
      line.scope = scope;
      if (line.address) places_.emplace(scope, *(latest = line.address));
    }
  }

  std::string write() {
    std::string text;
    for (std::size_t index = 0; index < lines_.size(); ++index) text += statement(index) + '\n';
    return text;
  }

 private:
  static std::string label_at(int scope, std::uint64_t address) {
    return fmt::format(".L{}_{:x}", scope, address);
  }

  static std::string as_data(const std::vector<std::uint8_t>& bytes) {
    std::string text;
    for (const int byte : bytes) text += fmt::format("{}{}", text.empty() ? ".byte " : ",", byte);
    return text;
  }

  std::string statement(std::size_t index) {
    const DumpLine& line = lines_[index];
    switch (line.kind) {
      case DumpLine::Kind::marker:
        return line.text;
      case DumpLine::Kind::heading: {
        const std::string name =
            names_.insert(line.text).second ? line.text : fmt::format("{}.{}", line.text, index);
        return fmt::format(".type {0}, @function ; {0}:", name);
      }
      case DumpLine::Kind::more_bytes:
        return wrote_bytes_ ? as_data(line.bytes) : "";
      case DumpLine::Kind::instruction:
        return (line.address ? label_at(line.scope, *line.address) + ": " : "") + instruction(index);
      default:
        return "";
    }
  }

  std::string instruction(std::size_t index) {
    const DumpLine& line = lines_[index];
    StringRef operands = line.text, mnemonic = take_word(operands);
    while (is_any(mnemonic, {"data16", "cs", "ds", "bnd", "notrack", "addr32", "rex.W"}) && !operands.empty())
      mnemonic = take_word(operands);
    const auto [code, symbol] = operands.split('<');
    const StringRef others = code.take_front(code.rfind(',') + 1),
                    last = code.drop_front(others.size()).trim();
    const bool calls = is_call_mnemonic(mnemonic), transfers = calls || is_jump_mnemonic(mnemonic);
    const auto target = transfers || !symbol.empty() ? hexadecimal(last) : std::nullopt;
    wrote_bytes_ = !line.bytes.empty() && !(transfers && target);
    if (wrote_bytes_) return as_data(line.bytes);
    if (!target) {
      const bool by_name = transfers && !code.starts_with("*") && (code.contains('@') || code.contains('('));
      return fmt::format("{} {}", mnemonic.str(), by_name ? label_for(code) : code.str());
    }
    std::string name = label_at(line.scope, *target);
    if (index + 1 < lines_.size() && lines_[index + 1].kind == DumpLine::Kind::relocation) {
      name = lines_[index + 1].text;
    } else if (calls || !places_.contains({line.scope, *target})) {
      const bool starts_function = !symbol.empty() && !symbol.contains('+');
      name = starts_function ? label_for(symbol.rsplit('>').first) : calls ? "unnamed_function" : name;
    }
    return fmt::format("{} {} {}", mnemonic.str(), others.str(), name);
  }

  std::vector<DumpLine> lines_;
  std::set<std::pair<int, std::uint64_t>> places_;
  std::set<std::string> names_;
  bool wrote_bytes_ = false;
};

}  // namespace

std::optional<std::string> dump_as_assembly(std::string_view text, Isa isa) {
  std::vector<DumpLine> lines;
  for (const StringRef line : llvm::split(text, '\n')) lines.push_back(read_dump_line(line, isa));
  if (!is_dump(text, lines)) return std::nullopt;
  return DumpWriter(std::move(lines)).write();
}

}  // namespace cyclecast
