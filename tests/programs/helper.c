/* A function in a file of its own. */
#include "subject.h"

KEEP void helper(void)
{
    FENCE();
}
