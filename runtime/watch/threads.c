/* SPDX-License-Identifier: MIT
 * Wrappers that record a thread from its first instruction, with who created it; and that
 * follow it from fiber to fiber. */
#include "calls.h"
#include "children.h"
#include "wrapper.h"

/* What a new thread needs to know. It gives the record back, and so they are few. */
struct birth {
    struct dwell_pooled pooled;
    long (*start)(long argument);
    long argument;
    struct dwell_thread_record *creator;
    struct dwell_edge *creator_edge;
};

static struct dwell_pool births;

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
    dwell_pool_give_back(&births, &birth->pooled);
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
static struct birth *prepare(long start, long argument, struct dwell_spot spot)
{
    struct dwell_thread *thread = creating_thread();
    struct birth *birth = thread ? dwell_pool_obtain(&births, sizeof(struct birth)) : NULL;
    if (birth) {
        birth->start = (long (*)(long))start;
        birth->argument = argument;
        birth->creator = thread->record;
        birth->creator_edge = dwell_children_caller(thread, spot);
    }
    return birth;
}

/* Both functions return zero for success. */
static long conclude(struct birth *birth, long result)
{
    if ((int)result != 0)
        dwell_pool_give_back(&births, &birth->pooled);
    return result;
}

DWELL_WRAPPER(pthread_create)
{
    struct birth *birth = prepare(c, d, DWELL_WRAPPER_SPOT());
    if (!birth)
        return DWELL_PASS_ON(pthread_create);
    c = (long)begin_thread;
    d = (long)birth;
    return conclude(birth, DWELL_PASS_ON(pthread_create));
}

DWELL_WRAPPER(thrd_create)
{
    struct birth *birth = prepare(b, c, DWELL_WRAPPER_SPOT());
    if (!birth)
        return DWELL_PASS_ON(thrd_create);
    b = (long)begin_thread;
    c = (long)birth;
    return conclude(birth, DWELL_PASS_ON(thrd_create));
}

/* The fiber may be on another thread by now, so no address of a thread-local may be kept. */
DWELL_HOOK_CODE __attribute__((noinline)) static void follow_switch(struct dwell_spot spot)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (thread)
        dwell_calls_running(thread, spot);
}

/* The next hook would notice the switch too, but not when it was. */
DWELL_WRAPPER(swapcontext)
{
    long result = DWELL_PASS_ON(swapcontext);
    follow_switch(DWELL_WRAPPER_SPOT());
    return result;
}

DWELL_WRAPPER(pthread_cancel)
{
    long result = DWELL_PASS_ON(pthread_cancel);
    if (dwell_process.state == DWELL_RECORDING)
        dwell_sampler_reclaim();
    return result;
}
