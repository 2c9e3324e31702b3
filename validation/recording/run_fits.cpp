#include "validation/recording/run_fits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cyclecast::recording {
namespace {

bool is_bound_by_memory(const std::string& figure) {
  return figure.starts_with("sizes.") || figure.starts_with("span.") || figure == "allocated_bytes";
}

// A run that never made a call counts it 0 times, and says nothing of its sizes.
std::optional<double> figure_in(const Run& run, const std::string& key, const std::string& figure) {
  const auto row = run.figures.find(key);
  if (row == run.figures.end())
    return figure == "count" || figure == "calls" ? std::optional(0.0) : std::nullopt;
  if (const auto found = row->second.find(figure); found != row->second.end()) return found->second;
  return is_zero_if_absent(figure) ? std::optional(0.0) : std::nullopt;
}

std::vector<double> known_in(const std::vector<std::optional<double>>& series) {
  std::vector<double> known;
  for (const auto& value : series) {
    if (value) known.push_back(*value);
  }
  return known;
}

Fit scaled(Fit fit, double factor) {
  if (fit.constant) {
    fit.formula = decimal(factor * std::stod(fit.formula));
  } else if (decimal(factor) != "1") {
    fit.formula = fmt::format("{}*({})", decimal(factor), fit.formula);
  }
  return fit;
}

}  // namespace

RunFits::RunFits(const std::vector<Run>& runs) : runs_(runs) {
  int of_memory = 0, of_any = 0;
  for (const auto& [key, figures] : runs.back().figures) {
    for (const auto& figure : figures) {
      const Fit fit = fitted(series(key, figure.first), figure.first);
      if (fit.miss) continue;
      of_any = std::max(of_any, fit.degree);
      if (is_bound_by_memory(figure.first)) of_memory = std::max(of_memory, fit.degree);
    }
  }
  if (of_memory > 0) degree_of_memory_ = of_memory;
  if (of_any > 0) exact_degree_ = of_any;
}

RunFits::Series RunFits::series(const std::string& key, const std::string& figure) const {
  Series values;
  for (const Run& run : runs_) values.push_back(figure_in(run, key, figure));
  return values;
}

// Over all variants of the call: the sum of their counts, or the mean of any other figure.
RunFits::Series RunFits::pooled_series(const std::string& key, const std::string& figure) const {
  const std::string place = key.substr(0, key.find(variant_mark) + 1);
  Series values;
  for (const Run& run : runs_) {
    double calls = 0, sum = 0;
    for (auto row = run.figures.lower_bound(place); row != run.figures.end() && row->first.starts_with(place);
         ++row) {
      const auto value = figure_in(run, row->first, figure);
      if (!value) continue;
      calls += row->second.at("count");
      sum += row->second.at("count") * *value;
    }
    values.push_back(figure == "count" ? calls : calls > 0 ? std::optional(sum / calls) : std::nullopt);
  }
  return values;
}

const Fitter& RunFits::fitter_for(const Series& values) {
  std::vector<std::string> labels;
  std::vector<std::vector<double>> points;
  for (const auto& label : runs_.back().labels) labels.push_back(label.first);
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    if (!values[run]) continue;
    auto& point = points.emplace_back();
    for (const auto& label : runs_[run].labels) point.push_back(static_cast<double>(label.second));
  }
  return fitters_.try_emplace(points, labels, points).first->second;
}

Fit RunFits::fitted(const Series& values, const std::string& figure) {
  const Fitter& fitter = fitter_for(values);
  const std::vector<double> known = known_in(values);
  Fit fit = figure == "nanoseconds" || figure == "touched_bytes"
                ? fitter.noisy(known)
                : fitter.count(known, {exact_degree_,
                                       is_bound_by_memory(figure) ? degree_of_memory_ : highest_degree});
  if (known.size() < runs_.size() && !fit.miss) fit.miss = 0;
  return fit;
}

// The number of calls is exact, so only the time of one is fitted. A brief time is mostly noise.
Fit RunFits::host_time(const std::string& key, double repeats) {
  constexpr double least_telling_nanoseconds = 5e5;
  const Series calls = series(key, "calls");
  Series times = series(key, "nanoseconds");
  const bool tells = repeats * *times.back() >= least_telling_nanoseconds;
  for (std::size_t run = 0; run < times.size(); ++run) {
    if (times[run]) *times[run] /= *calls[run];
  }
  const Fit count = fitted(calls, "calls"), each = fitted(times, "nanoseconds");
  if (!tells || each.constant) return scaled(count, *times.back());
  return {fmt::format("({})*({})", each.formula, count.formula), false, each.miss};
}

// That of the last run, unless the rarer outcome clearly thins out as the problem grows, as one at its border
// does.
Fit RunFits::share(const Series& shares) {
  constexpr double most_miss = 0.1, least_fall = 1.3;
  const bool is_common = *shares.back() > 0.5;
  const Fit last{fmt::format("{:.4f}", *shares.back())};
  Series periods;
  for (const auto& each : shares) {
    const double rare = !each ? 0 : is_common ? 1 - *each : *each;
    if (rare <= 0) return last;
    periods.emplace_back(1 / rare);
  }
  const auto [least, most] = std::ranges::minmax(periods);
  if (periods.size() < 3 || *most < least_fall * *least) return last;
  const Fit period = fitter_for(periods).one_term(known_in(periods));
  if (period.constant || period.miss > most_miss) return last;
  return {fmt::format("{}1/({})", is_common ? "1 - " : "", period.formula), false, period.miss};
}

// The two ends of a chunk are large and close. Fitted apart, their misses would swamp what lies between them.
std::optional<Fit> RunFits::above_its_neighbour(const std::string& key, const std::string& figure) {
  constexpr double nearest_share = 0.7;
  if (!figure.starts_with("sizes.")) return std::nullopt;
  const Figures& last = runs_.back().figures.at(key);
  const Figures::value_type* below = nullptr;
  for (const auto& other : last) {
    const bool is_near = other.second < last.at(figure) && other.second > nearest_share * last.at(figure);
    if (other.first.starts_with("sizes.") && is_near && (below == nullptr || other.second > below->second))
      below = &other;
  }
  if (below == nullptr) return std::nullopt;
  Series gaps = series(key, figure);
  const Series lower = series(key, below->first);
  for (std::size_t run = 0; run < gaps.size(); ++run) {
    if (!gaps[run] || !lower[run] || *gaps[run] <= *lower[run]) return std::nullopt;
    *gaps[run] -= *lower[run];
  }
  // Mean chunks differ a little with the length of the last.
  const auto [least, most] = std::ranges::minmax(gaps);
  const Fit start = of(key, below->first),
            gap = *least > nearest_share * *most ? Fit{decimal(*gaps.back())} : fitted(gaps, figure);
  if (start.constant) return std::nullopt;
  return Fit{fmt::format("{} + {}", start.formula, gap.formula), false, gap.miss.value_or(0)};
}

bool RunFits::has_exact_sizes(const std::string& key) {
  return std::ranges::none_of(runs_.back().figures.at(key), [&](const auto& figure) {
    return figure.first.starts_with("sizes.") && fitted(series(key, figure.first), figure.first).miss;
  });
}

// Where data decides the variants' sizes, as for the regions of a mesh, those of different runs do not match.
// Each then keeps its share of what all do together.
Fit RunFits::of(const std::string& key, const std::string& figure, double repeats) {
  if (figure == "nanoseconds") return host_time(key, repeats);
  const Series own = series(key, figure);
  if (figure.starts_with("branch.") || figure.starts_with("mispredict.")) return share(own);
  Fit fit = fitted(own, figure);
  if (const auto above = fit.miss ? above_its_neighbour(key, figure) : std::nullopt) return *above;
  if (!fit.miss || key.find(variant_mark) == std::string::npos || has_exact_sizes(key)) return fit;
  const Series pooled = pooled_series(key, figure);
  if (*pooled.back() == 0) return fit;
  Fit part = scaled(fitted(pooled, figure), *own.back() / *pooled.back());
  if (!part.miss) part.miss = 0;
  return part;
}

// Which call meets a new page turns on the state of the heap, so only the run's total is fitted. Where the
// program allocates much of its memory, that says without noise how the total grows.
Fit RunFits::touched(double bytes) {
  constexpr double least_allocated_share = 0.25;
  constexpr double heap_step =
      128 << 10;  // Runs that differ by less than glibc's say little, so the slope tends to 1.
  const Series touched = series(memory_key, "touched_bytes"),
               allocated = series(memory_key, "allocated_bytes");
  const auto [least, most] = std::ranges::minmax_element(allocated);
  const double more_allocated = **most - **least, part = bytes / *touched.back();
  const double more_touched = *touched[most - allocated.begin()] - *touched[least - allocated.begin()];
  if (more_allocated <= std::max(0.0, least_allocated_share * (more_touched - heap_step)))
    return scaled(fitted(touched, "touched_bytes"), part);
  const double slope = std::max(0.0, more_touched + heap_step) / (more_allocated + heap_step);
  const double rest = part * (*touched.back() - (slope * *allocated.back()));
  const Fit growing = scaled(fitted(allocated, "allocated_bytes"), part * slope);
  return {fmt::format("{} {} {}", growing.formula, rest < 0 ? '-' : '+', decimal(std::abs(rest))), false};
}

}  // namespace cyclecast::recording
