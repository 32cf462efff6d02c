/* Marks many regions, and calls the root of the functions that growth.py writes. usage: wide
 * REGIONS */
#include <dwell.h>
#include <stdio.h>
#include <stdlib.h>

volatile unsigned long sink;

void f0(void);

int main(int argc, char **argv)
{
    for (long i = argc > 1 ? strtol(argv[1], NULL, 10) : 0; i > 0; i--) {
        char name[32];
        snprintf(name, sizeof name, "region %ld", i);
        dwell_region_begin(name);
        dwell_region_end(name);
    }
    f0();
    return 0;
}
