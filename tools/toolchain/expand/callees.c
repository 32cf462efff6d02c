#include "callees.h"

#include <glib.h>
#include <string.h>

/* Each name has a space on both sides. */
static const struct {
    unsigned traits;
    const char *names;
} groups[] = {
    {CALLEE_NEVER_WAITS | CALLEE_SIMPLE,
     " memchr memcmp memcpy memmove memset strchr strcmp strcpy strlen strncmp strrchr "},
    {CALLEE_NEVER_WAITS, " cos exp fmod pow sin sincos sqrt cosf expf logf powf sinf sqrtf "},
    {CALLEE_SIMPLE,
     " calloc free malloc realloc _ZdaPv _ZdaPvm _ZdlPv _ZdlPvm pthread_mutex_unlock "},
    {CALLEE_NEVER_WAITS, " dwell_region_begin dwell_region_end dwell_region_work "},
    /* The linker and the split-stack runtime expect nothing to follow these. */
    {CALLEE_NEVER_WAITS, " __tls_get_addr __morestack "},
    {CALLEE_RETURNS_ODDLY, " setjmp _setjmp __sigsetjmp __cxa_begin_catch _Fork syscall vfork "
                           "getcontext swapcontext jump_fcontext ontop_fcontext "},
};

unsigned callee_traits(const char *target)
{
    /* A TLS descriptor keeps every register for its caller. */
    if (strstr(target, "@TLSCALL"))
        return CALLEE_NEVER_WAITS;
    target += *target == '*';
    g_autofree char *word = g_strdup_printf(" %.*s ", (int)strcspn(target, "@\t"), target);
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        if (strstr(groups[i].names, word))
            return groups[i].traits;
    return 0;
}
