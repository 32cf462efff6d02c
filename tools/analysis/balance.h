/* Passes the sums of supersteps up the stacks of their cost centres. */
#ifndef ANALYSIS_BALANCE_H
#define ANALYSIS_BALANCE_H

#include "store/profile.h"

/* A path that leads to some cost centres, with their sums. */
struct balance_node {
    int parent;
    int function;
    int depth;
    bool is_exchange;
    struct steps steps;
};

typedef struct balance_tree {
    GArray *nodes;   /* parents first */
    int *of_centres; /* each centre's node; NONE for those of another level */
    struct steps all;
} BalanceTree;

BalanceTree *balance_tree_new(const Profile *profile, enum level level);
void balance_tree_free(BalanceTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BalanceTree, balance_tree_free)

static inline struct balance_node *balance_node(const BalanceTree *tree, int index)
{
    return &g_array_index(tree->nodes, struct balance_node, index);
}

void balance_add(struct steps *sum, const struct steps *more);

/* Makes the profile's balances. A function that is on a path twice counts once. */
void balance_compute(Profile *profile);

#endif
