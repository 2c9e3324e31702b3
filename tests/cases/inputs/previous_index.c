void edges(int n, double *restrict d, const double *restrict x) {
  for (int i = 0, last = n - 1; i < n; last = i++) d[i] = x[i] - x[last];
}
