void two_threads(long n, double *a) {
#pragma omp parallel for num_threads(2)
  for (long i = 0; i < n; i++) a[i] = 1 / (1 + a[i]);
}
void only_if_large(long n, double *a) {
#pragma omp parallel for if (n > 10000000)
  for (long i = 0; i < n; i++) a[i] = 1 / (1 + a[i]);
}
