/* A little of all that a page or an export shows. usage: tour [odd | slower] */
#define _GNU_SOURCE
#include <dwell.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "subject.h"

enum { PAGES = 2000, PAGE = 4096, ROUNDS = 2000000 };

KEEP void works(long rounds)
{
    for (volatile long i = 0; i < rounds; i++) /* the loop */
        spin(8);
}

KEEP void lightly(void)
{
    for (int i = 0; i < 7; i++)
        CALL(works, ROUNDS / 7);
}

KEEP void heavily(int times)
{
    CALL(works, (long)times * ROUNDS);
}

KEEP void naps(void)
{
    usleep(40000);
    FENCE();
}

KEEP void touches(void)
{
    size_t size = (size_t)PAGES * PAGE;
    char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(pages, size, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < size; at += PAGE)
        pages[at] = 1;
}

KEEP void *helps(void *name)
{
    pthread_setname_np(pthread_self(), name);
    CALL(lightly);
    CALL(naps);
    return NULL;
}

KEEP void hires(char *name)
{
    pthread_t thread;
    pthread_create(&thread, NULL, helps, name);
    pthread_join(thread, NULL);
}

KEEP void forks(void)
{
    if (fork() == 0) {
        CALL(works, ROUNDS / 2);
        _exit(3);
    }
    wait(NULL);
}

void oddly(void) __asm__("\"</script><img src=x> &amp; 'a'; =cmd()\"");

int main(int argc, char **argv)
{
    int is_odd = is_word(argc, argv, "odd");
    const char *region = is_odd ? "\"]; <b>\\N\n\xff\x1b[31m ; 7" : "solve";
    dwell_region_begin(region);
    CALL(heavily, is_word(argc, argv, "slower") ? 12 : 4);
    dwell_region_work(region, 1e6, 4e6);
    dwell_region_end(region);
    CALL(lightly);
    CALL(touches);
    CALL(naps);
    CALL(hires, is_odd ? "</style>\"\n\xfe" : "helper");
    CALL(forks);
    if (is_odd)
        CALL(oddly);
    return 0;
}

#line 1 "<i>\"odd\"; file.c"
KEEP void oddly(void)
{
    spin(20L * ROUNDS);
}
