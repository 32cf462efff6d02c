/* SPDX-License-Identifier: MIT
 * Wrappers that record a thread from its first instruction, with who created it. */
#include "children.h"
#include "memory.h"
#include "wrapper.h"

/* What a new thread needs to know. It gives the record back, and so they are few. */
struct birth {
    long (*start)(long argument);
    long argument;
    struct dwell_thread_record *creator;
    struct dwell_edge *creator_edge;
    bool is_taken;
    struct birth *next;
};

static struct birth *births;

static struct birth *take_birth(void)
{
    struct birth *birth = __atomic_load_n(&births, __ATOMIC_ACQUIRE);
    for (; birth; birth = birth->next)
        if (!birth->is_taken && !__atomic_exchange_n(&birth->is_taken, true, __ATOMIC_ACQUIRE))
            return birth;
    if (!(birth = dwell_memory_take(sizeof *birth)))
        return NULL;
    birth->is_taken = true;
    birth->next = __atomic_load_n(&births, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&births, &birth->next, birth, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    return birth;
}

static void release(struct birth *birth)
{
    __atomic_store_n(&birth->is_taken, false, __ATOMIC_RELEASE);
}

/* Ends in a tail call, and so is in no backtrace. */
static long begin_thread(struct birth *birth)
{
    long (*start)(long argument) = birth->start;
    long argument = birth->argument;
    dwell_self.is_newborn = !dwell_thread_existing();
    struct dwell_thread *thread = dwell_thread_start();
    if (thread) {
        thread->record->creator_edge = birth->creator_edge;
        thread->record->creator = birth->creator;
    }
    release(birth);
    return start(argument);
}

/* A library may start threads before any hook has run. A preloaded runtime cannot know whether
 * one ever will. */
static struct dwell_thread *creating_thread(void)
{
    struct dwell_thread *thread = dwell_thread_existing();
#ifndef DWELL_IN_EXECUTABLE
    if (dwell_process.state != DWELL_RECORDING)
        return NULL;
#endif
    return thread ? thread : dwell_thread_start();
}

/* Null if the thread is to start unwatched. */
static struct birth *prepare(long start, long argument, uintptr_t position)
{
    struct dwell_thread *thread = creating_thread();
    struct birth *birth = thread ? take_birth() : NULL;
    if (birth) {
        birth->start = (long (*)(long))start;
        birth->argument = argument;
        birth->creator = thread->record;
        birth->creator_edge = dwell_children_caller(thread, position);
    }
    return birth;
}

/* Both functions return zero for success. */
static long conclude(struct birth *birth, long result)
{
    if ((int)result != 0)
        release(birth);
    return result;
}

DWELL_WRAPPER(pthread_create)
{
    struct birth *birth = prepare(c, d, DWELL_WRAPPER_POSITION());
    if (!birth)
        return DWELL_PASS_ON(pthread_create);
    c = (long)begin_thread;
    d = (long)birth;
    return conclude(birth, DWELL_PASS_ON(pthread_create));
}

DWELL_WRAPPER(thrd_create)
{
    struct birth *birth = prepare(b, c, DWELL_WRAPPER_POSITION());
    if (!birth)
        return DWELL_PASS_ON(thrd_create);
    b = (long)begin_thread;
    c = (long)birth;
    return conclude(birth, DWELL_PASS_ON(thrd_create));
}

DWELL_WRAPPER(pthread_cancel)
{
    long result = DWELL_PASS_ON(pthread_cancel);
    if (dwell_process.state == DWELL_RECORDING)
        dwell_sampler_reclaim();
    return result;
}
