#include "engine/frontend/prebuilt/declared_types.hpp"

#include <fmt/core.h>
#include <llvm/DebugInfo/DWARF/DWARFUnit.h>

#include "engine/program/array_descriptor.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

using namespace llvm::dwarf;

constexpr int deepest_type = 32;  // A damaged file may define a type by itself.

bool points(llvm::DWARFDie type) {
  return type.getTag() == DW_TAG_pointer_type || type.getTag() == DW_TAG_reference_type ||
         type.getTag() == DW_TAG_rvalue_reference_type;
}

bool has_descriptor(llvm::DWARFDie type) {
  return type.getTag() == DW_TAG_array_type && type.find(DW_AT_data_location);
}

llvm::DWARFDie element_of(llvm::DWARFDie type) {
  for (int depth = 0; depth < deepest_type && type.isValid() && type.getTag() == DW_TAG_array_type; ++depth)
    type = plain_type_of(type);
  return type;
}

// Of a contiguous array whose bounds start at 1.
std::optional<Expression> descriptor_field(llvm::DWARFDie array, std::int64_t offset,
                                           const std::string& name) {
  const bool of_flang =
      mentions(toStringRef(array.getDwarfUnit()->getUnitDIE().find(DW_AT_producer)), "flang");
  const std::int64_t element = bytes_of_type(element_of(array));
  Expression stride = 1, origin = 0;
  int rank = 0;
  for (const llvm::DWARFDie bounds : array.children()) {
    if (bounds.getTag() != DW_TAG_subrange_type) continue;
    const Expression extent = Expression::size(fmt::format("{}.size{}", name, rank + 1));
    if (offset == (of_flang ? flang_descriptor::lower(rank) : gfortran_descriptor::lower(rank))) return 1;
    if (offset == (of_flang ? flang_descriptor::extent(rank) : gfortran_descriptor::upper(rank)))
      return extent;
    if (of_flang && offset == flang_descriptor::stride(rank)) return stride * element;
    if (!of_flang && offset == gfortran_descriptor::stride(rank)) return stride;
    origin = origin - stride;
    stride = stride * extent;
    ++rank;
  }
  if (of_flang)
    return offset == flang_descriptor::element_bytes ? element : offset == flang_descriptor::rank ? rank : 0;
  if (offset == gfortran_descriptor::offset) return origin;
  return offset == gfortran_descriptor::span || offset == gfortran_descriptor::element_bytes ? element : 0;
}

std::optional<DeclaredPart> descend(llvm::DWARFDie type, std::int64_t offset, Declared whole, int depth);

DeclaredPart pointer_to(llvm::DWARFDie target, Declared value, int depth) {
  value.type = {ValueType::Kind::pointer, sizeof(void*)};
  if (const llvm::DWARFDie record = element_of(target); record.isValid()) {
    value.record_bytes = int(bytes_of_type(record));
    // A type that points to its own kind has no first number.
    if (const auto first = descend(record, 0, {}, std::max(depth + 1, deepest_type - 4)))
      value.element = first->declared.type;
  }
  return {std::move(value), target};
}

std::optional<DeclaredPart> member_at(llvm::DWARFDie record, std::int64_t offset, Declared whole, int depth) {
  llvm::DWARFDie nearest;
  std::int64_t start = 0;
  for (const llvm::DWARFDie member : record.children()) {
    const auto place = toUnsigned(member.find(DW_AT_data_member_location));
    if (!place || std::int64_t(*place) > offset || std::int64_t(*place) < start) continue;
    nearest = member;
    start = std::int64_t(*place);
  }
  if (!nearest.isValid()) return std::nullopt;
  // The library's own members, as of std::vector, mean nothing to its users.
  if (const char* name = nearest.getShortName(); name != nullptr && name[0] != '_')
    whole.name = whole.name == "this" ? name : whole.name + "." + name;
  whole.is_member = true;
  return descend(plain_type_of(nearest), offset - start, std::move(whole), depth + 1);
}

std::optional<DeclaredPart> descend(llvm::DWARFDie type, std::int64_t offset, Declared whole, int depth) {
  if (!type.isValid() || depth > deepest_type || offset < 0) return std::nullopt;
  if (has_descriptor(type)) {
    whole.is_member = true;
    if (offset == 0) return pointer_to(element_of(type), std::move(whole), depth);
    whole.value = descriptor_field(type, offset, whole.name);
    whole.type = {ValueType::Kind::integer, sizeof(std::int64_t)};
    return DeclaredPart{std::move(whole)};
  }
  if (type.getTag() == DW_TAG_array_type) {
    const std::int64_t bytes = std::max<std::int64_t>(1, bytes_of_type(element_of(type)));
    whole.name += fmt::format("[{}]", offset / bytes);
    whole.is_member = false;
    return descend(element_of(type), offset % bytes, std::move(whole), depth + 1);
  }
  if (is_record(type)) return member_at(type, offset, std::move(whole), depth);
  const std::int64_t bytes = std::max<std::int64_t>(1, bytes_of_type(type));
  if (offset >= bytes) whole.name += fmt::format("[{}]", offset / bytes);
  if (points(type)) return pointer_to(plain_type_of(type), std::move(whole), depth);
  const auto encoding = toUnsigned(type.find(DW_AT_encoding), DW_ATE_signed);
  whole.type = encoding == DW_ATE_complex_float
                   ? ValueType{ValueType::Kind::real, int(bytes / 2)}
                   : ValueType{encoding == DW_ATE_float ? ValueType::Kind::real : ValueType::Kind::integer,
                               int(bytes)};
  return DeclaredPart{std::move(whole)};
}

}  // namespace

llvm::DWARFDie plain_type_of(llvm::DWARFDie entry) {
  const auto next = [](llvm::DWARFDie from) {
    const auto type = from.findRecursively(DW_AT_type);
    return type ? from.getAttributeValueAsReferencedDie(*type) : llvm::DWARFDie();
  };
  llvm::DWARFDie type = next(entry);
  for (int depth = 0; depth < deepest_type && type.isValid(); ++depth, type = next(type)) {
    const Tag tag = type.getTag();
    if (tag != DW_TAG_typedef && tag != DW_TAG_const_type && tag != DW_TAG_volatile_type &&
        tag != DW_TAG_restrict_type)
      return type;
  }
  return {};
}

std::int64_t bytes_of_type(llvm::DWARFDie type) {
  if (!type.isValid()) return 0;
  return std::int64_t(std::min<std::uint64_t>(
      INT_MAX, toUnsigned(type.find(DW_AT_byte_size), points(type) ? sizeof(void*) : 0)));
}

bool is_record(llvm::DWARFDie type) {
  return type.isValid() && (type.getTag() == DW_TAG_structure_type || type.getTag() == DW_TAG_class_type);
}

std::optional<DeclaredPart> part_at(llvm::DWARFDie type, std::int64_t offset, Declared whole) {
  return descend(type, offset, {.name = std::move(whole.name), .position = whole.position}, 0);
}

DeclaredPart address_of(llvm::DWARFDie type, Declared value) { return pointer_to(type, std::move(value), 0); }

}  // namespace cyclecast
