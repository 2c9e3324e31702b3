#include "engine/frontend/binary/dialects.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

#include "engine/frontend/binary/decoder.hpp"
#include "engine/frontend/binary/pasted_names.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

using llvm::StringRef;

bool is_in_a_name(char c) { return llvm::isAlnum(c) || StringRef("_.$@?").contains(c); }

bool defines_data(std::string_view word) {
  return is_any(word, {"db", "dw", "dd", "dq", "dt", "do", "dy", "resb", "resw", "resd", "resq", "times"});
}

// Of Microsoft's assembler and NASM.
bool is_bare_directive(std::string_view word) {
  return defines_data(word) ||
         is_any(word, {"include", "includelib", "public", "extrn", "extern", "global", "title", "end", "npad",
                       "align", "alignb", "org", "bits", "default", "cpu", "use64", "option"});
}

// Those of GNU as that shape the code.
bool is_kept_directive(std::string_view word) {
  return starts_with_any(word, {".if", ".irp", ".rep", ".end"})
             ? word != ".endef"
             : is_any(word, {".intel_syntax", ".att_syntax", ".byte", ".inst", ".macro", ".else", ".set",
                             ".equ", ".include", ".incbin"});
}

class DialectReader {
 public:
  DialectReader(StringRef text, Isa isa)
      : is_att_(isa == Isa::x86_64 && (text.contains("%r") || text.contains("%xmm") ||
                                       text.contains("%ymm") || text.contains("%zmm"))),
        is_intel_(isa == Isa::x86_64 && !is_att_),
        is_apple_(text.contains("__TEXT,") || text.contains(".build_version") || text.contains("\nLBB")) {}

  std::string line(StringRef whole) {
    const std::size_t comment = comment_in(whole);
    std::string text = statement(whole.take_front(comment).trim());
    for (const char* family : {"LLVM-MCA-", "OSACA-"}) {
      if (const auto marker = whole.find(family, comment); marker != StringRef::npos)
        text += " // " + whole.drop_front(marker).str();
    }
    return text;
  }

 private:
  // For GNU as, a semicolon joins statements.
  [[nodiscard]] std::size_t comment_in(StringRef whole) const {
    std::size_t comment = std::min(whole.size(), whole.find("//"));
    if (is_att_ || is_intel_ || whole.ltrim().starts_with("#")) comment = std::min(comment, whole.find('#'));
    const std::size_t semicolon = whole.find(';');
    const bool stands_apart =
        semicolon != StringRef::npos && (semicolon == 0 || llvm::isSpace(whole[semicolon - 1]));
    return stands_apart && !is_att_ ? std::min(comment, semicolon) : comment;
  }

  std::string statement(StringRef text) {
    if (text.starts_with("[")) text = text.trim("[]");
    const auto [first, rest] = llvm::getToken(text);
    const std::string word = first.lower(), second = llvm::getToken(rest).first.lower();
    if (is_any(word, {".section", "section", "segment", ".text", ".code", ".data", ".bss", ".const"}) ||
        second == "segment") {
      in_code_ = text.contains_insensitive("text") || word == ".code";
      return "";
    }
    if (word == "%define") {
      constexpr std::size_t longest_macro = 80;  // So that macros in macros cannot multiply the text.
      const auto [macro, meaning] = llvm::getToken(rest);
      if (std::string full = operands(meaning.trim()); full.size() <= longest_macro)
        macros_[macro.str()] = std::move(full);
    }
    if (second == "=" || second == "equ") return name(first) + " = " + operands(llvm::getToken(rest).second);
    const StringRef last =
        text.rsplit(text.contains("\tPROC") || text.contains("\tENDP") ? '\t' : ' ').second;
    if (second == "proc" || last == "PROC")
      return function(second == "proc" ? first : text.drop_back(last.size()));
    if (!in_code_ || text.empty() || word == "%define" || is_bare_directive(word) || defines_data(second) ||
        is_any(second, {"ends", "endp"}) || last == "ENDP")
      return "";
    const StringRef label = text.take_while(is_in_a_name);
    const StringRef after = text.drop_front(label.size());
    if (!label.empty() && after.starts_with(":") && !after.starts_with("::"))
      return defined(label, after.drop_front().trim());
    if (text.ends_with(":")) return function(text.drop_back());
    if (word.starts_with('.')) return is_kept_directive(word) ? text.str() : "";
    return instruction(word, rest.trim());
  }

  std::string function(StringRef shown) {
    std::string label = label_for(shown);
    if (!functions_.insert(label).second) label += fmt::format(".{}", scope_);
    ++scope_;
    return fmt::format(".type {0}, @function ; {0}:", label);
  }

  // NASM's local labels belong to the other label before them.
  std::string defined(StringRef label, StringRef rest) {
    std::string text = name(label) + ": ";
    if (!text.starts_with('.')) ++scope_;
    const bool labels_again = rest.drop_while(is_in_a_name).starts_with(":");
    return text + (labels_again ? rest.str() : statement(rest));
  }

  std::string instruction(const std::string& mnemonic, StringRef rest) {
    if (mnemonic == "ret" && rest == "0") return mnemonic;
    const bool transfers = is_call_mnemonic(mnemonic) || is_jump_mnemonic(mnemonic);
    if (transfers && !rest.starts_with("*") && (rest.contains('(') || rest.starts_with("?")))
      return mnemonic + " " + label_for(rest);
    if (mnemonic == "lea" && rest.contains_insensitive("offset flat:"))
      return fmt::format("lea {}, [{}]", rest.split(',').first.str(), operands(rest.split(':').second));
    return mnemonic + " " + operands(rest);
  }

  std::string operands(StringRef text) {
    std::string result;
    while (!text.empty()) {
      const StringRef token = text.take_while(is_in_a_name);
      if (token.empty()) {
        const bool scopes = text.starts_with("::");
        result += scopes ? '_' : text.front();
        text = text.drop_front(scopes ? 2 : 1);
        continue;
      }
      text = text.drop_front(token.size());
      if (is_intel_ && token.equals_insensitive("flat") && text.consume_front(":")) continue;
      result += is_intel_ ? intel_word(token, text.ltrim()) : name(token);
    }
    return result;
  }

  [[nodiscard]] std::string intel_word(StringRef token, StringRef next) const {
    static const std::map<std::string, std::string> sizes{
        {"byte", "byte"},     {"word", "word"},     {"dword", "dword"},  {"qword", "qword"},
        {"oword", "xmmword"}, {"yword", "ymmword"}, {"zword", "zmmword"}};
    const std::string word = token.lower();
    if (const auto macro = macros_.find(token.str()); macro != macros_.end()) return macro->second;
    if (const auto size = sizes.find(word); size != sizes.end() && !next.starts_with_insensitive("ptr"))
      return next.starts_with("[") ? size->second + " ptr" : "";
    if (word == "short" || word == "near") return "";
    if (word == "rel") return "rip +";
    if (llvm::isDigit(word.front()) && word.ends_with('h')) return "0x" + word.substr(0, word.size() - 1);
    return name(token);
  }

  [[nodiscard]] std::string name(StringRef token) const {
    const auto [stem, part] = token.split('@');
    if (const auto kind = is_any(part, {"PAGE"})         ? ""
                          : is_any(part, {"PAGEOFF"})    ? ":lo12:"
                          : is_any(part, {"GOTPAGE"})    ? ":got:"
                          : is_any(part, {"GOTPAGEOFF"}) ? ":got_lo12:"
                                                         : nullptr)
      return kind + name(stem);
    if (is_apple_ && token.size() > 1 && token.starts_with("_")) return token.drop_front().str();
    if (is_apple_ && starts_with_any(token, {"LBB", "LCPI", "lCPI", "Ltmp", "Lloh", "LJTI", "Lfunc"}))
      return ".L" + token.drop_front().str();
    if (token.starts_with("..")) return ".L" + token.ltrim('.').str();
    if (!is_intel_) return token.str();
    std::string text = (part == "PLT" ? stem : token).str();
    std::ranges::replace_if(text, [](char c) { return StringRef("$@?").contains(c); }, '_');
    if (token.starts_with("$L")) return ".L" + text;
    return token.starts_with(".") && !token.starts_with(".L") ? fmt::format(".L{}_{}", scope_, text.substr(1))
                                                              : text;
  }

  bool is_att_, is_intel_, is_apple_;
  bool in_code_ = true;
  int scope_ = 0;
  std::set<std::string> functions_;
  std::map<std::string, std::string> macros_;
};

}  // namespace

std::string dialect_as_assembly(std::string_view text, Isa isa) {
  DialectReader reader(text, isa);
  std::string result;
  for (const StringRef line : llvm::split(text, '\n')) result += reader.line(line) + '\n';
  return result;
}

}  // namespace cyclecast
