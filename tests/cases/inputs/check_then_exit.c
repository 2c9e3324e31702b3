#include <stdlib.h>
void check(int n, const double *v) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    if (v[i] <= 0.0) exit(1);
}
