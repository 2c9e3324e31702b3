#include "engine/frontend/prebuilt/binary_file.hpp"

#include <fmt/core.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/Archive.h>

#include <fstream>

#include "engine/frontend/binary/object_file.hpp"
#include "engine/frontend/binary/skeleton.hpp"
#include "engine/frontend/diagnostics.hpp"
#include "engine/frontend/matching/matching.hpp"
#include "engine/frontend/prebuilt/function_choice.hpp"
#include "engine/frontend/prebuilt/listed_loops.hpp"
#include "engine/frontend/prebuilt/signature.hpp"
#include "engine/program/symbol_names.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// A file's members refer to its bytes, and those of a thin archive to the archive.
struct OpenBinary {
  std::unique_ptr<llvm::MemoryBuffer> contents;
  std::unique_ptr<llvm::object::Archive> archive;
  std::vector<std::unique_ptr<ElfFile>> files;
};

bool is_elf(llvm::StringRef bytes) { return bytes.starts_with(llvm::ELF::ElfMagic); }

InputError foreign(const std::string& name, llvm::StringRef bytes) {
  if (llvm::identify_magic(bytes) == llvm::file_magic::bitcode)
    return InputError(name +
                      ": this is LLVM bitcode, not machine code; link it first, or build it without -flto");
  return InputError(
      name + ": this is not an ELF file; of binaries for Windows or macOS, give a listing of the loop");
}

void add_members(OpenBinary& binary, const std::string& name) {
  const auto damaged = [&](llvm::Error error) {
    return InputError(fmt::format("{}: the archive is truncated or damaged ({}); copy or build it again",
                                  name, llvm::toString(std::move(error))));
  };
  auto archive = llvm::object::Archive::create(*binary.contents);
  if (!archive) throw damaged(archive.takeError());
  binary.archive = std::move(*archive);
  llvm::Error error = llvm::Error::success();
  std::vector<llvm::object::Archive::Child> members;
  for (const auto& child : binary.archive->children(error)) members.push_back(child);
  if (error) throw damaged(std::move(error));
  llvm::StringRef other;
  for (const auto& member : members) {
    auto bytes = member.getMemoryBufferRef();
    if (!bytes) throw damaged(bytes.takeError());
    if (!is_elf(bytes->getBuffer())) other = bytes->getBuffer();
    if (is_elf(bytes->getBuffer()))
      binary.files.push_back(
          std::make_unique<ElfFile>(*bytes, fmt::format("{}({})", name, bytes->getBufferIdentifier().str())));
  }
  if (binary.files.empty() && !members.empty()) throw foreign(name, other);
}

OpenBinary opened(const std::filesystem::path& path, const Target& target) {
  OpenBinary binary{contents_of(path)};
  const llvm::StringRef bytes = binary.contents->getBuffer();
  if (llvm::identify_magic(bytes) == llvm::file_magic::archive) {
    add_members(binary, path.string());
  } else if (is_elf(bytes)) {
    binary.files.push_back(std::make_unique<ElfFile>(*binary.contents, path.string()));
  } else {
    throw foreign(path.string(), bytes);
  }
  const auto name_of = [](Isa isa) { return isa == Isa::x86_64 ? "x86-64" : "AArch64"; };
  for (const auto& file : binary.files) {
    if (file->isa() != target.isa) {
      throw InputError(
          Phrase::of("{0}: this is {1} code, and the machine runs {2}; choose another <machine>, or build it "
                     "for that one",
                     file->name(), name_of(file->isa()), name_of(target.isa)));
    }
    if (file->addresses().contains("__gnu_lto_slim"))
      throw InputError(file->name() +
                       ": it holds no machine code yet; link it first, or build it without -flto");
  }
  return binary;
}

}  // namespace

bool is_binary(const std::filesystem::path& file) {
  std::string head(sizeof(llvm::ELF::Elf64_Ehdr), '\0');
  if (!std::filesystem::is_regular_file(file)) return false;
  head.resize(std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head)).gcount());
  // Some of LLVM's signatures are two letters, with which a text could start.
  const llvm::file_magic kind = llvm::identify_magic(head);
  const bool is_other =
      head.find('\0') != std::string::npos &&
      (head.starts_with("MZ") || (kind != llvm::file_magic::unknown && !head.starts_with("\xff\xfe")));
  return is_elf(head) || kind == llvm::file_magic::archive || is_other;
}

Function read_binary(const std::filesystem::path& path, const std::string& name, bool may_guess,
                     const Target& target) {
  const OpenBinary binary = opened(path, target);
  const auto [file, chosen] = chosen_function(binary.files, path.string(), name, may_guess, target);
  DebugInfo debug(*file);
  const auto code = std::make_shared<const MachineCode>(read_function(*file, debug, *chosen, target));
  auto skeleton = skeleton_of(*code, chosen->name, true);
  if (!skeleton)
    throw InputError(fmt::format("{}: it has the symbol {}, but not its code; give the file that runs",
                                 file->name(), chosen->name));

  BinaryFunction function{{.name = callee_source_name(chosen->name), .symbol = chosen->name},
                          emitted_alone(std::move(*skeleton), *code)};
  const Declarations declarations(debug, *chosen, mentions(chosen->name, "."), target.isa,
                                  function.emitted.skeleton.convention);
  const Supplies supplies = supplies_of(function.emitted.skeleton, *code, *file, declarations);
  add_signature(function, supplies, *file, declarations);
  list_loops(function, *code, supplies.survey.long_copies);
  if (function.listed.empty()) {
    throw InputError(
        Phrase::of("{0}: {1} has no loop, nor has what it calls in this file; leave out <function> for a "
                   "list of those that have",
                   file->name(), function.signature.name));
  }
  Diagnostics diagnostics{says::binary_arrays_apart({}), says::binary_as_built({})};
  if (declarations.empty()) diagnostics.push_back(says::no_debug_information({}));
  if (std::ranges::any_of(function.signature.arrays, [](const Array& array) { return array.row_table >= 0; }))
    diagnostics.push_back(says::binary_rows({}));
  return {function.signature.name, code, std::move(function), std::move(diagnostics)};
}

}  // namespace cyclecast
