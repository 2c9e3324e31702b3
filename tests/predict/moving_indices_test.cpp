// Indices that are not plain counters: they pack, lag behind, or lie a size apart.
#include "tests/predict/source_text.hpp"

namespace cyclecast {
namespace {

double bytes_when_kept(const SourceText& text, const std::string& function, double share) {
  return memory_bytes(loop_of(text.predict({{"n", 2e4}}, {.branch = {{"", share}}}), function));
}

TEST(MovingIndices, AFilterPacksItsOutput) {
  const SourceText text("filters.c", R"(
long branch(long n, float *restrict out, const float *restrict in) {
  long kept = 0;
  for (long i = 0; i < n * n; i++) if (in[i] > 0) out[kept++] = in[i];
  return kept;
}
float *pointer(long n, float *restrict out, const float *restrict in) {
  for (long i = 0; i < n * n; i++) if (in[i] > 0) *out++ = in[i];
  return out;
}
void branchless(long n, float *restrict out, const float *restrict in) {
  for (long i = 0, kept = 0; i < n * n; i++) { out[kept] = in[i]; kept += in[i] > 0; }
}
void rows(long n, float *restrict out, const float *restrict in) {
  for (long j = 0, kept = 0; j < n; j++)
    for (long i = 0; i < n; i++) if (in[j * n + i] > 0) out[kept++] = in[j * n + i];
})");
  for (const auto* function : {"branch", "pointer", "branchless", "rows"}) {
    for (const double share : {0.1, 0.25, 0.9})
      EXPECT_NEAR(bytes_when_kept(text, function, share), 4 + (share * 8), 0.1) << function << " " << share;
  }
}

TEST(MovingIndices, ThePreviousIndexIsANeighbour) {
  const SourceText text("edges.c", R"(
void indices(int n, double *restrict d, const double *restrict x) {
  for (int i = 0, last = n - 1; i < n; last = i++) d[i] = x[i] - x[last];
}
void two_back(int n, double *restrict d, const double *restrict x) {
  for (int i = 0, last = n - 1, before = n - 2; i < n; before = last, last = i++) d[i] = x[i] - x[last] * x[before];
}
void pointers(int n, double *restrict d, const double *restrict x) {
  const double *last = x + n - 1;
  for (int i = 0; i < n; ++i) { d[i] = x[i] - *last; last = x + i; }
})");
  const Prediction prediction = text.predict({{"n", 1e8}});
  for (const auto* function : {"indices", "two_back", "pointers"})
    EXPECT_NEAR(memory_bytes(loop_of(prediction, function)), 24, 0.1) << function;
}

// An FMA and a forwarded store form a chain that closes every `lag` iterations.
TEST(MovingIndices, ADistanceThatIsASizeCarriesAChain) {
  for (const auto* compiler : {"clang-22", "gcc"}) {
    const SourceText text("echo.c", R"(void echo(int n, int lag, double *a, const double *b) {
  for (int i = lag; i < n; i++) a[i] = 0.5 * a[i - lag] + b[i];
})",
                          {.compiler = compiler}, "xeon-6148");
    const auto chain = [&](double lag) {
      const LoopPrediction loop = loop_of(text.predict({{"n", 1000}, {"lag", lag}}), "echo");
      return core_of(loop).steady.value().time->recurrence.value / iterations_per_trip(loop);
    };
    EXPECT_NEAR(chain(1), 9, 1) << compiler;
    EXPECT_LT(chain(500), 1.1) << compiler;
    if (compiler == std::string("clang-22")) EXPECT_NEAR(chain(2), 4.5, 0.5);
  }
}

}  // namespace
}  // namespace cyclecast
