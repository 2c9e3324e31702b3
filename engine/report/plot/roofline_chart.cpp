#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engine/report/layout.hpp"
#include "engine/report/plot/labelling.hpp"
#include "engine/report/plot/pictures.hpp"
#include "engine/report/plot/selection.hpp"
#include "engine/support/error.hpp"
#include "engine/support/quantities.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::plot {
namespace {

struct RooflineSample {
  KernelRates rates;
  std::optional<Measured> measured;
};

// A kernel at one size, or at a series of sizes.
struct Track {
  std::string name;
  std::vector<RooflineSample> samples;
  std::string first_size, last_size;
};

// What stands beside each mark: the name, or in a crowd its first word if that tells it apart, or a letter.
std::vector<std::string> tags_of(const std::vector<Track>& tracks) {
  constexpr std::size_t most_named_in_full = 3, longest_tag = 8;
  std::vector<std::string> names, words, letters;
  for (const Track& track : tracks) {
    names.push_back(shortened(track.name));
    const std::string word = names.back().substr(0, names.back().find(' '));
    if (!word.empty() && word.size() <= longest_tag) add_once(words, word);
    letters.emplace_back(1, static_cast<char>('a' + letters.size()));
  }
  if (tracks.size() <= most_named_in_full) return names;
  return words.size() == tracks.size() ? words : letters;
}

class RooflineDrawing {
 public:
  RooflineDrawing(const Exhibit& exhibit, RooflineKind kind, std::vector<std::string> notes)
      : exhibit_(exhibit), kind_(kind), notes_(std::move(notes)) {
    const Machine& machine = exhibit.explanation.machine;
    for (std::size_t level = 0; level <= machine.caches.size(); ++level)
      levels_.push_back(machine.level_name(level));
  }

  Chart draw(const std::vector<Track>& tracks) {
    constexpr std::array titles{"Roofline", "Hierarchical roofline", "Cache-aware roofline"};
    const Prediction& prediction = exhibit_.explanation.prediction;
    chart_.title = fmt::format("{}: {}, {}", titles[static_cast<int>(kind_)], subject_of(prediction),
                               counted(prediction.cores, "core"));
    const std::vector<std::string> tags = tags_of(tracks);
    for (std::size_t i = 0; i < tracks.size(); ++i)
      add_track(tracks[i], series_pen(i), tags[i], tracks.size());
    add_device_marks();
    add_keys();
    set_axes();
    add_ceilings();
    add_device_roofs();
    lay_out(chart_, {.frame_width = 660, .frame_height = 480, .notes = notes_});
    Labeller labeller(chart_);
    for (const CeilingName& name : ceiling_names_)
      labeller.along(name.from, name.to, name.text, colour::dark);
    for (const auto& [point, text] : point_names_) labeller.beside(point, text);
    labeller.clear_behind_labels();
    return std::move(chart_);
  }

 private:
  struct CeilingName {
    Point from, to;
    std::string text;
  };

  // The level whose bytes count: where no bytes come from memory, the farthest cache that supplies any.
  [[nodiscard]] std::optional<std::size_t> level_of(const KernelRates& rates) const {
    if (rates.flops.value <= 0) return {};
    for (std::size_t level = kind_ == RooflineKind::cache_aware ? 1 : levels_.size(); level-- > 0;) {
      if (rates.intensities[level]) return level;
    }
    return {};
  }

  static Point point_at(const KernelRates& rates, std::size_t level) {
    return {rates.intensities[level]->value, rates.flops.value / giga};
  }

  void add_track(const Track& track, Pen pen, const std::string& tag, std::size_t tracks) {
    std::vector<std::vector<Point>> paths;  // One for each run of sizes whose bytes come from one level.
    std::optional<std::size_t> last_level;
    Series measured{.pen = {pen.colour, hollow(pen.marker), Dash::none, 1.2}};
    for (const auto& [rates, timed] : track.samples) {
      const auto level = level_of(rates);
      if (!level) continue;
      if (std::exchange(last_level, level) != level) paths.emplace_back();
      paths.back().push_back(point_at(rates, *level));
      if (timed && timed->lower_quartile > 0) {
        measured.ranges.push_back({paths.back().back().x, timed->value / giga, timed->lower_quartile / giga,
                                   timed->upper_quartile / giga});
      }
    }
    if (paths.empty()) {
      const KernelRates& rates = track.samples.back().rates;
      notes_.push_back(fmt::format("{} has no {}, and so no place here; it runs at {}.",
                                   shortened(track.name), rates.flops.value > 0 ? "traffic" : "flops",
                                   readable(rates.iterations)));
      return;
    }
    std::string title = shortened(track.name);
    if (title != tag && !title.starts_with(tag + " ")) title.insert(0, tag + ": ");
    if (track.samples.size() == 1) {
      pen.dash = Dash::none;
      title += add_single(track.samples.front().rates, pen, tracks);
    }
    const bool names_sizes = tracks == 1 && track.samples.size() > 1 &&
                             level_of(track.samples.front().rates) && level_of(track.samples.back().rates);
    if (names_sizes) point_names_.emplace_back(paths.front().front(), track.first_size);
    point_names_.emplace_back(paths.back().back(), names_sizes ? track.last_size : tag);
    any_measured_ = any_measured_ || !measured.ranges.empty();
    chart_.series.push_back({std::move(title), pen, std::move(paths)});
    chart_.series.push_back(std::move(measured));
  }

  // Gives what the kernel's title must add.
  std::string add_single(const KernelRates& rates, const Pen& pen, std::size_t tracks) {
    const std::size_t own_level = *level_of(rates);
    if (tracks == 1) in_core_ = rates.in_core;
    if (kind_ == RooflineKind::hierarchical) {
      std::vector<Point> joining;
      for (std::size_t level = 0; level <= own_level; ++level) {
        if (!rates.intensities[level]) continue;
        joining.push_back(point_at(rates, level));
        if (level == own_level) break;
        chart_.series.push_back(
            {.pen = {pen.colour, cache_marker(level), Dash::none, 1.5}, .paths = {{joining.back()}}});
      }
      chart_.series.push_back(
          {.pen = {.colour = pen.colour, .dash = Dash::dotted, .width = 1}, .paths = {joining}});
    }
    const bool in_cache = kind_ != RooflineKind::cache_aware && own_level + 1 < levels_.size();
    return in_cache ? fmt::format(" (from {})", levels_[own_level]) : "";
  }

  static Marker cache_marker(std::size_t level) {
    constexpr std::array markers{Marker::cross,         Marker::open_circle, Marker::open_square,
                                 Marker::open_triangle, Marker::open_wedge,  Marker::open_diamond};
    return markers[level % markers.size()];
  }

  void add_keys() {
    if (any_measured_)
      notes_.emplace_back(
          "Filled marks are predicted. Hollow ones are measured: the best decile, with a bar between the "
          "quartiles.");
    if (kind_ != RooflineKind::hierarchical) return;
    notes_.emplace_back(
        "A kernel's filled mark counts the bytes from the farthest level that it uses; the marks to its "
        "left, those from each cache.");
    for (std::size_t level = 0; level + 1 < levels_.size(); ++level) {
      chart_.series.push_back(
          {"bytes from " + levels_[level], {colour::dark, cache_marker(level), Dash::none, 1.5}});
    }
  }

  [[nodiscard]] double peak() const {
    return std::ranges::max(exhibit_.ceilings.compute, {}, &ComputeCeiling::rate).rate.value / giga;
  }

  void add_device_marks() {
    const auto& offload = exhibit_.explanation.offload;
    Series marks{"kernels on the device", {colour::purple, Marker::open_diamond, Dash::none, 2}};
    for (std::size_t index = 0;
         offload && kind_ != RooflineKind::cache_aware && index < offload->kernels.size(); ++index) {
      const DeviceKernel& kernel = offload->kernels[index];
      if (kernel.flops.value > 0 && kernel.bytes.value > 0)
        marks.paths.push_back(
            {{kernel.flops.value / kernel.bytes.value, (kernel.flops / kernel.seconds).value / giga}});
    }
    if (!marks.paths.empty()) chart_.series.push_back(std::move(marks));
  }

  [[nodiscard]] FlopsPerSecond device_peak() const {
    const Explanation& explanation = exhibit_.explanation;
    const auto is_single = [](const LoopPrediction& loop) {
      return !loop.runs() || loop.result->core.work.element_bytes <= 4;
    };
    return std::ranges::all_of(explanation.prediction.loops, is_single)
               ? explanation.machine.accelerator->peak_single
               : explanation.machine.accelerator->peak_double;
  }

  void add_device_roofs() {
    const auto& device = exhibit_.explanation.machine.accelerator;
    if (!device) return;
    const double top = device_peak().value / giga;
    for (const auto& [name, rate, dash] : {std::tuple{"memory", device->bandwidth, Dash::solid},
                                           {"cache", cache_rate_of(*device), Dash::dashed}}) {
      const double slope = rate.value / giga, start = std::max(chart_.x.low, chart_.y.low / slope);
      chart_.series.push_back({fmt::format("device's {}: {}", name, readable(rate)),
                               {.colour = colour::purple, .dash = dash},
                               {{{start, start * slope}, {top / slope, top}, {chart_.x.high, top}}}});
    }
    ceiling_names_.push_back({{chart_.x.high, top},
                              {top * giga / cache_rate_of(*device).value, top},
                              shortened(device->name) + ": " + readable(device_peak())});
  }

  void set_axes() {
    const auto& bandwidths = exhibit_.ceilings.bandwidth;
    const auto [slowest, fastest] = std::ranges::minmax(bandwidths, {}, &BandwidthCeiling::rate);
    const double first_ridge = peak() * giga / fastest.rate.value,
                 last_ridge = peak() * giga / slowest.rate.value;
    Box span{first_ridge / 6, peak(), last_ridge, peak()};
    const auto include = [&](double x, double y) {
      span = {std::min(span.left, x), std::min(span.bottom, y), std::max(span.right, x),
              std::max(span.top, y)};
    };
    for (const ComputeCeiling& ceiling : exhibit_.ceilings.compute)
      include(last_ridge, ceiling.rate.value / giga);
    if (const auto& device = exhibit_.explanation.machine.accelerator)
      include(device_peak().value / device->bandwidth.value, device_peak().value / giga);
    for (const Series& series : chart_.series) {
      for (const Whisker& range : series.ranges) {
        for (const double y : {range.y, range.low, range.high}) include(range.x, y);
      }
      for (const auto& path : series.paths) {
        for (const Point& point : path) include(point.x, point.y);
      }
    }
    constexpr std::array bytes{"flop per byte from memory", "flop per byte from each level",
                               "flop per byte that the core loads and stores"};
    chart_.x = logarithmic_axis(fmt::format("Intensity ({})", bytes[static_cast<int>(kind_)]),
                                span.left / 2.5, span.right * 3);
    chart_.y = logarithmic_axis("Gflop/s", span.bottom / 3, span.top * 1.8);
  }

  void add_compute_ceiling(const std::string& name, FlopsPerSecond rate, const Pen& pen) {
    const double fastest =
        std::ranges::max(exhibit_.ceilings.bandwidth, {}, &BandwidthCeiling::rate).rate.value;
    const Point left{std::max(chart_.x.low, rate.value / fastest), rate.value / giga},
        right{chart_.x.high, left.y};
    ceilings_.push_back({.pen = pen, .paths = {{left, right}}});
    ceiling_names_.push_back({right, left, name + ": " + readable(rate)});
  }

  // Each level's ceiling is named on the line. Memory's variants lie too close for that.
  void add_ceilings() {
    for (const ComputeCeiling& ceiling : exhibit_.ceilings.compute) {
      const bool is_peak = ceiling.rate.value / giga == peak();
      add_compute_ceiling(ceiling.name, ceiling.rate,
                          {.colour = is_peak ? colour::black : colour::grey, .width = is_peak ? 2.0 : 1.0});
    }
    if (in_core_.value / giga > chart_.y.low && in_core_.value / giga < chart_.y.high) {
      add_compute_ceiling("this kernel's in-core limit", in_core_,
                          {.colour = series_pen(0).colour, .dash = Dash::dashed, .width = 1});
    }
    constexpr std::array dashes{Dash::dashed, Dash::dotted, Dash::dash_dot, Dash::dash_dot_dot, Dash::solid};
    std::size_t variants = 0;
    for (const BandwidthCeiling& ceiling : exhibit_.ceilings.bandwidth) {
      const double slope = ceiling.rate.value / giga, start = std::max(chart_.x.low, chart_.y.low / slope);
      const Point from{start, start * slope}, to{peak() / slope, peak()};
      const std::string text = ceiling.name + ": " + readable(ceiling.rate);
      if (std::ranges::count(levels_, ceiling.name) == 0) {
        chart_.series.push_back(
            {text,
             {.colour = colour::grey, .dash = dashes[variants++ % dashes.size()], .width = 1},
             {{from, to}}});
        continue;
      }
      const bool is_roof =
          ceiling.name == (kind_ == RooflineKind::cache_aware ? levels_.front() : levels_.back());
      ceilings_.push_back(
          {.pen = {.colour = is_roof ? colour::black : colour::dark, .width = is_roof ? 2.0 : 1.0},
           .paths = {{from, to}}});
      ceiling_names_.push_back({to, from, text});
    }
    chart_.series.insert(chart_.series.begin(), ceilings_.begin(), ceilings_.end());
  }

  const Exhibit& exhibit_;
  RooflineKind kind_;
  std::vector<std::string> notes_, levels_;
  Chart chart_;
  std::vector<Series> ceilings_;
  std::vector<CeilingName> ceiling_names_;
  std::vector<std::pair<Point, std::string>> point_names_;
  FlopsPerSecond in_core_;
  bool any_measured_ = false;
};

}  // namespace

std::optional<RooflineKind> roofline_named(std::string_view name) {
  const auto* const found = std::ranges::find(roofline_kinds, name);
  if (found == roofline_kinds.end()) return {};
  return static_cast<RooflineKind>(found - roofline_kinds.begin());
}

Chart roofline_chart(const Exhibit& exhibit, RooflineKind kind) {
  std::vector<std::string> notes;
  std::vector<Track> tracks;
  for (const std::size_t i : shown_kernels(exhibit.explanation.prediction, most_series, notes)) {
    const auto measured = exhibit.measured_flops.empty() ? std::nullopt : exhibit.measured_flops[i];
    tracks.push_back({exhibit.explanation.prediction.kernels[i].name, {{exhibit.rates[i], measured}}});
  }
  return RooflineDrawing(exhibit, kind, std::move(notes)).draw(tracks);
}

Chart roofline_chart(const Sweep& sweep, RooflineKind kind) {
  const SweepAxis& axis = sweep.axes.front();
  if (sweep.axes.size() > 1 || axis.kind != SweepAxis::Kind::size) {
    throw InputError(
        "a roofline has one machine's and one team's ceilings; give it a single range, of a size");
  }
  std::vector<std::string> notes;
  if (kind == RooflineKind::classic) {
    notes.emplace_back(
        "At sizes that take no bytes from memory, those from the farthest cache in use count; a line breaks "
        "where that changes.");
  }
  std::vector<Track> tracks;
  for (const std::size_t i : shown_kernels(sweep, most_series, notes)) {
    Track& track = tracks.emplace_back(Track{sweep.first.explanation.prediction.kernels[i].name});
    for (const SweepPoint& point : sweep.points) {
      track.samples.push_back({point.kernels[i].rates, point.kernels[i].measured_flops});
    }
    track.first_size = shortened(axis.name) + " = " + axis.text(axis.values.front());
    track.last_size = shortened(axis.name) + " = " + axis.text(axis.values.back());
  }
  return RooflineDrawing(sweep.first, kind, std::move(notes)).draw(tracks);
}

}  // namespace cyclecast::plot
