#include "validation/against/leave_out.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "engine/machine/catalogue.hpp"
#include "engine/model/ecm.hpp"
#include "engine/support/error.hpp"
#include "engine/support/parallel.hpp"

namespace cyclecast {
namespace {

// Those that docs/published.md lists as fitted. The first value stands unless the other rows prefer another.
struct FittedKey {
  void (*set)(Machine&, double);
  std::vector<double> values;
};

const std::array fitted_keys{
    FittedKey{[](Machine& machine, double cycles) { machine.refinements.split_load = {cycles}; },
              {0.5, 1, 2, 4, 9}},
    FittedKey{[](Machine& machine, double cycles) { machine.refinements.split_store = {cycles}; },
              {1, 0.5, 2, 4, 9}},
    FittedKey{[](Machine& machine, double loss) { machine.refinements.overlap_loss = loss; },
              {0.1, 0, 0.05, 0.15, 0.2, 0.3}},
    FittedKey{[](Machine& machine, double loss) { machine.refinements.stream_loss = loss; },
              {0, 0.003, 0.0055, 0.008}},
    FittedKey{[](Machine& machine, double share) { machine.caches.back().usable = share; },
              {0.8, 0.6, 0.75, 0.9, 1}}};

struct Row {
  std::size_t source = 0;
  std::string group;
  std::unique_ptr<const PlannedRecord> planned;
  RunFigure figure;
  std::vector<std::vector<double>> misses;  // By fitted key and value, with the other keys as they are.
  double left_out = 0;                      // The prediction.
  std::vector<double> without;              // The same by refinement.

  [[nodiscard]] double miss(double predicted) const {
    return std::abs(std::log(predicted / planned->run.measured));
  }
  [[nodiscard]] bool is_calibrated() const {
    return provenance_of(planned->machine, FigureGroup::refinements).standing == Standing::measured;
  }
};

void try_values(Row& row) {
  if (row.is_calibrated()) return;
  for (const FittedKey& key : fitted_keys) {
    Machine machine = row.planned->machine;
    for (auto& misses = row.misses.emplace_back(); const double value : key.values) {
      key.set(machine, value);
      misses.push_back(row.miss(row.planned->value_on(machine)));
    }
  }
}

Machine fitted_to_others(const Row& own, const std::vector<Row>& rows, LeftOut left_out) {
  Machine machine = own.planned->machine;
  for (std::size_t key = 0; key < own.misses.size(); ++key) {
    std::vector<double> sums(own.misses[key].size());
    for (const Row& other : rows) {
      const bool counts = other.group != own.group && !other.misses.empty() &&
                          (left_out == LeftOut::machine || other.planned->machine.name == machine.name);
      for (std::size_t value = 0; counts && value < sums.size(); ++value)
        sums[value] += other.misses[key][value];
    }
    fitted_keys[key].set(machine, fitted_keys[key].values[std::ranges::min_element(sums) - sums.begin()]);
  }
  return machine;
}

void predict_left_out(Row& row, Machine machine) {
  row.left_out = row.planned->value_on(machine);
  for (std::size_t rule = 0; rule < refinement_names().size(); ++rule) {
    machine.refinements.rule_left_out = static_cast<int>(rule);
    row.without.push_back(row.planned->value_on(machine));
  }
}

void add_group(LeftOutScore& score, const std::vector<Row>& rows, std::size_t source, const std::string& name,
               ScoredGroup::Cores cores) {
  std::vector<double> fitted, left_out;
  double inside = 0;
  for (const Row& row : rows) {
    const RecordedRun& run = row.planned->run;
    if (row.source != source || (name != "all" && row.group != name) || !is_on(run, cores)) continue;
    fitted.push_back(row.figure.value / run.measured - 1);
    left_out.push_back(row.left_out / run.measured - 1);
    inside += row.figure.range.holds(run.measured) ? 1 : 0;
  }
  if (fitted.empty()) return;
  const auto count = static_cast<int>(fitted.size());
  score.groups.push_back(
      {score.sources[source], name, cores, count, spread_of(fitted), spread_of(left_out), inside / count});
}

Earning earning_of(std::size_t rule, const std::vector<Row>& rows, std::size_t sources) {
  constexpr double telling = 0.001;  // Of a group's mean.
  Earning earning{std::string(refinement_names()[rule]), std::vector<double>(sources)};
  std::map<std::string, double> by_group;
  std::map<std::string, int> group_rows;
  std::vector<int> source_rows(sources);
  for (const Row& row : rows) {
    ++group_rows[row.group];
    ++source_rows[row.source];
  }
  for (const Row& row : rows) {
    const double gain = row.miss(row.without[rule]) - row.miss(row.left_out);
    earning.gains[row.source] += gain / source_rows[row.source];
    by_group[row.group] += gain / group_rows[row.group];
  }
  for (const auto& [group, gain] : by_group) {
    earning.helped += static_cast<int>(gain > telling);
    earning.harmed += static_cast<int>(gain < -telling);
  }
  return earning;
}

// Variants of one CPU, as with sub-NUMA clustering, are left out together.
std::string group_of(const PlannedRecord& planned, LeftOut left_out) {
  if (left_out == LeftOut::family) return planned.run.family;
  const std::string& cpu = planned.machine.target.cpu;
  return cpu == "cascadelake" ? "skylake-avx512" : cpu;
}

}  // namespace

LeftOutScore score_left_out(const std::vector<RunSource>& sources, LeftOut left_out,
                            const ScoreOptions& options, const Progress& progress) {
  LeftOutScore score;
  RunPredictor predictor(options);
  std::vector<Row> rows;
  for (const auto& [name, runs] : sources) {
    for (const RecordedRun& run : runs) {
      if (progress)
        progress((score.sources.size() + 1.0 * (&run - runs.data()) / runs.size()) / sources.size(),
                 "predicting");
      try {
        auto planned = predictor.plan(run);
        RunFigure figure = planned->figure();
        rows.push_back(
            {score.sources.size(), group_of(*planned, left_out), std::move(planned), std::move(figure)});
      } catch (const Failure& error) {
        score.failures.push_back(name + ", " + run.name + ": " + error.phrase);
      }
    }
    score.sources.push_back(name);
  }
  for_each_in_parallel(rows.size(), [&](std::size_t row) { try_values(rows[row]); });
  for_each_in_parallel(rows.size(), [&](std::size_t row) {
    predict_left_out(rows[row], fitted_to_others(rows[row], rows, left_out));
  });

  using enum ScoredGroup::Cores;
  for (std::size_t source = 0; source < sources.size(); ++source) {
    std::vector<std::string> names;
    for (const Row& row : rows) {
      if (row.source == source) add_once(names, row.group);
    }
    for (const std::string& name : names) add_group(score, rows, source, name, any);
    for (const auto cores : {one, several, any}) add_group(score, rows, source, "all", cores);
  }
  for (std::size_t rule = 0; rule < refinement_names().size(); ++rule)
    score.earnings.push_back(earning_of(rule, rows, sources.size()));
  return score;
}

}  // namespace cyclecast
