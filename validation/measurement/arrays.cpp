#include "validation/measurement/arrays.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <cwchar>
#include <random>
#include <thread>

#include "validation/timing/host.hpp"

namespace cyclecast {
namespace {

template <class Element>
std::span<Element> elements_of(std::span<std::byte> memory) {
  return {reinterpret_cast<Element*>(memory.data()), memory.size() / sizeof(Element)};
}

// A period longer than any branch predictor's memory, repeated, costs far less than drawing every value.
template <class Real>
void fill_reals(std::span<Real> values) {
  static constexpr std::size_t period = 1'000'003;
  static const std::vector<Real> drawn = [] {
    std::minstd_rand random;
    std::vector<Real> numbers(period);
    for (Real& number : numbers) number = 0.25 + 0.5 * random() / std::minstd_rand::max();
    return numbers;
  }();
  // Each array begins elsewhere in it, so that differences between arrays are not zero.
  std::size_t from = reinterpret_cast<std::uintptr_t>(values.data()) / sizeof(Real) % period;
  for (; !values.empty(); from = 0) {
    const std::size_t count = std::min(values.size(), period - from);
    std::copy_n(&drawn[from], count, values.data());
    values = values.subspan(count);
  }
}

template <class Real>
bool became_non_finite(std::span<std::byte> memory, const Real* before) {
  constexpr std::size_t most_checked = 50'000;  // A sample: NaNs spread.
  const std::span<Real> values = elements_of<Real>(memory);
  for (std::size_t i = 0; i < values.size(); i += values.size() / most_checked | 1) {
    if (!std::isfinite(values[i]) && std::isfinite(before[i])) return true;
  }
  return false;
}

}  // namespace

void fill_safely(std::span<std::byte> memory, ValueType element) {
  if (element.kind == ValueType::Kind::pointer) {
    std::memset(memory.data(), 0, memory.size());
  } else if (element.kind == ValueType::Kind::integer && element.bytes == 4) {
    std::wmemset(elements_of<wchar_t>(memory).data(), 1, memory.size() / 4);
  } else if (element.kind == ValueType::Kind::integer) {
    std::memset(memory.data(), 0, memory.size());
    for (std::size_t i = 0; i < memory.size(); i += element.bytes) memory[i] = std::byte{1};
  } else if (element.bytes == 4) {
    fill_reals(elements_of<float>(memory));
  } else {
    fill_reals(elements_of<double>(memory));
  }
}

void evict(std::span<const std::byte> memory) {
  constexpr std::size_t shortest_line = 64;
  const std::byte* const end = memory.data() + memory.size();
#ifdef __x86_64__
  static const bool unordered = host_has("clflushopt");  // The plain one waits for each line in turn.
  for (const std::byte* line = memory.data(); line < end; line += shortest_line) {
    if (unordered) {  // NOLINT(bugprone-branch-clone): the check does not read assembly.
      asm volatile("clflushopt (%0)" : : "r"(line) : "memory");
    } else {
      asm volatile("clflush (%0)" : : "r"(line) : "memory");
    }
  }
  asm volatile("mfence" : : : "memory");
#else
  for (const std::byte* line = memory.data(); line < end; line += shortest_line) {
    asm volatile("dc civac, %0" : : "r"(line) : "memory");
  }
  asm volatile("dsb sy" : : : "memory");
#endif
}

ArrayStore::ArrayStore(std::vector<ArrayNeed> needs, Pages pages)
    : needs_(std::move(needs)), held_(needs_.size()), pages_(pages) {}

std::byte* ArrayStore::allocate(std::size_t array, std::size_t bytes) {
  // Room on both sides for what code outside the loops touches: boundary values, mostly.
  const std::size_t before = whole_pages(std::max<std::int64_t>(0, -needs_[array].range.first)) + small_page;
  const std::size_t size = before + whole_pages(bytes) + small_page;
  // As if one array followed the other: starting each on a huge page would put all in the same sets of L2.
  Held& held = held_[array];
  held.buffer = Buffer(size, allocated_ % huge_page + staggered_offset(array), pages_);
  allocated_ += (size / small_page | 1) * small_page;
  held.memory = {held.buffer.data(), size};
  return held.start = held.buffer.data() + before;
}

void ArrayStore::allocate_rest(const std::vector<int>& cores) {
  std::vector<std::size_t> fresh;
  for (std::size_t array = 0; array < needs_.size(); ++array) {
    if (!needs_[array].passed || held_[array].start != nullptr) continue;
    allocate(array, std::max<std::int64_t>(0, needs_[array].range.end));
    fresh.push_back(array);
  }
  std::vector<std::jthread> fillers;
  for (std::size_t rank = 0; rank < cores.size(); ++rank) {
    fillers.emplace_back([&, rank] {
      const Pin pin(cores[rank]);
      for (const std::size_t array : fresh) {
        const std::span<std::byte> memory = held_[array].memory;
        const auto border = [&](std::size_t part) {
          return whole_pages(memory.size() * part / cores.size());
        };
        fill_safely(memory.subspan(border(rank), border(rank + 1) - border(rank)), needs_[array].element);
      }
    });
  }
}

void ArrayStore::adopt(std::size_t array, std::byte* start, std::size_t bytes) {
  held_[array].start = start;
  held_[array].memory = {start, bytes};
}

std::size_t ArrayStore::bytes(std::size_t array) const {
  const Held& held = held_[array];
  return held.memory.data() + held.memory.size() - held.start;
}

void ArrayStore::remember() {
  for (std::size_t array = 0; array < held_.size(); ++array) {
    Held& held = held_[array];
    if (!needs_[array].written || held.memory.empty()) continue;
    held.remembered = Buffer(held.memory.size());
    std::memcpy(held.remembered.data(), held.memory.data(), held.memory.size());
  }
}

void ArrayStore::restore() {
  for (const Held& held : held_) {
    if (held.remembered.size() > 0)
      std::memcpy(held.memory.data(), held.remembered.data(), held.memory.size());
  }
}

void ArrayStore::evict_all() const {
  for (const Held& held : held_) evict(held.memory);
}

std::optional<std::size_t> ArrayStore::spoilt() const {
  for (std::size_t array = 0; array < held_.size(); ++array) {
    const Held& held = held_[array];
    const ValueType element = needs_[array].element;
    if (held.remembered.size() == 0 || element.kind != ValueType::Kind::real) continue;
    if ((element.bytes == 4 && became_non_finite(held.memory, held.remembered.as<float>())) ||
        (element.bytes == 8 && became_non_finite(held.memory, held.remembered.as<double>()))) {
      return array;
    }
  }
  return std::nullopt;
}

}  // namespace cyclecast
