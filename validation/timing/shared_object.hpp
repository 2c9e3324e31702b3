// Code that is built while we run, and then called.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "engine/support/process.hpp"

namespace cyclecast {

// A program of the LLVM that we were built with: "clang", "llvm-objcopy".
[[nodiscard]] std::string llvm_tool(std::string_view name);

// Compiles our own C (ending "c") or assembly ("s") into the library `file`.
[[nodiscard]] Outcome build_library(std::string_view text, const char* ending,
                                    const std::filesystem::path& file, std::vector<std::string> flags);

// Whether code that is loaded later may use its symbols.
enum class SymbolScope { local, global };

class SharedObject {
 public:
  // Both throw Unsupported with the loader's or the assembler's message.
  explicit SharedObject(const std::filesystem::path& file, SymbolScope scope = SymbolScope::local);
  // Assembly text for the host, whose global symbols can then be called. It may call the C math library.
  [[nodiscard]] static SharedObject assemble(std::string_view text);

  [[nodiscard]] std::byte* base() const;                      // What the addresses in the file count from.
  [[nodiscard]] void* find(const std::string& symbol) const;  // Null if there is none.
  // For example function<void(std::uint64_t, void*)>("loop_3"). Throws Unsupported if there is none.
  template <class Signature>
  [[nodiscard]] Signature* function(const std::string& symbol) const {
    return reinterpret_cast<Signature*>(require(symbol));
  }

 private:
  [[nodiscard]] void* require(const std::string& symbol) const;

  std::shared_ptr<void> handle_;  // Copies share it.
};

}  // namespace cyclecast
