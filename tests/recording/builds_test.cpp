// Programs are built as their users build them, recorded at small sizes, and predicted at another.
#include "tests/recording/project.hpp"

namespace cyclecast {
namespace {

using ::testing::HasSubstr;

TEST_F(Project, MakeBuildsAStaticLibraryInParallel) {
  sandbox.write("main.c", R"(#include <stdio.h>
#include <stdlib.h>
void smooth(int n, double* to, const double* from);
int main(int argc, char** argv) {
  const int n = atoi(argv[1]), steps = atoi(argv[2]);
  double *a = calloc(n * n, 8), *b = calloc(n * n, 8);
  a[n + 1] = 1;
  for (int step = 0; step < steps; ++step) {
    smooth(n, b, a);
    double* old = a;
    a = b, b = old;
  }
  printf("%.17g\n", a[2 * n + 2]);
}
)");
  sandbox.write("lib/smooth.c", R"(void smooth(int n, double* to, const double* from) {
  for (int j = 1; j < n - 1; ++j)
    for (int i = j * n + 1; i < j * n + n - 1; ++i)
      to[i] = WEIGHT * (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]);
}
)");
  sandbox.write("Makefile",
                "CFLAGS = -O3 -DWEIGHT=0.25\napp: main.o libsmooth.a ; $(CC) -o $@ main.o -L. -lsmooth\n"
                "libsmooth.a: lib/smooth.o ; ar rcs $@ $^\n");
  const Outcome plain = type("make -s CC=gcc && ./app 20 10");
  ASSERT_TRUE(ended(type("make -B -j2 CC='cyclecast wrap gcc'"), 0));
  EXPECT_EQ(type("./app 20 10").output, plain.output);

  ASSERT_TRUE(ended(record_at("20 30 40", "./app $n 100"), 0));
  const auto with_more_steps = static_cast<double>(recording().size());
  ASSERT_TRUE(ended(record_at("20 30 40", "./app $n 10"), 0, {plain.output, "3 run(s)"}));
  EXPECT_NEAR(with_more_steps / static_cast<double>(recording().size()), 1, 0.1);

  const auto large = predicted("-p n=4000");
  EXPECT_EQ(large["profile"][0]["name"], "smooth");
  EXPECT_EQ(large["profile"][0]["calls"], 10);
  EXPECT_EQ(loop_of(large, "smooth")["iterations"], 3998 * 3998);
  EXPECT_NEAR(loop_of(large, "smooth")["traffic"].back()["bytes_in"], 16, 0.2);
  EXPECT_EQ(loop_of(predicted("-p n=300"), "smooth")["traffic"].back()["bytes_in"], 0);
  EXPECT_THAT(large["commands"].dump(), HasSubstr("gcc"));
  // The recorded arrays fit a few pages, yet each page of the large ones faults, and at most thrice.
  const double pages = 2 * 4000.0 * 4000 * 8 / 4096;
  EXPECT_THAT(row_of(large, "page faults")["calls"].get<double>(),
              ::testing::AllOf(::testing::Gt(pages / 2), ::testing::Lt(3 * pages)));
}

TEST_F(Project, CMakeLaunchesItForClassesThatAllocateInEachStep) {
  sandbox.write("CMakeLists.txt",
                "cmake_minimum_required(VERSION 3.25)\nproject(app CXX)\nadd_library(field field.cpp)\n"
                "add_executable(app main.cpp)\ntarget_link_libraries(app field)\n");
  sandbox.write("field.hpp", R"(#include <vector>
struct Field {
  explicit Field(int cells) : values(cells, 1.0) {}
  void advance();
  std::vector<double> values;
};
)");
  sandbox.write("field.cpp", R"(#include "field.hpp"
void Field::advance() {
  std::vector<double> next(values.size());
  for (std::size_t i = 1; i < values.size(); ++i) next[i] = values[i] - values[i - 1];
  values.swap(next);
}
)");
  sandbox.write("main.cpp", R"(#include <cstdlib>
#include "field.hpp"
int main(int, char** argv) {
  Field field(std::atoi(argv[1]));
  for (int step = 0; step < 20; ++step) field.advance();
}
)");
  ASSERT_TRUE(ended(type("CXX=g++ cmake -B out -DCMAKE_BUILD_TYPE=Release "
                         "'-DCMAKE_CXX_COMPILER_LAUNCHER=cyclecast;wrap' "
                         "'-DCMAKE_CXX_LINKER_LAUNCHER=cyclecast;wrap' && cmake --build out"),
                    0));
  ASSERT_TRUE(ended(record_at("1000 2000 3000", "out/app $n"), 0));
  // Blocks of 80 MB are mapped afresh each time, though the recorded ones were not.
  const auto run = predicted("-p n=1e7");
  EXPECT_GE(row_of(run, "page faults")["calls"], 20 * 8e7 / 4096);
  EXPECT_EQ(row_of(run, "allocation")["calls"], 21);

  sandbox.write("field.hpp", "struct Field;\n");
  EXPECT_TRUE(refused(type("cyclecast predict run.toml -m xeon-e5-2680"), {"field.hpp changed"}));
}

TEST_F(Project, FortranModulesKeepTheirSizes) {
  sandbox.write("grid.f90", R"(module grid
  integer :: nx
  real(8), allocatable :: u(:, :), v(:, :)
contains
  subroutine diffuse()
    integer :: i, j
    do j = 2, nx - 1
      do i = 1, nx
        v(i, j) = u(i, j - 1) + u(i, j + 1)
      end do
    end do
  end subroutine
end module
)");
  sandbox.write("main.f90", R"(program main
  use grid
  character(8) :: word
  integer :: step
  call get_command_argument(1, word)
  read(word, *) nx
  allocate(u(nx, nx), v(nx, nx))
  u = 1.5d0
  do step = 1, 7
    call diffuse()
  end do
  print '(F6.2)', v(2, 2)
end program
)");
  for (const std::string compiler : {"gfortran", "flang-22"}) {
    SCOPED_TRACE(compiler);
    ASSERT_TRUE(ended(type("rm -f *.mod; fc='cyclecast wrap " + compiler +
                           " -O2'; $fc -c grid.f90 && $fc -c main.f90 && $fc -o app main.o grid.o"),
                      0));
    ASSERT_TRUE(ended(record_at("20 30 40", "./app $n"), 0, {"3.00"}));
    const auto run = predicted("-p n=500");
    EXPECT_EQ(loop_of(run, "diffuse")["iterations"], 500 * 498);
    EXPECT_EQ(row_of(run, "diffuse")["calls"], 7);
  }
}

TEST_F(Project, ASizeMayBeAMacro) {
  sandbox.write("fixed.c", R"(double a[N], b[N];
void add(void) {
  for (int i = 0; i < N; ++i) a[i] += b[i];
}
int main(void) {
  for (int step = 0; step < 5; ++step) add();
}
)");
  ASSERT_TRUE(
      ended(record_at("100 200 300", "./app", "cyclecast wrap gcc -O2 -DN=$((2 * n)) fixed.c -o app"), 0));
  EXPECT_EQ(loop_of(predicted("-p n=5000"), "add")["iterations"], 10'000);
}

constexpr std::string_view ring_in_c = R"(#include <mpi.h>
#include <stdlib.h>
void halve(int n, double* x) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) x[i] /= 3;
}
int main(int argc, char** argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int n = atoi(argv[1]) / ranks;
  double* x = calloc(n, 8);
  for (int step = 0; step < 6; ++step) {
    halve(n, x);
    MPI_Sendrecv_replace(x, 10, MPI_DOUBLE, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
}
)";

TEST_F(Project, RanksAndTheirThreadsAreRecorded) {
  sandbox.write("ring.c", ring_in_c);
  ASSERT_TRUE(ended(type("cyclecast wrap mpicc -O2 -fopenmp ring.c -o app"), 0));
  ASSERT_TRUE(
      ended(record_at("100 200", "mpirun --oversubscribe -n 2 ./app $n", "export OMP_NUM_THREADS=2"), 0));
  EXPECT_THAT(recording(), ::testing::AllOf(HasSubstr("threads = 2\n"), HasSubstr("bytes = 80\n")));
  const auto two = predicted("-p n=2e6"), eight = predicted("-p n=2e6 --cores 8");
  EXPECT_EQ(two["ranks"], 2);
  EXPECT_EQ(loop_of(two, "halve")["iterations"], 1e6);
  EXPECT_EQ(row_of(two, "MPI_Sendrecv_replace")["calls"], 6);
  EXPECT_LT(row_of(eight, "halve")["seconds"], row_of(two, "halve")["seconds"].get<double>() / 3);
}

TEST_F(Project, FortranMayUseMpi) {
  sandbox.write("total.f90", R"(program total
  use mpi
  real(8) :: part(500), whole(500)
  integer :: i, error
  call mpi_init(error)
  do i = 1, 500
    part(i) = i
  end do
  call mpi_allreduce(part, whole, 500, mpi_double_precision, mpi_sum, mpi_comm_world, error)
  print '(F6.1)', whole(21)
  call mpi_finalize(error)
end program
)");
  ASSERT_TRUE(ended(type("cyclecast wrap mpif90 -O2 total.f90 -o app"), 0));
  ASSERT_TRUE(ended(record_at("1", "mpirun --oversubscribe -n 2 ./app"), 0, {"42.0"}));
  EXPECT_THAT(recording(), HasSubstr("bytes = 4000\n"));
  EXPECT_EQ(row_of(predicted(""), "mpi_allreduce_")["kind"], "messages");
}

}  // namespace
}  // namespace cyclecast
