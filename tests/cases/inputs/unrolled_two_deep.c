void faces(long n, const double *restrict q, double *restrict f) {
  for (long i = 0; i < n; ++i) {
    double w[4], v[4];
    for (int c = 0; c < 4; ++c) {
      for (int s = 0; s < 4; ++s) w[s] = q[c * (n + 3) + i + s];
      v[c] = (w[1] + w[2]) / 3 - (w[0] + w[3]) / 7;
    }
    f[i] = __builtin_pow(v[0] + v[1], v[2] * v[3]);
  }
}
