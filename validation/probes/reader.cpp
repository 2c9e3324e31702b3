#include "validation/probes/reader.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <utility>

namespace cyclecast::probes {
namespace {

constexpr std::uintptr_t smallest_page = 4096;

std::int64_t value_of(const Path& path, std::uint64_t word) {
  word >>= path.shift;
  if (path.kind == Path::real && path.bytes == sizeof(float))
    return std::bit_cast<std::int64_t>(double{std::bit_cast<float>(static_cast<std::uint32_t>(word))});
  switch (path.bytes) {
    case 1:
      return static_cast<std::uint8_t>(word);
    case 2:
      return static_cast<std::int16_t>(word);
    case 4:
      return static_cast<std::int32_t>(word);
    default:
      return static_cast<std::int64_t>(word);
  }
}

}  // namespace

// Linux copies the new signal mask before it rejects the mode, so the error tells whether it could be read.
bool Reader::is_readable(std::uintptr_t address) {
  constexpr int no_mode = -1, mask_bytes = 8;
  const std::uintptr_t number = address / smallest_page;
  ReadablePage& known = pages_[number % pages_.size()];
  if (known.number == number && known.epoch == epoch_) return true;
  if (number == 0) return false;
  const int programs_error = errno;
  syscall(SYS_rt_sigprocmask, no_mode, number * smallest_page, nullptr, mask_bytes);
  if (std::exchange(errno, programs_error) == EFAULT) return false;
  known = {number, epoch_};
  return true;
}

bool Reader::load(std::uintptr_t address, std::int64_t bytes, std::uint64_t& value) {
  if (!is_readable(address) || !is_readable(address + bytes - 1)) return false;
  value = 0;
  std::memcpy(&value, std::bit_cast<const void*>(address), bytes);
  return true;
}

std::int64_t Reader::read(const Path& path, std::uint64_t root) {
  std::uint64_t value = root, address = 0;
  for (std::int64_t step = 0; step < path.steps; ++step) {
    address = value + path.offsets[step];
    if (!load(address, step + 1 == path.steps ? path.bytes : sizeof(void*), value)) return 0;
  }
  if (path.start_before == 0) return value_of(path, value);
  std::uint64_t start = 0;
  if (!load(address - path.start_before, sizeof(void*), start)) return 0;
  return static_cast<std::int64_t>(value - start) / path.element_bytes;
}

}  // namespace cyclecast::probes
