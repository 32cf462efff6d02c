/* Says whether this process may count its own page faults. */
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
    struct perf_event_attr attributes = {.size = sizeof attributes,
                                         .type = PERF_TYPE_SOFTWARE,
                                         .config = PERF_COUNT_SW_PAGE_FAULTS,
                                         .exclude_kernel = 1};
    puts(syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0) >= 0 ? "yes" : "no");
    return 0;
}
