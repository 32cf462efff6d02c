// Throws through recursive frames that have destructors.
#include "subject.h"

extern "C" {

KEEP void cleans_up()
{
    FENCE();
}

struct Guard {
    __attribute__((always_inline, no_instrument_function)) ~Guard()
    {
        count_arc("dives", "cleans_up");
        cleans_up();
    }
};

KEEP void fails()
{
    throw 1;
}

KEEP void dives(int depth)
{
    Guard guard;
    if (depth > 0)
        CALL(dives, depth - 1);
    else
        CALL(fails);
}

KEEP void recovers()
{
    char room[2000];
    __asm__ volatile("" ::"r"(room) : "memory");
}

KEEP void catches(int depth)
{
    try {
        CALL(dives, depth);
    } catch (int) {
        CALL(recovers);
    }
}
}

int main()
{
    for (int i = 0; i < 300; i++)
        CALL(catches, i % 6);
    print_arcs();
    return 0;
}
