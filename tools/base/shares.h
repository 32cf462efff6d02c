/* Divides a whole number by weights, so that the parts add up to it. */
#ifndef BASE_SHARES_H
#define BASE_SHARES_H

#include <math.h>
#include <stdint.h>

struct shares {
    int64_t amount;
    double weight; /* of all parts, added up in the order in which they are taken */
    double taken_weight;
    int64_t taken;
};

/* If there is no weight at all, the first part is everything. */
static inline int64_t shares_take(struct shares *shares, double weight)
{
    int64_t before = shares->taken;
    shares->taken_weight += weight;
    double so_far = (double)shares->amount * (shares->taken_weight / shares->weight);
    shares->taken = shares->taken_weight < shares->weight && so_far < (double)shares->amount
                        ? llround(so_far)
                        : shares->amount;
    return shares->taken - before;
}

#endif
