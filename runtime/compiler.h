/* SPDX-License-Identifier: MIT */
#ifndef DWELL_COMPILER_H
#define DWELL_COMPILER_H

#define DWELL_EXPORT __attribute__((visibility("default")))
#define DWELL_INLINE static inline __attribute__((always_inline))

/* For code that runs while its thread is not marked busy: the sampler knows it by its section. */
#define DWELL_HOOK_CODE __attribute__((section("dwell_hooks")))

extern const char __start_dwell_hooks[] __attribute__((visibility("hidden")));
extern const char __stop_dwell_hooks[] __attribute__((visibility("hidden")));

#define dwell_is_hook(address) \
    ((address) >= (uintptr_t)__start_dwell_hooks && (address) < (uintptr_t)__stop_dwell_hooks)

#define dwell_likely(condition) __builtin_expect(!!(condition), 1)
#define dwell_unlikely(condition) __builtin_expect(!!(condition), 0)

/* Keeps memory accesses in order as a signal handler, or a reader of a dead process, sees them. */
#define dwell_barrier() __atomic_signal_fence(__ATOMIC_SEQ_CST)

/* Makes a word that threads share at least `value`. */
#define DWELL_RAISE(word, value)                                                                 \
    do {                                                                                         \
        __typeof__(*(word)) seen = __atomic_load_n(word, __ATOMIC_RELAXED), least = (value);     \
        while (seen < least && !__atomic_compare_exchange_n(word, &seen, least, true,            \
                                                            __ATOMIC_RELEASE, __ATOMIC_RELAXED)) \
            continue;                                                                            \
    } while (0)

/* The half of a wider integer that has its lowest bits. */
#define DWELL_LOW_WORD(integer)    \
    ((const uint32_t *)(integer) + \
     (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && sizeof *(integer) == 8))

#define dwell_count_of(array) (sizeof(array) / sizeof((array)[0]))

#endif
