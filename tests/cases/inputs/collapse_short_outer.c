void update(int nz, int nx, double *restrict a, const double *restrict b) {
#pragma omp parallel for collapse(3)
  for (int v = 0; v < 4; ++v)
    for (int k = 0; k < nz; ++k)
      for (int i = 0; i < nx; ++i) a[(v * nz + k) * nx + i] += 2 * b[(v * nz + k) * nx + i];
}
