/* Runs code before main and after it. helper.c has the function that all of it calls. */
#include <pthread.h>

#include "subject.h"

void helper(void);
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *module);
extern void *__dso_handle;

static pthread_key_t key;

static long chosen(void)
{
    return 42;
}

KEEP long (*resolves(void))(void)
{
    helper();
    return chosen;
}

long indirect(void) __attribute__((ifunc("resolves")));

#define OUTSIDE(name, parameter) \
    KEEP void name(parameter)    \
    {                            \
        ARC("-", #name);         \
        CALL(helper);            \
    }

OUTSIDE(preinit, void)
__attribute__((section(".preinit_array"), used)) static void (*preinit_entry)(void) = preinit;
__attribute__((constructor)) OUTSIDE(constructor, void) __attribute__((destructor))
OUTSIDE(destructor, void) OUTSIDE(at_exit, void)
    OUTSIDE(key_destructor, __attribute__((unused)) void *value)
        OUTSIDE(local_destructor, __attribute__((unused)) void *value)

            KEEP void *worker(void *value)
{
    ARC("-", "worker");
    __cxa_thread_atexit_impl(local_destructor, value, &__dso_handle);
    pthread_setspecific(key, &key);
    return NULL;
}

HIDDEN __attribute__((destructor(102))) static void last(void)
{
    print_arcs();
}

int main(void)
{
    pthread_t thread;
    ARC("main", "chosen");
    printf("%ld\n", indirect());
    return atexit(at_exit) || pthread_key_create(&key, key_destructor) ||
           pthread_create(&thread, NULL, worker, NULL) || pthread_join(thread, NULL);
}
