void fill(long n, double *a) {
  for (long i = 0; i < n; ++i) a[i] = 1.5;
}
