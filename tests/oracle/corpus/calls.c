// sizes: n=29 m=12 | n=310 m=70

// kernel: smooth_step(n, f64(n))
static double ease(double x) { return x * x * (3 - 2 * x); }
void smooth_step(int n, double *x) {
  for (int i = 0; i < n; i++)
    x[i] = ease(x[i]);
}

// kernel: call_each(n, f64(n), f64(n))
__attribute__((noinline)) static double potential(double r) {
  double r6 = 1 / (r * r * r * r * r * r);
  return 4 * r6 * (r6 - 1);
}
void call_each(int n, double *e, const double *r) {
  for (int i = 0; i < n; i++)
    e[i] = potential(r[i]);
}

// kernel: rows_by_callee(m, n, f64(m * n), f64(n), f64(m))
__attribute__((noinline)) void add_scaled(int length, double factor, const double *x, double *y) {
  for (int i = 0; i < length; i++)
    y[i] += factor * x[i];
}
void rows_by_callee(int m, int n, double *a, const double *x, const double *factors) {
  for (int j = 0; j < m; j++)
    add_scaled(n, factors[j], x, a + j * n);
}

// kernel: triangle_by_callee(n, f32(n * n), f32(n), f32(n))
__attribute__((noinline)) static float inner(int length, const float *x, const float *y) {
  float sum = 0;
  for (int i = 0; i < length; i++)
    sum += x[i] * y[i];
  return sum;
}
void triangle_by_callee(int n, const float *a, const float *x, float *y) {
  for (int i = 0; i < n; i++)
    y[i] = inner(i + 1, a + i * n, x);
}

// kernel: gradient_steps(m, n, f64(n), f64(n), f64(n), f64(n))
static double dot(int n, const double *x, const double *y) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}
static void combine(int n, double *w, double a, const double *x, double b, const double *y) {
  for (int i = 0; i < n; i++)
    w[i] = a * x[i] + b * y[i];
}
void gradient_steps(int m, int n, double *x, double *r, double *p, double *q) {
  for (int step = 0; step < m; step++) {
    double alpha = dot(n, r, r) / dot(n, p, q);
    combine(n, x, 1, x, alpha, p);
    combine(n, r, 1, r, -alpha, q);
    combine(n, p, 0.5, p, 1, r);
  }
}

// kernel: two_lengths(m, n, f32(m), f32(n))
__attribute__((noinline)) static void halve(int length, float *x) {
  for (int i = 0; i < length; i++)
    x[i] *= 0.5f;
}
void two_lengths(int m, int n, float *a, float *b) {
  halve(m, a);
  halve(n, b);
  halve(n / 2, b);
}

// kernel: copy_rows(m, n, f64(m * n), f64(m * (n + 2)))
#include <string.h>
void copy_rows(int m, int n, double *packed, const double *padded) {
  for (int j = 0; j < m; j++)
    memcpy(packed + j * n, padded + j * (n + 2) + 1, n * sizeof(double));
}

// kernel: scratch_row(m, n, f64(m * n))
void scratch_row(int m, int n, double *a) {
  double flux[n];
  for (int j = 0; j < m; j++) {
    for (int i = 1; i < n; i++)
      flux[i] = a[j * n + i] - a[j * n + i - 1];
    for (int i = 1; i < n - 1; i++)
      a[j * n + i] += 0.1 * (flux[i + 1] - flux[i]);
  }
}

// kernel: by_function_pointer(n, f64(n))
static double square(double x) { return x * x; }
static void map(int n, double *x, double (*f)(double)) {
  for (int i = 0; i < n; i++)
    x[i] = f(x[i]);
}
void by_function_pointer(int n, double *x) { map(n, x, square); }
