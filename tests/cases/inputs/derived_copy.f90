! A copy of records of 32 B, 96 B each with write-allocate.
module bodies
  implicit none
  type body
    real(8) :: x, y, z, mass
  end type
contains
  subroutine keep(n, old, new)
    integer, intent(in) :: n
    type(body), intent(out) :: old(n)
    type(body), intent(in) :: new(n)
    old = new
  end subroutine
end module
