#include "validation/port_model/port_experiments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <random>
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

using Kind = InstructionKind;

template <class Line>
std::string repeated_lines(int count, Line line) {
  std::string text;
  for (int index = 0; index < count; ++index) text += line(index);
  return text;
}

InstructionClass as_kind(Kind kind, InstructionClass type) {
  type.kind = kind;
  return type;
}

class PortExperimenter {
 public:
  explicit PortExperimenter(const InstructionSet& set) : set_(set) {}

  std::vector<PortExperiment> all() {
    add(PortFigure::taken_branch, {}, {""});
    add(PortFigure::issue_width, {},
        {repeated_lines(12, [&](int) { return set_.light_mix(); }),
         repeated_lines(96, [&](int) { return set_.renamed_mix(); })});
    add(PortFigure::integer_units, {}, {repeated_lines(96, [&](int) { return set_.integer_sum(); })});
    add(PortFigure::slots, {Kind::nop}, {repeated_lines(96, [](int) { return "nop\n"; })});
    add_accesses({.precision = Precision::integer, .bits = InstructionClass::scalar});
    for (const int bits : set_.widths()) {
      add_arithmetic(bits);
      add_accesses({.bits = bits});
      add(PortFigure::stalls_loads, {Kind::load, Precision::any, bits},
          {loads_among_integers({.bits = bits})});
      add(PortFigure::stalls_loads, {Kind::store, Precision::any, bits}, sums_of_streams({.bits = bits}, 1));
      add(PortFigure::burst_stalls_loads, {Kind::store, Precision::any, bits},
          sums_of_streams({.bits = bits}, 4));
    }
    add_everyday();
    add_front_end();

    add_forwarding();
    add_long_chains();
    add(PortFigure::misprediction, {}, {set_.tossed_branch()});
    return std::move(experiments_);
  }

 private:
  static constexpr int constant = InstructionSet::constant;

  void add(PortFigure figure, const InstructionClass& type, const std::vector<std::string>& bodies) {
    auto& experiment = experiments_.emplace_back(PortExperiment{figure, type});
    for (const auto& body : bodies) {
      auto name = fmt::format("port_loop_{}", loops_++);
      experiment.loops.push_back({name, set_.loop(name, type, body)});
    }
  }

  // Independent instructions of these classes in turn.
  [[nodiscard]] std::string stream_of(const std::vector<InstructionClass>& types, int rounds = 4) const {
    return repeated_lines(rounds * set_.registers(), [&](int index) {
      return set_.compute(types[index % types.size()], index % set_.registers(), constant, constant);
    });
  }

  // Enough of them that their ports decide, unless the divider is very slow.
  [[nodiscard]] std::string before_multiplications(const InstructionClass& type) const {
    return set_.compute(type, 0, constant, constant) + repeated_lines(20, [&](int index) {
             return set_.compute(as_kind(Kind::multiply, type), 1 + index % (set_.registers() - 1), constant,
                                 constant);
           });
  }

  // Enough of it that the issue width decides, whatever the instruction's own throughput.
  [[nodiscard]] std::string among_light_work(const InstructionClass& type) const {
    const int lanes = operand_bytes(type) / element_bytes(type);
    return repeated_lines(4, [&](int which) {
      return set_.compute(type, 2 + which, constant, constant) +
             repeated_lines(lanes, [&](int) { return set_.light_mix(); });
    });
  }

  [[nodiscard]] std::string chain_of(const InstructionClass& type) const {
    auto link = set_.compute(type, 0, 0, constant);
    // Roots of roots would soon be roots of 1, which some dividers finish early.
    if (type.kind == Kind::sqrt) link += set_.compute(as_kind(Kind::add, type), 0, 0, constant);
    // A move to its own source is never renamed away.
    if (type.kind == Kind::move) {
      link = set_.compute(type, 1, 0, constant) + set_.compute(as_kind(Kind::add, type), 1, 1, constant) +
             set_.compute(type, 0, 1, constant) + set_.compute(as_kind(Kind::add, type), 0, 0, constant);
    }
    return repeated_lines(8, [&](int) { return link; });
  }

  void add_arithmetic(int bits) {
    for (const Kind kind :
         {Kind::add, Kind::multiply, Kind::fma, Kind::divide, Kind::sqrt, Kind::minmax, Kind::compare,
          Kind::blend, Kind::logic, Kind::shuffle, Kind::permute, Kind::move, Kind::gather, Kind::scatter}) {
      const bool indexed = kind == Kind::gather || kind == Kind::scatter;
      const bool slow = indexed || kind == Kind::divide || kind == Kind::sqrt;
      for (const auto precision : slow || kind == Kind::multiply ? std::vector{Precision::f64, Precision::f32}
                                                                 : std::vector{Precision::any}) {
        const InstructionClass type{kind, precision, bits};
        if (set_.compute(type, 0, 0, 0).empty()) continue;
        if (!indexed) add(PortFigure::latency, type, {chain_of(type)});
        if (kind >= Kind::minmax && kind <= Kind::permute) {
          add(PortFigure::ports, type,
              {stream_of({type}), stream_of({type, as_kind(Kind::add, type)}),
               stream_of({type, as_kind(Kind::multiply, type)})});
        } else if (kind != Kind::move) {
          add(PortFigure::throughput, type, {stream_of({type}, slow ? 1 : 4)});
        }
        if (slow && !indexed) add(PortFigure::divider_ports, type, {before_multiplications(type)});
        if (indexed) add(PortFigure::slots, type, {among_light_work(type)});
      }
    }
  }

  static int stream(int number) { return probe_data::streams + number * probe_data::stream_distance; }

  void add_accesses(const InstructionClass& width) {
    for (const Kind kind : {Kind::load, Kind::store, Kind::masked_store}) {
      const auto type = as_kind(kind, width);
      const int streams = kind == Kind::load ? 3 : 1;
      const auto body = repeated_lines(32 * streams, [&](int index) {
        return set_.access(type, index % 4, stream(index % streams), index / streams % 8);
      });
      if (!body.empty()) add(PortFigure::throughput, type, {body});
    }
  }

  // As when a loop has more pointers than registers.
  [[nodiscard]] std::string loads_among_integers(const InstructionClass& width) const {
    return repeated_lines(24, [&](int index) {
      return set_.access(as_kind(Kind::load, width), index % 4, stream(index % 3), index / 3) +
             (index % 3 == 0 ? set_.access({Kind::load, Precision::integer, InstructionClass::scalar}, 0,
                                           stream(3), index / 3)
                             : "");
    });
  }

  // Sums of several streams into another, `burst` elements at a time as in an unrolled loop.
  [[nodiscard]] std::vector<std::string> sums_of_streams(const InstructionClass& width, int burst) const {
    const auto load = as_kind(Kind::load, width), store = as_kind(Kind::store, width),
               sum = as_kind(Kind::add, width);
    std::vector<std::string> bodies;
    for (const int streams : {2, 3, 4}) {
      bodies.push_back(repeated_lines(8 / burst, [&](int group) {
        const auto each = [&](auto line) { return repeated_lines(burst, line); };
        auto text = each([&](int lane) { return set_.access(load, lane, stream(0), group * burst + lane); });
        for (int other = 1; other < streams; ++other) {
          text += each([&](int lane) {
            return set_.access(load, 4 + lane, stream(other), group * burst + lane) +
                   set_.compute(sum, lane, lane, 4 + lane);
          });
        }
        return text +
               each([&](int lane) { return set_.access(store, lane, stream(5), group * burst + lane); });
      }));
    }
    return bodies;
  }

  void add_front_end() {
    const std::vector<std::string> mix = split(trimmed(set_.light_mix()), '\n');
    std::vector<std::string> bodies;
    for (const int length : {4, 6, 8, 10, 11, 12, 14, 16, 19, 22, 26, 31, 40, 52, 70, 100})
      bodies.push_back(repeated_lines(length, [&](int line) { return mix[line % mix.size()] + "\n"; }));
    add(PortFigure::front_end, {}, bodies);
  }

  void add_everyday() {
    for (const auto& [names, independent, chained] : set_.everyday()) {
      const InstructionClass width{.bits = names.front().bits < 128 ? InstructionClass::scalar
                                                                    : names.front().bits};
      for (const auto& [figure, body] :
           {std::pair{PortFigure::throughput, independent}, {PortFigure::latency, chained}}) {
        if (body.empty()) continue;
        add(figure, width, {body});
        experiments_.back().mnemonics = names;
      }
    }
    add(PortFigure::latency, {Kind::indexed_load},
        {repeated_lines(8, [&](int) { return set_.indexed_chase(); })});
    if (const std::string sum = set_.atomic_sum(); !sum.empty())
      add(PortFigure::throughput, {Kind::atomic}, {sum});
  }

  void add_forwarding() {
    const auto round_trip = [&](int loaded_bits) {
      const InstructionClass one{Kind::store, Precision::f64, InstructionClass::scalar};
      return set_.access({Kind::load, Precision::f64, loaded_bits}, 0, probe_data::cell, 0) +
             set_.compute(as_kind(Kind::add, one), 0, 0, constant) + set_.access(one, 0, probe_data::cell, 0);
    };
    add(PortFigure::store_forwarding, {}, {round_trip(InstructionClass::scalar)});
    add(PortFigure::failed_store_forwarding, {}, {round_trip(128)});
    add(PortFigure::integer_store_forwarding, {}, {set_.integer_reload()});
  }

  // Formulas so deep that trips overlap only as far as the scheduler lets them. Seeded, and so the same each
  // time.
  void add_long_chains() {
    constexpr int formulas = 10, values = 6;
    std::minstd_rand random(formulas);
    const InstructionClass width{.bits = std::min(256, set_.widths().back())};
    const bool fuses = !set_.compute(as_kind(Kind::fma, width), 0, 0, 0).empty();
    const std::array kinds{Kind::add, Kind::multiply, fuses ? Kind::fma : Kind::add};
    std::vector<std::string> bodies;
    for (int formula = 0; formula < formulas; ++formula) {
      auto text = repeated_lines(values, [&](int which) {
        return which < 2 ? set_.access(as_kind(Kind::load, width), which, stream(which), 0)
                         : set_.compute(as_kind(Kind::move, width), which, which % 2, constant);
      });
      int latest = 0;
      text += repeated_lines(10 + 3 * formula, [&](int) {
        const int operand = random() % 4 == 0 ? int(random() % values) : latest;
        latest = int(random() % values);
        return set_.compute(as_kind(kinds[random() % kinds.size()], width), latest, latest, operand);
      });
      bodies.push_back(text + set_.access(as_kind(Kind::store, width), latest, stream(5), 0));
    }
    add(PortFigure::scheduler, width, bodies);
  }

  const InstructionSet& set_;
  std::vector<PortExperiment> experiments_;
  int loops_ = 0;
};

template <class Element, class Value>
void fill_probe_part(std::span<std::byte> data, int offset, int bytes, Value value) {
  for (int index = 0; index < bytes / int(sizeof(Element)); ++index) {
    const auto element = Element(value(index));
    std::memcpy(&data[offset + index * sizeof(Element)], &element, sizeof(Element));
  }
}

}  // namespace

std::vector<PortExperiment> port_experiments(const InstructionSet& set) {
  return PortExperimenter(set).all();
}

std::string assembly_of(const std::vector<PortExperiment>& experiments) {
  std::string text = ".text\n";
  for (const auto& experiment : experiments) {
    for (const auto& loop : experiment.loops) text += loop.text;
  }
  return text;
}

void fill_probe_data(std::span<std::byte> data) {
  constexpr int widest = 256, index_step = 9;  // Bytes, and elements: doubles fall on separate lines.
  const auto near_one = [](int) { return 1 + 3.14159265358979e-7; };
  const auto spread = [](int lane) { return index_step * lane; };
  std::minstd_rand random(1);
  fill_probe_part<double>(data, probe_data::doubles, widest, near_one);
  fill_probe_part<float>(data, probe_data::floats, widest, near_one);
  fill_probe_part<std::int32_t>(data, probe_data::narrow_indices, widest, spread);
  fill_probe_part<std::int64_t>(data, probe_data::wide_indices, widest, spread);
  fill_probe_part<double>(data, probe_data::streams, probe_data::arguments - probe_data::streams, near_one);
  fill_probe_part<float>(data, probe_data::tosses, probe_data::toss_bytes,
                         [&](int) { return random() > std::minstd_rand::max() / 2 ? 1 : -1; });
}

}  // namespace cyclecast
