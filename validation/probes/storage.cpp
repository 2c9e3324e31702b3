#include "validation/probes/storage.hpp"

#include <sys/mman.h>

#include <new>

namespace cyclecast::probes {
namespace {

class MappedPages : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    return pages;
  }
  void do_deallocate(void* pages, std::size_t bytes, std::size_t /*alignment*/) override {
    munmap(pages, bytes);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

struct Pool {
  MappedPages pages;
  std::pmr::synchronized_pool_resource blocks{&pages};
};

}  // namespace

std::pmr::memory_resource& own_memory() {
  static Pool* const pool = new Pool;
  return pool->blocks;
}

}  // namespace cyclecast::probes
