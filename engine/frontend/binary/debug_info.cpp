#include "engine/frontend/binary/debug_info.hpp"

#include <llvm/DebugInfo/DWARF/DWARFCompileUnit.h>

#include <fmt/core.h>
#include <cstring>
#include <filesystem>

namespace cyclecast {

std::uint64_t DebugInfo::SpreadSections::getSectionLoadAddress(
    const llvm::object::SectionRef& section) const {
  const bool is_loaded = (llvm::object::ELFSectionRef(section).getFlags() & llvm::ELF::SHF_ALLOC) != 0;
  return is_loaded && !file->is_linked() ? file->start_of_section(section.getIndex()) : 0;
}

DebugInfo::DebugInfo(const ElfFile& file)
    : file_(file),
      spread_(file),
      dwarf_(llvm::DWARFContext::create(file.object(), llvm::DWARFContext::ProcessDebugRelocations::Process,
                                        &spread_, "", llvm::consumeError, llvm::consumeError)) {}

DebugInfo::Row DebugInfo::row_at(std::uint64_t address) {
  const auto in_unit = [&](llvm::DWARFUnit* unit, std::uint64_t section) -> Row {
    const auto* lines = unit == nullptr ? nullptr : dwarf_->getLineTableForUnit(unit);
    const auto index = lines == nullptr ? 0 : lines->lookupAddress({stated(address), section});
    if (lines == nullptr || index == lines->UnknownRowIndex) return {};
    return {unit, &lines->Rows[index]};
  };
  if (file_.is_linked())
    return in_unit(dwarf_->getCompileUnitForCodeAddress(stated(address)),
                   llvm::object::SectionedAddress::UndefSection);
  // DWARFContext's index from addresses to units ignores relocations.
  for (const auto& unit : dwarf_->compile_units()) {
    if (const Row found = in_unit(unit.get(), address / file_.start_of_section(0) - 1); found.row != nullptr)
      return found;
  }
  return {};
}

const std::string& DebugInfo::file_name(llvm::DWARFUnit& unit, std::uint64_t index) {
  const auto [entry, is_new] = file_names_.try_emplace({&unit, index});
  if (is_new) {
    std::string path;  // LLVM's BaseNameOnly leaves an absolute path whole.
    dwarf_->getLineTableForUnit(&unit)->getFileNameByIndex(
        index, "", llvm::DILineInfoSpecifier::FileLineInfoKind::RawValue, path);
    entry->second = std::filesystem::path(path).filename().string();
  }
  return entry->second;
}

InlineChain DebugInfo::origin(std::uint64_t address) {
  const auto [unit, row] = row_at(address);
  if (row == nullptr) return {};
  InlineChain chain{{file_name(*unit, row->File), int(row->Line), row->Column}};
  llvm::SmallVector<llvm::DWARFDie, 8> frames;
  unit->getInlinedChainForAddress(stated(address), frames);
  for (std::size_t frame = 0; frame + 1 < frames.size(); ++frame) {
    std::uint32_t file = 0, line = 0, column = 0, discriminator = 0;
    frames[frame].getCallerFrame(file, line, column, discriminator);
    chain.push_back({file_name(*unit, file), int(line), int(column)});
  }
  return chain;
}

llvm::DWARFDie DebugInfo::function_at(std::uint64_t address) {
  llvm::SmallVector<llvm::DWARFDie, 8> frames;
  if (llvm::DWARFUnit* unit = row_at(address).unit) unit->getInlinedChainForAddress(stated(address), frames);
  return frames.empty() ? llvm::DWARFDie() : frames.back();
}

llvm::DWARFDie DebugInfo::variable_named(const std::string& symbol) {
  for (const auto& unit : dwarf_->compile_units()) {
    for (const llvm::DWARFDebugInfoEntry& entry : unit->dies()) {
      if (entry.getTag() != llvm::dwarf::DW_TAG_variable) continue;
      const llvm::DWARFDie variable(unit.get(), &entry);
      const char* name = variable.getName(llvm::DINameKind::LinkageName);
      const bool is_global = variable.getParent().isValid() && !variable.getParent().isSubroutineDIE() &&
                             variable.getParent().getTag() != llvm::dwarf::DW_TAG_lexical_block;
      if (is_global && name != nullptr &&
          (name == symbol || symbol == fmt::format("_ZL{}{}", std::strlen(name), name)))
        return variable;
    }
  }
  return {};
}

}  // namespace cyclecast
