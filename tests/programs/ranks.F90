! The same calls through each of MPI's Fortran bindings.
subroutine share(rank)
#if defined(F08)
    use mpi_f08
#elif defined(MODULE)
    use mpi
#else
    include 'mpif.h'
#endif
    integer :: rank, status, numbers(10)
    numbers = rank
    if (rank == 0) call MPI_Send(numbers, 10, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, status)
    if (rank == 1) call MPI_Recv(numbers, 10, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, status)
    numbers = numbers + 1
    call MPI_Allreduce(MPI_IN_PLACE, numbers, 5, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, status)
    if (numbers(1) /= 2) error stop
end subroutine

program ranks
    use mpi
    integer :: rank, status
    call MPI_Init(status)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, status)
    call share(rank)
    call MPI_Finalize(status)
end program
