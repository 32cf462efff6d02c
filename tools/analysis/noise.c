#include "analysis/noise.h"

#include <math.h>

/* Standard deviations. The first is what single runs are taken to have, until repetitions show
 * their own; it counts for as many of them as the second. The third is how a machine's speed drifts
 * from one set of repetitions to another, which no number of them reveals. */
#define RUN_DEVIATION 0.035
#define ASSUMPTION_WEIGHT 2.0
#define DRIFT_DEVIATION 0.015

/* A profile has many rows, and none of them should pass this many by chance. */
#define DEVIATIONS 3.0

void noise_add(struct series *series, double value, double error)
{
    series->sum += value;
    series->squares += value * value;
    series->variance += error * error;
}

static double variance_of_mean(struct series series, double count, double scale, double sampling)
{
    double assumed = pow(RUN_DEVIATION * scale, 2) + sampling;
    double scatter = fmax(series.squares - series.sum * series.sum / count, 0);
    return (ASSUMPTION_WEIGHT * assumed + scatter) / (ASSUMPTION_WEIGHT + count - 1) / count +
           pow(DRIFT_DEVIATION * scale, 2);
}

struct difference noise_compare(const struct series series[2], const int repetitions[2],
                                double least)
{
    struct difference difference;
    for (int i = 0; i < 2; i++)
        difference.means[i] = series[i].sum / repetitions[i];
    double scale = fmin(difference.means[0], difference.means[1]), variance = 0;
    /* A run that has few samples of something also thinks too little of its own error. */
    double sampling =
        fmax(series[0].variance / repetitions[0], series[1].variance / repetitions[1]);
    for (int i = 0; i < 2; i++)
        variance += variance_of_mean(series[i], repetitions[i], scale, sampling);
    difference.noise = fmax(DEVIATIONS * sqrt(variance), least);
    return difference;
}

int difference_sign(struct difference difference)
{
    double change = difference_change(difference);
    return (change > difference.noise) - (change < -difference.noise);
}

double difference_percent(struct difference difference)
{
    double change = difference_change(difference);
    return change == 0 ? 0 : 100 * change / difference.means[0];
}
