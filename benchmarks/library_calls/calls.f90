! The statements with which a program reads a size and prints a result.
program calls
  implicit none
  character(len=32) :: word
  integer :: i, n
  real(8) :: x
  do i = 1, 1000
    call get_command_argument(1, word)
    read(word, *) n
    call cpu_time(x)
    call random_number(x)
    print *, 'finished', n, x
  end do
end program
