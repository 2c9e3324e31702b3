// Sizes that a function takes from its containers before its loops.
#include "tests/predict/source_text.hpp"

namespace cyclecast {
namespace {

TEST(Containers, AVariableThatHoldsALengthIsASize) {
  for (const std::string compiler : {"clang++-22", "g++"}) {
    for (const std::string length :
         {"x.size()", "x.size() - 1", "x.size() / 2", "std::min(x.size(), y.size())",
          "x.size() < y.size() ? x.size() : y.size()"}) {
      const SourceText source(
          "add.cpp",
          "#include <algorithm>\n#include <vector>\n"
          "void add(const std::vector<double>& x, std::vector<double>& y) {\n  const int n = " +
              length + ";\n  for (int i = 0; i < n; ++i) y[i] += x[i];\n}\n",
          {.compiler = compiler});
      const auto instructions = [&](double n) {
        return core_of(loop_of(source.predict({{"*", n}}), "add")).instructions;
      };
      EXPECT_NEAR(instructions(2e6) / instructions(1e6), 2, 0.01) << compiler << ": " << length;
    }
  }
}

TEST(Containers, SoIsOneThatHoldsTheDistanceOfTwoPointers) {
  const SourceText source("range.c", R"(void twice(const double* first, const double* last, double* to) {
  const long n = last - first;
  for (long i = 0; i < n; ++i) to[i] = 2 * first[i];
}
)");
  const auto instructions = [&](double n) {
    return core_of(loop_of(source.predict({{"n", n}}), "twice")).instructions;
  };
  EXPECT_NEAR(instructions(2e6) / instructions(1e6), 2, 0.01);
}

}  // namespace
}  // namespace cyclecast
