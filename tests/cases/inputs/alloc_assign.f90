! flang fills a temporary (32 B an element) and its library copies that (24 B). gfortran has the first loop alone.
subroutine blend(a, b, c)
  implicit none
  real(8), allocatable, intent(inout) :: a(:)
  real(8), intent(in), contiguous :: b(:), c(:)
  a = b + 0.5d0 * c
end subroutine
