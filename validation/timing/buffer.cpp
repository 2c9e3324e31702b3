#include "validation/timing/buffer.hpp"

#include <sys/mman.h>

#include <cstdint>

#include "engine/support/error.hpp"
#include "validation/diagnostics.hpp"

namespace cyclecast {

Buffer::Buffer(std::size_t bytes, std::size_t offset, Pages pages) : size_(bytes) {
  const std::size_t used = whole_pages(offset + bytes, huge_page);
  // Inaccessible on both sides, so that running off the end faults instead of changing other data.
  const std::size_t mapped = used + 2 * huge_page;
  void* const mapping = mmap(nullptr, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping != MAP_FAILED) {
    mapping_ = std::shared_ptr<void>(mapping, [mapped](void* address) { munmap(address, mapped); });
    data_ =
        static_cast<std::byte*>(mapping) + huge_page - reinterpret_cast<std::uintptr_t>(mapping) % huge_page;
  }
  if (mapping == MAP_FAILED || mprotect(data_, used, PROT_READ | PROT_WRITE) != 0) {
    throw Unsupported(says::memory_refused({}, used >> 20));
  }
  madvise(data_, used, pages == Pages::huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  data_ += offset;
}

std::size_t staggered_offset(std::size_t index) {
  // 25/64 is near the golden section, so any run of successive arrays is spread evenly over the page.
  constexpr std::size_t line = 64, lines_per_page = 64, stride = 25;
  return index * stride % lines_per_page * line;
}

}  // namespace cyclecast
