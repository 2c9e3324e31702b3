// sizes: n=28 m=17 | n=240 m=90

// kernel: diffuse(m, n, f64(m * n), f64(m * n))
struct View {
  double* data;
  int columns;
  double& operator()(int row, int column) const { return data[row * columns + column]; }
};
void diffuse(int m, int n, double* to, double* from) {
  const View next{to, n}, u{from, n};
  for (int j = 1; j < m - 1; ++j)
    for (int i = 1; i < n - 1; ++i)
      next(j, i) = u(j, i) + 0.2 * (u(j, i - 1) + u(j, i + 1) + u(j - 1, i) + u(j + 1, i) - 4 * u(j, i));
}

// kernel: overloaded(n, f64(3 * n), f64(3 * n), 0.1)
struct Vec {
  double x, y, z;
  Vec& operator+=(const Vec& o) { x += o.x; y += o.y; z += o.z; return *this; }
};
static Vec operator*(double s, const Vec& v) { return {s * v.x, s * v.y, s * v.z}; }
void overloaded(int n, Vec* position, const Vec* velocity, double dt) {
  for (int i = 0; i < n; ++i)
    position[i] += dt * velocity[i];
}

// kernel: for_each_cell(m, n, f32(m * n), f32(m * n))
template <class Body>
void forall(int rows, int columns, Body body) {
  for (int j = 0; j < rows; ++j)
    for (int i = 0; i < columns; ++i)
      body(j, i);
}
void for_each_cell(int m, int n, float* a, const float* b) {
  forall(m, n, [=](int j, int i) { a[j * n + i] += b[j * n + i] * b[j * n + i]; });
}

// kernel: fixed_order(n, f64(n), f64(n + 5), f64(5))
template <int Order, class T>
T weighted(const T* x, const T* w) {
  T sum = 0;
  for (int k = 0; k < Order; ++k)
    sum += w[k] * x[k];
  return sum;
}
void fixed_order(int n, double* __restrict y, const double* x, const double* w) {
  for (int i = 0; i < n; ++i)
    y[i] = weighted<5>(x + i, w);
}

// kernel: advance(record(n, f64(n), f64(n), 0.1), m)
struct Oscillators {
  long n;
  double *x, *v, dt;
  void kick() { for (long i = 0; i < n; ++i) v[i] -= dt * x[i]; }
  void drift() { for (long i = 0; i < n; ++i) x[i] += dt * v[i]; }
};
void advance(Oscillators& system, int m) {
  for (int step = 0; step < m; ++step) {
    system.kick();
    system.drift();
  }
}

// kernel: lazy_sum(n, f64(n), f64(n), f64(n), f64(n))
template <class L, class R>
struct Sum {
  L left;
  R right;
  double operator[](long i) const { return left[i] + right[i]; }
};
template <class L, class R>
Sum<L, R> plus(L left, R right) { return {left, right}; }
void lazy_sum(long n, double* out, const double* a, const double* b, const double* c) {
  const auto expression = plus(plus(a, b), c);
  for (long i = 0; i < n; ++i)
    out[i] = expression[i];
}
