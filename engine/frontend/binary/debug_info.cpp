#include "engine/frontend/binary/debug_info.hpp"

#include <llvm/DebugInfo/DWARF/DWARFCompileUnit.h>

#include <fmt/core.h>
#include <cstring>
#include <filesystem>

namespace cyclecast {
namespace {

// From DWARF 5 on, a line table's header names the forms of its entries. LLVM crashes on one that it does not
// know.
bool has_readable_line_header(llvm::DWARFUnit& unit) {
  using namespace llvm::dwarf;
  const auto start = toSectionOffset(unit.getUnitDIE().find(DW_AT_stmt_list));
  if (!start) return false;
  const llvm::DataExtractor data(unit.getLineSection().Data, true, unit.getAddressByteSize());
  std::uint64_t at = *start;
  const bool is_wide = data.getU32(&at) == DW_LENGTH_DWARF64;
  at += is_wide ? sizeof(std::uint64_t) : 0;
  const FormParams widths{data.getU16(&at), unit.getAddressByteSize(), is_wide ? DWARF64 : DWARF32};
  constexpr int first_with_forms = 5, single_bytes = 7;  // Those before the count of opcodes.
  if (widths.Version < first_with_forms) return true;
  at += widths.getDwarfOffsetByteSize() + single_bytes;
  const int opcodes = data.getU8(&at);
  at += std::max(0, opcodes - 1);
  for (const bool of_files : {false, true}) {
    std::vector<Form> forms(data.getU8(&at));
    for (Form& form : forms) {
      data.getULEB128(&at);  // What it holds.
      form = Form(data.getULEB128(&at));
      if (!llvm::is_contained({DW_FORM_string, DW_FORM_strp, DW_FORM_line_strp, DW_FORM_udata, DW_FORM_data1,
                               DW_FORM_data2, DW_FORM_data4, DW_FORM_data8, DW_FORM_data16, DW_FORM_block},
                              form))
        return false;
    }
    const std::uint64_t entries = data.getULEB128(&at);
    if (entries > data.size()) return false;
    for (std::uint64_t entry = 0; !of_files && entry < entries; ++entry) {
      for (const Form form : forms) llvm::DWARFFormValue::skipValue(form, data, &at, widths);
    }
  }
  return data.isValidOffset(at);
}

}  // namespace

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

const llvm::DWARFDebugLine::LineTable* DebugInfo::line_table(llvm::DWARFUnit& unit) {
  const auto [entry, is_new] = line_tables_.try_emplace(&unit);
  if (is_new && has_readable_line_header(unit)) entry->second = dwarf_->getLineTableForUnit(&unit);
  return entry->second;
}

DebugInfo::Row DebugInfo::row_at(std::uint64_t address) {
  const auto in_unit = [&](llvm::DWARFUnit* unit, std::uint64_t section) -> Row {
    const auto* lines = unit == nullptr ? nullptr : line_table(*unit);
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
    line_table(unit)->getFileNameByIndex(index, "", llvm::DILineInfoSpecifier::FileLineInfoKind::RawValue,
                                         path);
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
