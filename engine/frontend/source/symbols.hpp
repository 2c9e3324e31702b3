// The leaves of a kernel's expressions. Beside sizes, the analysis has working leaves that never reach a
// result.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "engine/frontend/source/pieces.hpp"
#include "engine/frontend/source/places.hpp"
#include "engine/frontend/source/pointer_ranges.hpp"
#include "engine/program/kernel.hpp"

namespace cyclecast {

enum class Leaf : char {
  counter = '#',  // Of a loop.
  array = '&',    // The start of one.
  datum = '?',    // A value that only the data knows.
  branch = '!',   // 1 if a data-dependent branch's condition holds.
  moving = '^',   // 1 if an index that data moves on always does so, 0 if it never does.
  previous = '%'  // A variable's value one iteration earlier, while its step is being found.
};

[[nodiscard]] Expression leaf(Leaf kind, int number);
[[nodiscard]] std::optional<int> leaf_number(const Expression& expression, Leaf kind);
[[nodiscard]] bool has_leaf(const Expression& expression, Leaf kind);
[[nodiscard]] bool depends_on_data(const Expression& expression);

struct Address {
  int array = 0;
  Expression offset;
};
// Empty unless the pointer is one array's start plus an offset.
[[nodiscard]] std::optional<Address> split_address(const Expression& pointer);

struct Held {
  ValueType type;
  Expression value;
};

// An integer that the function reads or computes before its loops, and that stands for a size.
struct SizeVariable {
  llvm::Value* value = nullptr;
  std::string name;
  std::optional<Address> loaded_from;
};

// Enters a kernel's inputs, sizes and arrays as the analysis meets them.
class Symbols {
 public:
  Symbols(Kernel& kernel, const Places& places, PointerRanges ranges = {})
      : kernel_(kernel), places_(places), ranges_(std::move(ranges)) {}

  // Empty for what has no meaning of its own, such as a descriptor's version.
  [[nodiscard]] std::optional<Expression> value_in(const Place& place, ValueType type);
  [[nodiscard]] Expression size(const Size& size);
  [[nodiscard]] Expression size_of(SizeVariable variable) {
    return size({variables_.emplace_back(std::move(variable)).name});
  }
  // Notes how the size follows from other sizes, or from the distance between two pointers.
  void derive(const std::string& name, const Expression& value);
  // Rows that a table of pointers leads to are taken to follow each other in memory.
  [[nodiscard]] Expression row_at(const Address& slot);
  [[nodiscard]] int array_named(const std::string& name);

  // Drops the sizes that nothing uses, and the right to be implied from those that count iterations.
  void settle_sizes();

  [[nodiscard]] const std::map<Place, Held>& held() const { return values_; }
  [[nodiscard]] const std::vector<SizeVariable>& variables() const { return variables_; }

 private:
  [[nodiscard]] Expression pointer_in(const Place& place, const std::string& name);
  [[nodiscard]] std::optional<Expression> descriptor_field(const Place& place, const Meaning& meaning);
  void add_input(const Place& place, const std::string& name, ValueType type, const Expression& value);

  void pack(const Piece& piece, const Expression& value);

  Kernel& kernel_;
  const Places& places_;
  PointerRanges ranges_;
  std::map<Place, int> arrays_;
  std::map<std::pair<int, std::int64_t>, int> rows_;
  std::map<Place, Held> values_;
  std::vector<SizeVariable> variables_;
};

}  // namespace cyclecast
