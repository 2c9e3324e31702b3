void blend(int n, double s, double t, double *w, const double *x, const double *y) {
  if (s == 1.0) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) w[i] = x[i] + t * y[i];
  } else if (t == 1.0) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) w[i] = s * x[i] + y[i];
  } else {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) w[i] = s * x[i] + t * y[i];
  }
}
