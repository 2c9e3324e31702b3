#include "validation/wrapping/paths.hpp"

#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

#include <algorithm>
#include <bit>

#include <llvm/IR/DataLayout.h>
#include "engine/frontend/source/places.hpp"
#include "engine/program/polynomial.hpp"

namespace cyclecast::wrapping {
namespace {

using probes::Path;

constexpr std::int64_t pointer_bytes = 8, int_bytes = 4;

std::optional<Path> along(const std::vector<std::int64_t>& offsets, Path path) {
  if (offsets.size() > path.offsets.size() || path.bytes > pointer_bytes) return std::nullopt;
  path.steps = std::ssize(offsets);
  std::ranges::copy(offsets, path.offsets.begin());
  return path;
}

std::optional<Wanted> at_home(const std::string& name, const Home& home, const Path& way) {
  const auto path = along(home.offsets, way);
  return path ? std::optional(Wanted{name, *path, home}) : std::nullopt;
}

std::int64_t slope_in(const Expression& expression, const Size& size) {
  const auto linear = linear_in(expression, Expression::size(size.name));
  return linear ? linear->slope.constant().value_or(0) : 0;
}

// A std::vector's end follows its start.
Path vector_length(std::int64_t element_bytes) {
  return {.start_before = pointer_bytes, .element_bytes = element_bytes};
}

std::optional<Wanted> among_inputs(const Size& size, const Kernel& kernel) {
  const auto plain = std::ranges::find(kernel.inputs, Expression::size(size.name), &Input::value);
  if (plain != kernel.inputs.end() && plain->type.kind != ValueType::Kind::pointer) {
    return at_home(size.name, plain->home,
                   {.kind = size.real ? Path::real : Path::size, .bytes = plain->type.bytes});
  }
  for (const Input& input : kernel.inputs) {
    const std::int64_t slope = slope_in(input.value, size);
    if (slope <= 0) continue;
    if (input.type.kind == ValueType::Kind::pointer)
      return at_home(size.name, input.home, vector_length(slope));
    if (!input.home.offsets.empty()) continue;
    // Members that share a register: each ends where the next begins.
    std::int64_t bits = 8 * int_bytes;
    const int shift = std::countr_zero(static_cast<std::uint64_t>(slope));
    for (const Term& other : terms_of(input.value)) {
      const int other_shift = std::countr_zero(static_cast<std::uint64_t>(other.coefficient));
      if (other_shift > shift) bits = std::min<std::int64_t>(bits, other_shift - shift);
    }
    return at_home(size.name, input.home, {.bytes = bits / 8, .shift = shift});
  }
  for (const RowTable& table : kernel.tables) {  // The first row of a vector of vectors.
    auto home = kernel.arrays[table.array].home;
    const std::int64_t slope = slope_in(table.first, size);
    if (!home || slope <= 0) continue;
    home->offsets.push_back(table.member);
    return at_home(size.name, *home, vector_length(slope));
  }
  return std::nullopt;
}

// The name of an extent or a lower bound in flang's array descriptor, which is CFI_cdesc_t; else empty.
std::string descriptor_name(const Meaning& meaning) {
  constexpr std::int64_t dimensions_field = 24, dimension_bytes = 24, extent_field = 8;
  if (meaning.field == 0) return meaning.name;
  const std::int64_t within = meaning.field - dimensions_field, field = within % dimension_bytes;
  if (within < 0 || (field != 0 && field != extent_field)) return "";
  return meaning.name + (field == 0 ? ".lower" : ".size") + std::to_string(within / dimension_bytes + 1);
}

// Tries each offset with the front end's own naming, so that the two cannot differ.
std::optional<Path> search(const Place& holder, const std::string& name, const Path& scalar) {
  constexpr std::int64_t largest_object = 4096;
  constexpr std::size_t most_steps = 3;
  std::vector<Place> pointers;
  for (std::int64_t offset = 0; offset < largest_object; offset += scalar.bytes) {
    Place place = holder;
    place.offsets.push_back(offset);
    const Meaning meaning = meaning_of(place);
    if (meaning.role == Meaning::Role::descriptor) {
      if (descriptor_name(meaning) == name) return along(place.offsets, {.kind = scalar.kind});
    } else if (meaning.role == Meaning::Role::vector_end) {
      if (meaning.name + ".size" == name) return along(place.offsets, vector_length(meaning.element_bytes));
    } else if (meaning.name == name) {
      return along(place.offsets, scalar);
    } else if (name.starts_with(meaning.name + ".") && place.offsets.size() < most_steps &&
               pointers.empty()) {
      pointers.push_back(place);
    }
  }
  return pointers.empty() ? std::nullopt : search(pointers.front(), name, scalar);
}

std::optional<Path> within(llvm::AllocaInst& variable, const std::string& name, Path scalar) {
  const std::string own = meaning_of({&variable, {}}).name;
  if (name != own && !name.starts_with(own + ".") && !name.starts_with(own + "[")) return std::nullopt;
  llvm::Type* type = variable.getAllocatedType();
  if (name == own && scalar.kind == Path::array && type->isArrayTy()) return scalar;
  if (name == own && (type->isIntegerTy() || type->isFloatingPointTy())) {
    scalar.bytes = static_cast<std::int64_t>(variable.getDataLayout().getTypeStoreSize(type));
    return scalar.kind == Path::array ? std::nullopt : along({0}, scalar);
  }
  return search({&variable, {}}, name, scalar);
}

std::optional<Wanted> among_variables(const std::string& name, const Path& scalar,
                                      const std::vector<llvm::Function*>& functions) {
  const std::string spelt = llvm::StringRef(name).rtrim('\'').str();  // Primes tell namesakes apart.
  for (llvm::Function* function : functions) {
    std::vector<std::pair<llvm::AllocaInst*, Path>> found;
    for (llvm::Instruction& instruction : function->getEntryBlock()) {
      auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (variable == nullptr || !variable->isStaticAlloca()) continue;
      if (const auto path = within(*variable, spelt, scalar)) found.emplace_back(variable, *path);
    }
    if (found.empty()) continue;
    Wanted wanted{name, found.front().second};
    for (const auto& [variable, path] : found) {
      if (variable->getAllocatedType() == found.front().first->getAllocatedType())
        wanted.variables.push_back(variable);
    }
    return wanted;
  }
  return std::nullopt;
}

Path scalar_for(const Size& size, const Kernel& kernel) {
  const auto known = std::ranges::find(kernel.obtained, Expression::size(size.name), &Obtained::value);
  const std::int64_t usual = size.real ? pointer_bytes : int_bytes;
  return {.kind = size.real ? Path::real : Path::size,
          .bytes = known == kernel.obtained.end() || known->type.bytes == 0 ? usual : known->type.bytes};
}

bool is_accessed(const Kernel& kernel, int array) {
  return std::ranges::any_of(kernel.loops, [&](const SourceLoop& loop) {
    return std::ranges::count(loop.accesses, array, &SourceAccess::array) > 0;
  });
}

}  // namespace

std::vector<Wanted> wanted_by(const Kernel& kernel, const std::vector<llvm::Function*>& functions) {
  std::vector<Wanted> all;
  const auto add = [&](std::optional<Wanted> wanted) {
    if (wanted) all.push_back(std::move(*wanted));
  };
  for (const Size& size : kernel.sizes) {
    if (size.name.starts_with('~')) continue;
    const auto input = among_inputs(size, kernel);
    add(input ? input : among_variables(size.name, scalar_for(size, kernel), functions));
  }
  for (int index = 0; index < std::ssize(kernel.arrays); ++index) {
    const Array& array = kernel.arrays[index];
    if (!is_accessed(kernel, index)) continue;
    if (array.home) {
      add(at_home(array.name, *array.home, {.kind = Path::array}));
    } else if (array.row_table < 0) {
      add(among_variables(array.name, {.kind = Path::array}, functions));
    } else if (auto home = kernel.arrays[array.row_table].home) {  // Rows are known by the first.
      home->offsets.push_back(std::ranges::find(kernel.tables, index, &RowTable::rows)->member);
      add(at_home(array.name, *home, {.kind = Path::array}));
    }
  }
  return all;
}

}  // namespace cyclecast::wrapping
