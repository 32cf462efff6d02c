#include "import/symbols/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/time.h>

#include "base/text.h"

enum { LONGEST_MANGLED = 20000, MOST_SCOPED_TEMPLATES = 50000, MOST_CPU_US = 50000 };

/* The demangler keeps all its state on the stack, so it can be left at any point. */
static sigjmp_buf way_out;
static char result[TEXT_LONGEST + sizeof "…"];
static size_t length;

static void give_up(G_GNUC_UNUSED int signal)
{
    siglongjmp(way_out, 1);
}

static void take(const char *text, size_t size, G_GNUC_UNUSED void *data)
{
    size = MIN(size, TEXT_LONGEST - length);
    memcpy(result + length, text, size);
    length += size;
    if (length == TEXT_LONGEST)
        siglongjmp(way_out, 1);
}

/* It takes stack for each character, and for each template with each reference to a parameter. */
static bool fits_stack(const char *mangled)
{
    size_t templates = 0, references = 0;
    for (const char *at = mangled; *at; at++) {
        templates += *at == 'I';
        references += (*at == 'R' || *at == 'O') && (at[1] == 'T' || at[1] == 'S');
    }
    return strlen(mangled) <= LONGEST_MANGLED && templates * references <= MOST_SCOPED_TEMPLATES;
}

static bool demangle_in_time(const char *mangled, int options)
{
    volatile bool is_whole = false;
    length = 0;
    if (!sigsetjmp(way_out, true)) {
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = MOST_CPU_US}, NULL);
        is_whole =
            cplus_demangle_v3_callback(mangled, DMGL_PARAMS | DMGL_ANSI | options, take, NULL);
    }
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
    return is_whole;
}

char *demangle_bounded(const char *mangled, int options)
{
    if (!fits_stack(mangled))
        return NULL;
    struct sigaction before;
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = give_up}, &before);
    bool is_whole = demangle_in_time(mangled, options);
    sigaction(SIGVTALRM, &before, NULL);
    if (!is_whole && length < TEXT_LONGEST)
        return NULL;
    g_strlcpy(result + length, is_whole ? "" : "…", sizeof result - length);
    return g_strdup(result);
}
