#include "engine/counting/array_services.hpp"

#include <utility>

#include "engine/program/array_descriptor.hpp"

namespace cyclecast::control {
namespace {

namespace field = flang_descriptor;

constexpr std::uint64_t largest_record = 4096;  // Bounds the time.

bool points_to_array(Value value) {
  return value.is_known() && value.bits >= first_allocation && value.bits % region_bytes == 0;
}

}  // namespace

Value ArrayCall::read(Value object, std::int64_t offset, int bits) const {
  return memory_.load(state_, computed(Op::add, 64, object, exactly(offset)), bits);
}

void ArrayCall::write(Value object, std::int64_t offset, Value value, int bits) {
  memory_.store(state_, computed(Op::add, 64, object, exactly(offset)), bits, value, false);
}

int ArrayCall::rank_of(Value descriptor) const { return int(read(descriptor, field::rank, 8).bits); }

void ArrayCall::set_bounds(Value descriptor, Value dimension, Value lower, Value upper) {
  const int d = int(dimension.bits & low_bits(8));
  write(descriptor, field::lower(d), lower);
  const Value distance = computed(Op::add, 64, upper, computed(Op::multiply, 64, lower, exactly(all_bits)));
  write(descriptor, field::extent(d), computed(Op::add, 64, distance, exactly(1)));
}

void ArrayCall::allocate(Value descriptor) {
  Value bytes = read(descriptor, field::element_bytes);
  for (int d = 0; d < rank_of(descriptor); ++d) {
    write(descriptor, field::stride(d), bytes);
    bytes = computed(Op::multiply, 64, bytes, read(descriptor, field::extent(d)));
  }
  write(descriptor, 0, allocated_);
}

void ArrayCall::allocate_like(Value to, Value from) {
  write(to, field::element_bytes, read(from, field::element_bytes));
  write(to, field::rank, read(from, field::rank, 8), 8);
  for (int d = 0; d < rank_of(from); ++d) {
    write(to, field::lower(d), read(from, field::lower(d)));
    write(to, field::extent(d), read(from, field::extent(d)));
  }
  allocate(to);
}

void ArrayCall::assign(Value to, Value from) {
  if (rank_of(from) > 0 && read(to, 0) == exactly(0)) allocate_like(to, from);
  if (rank_of(from) == 0 && read(to, field::rank, 8) == exactly(0))
    copy_record(read(to, 0), read(from, 0), read(from, field::element_bytes).bits);
}

// Its allocatable members keep storage of their own.
void ArrayCall::copy_record(Value to, Value from, std::uint64_t bytes) {
  constexpr std::uint64_t member_room = region_bytes / largest_record;
  for (std::int64_t offset = 0; std::cmp_less(offset, std::min(bytes, largest_record)); offset += 8) {
    const int bits = 8 * int(std::min<std::uint64_t>(8, bytes - offset));
    const Value word = read(from, offset, bits);
    if (!points_to_array(word)) {
      write(to, offset, word, bits);
    } else if (!points_to_array(read(to, offset))) {
      write(to, offset, exactly(allocated_.bits + offset * member_room));
    }
  }
}

Value ArrayCall::is_contiguous(Value descriptor) const {
  Value packed = read(descriptor, field::element_bytes);
  if (!read(descriptor, field::rank, 8).is_known()) return {};
  for (int d = 0; d < rank_of(descriptor); ++d) {
    const Value extent = read(descriptor, field::extent(d)), stride = read(descriptor, field::stride(d));
    if (!stride.is_known() || !packed.is_known()) return {};
    if (stride != packed && extent != exactly(1)) return exactly(0);
    packed = computed(Op::multiply, 64, packed, extent);
  }
  return exactly(1);
}

}  // namespace cyclecast::control
