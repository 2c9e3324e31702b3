! 2 * m elements are copied. flang calls its library, although both sides are sections.
subroutine wrap(n, m, u)
  implicit none
  integer, intent(in) :: n, m
  real(8), intent(inout) :: u(n + 4, m)
  u(1:2, :) = u(n + 1:n + 2, :)
end subroutine
