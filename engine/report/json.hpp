// For the .cpp files of reports only: nlohmann is slow to compile.
#pragma once

#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <ostream>

#include "engine/predict/uncertainty.hpp"
#include "engine/support/units.hpp"

namespace cyclecast {

using Json = nlohmann::ordered_json;

// A quantity is its value in bytes, seconds or cycles.
template <Dimension D>
void to_json(Json& json, Quantity<D> quantity) {
  json = quantity.value;
}

template <class Value>
[[nodiscard]] Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <class Value>
[[nodiscard]] Json range_json(const Ends<Value>& range, bool given = true) {
  return given ? Json::array({range.low, range.high}) : Json();
}

template <class Items, class Convert>
[[nodiscard]] Json array_of(const Items& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

// An integer where the count is whole.
[[nodiscard]] inline Json count_json(double count) {
  const bool whole = std::abs(count) < 0x1p63 && count == std::round(count);
  return whole ? Json(static_cast<std::int64_t>(count)) : Json(count);
}

// File names need not be UTF-8.
inline void write_json(std::ostream& out, const Json& value) {
  out << value.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace cyclecast
