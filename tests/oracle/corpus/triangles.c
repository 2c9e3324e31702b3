// sizes: n=31 | n=180

// kernel: back_substitute(n, dominant(f64, n), f64(n))
void back_substitute(int n, const double *u, double *x) {
  for (int i = n - 1; i >= 0; i--) {
    double sum = x[i];
    for (int j = i + 1; j < n; j++)
      sum -= u[i * n + j] * x[j];
    x[i] = sum / u[i * n + i];
  }
}

// kernel: eliminate(n, dominant(f64, n))
// sizes: n=24 | n=90
void eliminate(int n, double a[n][n]) {
  for (int k = 0; k < n - 1; k++)
    for (int i = k + 1; i < n; i++) {
      double factor = a[i][k] / a[k][k];
      for (int j = k; j < n; j++)
        a[i][j] -= factor * a[k][j];
    }
}

// kernel: symmetrise(n, f32(n * n))
void symmetrise(int n, float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      a[i * n + j] = a[j * n + i] = 0.5f * (a[i * n + j] + a[j * n + i]);
}

// kernel: packed_update(n, f64(n * (n + 1) // 2), f64(n))
void packed_update(int n, double *restrict packed, const double *restrict x) {
  long k = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      packed[k++] += x[i] * x[j];
}

// kernel: pair_forces(n, f64(n), f64(n))
void pair_forces(int n, const double *x, double *f) {
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++) {
      double d = x[i] - x[j], force = d / (d * d + 0.01);
      f[i] += force;
      f[j] -= force;
    }
}

// kernel: banded(n, width, f64(n * (2 * width + 1)), f64(n), f64(n))
// sizes: n=30 width=2 | n=600 width=20
void banded(int n, int width, const double *band, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    int first = i - width < 0 ? 0 : i - width, last = i + width >= n ? n - 1 : i + width;
    double sum = 0;
    for (int j = first; j <= last; j++)
      sum += band[i * (2 * width + 1) + j - i + width] * x[j];
    y[i] = sum;
  }
}

// kernel: upper_by_test(n, f64(n * n), f64(n * n))
void upper_by_test(int n, double *u, const double *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (j >= i)
        u[i * n + j] = 2 * a[i * n + j];
}

// kernel: autocorrelate(n, f32(n), f32(n))
void autocorrelate(int n, float *r, const float *x) {
  for (int lag = 0; lag < n; lag++) {
    float sum = 0;
    for (int i = lag; i < n; i++)
      sum += x[i] * x[i - lag];
    r[lag] = sum;
  }
}

// kernel: pascal(n, i32(n + 1))
void pascal(int n, unsigned *row) {
  for (int i = 1; i <= n; i++)
    for (int j = i; j > 0; j--)
      row[j] += row[j - 1];
}
