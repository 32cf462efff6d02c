/* The scope guard of regions, and LIKWID's markers. */
#include <dwell.h>
#include <likwid-marker.h>
#include <likwid.h>

#include "subject.h"

KEEP static void throws()
{
    dwell::region guard("thrown");
    guard.work(10, 40);
    throw 1;
}

KEEP static void marked()
{
    if (LIKWID_MARKER_START("marked") < 0)
        abort();
    spin(1000);
    LIKWID_MARKER_STOP("marked");
}

int main()
{
    LIKWID_MARKER_INIT;
    LIKWID_MARKER_THREADINIT;
    LIKWID_MARKER_REGISTER("marked");
    const dwell::region guard("all");
    for (int i = 0; i < 100; i++) {
        try {
            throws();
        } catch (int) {
            marked();
        }
        if (i == 9)
            LIKWID_MARKER_RESET("marked");
    }
    int event_count = 1, calls = 0;
    double events[1], seconds = 0;
    LIKWID_MARKER_GET("marked", &event_count, events, &seconds, &calls);
    printf("got %d %d %.0f\n", event_count, calls, seconds * 1e9);
    LIKWID_MARKER_SWITCH;
    LIKWID_MARKER_CLOSE;
    return 0;
}
