void scale(long n, double *restrict a, double *restrict b) {
  for (long i = 0; i < n; ++i) a[i] = 2 * b[i];
}
