// sizes: n=35 step=3 | n=3001 step=1

// kernel: strided_axpy(n, 0.5, f64(n * step), step, f64(n), incy)
// sizes: n=35 step=3 incy=1 | n=3001 step=1 incy=1
void strided_axpy(int n, double a, const double *x, int step, double *y, int incy) {
  int ix = 0, iy = 0;
  for (int i = 0; i < n; i++) {
    y[iy] += a * x[ix];
    ix += step;
    iy += incy;
  }
}

// kernel: decimate(n, step, f32(n), f32(n * step))
// sizes: n=39 step=1 | n=2500 step=4
void decimate(long n, long step, float *restrict out, const float *restrict in) {
  for (long i = 0; i < n; i++)
    out[i] = 0.5f * in[i * step];
}

// kernel: spread(n, step, f64(n * step), f64(n))
void spread(int n, int step, double *out, const double *in) {
  for (int i = 0; i < n; i++)
    out[i * step] = in[i] + 1;
}

// kernel: every_nth(n, step, f64(n))
// sizes: n=38 step=2 | n=9000 step=7
void every_nth(int n, int step, double *a) {
  for (int i = 0; i < n; i += step)
    a[i] = -a[i];
}

// kernel: deinterleave(n, f32(2 * n), f32(n), f32(n))
void deinterleave(int n, const float *stereo, float *left, float *right) {
  for (int i = 0; i < n; i++) {
    left[i] = stereo[2 * i];
    right[i] = stereo[2 * i + 1];
  }
}

// kernel: restrict_grid(n, f64(n), f64(2 * n + 1))
void restrict_grid(int n, double *restrict coarse, const double *restrict fine) {
  for (int i = 1; i < n; i++)
    coarse[i] = 0.25 * fine[2 * i - 1] + 0.5 * fine[2 * i] + 0.25 * fine[2 * i + 1];
}

// kernel: column_sums(m, n, f64(m * n), f64(n))
// sizes: m=21 n=30 | m=130 n=171
void column_sums(int m, int n, const double *a, double *sums) {
  for (int j = 0; j < n; j++) {
    double sum = 0;
    for (int i = 0; i < m; i++)
      sum += a[i * n + j];
    sums[j] = sum;
  }
}

// kernel: shift_diagonal(n, f64(n * n), 0.1)
// sizes: n=33 | n=301
void shift_diagonal(int n, double a[n][n], double shift) {
  for (int i = 0; i < n; i++)
    a[i][i] += shift;
}

// kernel: add_submatrix(m, n, f32(m * lda), lda, f32(m * ldb), ldb)
// sizes: m=17 n=29 lda=32 ldb=40 | m=90 n=250 lda=256 ldb=300
void add_submatrix(int m, int n, float *a, int lda, const float *b, int ldb) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      a[i * lda + j] += b[i * ldb + j];
}

// kernel: butterflies(n, f32(n))
// sizes: n=32 | n=2048
void butterflies(int n, float *a) {
  for (int half = 1; half < n; half *= 2)
    for (int i = 0; i < n; i += 2 * half)
      for (int j = i; j < i + half; j++) {
        float x = a[j], y = a[j + half];
        a[j] = x + y;
        a[j + half] = x - y;
      }
}
