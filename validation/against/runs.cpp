#include "validation/against/runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <sstream>

#include "engine/machine/catalogue.hpp"
#include "engine/program/choices.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/quantities.hpp"
#include "engine/support/text.hpp"
#include "validation/against/csv.hpp"

namespace cyclecast {
namespace {

namespace fs = std::filesystem;

// Split at spaces, but not inside double quotes.
std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> words;
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  return words;
}

// "n=100 m=3"
void read_sizes(const CsvRow& row, std::string_view column, Conditions& conditions) {
  for (const std::string& pair : words_of(row.text(column))) {
    const auto parts = split(pair, '=');
    if (parts.size() != 2)
      row.fail(fmt::format("'{}' is not a size; write NAME=VALUE, with spaces between sizes", pair));
    try {
      conditions.sizes[parts[0]] = parse_size_value(parts[1]);
    } catch (const InputError& error) {
      row.fail(error.what());
    }
  }
}

RecordedRun common_columns(const CsvRow& row, std::string_view cores_column) {
  RecordedRun run{.line = row.line(), .machine = row.text("machine")};
  if (const auto clock = row.positive("clock_ghz")) run.clock = Hertz{*clock * 1e9};
  run.conditions.team.cores = row.count(cores_column).value_or(1);
  run.request.build.compile_commands = "none";
  return run;
}

std::vector<std::string> width_flags(int bits) {
  if (bits <= 64) return {"-fno-vectorize", "-fno-slp-vectorize"};
  return {fmt::format("-mprefer-vector-width={}", bits)};
}

// "A100 SXM 80GB" is the catalogue's a100, and "H100 PCIe" its h100-pcie.
std::string device_named(const std::string& text, const fs::path& folder) {
  if (lower_case(text).ends_with(".toml")) return (folder / text).string();
  std::string words = "-" + lower_case(text) + "-", best;
  std::ranges::replace_if(words, [](char letter) { return letter == ' ' || letter == '_'; }, '-');
  for (const std::string& name : accelerator_names()) {
    if (mentions(words, "-" + name + "-") && name.size() > best.size()) best = name;
  }
  return best.empty() ? text : best;
}

void read_device(const CsvRow& row, const fs::path& folder, RecordedRun& run) {
  run.device = device_named(row.required("gpu"), folder);
  const std::string how = lower_case(row.text("launch") + " " + row.text("note"));
  if (mentions(how, "queued")) run.conditions.launch = Launch::queued;
  if (mentions(how, "graph")) run.conditions.launch = Launch::graph;
  if (mentions(how, "wait") || mentions(how, "sync")) run.conditions.launch = Launch::waited;
}

// The layout of published streams on GPUs: the seconds of one launch over n doubles.
std::optional<RecordedRun> device_run(const CsvRow& row, const fs::path& folder) {
  const auto seconds = row.positive("seconds"), n = row.positive("n");
  if (!seconds) return {};
  if (!n) row.fail("there is no size; give the number of elements in the column 'n'");
  RecordedRun run = common_columns(row, "cores");
  read_device(row, folder, run);
  run.unit = RecordedRun::Unit::seconds;
  run.measured = *seconds;
  run.kernel = run.request.function = lower_case(row.required("kernel"));
  run.request.input = shipped_folder("validation") / "against/kernels/device_streams.c";
  run.request.build.flags = {"-fno-builtin"};
  run.conditions.sizes["n"] = *n;
  constexpr std::array launches{"waited", "queued", "graph"};
  run.name = fmt::format("{} {:.0f} {}", run.kernel, *n,
                         launches[int(run.conditions.launch.value_or(Launch::queued))]);
  return run;
}

std::optional<RecordedRun> general_run(const CsvRow& row, const fs::path& folder) {
  const auto cycles = row.positive("measured"), seconds = row.positive("measured_seconds");
  if (cycles && seconds) row.fail("there are two measurements; give measured or measured_seconds");
  if (!cycles && !seconds) return {};
  RecordedRun run = common_columns(row, "cores");
  run.unit = cycles ? RecordedRun::Unit::cycles_per_cl : RecordedRun::Unit::seconds;
  run.measured = cycles ? *cycles : *seconds;
  run.peer = row.positive("peer");
  run.request.input = folder / row.required("input");
  run.kernel = row.text("function");
  if (lower_case(run.request.input.extension().string()) != ".toml") run.request.function = run.kernel;
  run.request.build.compiler = row.text("compiler");
  run.request.build.flags = words_of(row.text("flags"));
  read_sizes(row, "sizes", run.conditions);
  run.name = row.text("name");
  if (run.name.empty())
    run.name = trimmed((run.kernel.empty() ? row.text("input") : run.kernel) + " " + row.text("sizes"));
  if (run.machine.ends_with(".toml")) run.machine = (folder / run.machine).string();
  if (!row.text("gpu").empty()) read_device(row, folder, run);
  if (!run.device.empty() && cycles) row.fail("a device has no cycles of the host; give measured_seconds");
  // A table that was carried from another computer names the shipped kernels.
  if (const fs::path shipped = shipped_folder("kernels").parent_path() / row.text("input");
      row.text("input").starts_with("kernels/") && !fs::exists(run.request.input) && fs::exists(shipped))
    run.request.input = shipped;
  return run;
}

// The layout of the INSPECT stencils: cubic grids, and the sources in kernels/ beside the table.
std::optional<RecordedRun> stencil_run(const CsvRow& row, const fs::path& folder) {
  const auto measured = row.positive("meas_cy_cl");
  if (!measured) return {};
  RecordedRun run = common_columns(row, "threads");
  run.measured = *measured;
  if (row.text("note").find("peer_bw_input_wrong") == std::string::npos)
    run.peer = row.positive("kc_ecm_cy_cl");
  run.name = fmt::format("{} n={}", row.required("stencil"), row.required("n"));
  run.request.input = folder / "kernels" / (row.text("stencil") + ".c");
  if (const auto bits = row.count("simd_bits")) run.request.build.flags = width_flags(*bits);
  run.conditions.sizes["*"] = row.count("n").value_or(0);
  return run;
}

// The functions of kernels/streams.c and kernels/stencils.c.
struct StreamingKernel {
  std::string_view name;
  int arrays;  // 0 for a stencil.
};
constexpr auto streaming_kernels = std::to_array<StreamingKernel>({{"load", 1},
                                                                   {"load2", 2},
                                                                   {"load4", 4},
                                                                   {"store", 1},
                                                                   {"store2", 2},
                                                                   {"store4", 4},
                                                                   {"copy", 2},
                                                                   {"update", 1},
                                                                   {"sum", 1},
                                                                   {"dot", 2},
                                                                   {"kahan_dot", 2},
                                                                   {"daxpy", 2},
                                                                   {"daxpby", 2},
                                                                   {"stream_triad", 3},
                                                                   {"schoenauer_triad", 4},
                                                                   {"jacobi2d_5pt", 0},
                                                                   {"sum2d_5pt", 0},
                                                                   {"uxx", 0},
                                                                   {"longrange3d_r4", 0}});

// "107-457 kB" stands for its geometric mean, and nothing for far more than any cache holds.
Bytes working_set(const CsvRow& row) {
  const std::string size = row.text("size");
  if (size.empty()) return Bytes{4e9};
  const auto range = split(size.substr(0, size.find(' ')), '-');
  const auto least = finite_number(range.front()), most = finite_number(range.back());
  if (!least || !most || *least <= 0 || !size.ends_with(" kB"))
    row.fail(fmt::format("size is '{}'; write it like 107-457 kB", size));
  return Bytes{1000 * std::sqrt(*least * *most)};
}

// "N=6000", "N=1015 M=130", or rows by columns as "32x64".
void read_grid(const CsvRow& row, Conditions& conditions) {
  const auto extents = split(row.required("size"), 'x');
  if (extents.size() == 2 && finite_number(extents[0]) && finite_number(extents[1])) {
    conditions.sizes = {{"M", *finite_number(extents[0])}, {"N", *finite_number(extents[1])}};
    return;
  }
  read_sizes(row, "size", conditions);
  if (!conditions.sizes.contains("N")) row.fail("the grid has no N; write it like N=6000");
  conditions.sizes.emplace("M", conditions.sizes["N"]);
}

// The measured streams were written by hand: unrolled, with several sums, and never calls to memcpy.
std::vector<std::string> variant_flags(const std::string& variant, bool is_stencil) {
  std::vector<std::string> flags;
  if (variant.starts_with("sve")) {
    flags = {"-msve-vector-bits=512"};
  } else if (variant == "avx" || variant == "avx512" || variant == "scalar") {
    flags = width_flags(variant == "avx" ? 256 : variant == "avx512" ? 512 : 64);
  } else {
    flags = {"-Xclang",
             "-mprefer-vector-width=512"};  // The widest, spelt so that Arm's driver passes it too.
  }
  const auto unroll = variant.find("unroll");
  if (unroll != std::string::npos || !is_stencil) {
    const std::string count = unroll == std::string::npos ? "8" : variant.substr(unroll + 6);
    flags.insert(flags.end(), {"-fno-builtin", "-mllvm", "-force-vector-interleave=" + count});
  }
  return flags;
}

// The layout of the RRZE streaming measurements: kernels by name, and cycles for 8 iterations.
std::optional<RecordedRun> streaming_run(const CsvRow& row) {
  const auto measured = row.positive("meas");
  if (!measured) return {};
  RecordedRun run = common_columns(row, "threads");
  run.measured = *measured;
  run.peer = row.positive("pred");
  run.iterations_per_unit = 8;
  run.kernel = row.required("kernel");
  const auto kernel = std::ranges::find(streaming_kernels, run.kernel, &StreamingKernel::name);
  if (kernel == streaming_kernels.end()) {
    std::vector<std::string> names;
    for (const StreamingKernel& known : streaming_kernels) names.emplace_back(known.name);
    row.fail(fmt::format("there is no kernel '{}'; {}", run.kernel, suggest(run.kernel, names)));
  }
  const bool is_stencil = kernel->arrays == 0;
  run.name = joined(words_of(run.kernel + " " + row.text("variant") + " " + row.text("level")), " ");
  run.request.input =
      shipped_folder("validation") / "against/kernels" / (is_stencil ? "stencils.c" : "streams.c");
  run.request.build.flags = variant_flags(row.text("variant"), is_stencil);
  if (is_stencil) {
    run.request.function = run.kernel;
    run.name += " " + row.text("size");
    read_grid(row, run.conditions);
  } else {
    constexpr double whole_trips = 64;  // As in the benchmarks, no remainder is left.
    const double elements = working_set(row).value / sizeof(double) / kernel->arrays;
    run.conditions.sizes["n"] = whole_trips * std::ceil(elements / whole_trips);
  }
  return run;
}

}  // namespace

std::vector<RecordedRun> read_runs(const fs::path& table) {
  std::vector<RecordedRun> runs;
  for (const CsvRow& row : parse_csv(read_text(table), table.string(),
                                     {"measured", "measured_seconds", "meas_cy_cl", "meas", "gpu"})) {
    auto run = row.has_column("meas_cy_cl")                        ? stencil_run(row, folder_of(table))
               : row.has_column("meas")                            ? streaming_run(row)
               : row.has_column("gpu") && !row.has_column("input") ? device_run(row, folder_of(table))
                                                                   : general_run(row, folder_of(table));
    if (!run) continue;
    // By default the letters that its name starts with, so that load2 goes with load4.
    run->family = row.text("family");
    if (run->family.empty()) run->family = run->name.substr(0, run->name.find_first_of("0123456789_ .", 1));
    runs.push_back(std::move(*run));
  }
  if (runs.empty()) throw InputError(table.string() + ": no row has a measurement; add one");
  return runs;
}

}  // namespace cyclecast
