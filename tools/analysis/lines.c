#include "analysis/lines.h"

#include <string.h>

#include "base/shares.h"

static int function_of(const Profile *profile, const struct spot *spot)
{
    return profile_function_of(profile, spot->context);
}

void lines_share(Profile *profile)
{
    g_autofree struct shares *shares = g_new0(struct shares, profile->functions->len + 1);
    g_autofree bool *has_spots = g_new0(bool, profile->functions->len + 1);
    for (int i = 0; i < profile_count(profile, spots); i++) {
        const struct spot *spot = profile_spot(profile, i);
        shares[function_of(profile, spot)].weight += (double)spot->ns;
        has_spots[function_of(profile, spot)] = true;
    }
    for (int i = 0; i < profile_count(profile, contexts); i++) {
        int function = profile_function_of(profile, i);
        shares[function].amount = profile_function(profile, function)->costs.self.cpu_ns;
        if (!has_spots[function] && shares[function].amount)
            profile_add_spot(profile, (struct spot){.context = i, .place = NONE});
        has_spots[function] = true;
    }
    for (int i = 0; i < profile_count(profile, spots); i++) {
        struct spot *spot = profile_spot(profile, i);
        spot->share_ns = shares_take(&shares[function_of(profile, spot)], (double)spot->ns);
    }
}

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_places(const struct line *first, const struct line *second)
{
    if (first->function != second->function)
        return compare(first->function, second->function);
    return first->source != second->source ? compare(first->source, second->source)
                                           : compare(first->line, second->line);
}

static int hottest_first(gconstpointer a, gconstpointer b)
{
    return compare(((const struct line *)b)->ns, ((const struct line *)a)->ns);
}

static int by_place_then_time(gconstpointer a, gconstpointer b)
{
    return compare_places(a, b) ? compare_places(a, b) : hottest_first(a, b);
}

static struct line line_of(const Profile *profile, const struct spot *spot)
{
    struct place place = profile_place_of(profile, spot);
    return (struct line){.function = function_of(profile, spot),
                         .source = place.source,
                         .line = place.line,
                         .inlining = place.inlining,
                         .address = place.address,
                         .samples = spot->samples,
                         .ns = spot->share_ns};
}

/* That of the function's time, and that of the line's share of the function's samples. */
static int64_t error_of(const struct line *line, struct times self)
{
    double ns = (double)line->ns, share = fmin(ns / fmax((double)self.cpu_ns, 1), 1);
    double variance = ns * ns * (1 - share) / fmax((double)line->samples, 1);
    return llround(fmin(hypot(sqrt(variance), share * (double)self.error_ns), 0x1p62));
}

static void add_timed_lines(Profile *profile)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(struct line));
    for (int i = 0; i < profile_count(profile, spots); i++)
        if (profile_spot(profile, i)->share_ns)
            g_array_append_vals(parts, (struct line[]){line_of(profile, profile_spot(profile, i))},
                                1);
    g_array_sort(parts, by_place_then_time);
    struct line *line = NULL;
    for (guint i = 0; i < parts->len; i++) {
        const struct line *part = &g_array_index(parts, struct line, i);
        if (line && compare_places(line, part) == 0) {
            calls_add(&line->ns, part->ns);
            calls_add(&line->samples, part->samples);
        } else {
            line = profile_line(profile, profile_add_line(profile, *part));
        }
        line->error_ns = error_of(line, profile_function(profile, line->function)->costs.self);
    }
    g_array_sort(profile->lines, hottest_first);
}

static struct line_count start_of(const Profile *profile, int function)
{
    const struct function *row = profile_function(profile, function);
    return (struct line_count){row->source, (int)CLAMP(row->line, 0, INT_MAX), 0};
}

static int compare_starts(gconstpointer a, gconstpointer b, gpointer profile)
{
    struct line_count first = start_of(profile, *(const int *)a),
                      second = start_of(profile, *(const int *)b);
    return profile_compare_counts(&first, &second);
}

static bool has_ended(const struct function *function, const struct line_count *count)
{
    return function->source != count->source || function->last_line < count->line;
}

/* Each goes to the innermost function that was called and has it. */
static void add_counted_lines(Profile *profile, const bool *is_taken)
{
    int functions = profile_count(profile, functions), next = 0, depth = 0;
    g_autofree int *order = g_new(int, (gsize)functions + 1);
    g_autofree int *open = g_new(int, (gsize)functions + 1);
    for (int i = 0; i < functions; i++)
        order[i] = i;
    g_qsort_with_data(order, functions, sizeof *order, compare_starts, profile);
    for (int i = 0; i < profile_count(profile, line_counts); i++) {
        const struct line_count *count = profile_line_count(profile, i);
        while (next < functions &&
               profile_compare_counts((struct line_count[]){start_of(profile, order[next])},
                                      count) <= 0)
            open[depth++] = order[next++];
        while (depth && has_ended(profile_function(profile, open[depth - 1]), count))
            depth--;
        if (!is_taken[i])
            profile_add_line(profile, (struct line){.function = depth ? open[depth - 1] : NONE,
                                                    .source = count->source,
                                                    .line = count->line,
                                                    .inlining = NONE,
                                                    .line_count = i});
    }
}

void lines_compute(Profile *profile)
{
    g_array_set_size(profile->lines, 0);
    add_timed_lines(profile);
    g_autofree bool *is_taken = g_new0(bool, profile->line_counts->len + 1);
    for (int i = 0; i < profile_count(profile, lines); i++) {
        struct line *line = profile_line(profile, i);
        int count = profile_find_count(profile, line->source, line->line);
        line->line_count = count == NONE || is_taken[count] ? NONE : count;
        if (count != NONE)
            is_taken[count] = true;
    }
    if (profile_count(profile, line_counts) && !profile_count(profile, members))
        add_counted_lines(profile, is_taken);
}

static int compare_paths(gconstpointer a, gconstpointer b, gpointer profile)
{
    return strcmp(profile_source(profile, ((const struct file_coverage *)a)->source)->path,
                  profile_source(profile, ((const struct file_coverage *)b)->source)->path);
}

GArray *lines_coverage(const Profile *profile, const bool *wanted)
{
    g_autofree struct file_coverage *all = g_new0(struct file_coverage, profile->sources->len + 1);
    for (int i = 0; i < profile_count(profile, line_counts); i++) {
        const struct line_count *count = profile_line_count(profile, i);
        all[count->source].lines++;
        all[count->source].lines_run += count->count > 0;
    }
    for (int i = 0; i < profile_count(profile, branches); i++) {
        const struct branch *branch = profile_branch(profile, i);
        struct file_coverage *file = &all[profile_line_count(profile, branch->line_count)->source];
        file->branches++;
        file->branches_taken += branch->taken > 0;
    }
    GArray *files = g_array_new(FALSE, FALSE, sizeof(struct file_coverage));
    struct file_coverage sum = {.source = NONE};
    for (int i = 0; i < profile_count(profile, sources); i++) {
        if (!all[i].lines || !wanted[i])
            continue;
        all[i].source = i;
        g_array_append_val(files, all[i]);
        sum.lines += all[i].lines;
        sum.lines_run += all[i].lines_run;
        sum.branches += all[i].branches;
        sum.branches_taken += all[i].branches_taken;
    }
    g_array_sort_with_data(files, compare_paths, (gpointer)profile);
    return g_array_append_val(files, sum);
}
