// sizes: n=33 | n=2001

// kernel: move_particles(n, f64(7 * n), 0.01)
struct particle { double x, y, z, vx, vy, vz, mass; };
void move_particles(int n, struct particle *p, double dt) {
  for (int i = 0; i < n; i++) {
    p[i].x += dt * p[i].vx;
    p[i].y += dt * p[i].vy;
    p[i].z += dt * p[i].vz;
  }
}

// kernel: cross_products(n, f32(3 * n), f32(3 * n), f32(3 * n))
typedef struct { float x, y, z; } vec3;
static inline vec3 cross(vec3 a, vec3 b) {
  return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
void cross_products(int n, vec3 *restrict c, const vec3 *a, const vec3 *b) {
  for (int i = 0; i < n; i++)
    c[i] = cross(a[i], b[i]);
}

// kernel: complex_product(n, f64(2 * n), f64(2 * n), f64(2 * n))
void complex_product(int n, double _Complex *c, const double _Complex *a, const double _Complex *b) {
  for (int i = 0; i < n; i++)
    c[i] = a[i] * b[i];
}

// kernel: complex_by_hand(n, f32(2 * n), f32(2 * n))
typedef struct { float re, im; } cplx;
void complex_by_hand(long n, cplx *restrict z, const cplx *restrict w) {
  for (long i = 0; i < n; i++) {
    float re = z[i].re * w[i].re - z[i].im * w[i].im;
    z[i].im = z[i].re * w[i].im + z[i].im * w[i].re;
    z[i].re = re;
  }
}

// kernel: power_spectrum(n, f32(n), f32(2 * n))
#include <complex.h>
void power_spectrum(int n, float *power, const float complex *z) {
  for (int i = 0; i < n; i++)
    power[i] = crealf(z[i]) * crealf(z[i]) + cimagf(z[i]) * cimagf(z[i]);
}

// kernel: relax_grid(record(nx, ny, f64(nx * ny), f64(nx * ny)))
// sizes: nx=27 ny=14 | nx=190 ny=80
struct grid { long nx, ny; double *u, *rhs; };
void relax_grid(struct grid *g) {
  for (long j = 0; j < g->ny; j++)
    for (long i = 0; i < g->nx; i++)
      g->u[j * g->nx + i] += 0.8 * g->rhs[j * g->nx + i];
}

// kernel: ideal_gas(record(n, f64(n), f64(n), f64(n), 1.4))
struct state { long n; double *density, *energy, *pressure, gamma; };
void ideal_gas(const struct state *s) {
  for (long i = 0; i < s->n; i++)
    s->pressure[i] = (s->gamma - 1) * s->density[i] * s->energy[i];
}

// kernel: centre_of_mass(n, f64(4 * n), f64(3))
struct body { double position[3], mass; };
void centre_of_mass(int n, const struct body *bodies, double centre[3]) {
  for (int i = 0; i < n; i++)
    for (int d = 0; d < 3; d++)
      centre[d] += bodies[i].mass * bodies[i].position[d];
}

// kernel: grey(n, i8(4 * n), i8(n))
struct pixel { unsigned char r, g, b, a; };
void grey(int n, const struct pixel *in, unsigned char *out) {
  for (int i = 0; i < n; i++)
    out[i] = (77 * in[i].r + 150 * in[i].g + 29 * in[i].b) >> 8;
}
