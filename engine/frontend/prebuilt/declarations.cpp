#include "engine/frontend/prebuilt/declarations.hpp"

#include <algorithm>
#include <array>

namespace cyclecast {
namespace {

namespace dwarf = llvm::dwarf;

constexpr std::int64_t word_bytes = 8, largest_in_registers = 16;

bool is_real_at(llvm::DWARFDie type, std::int64_t offset) {
  const auto part = part_at(type, offset, {});
  return part && part->declared.type.kind == ValueType::Kind::real;
}

// C++ passes the address of an object that needs code to be copied or destroyed.
bool needs_care(llvm::DWARFDie type) {
  if (!is_record(type)) return false;
  if (const auto stated = dwarf::toUnsigned(type.find(dwarf::DW_AT_calling_convention)))
    return stated == dwarf::DW_CC_pass_by_reference;
  return llvm::any_of(type.children(), [](const llvm::DWARFDie& member) {
    return member.getShortName() != nullptr && member.getShortName()[0] == '~' &&
           !member.find(dwarf::DW_AT_defaulted);
  });
}

struct Register {
  int number = 0;  // DWARF's.
  bool holds_address = false;
};

std::optional<Register> register_at_entry(llvm::DWARFDie parameter, std::uint64_t entry) {
  const auto locations = llvm::expectedToOptional(parameter.getLocations(dwarf::DW_AT_location));
  for (const llvm::DWARFLocationExpression& location :
       locations.value_or(llvm::DWARFLocationExpressionsVector())) {
    if ((location.Range && location.Range->LowPC != entry) || location.Expr.empty()) continue;
    const int code = location.Expr.front();
    if (code == dwarf::DW_OP_regx) return Register{-1};
    if (code >= dwarf::DW_OP_reg0 && code <= dwarf::DW_OP_reg31) return Register{code - dwarf::DW_OP_reg0};
    if (code >= dwarf::DW_OP_breg0 && code <= dwarf::DW_OP_breg31 && location.Expr.size() == 2 &&
        location.Expr[1] == 0)
      return Register{code - dwarf::DW_OP_breg0, true};
  }
  return std::nullopt;
}

// Its declared type is that of the value, and only its location shows whether it has the attribute VALUE.
bool is_fortran_reference(llvm::DWARFDie parameter, std::uint64_t entry) {
  const dwarf::Tag tag = plain_type_of(parameter).getTag();
  const auto held = register_at_entry(parameter, entry);
  if (tag == dwarf::DW_TAG_base_type && held) return held->holds_address;
  return tag != dwarf::DW_TAG_reference_type && tag != dwarf::DW_TAG_pointer_type;
}

}  // namespace

Declarations::Declarations(DebugInfo& debug, const ElfFunction& function, bool is_clone, Isa isa,
                           const control::Convention& convention)
    : debug_(debug), function_(debug.function_at(function.address)) {
  if (empty()) return;
  const auto language =
      dwarf::toUnsigned(function_.getDwarfUnit()->getUnitDIE().find(dwarf::DW_AT_language), 0);
  is_fortran_ = dwarf::isFortran(dwarf::SourceLanguage(language));
  std::vector<llvm::DWARFDie> parameters;
  for (const llvm::DWARFDie child : function_.children()) {
    if (child.getTag() == dwarf::DW_TAG_formal_parameter) parameters.push_back(child);
  }
  if (is_clone ||
      dwarf::toUnsigned(function_.findRecursively(dwarf::DW_AT_calling_convention)) == dwarf::DW_CC_nocall) {
    place_by_location(parameters, isa, debug.stated(function.address));
  } else {
    place_by_convention(parameters, isa, int(convention.arguments.size()), debug.stated(function.address));
  }
}

void Declarations::place_by_convention(const std::vector<llvm::DWARFDie>& parameters, Isa isa, int registers,
                                       std::uint64_t entry) {
  constexpr int real_registers = 8, most_words = 64;
  const bool is_x86 = isa == Isa::x86_64;
  const llvm::DWARFDie result = plain_type_of(function_);
  const bool returns_in_memory =
      is_record(result) && (bytes_of_type(result) > largest_in_registers || needs_care(result));
  int integers = is_x86 && returns_in_memory ? 1 : 0, reals = 0, stack = registers, position = 0;
  for (const llvm::DWARFDie parameter : parameters) {
    const llvm::DWARFDie type = plain_type_of(parameter);
    // gfortran also calls an array of assumed shape artificial.
    const bool is_hidden =
        parameter.findRecursively(dwarf::DW_AT_artificial) && type.getTag() != dwarf::DW_TAG_array_type;
    position += is_hidden ? 0 : 1;
    const std::int64_t bytes = bytes_of_type(type);
    // Arm gives each of up to four real members a register.
    const bool all_real =
        !is_x86 && bytes <= 4 * word_bytes && is_real_at(type, 0) && is_real_at(type, bytes - 1);
    const bool is_large = bytes > largest_in_registers && !all_real;
    const bool is_address = is_fortran_ ? !is_hidden && is_fortran_reference(parameter, entry)
                                        : needs_care(type) || (is_large && !is_x86);
    for (std::int64_t offset = 0; offset < (is_address ? 1 : std::min(bytes, most_words * word_bytes));
         offset += word_bytes) {
      const bool on_stack = is_large && !is_address;
      const bool is_real =
          !is_address && (all_real || ((is_x86 || !is_record(type)) && is_real_at(type, offset)));
      if (!on_stack && is_real && reals++ < real_registers) continue;
      const int place = on_stack || is_real || integers == registers ? stack++ : integers++;
      words_[place] = {parameter, is_hidden ? 0 : position, offset, is_address};
    }
  }
}

void Declarations::place_by_location(const std::vector<llvm::DWARFDie>& parameters, Isa isa,
                                     std::uint64_t entry) {
  const std::vector numbers =
      isa == Isa::x86_64 ? std::vector{5, 4, 1, 2, 8, 9} : std::vector{0, 1, 2, 3, 4, 5, 6, 7};
  for (const llvm::DWARFDie parameter : parameters) {
    const auto held = register_at_entry(parameter, entry);
    const auto place = held ? std::ranges::find(numbers, held->number) : numbers.end();
    if (place != numbers.end()) words_[int(place - numbers.begin())] = {parameter, 0, 0, held->holds_address};
  }
}

std::optional<Declared> Declarations::at(const Home& home) const {
  Word word{.is_address = true};
  if (home.argument < 0) {
    const auto [global, is_new] = globals_.try_emplace(home.global);
    if (is_new) global->second = debug_.variable_named(home.global);
    word.parameter = global->second;
  } else if (words_.contains(home.argument)) {
    word = words_.at(home.argument);
  }
  if (!word.parameter.isValid() || word.parameter.getShortName() == nullptr) return std::nullopt;
  const Declared whole{.name = word.parameter.getShortName(), .position = word.position};
  const llvm::DWARFDie type = plain_type_of(word.parameter);
  auto part = word.is_address ? address_of(type, whole) : part_at(type, word.offset, whole);
  for (const std::int64_t offset : home.offsets)
    part = part ? part_at(part->target, offset, part->declared) : std::nullopt;
  return part ? std::optional(part->declared) : std::nullopt;
}

}  // namespace cyclecast
