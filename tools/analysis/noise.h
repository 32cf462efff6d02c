/* How far a figure would move if the same program ran again. */
#ifndef ANALYSIS_NOISE_H
#define ANALYSIS_NOISE_H

#include <stdbool.h>

/* One figure, over the repetitions of a run. Those that lack it count as zeros. */
struct series {
    double sum;
    double squares;
    double variance; /* the sum of what is known of each one's own, from sampling */
};

struct difference {
    double means[2]; /* old and new */
    double noise;    /* a change of up to this much could be chance */
};

void noise_add(struct series *series, double value, double error);

/* `least` is a change too small to mean anything, whatever the series. */
struct difference noise_compare(const struct series series[2], const int repetitions[2],
                                double least);

static inline double difference_change(struct difference difference)
{
    return difference.means[1] - difference.means[0];
}

/* 1 for more, -1 for less, and 0 inside the noise. */
int difference_sign(struct difference difference);

/* Infinite for what is new. */
double difference_percent(struct difference difference);

#endif
