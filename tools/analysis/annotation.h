/* The figures beside source text, for a profile whose spots have their shares and whose inlined
 * functions are unfolded. */
#ifndef ANALYSIS_ANNOTATION_H
#define ANALYSIS_ANNOTATION_H

#include "store/profile.h"

struct annotated_line {
    int function;
    int source; /* NONE for time that has no line */
    int line;
    int64_t samples;
    int64_t ns;         /* with the next */
    int64_t inlined_ns; /* in what the compiler inlined for this line's calls */
    int64_t calls;      /* of the functions that start here; or UNKNOWN */
};

/* From the first line to the last. */
struct window {
    int first;
    int last;
};

/* The part of a function, or the whole file, that lies in one source. */
struct passage {
    int source;
    struct window extent; /* a file's has no end */
    GArray *lines;        /* struct annotated_line, in order; only those with figures */
    GArray *windows;      /* struct window, in order: what is left when cold stretches are folded */
};

typedef struct annotation Annotation;

Annotation *annotation_new(const Profile *profile);
void annotation_free(Annotation *annotation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Annotation, annotation_free)

/* Adds the figures. */
void annotation_add(struct annotated_line *sum, const struct annotated_line *more);

/* The sum of a function's lines. */
struct annotated_line annotation_sum(const Annotation *annotation, int function);

/* The chosen functions that have at least `least_ns`, the hottest first. What is inlined counts for
 * a real function, but not for an inlined one, whose listing would only lead to the next. */
GArray *annotation_rank(const Annotation *annotation, const bool *chosen, double least_ns);

/* Both are arrays of struct passage. */
GArray *annotation_of_function(const Annotation *annotation, int function, bool folds);
GArray *annotation_of_source(const Annotation *annotation, int source, bool folds);

#endif
