/* A file of x86-64 assembly as GCC writes it, divided into the functions that have profiling hooks.
 */
#ifndef LISTING_H
#define LISTING_H

#include <glib.h>
#include <stdbool.h>

/* Ends a call that may be to a function with preserve_most or its like. */
#define LISTING_MAY_KEEP_R10 "\t# may keep r10"

enum line_kind {
    LINE_OTHER,
    LINE_ENTRY_HOOK,
    LINE_RETURN_HOOK,       /* an exit hook before `ret` */
    LINE_TAIL_HOOK,         /* an exit hook before anything else */
    LINE_LIBRARY_TAIL_HOOK, /* an exit hook before a jump that can be made a call */
    LINE_LIBRARY_JUMP,      /* that jump */
    LINE_TAIL_JUMP,         /* any other */
    LINE_CALL,
};

struct line {
    const char *text;
    enum line_kind kind;
    const char *target; /* of a call or tail call, as it is written */
    struct listed_function *function;
};

struct listed_function {
    guint number;
    guint instructions;
    bool keeps_calls; /* expanded hooks would break it */
    bool is_weak;     /* the linker may drop or replace it */
    bool has_unwind_table;
    bool makes_calls;
    bool has_loop;
    bool uses_r10;
    bool makes_tail_calls;
    bool is_tail_called;
    bool may_leave_unseen; /* by a tail call to code that has no hooks */
};

struct listing {
    GArray *lines;         /* struct line */
    GHashTable *functions; /* name -> struct listed_function */
    GHashTable *defined;   /* the names of all functions, with hooks or without */
};

/* Cuts `text`, which must outlive the result, into lines. */
struct listing *listing_parse(char *text);
void listing_free(struct listing *listing);

/* The function that a line calls, if it is in this file and its hooks are expanded. */
struct listed_function *listing_callee(const struct listing *listing, const struct line *line);

/* A set of enum callee_trait: none for a function of this file, whatever its name. */
unsigned listing_callee_traits(const struct listing *listing, const struct line *line);

#endif
