// Sets of addresses, and how much of them overlaps.
//
// Lines are counted by widening every run of bytes by a line less its alignment: the bytes in a union of
// widened runs are then the mean, over the possible alignments, of the bytes in the lines that they touch.
// Addresses are doubles so that no size overflows.
#pragma once

#include <array>
#include <span>
#include <vector>

namespace cyclecast {

struct Axis {
  double stride = 0, count = 1;

  bool operator==(const Axis&) const = default;
};

// `run` bytes at base + the sum of a multiple of each stride. No two runs overlap.
struct Region {
  static constexpr int max_axes = 3;

  double base = 0, run = 0;
  double density = 1;  // The chance that a line of it is touched.
  int axes = 0;
  std::array<Axis, max_axes> axis{};  // By growing stride.

  [[nodiscard]] double bytes() const;
  [[nodiscard]] double extent() const;
};

struct LineGrid {
  double line = 64;
  double alignment = 64;  // Of the addresses relative to a line, as far as it is known.
};

// The lines touched by `bytes` at `address` + any multiples of the strides, which may have any sign and
// order.
[[nodiscard]] Region region_of(double address, double bytes, std::span<const Axis> axes, LineGrid grid);

// Measures regions of one array, each of which has an owner. Add first the present owners, which have the
// lowest numbers, then those that touched the array before, latest first.
class Coverage {
 public:
  void start(int present_owners, int owners);
  void add(const Region& region, int owner) { pieces_.push_back({region, owner}); }
  void measure();

  // Bytes of this owner that no owner added before it has.
  [[nodiscard]] double fresh(int owner) const { return fresh_[owner]; }
  // The part of fresh(present) that `past` was the latest to touch.
  [[nodiscard]] double inherited(int present, int past) const {
    return inherited_[(present * owners_) + past];
  }

 private:
  struct Piece {
    Region region;
    int owner = 0;
    double credit = 1;  // The part of what it is first to cover that counts as fresh.
    double first_row = 0, end_row = 0;
    std::size_t twin = 0;    // The first piece that leaves nothing of this one in the rows that they share.
    double filled_row = -1;  // Of such a first piece: the latest band that it or one of its twins lay in.
  };

  void measure(std::size_t first, double weight);
  [[nodiscard]] double pitch_of(std::size_t first) const;
  void measure_misfits(std::size_t first, std::size_t end, double pitch, double weight);
  void cut_into_rows(Piece piece, double origin, double pitch);
  void find_twins(std::size_t first);
  void measure_bands(std::size_t first, double weight);
  void measure_runs(std::size_t first, double weight);
  void credit_segment(std::size_t first, double address, double bytes);

  int present_ = 0, owners_ = 0;
  std::vector<Piece> pieces_;  // A stack: each call works on those from `first` on.
  std::vector<double> edges_;  // Likewise.
  std::vector<std::size_t> distinct_;
  std::vector<double> fresh_, inherited_;
  std::vector<std::pair<int, double>> takers_;
};

}  // namespace cyclecast
