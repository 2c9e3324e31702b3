void echo(int n, int lag, double *a, const double *b) {
  for (int i = lag; i < n; i++) a[i] = 0.5 * a[i - lag] + b[i];
}
