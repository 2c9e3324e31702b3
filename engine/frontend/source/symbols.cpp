#include "engine/frontend/source/symbols.hpp"

#include <llvm/IR/Argument.h>
#include <llvm/IR/GlobalVariable.h>

#include <algorithm>
#include <numeric>

#include "engine/frontend/diagnostics.hpp"
#include "engine/frontend/source/callers.hpp"
#include "engine/frontend/source/pieces.hpp"
#include "engine/program/array_descriptor.hpp"
#include "engine/program/polynomial.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr ValueType pointer_type{ValueType::Kind::pointer, 8}, long_type{ValueType::Kind::integer, 8};

std::optional<Home> home_of(const Place& place) {
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(place.root)) {
    return Home{static_cast<int>(argument->getArgNo()), {}, place.offsets};
  }
  if (llvm::isa<llvm::GlobalVariable>(place.root))
    return Home{-1, place.root->getName().str(), place.offsets};
  return std::nullopt;
}

}  // namespace

Expression leaf(Leaf kind, int number) {
  return Expression::size(static_cast<char>(kind) + std::to_string(number));
}

std::optional<int> leaf_number(const Expression& expression, Leaf kind) {
  if (expression.kind() != Expression::Kind::size ||
      !expression.name().starts_with(static_cast<char>(kind))) {
    return std::nullopt;
  }
  return std::stoi(expression.name().substr(1));
}

bool has_leaf(const Expression& expression, Leaf kind) {
  return any_leaf(expression,
                  [&](const Expression& candidate) { return leaf_number(candidate, kind).has_value(); });
}

bool depends_on_data(const Expression& expression) {
  return has_leaf(expression, Leaf::datum) || has_leaf(expression, Leaf::branch) ||
         has_leaf(expression, Leaf::array);
}

std::optional<Address> split_address(const Expression& pointer) {
  for (const auto& term : terms_of(pointer)) {
    const auto array = leaf_number(term.expression(), Leaf::array);
    if (!array) continue;
    const Expression offset = normalised(pointer - term.expression());
    if (!has_leaf(offset, Leaf::array)) return Address{*array, offset};
  }
  return std::nullopt;
}

Expression Symbols::size(const Size& size) {
  if (std::ranges::find(kernel_.sizes, size.name, &Size::name) == kernel_.sizes.end())
    kernel_.sizes.push_back(size);
  return Expression::size(size.name);
}

void Symbols::derive(const std::string& name, const Expression& value) {
  if (has_leaf(value, Leaf::datum) || has_leaf(value, Leaf::branch)) return;
  const auto with_array_at = [&](int array, const Expression& address) {
    return value.replaced([&](const Expression& part) -> std::optional<Expression> {
      const auto number = leaf_number(part, Leaf::array);
      return number ? std::optional(*number == array ? address : Expression(0)) : std::nullopt;
    });
  };
  constexpr std::int64_t far = 1 << 20;
  DerivedSize derived{name};
  for (int array = 0; array < std::ssize(kernel_.arrays); ++array) {
    const auto moved = with_array_at(array, far).constant(), unmoved = with_array_at(array, 0).constant();
    if (moved && unmoved && *moved != *unmoved) (*moved > *unmoved ? derived.last : derived.first) = array;
  }
  if ((derived.first < 0) != (derived.last < 0)) return;
  derived.value =
      with_array_at(derived.last, Expression::size(DerivedSize::distance + std::to_string(derived.last)));
  kernel_.derived.push_back(std::move(derived));
}

int Symbols::array_named(const std::string& name) {
  const auto found = std::ranges::find(kernel_.arrays, name, &Array::name);
  if (found != kernel_.arrays.end()) return static_cast<int>(found - kernel_.arrays.begin());
  kernel_.arrays.push_back({name});
  return static_cast<int>(kernel_.arrays.size()) - 1;
}

Expression Symbols::pointer_in(const Place& place, const std::string& name) {
  const auto [entry, added] = arrays_.try_emplace(place, kernel_.arrays.size());
  if (added) {
    std::string unique = name;
    while (std::ranges::find(kernel_.arrays, unique, &Array::name) != kernel_.arrays.end()) unique += "'";
    kernel_.arrays.push_back({unique, home_of(place)});
  }
  return leaf(Leaf::array, entry->second);
}

Expression Symbols::row_at(const Address& slot) {
  constexpr std::int64_t heap_alignment = 16;  // Of glibc's malloc.
  std::int64_t slot_bytes = 0, constant = 0;
  for (const auto& term : terms_of(slot.offset)) {
    if (term.factors.empty()) constant = term.coefficient;
    if (!term.factors.empty()) slot_bytes = std::gcd(slot_bytes, term.coefficient);
  }
  if (slot_bytes == 0) slot_bytes = pointer_type.bytes;
  const std::int64_t member = (constant % slot_bytes + slot_bytes) % slot_bytes;
  // In a vector of vectors, every row is taken to be as long as the first.
  const auto table = std::ranges::find(arrays_, slot.array, &std::pair<const Place, int>::second);
  if (table != arrays_.end() && member > 0) {
    Place first_row = table->first;
    first_row.offsets.push_back(member);
    if (const Meaning meaning = meaning_of(first_row); meaning.role == Meaning::Role::vector_end) {
      const Expression start = row_at({slot.array, normalised(slot.offset - meaning.field)});
      const Expression bytes = size({meaning.name + ".size"}) * meaning.element_bytes;
      const auto starts = std::ranges::find_if(kernel_.tables, [&](const RowTable& table) {
        return table.array == slot.array && table.member == member - meaning.field;
      });
      if (starts != kernel_.tables.end())
        kernel_.tables.push_back({slot.array, slot_bytes, member, bytes, starts->step, starts->rows});
      return start + bytes;
    }
  }
  const auto [entry, added] = rows_.try_emplace({slot.array, member}, kernel_.arrays.size());
  if (added) {
    const std::string name =
        kernel_.arrays[slot.array].name + (member == 0 ? "[]" : "[]+" + std::to_string(member));
    kernel_.arrays.push_back({.name = name, .row_table = slot.array});
  }
  const int array = entry->second;
  const Expression pitch =
      size({.name = "~row" + std::to_string(array), .implied = ImpliedExtent{array, heap_alignment}});
  if (added) kernel_.tables.push_back({slot.array, slot_bytes, member, 0, pitch * heap_alignment, array});
  return leaf(Leaf::array, array) + (slot.offset - member) / slot_bytes * pitch * heap_alignment;
}

void Symbols::add_input(const Place& place, const std::string& name, ValueType type,
                        const Expression& value) {
  const auto home = home_of(place);
  const bool is_global_address = home && home->argument < 0 && home->offsets.empty();
  if (!values_.try_emplace(place, type, value).second || !home || is_global_address) return;
  const auto address = type.kind == ValueType::Kind::pointer ? split_address(value) : std::nullopt;
  kernel_.inputs.push_back(
      {name, *home, type, address ? address->offset : value, address ? address->array : -1});
}

// Enters the whole descriptor at once, as machine code may read fields that the IR does not.
std::optional<Expression> Symbols::descriptor_field(const Place& place, const Meaning& meaning) {
  const Place start = place.beside(-meaning.field);
  const Expression data = pointer_in(start, meaning.name);
  const llvm::Type* element = places_.element_type(start);
  Expression stride = meaning.element_bytes > 0 || element == nullptr
                          ? std::max(1, meaning.element_bytes)
                          : static_cast<std::int64_t>(std::max(1U, element->getScalarSizeInBits() / 8));
  add_input(start, meaning.name, pointer_type, data);
  add_input(start.beside(flang_descriptor::element_bytes), meaning.name + ".element_bytes", long_type,
            stride);
  add_input(start.beside(flang_descriptor::rank), meaning.name + ".rank", {ValueType::Kind::integer, 1},
            meaning.rank);
  for (int d = 0; d < meaning.rank; ++d) {
    const auto name = [&](const char* field) { return meaning.name + field + std::to_string(d + 1); };
    const Expression extent = size({.name = name(".size"), .implied = ImpliedExtent{arrays_[start], stride}});
    add_input(start.beside(flang_descriptor::lower(d)), name(".lower"), long_type,
              size({.name = name(".lower"), .usual = 1}));
    add_input(start.beside(flang_descriptor::extent(d)), name(".size"), long_type, extent);
    add_input(start.beside(flang_descriptor::stride(d)), name(".stride"), long_type, stride);
    stride = stride * extent;
  }
  add_once(kernel_.diagnostics, says::contiguous_arrays({}));
  const auto found = values_.find(place);
  return found == values_.end() ? std::nullopt : std::optional(found->second.value);
}

std::optional<Expression> Symbols::value_in(const Place& place, ValueType type) {
  if (const auto known = values_.find(place); known != values_.end()) return known->second.value;
  if (!place.offsets.empty()) (void)value_in(place.holder(), pointer_type);
  const Meaning meaning = meaning_of(place);
  if (meaning.role == Meaning::Role::descriptor) return descriptor_field(place, meaning);
  Expression value;
  if (meaning.role == Meaning::Role::vector_end) {
    value = *value_in(place.beside(-meaning.field), type) +
            size({meaning.name + ".size"}) * meaning.element_bytes;
  } else if (const auto range = ranges_.find(place); range != ranges_.end()) {
    const Size length{.name = meaning_of(range->second.first).name + ".size",
                      .aliases = {lower_case(meaning.name)},
                      .spans_pointers = true};
    value = *value_in(range->second.first, type) + size(length) * range->second.element_bytes;
  } else if (type.kind == ValueType::Kind::pointer) {
    value = pointer_in(place, meaning.name);
  } else {
    const bool real = type.kind == ValueType::Kind::real;
    const auto fixed = fixed_value(place);
    value = size({meaning.name, real, fixed, fixed.has_value()});
  }
  add_input(place, meaning.name, type, value);
  if (const auto piece = place.offsets.empty() ? piece_of(place.root) : std::nullopt) pack(*piece, value);
  return value;
}

// A caller passes the members of a small object together, in one integer.
void Symbols::pack(const Piece& piece, const Expression& value) {
  const auto input = std::ranges::find_if(kernel_.inputs, [&](const Input& candidate) {
    return candidate.home.argument == piece.argument && candidate.home.offsets.empty();
  });
  if (input == kernel_.inputs.end() || input->type.kind != ValueType::Kind::integer) return;
  if (input->value == Expression::size(input->name)) input->value = 0;
  input->value = input->value + value * (std::int64_t{1} << piece.first_bit);
}

namespace {

std::set<std::string> sizes_of_visits(const Kernel& kernel) {
  std::set<std::string> names;
  for (const DirectiveVisit& visit : kernel.directive_visits) {
    for (const Route& route : visit.guard.value_or(Guard{})) route.when.collect_sizes(names);
    for (const auto& [name, value] : visit.sizes) value.collect_sizes(names);
  }
  return names;
}

}  // namespace

void Symbols::settle_sizes() {
  std::set<std::string> counting, used;
  std::vector<bool> touched(kernel_.arrays.size());
  for (const auto& guard : kernel_.guards) {
    for (const auto& route : guard) route.when.collect_sizes(counting);
  }
  for (const auto& loop : kernel_.loops) {
    if (loop.trips) loop.trips->collect_sizes(counting);
    for (const auto& access : loop.accesses) {
      touched[access.array] = true;
      access.address.collect_sizes(used);
      if (access.index) access.index->scale.collect_sizes(used);
    }
  }
  for (const RowTable& table : kernel_.tables) touched[table.array] = true;
  for (const DerivedSize& size : kernel_.derived) {
    if (size.last >= 0) touched[size.first] = touched[size.last] = true;
  }
  for (auto& size : kernel_.sizes) {
    if (counting.contains(size.name)) size.implied.reset();
    // The last extent of an array moves no address, but a caller must supply it.
    if (size.implied && touched[size.implied->array]) {
      used.insert(size.name);
      size.implied->unit.collect_sizes(used);
    }
  }
  used.merge(counting);
  const std::set<std::string> in_clauses = sizes_of_visits(kernel_);
  for (Size& size : kernel_.sizes) size.only_in_clauses |= !used.contains(size.name);
  std::erase_if(kernel_.sizes, [&](const Size& size) {
    return !used.contains(size.name) && (size.implied || !in_clauses.contains(size.name));
  });
  std::ranges::stable_partition(kernel_.sizes, [](const Size& size) { return !size.implied; });
  for (auto& input : kernel_.inputs) {
    if (input.array >= 0 && !touched[input.array] && input.value.constant()) input.array = -1;
  }
}

}  // namespace cyclecast
