! The reference LAPACK solves a dense system: long calls. usage: solver ROUNDS
program solver
  implicit none
  call solve()
contains
  recursive subroutine solve()
    integer, parameter :: n = 900
    real(8), allocatable :: a(:, :), b(:)
    integer :: pivots(n), rounds, round, i, j, info
    character(16) :: word
    call get_command_argument(1, word)
    read (word, *) rounds
    allocate (a(n, n), b(n))
    do round = 1, rounds
      do concurrent (j = 1:n, i = 1:n)
        a(i, j) = mod(i * i * 31 + j * j * 17 + i * j, 1009) - 504
      end do
      b = 1
      call dgesv(n, 1, a, n, pivots, b, n, info)
    end do
    print '(i0, es12.4)', info, sum(b)
  end subroutine
end program
