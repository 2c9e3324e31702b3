module fields
contains
  subroutine relax(u, f)
    real(8), intent(inout) :: u(:, :)
    real(8), intent(in) :: f(:, :)
    u = 0.5d0 * (u + f)
  end subroutine
end module

subroutine axpy(n, a, x, y)
  integer :: n, i
  real(8) :: a, x(n), y(n)
  do i = 1, n
    y(i) = y(i) + a * x(i)
  end do
end subroutine
