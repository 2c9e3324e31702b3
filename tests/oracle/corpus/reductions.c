// sizes: n=36 | n=5004

// kernel: dot(n, f64(n), f64(n))
double dot(int n, const double *x, const double *y) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}

// kernel: fast_norm(n, f32(n))
// flags: -ffast-math
#include <math.h>
float fast_norm(int n, const float *x) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * x[i];
  return sqrtf(sum);
}

// kernel: simd_sum(n, f64(n))
// flags: -fopenmp-simd
double simd_sum(long n, const double *x) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (long i = 0; i < n; i++)
    sum += x[i];
  return sum;
}

// kernel: integer_total(n, i32(n))
long integer_total(int n, const int *a) {
  long total = 0;
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}

// kernel: moments(n, f64(n), f64(1), f64(1))
void moments(int n, const double *x, double *mean, double *variance) {
  *mean = *variance = 0;
  for (int i = 0; i < n; i++)
    *mean += x[i];
  *mean /= n;
  for (int i = 0; i < n; i++)
    *variance += (x[i] - *mean) * (x[i] - *mean);
}

// kernel: kahan(n, f32(n))
float kahan(int n, const float *x) {
  float sum = 0, lost = 0;
  for (int i = 0; i < n; i++) {
    float y = x[i] - lost, t = sum + y;
    lost = (t - sum) - y;
    sum = t;
  }
  return sum;
}

// kernel: prefix_sum(n, i64(n))
void prefix_sum(long n, long *a) {
  for (long i = 1; i < n; i++)
    a[i] += a[i - 1];
}

// kernel: thomas(n, f64(n), f64(n), f64(n), f64(n))
void thomas(int n, const double *lower, double *diagonal, const double *upper, double *x) {
  for (int i = 1; i < n; i++) {
    double w = lower[i] / diagonal[i - 1];
    diagonal[i] -= w * upper[i - 1];
    x[i] -= w * x[i - 1];
  }
  x[n - 1] /= diagonal[n - 1];
  for (int i = n - 2; i >= 0; i--)
    x[i] = (x[i] - upper[i] * x[i + 1]) / diagonal[i];
}

// kernel: echo(n, delay, f32(n))
// sizes: n=38 delay=2 | n=4000 delay=100
void echo(int n, int delay, float *x) {
  for (int i = delay; i < n; i++)
    x[i] += 0.5f * x[i - delay];
}

// kernel: shift_left(n, f64(n))
void shift_left(int n, double *a) {
  for (int i = 0; i < n - 1; i++)
    a[i] = a[i + 1];
}

// kernel: midpoint_pi(n)
double midpoint_pi(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) {
    double x = (i + 0.5) / n;
    sum += 4 / (1 + x * x);
  }
  return sum / n;
}
