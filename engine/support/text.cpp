#include "engine/support/text.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include <cstdlib>
#include <memory>

namespace cyclecast {

std::string lower_case(std::string_view text) { return llvm::StringRef(text).lower(); }

std::string_view trimmed(std::string_view text) { return llvm::StringRef(text).trim(); }

std::vector<std::string> split(std::string_view text, char separator) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::StringRef(text).split(parts, separator);
  return {parts.begin(), parts.end()};
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  return llvm::join(parts, separator);
}

bool mentions(std::string_view text, std::string_view part) { return llvm::StringRef(text).contains(part); }

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

std::optional<std::string> demangled_base_name(const std::string& symbol) {
  llvm::ItaniumPartialDemangler demangler;
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(symbol.c_str())) return std::nullopt;
  const std::unique_ptr<char, decltype(&std::free)> base(demangler.getFunctionBaseName(nullptr, nullptr),
                                                         &std::free);
  return base ? std::optional<std::string>(base.get()) : std::nullopt;
}

}  // namespace cyclecast
