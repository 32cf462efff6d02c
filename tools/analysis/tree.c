#include "analysis/tree.h"

#include <string.h>

#include "analysis/totals.h"
#include "base/forest.h"
#include "base/groups.h"

/* Bottom-up, each context can have a row for each of its callers. */
enum { MOST_ROWS = 1000000, MORE_ROWS_PER_CONTEXT = 32 };

/* A row stands for a group of contexts, its members. Each has reached `at` on its way up or down.
 */
struct reach {
    int origin;
    int at;
};

struct bough {
    struct tree_row row;
    GArray *members;
};

struct builder {
    const Profile *profile;
    const struct tree_request *request;
    struct overall overall;
    const Groups *children;
    bool *is_folded_into;
    bool *is_nested; /* below a context of a chosen function; bottom-up, of its own function */
    GArray *pending; /* struct bough; the last is next */
    struct tree tree;
};

static int compare_branches(gconstpointer a, gconstpointer b, gpointer data)
{
    const struct builder *builder = data;
    const struct tree_row *first = &((const struct bough *)a)->row,
                          *second = &((const struct bough *)b)->row;
    int result = ranking_compare(&first->costs, &second->costs, builder->request->key);
    return result ? result
                  : strcmp(profile_function(builder->profile, first->function)->name,
                           profile_function(builder->profile, second->function)->name);
}

static bool matters(const struct builder *builder, const struct tree_row *row)
{
    const struct tree_request *request = builder->request;
    const struct times *times =
        request->bottom_up && request->key != RANK_TOTAL ? &row->costs.self : &row->costs.total;
    int64_t all_ns = builder->overall.time.cpu_ns;
    calls_add(&all_ns, builder->overall.time.wait_ns);
    return (!request->depth || (guint)row->depth < request->depth) &&
           (totals_percent(times->cpu_ns, builder->overall.leading_ns) >= request->least_percent ||
            totals_percent(times->wait_ns, all_ns) >= request->least_percent);
}

static void add_member(const struct builder *builder, struct bough *branch, struct reach member)
{
    const struct context *origin = profile_context(builder->profile, member.origin);
    struct costs *costs = &branch->row.costs;
    calls_add(&costs->calls, origin->costs.calls);
    calls_add(&costs->samples, origin->costs.samples);
    times_add(&costs->self, origin->costs.self);
    if (!builder->request->bottom_up || !builder->is_nested[member.origin])
        times_add(&costs->total, origin->costs.total);
    branch->row.flags |= profile_context(builder->profile, member.at)->flags;
    branch->row.is_recursive |= builder->is_folded_into[member.at];
    g_array_append_val(branch->members, member);
}

/* Groups the members by the function that they have reached, and queues the groups. */
static void queue_branches(struct builder *builder, const GArray *members, int depth)
{
    g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(struct bough));
    g_autoptr(GHashTable) by_function = pair_map_new();
    for (guint i = 0; i < members->len; i++) {
        struct reach member = g_array_index(members, struct reach, i);
        int function = profile_context(builder->profile, member.at)->function;
        int index = pair_map_get(by_function, 0, function);
        if (index == NONE) {
            struct bough branch = {
                .row = {.depth = depth, .function = function, .costs.calls = UNKNOWN},
                .members = g_array_new(FALSE, FALSE, sizeof(struct reach))};
            index = (int)g_array_append_val(branches, branch)->len - 1;
            pair_map_set(by_function, 0, function, index);
        }
        add_member(builder, &g_array_index(branches, struct bough, index), member);
    }
    g_array_sort_with_data(branches, compare_branches, builder);
    for (guint i = branches->len; i--;) {
        struct bough *branch = &g_array_index(branches, struct bough, i);
        if (matters(builder, &branch->row) &&
            (!builder->request->top || i < builder->request->top)) {
            g_array_append_val(builder->pending, *branch);
        } else {
            builder->tree.left_out++;
            g_array_unref(branch->members);
        }
    }
}

static GArray *step_members(const struct builder *builder, const GArray *members)
{
    GArray *next = g_array_new(FALSE, FALSE, sizeof(struct reach));
    for (guint i = 0; i < members->len; i++) {
        struct reach member = g_array_index(members, struct reach, i);
        if (builder->request->bottom_up) {
            member.at = profile_context(builder->profile, member.at)->parent;
            if (member.at != NONE)
                g_array_append_val(next, member);
            continue;
        }
        for (int j = groups_size(builder->children, member.at); j--;) {
            int child = groups_row(builder->children, member.at, j);
            g_array_append_vals(next, &(struct reach){child, child}, 1);
        }
    }
    return next;
}

struct nesting {
    struct builder *builder;
    int *depths; /* how often each function is on the path */
};

static void visit_nested(int index, int step, void *data)
{
    const struct nesting *nesting = data;
    int *depth = &nesting->depths[profile_context(nesting->builder->profile, index)->function];
    if (step > 0)
        nesting->builder->is_nested[index] = *depth > 0;
    *depth += step;
}

static void mark_below_themselves(struct builder *builder)
{
    const Profile *profile = builder->profile;
    g_autofree int *depths = g_new0(int, profile->functions->len);
    g_autofree int *parents = forest_parents(profile->contexts, offsetof(struct context, parent));
    forest_walk(parents, NULL, profile_count(profile, contexts), visit_nested,
                &(struct nesting){builder, depths});
}

/* Marks the contexts, and returns those that the tree starts at. */
static GArray *find_roots(struct builder *builder)
{
    const Profile *profile = builder->profile;
    const bool *chosen = builder->request->chosen;
    GArray *roots = g_array_new(FALSE, FALSE, sizeof(struct reach));
    for (int i = 0; i < profile_count(profile, contexts); i++) {
        const struct context *context = profile_context(profile, i);
        int parent = context->parent;
        if (parent != NONE)
            builder->is_nested[i] =
                builder->is_nested[parent] || chosen[profile_context(profile, parent)->function];
        if (chosen[context->function] && (builder->request->bottom_up || !builder->is_nested[i]))
            g_array_append_vals(roots, &(struct reach){i, i}, 1);
    }
    for (int i = 0; i < profile_count(profile, folds); i++)
        builder->is_folded_into[profile_fold(profile, i)->to] = true;
    if (builder->request->bottom_up)
        mark_below_themselves(builder);
    return roots;
}

struct tree tree_build(const Profile *profile, const struct tree_request *request)
{
    gsize count = profile->contexts->len + 1;
    g_autoptr(Groups) children = groups_new(profile->contexts, offsetof(struct context, parent),
                                            profile_count(profile, contexts));
    g_autofree bool *marks = g_new0(bool, 2 * count);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(struct bough));
    struct builder builder = {.profile = profile,
                              .request = request,
                              .overall = totals_overall(profile),
                              .children = children,
                              .is_folded_into = marks,
                              .is_nested = marks + count,
                              .pending = pending,
                              .tree.rows = g_array_new(FALSE, FALSE, sizeof(struct tree_row))};
    g_autoptr(GArray) roots = find_roots(&builder);
    queue_branches(&builder, roots, 0);
    while (pending->len) {
        struct bough branch = g_array_index(pending, struct bough, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        g_array_append_val(builder.tree.rows, branch.row);
        g_autoptr(GArray) members = branch.members;
        builder.tree.is_too_large =
            builder.tree.rows->len > MOST_ROWS + MORE_ROWS_PER_CONTEXT * count;
        if (builder.tree.is_too_large)
            continue;
        g_autoptr(GArray) next = step_members(&builder, members);
        queue_branches(&builder, next, branch.row.depth + 1);
    }
    return builder.tree;
}
