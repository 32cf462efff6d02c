! Regions in Fortran, with a name that blanks pad.
program marked
  use dwell
  implicit none
  character(len=20) :: padded = 'sweep'
  integer :: i
  do i = 1, 5
    call dwell_region_begin(padded)
    call dwell_region_work('sweep', 2d0, 16d0)
    call dwell_region_end('sweep')
  end do
end program
