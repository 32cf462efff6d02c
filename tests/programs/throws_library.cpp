// Recursive frames that have destructors, and a catcher that has no hooks.
#include "throws.h"

struct Guard {
    __attribute__((always_inline, no_instrument_function)) ~Guard()
    {
        ARC("dives", "cleans_up");
        cleans_up();
    }
};

KEEP void cleans_up()
{
    FENCE();
}

KEEP void dives(int depth, void (*at_bottom)())
{
    Guard guard;
    if (depth > 0)
        CALL(dives, depth - 1, at_bottom);
    else
        at_bottom();
}

HIDDEN void catches_unseen(int depth, void (*at_bottom)(), void (*afterwards)())
{
    try {
        dives(depth, at_bottom);
    } catch (int) {
        afterwards();
    }
}
