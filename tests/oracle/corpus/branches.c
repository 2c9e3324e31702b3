// sizes: n=36 | n=5004

// kernel: compact(n, f32(n), signs(f32, n, 0.25))
int compact(int n, float *out, const float *in) {
  int kept = 0;
  for (int i = 0; i < n; i++)
    if (in[i] > 0) // branch: 0.25
      out[kept++] = in[i];
  return kept;
}

// kernel: rectify(n, signs(f64, n, 0.75))
void rectify(int n, double *x) {
  for (int i = 0; i < n; i++)
    if (x[i] < 0) // branch: 0.25
      x[i] = 0;
}

// kernel: upwind(n, f64(n), signs(f64, n, 0.75), f64(n + 2))
void upwind(int n, double *restrict flux, const double *restrict v, const double *restrict q) {
  for (int i = 0; i < n; i++) {
    if (v[i] > 0) // branch: 0.75
      flux[i] = v[i] * (q[i + 1] - q[i]);
    else
      flux[i] = v[i] * (q[i + 2] - q[i + 1]) / (1 + q[i + 2] * q[i + 2]);
  }
}

// kernel: skip_inactive(n, flags(i8, n, 0.75), f64(n), f64(n))
void skip_inactive(int n, const char *active, double *x, const double *v) {
  for (int i = 0; i < n; i++) {
    if (active[i] == 0) // branch: 0.25
      continue;
    x[i] += v[i] / (1 + x[i] * x[i]);
  }
}

// kernel: largest_at(n, peaks(f64, n, 0.25))
int largest_at(int n, const double *x) {
  int where = -1;
  double best = 0;
  for (int i = 0; i < n; i++)
    if (x[i] > best) { // branch: 0.25
      best = x[i];
      where = i;
    }
  return where;
}

// kernel: count_positive(n, signs(i32, n, 0.5))
int count_positive(int n, const int *a) {
  int count = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > 0) // branch: 0.5
      count++;
  return count;
}

// kernel: nested_tests(n, signs(f64, n, 0.5), signs(f64, n, 0.5, 1), f64(n))
void nested_tests(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0) { // branch: 0.5
      c[i] += a[i];
      if (b[i] > 0) // branch: 0.5
        c[i] /= b[i];
    }
}

// kernel: chosen_rows(m, n, flags(i32, m, 0.25), f64(m * n))
// sizes: m=24 n=30 | m=100 n=333
void chosen_rows(int m, int n, const int *chosen, double *a) {
  for (int j = 0; j < m; j++)
    if (chosen[j] != 0) // branch: 0.25
      for (int i = 0; i < n; i++)
        a[j * n + i] *= 0.5;
}

// kernel: by_mode(n, mode, f64(n), f64(n))
// sizes: n=36 mode=2 | n=5004 mode=0
void by_mode(int n, int mode, double *y, const double *x) {
  for (int i = 0; i < n; i++)
    switch (mode) {
    case 0: y[i] += x[i]; break;
    case 1: y[i] *= x[i]; break;
    case 2: y[i] /= x[i]; break;
    default: y[i] = 0;
    }
}

// kernel: odd_and_even(n, f64(n), f64(n))
void odd_and_even(int n, double *y, const double *x) {
  for (int i = 0; i < n; i++)
    if (i % 2 == 0)
      y[i] += x[i];
    else
      y[i] -= x[i] * x[i];
}

// kernel: find_negative(n, marked(f64, n, 3 * n // 4))
int find_negative(int n, const double *x) {
  for (int i = 0; i < n; i++) // trips: 3 * n // 4
    if (x[i] < 0)
      return i;
  return -1;
}

// kernel: sum_to_sentinel(n, marked(i32, n, n - 3))
long sum_to_sentinel(int n, const int *a) {
  long sum = 0;
  for (int i = 0; i < n; i++) { // trips: n - 3
    if (a[i] == -1)
      break;
    sum += a[i];
  }
  return sum;
}

// kernel: all_equal(n, i32(n), i32(n))
int all_equal(int n, const int *a, const int *b) {
  for (int i = 0; i < n; i++) // trips: n
    if (a[i] != b[i])
      return 0;
  return 1;
}

// kernel: string_hash(marked(i8, n + 1, n + 1, 0))
unsigned string_hash(const char *s) {
  unsigned hash = 5381;
  while (*s) // trips: n
    hash = hash * 33 + *s++;
  return hash;
}
