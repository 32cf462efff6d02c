! SPDX-License-Identifier: MIT
!
! Solves a dense linear system by LU decomposition with partial pivoting. As in LINPACK, the work is
! done a column at a time by a few vector routines. usage: lu [ORDER]

! The place of the element that is largest in magnitude.
integer function isamax(n, x)
  implicit none
  integer, intent(in) :: n
  real, intent(in) :: x(n)
  integer :: i
  isamax = 1
  do i = 2, n
    if (abs(x(i)) > abs(x(isamax))) isamax = i
  end do
end function isamax

subroutine sscal(n, a, x)
  implicit none
  integer, intent(in) :: n
  real, intent(in) :: a
  real, intent(inout) :: x(n)
  x = a * x
end subroutine sscal

subroutine saxpy(n, a, x, y)
  implicit none
  integer, intent(in) :: n
  real, intent(in) :: a, x(n)
  real, intent(inout) :: y(n)
  integer :: i
  if (a == 0) return
  do i = 1, n
    y(i) = y(i) + a * x(i)
  end do
end subroutine saxpy

! Replaces a by its factors. The multipliers are kept with their signs changed.
subroutine factor(n, a, pivots)
  implicit none
  integer, intent(in) :: n
  real, intent(inout) :: a(n, n)
  integer, intent(out) :: pivots(n)
  integer, external :: isamax
  integer :: column, k, row
  real :: top
  do k = 1, n
    row = k - 1 + isamax(n - k + 1, a(k, k))
    pivots(k) = row
    if (a(row, k) == 0) error stop 'the matrix is singular'
    if (k == n) exit
    a([k, row], k) = a([row, k], k)
    call sscal(n - k, -1 / a(k, k), a(k + 1, k))
    do column = k + 1, n
      top = a(row, column)
      a(row, column) = a(k, column)
      a(k, column) = top
      call saxpy(n - k, top, a(k + 1, k), a(k + 1, column))
    end do
  end do
end subroutine factor

! Replaces b by the solution.
subroutine solve(n, a, pivots, b)
  implicit none
  integer, intent(in) :: n, pivots(n)
  real, intent(in) :: a(n, n)
  real, intent(inout) :: b(n)
  integer :: k
  real :: top
  do k = 1, n - 1
    top = b(pivots(k))
    b(pivots(k)) = b(k)
    b(k) = top
    call saxpy(n - k, top, a(k + 1, k), b(k + 1))
  end do
  do k = n, 1, -1
    b(k) = b(k) / a(k, k)
    call saxpy(k - 1, -b(k), a(1, k), b)
  end do
end subroutine solve

program lu
  implicit none
  integer :: n = 1200
  character(20) :: word
  real, allocatable :: a(:, :), original(:, :), b(:), x(:)
  integer, allocatable :: pivots(:)

  if (command_argument_count() > 0) then
    call get_command_argument(1, word)
    read (word, *) n
  end if
  allocate (a(n, n), pivots(n))
  call random_init(repeatable=.true., image_distinct=.false.)
  call random_number(a)
  a = a - 0.5
  original = a
  b = sum(a, dim=2)
  x = b

  call factor(n, a, pivots)
  call solve(n, a, pivots, x)
  print '(a, i0, a, es8.2)', 'order ', n, ', relative residual ', &
    maxval(abs(matmul(original, x) - b)) / (maxval(sum(abs(original), dim=2)) * maxval(abs(x)))
end program lu
