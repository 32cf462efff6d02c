/* Page faults in known numbers. usage: faults [closes|threads] */
#include <dwell.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "subject.h"

enum { PAGE = 4096, PAGES = 10000, FEW = 3000, IDLE_CALLS = 100000 };

UNSEEN char *fresh_pages(size_t count)
{
    char *pages =
        mmap(NULL, count * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(pages, count * PAGE, MADV_NOHUGEPAGE);
    return pages;
}

UNSEEN void sweeps(volatile char *pages)
{
    for (long i = 0; i < PAGES; i++)
        pages[i * PAGE] = 1; /* the faults */
}

KEEP static void touches(char *pages)
{
    sweeps(pages);
}

KEEP static void pokes(volatile char *byte)
{
    *byte = 1;
}

KEEP static void peeks(const volatile char *byte)
{
    (void)*byte;
}

KEEP static void computes(long steps)
{
    spin(steps);
}

/* Its callees are hot and short, and so are only counted, long before they first fault. */
KEEP static void loops(char *pages)
{
    for (long i = 0; i < IDLE_CALLS + FEW; i++) {
        pokes(pages + (i < IDLE_CALLS ? 0 : i - IDLE_CALLS) * PAGE);
        peeks(pages);
        computes(500);
    }
}

KEEP static void clears(char *pages)
{
    void *(*volatile clear)(void *, int, size_t) = memset;
    clear(pages, 1, (size_t)FEW * PAGE);
    FENCE();
}

static void *in_thread(void *unused)
{
    touches(fresh_pages(PAGES));
    return unused;
}

/* Gives the number of every descriptor to a pipe, which must keep its bytes. */
KEEP static void closes(void)
{
    int ends[2];
    char bytes[64] = "";
    if (pipe(ends) || write(ends[1], "kept", 4) != 4)
        exit(1);
    printf("first %d\n", ends[0]);
    for (int file = ends[1] + 1; file < 5000; file++)
        if (fcntl(file, F_GETFD) >= 0)
            dup2(ends[0], file);
    computes(20000000);
    close(ends[1]);
    printf("read %zd\n", read(ends[0], bytes, sizeof bytes));
}

int main(int argc, char **argv)
{
    if (is_word(argc, argv, "closes"))
        closes();
    for (int i = 0; is_word(argc, argv, "threads") && i < 3; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, in_thread, NULL);
        pthread_join(thread, NULL);
    }
    if (argc > 1)
        return 0;
    char *pages = fresh_pages(PAGES);
    dwell_region_begin("touching");
    touches(pages);
    dwell_region_end("touching");
    loops(fresh_pages(FEW));
    clears(fresh_pages(FEW));
    MEASURE("computes", dwell_region_begin("computing"); computes(100000000);
            dwell_region_end("computing"));
    return 0;
}
