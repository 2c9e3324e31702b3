// Fortran's array statements, descriptors and contained procedures, with both compilers.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/sandbox.hpp"

namespace cyclecast {
namespace {

class FortranCases : public testing::TestWithParam<std::string> {
 protected:
  using Report = nlohmann::json;

  [[nodiscard]] static bool with_flang() { return GetParam() == "flang"; }

  [[nodiscard]] Report predicted(const std::string& file, const std::vector<std::string>& options) const {
    std::vector<std::string> arguments{"predict", file,         "-m",      "xeon-e5-2695v3",
                                       "--json",  "--compiler", GetParam()};
    arguments.insert(arguments.end(), options.begin(), options.end());
    const auto outcome = box_.cyclecast(arguments);
    EXPECT_EQ(outcome.status, 0) << file << ": " << outcome.errors << outcome.output;
    return Report::parse(outcome.output);
  }

  [[nodiscard]] Report of_case(const std::string& name, const std::vector<std::string>& options) const {
    return predicted(CYCLECAST_SOURCE_DIR "/tests/cases/inputs/" + name, options);
  }

  [[nodiscard]] Report of_text(std::string_view text, const std::vector<std::string>& options) const {
    return predicted(box_.write("code.f90", text), options);
  }

  static std::vector<double> iterations(const Report& report) {
    std::vector<double> counts;
    for (const auto& loop : report.at("loops")) counts.push_back(loop.at("iterations"));
    return counts;
  }

  // By loop, for each iteration.
  static std::vector<long> memory_bytes(const Report& report) {
    std::vector<long> bytes;
    for (const auto& loop : report.at("loops")) {
      const auto& link = loop.at("traffic").back();
      bytes.push_back(std::lround(link.at("bytes_in").get<double>() + link.at("bytes_out").get<double>()));
    }
    return bytes;
  }

  static double instructions(const Report& report) { return report.at("instructions_executed"); }

 private:
  Sandbox box_;
};

INSTANTIATE_TEST_SUITE_P(With, FortranCases, testing::Values("flang", "gfortran"),
                         [](const auto& compiler) { return compiler.param; });

TEST_P(FortranCases, WholeArraysAreCopied) {
  EXPECT_THAT(memory_bytes(of_case("alloc_copy.f90", {"-p", "*=1e8"})), testing::ElementsAre(24));
  EXPECT_THAT(memory_bytes(of_case("pointer_copy.f90", {"-p", "*=1e8"})), testing::ElementsAre(24));
  const Report records = of_case("derived_copy.f90", {"-p", "n=1e8"});
  EXPECT_THAT(memory_bytes(records), testing::ElementsAre(96));
  EXPECT_THAT(iterations(records), testing::ElementsAre(1e8));
}

TEST_P(FortranCases, SectionsAreCopied) {
  const Report report = of_case("halo_section.f90", {"-p", "n=10", "-p", "m=510"});
  EXPECT_THAT(iterations(report), testing::ElementsAre(1020));
  if (with_flang()) EXPECT_NEAR(instructions(report), 163'519, 8000);  // By callgrind.
}

TEST_P(FortranCases, OnlyTheCompilersOwnTemporariesCount) {
  const auto bytes = [](long through_temporary, long direct) {
    return with_flang() ? std::vector{through_temporary, 24L} : std::vector{direct};
  };
  EXPECT_EQ(memory_bytes(of_case("alloc_assign.f90", {"-p", "*=1e8"})), bytes(32, 32));
  constexpr std::string_view text = R"(
subroutine shift(n, a)
  real(8) :: a(n)
  a(2:n) = 2 * a(1:n - 1)
end
subroutine mirror(n, a)
  real(8) :: a(n)
  a = 2 * &
      a(n:1:-1)
end)";
  EXPECT_EQ(memory_bytes(of_text(text, {"-f", "shift", "-p", "n=1e8"})), bytes(24, 16));
  EXPECT_THAT(memory_bytes(of_text(text, {"-f", "mirror", "-p", "n=1e8"})), testing::ElementsAre(24, 24));
}

constexpr std::string_view grid_module = R"(
module grids
  type base
    real(8), pointer :: weight
    integer :: first
  end type
  type, extends(base) :: grid
    class(base), allocatable :: other
    real(8), allocatable :: u(:, :), v(:)
    integer :: last
  end type
  type(grid) :: global
contains
  subroutine method(g)
    class(grid) :: g
    do i = g%first, g%last
      g%u(i, 2) = 2 * g%v(i)
    end do
  end subroutine
  subroutine of_globals()
    common /sizes/ unused, extra
    integer :: extra
    do i = 1, global%last + extra
      global%v(i) = 2 * global%v(i)
    end do
  end subroutine
  function doubled(n, x) result(y)
    real(8) :: x(n), y(n)
    y = 2 * x
  end function
end module)";

TEST_P(FortranCases, MachineCodeFindsMembersAndGlobals) {
  const Report report =
      of_text(grid_module, {"-p", "first=1", "-p", "last=8000", "-p", "extra=800", "-p", "n=8000"});
  EXPECT_THAT(iterations(report), testing::ElementsAre(8000, 8800, 8000));
  for (const auto& loop : report.at("loops"))  // Only the vector versions are so short.
    EXPECT_THAT(instructions(loop) / loop.at("iterations").get<double>(),
                testing::AllOf(testing::Gt(0.5), testing::Lt(2)));
}

TEST_P(FortranCases, AllocatableMembersAreCopiedToo) {
  const Report report = of_text(R"(
module states
  type state
    integer :: steps
    real(8), allocatable :: u(:)
    real(8), pointer :: shared(:)
    real(4), allocatable :: v(:)
  end type
contains
  subroutine keep(old, new)
    type(state) :: old, new
    old = new
  end subroutine
end module)",
                                {"-p", "new%u.size1=1e8", "-p", "new%v.size1=2e8"});
  EXPECT_THAT(iterations(report), testing::ElementsAre(1e8, 2e8));
  EXPECT_THAT(memory_bytes(report), testing::ElementsAre(24, 12));
}

constexpr std::string_view hidden_procedures = R"(
module hidden
  private
  public :: host
contains
  subroutine scale(n, a)
    real(8) :: a(n)
    do i = 1, n
      a(i) = 2 * a(i)
    end do
  end subroutine
  subroutine host(m, b)
    real(8) :: b(m)
    call scale(m, b)
    call by_arguments(m, b)
    call by_association()
  contains
    subroutine by_arguments(n, a)
      real(8) :: a(n)
      integer :: i
      do i = 1, n
        a(i) = a(i) + 1
      end do
    end subroutine
    subroutine by_association()
      integer :: i
      do i = 1, m
        b(i) = b(i) - 3
      end do
    end subroutine
  end subroutine
end module)";

TEST_P(FortranCases, PrivateAndContainedProceduresArePredicted) {
  EXPECT_THAT(iterations(of_text(hidden_procedures, {"-p", "n=4000", "-p", "m=6000"})),
              testing::UnorderedElementsAre(4000, 4000, 6000));
  EXPECT_THAT(iterations(of_text(hidden_procedures, {"-f", "by_association", "-p", "m=6000"})),
              testing::Contains(6000));
}

}  // namespace
}  // namespace cyclecast
