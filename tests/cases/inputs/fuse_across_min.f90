subroutine limit(n, c, dt)
  integer :: n, i
  real(8) :: c(n), dt
  dt = 1d30
  do i = 1, n
    dt = min(dt, c(i))
  end do
end subroutine
subroutine advance(n, c, u, dt)
  integer :: n, i
  real(8) :: c(n), u(n), dt
  do i = 1, n
    u(i) = u(i) + dt * c(i)
  end do
end subroutine
