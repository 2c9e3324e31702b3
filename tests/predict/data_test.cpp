// Branches, searches, calls and index arrays: what needs an option, and what the option does.
#include "engine/support/error.hpp"
#include "tests/predict/source_text.hpp"

namespace cyclecast {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Data, SparseRowsGiveASixthOfAFlopPerByte) {
  const SourceText source("spmv.c", R"(
void spmv(int n, const int *start, const int *column, const double *value, const double *x, double *y) {
  for (int i = 0; i < n; ++i) {
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; ++k) sum += value[k] * x[column[k]];
    y[i] = sum;
  }
}
)");
  EXPECT_THAT(reason_of(loop_of(source.predict({{"n", 20000}}), "spmv")), HasSubstr("trips (5 = N)"));
  const LoopPrediction loop = loop_of(source.predict({{"n", 20000}}, {.trips = {{"5", 2000}}}), "spmv");
  EXPECT_EQ(core_of(loop).iterations.value, 4e7);
  EXPECT_NEAR(core_of(loop).flops.value / memory_bytes(loop), 1.0 / 6, 0.002);
  EXPECT_EQ(core_of(loop_of(source.predict({{"n", 1000}}, {.trips = {{"", 2.5}}}), "spmv")).iterations.value,
            2500);
}

// `rows` is the head of the loop over i, and `result` the array that each row stores.
LoopPrediction sweep(const std::string& rows, const std::string& result, double n, double locality) {
  const SourceText source("sweep.c",
                          "void sweep(long n, long m, const int *column, const double *a, const double *d, "
                          "double *x, double *y) {\n" +
                              rows + R"( {
  double sum = 0;
  for (long k = 0; k < m; ++k) sum += a[m * i + k] * x[column[m * i + k]];
)" + result + "[i] = sum / d[i];\n}}\n");
  return loop_of(source.predict({{"n", n}, {"m", 8}}, {.locality = {{"", locality}}}), "sweep");
}

TEST(Data, RowsOfASweepInPlaceWaitForEachOther) {
  const auto slowdown = [](double locality) {
    const std::string rows = "for (long i = 0; i < n; ++i)";
    return sweep(rows, "x", 100, locality).seconds() / sweep(rows, "y", 100, locality).seconds();
  };
  EXPECT_GT(slowdown(1), 1.5);
  EXPECT_NEAR(slowdown(0), 1, 0.05);
}

TEST(Data, ShortRowsAreOneStreamInEitherOrder) {
  const LoopPrediction backwards = sweep("for (long i = n - 1; i >= 0; --i)", "y", 1e7, 1);
  EXPECT_GT(result_of(backwards).traffic.back().run.value, 1e6);
}

TEST(Data, ASmallTableDoesNotShortenTheStreamsBesideIt) {
  const SourceText source("table.c", R"(
void weigh(long n, const double *table, const double *x, double *y) {
  for (long i = 0; i < n; ++i)
    for (int k = 0; k < 64; ++k) y[k] += table[k] * x[8 * i];
}
)");
  const Bytes run = result_of(loop_of(source.predict({{"n", 1e8}}, {}, true), "weigh")).traffic.back().run;
  EXPECT_GT(run.value, 1e6);
}

TEST(ShortRows, ASlowRemainderDoesNotSetThePaceOfTheVectorPart) {
  const SourceText source("rows.c", R"(void roots(long m, long n, double *restrict y, const double *x) {
  for (long j = 0; j < m; ++j)
    for (long i = 0; i < n; ++i) y[j * 64 + i] = __builtin_sqrt(x[j * 64 + i]) / (x[j * 64 + i] + 1);
}
)",
                          {.flags = {"-fno-math-errno", "-mprefer-vector-width=512", "-fno-unroll-loops"}},
                          "epyc-9654");
  const auto seconds = [&](double n) {
    return loop_of(source.predict({{"m", 20}, {"n", n}}), "roots").seconds().value;
  };
  // Rows of 15 are one vector and the remainder that rows of 7 are.
  EXPECT_LT(seconds(15), 1.2 * (seconds(8) + seconds(7)));
}

TEST(Data, AShareIsThatOfTheWholeCondition) {
  for (const std::string condition : {"a[i] > 0", "a[i] > 0 && b[i] > 0", "a[i] > 0 || b[i] > 0",
                                      "a[i] > 0 && a[i] < 9", "a[i] > 0 && b[i] > 0 && b[i] < 9"}) {
    const SourceText source("both.c",
                            "double costly(double);\nvoid some(int n, double *a, const double *b) {\n  for "
                            "(int i = 0; i < n; ++i)\n    if (" +
                                condition + ") a[i] = costly(a[i]);\n}\n");
    const Prediction prediction = source.predict(
        {{"n", 1e6}}, {.branch = {{"4", 0.2}}, .mispredict = {{"", 0}}, .prices = {{"costly", {1000}}}});
    EXPECT_NEAR(core_of(loop_of(prediction, "some")).work.overlapping.value, 200, 12) << condition;
  }
}

TEST(Data, ArgumentsSettleBranchesAndDataWeighsThem) {
  const SourceText source("branch.c", R"(
double costly(double);
void choose(int n, int mode, double *a, const double *b) {
  for (int i = 0; i < n; ++i) {
    if (mode == 1) a[i] = a[i] / b[i] + 1;
    else a[i] *= 2;
  }
}
void sometimes(int n, double *a) {
  for (int i = 0; i < n; ++i) {
    if (a[i] > 0) a[i] = costly(a[i]);
  }
}
)");
  const auto predicted = [&](double mode, double probability) {
    return source.predict(
        {{"n", 1e8}, {"mode", mode}},
        {.branch = {{"11", probability}}, .mispredict = {{"", 0}}, .prices = {{"costly", {1000}}}});
  };
  const Prediction dividing = predicted(1, 0.1), doubling = predicted(0, 0.8);
  EXPECT_NEAR(memory_bytes(loop_of(dividing, "choose")), 24, 0.1);
  EXPECT_NEAR(memory_bytes(loop_of(doubling, "choose")), 16, 0.1);
  for (const auto* prediction : {&dividing, &doubling}) {
    const LoopPrediction loop = loop_of(*prediction, "choose");
    EXPECT_EQ(iterations_per_trip(loop) * core_of(loop).flops.value, flops_per_trip(loop));
  }
  EXPECT_NEAR(core_of(loop_of(dividing, "sometimes")).work.overlapping.value, 100, 10);
  EXPECT_NEAR(core_of(loop_of(doubling, "sometimes")).work.overlapping.value, 800, 20);

  EXPECT_THAT(reason_of(loop_of(source.predict({{"*", 1000}}), "sometimes")), HasSubstr("call (costly = "));
  EXPECT_THAT([&] { (void)source.predict({{"*", 1000}}, {.branch = {{"12", 0.5}}}); },
              ThrowsMessage<InputError>(HasSubstr("choose from 11")));
}

TEST(Sizes, MistakesNameTheirCure) {
  const SourceText source("sizes.c", R"(
void fill(int rows, int columns, double s, double *a) {
  for (int j = 0; j < rows; ++j)
    for (int i = 0; i < columns; ++i) a[(long)j * columns + i] *= s;
}
)");
  const auto refuses = [&](const std::map<std::string, double>& sizes, const char* message) {
    EXPECT_THAT([&] { (void)source.predict(sizes); }, ThrowsMessage<InputError>(HasSubstr(message)));
  };
  refuses({}, "param (rows = 1000) the option param (columns = 1000)");
  refuses({{"rows", 10}, {"colums", 10}}, "did you mean 'columns'");
  refuses({{"*", 2.5}}, "not a whole number");
  refuses({{"*", 1e10}}, "overflows its 32-bit integer");
  refuses({{"*", 0}}, "zero trips");
  EXPECT_EQ(core_of(loop_of(source.predict({{"*", 10}, {"ROWS", 3}, {"s", 0.5}}), "fill")).iterations.value,
            30);
}

}  // namespace
}  // namespace cyclecast
