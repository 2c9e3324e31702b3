#include <omp.h>
void add(int n, double *a, const double *b, const double *c) {
  if (omp_get_max_threads() > 1) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) a[i] += b[i] * c[i];
  } else {
    for (int i = 0; i < n; ++i) a[i] += b[i];
  }
}
