#include "analysis/selection.h"

#include <string.h>

#include "analysis/totals.h"

const char *const split_names[] = {"none", "thread", "process", "repetition", NULL};

static bool matches(char **items, int index, const char *name, const char *other_name)
{
    if (!items)
        return true;
    g_autofree char *id = g_strdup_printf("%d", index + 1);
    for (; *items; items++)
        if (strcmp(*items, id) == 0 || g_pattern_match_simple(*items, name) ||
            g_pattern_match_simple(*items, other_name))
            return true;
    return false;
}

bool selection_has_process(const Profile *profile, int process, char **processes)
{
    const char *command = profile_process(profile, process)->command;
    g_autofree char *first_word = g_strndup(command, strcspn(command, " "));
    g_autofree char *program = g_path_get_basename(first_word);
    return matches(processes, process, command, program);
}

bool *selection_threads(const Profile *profile, char **threads, char **processes)
{
    g_autofree bool *in_process = g_new(bool, profile->processes->len + 1);
    for (int i = 0; i < profile_count(profile, processes); i++)
        in_process[i] = selection_has_process(profile, i, processes);
    bool *selected = g_new0(bool, profile->threads->len + 1);
    for (int i = 0; i < profile_count(profile, threads); i++) {
        const struct thread *thread = profile_thread(profile, i);
        selected[i] =
            matches(threads, i, thread->name, thread->name) && in_process[thread->process];
    }
    return selected;
}

/* A part's own rows. The tables that all parts share are lent to it in its turn. */
struct parts {
    const Profile *whole;
    GPtrArray
        *profiles; /* by thread, process or repetition; null for those that are not selected */
    Profile **of_thread;
    int *context_indices;
};

static void make_parts(struct parts *parts, const bool *threads, enum split split)
{
    const Profile *whole = parts->whole;
    for (int i = 0; i < profile_count(whole, threads); i++) {
        const int indices[] = {
            [SPLIT_NONE] = 0,
            [SPLIT_THREAD] = i,
            [SPLIT_PROCESS] = profile_thread(whole, i)->process,
            [SPLIT_REPETITION] =
                profile_process(whole, profile_thread(whole, i)->process)->repetition};
        if (!threads[i])
            continue;
        g_ptr_array_set_size(parts->profiles, MAX((int)parts->profiles->len, indices[split] + 1));
        gpointer *part = &parts->profiles->pdata[indices[split]];
        parts->of_thread[i] = *part = *part ? *part : profile_new();
        profile_add_member(*part, (struct member){i});
    }
}

/* The part that has the context, or null. */
static Profile *part_of(const struct parts *parts, int context)
{
    return parts->of_thread[profile_context(parts->whole, context)->thread];
}

static void deal_contexts(struct parts *parts)
{
    const Profile *whole = parts->whole;
    for (int i = 0; i < profile_count(whole, contexts); i++) {
        struct context context = *profile_context(whole, i);
        Profile *part = part_of(parts, i);
        bool has_parent = context.parent != NONE && part_of(parts, context.parent) == part;
        context.parent = has_parent ? parts->context_indices[context.parent] : NONE;
        parts->context_indices[i] = part ? profile_add_context(part, context) : NONE;
    }
    for (int i = 0; i < profile_count(whole, folds); i++) {
        struct fold fold = *profile_fold(whole, i);
        if (part_of(parts, fold.to) && part_of(parts, fold.to) == part_of(parts, fold.from))
            profile_add_fold(part_of(parts, fold.to),
                             (struct fold){parts->context_indices[fold.from],
                                           parts->context_indices[fold.to], fold.calls});
    }
    for (int i = 0; i < profile_count(whole, waits); i++) {
        struct wait wait = *profile_wait(whole, i);
        Profile *part = part_of(parts, wait.context);
        wait.context = parts->context_indices[wait.context];
        if (part)
            profile_add_wait(part, wait);
    }
}

static void deal_spots(const struct parts *parts)
{
    for (int i = 0; i < profile_count(parts->whole, spots); i++) {
        struct spot spot = *profile_spot(parts->whole, i);
        Profile *part = part_of(parts, spot.context);
        spot.context = parts->context_indices[spot.context];
        if (part)
            profile_add_spot(part, spot);
    }
    for (int i = 0; i < profile_count(parts->whole, hits); i++) {
        struct hit hit = *profile_hit(parts->whole, i);
        Profile *part = part_of(parts, hit.context);
        hit.context = parts->context_indices[hit.context];
        if (part)
            profile_add_hit(part, hit);
    }
}

static void deal_by_thread(const struct parts *parts)
{
    const Profile *whole = parts->whole;
    Profile *part;
    for (int i = 0; i < profile_count(whole, merged_arcs); i++)
        if ((part = parts->of_thread[profile_merged_arc(whole, i)->thread]))
            profile_add_merged_arc(part, *profile_merged_arc(whole, i));
    for (int i = 0; i < profile_count(whole, durations); i++)
        if ((part = parts->of_thread[profile_durations(whole, i)->thread]))
            profile_add_durations(part, *profile_durations(whole, i));
}

static void lend(GArray **to, GArray *from)
{
    g_array_unref(*to);
    *to = g_array_ref(from);
}

static void take_function(Profile *part, const Profile *whole, GHashTable *indices, int *function)
{
    if (*function == NONE)
        return;
    if (pair_map_get(indices, 0, *function) == NONE) {
        struct function copy = *profile_function(whole, *function);
        copy.whole_id = *function + 1;
        pair_map_set(indices, 0, *function, profile_add_function(part, copy));
    }
    *function = pair_map_get(indices, 0, *function);
}

/* Only those that it uses, or the work would grow with parts times functions. */
static void take_functions(Profile *part, const Profile *whole)
{
    g_autoptr(GHashTable) indices = pair_map_new();
    for (int i = 0; i < profile_count(part, contexts); i++)
        take_function(part, whole, indices, &profile_context(part, i)->function);
    for (int i = 0; i < profile_count(part, merged_arcs); i++) {
        take_function(part, whole, indices, &profile_merged_arc(part, i)->caller);
        take_function(part, whole, indices, &profile_merged_arc(part, i)->callee);
    }
    for (int i = 0; i < profile_count(part, durations); i++)
        take_function(part, whole, indices, &profile_durations(part, i)->function);
    part->absent_functions = profile_count(whole, functions) - profile_count(part, functions);
}

static void complete(Profile *part, const Profile *whole)
{
    lend(&part->threads, whole->threads);
    lend(&part->processes, whole->processes);
    lend(&part->modules, whole->modules);
    lend(&part->notes, whole->notes);
    lend(&part->runs, whole->runs);
    lend(&part->repetitions, whole->repetitions);
    lend(&part->counters, whole->counters);
    part->metric = whole->metric;
    lend(&part->sources, whole->sources);
    lend(&part->texts, whole->texts);
    lend(&part->inlinings, whole->inlinings);
    lend(&part->places, whole->places);
    lend(&part->pieces, whole->pieces);
    lend(&part->line_counts, whole->line_counts);
    lend(&part->branches, whole->branches);
    take_functions(part, whole);
    totals_compute(part);
}

static int by_start(gconstpointer a, gconstpointer b, gpointer profile)
{
    const struct thread *first = profile_thread(profile, *(const int *)a),
                        *second = profile_thread(profile, *(const int *)b);
    return first->process != second->process
               ? first->process - second->process
               : (first->tid > second->tid) - (first->tid < second->tid);
}

/* The kernel numbers threads in the order in which they were made. */
int *selection_counterparts(const Profile *profile)
{
    int count = profile_count(profile, threads), *counterparts = g_new(int, (gsize)count + 1),
        known = 0;
    g_autofree int *order = g_new(int, (gsize)count + 1), *firsts = g_new(int, (gsize)count + 1);
    g_autofree int *seen = g_new0(int, profile->repetitions->len + 1);
    for (int i = 0; i < count; i++)
        order[i] = i;
    g_qsort_with_data(order, count, sizeof *order, by_start, (gpointer)profile);
    for (int i = 0; i < count; i++) {
        int place = seen[profile_process(profile, profile_thread(profile, order[i])->process)
                             ->repetition]++;
        if (place == known)
            firsts[known++] = order[i];
        counterparts[order[i]] = firsts[place];
    }
    return counterparts;
}

void selection_visit(const Profile *whole, const bool *threads, enum split split,
                     selection_visitor *visit, void *data)
{
    g_autoptr(GPtrArray) profiles = g_ptr_array_new();
    g_autofree Profile **of_thread = g_new0(Profile *, whole->threads->len + 1);
    g_autofree int *context_indices = g_new(int, whole->contexts->len + 1);
    struct parts parts = {whole, profiles, of_thread, context_indices};
    make_parts(&parts, threads, split);
    deal_contexts(&parts);
    deal_spots(&parts);
    deal_by_thread(&parts);
    for (int i = 0; i < (int)profiles->len; i++) {
        g_autoptr(Profile) part = profiles->pdata[i];
        if (!part)
            continue;
        complete(part, whole);
        visit(part, split == SPLIT_NONE ? NONE : i, data);
    }
}
