#include <gtest/gtest.h>

#include "engine/predict/extents.hpp"
#include "engine/predict/reshaping.hpp"

#include "engine/program/polynomial.hpp"
#include "engine/program/size_names.hpp"

namespace cyclecast {
namespace {

TEST(Polynomial, TermsCancelAndSlopesAreReadOff) {
  const Expression n = Expression::size("n"), i = Expression::counter(0);
  EXPECT_EQ(normalised((i + 1) * n - n * i - n).constant(), 0);
  const auto linear = linear_in((i * n + 3) * 8, i);
  ASSERT_TRUE(linear);
  EXPECT_EQ(linear->slope.at({}, {{"n", 5}}), 40);
  EXPECT_EQ(linear->rest.constant(), 24);
  EXPECT_FALSE(linear_in(i * i, i));
}

TEST(SizeNames, SpellingsOfOneSize) {
  for (const auto* typed : {"grid.nx", "nx", "grid->nx", "GRID%NX", "this->grid.nx_"})
    EXPECT_TRUE(means(typed, "grid.nx")) << typed;
  EXPECT_TRUE(means("size(a, 2)", "a.size2"));
  EXPECT_FALSE(means("x", "grid.nx"));
  EXPECT_FALSE(means("mesh.nx", "grid.nx"));
}

TEST(Extents, ATriangleTouchesItsCorners) {
  const Expression row = Expression::counter(0), column = Expression::counter(1);
  const std::vector<Expression> trips{10, row + 1};
  const ByteRange range = range_of((row * 100 + column - 1) * 8, 8, trips);
  EXPECT_EQ(range.first, -8);
  EXPECT_EQ(range.end, 909 * 8);
}

Loop column_walk() { return {10, 1, true, {Loop{20, 1, false, {Access{.strides = {8, 80}}}}}}; }

TEST(NestOrder, AnInterchangeSwapsTripsAndStrides) {
  const auto nests = interchanged(column_walk(), 0, 1);
  ASSERT_TRUE(nests);
  ASSERT_EQ(nests->size(), 1);
  const Loop& inner = std::get<Loop>(nests->front().body.at(0));
  EXPECT_EQ(nests->front().trips.constant(), 20);
  EXPECT_EQ(inner.trips.constant(), 10);
  EXPECT_EQ(std::get<Access>(inner.body.at(0)).strides[1], 8);

  Loop triangle = column_walk();
  std::get<Loop>(triangle.body[0]).trips = Expression::counter(0);
  EXPECT_FALSE(interchanged(triangle, 0, 1));
}

TEST(NestOrder, AJamKeepsTheNumberOfAccesses) {
  const auto outer = jammed(column_walk(), 0, 4);
  ASSERT_TRUE(outer);
  const Loop& inner = std::get<Loop>(outer->body.at(0));
  EXPECT_DOUBLE_EQ(outer->share * outer->trips.value() * inner.body.size(), 10);
  EXPECT_EQ(std::get<Access>(inner.body.back()).offset, 24);
}

}  // namespace
}  // namespace cyclecast
