#include "engine/cache/region.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/cache/nest.hpp"

namespace cyclecast {
namespace {

bool divides(double part, double whole) { return whole / part == std::floor(whole / part); }

double outer_stride(const Region& region) {
  return region.axes > 0 ? region.axis[region.axes - 1].stride : 0;
}

// Whether every row of this pitch that the region fills looks the same.
bool suits(const Region& region, double pitch) {
  const double stride = outer_stride(region);
  return stride == 0 || divides(stride, pitch) || (stride < pitch && region.extent() <= pitch);
}

// Copies that slide along the outer axis and sideways cover a slanted band. It becomes a box of that area.
void slide(Region& region, Axis copies) {
  Axis& rows = region.axis[region.axes - 1];
  const double down = std::round(copies.stride / rows.stride);
  const double across = copies.stride - (down * rows.stride);
  const double kept = std::max(0.0, rows.count - down) * std::max(0.0, region.run - std::abs(across));
  const double area = (copies.count * rows.count * region.run) - ((copies.count - 1) * kept);
  rows.count += down * (copies.count - 1);
  if (across == 0) return;
  const double run = std::min(std::round(area / rows.count), region.axis[0].stride);
  region.base += std::round(((across * (copies.count - 1)) - (run - region.run)) / 2);
  region.run = run;
}

void repeat(Region& region, Axis copies) {
  if (region.axes == 0 && copies.stride <= region.run) {
    region.run += copies.stride * (copies.count - 1);
    return;
  }
  if (region.axes > 0) {
    Axis& outer = region.axis[region.axes - 1];
    if (copies.stride < region.extent() || copies.stride == outer.stride * outer.count) {
      return slide(region, copies);
    }
    if (region.axes == Region::max_axes) {
      outer.count *= copies.count;  // The right amount, in the wrong place.
      return;
    }
  }
  region.axis[region.axes++] = copies;
}

bool same_addresses(const Region& a, const Region& b) {
  return a.base == b.base && a.run == b.run &&
         std::ranges::equal(std::span(a.axis).first(a.axes), std::span(b.axis).first(b.axes));
}

}  // namespace

double Region::bytes() const {
  double total = run * density;
  for (int i = 0; i < axes; ++i) total *= axis[i].count;
  return total;
}

double Region::extent() const {
  double total = run;
  for (int i = 0; i < axes; ++i) total += axis[i].stride * (axis[i].count - 1);
  return total;
}

Region region_of(double address, double bytes, std::span<const Axis> axes, LineGrid grid) {
  std::array<Axis, max_nest_depth> wide;
  int wide_axes = 0;
  for (const auto& [stride, count] : axes) {
    if (stride == 0 || count <= 1) continue;
    if (stride < 0) address += stride * (count - 1);
    if (std::abs(stride) <= grid.line) {
      bytes += std::abs(stride) * (count - 1);
      continue;
    }
    int place = wide_axes++;
    for (; place > 0 && wide[place - 1].stride > std::abs(stride); --place) wide[place] = wide[place - 1];
    wide[place] = {std::abs(stride), count};
  }
  Region region{.base = std::floor(address / grid.alignment) * grid.alignment};
  const double aligned = std::ceil((address - region.base + bytes) / grid.alignment) * grid.alignment;
  region.run = aligned + grid.line - grid.alignment;
  for (int i = 0; i < wide_axes; ++i) repeat(region, wide[i]);
  return region;
}

void Coverage::start(int present_owners, int owners) {
  present_ = present_owners;
  owners_ = owners;
  pieces_.clear();
  fresh_.assign(owners, 0);
  inherited_.assign(static_cast<std::size_t>(present_owners) * owners, 0);
}

void Coverage::measure() { measure(0, 1); }

// Reads the addresses as rows of one pitch. In each band of rows that hold the same pieces, measuring one row
// is the same problem with an axis less.
void Coverage::measure(std::size_t first, double weight) {
  const std::size_t end = pieces_.size();
  if (end == first + 1) {
    fresh_[pieces_[first].owner] += weight * pieces_[first].credit * pieces_[first].region.bytes();
  }
  if (end <= first + 1) return;
  const double pitch = pitch_of(first);
  if (pitch == 0) return measure_runs(first, weight);
  double origin = pieces_[first].region.base;
  for (std::size_t i = first; i < end; ++i) origin = std::min(origin, pieces_[i].region.base);
  bool all_suit = true;
  for (std::size_t i = first; i < end; ++i) {
    if (suits(pieces_[i].region, pitch)) {
      cut_into_rows(pieces_[i], origin, pitch);
    } else {
      all_suit = false;
    }
  }
  measure_bands(end, weight);
  pieces_.resize(end);
  if (!all_suit) measure_misfits(first, end, pitch, weight);
}

double Coverage::pitch_of(std::size_t first) const {
  double pitch = 0;
  double most = -1;
  for (const auto& piece : std::span(pieces_).subspan(first)) {
    if (piece.region.axes == 0 || piece.region.bytes() <= most) continue;
    most = piece.region.bytes();
    pitch = outer_stride(piece.region);
  }
  if (pitch == 0) return 0;
  for (const auto& piece : std::span(pieces_).subspan(first)) {
    const double stride = outer_stride(piece.region);
    if (stride > pitch && divides(pitch, stride)) pitch = stride;
  }
  return pitch;
}

// Pieces with an unrelated stride, such as a diagonal, are measured among themselves and against plain runs.
// The others cover them by chance.
void Coverage::measure_misfits(std::size_t first, std::size_t end, double pitch, double weight) {
  for (std::size_t i = first; i < end; ++i) {
    Piece piece = pieces_[i];
    if (piece.region.axes > 0 && suits(piece.region, pitch)) continue;
    const double extent = piece.region.extent();
    double covered = piece.region.axes == 0 ? 1 : 0;
    for (std::size_t earlier = first; earlier < i && covered < 1; ++earlier) {
      const Region& other = pieces_[earlier].region;
      if (other.axes == 0 || !suits(other, pitch)) continue;
      const double common = std::min(piece.region.base + extent, other.base + other.extent()) -
                            std::max(piece.region.base, other.base);
      covered += std::max(0.0, common) / extent * other.bytes() / other.extent();
    }
    piece.credit *= std::max(0.0, 1 - covered);
    pieces_.push_back(piece);
  }
  measure(end, weight);
  pieces_.resize(end);
}

// Pushes the part in the first row, the rows that the piece fills, and the part in the last row.
void Coverage::cut_into_rows(Piece piece, double origin, double pitch) {
  Region& section = piece.region;
  const double rows = outer_stride(section) == pitch ? section.axis[--section.axes].count : 1;
  double row = std::floor((section.base - origin) / pitch);
  section.base = std::clamp(section.base - origin - (row * pitch), 0.0, pitch);
  const bool plain = section.axes == 0;
  const Axis units = plain ? Axis{1, section.run} : section.axis[section.axes - 1];
  const auto push = [&](double count, double height) {
    if (count <= 0 || height <= 0) return;
    Piece& part = pieces_.emplace_back(piece);
    (plain ? part.region.run : part.region.axis[section.axes - 1].count) = count;
    if (!plain && count == 1) --part.region.axes;
    part.first_row = row;
    part.end_row = row + height + rows - 1;
    row += height;
  };
  const double head = std::clamp(std::ceil((pitch - section.base) / units.stride), 1.0, units.count);
  push(head, 1);
  if (head == units.count) return;
  section.base += (head * units.stride) - pitch;
  const double per_row = std::ceil(pitch / units.stride);
  const double full_rows = std::floor((units.count - head) / per_row);
  push(per_row, full_rows);
  push(units.count - head - (full_rows * per_row), 1);
}

// The arm of a stencil that runs across the rows looks the same in each, so one piece can stand for it. A
// past owner never stands for a present one, or the reverse, since the one inherits from the other.
void Coverage::find_twins(std::size_t first) {
  distinct_.clear();
  for (std::size_t i = first; i < pieces_.size(); ++i) {
    Piece& piece = pieces_[i];
    piece.twin = i;
    piece.filled_row = -1;
    if (piece.region.density < 1) continue;
    const auto twin = std::ranges::find_if(distinct_, [&](std::size_t other) {
      return same_addresses(pieces_[other].region, piece.region) &&
             (pieces_[other].owner < present_) == (piece.owner < present_);
    });
    if (twin == distinct_.end()) {
      distinct_.push_back(i);
    } else {
      piece.twin = *twin;
    }
  }
}

void Coverage::measure_bands(std::size_t first, double weight) {
  find_twins(first);
  const std::size_t end = pieces_.size();
  const std::size_t first_edge = edges_.size();
  for (std::size_t i = first; i < end; ++i) {
    edges_.push_back(pieces_[i].first_row);
    edges_.push_back(pieces_[i].end_row);
  }
  std::sort(edges_.begin() + first_edge, edges_.end());
  for (std::size_t edge = first_edge; edge + 1 < edges_.size(); ++edge) {
    const double row = edges_[edge];
    const double height = edges_[edge + 1] - row;
    if (height == 0) continue;
    for (std::size_t i = first; i < end; ++i) {
      if (row < pieces_[i].first_row || row >= pieces_[i].end_row) continue;
      if (std::exchange(pieces_[pieces_[i].twin].filled_row, row) != row) pieces_.push_back(pieces_[i]);
    }
    measure(end, weight * height);
    pieces_.resize(end);
  }
  edges_.resize(first_edge);
}

void Coverage::measure_runs(std::size_t first, double weight) {
  const std::size_t first_edge = edges_.size();
  for (const auto& piece : std::span(pieces_).subspan(first)) {
    edges_.push_back(piece.region.base);
    edges_.push_back(piece.region.base + piece.region.run);
  }
  std::sort(edges_.begin() + first_edge, edges_.end());
  for (std::size_t edge = first_edge; edge + 1 < edges_.size(); ++edge) {
    const double length = edges_[edge + 1] - edges_[edge];
    if (length > 0) credit_segment(first, edges_[edge], weight * length);
  }
  edges_.resize(first_edge);
}

void Coverage::credit_segment(std::size_t first, double address, double bytes) {
  double untouched = 1;
  double not_inherited = 1;
  takers_.clear();
  for (const auto& piece : std::span(pieces_).subspan(first)) {
    const Region& region = piece.region;
    if (address < region.base || address >= region.base + region.run) continue;
    const double taken = bytes * untouched * region.density * piece.credit;
    untouched *= 1 - region.density;
    fresh_[piece.owner] += taken;
    if (piece.owner < present_) {
      if (taken > 0) takers_.emplace_back(piece.owner, taken);
      continue;
    }
    for (const auto& [taker, amount] : takers_) {
      inherited_[(taker * owners_) + piece.owner] += amount * not_inherited * region.density;
    }
    not_inherited *= 1 - region.density;
    if (not_inherited == 0) return;
  }
}

}  // namespace cyclecast
