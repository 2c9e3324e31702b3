void mark(long n, int *p) {
  for (long i = 0; i < n; i++) p[4 * i] = 1;
}
