#include "validation/timing/shared_object.hpp"

#include <dlfcn.h>
#include <link.h>

#include <bit>

#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "validation/diagnostics.hpp"

namespace cyclecast {

std::string llvm_tool(std::string_view name) { return std::filesystem::path(CYCLECAST_LLVM_TOOLS) / name; }

Outcome build_library(std::string_view text, const char* ending, const std::filesystem::path& file,
                      std::vector<std::string> flags) {
  const auto source = std::filesystem::path(file).replace_extension(ending);
  write_atomically(source, std::string(text) + "\n");
  flags.insert(flags.begin(),
               {llvm_tool("clang"), "-fPIC", "-shared", "-Wl,-z,noexecstack", source, "-o", file});
  // clang takes a % in the path of its temporary files for a placeholder.
  return run({flags, {"TMPDIR=."}, file.parent_path()});
}

SharedObject::SharedObject(const std::filesystem::path& file, SymbolScope scope) {
  void* const handle =
      dlopen(file.c_str(), RTLD_LAZY | (scope == SymbolScope::global ? RTLD_GLOBAL : RTLD_LOCAL));
  if (handle == nullptr) throw Unsupported(says::code_does_not_load({}, dlerror()));
  handle_ = std::shared_ptr<void>(handle, dlclose);
}

SharedObject SharedObject::assemble(std::string_view text) {
  const ScratchFolder folder;
  const auto library = folder.path() / "loops.so";
  const Outcome outcome = build_library(text, "s", library, {"-lm"});
  if (!outcome.succeeded()) throw Unsupported(says::loops_do_not_assemble({}, outcome.errors));
  return SharedObject(library);
}

std::byte* SharedObject::base() const {
  const link_map* map = nullptr;
  dlinfo(handle_.get(), RTLD_DI_LINKMAP, static_cast<void*>(&map));
  return std::bit_cast<std::byte*>(map->l_addr);
}

void* SharedObject::find(const std::string& symbol) const { return dlsym(handle_.get(), symbol.c_str()); }

void* SharedObject::require(const std::string& symbol) const {
  void* const address = find(symbol);
  if (address == nullptr) throw Unsupported(says::symbol_not_loaded({}, symbol));
  return address;
}

}  // namespace cyclecast
