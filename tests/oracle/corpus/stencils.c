// sizes: n=34 m=19 | n=203 m=110

// kernel: jacobi(m, n, f64(m * n), f64(m * n))
void jacobi(int m, int n, double b[m][n], const double a[m][n]) {
  for (int j = 1; j < m - 1; j++)
    for (int i = 1; i < n - 1; i++)
      b[j][i] = 0.25 * (a[j][i - 1] + a[j][i + 1] + a[j - 1][i] + a[j + 1][i]);
}

// kernel: box_blur(m, n, f32(m * n), f32(m * n))
void box_blur(int m, int n, float *restrict out, const float *restrict in) {
  for (int y = 1; y < m - 1; y++)
    for (int x = 1; x < n - 1; x++) {
      float sum = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          sum += in[(y + dy) * n + x + dx];
      out[y * n + x] = sum / 9;
    }
}

// kernel: gauss_seidel(m, n, rows(f64, m, n), rows(f64, m, n))
void gauss_seidel(int m, int n, double **u, double **f) {
  for (int j = 1; j < m - 1; j++)
    for (int i = 1; i < n - 1; i++)
      u[j][i] = 0.25 * (u[j][i - 1] + u[j][i + 1] + u[j - 1][i] + u[j + 1][i] - f[j][i]);
}

// kernel: laplace_rows(m, n, rows(f32, m, n), rows(f32, m, n))
void laplace_rows(int m, int n, float **out, float **u) {
  for (int j = 1; j < m - 1; j++)
    for (int i = 1; i < n - 1; i++)
      out[j][i] = u[j][i - 1] + u[j][i + 1] + u[j - 1][i] + u[j + 1][i] - 4 * u[j][i];
}

// kernel: red_black(m, n, f64(m * n))
void red_black(int m, int n, double *u) {
  for (int colour = 0; colour < 2; colour++)
    for (int j = 1; j < m - 1; j++)
      for (int i = 1 + (j + colour) % 2; i < n - 1; i += 2)
        u[j * n + i] = 0.25 * (u[j * n + i - 1] + u[j * n + i + 1] + u[(j - 1) * n + i] + u[(j + 1) * n + i]);
}

// kernel: heat(p, m, n, f64(p * m * n), f64(p * m * n), 0.1)
// sizes: n=18 m=11 p=7 | n=99 m=24 p=12
#define AT(k, j, i) (((k) * m + (j)) * n + (i))
void heat(long p, long m, long n, double *restrict next, const double *restrict t, double c) {
  for (long k = 1; k < p - 1; k++)
    for (long j = 1; j < m - 1; j++)
      for (long i = 1; i < n - 1; i++)
        next[AT(k, j, i)] = (1 - 6 * c) * t[AT(k, j, i)] +
                            c * (t[AT(k, j, i - 1)] + t[AT(k, j, i + 1)] + t[AT(k, j - 1, i)] +
                                 t[AT(k, j + 1, i)] + t[AT(k - 1, j, i)] + t[AT(k + 1, j, i)]);
}

// kernel: wave(p, m, n, f32(p * m * n), f32(p * m * n), f32(5))
// sizes: n=30 m=13 p=11 | n=140 m=22 p=16
void wave(int p, int m, int n, float u[p][m][n], const float v[p][m][n], const float *c) {
  for (int k = 4; k < p - 4; k++)
    for (int j = 4; j < m - 4; j++)
      for (int i = 4; i < n - 4; i++) {
        float lap = c[0] * v[k][j][i];
        for (int r = 1; r <= 4; r++)
          lap += c[r] * (v[k][j][i + r] + v[k][j][i - r] + v[k][j + r][i] + v[k][j - r][i] +
                         v[k + r][j][i] + v[k - r][j][i]);
        u[k][j][i] = 2 * v[k][j][i] - u[k][j][i] + lap;
      }
}

// kernel: swap_buffers(steps, n, f64(n), f64(n))
// sizes: steps=9 n=38 | steps=20 n=1500
void swap_buffers(int steps, int n, double *now, double *next) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      next[i] = now[i] + 0.1 * (now[i - 1] - 2 * now[i] + now[i + 1]);
    double *old = now;
    now = next;
    next = old;
  }
}

// kernel: periodic(n, f64(n), f64(n))
// sizes: n=39 | n=4000
void periodic(int n, double *restrict d, const double *restrict u) {
  for (int i = 0; i < n; i++)
    d[i] = u[(i + 1) % n] - u[(i + n - 1) % n];
}

// kernel: clamped(m, n, f32(m * n), f32(m * n))
void clamped(int m, int n, float *out, const float *in) {
  for (int y = 0; y < m; y++)
    for (int x = 0; x < n; x++) {
      int left = x > 0 ? x - 1 : 0, right = x < n - 1 ? x + 1 : n - 1;
      out[y * n + x] = in[y * n + right] - in[y * n + left];
    }
}

// kernel: with_boundary(m, n, f64(m * n), f64(m * n))
void with_boundary(int m, int n, double *b, const double *a) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      if (i == 0 || j == 0 || i == n - 1 || j == m - 1)
        b[j * n + i] = 0;
      else
        b[j * n + i] = a[j * n + i - 1] + a[j * n + i + 1] - a[(j - 1) * n + i] * a[(j + 1) * n + i];
    }
}

// kernel: fir(n, taps, f32(n), f32(n + taps), f32(taps))
// sizes: n=36 taps=5 | n=700 taps=31
void fir(int n, int taps, float *y, const float *x, const float *h) {
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    for (int k = 0; k < taps; k++)
      y[i] += h[k] * x[i + k];
  }
}

// kernel: fill_halo(m, n, f64((m + 2) * (n + 2)))
void fill_halo(int m, int n, double u[m + 2][n + 2]) {
  for (int j = 1; j <= m; j++) {
    u[j][0] = u[j][n];
    u[j][n + 1] = u[j][1];
  }
  for (int i = 0; i < n + 2; i++) {
    u[0][i] = u[m][i];
    u[m + 1][i] = u[1][i];
  }
}

// kernel: global_grid()
// sizes: n=0
#define N 100
double field[N][N], smooth[N][N];
void global_grid(void) {
  for (int j = 1; j < N - 1; j++)
    for (int i = 1; i < N - 1; i++)
      smooth[j][i] = 0.5 * field[j][i] + 0.25 * (field[j][i - 1] + field[j][i + 1]);
}
