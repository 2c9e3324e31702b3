! A copy of doubles, 24 B each, as the do loop gives.
subroutine keep(old, new)
  implicit none
  real(8), allocatable, intent(inout) :: old(:)
  real(8), allocatable, intent(in) :: new(:)
  old = new
end subroutine
