// Functions that are built into binaries, and then predicted without this file.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

struct Grid {
  int nx, ny;
  double *now, *next;
};

int entries = 3000;
double table[4096];

namespace solver {

void jacobi(int nx, int ny, double s, const double* __restrict a, double* __restrict b) {
#pragma omp parallel for
  for (int j = 1; j < ny - 1; ++j)
    for (int i = 1; i < nx - 1; ++i)
      b[j * nx + i] = s * (a[j * nx + i - 1] + a[j * nx + i + 1] + a[(j - 1) * nx + i] + a[(j + 1) * nx + i]);
}

void scale(long n, double s, double* x) {
  for (long i = 0; i < n; ++i) x[i] *= s;
}

void scale(long n, float s, float* x) {
  for (long i = 0; i < n; ++i) x[i] *= s;
}

}  // namespace solver

void smooth(const Grid& grid) {
  for (int j = 1; j < grid.ny - 1; ++j)
    for (int i = 0; i < grid.nx; ++i)
      grid.next[j * grid.nx + i] = grid.now[(j - 1) * grid.nx + i] + grid.now[(j + 1) * grid.nx + i];
}

void rows(int n, double** a, double** b) {
  for (int j = 1; j < n; ++j)
    for (int i = 0; i < n; ++i) b[j][i] = a[j][i] + a[j - 1][i];
}

void triangle(int n, double* __restrict u, const double* __restrict x) {
  for (int j = 0; j < n; ++j)
    for (int i = j; i < n; ++i) u[j * n + i] += x[i];
}

void sparse(int n, const int* start, const int* column, const double* value, const double* x, double* y) {
  for (int i = 0; i < n; ++i) {
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; ++k) sum += value[k] * x[column[k]];
    y[i] = sum;
  }
}

void globals() {
  for (int i = 0; i < entries; ++i) table[i] = table[i] * 0.5 + 1;
}

void copy_then_exp(long n, const double* from, double* to) {
  std::memcpy(to, from, n * sizeof(double));
  for (long i = 0; i < n; ++i) to[i] = std::exp(to[i]);
}

double between(const double* first, const double* last) { return std::accumulate(first, last, 0.0); }

void backwards(float* last, const float* first) {
  while (last != first) *--last += 1;
}

void doubled(std::vector<double>& values) {
  for (double& value : values) value *= 2;
}

long search(const int* keys, int key) {
  long at = 0;
  while (keys[at] != key) ++at;
  return at;
}

int straight(int a) { return a + 1; }

int main() { return 0; }
