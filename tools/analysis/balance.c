#include "analysis/balance.h"

#include "base/forest.h"

void balance_add(struct steps *sum, const struct steps *more)
{
    calls_add(&sum->syncs, more->syncs);
    for (int i = 0; i < COSTS; i++) {
        calls_add(&sum->costs[i].max, more->costs[i].max);
        calls_add(&sum->costs[i].avg, more->costs[i].avg);
        calls_add(&sum->costs[i].min, more->costs[i].min);
    }
}

struct building {
    const Profile *profile;
    BalanceTree *tree;
    GHashTable *of_contexts; /* (0, context) -> node */
    GHashTable *children;    /* (node, function) -> node */
    GArray *path;
};

static int node_for(struct building *building, int index)
{
    GArray *path = g_array_set_size(building->path, 0), *nodes = building->tree->nodes;
    int node = NONE;
    for (; index != NONE && (node = pair_map_get(building->of_contexts, 0, index)) == NONE;
         index = profile_context(building->profile, index)->parent)
        g_array_append_val(path, index);
    for (guint i = path->len; i--;) {
        const struct context *context =
            profile_context(building->profile, g_array_index(path, int, i));
        struct balance_node fresh = {
            .parent = node,
            .function = context->function,
            .depth = node == NONE ? 0 : balance_node(building->tree, node)->depth + 1,
            .is_exchange = context->flags & CONTEXT_EXCHANGE};
        if ((node = pair_map_get(building->children, fresh.parent, fresh.function)) == NONE)
            pair_map_set(building->children, fresh.parent, fresh.function,
                         node = (int)g_array_append_val(nodes, fresh)->len - 1);
        pair_map_set(building->of_contexts, 0, g_array_index(path, int, i), node);
    }
    return node;
}

BalanceTree *balance_tree_new(const Profile *profile, enum level level)
{
    BalanceTree *tree = g_new0(BalanceTree, 1);
    tree->nodes = g_array_new(FALSE, FALSE, sizeof(struct balance_node));
    tree->of_centres = g_new(int, profile->centres->len + 1);
    g_autoptr(GHashTable) of_contexts = pair_map_new();
    g_autoptr(GHashTable) children = pair_map_new();
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(int));
    struct building building = {profile, tree, of_contexts, children, path};
    for (int i = 0; i < profile_count(profile, centres); i++) {
        const struct centre *centre = profile_centre(profile, i);
        tree->of_centres[i] =
            centre->level == (int)level ? node_for(&building, centre->context) : NONE;
        if (tree->of_centres[i] != NONE)
            balance_add(&balance_node(tree, tree->of_centres[i])->steps, &centre->steps);
    }
    for (int i = (int)tree->nodes->len - 1; i >= 0; i--) {
        const struct balance_node *node = balance_node(tree, i);
        balance_add(node->parent == NONE ? &tree->all : &balance_node(tree, node->parent)->steps,
                    &node->steps);
    }
    return tree;
}

void balance_tree_free(BalanceTree *tree)
{
    g_array_unref(tree->nodes);
    g_free(tree->of_centres);
    g_free(tree);
}

struct walk {
    Profile *profile;
    const BalanceTree *tree;
    enum level level;
    int *depths; /* by function: how often it is on the path */
    int *rows;   /* by function: one more than the index of its balance */
};

static void visit(int index, int step, void *data)
{
    struct walk *walk = data;
    const struct balance_node *node = balance_node(walk->tree, index);
    int *row = &walk->rows[node->function];
    if (!*row)
        *row = 1 + profile_add_balance(walk->profile, (struct balance){.function = node->function,
                                                                       .level = (int)walk->level});
    if (step > 0 && !walk->depths[node->function])
        balance_add(&profile_balance(walk->profile, *row - 1)->steps, &node->steps);
    walk->depths[node->function] += step;
}

void balance_compute(Profile *profile)
{
    for (enum level level = 0; level < LEVELS && profile->centres->len; level++) {
        g_autoptr(BalanceTree) tree = balance_tree_new(profile, level);
        g_autofree int *parents =
            forest_parents(tree->nodes, offsetof(struct balance_node, parent));
        g_autofree int *depths = g_new0(int, profile->functions->len);
        g_autofree int *rows = g_new0(int, profile->functions->len);
        forest_walk(parents, NULL, (int)tree->nodes->len, visit,
                    &(struct walk){profile, tree, level, depths, rows});
    }
}
