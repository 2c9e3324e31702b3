// Measures a CUDA device: writes its accelerator file, and a table of the solvers' times for `validate
// --against`. docs/gpu.md has the command that builds it.
#include <filesystem>
#include <fstream>
#include <iostream>

#include "checks.hpp"
#include "figures.cuh"

namespace kernels::gpu {
namespace {

void check_results() {
  const double worst =
      std::max({hydro_difference(150, 3), river_difference(mgb::purus, mgb::Routines::separate, 20),
                river_difference(mgb::niger, mgb::Routines::joined, 20)});
  std::cout << "The device's results differ from the CPU's by " << worst << " at most.\n";
  if (worst > allowed_difference) throw std::runtime_error("that is too much, so nothing was measured");
}

std::string measured_runs() {
  std::ostringstream table;
  table << "gpu,input,function,sizes,launch,measured_seconds\n";
  const auto row = [&](const char* workload, std::string_view kernel, const char* size, int value,
                       const std::function<void()>& work) {
    table << "device.toml,kernels/" << workload << ',' << kernel << ',' << size << '=' << value << ",queued,"
          << seconds_of(work) << '\n';
  };
  for (const int catchments : {mgb::purus.catchments, mgb::niger.catchments, 100'000, 1'000'000}) {
    mgb::Basin basin = catchments == mgb::niger.catchments ? mgb::niger : mgb::purus;
    basin.catchments = catchments;
    river::DeviceModel model{mgb::Model(mgb::synthetic_network(basin))};
    row("mgb/workload.toml", "", "n", catchments, [&] { model.substep(mgb::day, mgb::Routines::separate); });
    row("mgb/joined.toml", "", "n", catchments, [&] { model.substep(mgb::day, mgb::Routines::joined); });
  }
  constexpr int largest_side =
      3000;  // 1.5 GB, so that each kernel alone finds nothing in the cache, as in a step.
  for (const int side : {100, 400, 1000, largest_side}) {
    const hydro::DeviceGrid grid(side);
    row("lagrange_remap/workload.toml", "", "nx", side,
        [&] { hydro::step(hydro::on_device, grid.fields, side); });
    for (int kernel = 0; side == largest_side && kernel < int(hydro::kernel_names.size()); ++kernel)
      row("lagrange_remap/workload.toml", hydro::kernel_names[kernel], "nx", side,
          [&] { hydro::step(hydro::on_device, grid.fields, side, kernel); });
  }
  return table.str();
}

void save(const std::filesystem::path& file, const std::string& text) {
  const std::filesystem::path beside = file.string() + ".new";
  if (!(std::ofstream(beside) << text << std::flush))
    throw std::runtime_error("cannot write " + beside.string());
  std::filesystem::rename(beside, file);
  std::cout << "Wrote " << file.string() << '\n';
}

}  // namespace
}  // namespace kernels::gpu

int main(int count, char** arguments) try {
  using namespace kernels::gpu;
  if (count != 2 || arguments[1][0] == '-') {
    std::cerr << "usage: " << arguments[0]
              << " FOLDER\nWrites FOLDER/device.toml and FOLDER/runs.csv for the first CUDA device.\n";
    return 2;
  }
  check_results();
  const std::filesystem::path folder = arguments[1];
  std::filesystem::create_directories(folder);
  save(folder / "device.toml", measured_device());
  save(folder / "runs.csv", measured_runs());
  return 0;
} catch (const std::exception& error) {
  std::cerr << arguments[0] << ": " << error.what() << '\n';
  return 1;
}
