// The symbols, sections and relocations of an ELF file, linked or not, in one space of addresses.
#pragma once

#include <llvm/Object/ELFObjectFile.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/machine/target.hpp"

namespace cyclecast {

struct ElfFunction {
  std::string name;  // No other function of the file has it.
  std::uint64_t address = 0, size = 0;
  std::vector<std::string> symbols;  // Empty if only the unwinding tables know it.
};

// A variable, or the space between two.
struct ElfVariable {
  std::string name;
  std::uint64_t address = 0, size = 0;
  bool is_constant = false;
};

// What an instruction's address or displacement stands for.
struct Referent {
  std::string name;
  std::uint64_t address = 0;
  std::int64_t addend = 0;
  bool through_table = false;  // The instruction loads its address from the global offset table.
  bool is_constant = false;
};

// Refers to the bytes. Throws InputError.
class ElfFile {
 public:
  ElfFile(llvm::MemoryBufferRef bytes, std::string name);

  [[nodiscard]] const llvm::object::ObjectFile& object() const { return *object_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Isa isa() const { return isa_; }
  [[nodiscard]] bool is_linked() const { return !object_->isRelocatableObject(); }
  [[nodiscard]] const std::map<std::uint64_t, ElfFunction>& functions() const { return functions_; }
  [[nodiscard]] const std::map<std::string, std::uint64_t, std::less<>>& addresses() const {
    return addresses_;
  }

  // What is added to the addresses that a linked file states.
  [[nodiscard]] std::uint64_t bias() const { return bias_; }
  [[nodiscard]] std::uint64_t start_of_section(std::size_t index) const { return sections_[index].address; }
  // Up to the end of the section; empty where the file holds none.
  [[nodiscard]] llvm::ArrayRef<std::uint8_t> bytes_at(std::uint64_t address) const;
  [[nodiscard]] bool is_stub(std::uint64_t address) const;  // Of the procedure linkage table.
  [[nodiscard]] std::optional<ElfVariable> variable_at(std::uint64_t address) const;

  // In an unlinked file, by the relocation within an instruction.
  [[nodiscard]] std::optional<Referent> relocated(std::uint64_t instruction, std::uint64_t size) const;
  // In a linked file, by the address itself.
  [[nodiscard]] std::optional<Referent> referent_at(std::uint64_t address) const;

 private:
  using Header = llvm::object::ELF64LE::Shdr;

  struct Section {
    std::string name;
    std::uint64_t address = 0, size = 0, flags = 0;
    llvm::ArrayRef<std::uint8_t> bytes;
  };

  struct Named {
    std::string name;
    std::uint64_t address = 0, size = 0;
    const Section* section = nullptr;
    unsigned type = 0, binding = 0;
  };

  struct Relocation {
    const Named* symbol = nullptr;
    std::int64_t addend = 0;
    std::uint32_t type = 0;
  };

  template <class T>
  T checked(llvm::Expected<T> result) const;
  void read_sections(llvm::ArrayRef<Header> headers);
  void read_symbols(const Header& table, std::vector<Named>& symbols);
  void add_symbol(const Named& symbol);
  void read_relocations(const Header& table);
  void add_unnamed_functions();
  void settle_functions();
  [[nodiscard]] const Section* section_at(std::uint64_t address) const;
  [[nodiscard]] Referent through_slot(std::uint64_t slot) const;

  std::string name_;
  std::unique_ptr<llvm::object::ELF64LEObjectFile> object_;
  Isa isa_ = Isa::x86_64;
  std::uint64_t bias_ = 0;
  std::vector<Section> sections_;
  std::map<std::uint64_t, const Section*> loaded_;
  std::map<std::size_t, std::vector<Named>> symbols_;  // By their table's section.
  std::map<std::uint64_t, Relocation> relocations_;
  std::map<std::uint64_t, ElfFunction> functions_;
  std::map<std::uint64_t, const Named*> variables_;
  std::map<std::string, std::uint64_t, std::less<>> addresses_;
};

}  // namespace cyclecast
