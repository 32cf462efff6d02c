! A module procedure, an external one and a contained one.
module vectors
  implicit none
contains
  subroutine scale(x, factor)
    real, intent(inout) :: x(:)
    real, intent(in) :: factor
    x = x * factor
  end subroutine scale
end module vectors

subroutine shift(x, n)
  implicit none
  integer, intent(in) :: n
  real, intent(inout) :: x(n)
  x = x + 1.0
end subroutine shift

program solver
  use vectors
  implicit none
  real :: x(100)
  integer :: i
  x = 1.0
  do i = 1, 500
    call step(i)
  end do
  print *, sum(x)
contains
  subroutine step(k)
    integer, intent(in) :: k
    call scale(x, 0.5)
    if (mod(k, 2) == 0) call shift(x, size(x))
  end subroutine step
end program solver
