// What must hold on every machine of the catalogue, at random sizes and teams.
#include <numeric>
#include <random>

#include "tests/predict/source_text.hpp"

namespace cyclecast {
namespace {

constexpr std::string_view everyday_traffic = R"(
void fill(long n, double *a) { for (long i = 0; i < n * n; ++i) a[i] = 1.5; }
void triad(long n, double *restrict a, const double *b, const double *c) {
  for (long i = 0; i < n * n; ++i) a[i] = b[i] + 3 * c[i];
}
void skip(long n, double *restrict a, const double *b) { for (long i = 0; i < n * n; i += 16) a[i] = 2 * b[i]; }
void smooth(long n, double (*restrict a)[n], const double (*b)[n]) {
  for (long j = 1; j < n - 1; ++j)
    for (long i = 1; i < n - 1; ++i) a[j][i] = b[j - 1][i] + b[j + 1][i] + b[j][i - 1] + b[j][i + 1];
}
void turn(long n, double (*restrict a)[n], const double (*b)[n]) {
  for (long j = 0; j < n; ++j)
    for (long i = 0; i < n; ++i) a[j][i] = b[i][j];
}
)";

// The cache model interpolates, and a change of the bound can move the estimate of evasion.
constexpr double slack = 1.01;

class Invariants : public testing::TestWithParam<std::string> {
 protected:
  [[nodiscard]] Prediction on(const Machine& machine, const Conditions& conditions) const {
    return evaluate(source.planner.plan(machine, conditions), machine, conditions);
  }

  void expect_no_slower(const Machine& better, const Conditions& conditions, const Prediction& usual,
                        const std::string& change) const {
    const Prediction changed = on(better, conditions);
    for (std::size_t i = 0; i < usual.loops.size(); ++i) {
      EXPECT_LE(changed.loops[i].seconds().value, slack * usual.loops[i].seconds().value)
          << usual.loops[i].site.function << " with " << change;
    }
  }

  void expect_within_bandwidth(const LoopPrediction& loop, int cores) const {
    const Machine& machine = source.machine;
    const LoopResult& result = result_of(loop);
    const auto per_second = [&](BytesPerIteration bytes) {
      return bytes.value * result.core.work.iterations.value / loop.seconds().value;
    };
    for (std::size_t link = 0; link + 1 < machine.caches.size(); ++link) {
      const Cache& cache = machine.caches[link + 1];
      const LinkUse& use = result.links[link];
      EXPECT_LE(per_second(cache.duplex == Duplex::half && cache.write_bandwidth.value == 0 ? use.in + use.out
                                                                                            : use.in),
                slack * cores * cache.bandwidth.value * machine.clock.value)
          << loop.site.function << " on " << use.link;
    }
    const auto& [load, triad, copy, update, non_temporal] = machine.memory.bandwidth;
    EXPECT_LE(per_second(result.links.back().in + result.links.back().out),
              slack * std::min(cores, machine.topology.domains()) *
                  std::max({load, triad, copy, update, non_temporal}).value)
        << loop.site.function;
  }

  SourceText source{"traffic.c", everyday_traffic, {.flags = {"-fno-builtin"}}, GetParam()};
};

template <class Rate>
void double_rates(ByMix<Rate>& rates) {
  for (Rate* rate : {&rates.load, &rates.triad, &rates.copy, &rates.update, &rates.non_temporal}) *rate *= 2;
}

TEST_P(Invariants, Hold) {
  constexpr int draws = 12;
  const Machine& machine = source.machine;
  std::mt19937 random(std::accumulate(GetParam().begin(), GetParam().end(), 0U));
  for (int draw = 0; draw < draws; ++draw) {
    const double n = std::round(std::exp2(5 + (random() % 1000) / 100.0));
    const int cores = draw % 2 == 0 ? 1 : 1 + static_cast<int>(random() % machine.topology.cores());
    SCOPED_TRACE(fmt::format("n={} on {} cores", n, cores));
    Conditions conditions{.sizes = {{"n", n}}, .team = {.cores = cores}};
    const Prediction usual = on(machine, conditions);
    for (const LoopPrediction& loop : usual.loops) expect_within_bandwidth(loop, cores);

    for (std::size_t level = 0; level < machine.caches.size(); ++level) {
      Machine larger = machine, faster = machine;
      larger.caches[level].size *= 1.05 + (random() % 300) / 100.0;
      expect_no_slower(larger, conditions, usual, "a larger " + machine.caches[level].name);
      faster.caches[level].bandwidth *= 2;
      double_rates(faster.caches[level].one_core);
      expect_no_slower(faster, conditions, usual, "a faster " + machine.caches[level].name);
    }
    Machine faster = machine;
    double_rates(faster.memory.bandwidth);
    expect_no_slower(faster, conditions, usual, "faster memory");

    conditions.cold = true;
    const Prediction cold = on(machine, conditions);
    conditions.cold = false;
    expect_no_slower(machine, conditions, cold, "warm caches");
  }
}

INSTANTIATE_TEST_SUITE_P(Catalogue, Invariants, testing::ValuesIn(catalogue_names()));

}  // namespace
}  // namespace cyclecast
