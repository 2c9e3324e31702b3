// Memory from outside the program's heap. One block of ours on top of that heap would keep malloc from giving
// pages back, and so hide the page faults that are to be counted.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <utility>
#include <vector>

namespace cyclecast::probes {

[[nodiscard]] std::pmr::memory_resource& own_memory();

template <class Item>
struct OwnAllocator {
  using value_type = Item;

  OwnAllocator() = default;
  template <class Other>
  OwnAllocator(const OwnAllocator<Other>& /*other*/) {}

  Item* allocate(std::size_t count) { return from_pool().allocate(count); }
  void deallocate(Item* items, std::size_t count) { from_pool().deallocate(items, count); }
  bool operator==(const OwnAllocator&) const = default;

 private:
  static std::pmr::polymorphic_allocator<Item> from_pool() { return &own_memory(); }
};

template <class Item>
using List = std::vector<Item, OwnAllocator<Item>>;

// It lives until the process ends, as wrapped destructors may run after ours would.
template <class Item>
[[nodiscard]] Item* lasting() {
  return new (OwnAllocator<Item>().allocate(1)) Item();
}

}  // namespace cyclecast::probes
