! SPDX-License-Identifier: MIT
!
! The regions of dwell.h, for Fortran. Blanks at the end of a name are no part of it.
!
! The runtime has these procedures, so the module needs no object file. With -DDWELL_DISABLE they
! are empty ones of its own: compile and link this file, and the program needs no runtime.
module dwell
  implicit none
#ifdef DWELL_DISABLE
contains
#else
  interface
#endif
    subroutine dwell_region_begin(name)
      character(len=*), intent(in) :: name
    end subroutine

    subroutine dwell_region_end(name)
      character(len=*), intent(in) :: name
    end subroutine

    subroutine dwell_region_work(name, flops, bytes)
      character(len=*), intent(in) :: name
      double precision, intent(in) :: flops, bytes
    end subroutine
#ifndef DWELL_DISABLE
  end interface
#endif
end module
