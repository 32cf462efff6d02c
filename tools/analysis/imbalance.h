/* Judges the supersteps of one level: how even they were, where not, and why. */
#ifndef ANALYSIS_IMBALANCE_H
#define ANALYSIS_IMBALANCE_H

#include "analysis/balance.h"

/* With M and A the maximum and the mean of a cost. */
enum measure {
    MEASURE_ABSOLUTE,           /* M / M of the root */
    MEASURE_ABSOLUTE_IMBALANCE, /* (M - A) / (M - A) of the root */
    MEASURE_RELATIVE_IMBALANCE, /* (M - A) / A */
    MEASURE_WEIGHTED,           /* the first times the third */
};

/* Ended by null. The cost after the last one stands for the number of supersteps. */
extern const char *const imbalance_cost_names[], *const imbalance_measure_names[],
                                                     *const imbalance_level_names[];

struct imbalance_request {
    enum level level;
    int cost;
    enum measure measure;
    const bool *chosen; /* only supersteps that have one of these functions on their path */
    double gap_ns;      /* for each byte, and */
    double latency_ns;  /* for each superstep, on another machine */
};

/* A function, or a node of the tree. */
struct imbalance_row {
    int function;
    int depth;
    int node;
    bool is_critical;
    double score;
    double order; /* the score, or that of a callee which explains nearly all of it */
    struct steps steps;
};

/* A rank or a thread. */
struct worker_share {
    int thread;
    struct portion sums;
};

struct cause_row {
    int function;
    int64_t slowest_ns, avg_ns;
};

typedef struct imbalance {
    const Profile *profile;
    struct imbalance_request request;
    BalanceTree *paths;
    bool *is_inside;    /* by node of those: it or a node above it is chosen */
    struct steps steps; /* of the chosen supersteps, like all that follows */
    /* From 0 to 100. The third is the product of the others. */
    double load_balance, communication_efficiency, parallel_efficiency;
    int64_t saving_ns;
    int awaited;       /* the share of the worker that others waited for longest; or NONE */
    GArray *functions; /* struct imbalance_row, by their order */
    GArray *tree;      /* the same, each followed by its children */
    GArray *shares;    /* struct worker_share, by rank and thread */
    GArray *causes;    /* struct cause_row, with the most extra time first; only those with some */
} Imbalance;

Imbalance *imbalance_new(const Profile *profile, struct imbalance_request request);
void imbalance_free(Imbalance *imbalance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Imbalance, imbalance_free)

/* Scores and orders its functions and its tree in another way. */
void imbalance_rank(Imbalance *imbalance, int cost, enum measure measure);

/* Whether a level says nothing beside the other: that of a single rank whose threads have
 * supersteps. */
bool imbalance_is_trivial(const Profile *profile, enum level level);

/* h x g + l for each superstep. */
double imbalance_predict_ns(const Imbalance *imbalance, const struct steps *steps);

#endif
