double least(int n, const double *x) {
  double found = 1e9;
#pragma omp parallel for reduction(min : found)
  for (int i = 0; i < n; i++) found = x[i] < found ? x[i] : found;
  return found;
}
