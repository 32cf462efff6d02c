#include "import/runners.h"

#include "base/forest.h"
#include "base/search.h"

/* A tally's place in a walk of the tree. */
struct span {
    int first, end;
    int timed; /* the `first` of the nearest tally, from it up, whose calls were all timed */
};

struct candidate {
    int host;
    int first;
    int tally;
};

struct runners {
    Contexts *contexts;
    struct span *spans;
    int visited;
    GArray *candidates; /* by host, and then in the order of the walk */
    GArray *found;
};

static int compare_candidates(gconstpointer a, gconstpointer b)
{
    const struct candidate *first = a, *second = b;
    return first->host != second->host ? (first->host > second->host) - (first->host < second->host)
                                       : first->first - second->first;
}

static void visit(int index, int step, void *data)
{
    Runners *runners = data;
    const struct tally *tally = tally_at(runners->contexts->tallies, index);
    struct span *span = &runners->spans[index];
    if (step < 0) {
        span->end = runners->visited;
        return;
    }
    bool is_timed = tally->parent == NONE ||
                    (tally->timed_entries > 0 && tally->timed_entries >= tally->entries);
    span->first = runners->visited++;
    span->timed = is_timed ? span->first : runners->spans[tally->parent].timed;
    g_array_append_vals(runners->candidates, &(struct candidate){tally->host, span->first, index},
                        1);
}

Runners *runners_new(Contexts *contexts)
{
    int count = (int)contexts->tallies->len;
    Runners *runners = g_new(Runners, 1);
    *runners = (Runners){.contexts = contexts,
                         .spans = g_new0(struct span, contexts->tallies->len),
                         .candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate)),
                         .found = g_array_new(FALSE, FALSE, sizeof(int))};
    g_autofree int *parents = g_new(int, contexts->tallies->len);
    for (int i = 0; i < count; i++)
        parents[i] = tally_at(contexts->tallies, i)->parent;
    forest_walk(parents, NULL, count, visit, runners);
    g_array_sort(runners->candidates, compare_candidates);
    return runners;
}

void runners_free(Runners *runners)
{
    g_free(runners->spans);
    g_array_unref(runners->candidates);
    g_array_unref(runners->found);
    g_free(runners);
}

static guint first_from(const Runners *runners, int host, int first)
{
    return search_lower_bound(runners->candidates, &(struct candidate){host, first, 0},
                              compare_candidates);
}

const GArray *runners_find(Runners *runners, int owner, struct code code)
{
    const GArray *tallies = runners->contexts->tallies;
    struct span around = runners->spans[owner];
    GArray *found = g_array_set_size(runners->found, 0);
    guint end = first_from(runners, code.entry, around.end);
    for (guint i = first_from(runners, code.entry, around.first); i < end; i++) {
        int tally = g_array_index(runners->candidates, struct candidate, i).tally;
        if (runners->spans[tally].timed <= around.first)
            g_array_append_val(found, tally);
    }
    if (found->len)
        return found;
    /* A recursion may have been folded into a context elsewhere. */
    guint any = first_from(runners, code.entry, 0);
    const struct candidate *other = any < runners->candidates->len
                                        ? &g_array_index(runners->candidates, struct candidate, any)
                                        : NULL;
    int tally = owner;
    if (other && other->host == code.entry &&
        tally_at(tallies, other->tally)->hook != DWELL_HOOK_NONE)
        tally = other->tally;
    else if (code.is_named && tally_at(tallies, owner)->hook != DWELL_HOOK_EXCHANGE)
        tally = contexts_child(runners->contexts, owner, code.entry, 0);
    return g_array_append_val(found, tally);
}
