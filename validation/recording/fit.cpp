#include "validation/recording/fit.hpp"

#include <fmt/core.h>

#include <Eigen/QR>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace cyclecast::recording {
namespace {

constexpr double most_forms = 3000;
constexpr int widest_halo = 8;

// Judgements. A polynomial with as many terms as there are runs must take at most this share of their bits
// ...
constexpr double most_bits_share = 0.6;
// ... and an inexact one must miss by this much less to earn its second term, or a degree that no exact
// figure has.
constexpr double price_of_a_term = 0.01, price_of_steepness = 0.04;
// Two terms come near any three runs, so what they still miss says more.
constexpr double weight_of_a_second_miss = 5;
// A busy neighbour can slow one run by less than this factor, and then no one term meets the others.
constexpr double least_growth_in_noise = 1.8, most_miss_of_growth = 0.35;

std::vector<std::vector<int>> all_powers(const std::vector<bool>& varies) {
  std::vector<std::vector<int>> all{{}};
  for (const bool label_varies : varies) {
    std::vector<std::vector<int>> longer;
    for (const auto& start : all) {
      const int left = label_varies ? highest_degree - std::reduce(start.begin(), start.end()) : 0;
      for (int power = 0; power <= left; ++power) longer.emplace_back(start).push_back(power);
    }
    all = std::move(longer);
  }
  return all;
}

double bits_of(double value) { return std::log2(1 + std::abs(value)); }

}  // namespace

std::string decimal(double value) {
  constexpr int digits = 6;
  if (value == 0) return "0";
  const int places = std::max(0, digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(value)))));
  std::string text = fmt::format("{:.{}f}", value, places);
  if (places > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

int Fitter::Monomial::degree() const { return std::reduce(powers.begin(), powers.end()); }

double Fitter::Polynomial::at(std::size_t run) const {
  double sum = 0;
  for (const auto& [term, coefficient] : terms) sum += coefficient * term->values[run];
  return sum / denominator;
}

double Fitter::Polynomial::bits() const {
  double sum = 2 * std::log2(denominator);
  for (const auto& [term, coefficient] : terms) {
    if (coefficient != 0) sum += 1 + bits_of(coefficient) + bits_of(term->degree()) + bits_of(term->shift);
  }
  return sum;
}

Fitter::Fitter(std::vector<std::string> labels, std::vector<std::vector<double>> points)
    : labels_(std::move(labels)), points_(std::move(points)) {
  std::vector<bool> varies;
  for (std::size_t i = 0; i < labels_.size(); ++i) {
    varies.push_back(
        std::ranges::any_of(points_, [&](const auto& point) { return point[i] != points_[0][i]; }));
  }
  std::vector<Monomial> plain;
  for (const auto& powers : all_powers(varies)) plain.push_back(monomial(powers, 0));
  std::ranges::stable_sort(plain, {}, &Monomial::degree);

  double subsets = 1;
  for (std::size_t terms = 1; terms <= std::min(points_.size(), plain.size()); ++terms) {
    subsets *= static_cast<double>(plain.size() + 1 - terms) / static_cast<double>(terms);
    if (subsets > most_forms) break;
    add_subsets(plain, {}, terms);
  }
  for (const Monomial& term : plain) {
    for (int shift = -widest_halo; shift <= widest_halo && term.degree() > 1; ++shift) {
      if (shift != 0) add_form({monomial(term.powers, shift)});
    }
    if (term.degree() == 3 && points_.size() == 3 && std::ranges::count(varies, true) == 1) cube_ = term;
  }
}

Fitter::Monomial Fitter::monomial(std::vector<int> powers, int shift) const {
  Monomial term{std::move(powers), shift};
  for (const auto& point : points_) {
    double& value = term.values.emplace_back(1);
    for (std::size_t i = 0; i < point.size(); ++i) value *= std::pow(point[i] + shift, term.powers[i]);
  }
  return term;
}

// Adds each way to bring `chosen` to `wanted` terms from those of `all` that follow its last.
void Fitter::add_subsets(const std::vector<Monomial>& all, std::vector<Monomial> chosen, std::size_t wanted) {
  if (chosen.size() == wanted) return add_form(std::move(chosen));
  auto next =
      chosen.empty() ? all.begin() : std::ranges::find(all, chosen.back().powers, &Monomial::powers) + 1;
  for (chosen.emplace_back(); next != all.end(); ++next) {
    chosen.back() = *next;
    add_subsets(all, chosen, wanted);
  }
}

void Fitter::add_form(std::vector<Monomial> terms) {
  const auto runs = std::ssize(points_), count = std::ssize(terms);
  Eigen::MatrixXd design(runs, count);
  std::vector<double> scales;  // Columns of like size keep the solution accurate.
  for (Eigen::Index term = 0; term < count; ++term) {
    const auto& values = terms[term].values;
    scales.push_back(std::max(1.0, std::abs(std::ranges::max(values, {}, bits_of))));
    for (Eigen::Index run = 0; run < runs; ++run) design(run, term) = values[run] / scales.back();
  }
  const Eigen::ColPivHouseholderQR<Eigen::MatrixXd> factors(design);
  if (factors.rank() < count) return;
  const Eigen::MatrixXd inverse = factors.solve(Eigen::MatrixXd::Identity(runs, runs));
  Form& form = forms_.emplace_back(Form{std::move(terms)});
  for (Eigen::Index term = 0; term < count; ++term) {
    auto& row = form.solver.emplace_back();
    for (Eigen::Index run = 0; run < runs; ++run) row.push_back(inverse(term, run) / scales[term]);
  }
}

Fitter::Polynomial Fitter::solved(const Form& form, const std::vector<double>& figures) {
  Polynomial polynomial;
  for (std::size_t i = 0; i < form.terms.size(); ++i) {
    polynomial.terms.emplace_back(
        &form.terms[i], std::inner_product(figures.begin(), figures.end(), form.solver[i].begin(), 0.0));
  }
  return polynomial;
}

// With whole coefficients over one denominator, if some such polynomial gives the figures.
std::optional<Fitter::Polynomial> Fitter::rounded(const Polynomial& real,
                                                  const std::vector<double>& figures) {
  const auto gives_figures = [&](const Polynomial& polynomial, double tolerance) {
    for (std::size_t run = 0; run < figures.size(); ++run) {
      if (std::abs(polynomial.at(run) - figures[run]) > tolerance * (1 + std::abs(figures[run])))
        return false;
    }
    return true;
  };
  constexpr double error_of_solving = 1e-8, error_of_adding = 1e-13;
  if (!gives_figures(real, error_of_solving)) return std::nullopt;
  for (const int denominator :
       {1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 32, 64, 100, 128, 256, 512, 1000, 1024, 4096}) {
    Polynomial whole{real.terms, denominator};
    for (auto& term : whole.terms) term.second = std::round(term.second * denominator);
    if (gives_figures(whole, error_of_adding)) return whole;
  }
  return std::nullopt;
}

std::optional<Fitter::Polynomial> Fitter::exact(const std::vector<double>& figures) const {
  double most_bits = 0;
  for (const double figure : figures) most_bits += most_bits_share * bits_of(figure);
  std::optional<Polynomial> best;
  const auto consider = [&](const Polynomial& real) {
    const auto whole = rounded(real, figures);
    if (!whole || (real.terms.size() >= figures.size() && whole->bits() > most_bits)) return;
    if (!best || whole->bits() < best->bits()) best = whole;
  };
  for (const Form& form : forms_) consider(solved(form, figures));
  if (!cube_) return best;

  const auto parabola = std::ranges::find_if(forms_, [](const Form& form) { return form.terms.size() == 3; });
  constexpr int most_tries = 128;
  const std::size_t largest = std::ranges::max_element(cube_->values) - cube_->values.begin();
  const double highest = std::ceil(2 * figures[largest] / std::max(1.0, cube_->values[largest]));
  for (int cubes = 1; cubes <= most_tries && cubes <= highest && parabola != forms_.end(); ++cubes) {
    std::vector<double> rest = figures;
    for (std::size_t run = 0; run < rest.size(); ++run) rest[run] -= cubes * cube_->values[run];
    Polynomial cubic = solved(*parabola, rest);
    cubic.terms.emplace_back(&*cube_, cubes);
    consider(cubic);
  }
  return best;
}

Fit Fitter::approximate(const std::vector<double>& figures, std::size_t most_terms, Growth growth) const {
  const std::size_t last = figures.size() - 1;
  const std::size_t largest = std::ranges::max_element(figures) - figures.begin();
  const auto miss_of = [&](const Polynomial& polynomial) {
    double miss = 0;
    for (std::size_t run = 0; run < figures.size(); ++run) {
      const double fitted = polynomial.at(run), scale = std::max(std::abs(fitted), std::abs(figures[run]));
      if (scale > 0) miss = std::max(miss, std::abs(fitted - figures[run]) / scale);
    }
    return miss;
  };
  const auto score = [&](const Polynomial& polynomial) {
    return miss_of(polynomial) * (polynomial.terms.size() > 1 ? weight_of_a_second_miss : 1) +
           price_of_a_term * static_cast<double>(polynomial.terms.size()) +
           (polynomial.terms.back().first->degree() > growth.usual ? price_of_steepness : 0);
  };
  Polynomial best{{{&forms_.front().terms.front(), figures[last]}}};
  for (const Form& form : forms_) {
    if (form.terms.size() > most_terms || form.terms.back().shift != 0 ||
        form.terms.back().degree() > growth.most)
      continue;
    Polynomial polynomial = solved(form, figures);
    // A leading term that explains little of the runs would still decide all that lies beyond them.
    const double share =
        polynomial.terms.back().second * form.terms.back().values[largest] / figures[largest];
    if (!(share >= 0.5 && share <= 2) || polynomial.at(last) <= 0) continue;
    const double correction = figures[last] / polynomial.at(last);
    for (auto& term : polynomial.terms) term.second *= correction;
    if (score(polynomial) < score(best)) best = polynomial;
  }
  Fit fit = written(best);
  fit.miss = miss_of(best);
  return fit;
}

Fit Fitter::written(const Polynomial& polynomial) const {
  Fit fit;
  for (const auto& [term, coefficient] : std::views::reverse(polynomial.terms)) {
    if (coefficient == 0) continue;
    fit.constant &= term->degree() == 0;
    fit.degree = std::max(fit.degree, term->degree());
    fit.formula += fit.formula.empty() ? (coefficient < 0 ? "-" : "") : (coefficient < 0 ? " - " : " + ");
    std::string product =
        std::abs(coefficient) == 1 && term->degree() > 0 ? "" : decimal(std::abs(coefficient));
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      if (term->powers[i] == 0) continue;
      if (!product.empty()) product += "*";
      product += term->shift == 0 ? labels_[i]
                                  : fmt::format("({} {} {})", labels_[i], term->shift < 0 ? '-' : '+',
                                                std::abs(term->shift));
      if (term->powers[i] > 1) product += fmt::format("^{}", term->powers[i]);
    }
    fit.formula += product;
  }
  if (fit.constant) return {decimal(polynomial.at(0))};
  if (polynomial.denominator > 1) fit.formula = fmt::format("({})/{}", fit.formula, polynomial.denominator);
  return fit;
}

Fit Fitter::count(const std::vector<double>& figures, Growth growth) const {
  if (std::ranges::count(figures, figures.front()) == std::ssize(figures)) return {decimal(figures.front())};
  const auto polynomial = exact(figures);
  return polynomial ? written(*polynomial) : approximate(figures, figures.size() > 2 ? 2 : 1, growth);
}

Fit Fitter::noisy(const std::vector<double>& figures) const {
  if (figures.size() == 1) return {decimal(figures.front())};
  const auto [least, most] = std::ranges::minmax(figures);
  const Fit growing = one_term(figures);
  if (most >= least_growth_in_noise * least && growing.miss <= most_miss_of_growth) return growing;
  return {decimal(figures.back()), true, most > 0 ? 1 - (least / most) : 0};
}

}  // namespace cyclecast::recording
