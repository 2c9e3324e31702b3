#include "validation/measurement/arguments.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

#include "engine/support/error.hpp"
#include "engine/support/quantities.hpp"
#include "validation/diagnostics.hpp"

namespace cyclecast {
namespace {

using Section = LinkedSymbol::Section;

constexpr double default_real = 0.5;  // The middle of what fill_safely gives arrays.

// The inverse of comparable().
double real_of(std::int64_t ordered) {
  return std::bit_cast<float>(static_cast<std::int32_t>(std::abs(ordered))) * (ordered < 0 ? -1.0 : 1.0);
}

std::uint64_t bits_of(double value, ValueType type) {
  if (type.kind == ValueType::Kind::integer) return static_cast<std::int64_t>(value);
  return type.bytes == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                         : std::bit_cast<std::uint64_t>(value);
}

// The distance between the slots of a table of rows.
std::int64_t slot_bytes_of(const JobCall& call, int table) {
  std::int64_t bytes = 0;
  for (const SourceLoop& loop : call.kernel().loops) {
    for (const SourceAccess& access : loop.accesses) {
      if (access.array != table || !access.strides) continue;
      for (const Expression& stride : *access.strides) bytes = std::gcd(bytes, stride.constant().value_or(0));
    }
  }
  return bytes == 0 ? std::int64_t{sizeof(void*)} : bytes;
}

std::int64_t row_pitch_of(const JobCall& call, int rows) {
  for (const Size& size : call.kernel().sizes) {
    if (size.implied && size.implied->array == rows)
      return call.value_of(Expression::size(size.name) * size.implied->unit);
  }
  return 0;
}

// Where in a slot the pointer lies: "a[]+8" names the rows that its second word leads to.
std::int64_t member_of(const Array& rows) {
  return rows.name.ends_with(']') ? 0 : std::stoll(rows.name.substr(rows.name.rfind('+')));
}

}  // namespace

// Gives one call its inputs. Each comes after the pointer that leads to it.
class JobData::Binder {
 public:
  Binder(JobData& data, const JobCall& call)
      : data_(data), call_(call), slots_(call.kernel().parameters.size()) {}

  Bound bind() {
    for (const Input& input : call_.kernel().inputs) {
      if (input.home.offsets.empty()) {
        slots_[input.home.argument] = bits_for(input);
      } else if (std::byte* const address = address_of(input.home);
                 address && !keeps_own_value(input, address)) {
        store(address, bits_for(input), std::min(input.type.bytes, 8));
      }
    }
    return {data_.code_.caller(call_.index), function(), slots_};
  }

 private:
  [[nodiscard]] void* function() const {
    const std::string& pointer = call_.artefact->pointer_symbol;
    const auto found = data_.code_.global(call_.index, pointer.empty() ? call_.kernel().symbol : pointer);
    if (!found) throw Unsupported(says::function_not_linked({}));
    return pointer.empty() ? found->address : *reinterpret_cast<void**>(found->address);
  }

  void store(std::byte* address, std::uint64_t bits, int bytes) {
    std::memcpy(address, &bits, bytes);
    data_.stores_.push_back({address, bits, bytes});
  }

  // Null if it lies in an object of the user's, or in a global that is constant or gone.
  [[nodiscard]] std::byte* address_of(const Home& home) const {
    auto* address = home.argument < 0 ? nullptr : std::bit_cast<std::byte*>(slots_[home.argument]);
    if (home.argument < 0) {
      const auto global = data_.code_.global(call_.index, home.global);
      if (global && global->symbol.section != Section::constant) address = global->address;
    }
    for (std::size_t step = 0; address != nullptr; ++step) {
      if (std::ranges::any_of(data_.objects, [&](const auto& object) { return object.second == address; }))
        break;
      address += home.offsets[step];
      if (step + 1 == home.offsets.size()) return address;
      address = *reinterpret_cast<std::byte**>(address);
    }
    return nullptr;
  }

  [[nodiscard]] std::optional<double> given_value(const Input& input) const {
    if (input.type.kind == ValueType::Kind::integer && call_.planned.sizes.contains(input.name))
      return std::nullopt;
    for (const auto* given : {&std::as_const(data_.values), &call_.values}) {
      if (const auto found = given->find(input.name); found != given->end()) return found->second;
    }
    const auto compared = call_.planned.sizes.find(input.name);
    return compared == call_.planned.sizes.end() ? std::nullopt : std::optional(real_of(compared->second));
  }

  // A global coefficient that its file gives a value.
  [[nodiscard]] bool keeps_own_value(const Input& input, const std::byte* address) const {
    if (input.home.argument >= 0 || input.home.offsets.size() > 1) return false;
    if (input.type.kind != ValueType::Kind::real || given_value(input)) return false;
    const auto global = data_.code_.global(call_.index, input.home.global);
    return global->symbol.section == Section::initialised &&
           std::any_of(address, address + input.type.bytes,
                       [](std::byte part) { return part != std::byte{}; });
  }

  [[nodiscard]] std::uint64_t bits_for(const Input& input) {
    if (input.type.kind == ValueType::Kind::pointer) return std::bit_cast<std::uint64_t>(pointer_for(input));
    if (const auto given = given_value(input)) return bits_of(*given, input.type);
    if (input.type.kind == ValueType::Kind::integer) return call_.value_of(input.value);
    if (input.type.kind == ValueType::Kind::real) return bits_of(default_real, input.type);
    return bits_of(default_real, {ValueType::Kind::real, 4}) * 0x1'0000'0001;  // A pair of floats.
  }

  [[nodiscard]] std::byte* pointer_for(const Input& input) {
    if (const auto own = data_.objects.find(outer_name(call_, input));
        own != data_.objects.end() && input.array < 0) {
      return static_cast<std::byte*>(own->second);
    }
    const int array = input.array < 0 ? -1 : call_.planned.arrays[input.array];
    if (array >= 0 && data_.arrays.start(array) != nullptr)
      return data_.arrays.start(array) + call_.value_of(input.value);
    // No loop is known to walk through it, but other code may. Pages that nothing touches cost nothing.
    std::int64_t bytes = 1 << 20;
    for (const ArrayNeed& need : data_.job_.arrays) bytes = std::max(bytes, need.range.end);
    return data_.blocks.emplace_back(bytes, staggered_offset(data_.blocks.size()), Pages::small).data();
  }

  JobData& data_;
  const JobCall& call_;
  std::vector<std::uint64_t> slots_;
};

JobData::JobData(const Job& job, const LoadedCode& code, Pages pages, const std::vector<int>& cores)
    : arrays(job.arrays, pages), job_(job), code_(code) {
  for (const JobCall& call : job.calls) adopt_globals(call);
  arrays.allocate_rest(cores);
  for (const JobCall& call : job.calls) link_rows(call);
}

void JobData::adopt_globals(const JobCall& call) {
  for (std::size_t i = 0; i < call.kernel().arrays.size(); ++i) {
    const auto& home = call.kernel().arrays[i].home;
    const int array = call.planned.arrays[i];
    if (!home || home->argument >= 0 || !home->offsets.empty() || array < 0) continue;
    const auto global = code_.global(call.index, home->global);
    if (!global) continue;
    const ArrayNeed& need = job_.arrays[array];
    if (need.range.end > global->symbol.bytes) {
      throw Unsupported(says::global_array_overrun({}, readable(Bytes(need.range.end)), need.name,
                                                   readable(Bytes(global->symbol.bytes))));
    }
    const std::span memory(global->address, std::max<std::int64_t>(0, need.range.end));
    if (global->symbol.section == Section::zeroed) fill_safely(memory, need.element);
    arrays.adopt(array, memory.data(), memory.size());
  }
}

void JobData::link_rows(const JobCall& call) {
  for (std::size_t i = 0; i < call.kernel().arrays.size(); ++i) {
    const Array& rows = call.kernel().arrays[i];
    const int array = call.planned.arrays[i],
              table = rows.row_table < 0 ? -1 : call.planned.arrays[rows.row_table];
    if (array < 0 || table < 0 || arrays.start(table) == nullptr) continue;
    const std::int64_t slot_bytes = slot_bytes_of(call, rows.row_table),
                       pitch = row_pitch_of(call, static_cast<int>(i)), member = member_of(rows);
    for (std::int64_t row = 0; row * slot_bytes + member < job_.arrays[table].range.end; ++row) {
      *reinterpret_cast<std::byte**>(arrays.start(table) + row * slot_bytes + member) =
          arrays.start(array) + row * pitch;
    }
  }
}

void JobData::bind() {
  for (const JobCall& call : job_.calls) bound_.push_back(Binder(*this, call).bind());
  arrays.remember();
}

void JobData::restore() {
  arrays.restore();
  for (const Store& store : stores_) std::memcpy(store.address, &store.bits, store.bytes);
}

const std::string& outer_name(const JobCall& call, const Input& input) {
  const auto named = call.call->arrays.find(input.name);
  return named == call.call->arrays.end() ? input.name : named->second;
}

}  // namespace cyclecast
