#include "engine/frontend/toolchain/flags.hpp"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

#include <algorithm>
#include <array>

#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::toolchain {
namespace {

constexpr std::array<std::string_view, 6> header_flags{"-I",         "-isystem", "-iquote",
                                                       "-idirafter", "-include", "-imacros"};
constexpr std::array<std::string_view, 4> one_word_flags{"-I", "-D", "-U", "-J"};

constexpr const char* operand_follows =
    "-(o|x|B|L|MF|MT|MQ|MJ|mllvm|mmlir|X[a-z]+|target|arch|isysroot|include-pch|dumpbase|dumpdir|wrapper|"
    "module|module-dir|fintrinsic-modules-path|fp-model|(real|integer|double)-size|align|assume)|"
    "--(param|sysroot|config|serialize-diagnostics)";

constexpr const char* fortran_meaning =
    "-(cpp|nocpp)|-f(free-form|fixed-form|fixed-line-length.*|default-.*|backslash|d-lines-as-.*|no-"
    "automatic|"
    "no-underscoring)";
constexpr const char* c_meaning =
    "-(std=.*|stdlib=.*|ansi|pthread|nostdinc.*|Xclang)|"
    "-m(no-)?(avx|sse|ssse|fma|f16c|bmi|popcnt|lzcnt|aes|sve-vector-bits|long-double-).*|"
    "-f(no-)?(cx-limited-range|fast-math|ms-extensions|short-enums|short-wchar|(un)?signed-char|pack-struct.*"
    "|"
    "gnu89-inline|permissive|exceptions|rtti|char8_t)";

constexpr const char* unreadable_types =
    "-f(real-[0-9]+-real-[0-9]+|integer-4-integer-8|default-real-1[06]|pack-derived)";

// The flag that `word` starts with, if its operand may be joined to it.
std::string_view joinable_start(const std::string& word) {
  const auto starts = [&](std::string_view flag) { return word.starts_with(flag); };
  if (const auto* flag = std::ranges::find_if(one_word_flags, starts); flag != one_word_flags.end())
    return *flag;
  const auto* flag = std::ranges::find_if(header_flags, starts);
  return flag == header_flags.end() || word == "-include-pch" ? "" : *flag;
}

}  // namespace

bool Flag::is(const char* pattern) const { return llvm::Regex(fmt::format("^({})$", pattern)).match(name); }

bool Flag::names_headers() const { return std::ranges::count(header_flags, name) > 0; }

Words command_words(std::string_view line) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> tokens;
  llvm::cl::TokenizeGNUCommandLine(line, saver, tokens);
  return {tokens.begin(), tokens.end()};
}

Words with_response_files(const Words& words, const std::filesystem::path& folder) {
  llvm::SmallVector<const char*> expanded;
  for (const std::string& word : words) expanded.push_back(word.c_str());
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext context(allocator, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = context.setCurrentDir(folder.native()).expandResponseFiles(expanded))
    throw InputError(llvm::toString(std::move(error)) + "; mend the response file");
  return {expanded.begin(), expanded.end()};
}

Flags flags_in(const Words& words) {
  Flags flags;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view start = joinable_start(words[i]);
    Flag flag = start.empty() ? Flag{words[i]} : Flag{std::string(start), words[i].substr(start.size())};
    const bool wants_operand = start.empty() ? flag.is(operand_follows) : flag.operand.empty();
    if (wants_operand && i + 1 < words.size()) flag.operand = words[++i];
    flags.push_back(std::move(flag));
  }
  return flags;
}

Words words_of(const Flags& flags) {
  Words words;
  for (const auto& [name, operand] : flags) {
    const bool one_word = operand.empty() || std::ranges::count(one_word_flags, name) > 0;
    append(words, one_word ? Words{name + operand} : Words{name, operand});
  }
  return words;
}

std::string text_of(const Flags& flags) { return joined(words_of(flags), " "); }

Flags without_openacc(Flags flags) {
  std::erase_if(flags, [](const Flag& flag) { return flag.is("-(fopenacc-dim|gpu)=.*"); });
  for (Flag& flag : flags) {
    if (flag.is("-fopenacc|-acc(=.*)?|-ta=.*")) flag = flags_in({openacc_macro}).front();
    if (flag.name == "-mp=gpu") flag = {"-fopenmp"};
  }
  return flags;
}

Flags meaning_flags(const Flags& flags, Language language) {
  Flags kept;
  for (const Flag& flag : flags) {
    if (language == Language::fortran && flag.is(unreadable_types)) {
      throw InputError(flag.name +
                       ": flang, which reads the source, cannot give its variables these types; use "
                       "-fdefault-real-8 or -fdefault-integer-8, or declare the kinds");
    }
    if (flag.is_for_preprocessor() || flag.chooses_cpu() || flag.name == "-J" ||
        flag.name.starts_with("--sysroot") ||
        flag.is(language == Language::fortran ? fortran_meaning : c_meaning)) {
      kept.push_back(flag);
    }
  }
  return kept;
}

}  // namespace cyclecast::toolchain
