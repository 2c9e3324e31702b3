// Sets in-core predictions beside the host's own times, and beside llvm-mca's and OSACA's where they are
// installed.
//
//   in_core_benchmark host.toml [COMPILER]
//
// A loop's time is the difference between two sizes that both fit L1, so the call and the start-up cancel.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "engine/frontend/build.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/predict/planner.hpp"
#include "engine/predict/prediction.hpp"
#include "engine/support/error.hpp"
#include "validation/timing/buffer.hpp"
#include "validation/timing/clock.hpp"
#include "validation/timing/host.hpp"
#include "validation/timing/sampling.hpp"
#include "validation/timing/shared_object.hpp"

namespace cyclecast {
namespace {

constexpr std::array<long, 2> sizes{256, 768};
constexpr double doubles_per_cl = 8, cls_between_sizes = (sizes[1] - sizes[0]) / doubles_per_cl;
constexpr std::array tools{"cyclecast", "llvm-mca", "OSACA"};

using LoopFunction = void(long, double*, const double*, const double*, const double*, const int*, double);

struct Row {
  std::string name;
  int bits = 0;  // 64: scalar.
  LoopFunction* function = nullptr;
  std::array<std::optional<double>, tools.size()> predicted;  // In cy/CL, like `measured`.
  double measured = 0;
};

std::optional<double> by_llvm_mca(const std::string& file, const Target& target) {
  const auto outcome = run({{llvm_tool("llvm-mca"), "-mcpu=" + target.cpu, "-iterations=1000", "--json",
                             "--all-views=false", "--summary-view", file}});
  if (!outcome.succeeded()) return std::nullopt;
  return nlohmann::json::parse(outcome.output)
             .at("CodeRegions")
             .at(0)
             .at("SummaryView")
             .at("TotalCycles")
             .get<double>() /
         1000;
}

// The larger of its busiest port and its loop-carried dependency, from the row of sums under its table.
std::optional<double> by_osaca(const std::string& file, const std::string& architecture) {
  const auto outcome =
      run({.arguments = {"osaca", "--arch", architecture, "--ignore-unknown", file}, .time_limit = {20}});
  const auto end = outcome.output.find("Loop-Carried Dependencies Analysis");
  if (!outcome.succeeded() || end == std::string::npos) return std::nullopt;
  const auto table = outcome.output.substr(0, outcome.output.find_last_not_of(" \n", end - 1) + 1);
  std::istringstream sums(table.substr(table.rfind('\n')));
  std::vector<double> cycles;
  for (double each = 0; sums >> each;) cycles.push_back(each);
  if (cycles.size() < 3) return std::nullopt;
  cycles.erase(cycles.end() - 2);  // The critical path.
  return std::ranges::max(cycles);
}

void ask_peers(Row& row, const CoreWork& loop, const Target& target) {
  const ScratchFolder scratch;
  std::string text = ".Lloop:\n";
  for (const auto& instruction : loop.steady->instructions())
    text += (instruction.branches ? instruction.text.substr(0, instruction.text.rfind(' ')) + " .Lloop"
                                  : instruction.text) +
            "\n";
  const auto file = (scratch.path() / "loop.s").string();
  write_atomically(file, text);
  row.predicted[1] = by_llvm_mca(file, target);
  if (const char* architecture = std::getenv("OSACA_ARCH"); architecture != nullptr && find_program("osaca"))
    row.predicted[2] = by_osaca(file, architecture);
  const double trips_per_cl =
      loop.iterations.value / loop.steady->iterations.value / (double(sizes[1]) / doubles_per_cl);
  for (auto* each : {&row.predicted[1], &row.predicted[2]}) {
    if (*each) **each *= trips_per_cl;
  }
}

SharedObject add_rows(std::vector<Row>& rows, const Machine& machine, const std::string& compiler, int bits) {
  std::vector<std::string> flags{"-fno-math-errno", "-falign-loops=64"};
  if (bits == 64) flags.insert(flags.end(), {"-fno-tree-vectorize", "-fno-tree-slp-vectorize"});
  if (bits > 64) flags.emplace_back("-fopenmp");
  if (bits > 64 && machine.target.isa == Isa::x86_64)
    flags.push_back(fmt::format("-mprefer-vector-width={}", bits));
  const Build build = build_program({.input = CYCLECAST_LOOPS, .build = {compiler, flags}}, machine.target);
  const auto& unit = *build.artefacts.front().unit;
  const auto library = unit.scratch.path() / "loops.so";
  const auto linked = run({{llvm_tool("clang"), "-shared", unit.object, "-o", library}});
  if (!linked.succeeded()) throw InputError(linked.errors);
  SharedObject code(library);

  const Planner planner(build.program, build.target);
  const auto at_size = [&](long size) {
    const Conditions conditions{.sizes = {{"n", double(size)}}, .data = {.span = {{"b", "n"}}}};
    return evaluate(planner.plan(machine, conditions), machine, conditions);
  };
  const auto small = at_size(sizes[0]), large = at_size(sizes[1]);
  for (std::size_t index = 0; index < large.loops.size(); ++index) {
    const auto& loop = large.loops[index];
    Row& row =
        rows.emplace_back(Row{loop.site.function, bits, code.function<LoopFunction>(loop.site.function)});
    if (!loop.modelled()) continue;
    const auto cycles = [](const LoopPrediction& one) {
      return (one.seconds() * one.result->team.clock).value;
    };
    row.predicted[0] = (cycles(loop) - cycles(small.loops[index])) / cls_between_sizes;
    if (loop.result->core.steady) ask_peers(row, loop.result->core, machine.target);
  }
  return code;
}

void time_rows(std::vector<Row>& rows) {
  constexpr std::size_t array_bytes = 8 * sizes[1] + 320;  // So that no two arrays start in the same set.
  const Pin pin;
  flush_subnormals();
  const Buffer buffer(5 * array_bytes);
  const auto array = [&](std::size_t which) {
    return &buffer.as<double>()[which * array_bytes / sizeof(double)];
  };
  int* const index = &buffer.as<int>()[4 * array_bytes / sizeof(int)];
  std::minstd_rand random(1);
  std::generate(array(0), array(4), [&] { return std::uniform_real_distribution(1.0, 2.0)(random); });
  std::generate_n(index, sizes[1], [&] { return int(random() % sizes[0]); });

  std::vector<Probe> probes;
  for (const auto& row : rows) {
    for (const long size : sizes) {
      const auto calls = [function = row.function, size, index, a = array(0), b = array(1), c = array(2),
                          d = array(3)](std::uint64_t repeats) {
        for (; repeats > 0; --repeats) function(size, a, b, c, d, index, 0.5);
      };
      probes.push_back({calls, [calls] { calls(3); }});
    }
  }
  const auto timings = sample_round_robin(probes, {.budget = {60}, .sample = {40e-6}});
  for (std::size_t row = 0; row < rows.size(); ++row)
    rows[row].measured = (timings[2 * row + 1].cycles.low - timings[2 * row].cycles.low) / cls_between_sizes;
}

void print_rows(const std::vector<Row>& rows, const std::vector<int>& widths) {
  fmt::print("{:<16} {:>4} {:>9} {:>9} {:>9} {:>9}   (cy/CL)\n", "loop", "bits", "measured", tools[0],
             tools[1], tools[2]);
  for (const auto& row : rows) {
    fmt::print("{:<16} {:>4} {:>9.2f}", row.name, row.bits, row.measured);
    for (const auto& each : row.predicted) fmt::print(" {:>9}", each ? fmt::format("{:.2f}", *each) : "-");
    fmt::print("\n");
  }
  fmt::print("\nError: median / 90th percentile (loops)\n");
  for (const int bits : widths) {
    fmt::print("{:>4} bits", bits);
    for (std::size_t tool = 0; tool < tools.size(); ++tool) {
      std::vector<double> errors;
      for (const auto& row : rows) {
        if (row.bits == bits && row.predicted[tool])
          errors.push_back(100 * std::abs(*row.predicted[tool] / row.measured - 1));
      }
      if (!errors.empty())
        fmt::print("   {} {:.1f}% / {:.1f}% ({})", tools[tool], quantile(errors, 0.5), quantile(errors, 0.9),
                   errors.size());
    }
    fmt::print("\n");
  }
}

void run_benchmark(const Machine& machine, const std::string& compiler) {
  std::vector<int> widths{64, 128};
  while (machine.target.isa == Isa::x86_64 && widths.back() < machine.target.vector_bits)
    widths.push_back(2 * widths.back());
  std::vector<Row> rows;
  std::vector<SharedObject> loaded;
  for (const int bits : widths) loaded.push_back(add_rows(rows, machine, compiler, bits));
  std::cerr << "timing\n";
  time_rows(rows);
  print_rows(rows, widths);
}

}  // namespace
}  // namespace cyclecast

int main(int count, char** arguments) try {
  if (count < 2 || count > 3)
    throw cyclecast::InputError("usage: [OSACA_ARCH=zen4] in_core_benchmark HOST.toml [COMPILER]");
  cyclecast::run_benchmark(cyclecast::load_machine(arguments[1]), count > 2 ? arguments[2] : "");
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
