/* Each function's time climbs towards the roots, and is divided among the callers at each level.
 * The paths of a graph are too many to list, so a portion that is small enough goes on whole, to
 * the caller that is furthest behind its due. */
#include "analysis/estimate.h"

#include "analysis/graph.h"
#include "analysis/totals.h"
#include "base/shares.h"

enum { PORTIONS_PER_RUN = 10000 };

struct step {
    int function;
    int below; /* a step; NONE where the time was spent */
};

struct parcel {
    int step; /* the highest so far */
    int64_t ns;
    int arc; /* by which it leaves its component; NONE at a root */
};

struct estimator {
    Profile *profile;
    const Components *components;
    const Groups *callers, *callees; /* arcs, by function */
    double least_ns;
    GArray *steps;
    GPtrArray *portions; /* an array of them for each component */
    GHashTable *children;
    double *due_ns; /* by arc */
    int *came_from; /* by function, in the last search of a cycle */
    int *searched;  /* the entry of that search, plus one */
};

static int add_step(struct estimator *estimator, int function, int below)
{
    return (int)g_array_append_vals(estimator->steps, &(struct step){function, below}, 1)->len - 1;
}

static struct step step_at(const struct estimator *estimator, int index)
{
    return g_array_index(estimator->steps, struct step, index);
}

static void hand_to(struct estimator *estimator, int function, int below, int64_t ns)
{
    struct parcel portion = {add_step(estimator, function, below), ns, NONE};
    g_array_append_val(estimator->portions->pdata[estimator->components->of_node[function]],
                       portion);
}

static int child_of(struct estimator *estimator, int parent, int function)
{
    int child = pair_map_get(estimator->children, parent, function);
    if (child == NONE) {
        child = profile_add_context(
            estimator->profile,
            (struct context){.parent = parent, .function = function, .costs.calls = UNKNOWN});
        pair_map_set(estimator->children, parent, function, child);
    }
    return child;
}

/* The arcs that lead into a component from outside. */
static GArray *entries_of(const struct estimator *estimator, int component)
{
    const Groups *members = &estimator->components->members;
    GArray *arcs = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < groups_size(members, component); i++) {
        int function = groups_row(members, component, i);
        for (int j = 0; j < groups_size(estimator->callers, function); j++) {
            int arc = groups_row(estimator->callers, function, j);
            if (estimator->components->of_node[profile_arc(estimator->profile, arc)->caller] !=
                component)
                g_array_append_val(arcs, arc);
        }
    }
    return arcs;
}

static void give(struct estimator *estimator, GArray *divided, struct parcel *portion, int arc,
                 int64_t ns)
{
    g_array_append_vals(divided, &(struct parcel){portion->step, ns, arc}, 1);
    estimator->due_ns[arc] -= (double)ns;
    portion->ns -= ns;
}

static void divide(struct estimator *estimator, struct parcel portion, const GArray *entries,
                   double calls, GArray *divided)
{
    const int *arcs = (const int *)entries->data;
    double whole_ns = (double)portion.ns;
    for (guint i = 0; whole_ns > 0 && i < entries->len; i++) {
        double ns = whole_ns * ((double)profile_arc(estimator->profile, arcs[i])->calls / calls);
        estimator->due_ns[arcs[i]] += ns;
        if (ns >= estimator->least_ns && portion.ns)
            give(estimator, divided, &portion, arcs[i], MIN(llround(ns), portion.ns));
    }
    while (portion.ns) {
        int neediest = arcs[0];
        for (guint i = 1; i < entries->len; i++)
            if (estimator->due_ns[arcs[i]] > estimator->due_ns[neediest])
                neediest = arcs[i];
        give(estimator, divided, &portion, neediest, MIN(portion.ns, llround(estimator->least_ns)));
    }
}

/* Finds the shortest way from the entry to each other member of its cycle. */
static void search_cycle(struct estimator *estimator, int entry)
{
    const int *components = estimator->components->of_node;
    g_autoptr(GArray) queue = g_array_append_val(g_array_new(FALSE, FALSE, sizeof(int)), entry);
    estimator->searched[entry] = entry + 1;
    for (guint i = 0; i < queue->len; i++) {
        int function = g_array_index(queue, int, i);
        for (int j = 0; j < groups_size(estimator->callees, function); j++) {
            int callee =
                profile_arc(estimator->profile, groups_row(estimator->callees, function, j))
                    ->callee;
            if (components[callee] != components[entry] || estimator->searched[callee] == entry + 1)
                continue;
            estimator->searched[callee] = entry + 1;
            estimator->came_from[callee] = function;
            g_array_append_val(queue, callee);
        }
    }
}

static int climb_to(struct estimator *estimator, int step, int entry)
{
    if (estimator->searched[entry] != entry + 1)
        search_cycle(estimator, entry);
    for (int at; (at = step_at(estimator, step).function) != entry;)
        step = add_step(estimator, estimator->came_from[at], step);
    return step;
}

static void plant(struct estimator *estimator, int step, int64_t ns)
{
    int context = NONE;
    for (; step != NONE; step = step_at(estimator, step).below)
        context = child_of(estimator, context, step_at(estimator, step).function);
    profile_context(estimator->profile, context)->costs.self.cpu_ns += ns;
}

static int compare_entries(gconstpointer a, gconstpointer b, gpointer profile)
{
    return profile_arc(profile, ((const struct parcel *)a)->arc)->callee -
           profile_arc(profile, ((const struct parcel *)b)->arc)->callee;
}

static void pass_up(struct estimator *estimator, int component)
{
    const GArray *portions = estimator->portions->pdata[component];
    g_autoptr(GArray) entries = entries_of(estimator, component);
    g_autoptr(GArray) divided = g_array_new(FALSE, FALSE, sizeof(struct parcel));
    int head = groups_row(&estimator->components->members, component, 0);
    double calls = 0;
    for (guint i = 0; i < entries->len; i++)
        calls += (double)profile_arc(estimator->profile, g_array_index(entries, int, i))->calls;
    if (!entries->len)
        child_of(estimator, NONE, head);
    for (guint i = 0; i < portions->len; i++) {
        struct parcel portion = g_array_index(portions, struct parcel, i);
        if (entries->len)
            divide(estimator, portion, entries, calls, divided);
        else
            plant(estimator, climb_to(estimator, portion.step, head), portion.ns);
    }
    g_array_sort_with_data(divided, compare_entries, estimator->profile);
    for (guint i = 0; i < divided->len; i++) {
        struct parcel portion = g_array_index(divided, struct parcel, i);
        const struct arc *arc = profile_arc(estimator->profile, portion.arc);
        hand_to(estimator, arc->caller, climb_to(estimator, portion.step, arc->callee), portion.ns);
    }
}

static void plant_time(struct estimator *estimator, const GArray *flat)
{
    for (guint i = 0; i < flat->len; i++) {
        const struct context *context = &g_array_index(flat, struct context, i);
        estimator->least_ns += (double)context->costs.self.cpu_ns / PORTIONS_PER_RUN;
        hand_to(estimator, context->function, NONE, context->costs.self.cpu_ns);
    }
    for (int i = 0; i < estimator->components->count; i++) {
        pass_up(estimator, i);
        g_array_set_size(estimator->portions->pdata[i], 0);
    }
}

/* An arc that got no time hangs under its caller's first context, as does one that closes a cycle.
 * `arcs` gets the one that leads to each context. */
static void plant_other_arcs(struct estimator *estimator, GArray *arcs)
{
    Profile *profile = estimator->profile;
    g_autoptr(GHashTable) planted = pair_map_new();
    g_autoptr(GHashTable) indices = pair_map_new();
    g_autofree bool *is_done = g_new0(bool, profile->functions->len + 1);
    for (int i = 0; i < profile_count(profile, arcs); i++)
        pair_map_set(indices, profile_arc(profile, i)->caller, profile_arc(profile, i)->callee, i);
    for (int i = 0; i < profile_count(profile, contexts); i++)
        pair_map_set(planted, profile_caller_of(profile, i), profile_context(profile, i)->function,
                     i);
    for (int i = 0; i < profile_count(profile, contexts); i++) {
        int function = profile_context(profile, i)->function;
        g_array_append_vals(
            arcs, &(int){pair_map_get(indices, profile_caller_of(profile, i), function)}, 1);
        for (int j = 0; !is_done[function] && j < groups_size(estimator->callees, function); j++) {
            const struct arc *arc =
                profile_arc(profile, groups_row(estimator->callees, function, j));
            if (arc->callee == function)
                profile_add_fold(profile, (struct fold){i, i, arc->calls});
            else if (pair_map_get(planted, function, arc->callee) == NONE)
                child_of(estimator, i, arc->callee);
        }
        is_done[function] = true;
    }
}

static void share_calls(Profile *profile, const GArray *arcs)
{
    g_autofree struct shares *shares = g_new0(struct shares, profile->arcs->len + 1);
    for (int i = 0; i < profile_count(profile, arcs); i++)
        shares[i].amount = profile_arc(profile, i)->calls;
    totals_compute(profile);
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < profile_count(profile, contexts); i++) {
            struct costs *costs = &profile_context(profile, i)->costs;
            int arc = g_array_index(arcs, int, i);
            if (arc != NONE && pass == 0)
                shares[arc].weight += (double)costs->total.cpu_ns;
            else if (arc != NONE)
                costs->calls = shares_take(&shares[arc], (double)costs->total.cpu_ns);
        }
    }
    for (int i = 0; i < profile_count(profile, folds); i++)
        calls_add(&profile_context(profile, profile_fold(profile, i)->to)->costs.calls,
                  profile_fold(profile, i)->calls);
}

/* Nothing tells which context a sample fell in, so they fill their function's contexts in turn. */
static void share_spots(Profile *profile, const GArray *flat)
{
    g_autoptr(GArray) spots = g_array_copy(profile->spots);
    g_autoptr(Groups) of_flat = groups_new(spots, offsetof(struct spot, context), (int)flat->len);
    g_autoptr(Groups) contexts = groups_new(profile->contexts, offsetof(struct context, function),
                                            profile_count(profile, functions));
    g_array_set_size(profile->spots, 0);
    for (int i = 0; i < (int)flat->len; i++) {
        int function = g_array_index(flat, struct context, i).function, next = 0, context = NONE;
        int64_t room_ns = 0;
        for (int j = 0; j < groups_size(of_flat, i); j++) {
            struct spot spot = g_array_index(spots, struct spot, groups_row(of_flat, i, j));
            struct shares samples = {.amount = spot.samples, .weight = (double)spot.ns};
            for (int64_t ns; spot.ns; spot.ns -= ns, room_ns -= ns) {
                while (!room_ns) {
                    context = groups_row(contexts, function, next++);
                    room_ns = profile_context(profile, context)->costs.self.cpu_ns;
                }
                ns = MIN(spot.ns, room_ns);
                struct spot part = {context, spot.place, shares_take(&samples, (double)ns), ns, 0};
                profile_context(profile, context)->costs.samples += part.samples;
                profile_add_spot(profile, part);
            }
        }
    }
}

static void set_errors(Profile *profile)
{
    double tick_ns = (double)profile_run(profile, 0)->tick_ns;
    for (int i = 0; i < profile_count(profile, contexts); i++) {
        struct costs *costs = &profile_context(profile, i)->costs;
        costs->self.error_ns = llround(sqrt((double)costs->self.cpu_ns * tick_ns));
        costs->total.error_ns = llround(sqrt((double)costs->total.cpu_ns * tick_ns));
    }
}

bool estimate_contexts(Profile *profile, GError **error)
{
    int functions = profile_count(profile, functions);
    g_autoptr(GArray) flat = g_array_copy(profile->contexts);
    g_autoptr(Components) components = graph_components(profile);
    g_autoptr(Groups) callers = groups_new(profile->arcs, offsetof(struct arc, callee), functions);
    g_autoptr(Groups) callees = groups_new(profile->arcs, offsetof(struct arc, caller), functions);
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(struct step));
    g_autoptr(GPtrArray) portions = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) children = pair_map_new();
    g_autofree double *due_ns = g_new0(double, profile->arcs->len + 1);
    g_autofree int *marks = g_new0(int, 2 * (gsize)functions + 1);
    for (int i = 0; i < components->count; i++)
        g_ptr_array_add(portions, g_array_new(FALSE, FALSE, sizeof(struct parcel)));
    struct estimator estimator = {profile, components, callers,          callees,
                                  1,       steps,      portions,         children,
                                  due_ns,  marks,      marks + functions};
    g_array_set_size(profile->contexts, 0);
    plant_time(&estimator, flat);
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(int));
    plant_other_arcs(&estimator, arcs);
    if (profile_is_too_deep(profile))
        return fail(error,
                    "its call graph is more than %d functions deep; 'dwell gprof' can show it",
                    PROFILE_DEEPEST);
    share_calls(profile, arcs);
    share_spots(profile, flat);
    set_errors(profile);
    return true;
}
