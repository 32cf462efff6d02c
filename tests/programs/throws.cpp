// Throws through throws_library.cpp.
#include "throws.h"

extern "C" {

KEEP void fails()
{
    ARC("dives", "fails");
    throw 1;
}

KEEP void recovers()
{
    char room[2000];
    __asm__ volatile("" ::"r"(room) : "memory");
}

KEEP void catches(int depth)
{
    try {
        CALL(dives, depth, fails);
    } catch (int) {
        CALL(recovers);
    }
}

KEEP void delegates(int depth)
{
    ARC("delegates", "dives");
    ARC("delegates", "recovers");
    catches_unseen(depth, fails, recovers);
    FENCE();
}
}

int main()
{
    for (int i = 0; i < 150; i++) {
        CALL(catches, i % 6);
        CALL(delegates, i % 7);
    }
    print_arcs();
    return 0;
}
