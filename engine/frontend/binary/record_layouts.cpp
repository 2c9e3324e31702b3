#include "engine/frontend/binary/record_layouts.hpp"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

namespace cyclecast {
namespace {

std::int64_t number_in(const llvm::DWARFDie& entry, llvm::dwarf::Attribute attribute) {
  return static_cast<std::int64_t>(llvm::dwarf::toUnsigned(entry.find(attribute), 0));
}

RecordLayout layout_of_record(const llvm::DWARFDie& record) {
  RecordLayout layout{number_in(record, llvm::dwarf::DW_AT_byte_size)};
  for (const llvm::DWARFDie member : record.children()) {
    if (member.getTag() == llvm::dwarf::DW_TAG_member && member.getShortName() != nullptr)
      layout.offsets[member.getShortName()] = number_in(member, llvm::dwarf::DW_AT_data_member_location);
  }
  return layout;
}

}  // namespace

RecordLayouts read_record_layouts(const std::filesystem::path& object) {
  const auto binary = llvm::cantFail(llvm::object::ObjectFile::createObjectFile(object.string()));
  const auto dwarf =
      llvm::DWARFContext::create(*binary.getBinary(), llvm::DWARFContext::ProcessDebugRelocations::Process,
                                 nullptr, "", llvm::consumeError, llvm::consumeError);
  RecordLayouts layouts;
  for (const auto& unit : dwarf->compile_units()) {
    for (const auto& each : unit->dies()) {
      const llvm::DWARFDie entry(unit.get(), &each);
      if (entry.getTag() == llvm::dwarf::DW_TAG_structure_type && entry.getShortName() != nullptr)
        layouts.emplace(entry.getShortName(), layout_of_record(entry));
    }
  }
  return layouts;
}

}  // namespace cyclecast
