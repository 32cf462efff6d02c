/* Brings its own allocator, memcpy and write, and prints how often each was entered. */
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "subject.h"

enum { MALLOC, CALLOC, REALLOC, FREE, MEMCPY, WRITE, KINDS, HEADER = 16 };

static long entered[KINDS];
static _Alignas(HEADER) char heap[1 << 22];
static size_t used;

UNSEEN char *take(int kind, size_t size)
{
    __atomic_fetch_add(&entered[kind], 1, __ATOMIC_RELAXED);
    return heap + __atomic_fetch_add(&used, size / HEADER * HEADER + HEADER, __ATOMIC_RELAXED);
}

UNSEEN void copy(volatile char *to, const char *from, size_t size)
{
    while (size--)
        *to++ = *from++;
}

KEEP void *malloc(size_t size)
{
    return take(MALLOC, size);
}

KEEP void *calloc(size_t count, size_t size)
{
    return take(CALLOC, count * size);
}

KEEP void *realloc(void *old, size_t size)
{
    char *memory = take(REALLOC, size);
    copy(memory, old, old ? size : 0);
    return memory;
}

KEEP void free(void *memory)
{
    (void)memory;
    take(FREE, 0);
}

KEEP void *memcpy(void *to, const void *from, size_t size)
{
    __atomic_fetch_add(&entered[MEMCPY], 1, __ATOMIC_RELAXED);
    copy(to, from, size);
    return to;
}

KEEP ssize_t write(int file, const void *bytes, size_t size)
{
    take(WRITE, 0);
    return syscall(SYS_write, file, bytes, size);
}

KEEP void *works(void *unused)
{
    for (int i = 0; i < 1000; i++) {
        char *memory = malloc(16);
        memcpy(memory, "text", 5);
        free(realloc(memory, 32));
        spin(3000);
    }
    return write(STDOUT_FILENO, "works\n", 6) < 0 ? NULL : unused;
}

/* printf would call them again. */
UNSEEN void print_count(const char *name, long count)
{
    char digits[] = " 000000\n";
    for (int i = 6; i > 0; i--, count /= 10)
        digits[i] = (char)('0' + count % 10);
    syscall(SYS_write, STDOUT_FILENO, name, strlen(name));
    syscall(SYS_write, STDOUT_FILENO, digits, sizeof digits - 1);
}

int main(void)
{
    static const char *const names[] = {"calls malloc", "calls calloc", "calls realloc",
                                        "calls free",   "calls memcpy", "calls write"};
    pthread_t thread;
    works(NULL);
    if (pthread_create(&thread, NULL, works, NULL) || pthread_join(thread, NULL))
        return 1;
    for (int kind = 0; kind < KINDS; kind++)
        print_count(names[kind], entered[kind]);
    _exit(0);
}
