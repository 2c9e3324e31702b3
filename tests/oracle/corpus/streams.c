// sizes: n=37 | n=5003
#include <stddef.h>

// kernel: triad(n, f64(n), f64(n), f64(n), 0.5)
void triad(int n, double *a, const double *b, const double *c, double s) {
  for (int i = 0; i < n; i++)
    a[i] = b[i] + s * c[i];
}

// kernel: saxpy(n, single(2), f32(n), f32(n))
void saxpy(size_t n, float alpha, const float *restrict x, float *restrict y) {
  for (size_t i = 0; i < n; ++i)
    y[i] += alpha * x[i];
}

// kernel: scale_in_place(n, f64(n), 1.5)
void scale_in_place(unsigned n, double *x, double factor) {
  for (unsigned i = 0; i != n; ++i)
    x[i] *= factor;
}

// kernel: widen(n, f32(n), f64(n))
void widen(long n, const float *in, double *out) {
  for (long i = 0; i < n; i++)
    out[i] = in[i];
}

// kernel: copy(n, f64(n), f64(n))
void copy(int n, double *restrict to, const double *restrict from) {
  for (int i = 0; i < n; i++)
    to[i] = from[i];
}

// kernel: clear(n, f32(n))
void clear(int n, float *x) {
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

// kernel: linspace(n, 0.0, 1.0, f64(n))
void linspace(int n, double from, double to, double *x) {
  const double h = (to - from) / (n - 1);
  for (int i = 0; i < n; i++)
    x[i] = from + i * h;
}

// kernel: count_down(n, f64(n), f64(n))
void count_down(int n, double *a, const double *b) {
  for (int i = n - 1; i >= 0; i--)
    a[i] = 2 * b[i] + 1;
}

// kernel: walk_pointers(f32(n), f32(n), n)
void walk_pointers(float *out, const float *in, size_t n) {
  const float *end = in + n;
  while (in < end)
    *out++ += *in++;
}

// kernel: while_decrement(n, f64(n), f64(n))
void while_decrement(int n, double *y, const double *x) {
  while (n--)
    *y++ -= *x++;
}

// kernel: reverse(n, f64(n))
void reverse(int n, double *a) {
  for (int i = 0, j = n - 1; i < j; i++, j--) {
    double t = a[i];
    a[i] = a[j];
    a[j] = t;
  }
}

// kernel: rotate_plane(n, f64(n), f64(n), 0.6, 0.8)
void rotate_plane(int n, double *x, double *y, double c, double s) {
  for (int i = 0; i < n; i++) {
    double t = c * x[i] + s * y[i];
    y[i] = c * y[i] - s * x[i];
    x[i] = t;
  }
}

// kernel: unrolled_by_hand(n, 0.5, f64(n), f64(n))
void unrolled_by_hand(int n, double a, const double *x, double *y) {
  int rest = n % 4;
  for (int i = 0; i < rest; i++)
    y[i] += a * x[i];
  for (int i = rest; i < n; i += 4) {
    y[i] += a * x[i];
    y[i + 1] += a * x[i + 1];
    y[i + 2] += a * x[i + 2];
    y[i + 3] += a * x[i + 3];
  }
}

// kernel: subrange(lo, hi, f64(hi + 1), f64(hi + 1))
// sizes: lo=3 hi=33 | lo=101 hi=4100
void subrange(int lo, int hi, double *a, const double *b) {
  for (int i = lo; i <= hi; i++)
    a[i] /= b[i];
}

// kernel: many_streams(n, f64(n), f64(n), f64(n), f64(n), f64(n), f64(n), f64(n), 0.1)
void many_streams(int n, double *x, double *y, double *u, double *v, const double *fx, const double *fy,
                  const double *mass, double dt) {
  for (int i = 0; i < n; i++) {
    u[i] += dt * fx[i] / mass[i];
    v[i] += dt * fy[i] / mass[i];
    x[i] += dt * u[i];
    y[i] += dt * v[i];
  }
}

// kernel: magnitudes(n, f64(n), f64(n), f64(n))
#include <math.h>
void magnitudes(int n, double *r, const double *x, const double *y) {
  for (int i = 0; i < n; i++)
    r[i] = sqrt(x[i] * x[i] + y[i] * y[i]);
}
