// A recorded figure as a polynomial in the user's labels.
//
// Three runs lie on some parabola whatever they show, so a polynomial is exact only if it is much shorter to
// write down than the figures are: 1331, 4096 and 9261 at 10, 15 and 20 give (n + 1)^3, and not the parabola.
// Failing that, the figure gets its leading one or two terms, through the last run.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cyclecast::recording {

constexpr int highest_degree = 4;  // Three dimensions and time.

struct Fit {
  std::string formula;         // A number, or an expression with + - * / ^ and parentheses.
  bool constant = true;        // It is a number.
  std::optional<double> miss;  // Empty if it is exact; else the largest relative miss among the runs.
  int degree = 0;
};

// The degrees that a fit may have if it is not exact.
struct Growth {
  int usual = highest_degree;  // It must miss by clearly less to pass this one.
  int most = highest_degree;
};

class Fitter {
 public:
  // `points` has the labels' values for each run. No two are the same.
  Fitter(std::vector<std::string> labels, std::vector<std::vector<double>> points);

  [[nodiscard]] Fit count(const std::vector<double>& figures, Growth growth) const;
  [[nodiscard]] Fit one_term(const std::vector<double>& figures) const { return approximate(figures, 1, {}); }
  // One term only: with two, noise would pass for steep growth. It is a constant unless the growth is clear.
  [[nodiscard]] Fit noisy(const std::vector<double>& figures) const;

 private:
  // The product of (label + shift)^power.
  struct Monomial {
    std::vector<int> powers;
    int shift = 0;
    std::vector<double> values;  // By run.

    [[nodiscard]] int degree() const;
  };
  struct Form {
    std::vector<Monomial> terms;              // The highest degree last.
    std::vector<std::vector<double>> solver;  // Its rows turn figures into least-squares coefficients.
  };
  struct Polynomial {
    std::vector<std::pair<const Monomial*, double>> terms;
    int denominator = 1;

    [[nodiscard]] double at(std::size_t run) const;
    [[nodiscard]] double bits() const;  // To write it down.
  };

  [[nodiscard]] Monomial monomial(std::vector<int> powers, int shift) const;
  void add_form(std::vector<Monomial> terms);
  void add_subsets(const std::vector<Monomial>& all, std::vector<Monomial> chosen, std::size_t wanted);
  [[nodiscard]] static Polynomial solved(const Form& form, const std::vector<double>& figures);
  [[nodiscard]] static std::optional<Polynomial> rounded(const Polynomial& real,
                                                         const std::vector<double>& figures);
  [[nodiscard]] std::optional<Polynomial> exact(const std::vector<double>& figures) const;
  [[nodiscard]] Fit approximate(const std::vector<double>& figures, std::size_t most_terms,
                                Growth growth) const;
  [[nodiscard]] Fit written(const Polynomial& polynomial) const;

  std::vector<std::string> labels_;
  std::vector<std::vector<double>> points_;
  std::vector<Form> forms_;       // Those with fewer terms first.
  std::optional<Monomial> cube_;  // With one label and three runs, whose coefficient is searched for.
};

// Six significant digits or all whole ones, and no exponent.
[[nodiscard]] std::string decimal(double value);

}  // namespace cyclecast::recording
