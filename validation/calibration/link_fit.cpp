#include "validation/calibration/link_fit.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <bit>
#include <functional>

#include "validation/calibration/observation.hpp"

namespace cyclecast {
namespace {

// One yes-or-no question about the caches.
struct LinkQuestion {
  std::string name;
  std::function<void(Machine&)> reverse;
};

std::vector<LinkQuestion> link_questions(const Machine& machine) {
  std::vector<LinkQuestion> questions;
  for (std::size_t level = 0; level < machine.caches.size(); ++level) {
    const std::string& name = machine.caches[level].name;
    questions.push_back({name + ".overlap", [level](Machine& m) { m.caches[level].overlap ^= true; }});
    if (level == 0) continue;
    questions.push_back({name + ".duplex", [level](Machine& m) {
                           Duplex& duplex = m.caches[level].duplex;
                           duplex = duplex == Duplex::half ? Duplex::full : Duplex::half;
                         }});
  }
  questions.push_back(
      {machine.caches.back().name + ".victim", [](Machine& m) { m.caches.back().victim ^= true; }});
  questions.push_back({"write_allocate", [](Machine& m) {
                         for (Cache& cache : m.caches) cache.write_allocate ^= true;
                       }});
  return questions;
}

// The unknowns are cycles per byte, in which the model is piecewise linear.
Eigen::VectorXd link_errors(Machine& machine, const std::vector<Observation>& observed,
                            const Eigen::VectorXd& costs) {
  for (int link = 0; link < costs.size(); ++link) machine.caches[link + 1].bandwidth = {1 / costs[link]};
  Eigen::VectorXd errors(observed.size());
  for (int i = 0; i < errors.size(); ++i) errors[i] = observed[i].error(machine);
  return errors;
}

// Gauss-Newton, starting from `costs`. Leaves the best rates in `machine`, and returns their residual.
double fit_link_rates(Machine& machine, const std::vector<Observation>& observed, Eigen::VectorXd costs) {
  constexpr int most_steps = 6;
  constexpr double nudge = 1e-4, least_cost = 1.0 / 512, least_gain = 1e-4;  // No link has 512 B/cy.
  Eigen::VectorXd errors = link_errors(machine, observed, costs);
  for (int step = 0; step < most_steps; ++step) {
    Eigen::MatrixXd slopes(errors.size(), costs.size());
    for (int link = 0; link < costs.size(); ++link) {
      Eigen::VectorXd nudged = costs;
      nudged[link] += nudge;
      slopes.col(link) = (link_errors(machine, observed, nudged) - errors) / nudge;
    }
    // LDLT leaves alone a rate that no reading depends on.
    const Eigen::MatrixXd normal = slopes.transpose().lazyProduct(slopes);
    const Eigen::VectorXd gradient = slopes.transpose().lazyProduct(errors);
    const Eigen::VectorXd next = (costs - normal.ldlt().solve(gradient)).cwiseMax(least_cost);
    const Eigen::VectorXd next_errors = link_errors(machine, observed, next);
    if (next_errors.norm() > errors.norm() - least_gain) break;
    costs = next;
    errors = next_errors;
  }
  return link_errors(machine, observed, costs).norm() / std::sqrt(errors.size());
}

// As if each link alone took the whole time of a read stream. The fit can only lower these.
Eigen::VectorXd slowest_costs(const Machine& machine, const std::vector<Observation>& observed) {
  Eigen::VectorXd costs = Eigen::VectorXd::Zero(static_cast<int>(machine.caches.size()) - 1);
  for (const auto& [reading, work] : observed) {
    if (reading.stream().loads != reading.stream().arrays()) continue;
    costs[static_cast<int>(reading.level) - 1] = (reading.cycles / machine.line).value;
  }
  return costs;
}

}  // namespace

void fit_cache_links(Machine& machine, const Recording& recording) {
  // What each departure from the starting point must gain, so that noise does not decide (a judgement).
  constexpr double least_evidence = 0.005;
  std::vector<TimedProbe> readings = recording.of(Purpose::mix);
  std::erase_if(readings,
                [&](const TimedProbe& r) { return r.level == 0 || r.level == machine.caches.size(); });
  if (readings.empty()) return;
  const auto observed = observations(machine, recording, readings);
  const auto questions = link_questions(machine);

  struct Candidate {
    std::vector<Cache> caches;
    double residual, score;
  };
  std::vector<Candidate> candidates;
  for (unsigned reversed = 0; reversed < 1U << questions.size(); ++reversed) {
    Machine trial = machine;
    for (std::size_t i = 0; i < questions.size(); ++i) {
      if ((reversed >> i & 1) != 0) questions[i].reverse(trial);
    }
    const double left = fit_link_rates(trial, observed, slowest_costs(trial, observed));
    candidates.push_back({trial.caches, left, left + least_evidence * std::popcount(reversed)});
  }
  const std::size_t best = std::ranges::min_element(candidates, {}, &Candidate::score) - candidates.begin();
  machine.caches = candidates[best].caches;
  machine.residuals["links"] = candidates[best].residual;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    machine.residuals["links.reversing." + questions[i].name] = candidates[best ^ 1U << i].residual;
  }
}

}  // namespace cyclecast
