#include "engine/frontend/source/linking.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/raw_ostream.h>

#include <span>

#include "engine/frontend/source/ir.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"

namespace cyclecast {

std::filesystem::path linked_ir(const std::vector<std::filesystem::path>& files) {
  if (files.size() == 1) return files.front();
  llvm::LLVMContext context;
  // LLVM's own handler would print, and exit on an error.
  context.setDiagnosticHandlerCallBack([](const llvm::DiagnosticInfo*, void*) {});
  const auto whole = read_module(files.front(), context);
  for (const auto& file : std::span(files).subspan(1)) {
    auto part = read_module(file, context);
    for (llvm::GlobalValue& value : part->global_values()) {
      const llvm::GlobalValue* earlier = whole->getNamedValue(value.getName());
      if (value.hasExternalLinkage() && !value.isDeclaration() && earlier != nullptr &&
          earlier->hasExternalLinkage() && !earlier->isDeclaration())
        value.setLinkage(llvm::GlobalValue::WeakODRLinkage);
    }
    const std::string source = part->getSourceFileName();
    if (llvm::Linker::linkModules(*whole, std::move(part))) {
      throw InputError(Phrase::of("{0} does not link with {1}; pass <compile-commands none>",
                                  whole->getSourceFileName(), source));
    }
  }
  std::string bitcode;
  llvm::raw_string_ostream out(bitcode);
  llvm::WriteBitcodeToFile(*whole, out);
  auto linked = std::filesystem::path(files.front()).replace_extension("linked.bc");
  write_atomically(linked, bitcode);
  return linked;
}

}  // namespace cyclecast
