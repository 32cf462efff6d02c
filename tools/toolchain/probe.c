/* dwell-probe leaves a recording, from which `dwell doctor` learns what the runtime makes of this
 * machine. */
#include "dwell.h"

int main(void)
{
    dwell_region_begin("probe");
    dwell_region_end("probe");
    return 0;
}
