#include "engine/frontend/source/ir.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "engine/support/error.hpp"

namespace cyclecast {

std::unique_ptr<llvm::Module> read_module(const std::filesystem::path& file, llvm::LLVMContext& context) {
  auto buffer = llvm::MemoryBuffer::getFile(file.string());
  if (!buffer) throw InputError(file.string() + ": " + buffer.getError().message());
  auto module = llvm::parseBitcodeFile(**buffer, context);
  if (!module) {
    throw InputError("cannot read the compiler's LLVM IR: " + llvm::toString(module.takeError()) +
                     "; check that clang and flang are version 22");
  }
  return std::move(*module);
}

Position position_of(const llvm::DILocation* location) {
  if (location == nullptr) return {};
  return {llvm::sys::path::filename(location->getFilename()).str(), static_cast<int>(location->getLine()),
          static_cast<int>(location->getColumn())};
}

InlineChain chain_of(const llvm::DILocation* location) {
  InlineChain chain;
  for (; location != nullptr; location = location->getInlinedAt()) chain.push_back(position_of(location));
  return chain;
}

bool is_system_header(llvm::StringRef path) {
  return path.contains("usr/include/") || path.contains("/include/c++/") || path.contains("/lib/clang/");
}

Position user_position(const llvm::DILocation* location) {
  while (location != nullptr && location->getInlinedAt() != nullptr &&
         is_system_header(location->getFilename())) {
    location = location->getInlinedAt();
  }
  return position_of(location);
}

ValueType value_type(llvm::Type* type, const llvm::DataLayout& layout) {
  using Kind = ValueType::Kind;
  if (!type->isSized()) return {};
  const auto* element =
      type->isStructTy() && type->getStructNumElements() > 0 && llvm::all_equal(type->subtypes())
          ? type->getStructElementType(0)  // A complex number.
          : type->getScalarType();
  const Kind kind = element->isFloatingPointTy() ? Kind::real
                    : element->isIntegerTy()     ? Kind::integer
                    : element->isPointerTy()     ? Kind::pointer
                                                 : Kind::other;
  return {kind, static_cast<int>(layout.getTypeStoreSize(type).getKnownMinValue())};
}

const llvm::Function& original_of(const llvm::Function& function) {
  llvm::StringRef name = function.getName();
  return *(name.consume_back(copy_suffix) ? function.getParent()->getFunction(name) : &function);
}

}  // namespace cyclecast
