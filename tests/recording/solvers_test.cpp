// What the shipped workloads state about their data is what a recording of the solver shows.
#include <cmath>

#include "engine/support/settings.hpp"
#include "tests/recording/project.hpp"

namespace cyclecast {
namespace {

class ShippedSolver : public Project {
 protected:
  // `file` is that of a workload's lines that name none.
  void expect_facts_of(const std::string& command, const std::string& workload,
                       const std::string& file = "") const {
    ASSERT_TRUE(ended(type("cyclecast record -o run.toml -- '" WRAPPED_SOLVERS "'/" + command), 0));
    const Setting stated = Setting::read(CYCLECAST_SOURCE_DIR "/kernels/" + workload);
    for (const char* table : {"branch", "trips"}) {
      if (!stated.find(table)) continue;
      for (const auto& [line, value] : stated.at(table).entries())
        EXPECT_NEAR(recorded(table, file + line), value.number(), 0.01) << workload << ": " << line;
    }
  }

 private:
  // Not a number if no call has it.
  [[nodiscard]] double recorded(const std::string& table, const std::string& line) const {
    const Setting run = Setting::read(sandbox.path("run.toml"));
    double figure = NAN;
    for (const Setting& phase : run.at("phase").items()) {
      if (!phase.find("call")) continue;
      for (const Setting& call : phase.at("call").items()) {
        if (call.find(table) && call.at(table).find(line)) figure = call.at(table).at(line).number();
      }
    }
    return figure;
  }
};

TEST_F(ShippedSolver, MgbBehavesAsItsWorkloadsSay) {
  expect_facts_of("mgb_wrapped purus 2", "mgb/workload.toml", "routing.cpp:");
  expect_facts_of("mgb_wrapped niger 2 joined", "mgb/joined.toml", "routing.cpp:");
}

TEST_F(ShippedSolver, LagrangeFluxBehavesAsItsWorkloadsSay) {
  expect_facts_of("lagrange_flux_wrapped vortex 64", "lagrange_flux/workload.toml");
  expect_facts_of("lagrange_flux_wrapped vortex 64 two-materials", "lagrange_flux/two_materials.toml");
}

}  // namespace
}  // namespace cyclecast
