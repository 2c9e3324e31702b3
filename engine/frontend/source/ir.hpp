// Small questions about LLVM IR that several parts of the front end ask.
#pragma once

#include <filesystem>
#include <memory>

#include "engine/program/kernel.hpp"

namespace llvm {
class Function;
class DataLayout;
class DILocation;
class LLVMContext;
class Module;
class StringRef;
class Type;
}  // namespace llvm

namespace cyclecast {

[[nodiscard]] std::unique_ptr<llvm::Module> read_module(const std::filesystem::path& file,
                                                        llvm::LLVMContext& context);

[[nodiscard]] Position position_of(const llvm::DILocation* location);  // Null gives line 0.
[[nodiscard]] InlineChain chain_of(const llvm::DILocation* location);
// The innermost position along the chain that is not in a system header.
[[nodiscard]] Position user_position(const llvm::DILocation* location);
[[nodiscard]] bool is_system_header(llvm::StringRef path);

// A vector has its elements' kind and its whole size.
[[nodiscard]] ValueType value_type(llvm::Type* type, const llvm::DataLayout& layout);

constexpr const char* copy_suffix = ".flattened";
// For a flattened copy, the function that it was made from; any other is its own.
[[nodiscard]] const llvm::Function& original_of(const llvm::Function& function);

}  // namespace cyclecast
