#include "engine/frontend/prebuilt/function_choice.hpp"

#include <fmt/core.h>
#include <llvm/Demangle/Demangle.h>

#include <algorithm>
#include <cstring>

#include "engine/frontend/binary/object_file.hpp"
#include "engine/frontend/binary/services.hpp"
#include "engine/program/symbol_names.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr std::size_t most_names_shown = 200;
constexpr std::uint64_t most_bytes_searched = 2 << 20;  // A few seconds.

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

enum class Likeness { none, in_other_case, by_name, by_signature, by_symbol };

Likeness likeness_of(const std::string& typed, const std::string& symbol) {
  if (typed == symbol) return Likeness::by_symbol;
  const std::string wanted = without_spaces(typed), whole = llvm::demangle(symbol);
  if (without_spaces(whole) == wanted) return Likeness::by_signature;
  if (symbol.starts_with("_Z")) {
    // Each end of "void ns::f<int>(int*)" that starts at a name, with and without what follows that.
    for (std::size_t from = 0; from < whole.size();
         from = std::min(whole.find_first_of(" :", from), whole.size()) + 1) {
      const std::string tail = without_spaces(whole.substr(from));
      const bool is_whole_name =
          tail.size() == wanted.size() ||
          (tail.size() > wanted.size() && std::strchr("(<", tail[wanted.size()]) != nullptr);
      const bool names_function = mentions(wanted, callee_source_name(symbol));
      if (tail.starts_with(wanted) && is_whole_name && names_function) return Likeness::by_name;
    }
  }
  const std::string name = callee_source_name(symbol);
  if (name == typed) return Likeness::by_name;
  const std::string bare = lower_case(typed.substr(typed.find_last_of(":%") + 1));
  const bool in_module = bare.size() == typed.size() ||
                         mentions(lower_case(symbol), lower_case(typed.substr(0, typed.find_first_of(":%"))));
  return in_module && !symbol.starts_with("_Z") && lower_case(name) == bare ? Likeness::in_other_case
                                                                            : Likeness::none;
}

// A compiler's parts of a function, such as its parallel regions, have its symbol and a suffix.
std::string stem_of(const std::string& symbol) { return symbol.substr(0, symbol.find('.')); }

std::vector<FunctionInFile> best_matches(std::span<const std::unique_ptr<ElfFile>> files,
                                         const std::string& name) {
  std::vector<FunctionInFile> matches;
  std::pair best{Likeness::in_other_case, false};
  for (const auto& file : files) {
    for (const auto& [address, function] : file->functions()) {
      std::pair rank{function.name == name ? Likeness::by_symbol : Likeness::none, true};
      for (const std::string& symbol : function.symbols)
        rank = std::max(rank, {likeness_of(name, symbol), symbol == stem_of(symbol)});
      if (rank > best) matches.clear();
      if (rank >= best) matches.push_back({file.get(), &function});
      best = std::max(best, rank);
    }
  }
  return matches;
}

struct LoopingFunctions {
  std::vector<std::string> symbols;
  bool is_complete = true;
};

LoopingFunctions looping_functions(std::span<const std::unique_ptr<ElfFile>> files, const Target& target) {
  LoopingFunctions found;
  std::uint64_t searched = 0;
  for (const auto& file : files) {
    for (const auto& [address, function] : file->functions()) {
      if (function.symbols.empty() || is_library_code(function.name)) continue;
      if (searched > most_bytes_searched || found.symbols.size() == most_names_shown)
        return {std::move(found.symbols), false};
      searched += function.size;
      if (has_loop(*file, function, target)) add_once(found.symbols, stem_of(function.name));
    }
  }
  return found;
}

std::string lines_of(const std::vector<std::string>& names) { return "\n  " + joined(names, "\n  "); }

std::string listing_of(const LoopingFunctions& functions) {
  std::vector<std::string> names;
  for (const std::string& symbol : functions.symbols) names.push_back(llvm::demangle(symbol));
  std::ranges::sort(names);
  if (!functions.is_complete) names.emplace_back("(and perhaps more)");
  return lines_of(names);
}

}  // namespace

FunctionInFile chosen_function(std::span<const std::unique_ptr<ElfFile>> files, const std::string& input,
                               const std::string& name, bool may_guess, const Target& target) {
  if (std::ranges::all_of(files, [](const auto& file) { return file->functions().empty(); })) {
    throw InputError(
        input +
        ": it has no symbols of functions, as after strip; give the file as it was built, or its objects");
  }
  const std::vector<FunctionInFile> matches =
      name.empty() ? std::vector<FunctionInFile>() : best_matches(files, name);
  const auto is_alike = [&](const FunctionInFile& each) {
    return each.function->name == matches.front().function->name;
  };
  // An archive holds an inline function once in each member that uses it.
  if (!matches.empty() && std::ranges::all_of(matches, is_alike)) return matches.front();
  if (!matches.empty()) {
    std::vector<std::string> names;
    for (const FunctionInFile& each : matches) add_once(names, llvm::demangle(each.function->name));
    throw InputError(Phrase::of("{0}: several functions answer to '{1}'; give <function> one of these:{2}",
                                input, name, lines_of(names)));
  }
  const LoopingFunctions looping = looping_functions(files, target);
  if (looping.symbols.empty()) {
    throw InputError(
        input +
        ": none of its named functions has a loop; if it was stripped, give the file as it was built");
  }
  if (!name.empty()) {
    throw InputError(
        fmt::format("{}: no function '{}', which a compiler may have inlined; these have loops:{}", input,
                    name, listing_of(looping)));
  }
  if (may_guess && looping.symbols.size() == 1)
    return chosen_function(files, input, looping.symbols.front(), false, target);
  throw InputError(Phrase::of("{0}: choose a function with <function NAME>; these have loops:{1}", input,
                              listing_of(looping)));
}

}  // namespace cyclecast
