#include "tests/cache/random_nests.hpp"

#include <random>

#include "tests/cache/programs.hpp"

namespace cyclecast::testing {
namespace {

class NestMaker {
 public:
  explicit NestMaker(std::uint64_t seed) : random_(seed), depth_(between(2, 3)) {
    size_ = depth_ == 2 ? between(30, 200) : between(16, 40);
    for (int id = between(1, 4); id > 0; --id) {
      // An odd pitch keeps the rows of a column apart in the cache's sets.
      const std::int64_t pitch = ((2 * size_) + between(4, 20)) | 1;
      arrays_.push_back({{id - 1, pitch, pitch, one_in(5) ? 4 : 8}, between(1, depth_)});
    }
  }

  Nests program() {
    std::vector<Statement> nests{nest(0)};
    if (one_in(3)) nests.emplace_back(nest(0));
    return program_of(nests);
  }

 private:
  struct Shaped {
    Array array;
    int dimensions = 1;
  };

  int between(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }
  bool one_in(int cases) { return between(1, cases) == 1; }

  Loop nest(int depth) {
    Index trips = between(size_ / 2, size_);
    if (depth > 0 && one_in(5)) {
      const Index outer = Index::counter(depth - 1);
      trips = one_in(2) ? outer + 1 : size_ - outer;
    }
    std::vector<Statement> body;
    if (depth + 1 == depth_ || one_in(4)) add_accesses(depth, body);
    if (depth + 1 < depth_) {
      body.emplace_back(nest(depth + 1));
      if (one_in(5)) body.emplace_back(nest(depth + 1));
    }
    return loop(trips, body);
  }

  void add_accesses(int depth, std::vector<Statement>& body) {
    for (int group = between(1, 3); group > 0; --group) {
      const auto& [array, dimensions] = arrays_[between(0, std::ssize(arrays_) - 1)];
      const std::vector<Index> indices = subscripts(dimensions, depth);
      for (int neighbour = one_in(2) ? 1 : between(2, 3); neighbour > 0; --neighbour) {
        Index element;
        for (const Index& index : indices) element = element * array.columns + index + between(0, 2);
        body.emplace_back(one_in(4) ? array.store(element) : array(element));
      }
    }
  }

  // Each dimension follows another counter, or none.
  std::vector<Index> subscripts(int dimensions, int depth) {
    std::vector<Index> indices(depth_);
    for (int counter = 0; counter <= depth; ++counter) indices[counter] = Index::counter(counter);
    if (one_in(3)) std::swap(indices[between(0, depth_ - 2)], indices.back());
    indices.erase(indices.begin(), indices.end() - dimensions);
    for (Index& index : indices) {
      if (one_in(10)) index = index * 2;
      if (one_in(10)) index = (2 * size_) - index;
    }
    return indices;
  }

  std::mt19937_64 random_;
  int depth_, size_ = 0;
  std::vector<Shaped> arrays_;
};

}  // namespace

Nests random_nests(std::uint64_t seed) { return NestMaker(seed).program(); }

}  // namespace cyclecast::testing
