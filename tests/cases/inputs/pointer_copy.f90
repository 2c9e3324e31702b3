! A copy of doubles, at least 24 B each with write-allocate.
subroutine take(p, q)
  implicit none
  real(8), pointer, contiguous :: p(:), q(:)
  p = q
end subroutine
