/* One link of a chain of objects or libraries, built with -DNAME=... and perhaps -DNEXT=... */
#include "subject.h"

#ifndef NAME
#define NAME part
#endif

static KEEP void helper(void)
{
    FENCE();
}

KEEP void NAME(void)
{
    helper();
#ifdef NEXT
    void NEXT(void);
    NEXT();
    NEXT();
#endif
    helper();
    FENCE();
}
