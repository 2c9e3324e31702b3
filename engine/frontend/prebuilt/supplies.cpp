#include "engine/frontend/prebuilt/supplies.hpp"

#include <algorithm>

#include "engine/counting/values.hpp"

namespace cyclecast {
namespace {

using SupplyKind = Supply::Kind;

// A copy of so many bytes counts as long, and a cube of so many elements fits a region.
constexpr std::uint64_t usual_size = 520, larger_size = 777, smaller_size = 334;
constexpr std::uint64_t row_distance = 1 << 20, word = 8, most_stack_words = 64;
constexpr std::size_t most_supplies = 1000, deepest_home = 5;

class SupplyFinder {
 public:
  SupplyFinder(const control::Skeleton& skeleton, const MachineCode& code, const ElfFile& file,
               const Declarations& declarations)
      : skeleton_(skeleton),
        code_(code),
        file_(file),
        declarations_(declarations),
        first_stack_word_(control::stack_start + skeleton.convention.return_address_bytes) {}

  Supplies run() {
    for (int argument = 0; argument < std::ssize(skeleton_.convention.arguments); ++argument)
      add({.home = {argument}});
    // A pointer may show only once its index is known, so sizes come last.
    while (find_pointers() || find_row_lengths()) {
    }
    for (int number = 0; number < std::ssize(all_); ++number) {
      if (all_[number].kind == SupplyKind::open && all_[number].slot_bytes == 0) try_size(number);
    }
    return {std::move(all_), std::move(usual_)};
  }

 private:
  struct Trial {
    std::uint64_t value = 0, step = 0;  // Only a column has a step.
  };
  using Trials = std::map<int, Trial>;

  [[nodiscard]] std::optional<Trial> usual_value(int number) const {
    const Supply& supply = all_[number];
    switch (supply.kind) {
      case SupplyKind::data:
        return std::nullopt;
      case SupplyKind::pointer:
        return Trial{region_of_supply(number), row_distance};
      case SupplyKind::range_end:
        return Trial{region_of_supply(supply.first) + word * usual_size, row_distance};
      case SupplyKind::starts:
        return Trial{0, usual_size};
      case SupplyKind::stated:
        return Trial{std::uint64_t(
            supply.value.replaced([](const Expression&) { return Expression(usual_size); }).value())};
      default:
        return supply.kind == SupplyKind::open && supply.slot_bytes > 0 ? std::nullopt
                                                                        : std::optional(Trial{usual_size});
    }
  }

  [[nodiscard]] control::Entry entry_with(const Trials& trials) const {
    const auto& registers = skeleton_.convention.arguments;
    control::Entry entry{.effort = 0.01};
    for (int number = 0; number < std::ssize(all_); ++number) {
      const Supply& supply = all_[number];
      const auto trial = trials.contains(number) ? trials.at(number) : usual_value(number);
      if (!trial) continue;
      if (supply.slot_bytes > 0) {
        const auto global = file_.variable_at(supply.holder);
        entry.tables.push_back({supply.holder, supply.slot_bytes, std::uint64_t(supply.offset), trial->value,
                                trial->step, global ? global->size : control::region_bytes / 2});
      } else if (supply.holder != 0) {
        entry.memory.push_back({supply.holder + supply.offset, supply.bytes, trial->value});
      } else if (supply.home.argument < std::ssize(registers)) {
        entry.registers.emplace_back(registers[supply.home.argument], trial->value);
      } else {
        entry.memory.push_back(
            {first_stack_word_ + word * (supply.home.argument - registers.size()), word, trial->value});
      }
    }
    return entry;
  }

  [[nodiscard]] Survey survey(const Trials& trials = {}) const {
    return survey_of(skeleton_, code_, file_, entry_with(trials));
  }

  [[nodiscard]] std::optional<Home> home_of_holder(std::uint64_t start) const {
    if (start == 0)
      return std::nullopt;  // That marks an argument, and only a damaged file puts a variable there.
    if (const auto global = file_.variable_at(start)) return Home{.global = global->name};
    const std::size_t number = (start - region_of_supply(0)) / control::region_bytes;
    return number < all_.size() && all_[number].kind == SupplyKind::pointer ? std::optional(all_[number].home)
                                                                            : std::nullopt;
  }

  bool add(Supply supply) {
    const auto is_it = [&](const Supply& known) {
      return known.holder == supply.holder && known.offset == supply.offset &&
             (known.slot_bytes > 0) == (supply.slot_bytes > 0) && known.home.argument == supply.home.argument;
    };
    if (all_.size() == most_supplies || supply.home.offsets.size() > deepest_home ||
        std::ranges::any_of(all_, is_it))
      return false;
    supply.declared = declarations_.at(supply.home);
    const ValueType type = supply.declared ? supply.declared->type : ValueType{};
    const auto global = file_.variable_at(supply.holder);
    const auto constant = global && global->is_constant
                              ? stored_number(file_, supply.holder + supply.offset, supply.bytes)
                              : std::nullopt;
    if (type.kind == ValueType::Kind::real || (constant && supply.slot_bytes > 0)) {
      supply.kind = SupplyKind::data;
    } else if (constant || (supply.declared && supply.declared->value)) {
      supply.kind = SupplyKind::stated;
      supply.value = constant ? *constant : *supply.declared->value;
    } else if (type.kind == ValueType::Kind::integer && type.bytes > 0) {
      supply.bytes = std::min(supply.bytes, type.bytes);  // One load may take two members.
    }
    all_.push_back(std::move(supply));
    return true;
  }

  bool add_missed(std::uint64_t address, int bytes) {
    if (const std::uint64_t words = (address - first_stack_word_) / word; words < most_stack_words)
      return add({.home = {int(skeleton_.convention.arguments.size() + words)}});
    const auto start = start_of_holder(address, file_);
    auto home = start ? home_of_holder(*start) : std::nullopt;
    if (!home || lies_in_rows(*start)) return false;
    const auto offset = std::int64_t(address - *start);
    home->offsets.push_back(offset);
    if (!add({.home = std::move(*home), .holder = *start, .offset = offset, .bytes = bytes})) return false;
    if (const int taken = all_.back().bytes; taken < bytes) add_missed(address + taken, bytes - taken);
    return true;
  }

  [[nodiscard]] bool lies_in_rows(std::uint64_t start) const {
    const std::size_t number = (start - region_of_supply(0)) / control::region_bytes;
    return number < all_.size() && all_[number].slot_bytes > 0;
  }

  // What lies before the part that loops go through may be a struct's header, or the array's first elements.
  [[nodiscard]] bool is_element(const Supply& supply) const {
    constexpr std::int64_t furthest_peeled = 64;
    const auto reach = usual_.reached.find(supply.holder);
    if (supply.slot_bytes > 0 || reach == usual_.reached.end() || !reach->second.lowest_moving) return false;
    // A member counts only in an array of structs.
    if (supply.declared && supply.declared->is_member) {
      return std::ranges::any_of(all_, [&](const Supply& column) {
        return column.holder == supply.holder && column.slot_bytes > 0 && column.declared &&
               column.declared->name == supply.declared->name;
      });
    }
    const std::int64_t before = *reach->second.lowest_moving - supply.offset;
    return before <= 0 || (before <= furthest_peeled && reach->second.element_bytes == supply.bytes);
  }

  bool look_again() {
    usual_ = survey();
    bool found = false;
    for (const auto& [address, bytes] : usual_.missed) found |= add_missed(address, bytes);
    for (const Survey::Column& column : usual_.columns) {
      auto home = home_of_holder(column.array);
      if (!home) continue;
      home->offsets.push_back(std::int64_t(column.member));
      if (!add({.home = std::move(*home),
                .holder = column.array,
                .offset = std::int64_t(column.member),
                .slot_bytes = column.slot_bytes,
                .bytes = column.bytes}))
        continue;
      moves_with_[int(all_.size()) - 1] = column.loops;
      found = true;
    }
    for (Supply& supply : all_) {
      if (supply.kind == SupplyKind::data || supply.kind == SupplyKind::stated || !is_element(supply))
        continue;
      supply.kind = SupplyKind::data;
      found = true;
    }
    return found;
  }

  // The pointer that comes last before it in the same list of arguments or object.
  [[nodiscard]] int pointer_before(int number) const {
    const Supply& own = all_[number];
    const auto place = [](const Supply& supply) {
      return supply.holder == 0 ? supply.home.argument : supply.offset;
    };
    int best = -1;
    for (int other = 0; other < std::ssize(all_); ++other) {
      const Supply& each = all_[other];
      if (each.kind == SupplyKind::pointer && each.holder == own.holder &&
          each.slot_bytes == own.slot_bytes && place(each) < place(own) &&
          (best < 0 || place(each) > place(all_[best])))
        best = other;
    }
    return best;
  }

  [[nodiscard]] bool ends_range(int number, int first, bool is_reached) const {
    constexpr std::uint64_t length = 24 * usual_size, shift = 1 << 16;
    const auto gaps = [&](std::uint64_t from, std::uint64_t to) {
      const std::uint64_t start = region_of_supply(first);
      return survey({{first, {start + from, row_distance}}, {number, {start + to, row_distance}}})
          .gaps_digest;
    };
    const std::uint64_t usual = gaps(0, length);
    if (usual == gaps(0, 2 * length) || usual != gaps(shift, shift + length)) return false;
    // A survey also takes ways that cannot be. Where it reached both, a loop must really run from one to the
    // other.
    const auto busiest = [&](std::uint64_t end) {
      return busiest_count(skeleton_, entry_with({{number, {end, row_distance}}}));
    };
    return !is_reached ||
           busiest(region_of_supply(first) + 64 * length) > 2 * busiest(region_of_supply(first) + length);
  }

  bool try_pointer(int number) {
    Supply& supply = all_[number];
    if (supply.bytes < int(word) ||
        (supply.declared && supply.declared->type.kind != ValueType::Kind::pointer))
      return false;
    const Survey tried = survey({{number, {region_of_supply(number), row_distance}}});
    const bool is_reached = tried.reached.contains(region_of_supply(number));
    if (const int first = pointer_before(number); first >= 0 && tried.digest != usual_.digest &&

                                                  ends_range(number, first, is_reached)) {
      supply.kind = SupplyKind::range_end;
      supply.first = first;
    } else if (is_reached) {
      supply.kind = SupplyKind::pointer;
    }
    return supply.is_needed();
  }

  bool find_pointers() {
    if (look_again()) return true;
    bool found = false;
    for (int number = 0; number < std::ssize(all_); ++number) {
      if (all_[number].kind == SupplyKind::open) found |= try_pointer(number);
    }
    return found;
  }

  bool try_row_length(int number) {
    constexpr std::uint64_t shift = 1024;
    const Survey tried = survey({{number, {usual_size, usual_size}}});
    // A loop that searches the array is not counted by it.
    const auto loop = std::ranges::find_if(tried.counted_loops, [&](int each) {
      return !usual_.counted_loops.contains(each) && !moves_with_[number].contains(each);
    });
    if (loop == tried.counted_loops.end()) return false;
    const bool only_differences =
        survey({{number, {usual_size + shift, usual_size}}}).gaps_digest == tried.gaps_digest;
    all_[number].kind = only_differences ? SupplyKind::starts : SupplyKind::size;
    all_[number].loop = *loop;
    return true;
  }

  bool find_row_lengths() {
    for (int number = 0; number < std::ssize(all_); ++number) {
      if (all_[number].kind == SupplyKind::open && all_[number].slot_bytes > 0 && try_row_length(number))
        return true;
    }
    return false;
  }

  void try_size(int number) {
    const auto matters = [&](std::uint64_t value) {
      return survey({{number, {value}}}).digest != usual_.digest;
    };
    if (!matters(larger_size) && !matters(smaller_size)) return;
    Supply& supply = all_[number];
    const bool is_pointer = supply.declared && supply.declared->type.kind == ValueType::Kind::pointer;
    if (!supply.declared && supply.bytes == int(word) && !matters(usual_size + (std::uint64_t{1} << 32)))
      supply.bytes = sizeof(int);
    supply.kind = is_pointer ? SupplyKind::pointer : SupplyKind::size;
    if (is_pointer) usual_ = survey();
  }

  const control::Skeleton& skeleton_;
  const MachineCode& code_;
  const ElfFile& file_;
  const Declarations& declarations_;
  std::uint64_t first_stack_word_;
  std::vector<Supply> all_;
  std::map<int, std::set<int>> moves_with_;  // By column: loops.
  Survey usual_;
};

}  // namespace

std::optional<std::int64_t> stored_number(const ElfFile& file, std::uint64_t address, int bytes) {
  const auto stored = file.bytes_at(address);
  if (bytes < 1 || bytes > int(word) || std::ssize(stored) < bytes) return std::nullopt;
  std::uint64_t bits = 0;
  for (int byte = 0; byte < bytes; ++byte) bits |= std::uint64_t{stored[byte]} << (8 * byte);
  return control::with_sign(bits, 8 * bytes);
}

Supplies supplies_of(const control::Skeleton& skeleton, const MachineCode& code, const ElfFile& file,
                     const Declarations& declarations) {
  return SupplyFinder(skeleton, code, file, declarations).run();
}

}  // namespace cyclecast
