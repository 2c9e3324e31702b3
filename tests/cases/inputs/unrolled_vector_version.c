void add_rows(int m, double (*a)[32], double (*b)[32], const double *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < 32; j++) a[i][j] += c[i] * b[i][j];
}
