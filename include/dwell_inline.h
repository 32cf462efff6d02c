/* SPDX-License-Identifier: MIT
 *
 * The contract between the runtime and the hooks that `dwell compile` expands into a program's
 * code. Objects that were built against it name the state below, so a change to anything here
 * needs a new name for that symbol: then old objects fail to link, and do not miscount. */
#ifndef DWELL_INLINE_H
#define DWELL_INLINE_H

#include <stdint.h>

/* The runtime's thread-local state. */
#define DWELL_INLINE_STATE "dwell_state_1"

/* The same, under a name that executables do not export, and that their linker can therefore turn
 * into a constant. In a shared library it may be an idle copy, and every hook takes its slow path.
 */
#define DWELL_INLINE_OWN_STATE "dwell_own_state_1"

/* Pairs of 64-bit addresses: the start and the end of each stretch of expanded code. Its name
 * makes linkers and objcopy treat it as they treat debug information. */
#define DWELL_INLINE_RANGES_SECTION ".debug_dwell_hooks"

/* `dwell compile` defines this symbol in what it links, unless it was told which hooks to use. */
#define DWELL_CHOSEN_HOOKS_MARK "dwell_chose_hooks"

/* Each entry names a constant and gives its value; the runtime checks them against its types. */
#define DWELL_INLINE_CONSTANTS(X)   \
    X(DWELL_AT_STATE_TOP, 0)        \
    X(DWELL_AT_STATE_TICK, 8)       \
    X(DWELL_AT_STATE_TICK_WORD, 16) \
    X(DWELL_AT_FRAME_POSITION, 0)   \
    X(DWELL_AT_FRAME_SLOTS, 8)      \
    X(DWELL_AT_FRAME_EDGE, 16)      \
    X(DWELL_AT_FRAME_RETURN, 24)    \
    X(DWELL_FRAME_SIZE, 64)         \
    X(DWELL_AT_EDGE_CALLS, 24)      \
    X(DWELL_AT_EDGE_SLOTS, 32)      \
    X(DWELL_AT_SLOT_TAG, 0)         \
    X(DWELL_AT_SLOT_EDGE, 8)        \
    X(DWELL_SLOT_SIZE, 16)          \
    X(DWELL_SLOT_COUNT, 1024)       \
    X(DWELL_TAIL_DISTANCE, 5)       \
    X(DWELL_POLL_SIZE, 28)          \
    X(DWELL_ID_SHAPE_BITS, 2)       \
    X(DWELL_SHAPE_CALLER, 0)        \
    X(DWELL_SHAPE_LEAF, 1)          \
    X(DWELL_SHAPE_TINY, 2)

#define DWELL_INLINE_ENUMERATOR(name, value) name = (value),
enum { DWELL_INLINE_CONSTANTS(DWELL_INLINE_ENUMERATOR) };

/* A function's id is, from the lowest bit: its shape, the index of its slot, and random bits.
 *
 * A CALLER has a frame on the shadow stack. A LEAF calls nothing, and has a frame only when it is
 * timed. A TINY leaf is too short to be worth timing, and has no exit hook. */
#define DWELL_ID_BITS 29

/* What follows an entry hook's call of the runtime. */
struct __attribute__((packed)) dwell_inline_miss {
    uint8_t jump_back[5];
    uint8_t no_operation[3];
    int32_t id;
    uint8_t second_no_operation[3];
    int32_t site; /* relative to the end of this; the second byte of the entry hook */
};

#endif
