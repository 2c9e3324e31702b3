#include <cstdio>
#include <stdexcept>

#include "../common/driver.hpp"
#include "model.hpp"

namespace kernels::mgb {
namespace {

Network network_named(const std::string& name) {
  if (name == "purus") return synthetic_network(purus);
  return name == "niger" ? synthetic_network(niger) : read_network(name);
}

void simulate(const Arguments& arguments) {
  const bool join = arguments.size() == 3 && arguments[2] == "joined";
  if (arguments.size() != 2 && !join) throw std::invalid_argument("give a network and a number of days");
  const int days = whole_number(arguments[1], 1, 100'000);
  Model model(network_named(arguments[0]));
  long substeps = 0;
  const double seconds = seconds_of([&] {
    for (int t = 0; t < days; ++t) {
      model.set_season(t);
      substeps += model.run_day(join ? Routines::joined : Routines::separate);
    }
  });
  std::printf("%d catchments, %ld substeps in %.3g s: %.3g million updates per second\n", model.n, substeps,
              seconds, 1e-6 * model.n * substeps / seconds);
  std::printf("outlet: %.8g m3/s, %.7g m deep; stored: %.7g m3\n", model.outflow[model.outlet],
              model.depth[model.outlet], model.stored());
  if (model.made != 0)
    std::printf("unstable: %.3g m3 of water were invented to keep volumes positive\n", model.made);
}

}  // namespace
}  // namespace kernels::mgb

int main(int argc, char** argv) {
  return kernels::run_program(argc, argv, "mgb purus|niger|NETWORK.csv DAYS [joined]",
                              kernels::mgb::simulate);
}
