#include "engine/predict/extras.hpp"

#include <algorithm>

#include "engine/core/calls.hpp"
#include "engine/frontend/binary/services.hpp"
#include "engine/model/system.hpp"
#include "engine/predict/run_diagnostics.hpp"

namespace cyclecast {
namespace {

// glibc's policy, from mallopt(3). It maps a block of the first size afresh each time. It returns the top of
// the heap once that is twice as large as the largest smaller block that was released, and at least the
// second.
constexpr Bytes always_mapped{32 << 20}, least_trimmed{128 << 10};

// By phase: the bytes that its repeats take from the system again. The recorded faults do not tell, since
// they turn on those sizes and on what else lies in the wrapped program's heap.
std::vector<double> remapped_bytes(const WholeRun& run, const GivenSizes& labels) {
  const auto amount = [&](const Formula& formula) { return std::max(0.0, formula.at(labels)); };
  const auto block_of = [&](const ObservedCall& call) {
    return amount(call.allocated_bytes) / std::max(1.0, amount(call.allocations));
  };
  double trimmed = least_trimmed.value;
  for (const ObservedCall& call : run.calls) {
    if (amount(call.temporaries) > 0 && block_of(call) < always_mapped.value)
      trimmed = std::max(trimmed, 2 * block_of(call));
  }
  std::vector<double> bytes(run.phases.size());
  for (const ObservedCall& call : run.calls) {
    const double repeats = amount(run.phases[call.phase].repeats),
                 held = amount(call.temporaries) * block_of(call);
    if (repeats < 2) continue;
    const double each = block_of(call) >= always_mapped.value ? amount(call.allocated_bytes)
                        : held > trimmed                      ? held - least_trimmed.value
                                                              : 0;
    bytes[call.phase] += repeats * amount(call.count) * each;
  }
  return bytes;
}

Extra& row_for(std::vector<Extra>& extras, Extra::Kind kind, const std::string& name) {
  const auto known = std::ranges::find(extras, name, &Extra::name);
  return known != extras.end() ? *known : extras.emplace_back(kind, name);
}

bool has_any(const std::string& function, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts,
                             [&](std::string_view part) { return mentions(lower_case(function), part); });
}

// The host's time in these is mostly a wait for other instrumented ranks. That of MPI_Init is its own.
bool exchanges_messages(const MessageUse& use) {
  return use.bytes || has_any(use.name, {"wait", "test", "probe", "barrier"});
}

// By the loops that call it, or by the machine's costs of allocation.
bool is_modelled(const std::string& symbol, const Machine& machine) {
  return call_site_of(symbol).service != control::Service::opaque ||
         listed_price(symbol, {}, machine.core, 0);
}

std::string readable_name(const std::string& symbol) { return demangled_base_name(symbol).value_or(symbol); }

Seconds time_of(const Extra& extra, const Machine& machine, const Team& team) {
  switch (extra.kind) {
    case Extra::Kind::page_faults:
      return extra.count * page_time(machine, extra.shared && team.first_touch == FirstTouch::parallel
                                                  ? team.threads()
                                                  : 1);
    case Extra::Kind::allocations:
      return extra.count * system_costs(machine).allocation;
    case Extra::Kind::messages:
      return message_time(machine, extra.count, extra.bytes, extra.shared ? team.ranks : 2);
    default:
      return extra.cycles / machine.clock + extra.waiting;
  }
}

}  // namespace

std::vector<Extra> extras_of(const Program& program, const GivenSizes& labels, const Machine& machine) {
  const WholeRun& run = *program.run;
  const auto amount = [&](const Formula& formula) { return std::max(0.0, formula.at(labels)); };
  std::vector<Extra> extras{{Extra::Kind::page_faults, "page faults"},
                            {Extra::Kind::allocations, "allocation"}};
  extras[0].shared = !std::ranges::all_of(program.calls, &Call::serial);
  for (const ObservedCall& call : run.calls)
    extras[1].count += amount(run.phases[call.phase].repeats) * amount(call.count) * amount(call.allocations);
  const std::vector<double> mapped = remapped_bytes(run, labels);
  for (std::size_t phase = 0; phase < mapped.size(); ++phase)
    extras[0].count +=
        std::max(amount(run.phases[phase].touched_bytes), mapped[phase]) / bytes_per_fault.value;
  for (const Phase& phase : run.phases) {
    const auto in_all = [&](const Formula& each) { return amount(phase.repeats) * amount(each); };
    const auto add_host_time = [&](const auto& use) {
      constexpr Seconds nanosecond{1e-9};
      Extra& row = row_for(extras, Extra::Kind::library, readable_name(use.name));
      row.count += in_all(use.calls);
      row.cycles += in_all(use.nanoseconds) * nanosecond * run.host_clock;
      if (run.host_clock.value == 0) row.waiting += in_all(use.nanoseconds) * nanosecond;
    };
    for (const LibraryUse& use : phase.libraries) {
      if (!is_modelled(use.name, machine)) add_host_time(use);
    }
    for (const MessageUse& use : phase.messages) {
      if (!exchanges_messages(use)) {
        add_host_time(use);
        continue;
      }
      Extra& row = row_for(extras, Extra::Kind::messages, use.name);
      row.count += in_all(use.calls);
      row.bytes += Bytes{in_all(use.bytes.value_or(0))};
      row.shared = !has_any(use.name, {"send", "recv", "wait", "test", "probe"});
    }
  }
  std::erase_if(extras, [](const Extra& extra) { return extra.count == 0; });
  return extras;
}

Diagnostics assumed_of(const std::vector<Extra>& extras, const WholeRun& run, const Machine& machine) {
  Diagnostics assumptions;
  for (const Extra& extra : extras) {
    if (extra.kind == Extra::Kind::library) {
      add_once(assumptions,
               (run.host_clock.value > 0 ? says::library_times_scaled : says::library_times_kept)({}));
    } else if (machine.system == SystemCosts{}) {
      add_once(assumptions, says::estimated_system_costs({}, machine.name));
    }
  }
  return assumptions;
}

std::vector<TimedExtra> timed(const std::vector<Extra>& extras, const Machine& machine, const Team& team) {
  std::vector<TimedExtra> result;
  result.reserve(extras.size());
  for (const Extra& extra : extras) result.push_back({extra, time_of(extra, machine, team)});
  return result;
}

Seconds seconds_of(const std::vector<TimedExtra>& extras) {
  Seconds sum;
  for (const TimedExtra& extra : extras) sum += extra.seconds;
  return sum;
}

}  // namespace cyclecast
