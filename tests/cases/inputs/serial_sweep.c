void sweep(int n, const int *start, const int *col, const double *val, double *x) {
  for (int i = 0; i < n; ++i) {
    double s = 0;
    for (int j = start[i]; j < start[i + 1]; ++j) s += val[j] * x[col[j]];
    x[i] = s;
  }
}
void prefix(long n, double *a) {
  for (long i = 1; i < n; ++i) a[i] += a[i - 1];
}
