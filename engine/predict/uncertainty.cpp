#include "engine/predict/uncertainty.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace cyclecast {

Uncertainty::Swing& Uncertainty::swing_of(Doubt doubt) {
  const auto place = std::ranges::lower_bound(swings_, doubt, {}, &std::pair<Doubt, Swing>::first);
  return (place != swings_.end() && place->first == doubt ? place : swings_.insert(place, {doubt, {}}))
      ->second;
}

void Uncertainty::add(Doubt doubt, Ends<Seconds> times) {
  if (times.low >= time_ && times.high <= time_) return;
  Swing& swing = swing_of(doubt);
  swing.down += std::max(Seconds{}, time_ - times.low);
  swing.up += std::max(Seconds{}, times.high - time_);
}

void Uncertainty::add(Doubt doubt, double below, double above) {
  add(doubt, {time_ * std::exp(-below), time_ * std::exp(above)});
}

void Uncertainty::include(const Uncertainty& other, double weight) {
  time_ += other.time_ * weight;
  for (const auto& [doubt, more] : other.swings_) {
    Swing& swing = swing_of(doubt);
    swing.down += more.down * weight;
    swing.up += more.up * weight;
  }
}

Ends<double> Uncertainty::logarithms(const Swing& swing) const {
  constexpr double nearly_all = 0.99;  // A loop that runs takes some time.
  if (time_.value <= 0) return {};
  return {std::log1p(-std::min(nearly_all, swing.down / time_)), std::log1p(swing.up / time_)};
}

Ends<Seconds> Uncertainty::range() const {
  double below = 0, above = 0;
  for (const auto& [doubt, swing] : swings_) {
    const auto [low, high] = logarithms(swing);
    below += low * low;
    above += high * high;
  }
  return {time_ * std::exp(-std::sqrt(below)), time_ * std::exp(std::sqrt(above))};
}

Doubt Uncertainty::main_doubt() const {
  constexpr double telling_width =
      0.08;  // A judgement: removing less would hardly show beside the model's error.
  std::map<Doubt, double> squares;
  for (const auto& [doubt, swing] : swings_) {
    const auto [low, high] = logarithms(swing);
    squares[{doubt.cause, doubt.detail}] += (high - low) * (high - low);
  }
  const auto rank = [](const auto& entry) {
    return std::pair(entry.first.cause != Cause::model && entry.second > telling_width * telling_width,
                     entry.second);
  };
  return squares.empty() ? Doubt{} : std::ranges::max_element(squares, {}, rank)->first;
}

Ends<double> Uncertainty::ratio_to(const Uncertainty& other) const {
  // Even where the causes cancel, the model may misjudge the size of an effect by this share, up to a limit.
  constexpr double of_effect = 0.25, limit = 0.14;
  std::map<Doubt, Ends<double>> shifts;
  for (const auto& [doubt, swing] : swings_) shifts[doubt] = logarithms(swing);
  for (const auto& [doubt, swing] : other.swings_) {
    const auto [low, high] = other.logarithms(swing);
    shifts[doubt].low -= low;
    shifts[doubt].high -= high;
  }
  const double ratio = time_ / other.time_;
  double below = std::pow(std::min(limit, of_effect * std::abs(std::log(ratio))), 2), above = below;
  for (const auto& [doubt, shift] : shifts) {
    below += std::pow(std::min({0.0, shift.low, shift.high}), 2);
    above += std::pow(std::max({0.0, shift.low, shift.high}), 2);
  }
  return {ratio * std::exp(-std::sqrt(below)), ratio * std::exp(std::sqrt(above))};
}

}  // namespace cyclecast
