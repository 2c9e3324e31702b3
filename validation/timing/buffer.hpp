// Memory whose page size and place in the cache sets do not change from run to run.
#pragma once

#include <cstddef>
#include <memory>

namespace cyclecast {

enum class Pages { huge, small };
constexpr std::size_t small_page = 4096, huge_page = 2 << 20;

constexpr std::size_t whole_pages(std::size_t bytes, std::size_t page = small_page) {
  return (bytes + page - 1) / page * page;
}

// Zeroed, and untouched until it is used: the thread that writes a page first decides its NUMA domain.
class Buffer {
 public:
  Buffer() = default;
  // Starts `offset` bytes after a 2 MiB boundary. Huge pages are a request, which the system may ignore.
  // Throws Unsupported if the system refuses the memory.
  explicit Buffer(std::size_t bytes, std::size_t offset = 0, Pages pages = Pages::huge);

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  template <class Element>
  [[nodiscard]] Element* as() const {
    return reinterpret_cast<Element*>(data_);
  }

 private:
  std::shared_ptr<void> mapping_;  // Copies share it.
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
};

// An offset within a 4 KiB page for the index-th array of a loop, so that arrays walked in step neither share
// cache sets nor make loads wait for stores with the same low address bits. A multiple of 64.
[[nodiscard]] std::size_t staggered_offset(std::size_t index);

}  // namespace cyclecast
