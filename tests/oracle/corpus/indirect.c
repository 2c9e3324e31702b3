// sizes: n=30 | n=1500

// kernel: csr(n, starts(n, mean), indices(n * mean, n), f64(n * mean), f64(n), f64(n))
// sizes: n=38 mean=7 | n=600 mean=45
void csr(int n, const int *start, const int *column, const double *value, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++) // trips: mean
      sum += value[k] * x[column[k]];
    y[i] = sum;
  }
}

// kernel: scale_sparse_rows(n, starts(n, mean), f32(n * mean), f32(n))
// sizes: n=38 mean=12 | n=300 mean=100
void scale_sparse_rows(int n, const int *restrict start, float *restrict value, const float *restrict scale) {
  for (int i = 0; i < n; i++)
    for (int k = start[i]; k < start[i + 1]; k++) // trips: mean
      value[k] *= scale[i];
}

// kernel: ellpack(n, width, indices(n * width, n), f64(n * width), f64(n), f64(n))
// sizes: n=30 width=5 | n=1500 width=9
void ellpack(int n, int width, const int *column, const double *value, const double *x, double *restrict y) {
  for (int k = 0; k < width; k++)
    for (int i = 0; i < n; i++)
      y[i] += value[k * n + i] * x[column[k * n + i]];
}

// kernel: gather(n, f32(n), f32(n), indices(n, n))
void gather(int n, float *restrict out, const float *restrict in, const int *restrict order) {
  for (int i = 0; i < n; i++)
    out[i] = in[order[i]];
}

// kernel: edge_fluxes(n, indices(2 * n, n), f64(n), f64(n))
void edge_fluxes(int n, const int (*edges)[2], const double *u, double *residual) {
  for (int e = 0; e < n; e++) {
    double flux = u[edges[e][1]] - u[edges[e][0]];
    residual[edges[e][0]] += flux;
    residual[edges[e][1]] -= flux;
  }
}

// kernel: cell_means(n, indices(4 * n, n), f64(n), f64(n))
void cell_means(int n, const int *corners, const double *nodes, double *cells) {
  for (int c = 0; c < n; c++) {
    double sum = 0;
    for (int k = 0; k < 4; k++)
      sum += nodes[corners[4 * c + k]];
    cells[c] = sum / 4;
  }
}

// kernel: follow_links(n - 1, ramp(i32, n, -1), f64(n))
double follow_links(int head, const int *next, const double *weight) {
  double sum = 0;
  for (int at = head; at >= 0; at = next[at]) // trips: n
    sum += weight[at];
  return sum;
}

// kernel: interpolate(n, f64(n), f64(n), f64(200))
void interpolate(int n, double *y, const double *x, const double *table) {
  for (int i = 0; i < n; i++) {
    int cell = (int)(x[i] * 100);
    double rest = x[i] * 100 - cell;
    y[i] = table[cell] + rest * (table[cell + 1] - table[cell]);
  }
}
