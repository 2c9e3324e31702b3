// A short notation for programs.
#pragma once

#include <algorithm>
#include <map>
#include <string>

#include "engine/cache/traffic.hpp"

namespace cyclecast::testing {

// An index, affine in the counters.
struct Index {
  std::int64_t constant = 0;
  std::array<std::int64_t, max_nest_depth> factors{};

  Index(std::int64_t value = 0) : constant(value) {}
  static Index counter(int depth) {
    Index index;
    index.factors[depth] = 1;
    return index;
  }
  friend Index operator+(Index a, const Index& b) {
    a.constant += b.constant;
    for (int depth = 0; depth < max_nest_depth; ++depth) a.factors[depth] += b.factors[depth];
    return a;
  }
  friend Index operator*(Index a, std::int64_t factor) {
    a.constant *= factor;
    for (auto& each : a.factors) each *= factor;
    return a;
  }
  friend Index operator-(const Index& a, const Index& b) { return a + b * -1; }
  [[nodiscard]] Expression expression() const {
    Expression sum = constant;
    for (int depth = 0; depth < max_nest_depth; ++depth)
      sum = sum + Expression::counter(depth) * factors[depth];
    return sum;
  }
};

inline const Index c0 = Index::counter(0), c1 = Index::counter(1), c2 = Index::counter(2),
                   c3 = Index::counter(3), c4 = Index::counter(4), c5 = Index::counter(5);

// `a(j, i)` loads a[j][i]; `a.store(j, i)` stores it.
struct Array {
  int id = 0;
  std::int64_t columns = 0, rows = 0;
  int bytes = 8;

  Access operator()(const Index& element) const {
    const Index address = element * bytes;
    return {.array = id, .offset = address.constant, .strides = address.factors, .bytes = bytes};
  }
  Access operator()(const Index& j, const Index& i) const { return (*this)(j * columns + i); }
  Access operator()(const Index& k, const Index& j, const Index& i) const { return (*this)(k * rows + j, i); }
  [[nodiscard]] Access store(const auto&... indices) const {
    Access access = (*this)(indices...);
    access.stores = true;
    return access;
  }
};

inline Loop loop(const Index& trips, std::vector<Statement> body) {
  return {.trips = trips.expression(), .body = std::move(body)};
}

// Makes each innermost loop an account, and gives other accesses to the one before them.
inline void number(std::vector<Statement>& body, Nests& program) {
  for (auto& statement : body) {
    if (auto* inner = std::get_if<Loop>(&statement)) {
      if (std::ranges::none_of(inner->body, [](const auto& s) { return s.index() == 1; })) ++program.accounts;
      number(inner->body, program);
    } else {
      auto& access = std::get<Access>(statement);
      access.account = std::max(0, program.accounts - 1);
      program.arrays = std::max(program.arrays, access.array + 1);
    }
  }
}

inline Nests program_of(std::vector<Statement> body) {
  Nests program{std::move(body)};
  number(program.body, program);
  return program;
}

inline void merge_accounts(std::vector<Statement>& body) {
  for (auto& statement : body) {
    if (auto* inner = std::get_if<Loop>(&statement)) {
      merge_accounts(inner->body);
    } else {
      std::get<Access>(statement).account = 0;
    }
  }
}

inline Hierarchy sandy_bridge() {
  return {.caches = {{Bytes{32 << 10}, 8}, {Bytes{256 << 10}, 8}, {Bytes{20 << 20}, 20}}};
}

inline Hierarchy small_caches() {
  return {.caches = {{Bytes{4 << 10}, 8}, {Bytes{32 << 10}, 8}, {Bytes{256 << 10}, 16}}};
}

inline LinkTraffic total(const std::vector<Traffic>& accounts, int link) {
  LinkTraffic sum;
  for (const auto& account : accounts) {
    sum.loaded += account[link].loaded;
    sum.allocated += account[link].allocated;
    sum.written_back += account[link].written_back;
    sum.evicted += account[link].evicted;
    sum.streamed += account[link].streamed;
  }
  return sum;
}

}  // namespace cyclecast::testing
