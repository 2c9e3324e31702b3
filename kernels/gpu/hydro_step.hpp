// One time step as lagrange_remap/workload.toml lists it, with the CPU's kernels or the device's.
#pragma once

#include <array>
#include <deque>
#include <string_view>

#include "hydro.hpp"

namespace kernels::gpu::hydro {

struct Kernels {
  decltype(&lagrange_remap::time_step) time_step;
  decltype(&lagrange_remap::pressure_prediction) pressure_prediction;
  decltype(&lagrange_remap::update_velocity) update_velocity;
  decltype(&lagrange_remap::pressure_correction) pressure_correction;
  decltype(&lagrange_remap::lagrangian_update) lagrangian_update;
  decltype(&lagrange_remap::cell_gradient) cell_gradient;
  decltype(&lagrange_remap::muscl_flux) muscl_flux;
  decltype(&lagrange_remap::cell_remap) cell_remap;
  decltype(&lagrange_remap::node_gradient) node_gradient;
  decltype(&lagrange_remap::velocity_remap) velocity_remap;
};

inline constexpr Kernels on_cpu{lagrange_remap::time_step,         lagrange_remap::pressure_prediction,
                                lagrange_remap::update_velocity,   lagrange_remap::pressure_correction,
                                lagrange_remap::lagrangian_update, lagrange_remap::cell_gradient,
                                lagrange_remap::muscl_flux,        lagrange_remap::cell_remap,
                                lagrange_remap::node_gradient,     lagrange_remap::velocity_remap};
inline constexpr Kernels on_device{
    time_step,     pressure_prediction, update_velocity, pressure_correction, lagrangian_update,
    cell_gradient, muscl_flux,          cell_remap,      node_gradient,       velocity_remap};

// As the workload names them.
inline constexpr std::array<std::string_view, 10> kernel_names{"time step",
                                                               "K1 pressure prediction",
                                                               "K2 update velocity",
                                                               "K3 pressure correction",
                                                               "K4 Lagrangian update",
                                                               "K5 cell-centred gradient",
                                                               "K6 MUSCL fluxes",
                                                               "K7 cell-centred remap",
                                                               "K8 node-centred gradient",
                                                               "K9 velocity remap"};
inline constexpr int all_kernels = -1, field_count = 21;
using Fields = std::array<double*, field_count>;

// Smooth and positive everywhere, ghosts included, so that any kernel can run first.
inline std::vector<double> starting_field(int field, int side) {
  const long pitch = side + 7;
  std::vector<double> values(pitch * pitch);
  for (long point = 0; point < pitch * pitch; ++point) {
    const long i = point % pitch, j = point / pitch;
    values[point] = 1 + 0.3 * std::sin(0.21 * double(i) + field) * std::cos(0.17 * double(j) - field);
  }
  return values;
}

// `only` is a place in kernel_names. Returns the stable time step, though it advances by a far shorter one.
inline double step(const Kernels& k, const Fields& fields, int n, int only = all_kernels) {
  constexpr double size = 1, dt = 1e-4;
  const int pitch = n + 7;
  const auto runs = [only](int kernel) { return only == all_kernels || only == kernel; };
  const auto [m, e, u, v, m2, e2, u2, v2, p, ph, q, eL, uh, vh, uL, vL, dV, rhoL, slope, mass_flux,
              energy_flux] = fields;
  const double stable = runs(0) ? k.time_step(n, n, pitch, size, size, e, u, v) : 0;
  if (runs(1)) k.pressure_prediction(n, n, pitch, size, size, dt, m, e, u, v, p, ph, q);
  if (runs(2)) k.update_velocity(n, n, pitch, size, size, dt, m, ph, q, u, v, uh, vh, uL, vL);
  if (runs(3)) k.pressure_correction(n, n, pitch, size, size, dt, m, e, ph, q, uh, vh, eL);
  for (const int axis : {0, 1}) {
    const auto from = axis == 0 ? std::array{m, eL, uL, vL} : std::array{m2, e2, u2, v2};
    const auto to = axis == 0 ? std::array{m2, e2, u2, v2} : std::array{m, e, u, v};
    const In wh = axis == 0 ? uh : vh;
    if (runs(4)) k.lagrangian_update(n, n, pitch, axis, size, size, dt, wh, from[0], dV, rhoL);
    for (const auto& [f, carrier, flux] :
         {std::array{rhoL, dV, mass_flux}, std::array{from[1], mass_flux, energy_flux}}) {
      if (runs(5)) k.cell_gradient(n, n, pitch, axis, size, size, f, dV, slope);
      if (runs(6)) k.muscl_flux(n, n, pitch, axis, size, size, f, slope, dV, carrier, flux);
    }
    if (runs(7)) k.cell_remap(n, n, pitch, axis, from[0], from[1], mass_flux, energy_flux, to[0], to[1]);
    for (const int velocity : {2, 3}) {
      if (runs(8)) k.node_gradient(n, n, pitch, axis, size, dt, from[velocity], wh, slope);
      if (runs(9))
        k.velocity_remap(n, n, pitch, axis, size, dt, from[0], mass_flux, from[velocity], slope, wh,
                         to[velocity]);
    }
  }
  return stable;
}

struct DeviceGrid {
  explicit DeviceGrid(int side) {
    for (int field = 0; field < field_count; ++field)
      fields[field] = buffers.emplace_back(starting_field(field, side)).data();
  }

  std::deque<Buffer<double>> buffers;
  Fields fields{};
};

}  // namespace kernels::gpu::hydro
