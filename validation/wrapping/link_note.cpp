#include "validation/wrapping/link_note.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>

#include "engine/frontend/toolchain/drivers.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/process.hpp"
#include "validation/wrapping/sites.hpp"

namespace cyclecast::wrapping {
namespace {

// A wrapped archive stays, as it may have other members too.
toolchain::Words plain_link(const BuildStep& step) {
  toolchain::Flags flags;
  for (std::size_t place = 0; place < step.flags.size(); ++place) {
    toolchain::Flag flag = step.flags[place];
    if (flag.is("-(o.*|x.*|M.*|J)") || std::ranges::count(step.sources, place, &StepSource::place) > 0)
      continue;
    if (flag.name == "-L") flag.operand = std::filesystem::current_path() / flag.operand;
    if (!flag.name.starts_with('-')) {
      if (!flag.name.ends_with(".a") && has_probes(flag.name)) continue;
      flag.name = std::filesystem::current_path() / flag.name;
    }
    flags.push_back(std::move(flag));
  }
  const std::filesystem::path linker = step.compiler;
  flags.insert(flags.begin(), {linker.has_parent_path() ? absolute(linker) : linker});
  return toolchain::words_of(flags);
}

}  // namespace

bool has_probes(const std::filesystem::path& file) {
  if (std::error_code ignored; !is_regular_file(file, ignored)) return false;
  const auto bytes = llvm::MemoryBuffer::getFile(file.string());
  return bytes && (*bytes)->getBuffer().contains("cyclecast_wrap_the_linker_too");
}

std::filesystem::path link_note(const BuildStep& step, const std::filesystem::path& scratch) {
  llvm::LLVMContext context;
  llvm::Module module("link", context);
  Sites(module).finish(llvm::json::Object{{"link", plain_link(step)}});
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  llvm::WriteBitcodeToFile(module, stream);
  write_atomically(scratch / "link.bc", bytes);
  const Outcome outcome = run({{toolchain::llvm_compiler(Language::c), "-fPIC", "-w", "-c",
                                scratch / "link.bc", "-o", scratch / "link.o"}});
  if (!outcome.succeeded())
    throw InputError("clang could not compile the note of this link: " + outcome.errors);
  return scratch / "link.o";
}

}  // namespace cyclecast::wrapping
