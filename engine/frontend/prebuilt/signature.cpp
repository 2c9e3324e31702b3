#include "engine/frontend/prebuilt/signature.hpp"

#include <fmt/core.h>
#include <llvm/Demangle/Demangle.h>

#include <algorithm>

namespace cyclecast {
namespace {

class SignatureWriter {
 public:
  SignatureWriter(BinaryFunction& function, const Supplies& supplies, const ElfFile& file,
                  const Declarations& declarations)
      : function_(function),
        kernel_(function.signature),
        all_(supplies.all),
        survey_(supplies.survey),
        file_(file),
        declarations_(declarations) {}

  void write() {
    kernel_.guards = {Guard{Route{}}};
    for (const auto& [start, reach] : survey_.reached) {
      if (const auto global = file_.variable_at(start); global && reach.lowest_moving) add_global(*global);
    }
    for (std::size_t number = 0; number < all_.size(); ++number) {
      if (all_[number].kind == Supply::Kind::pointer && !is_object(number)) add_array(number);
    }
    for (std::size_t number = 0; number < all_.size(); ++number) {
      const Supply& supply = all_[number];
      if (supply.home.argument >= std::ssize(kernel_.parameters))
        kernel_.parameters.resize(supply.home.argument + 1, {ValueType::Kind::integer, sizeof(void*)});
      if (supply.is_needed()) supply.slot_bytes > 0 ? add_table(number) : add_input(number);
    }
  }

 private:
  [[nodiscard]] std::ptrdiff_t needed_in(std::uint64_t holder) const {
    return std::ranges::count_if(all_, [&](const Supply& each) {
      return each.holder == holder && each.is_needed() && each.slot_bytes == 0;
    });
  }

  [[nodiscard]] Survey::Reach reach_of(std::uint64_t start) const {
    return survey_.reached.contains(start) ? survey_.reached.at(start) : Survey::Reach{};
  }

  [[nodiscard]] bool is_object(std::size_t number) const {
    return needed_in(region_of_supply(number)) > 0 && !reach_of(region_of_supply(number)).lowest_moving;
  }

  // It is all that its holder is for, as a Fortran scalar is.
  [[nodiscard]] bool stands_for_holder(const Supply& supply) const {
    return supply.offset == 0 && supply.slot_bytes == 0 && needed_in(supply.holder) == 1;
  }

  [[nodiscard]] const Supply* pointer_to(std::uint64_t holder) const {
    const std::size_t number = (holder - region_of_supply(0)) / control::region_bytes;
    return number < all_.size() ? &all_[number] : nullptr;
  }

  [[nodiscard]] std::string name_of(const Supply& supply) const {
    const std::string rows = supply.slot_bytes > 0 ? "[]" : "";
    if (supply.declared) return supply.declared->name + rows;
    if (supply.holder == 0) return fmt::format("arg{}", supply.home.argument + 1);
    const Supply* pointer = pointer_to(supply.holder);
    const std::string holder =
        (pointer != nullptr ? name_of(*pointer) : llvm::demangle(supply.home.global)) + rows;
    return stands_for_holder(supply) || (!rows.empty() && supply.offset == 0)
               ? holder
               : fmt::format("{}{:+}", holder, supply.offset);
  }

  [[nodiscard]] std::vector<std::string> places_of(const Supply& supply) const {
    const Supply* pointer = pointer_to(supply.holder);
    if (supply.holder != 0)
      return pointer != nullptr && stands_for_holder(supply) ? places_of(*pointer)
                                                             : std::vector<std::string>();
    const int position = supply.declared ? supply.declared->position : supply.home.argument + 1;
    if (position == 0) return {};
    return {fmt::format("arg{}", position), std::to_string(position)};
  }

  void note_array(std::uint64_t start, Array array, BinaryArray place,
                  const std::optional<Declared>& declared) {
    array.element = declared ? declared->element : ValueType{};
    place.record_bytes = declared ? declared->record_bytes : 0;
    // Arrays are told apart by their names.
    if (std::ranges::count(kernel_.arrays, array.name, &Array::name) > 0)
      array.name += fmt::format(" ({})", kernel_.arrays.size() + 1);
    arrays_[start] = int(kernel_.arrays.size());
    kernel_.arrays.push_back(std::move(array));
    function_.arrays.push_back(std::move(place));
  }

  // Statics of several sources may share a name.
  Home placed(Home home, std::uint64_t holder) {
    while (const Supply* pointer = pointer_to(holder)) holder = pointer->holder;
    if (home.argument >= 0) return home;
    home.global += fmt::format("@{:x}", holder);
    function_.emitted.skeleton.addresses[home.global] = holder;
    return home;
  }

  void add_global(const ElfVariable& global) {
    const auto declared = declarations_.at({.global = global.name});
    note_array(global.address,
               {declared ? declared->name : llvm::demangle(global.name),
                placed({.global = global.name}, global.address)},
               {global.address, global.size}, declared);
  }

  void add_array(std::size_t number) {
    const Supply& supply = all_[number];
    Array array{name_of(supply), placed(supply.home, supply.holder)};
    BinaryArray place;
    if (supply.slot_bytes > 0 && arrays_.contains(supply.holder)) {
      array.home.reset();
      array.row_table = arrays_.at(supply.holder);
      place.row_size = fmt::format("~row{}", number);
    }
    note_array(region_of_supply(number), std::move(array), std::move(place), supply.declared);
  }

  Expression add_size(Size size) {
    Expression value = Expression::size(size.name);
    if (std::ranges::count(kernel_.sizes, size.name, &Size::name) == 0)
      kernel_.sizes.push_back(std::move(size));
    return value;
  }

  // In bytes.
  Expression length_of_range(const Supply& end) {
    const Supply& first = all_[end.first];
    const int record = first.declared ? first.declared->record_bytes : 0,
              seen = reach_of(region_of_supply(end.first)).element_bytes;
    std::vector<std::string> aliases = places_of(end);
    if (name_of(end) != name_of(first)) aliases.push_back(name_of(end));
    return add_size({.name = name_of(first) + ".size", .aliases = aliases}) * (record > 0 ? record
                                                                               : seen > 0
                                                                                   ? seen
                                                                                   : int(sizeof(double)));
  }

  [[nodiscard]] int array_of(std::size_t number) const {
    return arrays_.contains(region_of_supply(number)) ? arrays_.at(region_of_supply(number)) : -1;
  }

  void add_input(std::size_t number) {
    const Supply& supply = all_[number];
    Input input{name_of(supply),
                placed(supply.home, supply.holder),
                {ValueType::Kind::integer, supply.bytes},
                supply.value};
    if (supply.kind == Supply::Kind::size) {
      const auto initial = stored_number(file_, supply.holder + supply.offset, supply.bytes);
      const bool is_set = initial.value_or(0) != 0;
      input.value = add_size({.name = input.name,
                              .usual = is_set ? initial : std::nullopt,
                              .from_caller = is_set,
                              .aliases = places_of(supply)});
    } else if (supply.kind == Supply::Kind::stated) {
      std::set<std::string> extents;
      supply.value.collect_sizes(extents);
      for (const std::string& name : extents) add_size({name});
    } else {
      input.type.kind = ValueType::Kind::pointer;
      input.array = array_of(supply.kind == Supply::Kind::range_end ? supply.first : number);
      if (supply.kind == Supply::Kind::range_end) input.value = length_of_range(supply);
    }
    kernel_.inputs.push_back(std::move(input));
  }

  void add_table(std::size_t number) {
    const Supply& supply = all_[number];
    if (!arrays_.contains(supply.holder)) return;
    RowTable table{arrays_.at(supply.holder), std::int64_t(supply.slot_bytes), supply.offset};
    if (supply.loop >= 0) {
      function_.row_lengths.push_back({fmt::format("~length{}", number), supply.loop});
      (supply.kind == Supply::Kind::starts ? table.step : table.first) =
          Expression::size(function_.row_lengths.back().size);
    } else {
      table.rows = array_of(supply.kind == Supply::Kind::range_end ? supply.first : number);
      if (table.rows < 0) return;
      table.step = Expression::size(function_.arrays[table.rows].row_size);
      if (supply.kind == Supply::Kind::range_end) table.first = length_of_range(supply);
    }
    kernel_.tables.push_back(std::move(table));
  }

  BinaryFunction& function_;
  Kernel& kernel_;
  const std::vector<Supply>& all_;
  const Survey& survey_;
  const ElfFile& file_;
  const Declarations& declarations_;
  std::map<std::uint64_t, int> arrays_;  // By their start in the survey.
};

}  // namespace

void add_signature(BinaryFunction& function, const Supplies& supplies, const ElfFile& file,
                   const Declarations& declarations) {
  SignatureWriter(function, supplies, file, declarations).write();
}

}  // namespace cyclecast
