#include "validation/measurement/linking.hpp"

#include <fmt/core.h>
#include <llvm/Object/ELFObjectFile.h>

#include <algorithm>

#include "engine/support/error.hpp"
#include "engine/support/text.hpp"
#include "validation/diagnostics.hpp"

namespace cyclecast {
namespace {

bool concerns_linker(std::string_view flag) {
  for (const char* start :
       {"-l", "-L", "-Wl,", "-fopenmp", "-qopenmp", "-stdlib=", "-fveclib=", "-pthread"}) {
    if (flag.starts_with(start)) return true;
  }
  return false;
}

template <class Value>
Value value_in(llvm::Expected<Value> read) {
  if (!read) throw Unsupported(says::code_does_not_load({}, llvm::toString(read.takeError())));
  return std::move(*read);
}

LinkedSymbol::Section kind_of(const llvm::object::ELFSectionRef& section) {
  using enum LinkedSymbol::Section;
  if (section.isText()) return code;
  if (section.isBSS()) return zeroed;
  return (section.getFlags() & llvm::ELF::SHF_WRITE) != 0 ? initialised : constant;
}

Library read_library(const std::filesystem::path& file) {
  using namespace llvm::ELF;
  const auto binary = value_in(llvm::object::ObjectFile::createObjectFile(file.string()));
  const auto& elf = llvm::cast<llvm::object::ELFObjectFileBase>(*binary.getBinary());
  Library library{file};
  for (const llvm::object::ELFSymbolRef symbol : elf.symbols()) {
    if (const auto section = value_in(symbol.getSection()); section != elf.section_end()) {
      library.symbols.emplace(
          value_in(symbol.getName()),
          LinkedSymbol{kind_of(*section), value_in(symbol.getAddress()), symbol.getSize()});
    }
  }
  for (const auto& table : elf.dynamic_relocation_sections()) {
    for (const auto& use : table.relocations()) {
      // Functions may stay undefined until they are called, but variables are bound on loading.
      const bool is_call = use.getType() == R_X86_64_JUMP_SLOT || use.getType() == R_AARCH64_JUMP_SLOT;
      if (is_call || use.getSymbol() == elf.symbol_end()) continue;
      // The linker copies a symbol's type from the library in which it finds it.
      const llvm::object::ELFSymbolRef symbol(*use.getSymbol());
      if (symbol.getELFType() == STT_NOTYPE && symbol.getBinding() == STB_GLOBAL)
        library.unresolved.emplace(value_in(symbol.getName()));
    }
  }
  return library;
}

// Each library keeps to its own symbols, since a workload may compile one source twice with other flags.
Library link_library(const Compiler& compiler, const std::filesystem::path& object,
                     const std::filesystem::path& file) {
  std::vector<std::string> arguments{
      compiler.program(), "-shared", "-Wl,-Bsymbolic,-z,lazy", object, "-o", file};
  std::ranges::copy_if(compiler.flags(), std::back_inserter(arguments), concerns_linker);
  if (compiler.language() == Language::cxx) arguments.emplace_back("-lstdc++");
  arguments.emplace_back("-lm");
  if (const Outcome linked = run({arguments}); !linked.succeeded()) {
    throw InputError(Phrase::of("{0}: its code does not link; check the -l and -L flags after <flags>\n{1}",
                                compiler.source().string(), trimmed(linked.errors)));
  }
  return read_library(file);
}

// With the kernels' compiler and flags, so that both have one OpenMP runtime and one layout of objects.
Compiler setup_compiler(const Build& build, const std::filesystem::path& setup,
                        const std::filesystem::path& folder) {
  const Language language = language_of(setup);
  if (language != Language::c && language != Language::cxx) {
    throw InputError(setup.string() +
                     ": write the set-up function in C or C++, whatever the kernel's language");
  }
  const Compiler& kernels = *build.artefacts.front().unit->compiler;
  BuildOptions options{.compiler = kernels.program(), .compile_commands = "none"};
  if (kernels.language() == language) {
    options.flags = build.setup_flags;
    std::ranges::copy(build.request.build.flags, std::back_inserter(options.flags));
  } else if (!kernels.is_gcc()) {
    options.compiler.clear();
  }
  if (kernels.uses_openmp()) options.flags.emplace_back("-fopenmp");
  options.flags.insert(options.flags.end(),
                       {"-O1", "-fexceptions", "-I" + (shipped_folder("validation") / "setup").string()});
  return {setup, options, build.target, folder};
}

std::string caller_name(std::size_t call) { return fmt::format("cyclecast_call_{}", call); }

std::string parameter_type(ValueType type) {
  if (type.kind == ValueType::Kind::real) return type.bytes == 4 ? "float" : "double";
  if (type.kind != ValueType::Kind::other) return "long";
  // Two floats share a register.
  return type.bytes <= 8 ? "double" : fmt::format("struct {{ long words[{}]; }}", (type.bytes + 7) / 8);
}

std::string caller_source(const Kernel& kernel, std::size_t call) {
  std::string definitions;
  std::vector<std::string> types, arguments;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const std::string type = parameter_type(kernel.parameters[i]);
    definitions += fmt::format("  typedef {} T{};\n", type, i);
    types.push_back(fmt::format("T{}", i));
    arguments.push_back(fmt::format("*(T{0}*){1}slots[{0}]", i, type.starts_with("struct") ? "" : "&"));
  }
  // The caller must take such a result off the x87 stack.
  const bool long_result = kernel.result.kind == ValueType::Kind::real && kernel.result.bytes > 8;
  return fmt::format(
      "void {}(void* function, const unsigned long* slots, unsigned long repeats) {{\n{}"
      "  while (repeats--) (({} (*)({}))function)({});\n}}\n",
      caller_name(call), definitions, long_result ? "long double" : "void",
      types.empty() ? "void" : joined(types, ", "), joined(arguments, ", "));
}

// Assembly text that defines the variables which the libraries use and none of them has.
std::string stand_ins_for(const std::vector<Library>& libraries,
                          const std::map<std::string, std::int64_t>& extents) {
  std::set<std::string> missing;
  for (const Library& library : libraries)
    missing.insert(library.unresolved.begin(), library.unresolved.end());
  std::string text;
  for (const std::string& name : missing) {
    if (std::ranges::any_of(libraries, [&](const Library& other) { return other.symbols.contains(name); }))
      continue;
    std::int64_t bytes = 1 << 16;  // Room for an object, or for what lies past the loops' reach.
    if (const auto extent = extents.find(name); extent != extents.end()) bytes += extent->second;
    text += fmt::format(".comm \"{}\", {}, 64\n", name, bytes);
  }
  return text;
}

void build_driver(const std::string& text, const char* ending, const std::filesystem::path& file) {
  const Outcome built =
      build_library(text, ending, file, {"-O1", "-fno-strict-aliasing", "-fexceptions", "-nostdlib"});
  if (!built.succeeded()) throw InputError("the generated driver does not compile:\n" + built.errors);
}

}  // namespace

LinkedCode::LinkedCode(const Build& build, const std::filesystem::path& setup,
                       const std::map<std::string, std::int64_t>& extents)
    : has_setup(!setup.empty()), callers(scratch.path() / "callers.so") {
  const auto next_file = [&] { return scratch.path() / fmt::format("library{}.so", libraries.size()); };
  std::map<const Unit*, int> linked;
  std::string source;
  for (const Call& call : build.program->calls) {
    const auto& unit = build.artefacts[call.function].unit;
    const auto [entry, is_new] = linked.emplace(unit.get(), libraries.size());
    if (is_new) libraries.push_back(link_library(*unit->compiler, unit->object, next_file()));
    source += caller_source(*build.program->functions[call.function].kernel(), library_of.size());
    library_of.push_back(entry->second);
  }
  if (has_setup) {
    const Compiler compiler = setup_compiler(build, setup, scratch.path());
    libraries.push_back(link_library(compiler, compiler.object(), next_file()));
    if (!libraries.back().symbols.contains("cyclecast_setup")) {
      throw InputError(setup.string() +
                       ": it does not define cyclecast_setup; include <cyclecast_setup.h> and write "
                       "void cyclecast_setup(cyclecast_data* data)");
    }
  }
  build_driver(source, "c", callers);
  if (const std::string variables = stand_ins_for(libraries, extents); !variables.empty()) {
    const auto file = next_file();
    build_driver(variables, "s", file);
    libraries.push_back(read_library(file));
  }
}

LoadedCode::LoadedCode(const LinkedCode& linked)
    : linked_(linked), callers_(linked.callers), libraries_(linked.libraries.size()) {
  // A library loads only after those whose variables it uses.
  for (std::size_t round = 1; round <= libraries_.size(); ++round) {
    for (std::size_t i = 0; i < libraries_.size(); ++i) {
      try {
        if (!libraries_[i]) libraries_[i] = SharedObject(linked.libraries[i].file, SymbolScope::global);
      } catch (const Unsupported&) {
        if (round == libraries_.size()) throw;
      }
    }
  }
}

std::optional<LoadedCode::Global> LoadedCode::global(int call, const std::string& symbol) const {
  // The call's own library comes first.
  for (std::size_t step = 0; step < libraries_.size(); ++step) {
    const std::size_t i = (linked_.library_of[call] + step) % libraries_.size();
    const auto found = linked_.libraries[i].symbols.find(symbol);
    if (found != linked_.libraries[i].symbols.end())
      return Global{libraries_[i]->base() + found->second.offset, found->second};
  }
  return std::nullopt;
}

Caller* LoadedCode::caller(int call) const { return callers_.function<Caller>(caller_name(call)); }

void* LoadedCode::find(const std::string& symbol) const {
  for (const auto& library : libraries_) {
    if (void* const address = library->find(symbol)) return address;
  }
  return nullptr;
}

}  // namespace cyclecast
