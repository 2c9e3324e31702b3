! sizes: n=33 m=18 | n=221 m=95

! kernel: daxpy(n, 0.5, f64(n), f64(n))
! sizes: n=38 | n=5001
subroutine daxpy(n, a, x, y)
  integer :: n, i
  real(8) :: a, x(*), y(*)
  if (n <= 0) return
  do i = 1, n
    y(i) = y(i) + a * x(i)
  end do
end subroutine

! kernel: dscal(n, 0.5, f64(n * incx), incx)
! sizes: n=30 incx=1 | n=2000 incx=3
subroutine dscal(n, a, x, incx)
  integer :: n, incx, i
  real(8) :: a, x(*)
  do i = 1, n * incx, incx
    x(i) = a * x(i)
  end do
end subroutine

! kernel: five_point(n, m, f64((n + 2) * (m + 2)), f64(n * m))
subroutine five_point(n, m, u, r)
  integer :: n, m, i, j
  real(8) :: u(0:n + 1, 0:m + 1), r(n, m)
  do j = 1, m
    do i = 1, n
      r(i, j) = 4 * u(i, j) - u(i - 1, j) - u(i + 1, j) - u(i, j - 1) - u(i, j + 1)
    end do
  end do
end subroutine

! kernel: wrong_order(n, m, f32(n * m), f32(n * m))
subroutine wrong_order(n, m, a, b)
  integer :: n, m, i, j
  real :: a(n, m), b(n, m)
  do i = 1, n
    do j = 1, m
      a(i, j) = a(i, j) + b(i, j)
    end do
  end do
end subroutine

! kernel: gemm_columns(n, f64(n * n), f64(n * n), f64(n * n))
! sizes: n=17 | n=66
subroutine gemm_columns(n, a, b, c)
  integer :: n, i, j, k
  real(8) :: a(n, n), b(n, n), c(n, n)
  do j = 1, n
    do k = 1, n
      do i = 1, n
        c(i, j) = c(i, j) + a(i, k) * b(k, j)
      end do
    end do
  end do
end subroutine

! kernel: upper_solve(n, dominant(f64, n), f64(n))
subroutine upper_solve(n, u, x)
  integer :: n, i, j
  real(8) :: u(n, n), x(n)
  do j = n, 1, -1
    x(j) = x(j) / u(j, j)
    do i = j - 1, 1, -1
      x(i) = x(i) - x(j) * u(i, j)
    end do
  end do
end subroutine

! kernel: five_fields(n, m, f64(5 * n * m), f64(5 * n * m))
subroutine five_fields(n, m, q, rhs)
  integer :: n, m, i, j, v
  real(8) :: q(5, n, m), rhs(5, n, m)
  do j = 1, m
    do i = 2, n - 1
      do v = 1, 5
        rhs(v, i, j) = rhs(v, i, j) + q(v, i + 1, j) - q(v, i - 1, j)
      end do
    end do
  end do
end subroutine

! kernel: zdotc(n, f64(2 * n), f64(2 * n), f64(2))
subroutine zdotc(n, x, y, total)
  integer :: n, i
  complex(8) :: x(n), y(n), total
  total = 0
  do i = 1, n
    total = total + conjg(x(i)) * y(i)
  end do
end subroutine

! kernel: time_step(n, m, f64(n * m), f64(n * m))
function time_step(n, m, u, c) result(dt)
  integer :: n, m, i, j
  real(8) :: u(n, m), c(n, m), dt
  dt = huge(dt)
  do j = 1, m
    do i = 1, n
      dt = min(dt, 1 / (abs(u(i, j)) + sqrt(c(i, j))))
    end do
  end do
end function

! kernel: wet_cells(n, m, signs(f64, n * m, 0.75), f64(n * m))
subroutine wet_cells(n, m, depth, u)
  integer :: n, m, i, j
  real(8) :: depth(n, m), u(n, m)
  do j = 1, m
    do i = 1, n
      if (depth(i, j) > 0) then ! branch: 0.75
        u(i, j) = u(i, j) / depth(i, j)
      else
        u(i, j) = 0
      end if
    end do
  end do
end subroutine

! kernel: first_negative(n, marked(f32, n, n - 5), i32(1))
subroutine first_negative(n, x, found)
  integer :: n, i, found
  real :: x(n)
  do i = 1, n ! trips: n - 5
    if (x(i) < 0) exit
  end do
  found = i
end subroutine

! kernel: sparse_rows(n, starts(n, mean, 1), indices(n * mean, n, 1), f64(n * mean), f64(n), f64(n))
! sizes: n=36 mean=9 | n=500 mean=27
subroutine sparse_rows(n, start, column, a, x, y)
  integer :: n, start(n + 1), column(*), i, k
  real(8) :: a(*), x(n), y(n), total
  do i = 1, n
    total = 0
    do k = start(i), start(i + 1) - 1 ! trips: mean
      total = total + a(k) * x(column(k))
    end do
    y(i) = total
  end do
end subroutine

! kernel: concurrent(n, m, f64(n * m), f64(n), f64(m))
subroutine concurrent(n, m, a, x, y)
  integer :: n, m, i, j
  real(8) :: a(n, m), x(n), y(m)
  do concurrent (j = 1:m, i = 1:n)
    a(i, j) = x(i) * y(j)
  end do
end subroutine

! kernel: drift(n, f64(7 * n), 0.1)
module atoms
  type atom
    real(8) :: x(3), v(3), mass
  end type
contains
  subroutine drift(n, p, dt)
    integer :: n, i
    type(atom) :: p(n)
    real(8) :: dt
    do i = 1, n
      p(i)%x = p(i)%x + dt * p(i)%v
    end do
  end subroutine
end module

! kernel: shaped_stencil(shaped("u", f64(n * m), n, m), shaped("v", f64(n * m), n, m))
module stencil
contains
  subroutine shaped_stencil(u, v)
    real(8), intent(in) :: u(:, :)
    real(8), intent(out) :: v(:, :)
    integer :: i, j
    do j = 2, size(u, 2) - 1
      do i = 2, size(u, 1) - 1
        v(i, j) = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)
      end do
    end do
  end subroutine
end module

! kernel: columns_by_callee(n, m, f64(n * m))
module columns
contains
  subroutine damp(length, x)
    integer :: length, i
    real(8) :: x(length)
    do i = 1, length
      x(i) = 0.9d0 * x(i)
    end do
  end subroutine
  subroutine columns_by_callee(n, m, a)
    integer :: n, m, j
    real(8) :: a(n, m)
    do j = 1, m
      call damp(n, a(1, j))
    end do
  end subroutine
end module
