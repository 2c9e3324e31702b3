// The rows of tests/traffic/expected.csv, on programs built without the front end.
#include <gtest/gtest.h>

#include "engine/cache/count.hpp"

#include "tests/cache/programs.hpp"
#include "tests/traffic/rows.hpp"

namespace cyclecast::testing {
namespace {

Loop stencil_3d(const SizeValues& sizes, int most_steps) {
  const Array a{0, sizes.at("N"), sizes.at("M")}, b{1, sizes.at("N"), sizes.at("M")};
  std::vector<Statement> body;
  for (int n = 0; n < 27; ++n) {
    const int k = n / 9, j = n / 3 % 3, i = n % 3;
    if ((k != 1) + (j != 1) + (i != 1) <= most_steps) body.emplace_back(a(c0 + k, c1 + j, c2 + i));
  }
  body.emplace_back(b.store(c0 + 1, c1 + 1, c2 + 1));
  return loop(sizes.at("L") - 2, {loop(sizes.at("M") - 2, {loop(sizes.at("N") - 2, body)})});
}

Loop reference_kernel(const std::string& name, SizeValues sizes) {
  const auto n = sizes["N"], m = sizes["M"], k = sizes["K"];
  const int bytes = name == "stencil2d5f" ? 4 : 8;
  const Array a{0, n, 0, bytes}, b{1, n, 0, bytes}, c{2, n};
  if (name == "copy" || name == "scale") return loop(n, {b(c0), a.store(c0)});
  if (name == "triad") return loop(n, {b(c0), c(c0), a.store(c0)});
  if (name == "daxpy") return loop(n, {a(c0), b(c0), a.store(c0)});
  if (name == "dot") return loop(n, {a(c0), b(c0)});
  if (name == "sum") return loop(n, {a(c0)});
  if (name == "init") return loop(n, {a.store(c0)});
  if (name == "update") return loop(n, {a(c0), a.store(c0)});
  if (name == "stride2") return loop(n, {a(c0 * 2)});
  if (name == "colwalk") return loop(n, {loop(m, {a(c1, c0)})});
  if (name == "stencil3d7") return stencil_3d(sizes, 1);
  if (name == "stencil3d27") return stencil_3d(sizes, 3);
  if (name == "matmul") {
    return loop(m, {loop(n, {loop(k, {c(c0, c1), a(c0 * k + c2), b(c2, c1), c.store(c0, c1)})})});
  }
  return loop(m - 2, {loop(n - 2, {a(c0 + 1, c1 + 1), a(c0, c1 + 1), a(c0 + 2, c1 + 1), a(c0 + 1, c1),
                                   a(c0 + 1, c1 + 2), b.store(c0 + 1, c1 + 1)})});
}

double iterations_of(const Loop& nest) {
  std::vector<Expression> trips;
  for (const Loop* level = &nest; level != nullptr; level = std::get_if<Loop>(level->body.data())) {
    trips.push_back(level->trips);
  }
  return sum_over(trips);
}

using Model = std::vector<Traffic> (*)(const Nests&, const Hierarchy&, Start);

int check_rows(Model model, double most_iterations) {
  int checked = 0;
  std::vector<Traffic> traffic;
  for (const ReferenceRow& row : reference_rows()) {
    const Loop nest = reference_kernel(row.kernel, row.sizes);
    const double iterations = iterations_of(nest);
    if (iterations > most_iterations) continue;
    if (row.link == 0) traffic = model(program_of({nest}), sandy_bridge(), Start::warm);
    EXPECT_NEAR(traffic[0][row.link].in().value / iterations, row.in, 0.02 + (0.01 * row.in)) << row.text;
    EXPECT_NEAR(traffic[0][row.link].out().value / iterations, row.out, 0.02 + (0.01 * row.out)) << row.text;
    ++checked;
  }
  return checked;
}

TEST(ReferenceTraffic, AnalyticMeetsEveryRow) { EXPECT_EQ(check_rows(analytic_traffic, 1e12), 195); }

TEST(ReferenceTraffic, SimulatorMeetsTheShorterRows) { EXPECT_GT(check_rows(simulated_traffic, 3e5), 80); }

}  // namespace
}  // namespace cyclecast::testing
