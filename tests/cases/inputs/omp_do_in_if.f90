subroutine two_arms(mode, n, m, a, b)
  implicit none
  integer :: mode, n, m, i, j
  real(8) :: a(n, m), b(n, m)
  !$omp parallel
  if (mode == 1) then
    !$omp do
    do j = 1, m
      do i = 1, n
        a(i, j) = 2 * b(i, j)
      end do
    end do
    !$omp end do
  else
    !$omp do
    do j = 1, m
      do i = 1, n
        a(i, j) = 3 + b(i, j)
      end do
    end do
    !$omp end do
  end if
  !$omp end parallel
end subroutine
