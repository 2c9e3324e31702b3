#include "engine/machine/kerncraft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <filesystem>

#include "engine/machine/catalogue.hpp"
#include "engine/machine/machine_file.hpp"
#include "engine/machine/yaml.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// The short names of OSACA and IACA, and LLVM's for them.
constexpr auto short_cpu_names = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"wsm", "westmere"},       {"snb", "sandybridge"},    {"ivb", "ivybridge"},      {"hsw", "haswell"},
     {"bdw", "broadwell"},      {"skl", "skylake"},        {"skx", "skylake-avx512"}, {"csx", "cascadelake"},
     {"icl", "icelake-client"}, {"icx", "icelake-server"}, {"spr", "sapphirerapids"}, {"zen", "znver1"},
     {"zen1", "znver1"},        {"zen2", "znver2"},        {"zen3", "znver3"},        {"zen4", "znver4"},
     {"zen5", "znver5"},        {"tx2", "thunderx2t99"},   {"a64fx", "a64fx"},        {"n1", "neoverse-n1"},
     {"v2", "neoverse-v2"},     {"a72", "cortex-a72"},     {"tsv110", "tsv110"},      {"m1", "apple-m1"}});

// Null if a key on the way is absent, null or a placeholder.
const YamlNode* filled_in(const YamlNode& from, std::initializer_list<std::string_view> path) {
  const YamlNode* node = &from;
  for (const std::string_view key : path) {
    if (node != nullptr) node = node->find(key);
  }
  if (node == nullptr || node->text.starts_with("INFORMATION_REQUIRED")) return nullptr;
  return node->text.empty() && node->items.empty() && node->entries.empty() ? nullptr : node;
}

std::string text_at(const YamlNode& from, std::initializer_list<std::string_view> path) {
  const YamlNode* node = filled_in(from, path);
  return node == nullptr ? "" : node->text;
}

bool is_true(const YamlNode& from, std::initializer_list<std::string_view> path, bool otherwise) {
  const std::string word = lower_case(text_at(from, path));
  return word.empty() ? otherwise : word == "true" || word == "yes";
}

// One benchmark's figures by core count.
struct BenchmarkRates {
  BytesPerSecond one_core, saturated;
};

class KerncraftImporter {
 public:
  KerncraftImporter(std::string_view yaml, const std::string& file_name)
      : file_name_(file_name), root_(parse_yaml(yaml, file_name)) {}

  ImportedMachine import() && {
    machine_.name = std::filesystem::path(file_name_).stem().string();
    machine_.description = text_at(*root_, {"model name"});
    if (machine_.description.empty()) machine_.description = text_at(*root_, {"model type"});
    machine_.clock = measure<Hertz>(required(*root_, "clock"));
    machine_.line = measure<Bytes>(required(*root_, "cacheline size"));
    for (const FigureGroup group : {FigureGroup::topology, FigureGroup::clock, FigureGroup::caches,
                                    FigureGroup::links, FigureGroup::memory, FigureGroup::peak}) {
      machine_.provenance[group] = {Standing::published, "Kerncraft machine file " + machine_.name};
    }
    read_target();
    read_topology();
    read_peak();
    read_hierarchy();
    notes_.emplace_back("left out: compiler flags, counter metrics, port lists and the cache benchmarks");
    return {read_machine(Setting::parse(machine_toml(machine_), file_name_ + " as converted")),
            std::move(notes_)};
  }

 private:
  [[noreturn]] void fail(const YamlNode& node, std::string_view problem) const {
    throw InputError(fmt::format("{}:{}: {}", file_name_, node.line, problem));
  }

  [[nodiscard]] const YamlNode& required(const YamlNode& from, std::string_view key) const {
    if (const YamlNode* node = filled_in(from, {key})) return *node;
    const YamlNode* placeholder = from.find(key);
    fail(placeholder != nullptr ? *placeholder : from, fmt::format("'{}' is missing; fill it in", key));
  }

  template <class Unit>
  [[nodiscard]] Unit measure(const YamlNode& node) const {
    try {
      if (const Unit value = parse_quantity<Unit>(node.text); value.value > 0) return value;
    } catch (const InputError& error) {
      fail(node, error.what());
    }
    fail(node, "this cannot be zero; give a positive value");
  }

  [[nodiscard]] int count(const YamlNode& node) const { return count(node.text, node); }

  [[nodiscard]] int count(const std::string& text, const YamlNode& node) const {
    const double number = finite_number(text).value_or(0);
    if (number < 1 || number > 1e9 || number != std::floor(number)) {
      fail(node, fmt::format("'{}' is not a count; give a whole number from 1", text));
    }
    return static_cast<int>(number);
  }

  [[nodiscard]] int count_or(const YamlNode& from, std::string_view key, int otherwise) const {
    const YamlNode* node = filled_in(from, {key});
    return node == nullptr ? otherwise : count(*node);
  }

  void estimate(FigureGroup group, std::string note) {
    machine_.provenance[group] = {Standing::estimated, note};
    notes_.push_back(std::move(note));
  }

  [[nodiscard]] std::string cpu_name() const {
    for (const std::string& flag : split(text_at(*root_, {"in-core model", "LLVM-MCA"}), ' ')) {
      if (!flag.starts_with("-mcpu=")) continue;
      // A name that LLVM does not have, such as "icelake", leaves the choice to the other analysers' names.
      const std::string name = flag.substr(flag.find('=') + 1);
      for (const Isa isa : {Isa::x86_64, Isa::aarch64}) {
        if (std::ranges::count(cpu_names(isa), name) > 0) return name;
      }
    }
    for (const std::string& name :
         {text_at(*root_, {"in-core model", "OSACA"}), text_at(*root_, {"in-core model", "IACA"}),
          text_at(*root_, {"micro-architecture"})}) {
      for (const auto& [known, cpu] : short_cpu_names) {
        if (lower_case(name) == known) return std::string(cpu);
      }
    }
    fail(*root_, "the CPU has no name that LLVM knows; under 'in-core model', add '- LLVM-MCA: -mcpu=NAME'");
  }

  void read_target() {
    const std::string cpu = cpu_name();
    for (const std::string& name : catalogue_names()) {
      if (Machine other = load_machine(name); other.target.cpu == cpu) return borrow_from(std::move(other));
    }
    const bool is_arm = std::ranges::count(cpu_names(Isa::aarch64), cpu) > 0;
    machine_.target = {
        .isa = is_arm ? Isa::aarch64 : Isa::x86_64, .cpu = cpu, .vector_bits = is_arm ? 128 : 256};
    notes_.push_back(
        fmt::format("no catalogue machine has a {} core: LLVM's port model is uncorrected, vectors are taken "
                    "to have {} bits, and there are no latencies or thread costs",
                    cpu, machine_.target.vector_bits));
  }

  void borrow_from(Machine other) {
    machine_.target = other.target;
    machine_.core = other.core;
    machine_.refinements = other.refinements;
    machine_.fork = other.fork;
    machine_.barrier = other.barrier;
    machine_.reduction = other.reduction;
    machine_.chunk = other.chunk;
    machine_.memory.latency = other.memory.latency;
    machine_.memory.knee = other.memory.knee;
    machine_.provenance[FigureGroup::core] = provenance_of(other, FigureGroup::core);
    for (const FigureGroup group : {FigureGroup::latency, FigureGroup::refinements, FigureGroup::threads}) {
      machine_.provenance[group] = {Standing::estimated, "taken from " + other.name};
    }
    notes_.push_back(
        fmt::format("taken from {}: the port model, latencies, refinements, thread costs, the knee and the "
                    "caches' one-core rates",
                    other.name));
    relative_ = std::move(other);
  }

  void read_topology() {
    Topology& topology = machine_.topology;
    topology.sockets = count_or(*root_, "sockets", 1);
    topology.cores_per_socket = count(required(*root_, "cores per socket"));
    topology.domains_per_socket = count_or(*root_, "NUMA domains per socket", 1);
    topology.threads_per_core = count_or(*root_, "threads per core", 1);
    if (topology.cores_per_socket < topology.domains_per_socket) {
      fail(required(*root_, "cores per socket"),
           "there are fewer cores than NUMA domains; correct either count");
    }
    const int stated = count_or(*root_, "cores per NUMA domain", topology.cores_per_domain());
    if (stated != topology.cores_per_domain()) {
      notes_.push_back(
          fmt::format("'cores per NUMA domain' is {}, but the other counts give {}, which is used", stated,
                      topology.cores_per_domain()));
    }
  }

  void read_peak() {
    const auto rate = [&](std::string_view kind) {
      return FlopsPerCycle{finite_number(text_at(*root_, {"FLOPs per cycle", "DP", kind})).value_or(0)};
    };
    const FlopsPerCycle total = rate("total"), lanes{machine_.target.vector_bits / 64.0};
    machine_.peak_double =
        relative_ ? relative_->peak_double : Peak{.scalar = FlopsPerCycle{2}, .simd = 2 * lanes};
    if (total.value <= 0)
      return estimate(FigureGroup::peak, "'FLOPs per cycle' is missing; the peak is estimated");
    if (rate("FMA").value > 0) {
      machine_.peak_double.fma = total;
      machine_.peak_double.simd = relative_ ? std::min(total, relative_->peak_double.simd) : total / 2;
    } else {
      machine_.peak_double.fma = {};
      machine_.peak_double.simd = total;
    }
  }

  void read_hierarchy() {
    const YamlNode& hierarchy = required(*root_, "memory hierarchy");
    if (hierarchy.items.size() < 2)
      fail(hierarchy, "'memory hierarchy' is too short; list the caches, then MEM");
    bool takes_victims = false;
    for (std::size_t level = 0; level + 1 < hierarchy.items.size(); ++level) {
      machine_.caches.push_back(cache_at(*hierarchy.items[level], level, takes_victims));
      takes_victims = filled_in(*hierarchy.items[level], {"cache per group", "victims_to"}) != nullptr;
    }
    read_memory(*hierarchy.items.back());
  }

  Cache cache_at(const YamlNode& level, std::size_t index, bool victim) {
    const bool has_relative = relative_ && index < relative_->caches.size();
    Cache cache = has_relative ? relative_->caches[index] : Cache{};
    cache.name = required(level, "level").text;
    cache.victim = victim;
    read_shape(level, cache);
    // Kerncraft's simulator needs this off in a victim cache, which stores never reach.
    cache.write_allocate = victim || is_true(level, {"cache per group", "write_allocate"}, true);
    cache.overlap = is_true(level, {"transfers overlap"}, false);
    cache.shared_by = count_or(level, "cores per group", 1);
    if (machine_.topology.cores_per_socket % cache.shared_by != 0 &&
        cache.shared_by != machine_.topology.cores_per_domain()) {
      notes_.push_back(fmt::format(
          "{} is said to be shared by {} cores, which does not fit the socket; one NUMA domain's are used",
          cache.name, cache.shared_by));
      cache.shared_by = machine_.topology.cores_per_domain();
    }
    if (index > 0) {
      read_link(level, cache);
    } else if (!has_relative) {
      cache.bandwidth = BytesPerCycle{2 * machine_.target.vector_bits / 8.0};
    }
    return cache;
  }

  // `cache` comes as the catalogue's relative has it. Sets and ways are typed in for Kerncraft's simulator,
  // so they can contradict the size, or only multiply to it.
  void read_shape(const YamlNode& level, Cache& cache) {
    const YamlNode* shape = filled_in(level, {"cache per group"});
    if (shape == nullptr || filled_in(*shape, {"sets"}) == nullptr) {
      cache.size = measure<Bytes>(required(level, "size per group"));
      return;
    }
    const int sets = count(required(*shape, "sets")), ways = count(required(*shape, "ways"));
    const Bytes size = machine_.line * ways * sets;
    if (size != cache.size || std::has_single_bit(static_cast<unsigned>(sets))) cache.ways = ways;
    cache.size = size;
    const YamlNode* stated = filled_in(level, {"size per group"});
    if (stated == nullptr || measure<Bytes>(*stated) >= size * 0.95) return;
    notes_.push_back(
        fmt::format("{}'s sets and ways hold more than its 'size per group', which is used", cache.name));
    cache.size = measure<Bytes>(*stated);
  }

  void read_link(const YamlNode& level, Cache& cache) {
    const YamlNode* link = filled_in(level, {"upstream throughput"});
    if (link == nullptr) link = filled_in(level, {"non-overlap upstream throughput"});
    if (link != nullptr && !link->items.empty() &&
        !link->items.front()->text.starts_with("INFORMATION_REQUIRED")) {
      cache.bandwidth = measure<BytesPerCycle>(*link->items.front());
      cache.duplex = lower_case(link->items.back()->text) == "full-duplex" ? Duplex::full : Duplex::half;
    } else if (cache.bandwidth.value > 0) {
      estimate(FigureGroup::links, fmt::format("{} has no 'upstream throughput'; that of {} is used",
                                               cache.name, relative_->name));
    } else {
      fail(level, cache.name + " has no 'upstream throughput'; add one, such as [32 B/cy, half-duplex]");
    }
  }

  // Zero if the benchmark was not run.
  [[nodiscard]] BenchmarkRates benchmark(const YamlNode& runs, std::string_view name) const {
    BenchmarkRates rates;
    const YamlNode* results = filled_in(runs, {"results", name});
    std::vector<int> cores;
    for (const YamlNode::Pointer& item : required(runs, "cores").items) {
      // Without the comma at the end of a line, YAML joins two counts.
      for (const std::string& word : split(item->text, ' ')) cores.push_back(count(word, *item));
    }
    for (std::size_t i = 0; results != nullptr && i < std::min(cores.size(), results->items.size()); ++i) {
      const int active = cores[i];
      if (active > machine_.topology.cores_per_domain()) continue;
      rates.saturated = measure<BytesPerSecond>(*results->items[i]);
      if (active == 1) rates.one_core = rates.saturated;
    }
    return rates;
  }

  void read_memory(const YamlNode& level) {
    Memory& memory = machine_.memory;
    memory.overlap = is_true(level, {"transfers overlap"}, false);
    for (const auto& [key, value] : level.entries) {
      if (key.starts_with("pen") && finite_number(value->text).value_or(0) != 0) {
        notes_.push_back(fmt::format("left out: '{}'; one core's measured rates take its place", key));
      }
    }
    if (const YamlNode* link = filled_in(level, {"upstream throughput"});
        link != nullptr && !link->items.empty() && link->items.back()->text == "full-duplex") {
      notes_.emplace_back(
          "left out: memory's full duplex; the rates by mix of reads and writes take its place");
    }
    const YamlNode& runs =
        required(required(required(required(*root_, "benchmarks"), "measurements"), "MEM"), "1");
    const BenchmarkRates load = benchmark(runs, "load"), triad = benchmark(runs, "triad"),
                         copy = benchmark(runs, "copy"), update = benchmark(runs, "update"),
                         daxpy = benchmark(runs, "daxpy");
    if (load.saturated.value == 0)
      fail(runs, "there is no 'load' benchmark for MEM; run Kerncraft's benchmarks");
    // likwid-bench does not count write-allocates: triad moves 5 lines for its 4, and copy 3 for its 2.
    const auto mixes = [&](BytesPerSecond BenchmarkRates::* which, double& evasion) {
      evasion = inferred_evasion(copy.*which, daxpy.*which);
      return ByMix{load.*which, triad.*which * ((5 - evasion) / 4),
                   evasion > 0 ? daxpy.*which : copy.*which * 1.5, update.*which};
    };
    memory.bandwidth = mixes(&BenchmarkRates::saturated, memory.evasion_saturated);
    if (load.one_core.value > 0) memory.one_core = mixes(&BenchmarkRates::one_core, memory.evasion_one_core);
    if (memory.evasion_saturated > 0) {
      notes_.push_back(fmt::format(
          "copy is nearly as fast as daxpy, so {:.0f}% of write-allocates are taken to be avoided",
          100 * memory.evasion_saturated));
    }
  }

  // Copy moves 3 - e lines for the 2 that are counted, at about the rate of daxpy, whose 3 are all counted.
  static double inferred_evasion(BytesPerSecond copy, BytesPerSecond daxpy) {
    if (copy.value == 0 || daxpy.value == 0) return 0;
    constexpr double noise = 0.3;  // A judgement: less is put down to the benchmarks' scatter.
    const double evasion = std::min(1.0, 3 - 2 * (daxpy / copy));
    return evasion > noise ? std::round(100 * evasion) / 100 : 0;
  }

  std::string file_name_;
  YamlNode::Pointer root_;
  std::optional<Machine> relative_;
  Machine machine_;
  std::vector<std::string> notes_;
};

}  // namespace

ImportedMachine import_kerncraft(std::string_view yaml, const std::string& file_name) {
  return KerncraftImporter(yaml, file_name).import();
}

}  // namespace cyclecast
