// sizes: n=22 m=15 | n=150 m=101

// kernel: matvec(m, n, f64(m * n), f64(n), f64(m))
void matvec(int m, int n, const double *a, const double *x, double *y) {
  for (int i = 0; i < m; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
}

// kernel: matmul_ikj(n, f64(n * n), f64(n * n), f64(n * n))
// sizes: n=19 | n=70
void matmul_ikj(int n, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// kernel: matmul_ijk(n, f32(n * n), f32(n * n), f32(n * n))
// sizes: n=13 | n=50
void matmul_ijk(int n, float c[restrict n][n], const float a[restrict n][n], const float b[restrict n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] = 0;
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
    }
}

// kernel: matmul_tiled(n, f64(n * n), f64(n * n), f64(n * n))
// sizes: n=27 | n=75
#define TILE 16
#define MIN(a, b) ((a) < (b) ? (a) : (b))
void matmul_tiled(int n, double *restrict c, const double *restrict a, const double *restrict b) {
  for (int ii = 0; ii < n; ii += TILE)
    for (int kk = 0; kk < n; kk += TILE)
      for (int jj = 0; jj < n; jj += TILE)
        for (int i = ii; i < MIN(ii + TILE, n); i++)
          for (int k = kk; k < MIN(kk + TILE, n); k++)
            for (int j = jj; j < MIN(jj + TILE, n); j++)
              c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// kernel: transpose(m, n, f64(m * n), f64(m * n))
void transpose(int m, int n, double *t, const double *a) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      t[j * m + i] = a[i * n + j];
}

// kernel: transpose_blocks(n, block, f32(n * n), f32(n * n))
// sizes: n=30 block=8 | n=170 block=32
void transpose_blocks(int n, int block, float *restrict t, const float *restrict a) {
  for (int ii = 0; ii < n; ii += block)
    for (int jj = 0; jj < n; jj += block)
      for (int i = ii; i < ii + block && i < n; i++)
        for (int j = jj; j < jj + block && j < n; j++)
          t[j * n + i] = a[i * n + j];
}

// kernel: rank_one(m, n, rows(f64, m, n), f64(m), f64(n))
void rank_one(int m, int n, double **a, const double *x, const double *y) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      a[i][j] += x[i] * y[j];
}

// kernel: normalise_rows(m, n, f32(m * n))
void normalise_rows(int m, int n, float *a) {
  for (int i = 0; i < m; i++) {
    float *row = a + (long)i * n, sum = 0;
    for (int j = 0; j < n; j++)
      sum += row[j];
    for (int j = 0; j < n; j++)
      row[j] /= sum;
  }
}

// kernel: batched_3x3(n, f64(9 * n), f64(3 * n), f64(3 * n))
// sizes: n=25 | n=1001
void batched_3x3(int n, const double (*a)[3][3], const double (*x)[3], double (*y)[3]) {
  for (int e = 0; e < n; e++)
    for (int i = 0; i < 3; i++) {
      double sum = 0;
      for (int j = 0; j < 3; j++)
        sum += a[e][i][j] * x[e][j];
      y[e][i] = sum;
    }
}

// kernel: horner(n, f64(n), f64(n), f64(8))
// sizes: n=37 | n=3000
void horner(int n, double *restrict y, const double *restrict x, const double *restrict c) {
  for (int i = 0; i < n; i++) {
    double p = c[7];
    for (int k = 6; k >= 0; k--)
      p = p * x[i] + c[k];
    y[i] = p;
  }
}

// kernel: distances(m, n, dim, f32(m * dim), f32(n * dim), f32(m * n))
// sizes: m=12 n=9 dim=3 | m=60 n=20 dim=50
void distances(int m, int n, int dim, const float *points, const float *centres, float *d) {
  for (int i = 0; i < m; i++)
    for (int c = 0; c < n; c++) {
      float sum = 0;
      for (int k = 0; k < dim; k++) {
        float delta = points[i * dim + k] - centres[c * dim + k];
        sum += delta * delta;
      }
      d[i * n + c] = sum;
    }
}
