// The Lagrange-remap kernels for a device, with a thread for each point. lagrange_remap/kernels.hpp explains
// them.
#pragma once

#include "../lagrange_remap/kernels.hpp"
#include "backend.hpp"

namespace kernels::gpu::hydro {

using lagrange_remap::gamma;
using In = const double*;
using Out = double*;

ON_DEVICE inline long at(int i, int j, long pitch) {
  return (j + lagrange_remap::ghosts) * pitch + i + lagrange_remap::ghosts;
}
ON_DEVICE inline double jump_x(In a, long c, long pitch) {
  return 0.5 * ((a[c + 1] + a[c + pitch + 1]) - (a[c] + a[c + pitch]));
}
ON_DEVICE inline double jump_y(In a, long c, long pitch) {
  return 0.5 * ((a[c + pitch] + a[c + pitch + 1]) - (a[c] + a[c + 1]));
}
ON_DEVICE inline double van_albada(double a, double b) {
  return fmax(a * b, 0.0) * (a + b) / (a * a + b * b + 1e-30);
}
ON_DEVICE inline double upwind(double carrier, double behind, double ahead) {
  return fmax(carrier, 0.0) * behind + fmin(carrier, 0.0) * ahead;
}

struct Sweep {
  Sweep(int axis, long pitch) : x(1 - axis), y(axis), along(x + y * pitch), across(y + x * pitch) {}
  int x, y;
  long along, across;
};

inline double time_step(int nx, int ny, int pitch, double dx, double dy, In e, In u, In v) {
  static Buffer<double> largest(std::vector<double>(2));
  const Out results = largest.data();
  for_each(2, [=] ON_DEVICE(long part) { results[part] = 0; });
  reduce<2>((nx + 1L) * (ny + 1), results,
            [=] ON_DEVICE(long index, int part) {
              const long c = at(int(index) % (nx + 1), int(index) / (nx + 1), pitch);
              return part == 0 ? e[c] : fmax(fabs(u[c]), fabs(v[c]));
            },
            [] ON_DEVICE(double a, double b) { return fmax(a, b); });
  const std::vector<double> found = largest.download();
  return 0.3 * fmin(dx, dy) / (sqrt(gamma * (gamma - 1) * found[0]) + found[1]);
}

inline void pressure_prediction(int nx, int ny, int pitch, double dx, double dy, double dt, In m, In e, In u,
                                In v, Out p, Out ph, Out q) {
  const double volume = dx * dy, per_volume = 1 / volume, per_dx = 1 / dx, per_dy = 1 / dy,
               cell_size = fmin(dx, dy);
  for_each_point(-1, nx, -1, ny, [=] ON_DEVICE(int i, int j) {
    const long c = at(i, j, pitch);
    const double mass = m[c], energy = e[c], density = mass * per_volume,
                 pressure = (gamma - 1) * density * energy;
    const double divergence = jump_x(u, c, pitch) * per_dx + jump_y(v, c, pitch) * per_dy;
    const double compression = cell_size * fmax(-divergence, 0.0), growth = 0.5 * dt * volume * divergence;
    const double viscosity = density * compression * (sqrt(gamma * (gamma - 1) * energy) + compression);
    p[c] = pressure;
    q[c] = viscosity;
    ph[c] = (gamma - 1) * mass / (volume + growth) * (energy - (pressure + viscosity) * growth / mass);
  });
}

inline void update_velocity(int nx, int ny, int pitch, double dx, double dy, double dt, In m, In ph, In q,
                            In u, In v, Out uh, Out vh, Out uL, Out vL) {
  for_each_point(0, nx, 0, ny, [=] ON_DEVICE(int i, int j) {
    const long c = at(i, j, pitch), below = c - pitch;
    const double north_east = ph[c] + q[c], north_west = ph[c - 1] + q[c - 1];
    const double south_east = ph[below] + q[below], south_west = ph[below - 1] + q[below - 1];
    const double kick = dt / (m[c] + m[c - 1] + m[below] + m[below - 1]), u_old = u[c], v_old = v[c];
    const double u_half = u_old - kick * dy * ((north_east + south_east) - (north_west + south_west));
    const double v_half = v_old - kick * dx * ((north_east + north_west) - (south_east + south_west));
    uL[c] = 2 * u_half - u_old;
    vL[c] = 2 * v_half - v_old;
    uh[c] = u_half;
    vh[c] = v_half;
  });
}

inline void pressure_correction(int nx, int ny, int pitch, double dx, double dy, double dt, In m, In e, In ph,
                                In q, In uh, In vh, Out eL) {
  for_each_point(0, nx - 1, 0, ny - 1, [=] ON_DEVICE(int i, int j) {
    const long c = at(i, j, pitch);
    eL[c] = e[c] - dt * (ph[c] + q[c]) * (jump_x(uh, c, pitch) * dy + jump_y(vh, c, pitch) * dx) / m[c];
  });
}

inline void lagrangian_update(int nx, int ny, int pitch, int axis, double length, double width, double dt,
                              In wh, In m, Out dV, Out rhoL) {
  const Sweep s(axis, pitch);
  for_each_point(-1 - 2 * s.x, nx + 3 * s.x, -1 - 2 * s.y, ny + 3 * s.y, [=] ON_DEVICE(int i, int j) {
    const long c = at(i, j, pitch);
    dV[c] = 0.5 * dt * width * (wh[c] + wh[c + s.across]);
  });
  for_each_point(-1 - 2 * s.x, nx + 2 * s.x, -1 - 2 * s.y, ny + 2 * s.y, [=] ON_DEVICE(int i, int j) {
    const long c = at(i, j, pitch);
    rhoL[c] = m[c] / (length * width + dV[c + s.along] - dV[c]);
  });
}

inline void cell_gradient(int nx, int ny, int pitch, int axis, double length, double width, In f, In dV,
                          Out slope) {
  const Sweep s(axis, pitch);
  const double shift = 0.5 / width;
  for_each_point(-1 - s.x, nx + s.x, -1 - s.y, ny + s.y, [=] ON_DEVICE(int i, int j) {
    const long c = at(i, j, pitch), behind = c - s.along, ahead = c + s.along;
    slope[c] = van_albada((f[c] - f[behind]) / (length + (dV[ahead] - dV[behind]) * shift),
                          (f[ahead] - f[c]) / (length + (dV[ahead + s.along] - dV[c]) * shift));
  });
}

inline void muscl_flux(int nx, int ny, int pitch, int axis, double length, double width, In f, In slope,
                       In dV, In carrier, Out flux) {
  const Sweep s(axis, pitch);
  const double half = 0.5 * length, shift = 0.5 / width;
  for_each_point(-1, nx + s.x, -1, ny + s.y, [=] ON_DEVICE(int i, int j) {
    const long c = at(i, j, pitch), behind = c - s.along;
    flux[c] = upwind(carrier[c], f[behind] + slope[behind] * (half - dV[behind] * shift),
                     f[c] - slope[c] * (half + dV[c + s.along] * shift));
  });
}

inline void cell_remap(int nx, int ny, int pitch, int axis, In m, In e, In mass_flux, In energy_flux,
                       Out m_new, Out e_new) {
  const Sweep s(axis, pitch);
  for_each_point(0, nx - 1, 0, ny - 1, [=] ON_DEVICE(int i, int j) {
    const long c = at(i, j, pitch), ahead = c + s.along;
    const double mass = m[c] + mass_flux[c] - mass_flux[ahead];
    e_new[c] = (m[c] * e[c] + energy_flux[c] - energy_flux[ahead]) / mass;
    m_new[c] = mass;
  });
}

inline void node_gradient(int nx, int ny, int pitch, int axis, double length, double dt, In w, In wh,
                          Out slope) {
  const Sweep s(axis, pitch);
  for_each_point(-s.x, nx + s.x, -s.y, ny + s.y, [=] ON_DEVICE(int i, int j) {
    const long c = at(i, j, pitch), behind = c - s.along, ahead = c + s.along;
    slope[c] = van_albada((w[c] - w[behind]) / (length + dt * (wh[c] - wh[behind])),
                          (w[ahead] - w[c]) / (length + dt * (wh[ahead] - wh[c])));
  });
}

inline void velocity_remap(int nx, int ny, int pitch, int axis, double length, double dt, In m, In mass_flux,
                           In w, In slope, In wh, Out w_new) {
  const Sweep s(axis, pitch);
  const double half = 0.5 * length, half_dt = 0.5 * dt;
  for_each_point(0, nx, 0, ny, [=] ON_DEVICE(int i, int j) {
    const long c = at(i, j, pitch), behind = c - s.along, ahead = c + s.along;
    const double mass = 0.25 * (m[c] + m[behind] + m[c - s.across] + m[behind - s.across]);
    const double through_node = mass_flux[c] + mass_flux[c - s.across];
    const double mass_in = 0.25 * (mass_flux[behind] + mass_flux[behind - s.across] + through_node);
    const double mass_out = 0.25 * (through_node + mass_flux[ahead] + mass_flux[ahead - s.across]);
    const double momentum_in = upwind(mass_in, w[behind] + slope[behind] * (half - half_dt * wh[behind]),
                                      w[c] - slope[c] * (half + half_dt * wh[c]));
    const double momentum_out = upwind(mass_out, w[c] + slope[c] * (half - half_dt * wh[c]),
                                       w[ahead] - slope[ahead] * (half + half_dt * wh[ahead]));
    w_new[c] = (mass * w[c] + momentum_in - momentum_out) / (mass + mass_in - mass_out);
  });
}

}  // namespace kernels::gpu::hydro
