// sizes: n=37 | n=4099

// kernel: add_vectors(vector("a", f64(n)), vector("b", f64(n)))
#include <vector>
void add_vectors(std::vector<double>& a, const std::vector<double>& b) {
  for (std::size_t i = 0; i < a.size(); ++i)
    a[i] += b[i];
}

// kernel: range_for(vector("values", f32(n)), single(3))
#include <vector>
void range_for(std::vector<float>& values, float gain) {
  for (auto& value : values)
    value *= gain;
}

// kernel: iterators(vector("v", i32(n)))
#include <vector>
long iterators(const std::vector<int>& v) {
  long sum = 0;
  for (auto it = v.begin(); it != v.end(); ++it)
    sum += *it * *it;
  return sum;
}

// kernel: transform_two(vector("x", f64(n)), vector("y", f64(n)), 0.5)
#include <algorithm>
#include <vector>
void transform_two(const std::vector<double>& x, std::vector<double>& y, double a) {
  std::transform(x.begin(), x.end(), y.begin(), y.begin(), [a](double u, double v) { return a * u + v; });
}

// kernel: accumulate_all(vector("x", f64(n)))
#include <numeric>
#include <vector>
double accumulate_all(const std::vector<double>& x) { return std::accumulate(x.begin(), x.end(), 0.0); }

// kernel: inner(n, f32(n), f32(n))
#include <numeric>
float inner(int n, const float* x, const float* y) { return std::inner_product(x, x + n, y, 0.0f); }

// kernel: reduce_all(n, f64(n))
// flags: -std=c++17
#include <numeric>
double reduce_all(long n, const double* x) { return std::reduce(x, x + n); }

// kernel: fill_and_number(n, f64(n), i32(n))
#include <algorithm>
#include <numeric>
void fill_and_number(int n, double* weights, int* order) {
  std::fill_n(weights, n, 1.0);
  std::iota(order, order + n, 0);
}

// kernel: copy_vector(vector("from", f64(n)), vector("to", f64(n)))
#include <algorithm>
#include <vector>
void copy_vector(const std::vector<double>& from, std::vector<double>& to) {
  std::copy(from.begin(), from.end(), to.begin());
}

// kernel: scan(n, f64(n), f64(n))
#include <numeric>
void scan(int n, const double* x, double* sums) { std::partial_sum(x, x + n, sums); }

// kernel: differences(n, i32(n), i32(n))
#include <numeric>
void differences(int n, const int* x, int* d) { std::adjacent_difference(x, x + n, d); }

// kernel: reverse_vector(vector("v", i32(n)))
#include <algorithm>
#include <vector>
void reverse_vector(std::vector<int>& v) { std::reverse(v.begin(), v.end()); }

// kernel: count_matches(n, signs(i32, n, 0.5))
#include <algorithm>
long count_matches(int n, const int* a) { return std::count_if(a, a + n, [](int x) { return x > 0; }); }

// kernel: largest_change(n, f64(n), f64(n))
#include <algorithm>
#include <cmath>
double largest_change(int n, const double* now, const double* before) {
  double change = 0;
  for (int i = 0; i < n; ++i)
    change = std::max(change, std::abs(now[i] - before[i]));
  return change;
}

// kernel: nested_vectors(vectors("a", f64, m, n), vector("x", f64(n)), vector("y", f64(m)))
// sizes: m=14 n=26 | m=80 n=210
#include <vector>
void nested_vectors(const std::vector<std::vector<double>>& a, const std::vector<double>& x, std::vector<double>& y) {
  for (std::size_t i = 0; i < a.size(); ++i)
    for (std::size_t j = 0; j < a[i].size(); ++j)
      y[i] += a[i][j] * x[j];
}

// kernel: checked_access(n, vector("v", f64(n)))
#include <vector>
void checked_access(int n, std::vector<double>& v) {
  for (int i = 0; i < n; ++i)
    v.at(i) += 1;
}

// kernel: complex_axpy(n, f64(2), f64(2 * n), f64(2 * n))
#include <complex>
void complex_axpy(int n, const std::complex<double>& a, const std::complex<double>* x, std::complex<double>* y) {
  for (int i = 0; i < n; ++i)
    y[i] += a * x[i];
}

// kernel: span_scale(f32(n), n)
// flags: -std=c++20
#include <span>
static void negate(std::span<float> values) {
  for (float& value : values)
    value = -value;
}
void span_scale(float* data, std::size_t n) { negate({data, n}); }

// kernel: small_arrays(vector("points", f64(3 * n), 3), f64(3))
#include <array>
#include <vector>
void small_arrays(std::vector<std::array<double, 3>>& points, const std::array<double, 3>& shift) {
  for (auto& point : points)
    for (std::size_t d = 0; d < point.size(); ++d)
      point[d] += shift[d];
}
