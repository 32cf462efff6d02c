/* SPDX-License-Identifier: MIT
 *
 * The signal is the one that glibc keeps for cancelling threads. A program cannot block it, wait
 * for it or reset its handler through libc, so it never meets one. glibc's own handler ignores
 * timers, and gets every signal that is not a sample. The kernel drops a timer's pending signal
 * at exec. */
#include "sampler.h"

#include <signal.h>

#include "counters/counters.h"
#include "lock.h"
#include "modules.h"
#include "output.h"
#include "samples.h"
#include "signal_stack.h"
#include "stack.h"
#include "system.h"

enum {
    SAMPLE_SIGNAL = 32,
    /* CPU timers expire only at ticks, so this asks for every tick. */
    INTERVAL_NS = 500000,
    SILENCE_NS = 30000000,
    MOST_HELD_SAMPLES = 3,
};

typedef void signal_handler(int number, siginfo_t *info, void *context);

typedef uint64_t kernel_mask __attribute__((may_alias, aligned(sizeof(long))));

/* The kernel's layout, which is not libc's. */
struct action {
    signal_handler *handler;
    unsigned long flags;
#if !defined __riscv && !defined __loongarch__
    void (*restorer)(void);
#endif
    kernel_mask mask;
};

static struct action displaced;
static bool is_installed;

static bool has_code(uint16_t module, uintptr_t address)
{
    return dwell_modules_contains(module, address) &&
           dwell_modules_contains(module, address + DWELL_ARCH_HOOK_SITE_SIZE);
}

static bool leads_to_hook(uintptr_t stub)
{
    uintptr_t target = dwell_arch_follow_stub(stub);
    return dwell_is_hook(target);
}

/* Whether the code is a call of a hook, the setting of its arguments, or where it returns to. */
static bool is_hook_site(uint16_t module, uintptr_t address, enum dwell_hook_kind hook)
{
    uintptr_t last = address + (hook == DWELL_HOOK_CYG ? DWELL_ARCH_HOOK_SITE_SIZE : 0);
    for (uintptr_t end = address; end <= last; end++) {
        uintptr_t target = dwell_arch_call_target(end);
        if (dwell_is_hook(target) || (has_code(module, target) && leads_to_hook(target)))
            return true;
    }
    return false;
}

/* A stub of the linkage table counts as the function that it leads to. Zero is the runtime. */
static uintptr_t address_to_record(uintptr_t address, enum dwell_hook_kind hook)
{
    if (dwell_is_hook(address))
        return 0;
    uint16_t module = dwell_modules_identify(address);
    if (!has_code(module, address) || !dwell_system_is_readable(address))
        return address;
    uintptr_t target = dwell_arch_follow_stub(address);
    return dwell_is_hook(target) || is_hook_site(module, address, hook) ? 0 : target;
}

/* The CPU time that a sample stands for: more than a tick after a long system call. */
static uint64_t weigh(struct dwell_sampler *sampler, uint64_t cpu_ns)
{
    uint64_t weight = cpu_ns > sampler->cpu_ns ? cpu_ns - sampler->cpu_ns : 0;
    sampler->cpu_ns = cpu_ns;
    return weight;
}

/* Whether the ledger stays open because a signal handler jumped out of a hook. */
static bool is_abandoned(struct dwell_thread *thread)
{
    struct dwell_sampler *sampler = &thread->sampler;
    bool unchanged = sampler->held_stamp_ns == thread->record->stamp_ns;
    sampler->held_samples = unchanged ? sampler->held_samples + 1 : 0;
    sampler->held_stamp_ns = thread->record->stamp_ns;
    return sampler->held_samples >= MOST_HELD_SAMPLES;
}

static void take_sample(struct dwell_thread *thread, struct dwell_spot spot)
{
    struct dwell_ledger *ledger = &thread->ledger;
    if (dwell_is_paused() || (ledger->holder && !is_abandoned(thread))) {
        uint64_t weight = weigh(&thread->sampler, dwell_clock_read(CLOCK_THREAD_CPUTIME_ID));
        /* Timed overhead is in no pool, so it has no claim to a share of one. */
        if (!ledger->in_overhead && !dwell_is_paused())
            dwell_samples_add(thread, dwell_frame_at(dwell_self.top), 0, weight);
        return;
    }
    dwell_ledger_close(ledger);
    uintptr_t address = spot.code;
    /* A fiber that has run no hook since it was resumed gets a frame for the moment. */
    struct dwell_frame guest[] = {
        {.position = DWELL_ROOT_POSITION, .slots = dwell_no_slots, .edge = thread->record->root},
        {.position = spot.position & ~(uintptr_t)DWELL_FRAME_FLAGS,
         .slots = dwell_no_slots,
         .edge = dwell_fibers_locate(thread, spot)}};
    struct dwell_frame *frame =
        guest[1].edge
            ? &guest[guest[1].edge != guest->edge]
            : dwell_ancestry_find_running(&thread->real_stack, dwell_self.top, spot.position);
    dwell_ledger_check(thread, frame, address);
    dwell_samples_add(thread, frame, address_to_record(address, frame->edge->hook),
                      weigh(&thread->sampler, ledger->cpu_ns));
    if (thread->counters)
        dwell_counters_skip(thread);
    dwell_ledger_end_overhead(thread);
}

static void pass_on(int number, siginfo_t *info, ucontext_t *context)
{
    if (!(displaced.flags & SA_SIGINFO) || (uintptr_t)displaced.handler <= (uintptr_t)SIG_IGN)
        return;
    dwell_signals_restore(*(const kernel_mask *)&context->uc_sigmask |
                          dwell_signal_bit(SAMPLE_SIGNAL));
    displaced.handler(number, info, context);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    if (info->si_code != SI_TIMER || info->si_value.sival_ptr != &displaced) {
        pass_on(number, info, context);
        return;
    }
    struct dwell_thread *thread = dwell_thread_existing();
    struct dwell_registers registers = dwell_arch_interrupted(context);
    if (thread && registers.address)
        take_sample(thread, (struct dwell_spot){registers.stack, registers.address});
}

void dwell_sampler_install(void)
{
    struct action current = {0};
    if (dwell_syscall(SYS_rt_sigaction, SAMPLE_SIGNAL, NULL, &current, sizeof current.mask) < 0)
        return;
    /* Only another copy of this runtime blocks every signal. It passes ours on, so taking the
     * signal back from it would make a loop. */
    if (is_installed && current.flags & SA_SIGINFO && current.mask >> 32 == UINT32_MAX)
        return;
    displaced = current;
    struct action ours = {
        .handler = on_signal, .flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK, .mask = UINT64_MAX};
#ifdef DWELL_ARCH_SIGNAL_RETURN
    enum { HAS_RESTORER = 0x04000000 };
    ours.flags |= HAS_RESTORER;
    ours.restorer = DWELL_ARCH_SIGNAL_RETURN;
#endif
    is_installed |=
        dwell_syscall(SYS_rt_sigaction, SAMPLE_SIGNAL, &ours, NULL, sizeof ours.mask) == 0;
}

void dwell_sampler_start(struct dwell_thread *thread)
{
    struct dwell_sampler *sampler = &thread->sampler;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SAMPLE_SIGNAL,
                             .sigev_value.sival_ptr = &displaced,
                             ._sigev_un._tid = (pid_t)thread->record->tid};
    if (!is_installed ||
        dwell_syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &sampler->timer) < 0) {
        dwell_output_note_loss(DWELL_LOSS_SAMPLES);
        return;
    }
    sampler->running = true;
    sampler->cpu_ns = thread->ledger.cpu_ns;
    sampler->signal_stack = dwell_signal_stack_install();
    struct dwell_timespec period_and_delay[] = {{.ns = INTERVAL_NS}, {.ns = INTERVAL_NS}};
    if (dwell_syscall(SYS_timer_settime, sampler->timer, 0, period_and_delay, NULL) < 0)
        dwell_output_note_loss(DWELL_LOSS_SAMPLES);
}

void dwell_sampler_stop(struct dwell_thread *thread)
{
    struct dwell_sampler *sampler = &thread->sampler;
    if (!sampler->running)
        return;
    sampler->running = false;
    dwell_syscall(SYS_timer_delete, sampler->timer);
    if (sampler->signal_stack)
        dwell_signal_stack_remove(sampler->signal_stack);
}

void dwell_sampler_reclaim(void)
{
    uint64_t signals = dwell_lock();
    dwell_sampler_install();
    dwell_unlock(signals);
}

void dwell_sampler_watch(struct dwell_thread *thread)
{
    struct dwell_sampler *sampler = &thread->sampler;
    if (!sampler->running || thread->ledger.cpu_ns < sampler->cpu_ns + SILENCE_NS)
        return;
    sampler->cpu_ns = thread->ledger.cpu_ns;
    dwell_sampler_reclaim();
}
