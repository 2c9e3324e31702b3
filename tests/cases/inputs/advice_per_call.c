#include <math.h>
static void stage(int n, double *restrict y, const double *restrict x) {
  for (int i = 0; i < n; ++i) y[i] = exp(x[i]);
}
void step(int n, double *restrict a, double *restrict b) {
  stage(n, a, b);
  stage(n, b, a);
  stage(n, a, b);
  stage(n, b, a);
}
