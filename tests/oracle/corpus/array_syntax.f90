! sizes: n=35 m=16 | n=250 m=85

! kernel: whole_arrays(n, m, f64(n * m), f64(n * m), f64(n * m))
subroutine whole_arrays(n, m, a, b, c)
  integer :: n, m
  real(8) :: a(n, m), b(n, m), c(n, m)
  a = b + 2 * c
end subroutine

! kernel: set_to_zero(n, m, f32(n * m))
subroutine set_to_zero(n, m, a)
  integer :: n, m
  real :: a(n, m)
  a = 0
end subroutine

! kernel: copy_whole(n, m, f64(n * m), f64(n * m))
subroutine copy_whole(n, m, old, new)
  integer :: n, m
  real(8) :: old(n, m), new(n, m)
  old = new
end subroutine

! kernel: sections(n, m, f64(n * m), f64(n * m))
subroutine sections(n, m, u, v)
  integer :: n, m
  real(8) :: u(n, m), v(n, m)
  v(2:n - 1, 2:m - 1) = 0.25d0 * (u(:n - 2, 2:m - 1) + u(3:, 2:m - 1) + u(2:n - 1, :m - 2) + u(2:n - 1, 3:))
end subroutine

! kernel: every_other(n, f32(n), f32(2 * n))
subroutine every_other(n, coarse, fine)
  integer :: n
  real :: coarse(n), fine(2 * n)
  coarse = 0.5 * (fine(1::2) + fine(2::2))
end subroutine

! kernel: row_update(n, m, f64(n * m), f64(m))
subroutine row_update(n, m, a, x)
  integer :: n, m, i
  real(8) :: a(n, m), x(m)
  do i = 1, n
    a(i, :) = a(i, :) * x
  end do
end subroutine

! kernel: column_update(n, m, f64(n * m), f64(m), f64(n))
subroutine column_update(n, m, a, x, y)
  integer :: n, m, j
  real(8) :: a(n, m), x(m), y(n)
  do j = 1, m
    y = y + x(j) * a(:, j)
  end do
end subroutine

! kernel: residual(n, m, f64(n * m), f64(n * m))
real(8) function residual(n, m, a, b)
  integer :: n, m
  real(8) :: a(n, m), b(n, m)
  residual = sqrt(sum((a - b)**2))
end function

! kernel: column_dots(n, m, f32(n * m), f32(n), f32(m))
subroutine column_dots(n, m, a, x, y)
  integer :: n, m, j
  real :: a(n, m), x(n), y(m)
  do j = 1, m
    y(j) = dot_product(a(:, j), x)
  end do
end subroutine

! kernel: largest(n, m, i32(n * m))
integer function largest(n, m, a)
  integer :: n, m, a(n, m)
  largest = maxval(abs(a))
end function

! kernel: masked(n, m, signs(f64, n * m, 0.25), f64(n * m))
subroutine masked(n, m, h, q)
  integer :: n, m
  real(8) :: h(n, m), q(n, m)
  where (h > 0) q = q / h ! branch: 0.25
end subroutine

! kernel: assumed_shape(shaped("y", f64(n), n), shaped("x", f64(n), n), 0.5)
! sizes: n=39 | n=4001
subroutine assumed_shape(y, x, a)
  real(8) :: y(:), x(:), a
  y = y + a * x
end subroutine

! kernel: contiguous_cube(shaped("a", f32(n * m * 6), n, m, 6), shaped("b", f32(n * m * 6), n, m, 6))
subroutine contiguous_cube(a, b)
  real, contiguous :: a(:, :, :), b(:, :, :)
  a = a * b + 1
end subroutine

! kernel: apply_elemental(n, f64(n), f64(n))
module gas
contains
  elemental real(8) function pressure(density)
    real(8), intent(in) :: density
    pressure = density * (1 + 0.1d0 * density)
  end function
  subroutine apply_elemental(n, p, density)
    integer :: n
    real(8) :: p(n), density(n)
    p = pressure(density)
  end subroutine
end module

! kernel: vector_subscript(n, f64(n), f64(n), indices(n, n, 1))
subroutine vector_subscript(n, y, x, order)
  integer :: n, order(n)
  real(8) :: y(n), x(n)
  y = y + x(order)
end subroutine

! kernel: phase_shift(n, f32(2 * n), f32(2 * n))
subroutine phase_shift(n, psi, phase)
  integer :: n
  complex :: psi(n), phase(n)
  psi = psi * phase
end subroutine
