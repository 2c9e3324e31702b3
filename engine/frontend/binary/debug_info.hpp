// An ELF file's DWARF: where instructions come from, and the entries of functions and variables.
#pragma once

#include <llvm/DebugInfo/DWARF/DWARFContext.h>

#include "engine/frontend/binary/elf_file.hpp"
#include "engine/support/position.hpp"

namespace cyclecast {

// Refers to the file. What the file does not say comes back empty.
class DebugInfo {
 public:
  explicit DebugInfo(const ElfFile& file);

  [[nodiscard]] InlineChain origin(std::uint64_t address);
  [[nodiscard]] llvm::DWARFDie function_at(std::uint64_t address);
  [[nodiscard]] llvm::DWARFDie variable_named(const std::string& symbol);
  [[nodiscard]] std::uint64_t stated(std::uint64_t address) const { return address - file_.bias(); }

 private:
  // The DWARF of an unlinked file has every section start at 0, and LLVM would then mix their functions up.
  struct SpreadSections : llvm::LoadedObjectInfoHelper<SpreadSections> {
    explicit SpreadSections(const ElfFile& spread) : file(&spread) {}
    [[nodiscard]] std::uint64_t getSectionLoadAddress(const llvm::object::SectionRef& section) const override;
    const ElfFile* file;
  };

  struct Row {
    llvm::DWARFUnit* unit = nullptr;
    const llvm::DWARFDebugLine::Row* row = nullptr;
  };

  [[nodiscard]] const llvm::DWARFDebugLine::LineTable* line_table(llvm::DWARFUnit& unit);
  [[nodiscard]] Row row_at(std::uint64_t address);
  [[nodiscard]] const std::string& file_name(llvm::DWARFUnit& unit, std::uint64_t index);

  const ElfFile& file_;
  SpreadSections spread_;
  std::unique_ptr<llvm::DWARFContext> dwarf_;
  std::map<const llvm::DWARFUnit*, const llvm::DWARFDebugLine::LineTable*> line_tables_;
  std::map<std::pair<const llvm::DWARFUnit*, std::uint64_t>, std::string> file_names_;
};

}  // namespace cyclecast
