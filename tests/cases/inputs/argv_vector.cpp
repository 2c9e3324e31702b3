#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int argc, char** argv) {
  int n = atoi(argv[1]);
  std::vector<double> x(n, 1.0), y(n);
  for (size_t i = 0; i < x.size(); i++) y[i] += 2.0 * x[i];
  fwrite(y.data(), 8, n, stdout);
}
