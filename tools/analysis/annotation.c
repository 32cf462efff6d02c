#include "analysis/annotation.h"

#include "analysis/inlined.h"
#include "analysis/ranking.h"
#include "base/groups.h"

enum { LINES_AROUND = 2, LEAST_FOLDED = 3, LONGEST_UNFOLDED = 30, COLD_DIVISOR = 200 };

struct annotation {
    const Profile *profile;
    GArray *lines; /* struct annotated_line, with many for one line */
    Groups *by_function;
    Groups *by_source;
};

static void add_spot(const Profile *profile, GArray *lines, const struct spot *spot)
{
    struct place place = profile_place_of(profile, spot);
    const struct context *context = profile_context(profile, spot->context);
    struct annotated_line line = {profile_function_of(profile, spot->context),
                                  place.source,
                                  place.line,
                                  spot->samples,
                                  spot->share_ns,
                                  0,
                                  UNKNOWN};
    g_array_append_val(lines, line);
    for (int at = place.inlining;
         at != NONE && (context->flags & CONTEXT_UNFOLDED) && context->parent != NONE;
         at = profile_inlining(profile, at)->parent) {
        line.function = profile_function_of(profile, context->parent);
        context = profile_context(profile, context->parent);
        line.source = profile_inlining(profile, at)->call_source;
        line.line = profile_inlining(profile, at)->call_line;
        line.inlined_ns = line.ns;
        g_array_append_val(lines, line);
    }
}

static int first_line_of(const struct function *function)
{
    return (int)CLAMP(function->line, 1, INT_MAX);
}

Annotation *annotation_new(const Profile *profile)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct annotated_line));
    for (int i = 0; i < profile_count(profile, spots); i++)
        add_spot(profile, lines, profile_spot(profile, i));
    for (int i = 0; i < profile_count(profile, functions); i++) {
        const struct function *function = profile_function(profile, i);
        struct annotated_line start = {i, function->source, first_line_of(function),
                                       .calls = function->costs.calls};
        if (function->source != NONE)
            g_array_append_val(lines, start);
    }
    Annotation *annotation = g_new(Annotation, 1);
    *annotation = (Annotation){profile, lines,
                               groups_new(lines, offsetof(struct annotated_line, function),
                                          profile_count(profile, functions)),
                               groups_new(lines, offsetof(struct annotated_line, source),
                                          profile_count(profile, sources))};
    return annotation;
}

void annotation_free(Annotation *annotation)
{
    g_array_unref(annotation->lines);
    groups_free(annotation->by_function);
    groups_free(annotation->by_source);
    g_free(annotation);
}

static struct annotated_line *line_at(const GArray *lines, guint index)
{
    return &g_array_index(lines, struct annotated_line, index);
}

void annotation_add(struct annotated_line *sum, const struct annotated_line *more)
{
    calls_add(&sum->samples, more->samples);
    calls_add(&sum->ns, more->ns);
    calls_add(&sum->inlined_ns, more->inlined_ns);
    calls_add(&sum->calls, more->calls);
}

struct annotated_line annotation_sum(const Annotation *annotation, int function)
{
    struct annotated_line sum = {.function = function, .source = NONE, .calls = UNKNOWN};
    for (int i = 0; i < groups_size(annotation->by_function, function); i++)
        annotation_add(&sum, line_at(annotation->lines,
                                     (guint)groups_row(annotation->by_function, function, i)));
    return sum;
}

GArray *annotation_rank(const Annotation *annotation, const bool *chosen, double least_ns)
{
    const Profile *profile = annotation->profile;
    g_autofree int64_t *times = g_new(int64_t, profile->functions->len + 1);
    for (int i = 0; i < profile_count(profile, functions); i++) {
        struct annotated_line sum = annotation_sum(annotation, i);
        bool is_inlined = g_str_has_suffix(profile_function(profile, i)->name, INLINED_SUFFIX);
        times[i] = chosen[i] ? sum.ns - is_inlined * sum.inlined_ns : UNKNOWN;
    }
    return ranking_by(profile, times, least_ns);
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    const struct annotated_line *first = a, *second = b;
    return first->source != second->source ? first->source - second->source
                                           : first->line - second->line;
}

static void clear_passage(gpointer data)
{
    g_array_unref(((struct passage *)data)->lines);
    g_array_unref(((struct passage *)data)->windows);
}

static struct passage *add_passage(GArray *passages, int source)
{
    struct passage passage = {.source = source,
                              .lines = g_array_new(FALSE, FALSE, sizeof(struct annotated_line)),
                              .windows = g_array_new(FALSE, FALSE, sizeof(struct window))};
    g_array_append_val(passages, passage);
    return &g_array_index(passages, struct passage, passages->len - 1);
}

/* Each has the extent of its lines, and no windows yet. */
static GArray *passages_of(const Annotation *annotation, const Groups *groups, int group)
{
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(struct annotated_line));
    for (int i = 0; i < groups_size(groups, group); i++)
        g_array_append_vals(lines, line_at(annotation->lines, (guint)groups_row(groups, group, i)),
                            1);
    g_array_sort(lines, compare_lines);
    GArray *passages = g_array_new(FALSE, FALSE, sizeof(struct passage));
    g_array_set_clear_func(passages, clear_passage);
    struct passage *passage = NULL;
    for (guint i = 0; i < lines->len; i++) {
        const struct annotated_line *line = line_at(lines, i);
        if (!passage || passage->source != line->source)
            (passage = add_passage(passages, line->source))->extent.first = line->line;
        if (i && compare_lines(line - 1, line) == 0)
            annotation_add(line_at(passage->lines, passage->lines->len - 1), line);
        else
            g_array_append_vals(passage->lines, line, 1);
        passage->extent.last = line->line;
    }
    return passages;
}

static int compare_numbers(gconstpointer a, gconstpointer b)
{
    return *(const int *)a - *(const int *)b;
}

/* Those where a function starts, that have time to speak of, or that never ran. */
static GArray *notable_lines(const Profile *profile, const struct passage *passage,
                             struct window counted)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(int));
    int64_t ns = 0;
    for (guint i = 0; i < passage->lines->len; i++)
        calls_add(&ns, line_at(passage->lines, i)->ns);
    for (guint i = 0; i < passage->lines->len; i++) {
        const struct annotated_line *line = line_at(passage->lines, i);
        if (line->ns > ns / COLD_DIVISOR || !i || line->calls > 0)
            g_array_append_val(numbers, line->line);
    }
    for (int i = profile_first_count(profile, passage->source, counted.first);
         i < profile_count(profile, line_counts); i++) {
        const struct line_count *count = profile_line_count(profile, i);
        if (count->source != passage->source || count->line > counted.last)
            break;
        if (!count->count)
            g_array_append_val(numbers, count->line);
    }
    g_array_sort(numbers, compare_numbers);
    return numbers;
}

static void open_windows(const Profile *profile, struct passage *passage, struct window counted,
                         bool folds)
{
    struct window extent = passage->extent, *last = NULL;
    if (!folds || extent.last - extent.first < LONGEST_UNFOLDED) {
        g_array_append_val(passage->windows, extent);
        return;
    }
    g_autoptr(GArray) numbers = notable_lines(profile, passage, counted);
    for (guint i = 0; i < numbers->len; i++) {
        int line = g_array_index(numbers, int, i);
        struct window window = {line - LINES_AROUND,
                                MIN(line, extent.last - LINES_AROUND) + LINES_AROUND};
        if (window.first - extent.first < LEAST_FOLDED)
            window.first = extent.first;
        if (extent.last - window.last < LEAST_FOLDED)
            window.last = extent.last;
        if (last && window.first - last->last <= LEAST_FOLDED) {
            last->last = window.last;
            continue;
        }
        g_array_append_val(passage->windows, window);
        last = &g_array_index(passage->windows, struct window, passage->windows->len - 1);
    }
}

GArray *annotation_of_function(const Annotation *annotation, int index, bool folds)
{
    const struct function *function = profile_function(annotation->profile, index);
    GArray *passages = passages_of(annotation, annotation->by_function, index);
    for (guint i = 0; i < passages->len; i++) {
        struct passage *passage = &g_array_index(passages, struct passage, i);
        struct window own = {first_line_of(function),
                             passage->source == function->source ? function->last_line : 0};
        passage->extent.last = MAX(passage->extent.last, own.last);
        open_windows(annotation->profile, passage, own, folds);
    }
    return passages;
}

GArray *annotation_of_source(const Annotation *annotation, int source, bool folds)
{
    GArray *passages = passages_of(annotation, annotation->by_source, source);
    struct passage *passage =
        passages->len ? (struct passage *)passages->data : add_passage(passages, source);
    passage->extent = (struct window){1, INT_MAX};
    open_windows(annotation->profile, passage, passage->extent, folds);
    return passages;
}
