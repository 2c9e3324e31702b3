#include "engine/frontend/source/addresses.hpp"

#include <llvm/Analysis/ValueTracking.h>

#include <algorithm>

#include "engine/frontend/diagnostics.hpp"
#include "engine/program/polynomial.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

std::optional<std::vector<Expression>> strides_of(const Expression& address, int depth) {
  std::vector<Expression> strides;
  for (int d = 0; d < depth; ++d) {
    const auto linear = linear_in(address, Expression::counter(d));
    if (!linear || linear->slope.counters() != 0) return std::nullopt;
    strides.push_back(linear->slope);
  }
  return strides;
}

// Splits a pointer that sizes or counters choose between arrays.
void add_array_choices(const Expression& pointer, const Expression& when,
                       std::vector<std::pair<Expression, Expression>>& found) {
  for (const auto& term : terms_of(pointer)) {
    const Expression choice = term.expression();
    if (choice.kind() != Expression::Kind::select || !has_leaf(choice, Leaf::array)) continue;
    const auto parts = choice.operands();
    // Buffers that take turns cause the same traffic in every pass.
    const Expression first = normalised(parts[0].replaced([](const Expression& part) {
      return leaf_number(part, Leaf::counter) ? std::optional<Expression>(0) : std::nullopt;
    }));
    if (first.constant() != 0) add_array_choices(pointer - choice + parts[1], when * first, found);
    if (first.constant().value_or(0) == 0)
      add_array_choices(pointer - choice + parts[2], when * negated(first), found);
    return;
  }
  found.emplace_back(normalised(pointer), when);
}

Expression with_moves(const Expression& address, bool always) {
  return normalised(address.replaced([&](const Expression& part) {
    return leaf_number(part, Leaf::moving) ? std::optional<Expression>(always ? 1 : 0) : std::nullopt;
  }));
}

}  // namespace

Expression Addresses::finished(const Expression& expression) const {
  return normalised(expression.replaced([&](const Expression& part) -> std::optional<Expression> {
    const auto number = leaf_number(part, Leaf::counter);
    if (!number) return std::nullopt;
    return Expression::counter(static_cast<int>(translator_.counted_loop(*number)->getLoopDepth()) - 1);
  }));
}

// In x[start[i] + k], where data ends the loop over k, row i begins i mean row lengths in.
Expression Addresses::with_row_starts(Expression offset, const llvm::Loop* scope) {
  for (const llvm::Loop* row = scope; row != nullptr; row = row->getParentLoop()) {
    const auto along = linear_in(offset, translator_.counter(row));
    if (translator_.count(row).back_edges || !along || along->slope.constant() == 0 ||
        has_leaf(along->rest, Leaf::counter))
      continue;
    for (const auto& term : terms_of(along->rest)) {
      const auto start = std::ranges::find_if(
          term.factors, [](const auto& factor) { return leaf_number(factor, Leaf::datum).has_value(); });
      if (start == term.factors.end()) continue;
      const Datum& datum = translator_.datum(*leaf_number(*start, Leaf::datum));
      const auto slot = datum.loaded_from ? split_address(*datum.loaded_from) : std::nullopt;
      if (!slot || depends_on_data(slot->offset) || row->contains(datum.changes_in)) continue;
      const Expression mean = Expression::size(mean_trips_name(numbers_.at(row)));
      const Expression bytes = substituted(term.expression(), *start, mean * (slot->offset / datum.bytes));
      offset = normalised(offset - term.expression() + bytes / mean_trips_scale);
      break;
    }
  }
  return offset;
}

SourceAccess Addresses::access_at(const Expression& pointer, llvm::Value* value, const llvm::Loop* scope,
                                  int depth) {
  constexpr std::int64_t node_bytes = 64;  // Objects that pointers link are taken to have a line each.
  auto address = split_address(pointer);
  const bool linked = !address;
  if (linked) {
    if (has_leaf(pointer, Leaf::array)) throw Unsupported(says::mixed_arrays({}));
    const auto name = variable_name(llvm::getUnderlyingObject(value));
    address = Address{symbols_.array_named(name.empty() ? "linked" : name), pointer};
  }
  SourceAccess access{address->array};
  Expression drawn;
  for (const auto& term : terms_of(with_row_starts(address->offset, scope))) {
    Term scale = term;
    std::erase_if(scale.factors, depends_on_data);
    if (scale.factors.size() == term.factors.size()) {
      access.address = access.address + term.expression();
      continue;
    }
    const llvm::Loop* changing = translator_.changes_in(term.expression(), scope);
    if (changing == nullptr) continue;  // Only a shift of the whole array.
    drawn = drawn + Term{1, term.factors}.expression();
    const int changing_depth = static_cast<int>(changing->getLoopDepth()) - 1;
    if (access.index && access.index->depth >= changing_depth) continue;
    std::erase_if(scale.factors, [](const auto& factor) { return has_leaf(factor, Leaf::counter); });
    access.index = Index{linked && scale.expression() == 1 ? node_bytes : scale.expression(), changing_depth};
  }
  if (access.index) {
    if (std::ranges::find(draws_, drawn) == draws_.end()) draws_.push_back(drawn);
    access.index->draw = static_cast<int>(std::ranges::find(draws_, drawn) - draws_.begin());
    access.index->chained = any_leaf(drawn, [&](const Expression& part) {
      const auto number = leaf_number(part, Leaf::datum);
      return number && translator_.datum(*number).chained;
    });
  }
  access.address = finished(access.address);
  access.strides = strides_of(access.address, depth);
  return access;
}

std::vector<Addresses::Way> Addresses::ways(llvm::Value* pointer, const llvm::Loop* scope, int depth,
                                            const Expression& extra) {
  const Expression address = translator_.value(pointer, scope) + extra;
  // Upwinding picks one of two neighbours, and a cache sees both.
  std::vector<std::pair<Expression, Expression>> choices;
  add_array_choices(with_data_choices(address, true), 1, choices);
  const Expression other = with_data_choices(address, false);
  const bool steered = other != with_data_choices(address, true);
  if (steered) add_array_choices(other, 1, choices);
  std::vector<Way> found;
  for (const auto& [choice, when] : choices) {
    if (choice.constant()) continue;  // An absent optional array.
    Way way{access_at(with_moves(choice, true), pointer, scope, depth), with_moves(when, true)};
    way.access.steered = steered;
    (void)any_leaf(choice, [&](const Expression& part) {
      if (const auto number = leaf_number(part, Leaf::moving)) way.packer = &translator_.packer(*number);
      return way.packer != nullptr;
    });
    if (way.packer != nullptr)
      way.access.packing = {access_at(with_moves(choice, false), pointer, scope, depth).address,
                            numbers_.at(way.packer->loop)};
    const auto is_same = [&](const Way& known) {
      return known.access.address == way.access.address && known.when == way.when;
    };
    if (std::ranges::none_of(found, is_same)) found.push_back(std::move(way));
  }
  return found;
}

}  // namespace cyclecast
