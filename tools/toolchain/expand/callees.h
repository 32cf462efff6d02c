/* What is known of the library functions that programs call. */
#ifndef CALLEES_H
#define CALLEES_H

enum callee_trait {
    CALLEE_NEVER_WAITS = 1,
    /* It takes no argument on the stack, throws nothing, and is no cancellation point. */
    CALLEE_SIMPLE = 2,
    /* After it, frames may be dead or belong to another process. */
    CALLEE_RETURNS_ODDLY = 4,
};

/* `target` is the operand of a call or jump. Returns a set of enum callee_trait. */
unsigned callee_traits(const char *target);

#endif
