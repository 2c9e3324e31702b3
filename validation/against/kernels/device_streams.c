/* The loops of published measurements on GPUs, over n doubles. */

void init(long n, double s, double* restrict a) {
  for (long i = 0; i < n; ++i) a[i] = s;
}

void copy(long n, double* restrict a, const double* restrict b) {
  for (long i = 0; i < n; ++i) a[i] = b[i];
}

void scale(long n, double s, double* restrict a, const double* restrict b) {
  for (long i = 0; i < n; ++i) a[i] = s * b[i];
}

void add(long n, double* restrict a, const double* restrict b, const double* restrict c) {
  for (long i = 0; i < n; ++i) a[i] = b[i] + c[i];
}

void triad(long n, double s, double* restrict a, const double* restrict b, const double* restrict c) {
  for (long i = 0; i < n; ++i) a[i] = b[i] + s * c[i];
}

void striad(long n, double* restrict a, const double* restrict b, const double* restrict c, const double* restrict d) {
  for (long i = 0; i < n; ++i) a[i] = b[i] + c[i] * d[i];
}

double dot(long n, const double* a, const double* b) {
  double sum = 0;
  for (long i = 0; i < n; ++i) sum += a[i] * b[i];
  return sum;
}

void stencil3(long n, double* restrict a, const double* restrict b) {
  for (long i = 1; i < n - 1; ++i) a[i] = 0.5 * b[i - 1] - b[i] + 0.5 * b[i + 1];
}

void stencil5(long n, double* restrict a, const double* restrict b) {
  for (long i = 2; i < n - 2; ++i) a[i] = 0.25 * (b[i - 2] + b[i - 1] + b[i + 1] + b[i + 2]) - b[i];
}
