/* Work of a known CPU time, whatever else the processor does. */
#ifndef UNEVEN_H
#define UNEVEN_H

#include "subject.h"

UNSEEN void burn(long long ns)
{
    for (long long end = read_clock(CLOCK_THREAD_CPUTIME_ID) + ns;
         read_clock(CLOCK_THREAD_CPUTIME_ID) < end;)
        spin(5000);
}

#define MS 1000000LL

#endif
