/* gprof's way of naming code: FILE, FUNCTION, LINE, FILE:FUNCTION or FILE:LINE. */
#ifndef ANALYSIS_SYMSPEC_H
#define ANALYSIS_SYMSPEC_H

#include "store/classic.h"

/* What an option's symspec is about. Those of arcs are FROM/TO. */
enum symspec_subject {
    SYMSPEC_FLAT,
    SYMSPEC_GRAPH,
    SYMSPEC_TIME,
    SYMSPEC_ARCS,
    SYMSPEC_SOURCE,
    SYMSPEC_COUNTS,
};

struct symspec {
    const char *text;
    enum symspec_subject subject;
    bool excludes;
};

enum verdict {
    VERDICT_UNWANTED, /* only others were included */
    VERDICT_EXCLUDED,
    VERDICT_NEUTRAL, /* nothing was included */
    VERDICT_INCLUDED,
};

static inline bool verdict_passes(enum verdict verdict)
{
    return verdict >= VERDICT_NEUTRAL;
}

/* `specs` is an array of struct symspec. The result has an enum verdict for each entry; or, for
 * arcs, for each of those. To include beats to exclude. */
guint8 *symspec_judge(const Classic *classic, const GArray *specs, enum symspec_subject subject);

/* Whether some entry matches it, or each of its ends. */
bool symspec_matches_any(const Classic *classic, const char *text);

#endif
