/* Time by instruction, for a profile whose spots have their shares. */
#ifndef ANALYSIS_INSTRUCTIONS_H
#define ANALYSIS_INSTRUCTIONS_H

#include "store/profile.h"

struct instruction_cost {
    int64_t samples;
    int64_t ns;
};

typedef struct instructions Instructions;

Instructions *instructions_new(const Profile *profile);
void instructions_free(Instructions *instructions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Instructions, instructions_free)

/* Of the `size` bytes at an address, in whichever function's name they ran. */
struct instruction_cost instructions_cost(const Instructions *instructions, int module,
                                          int64_t address, size_t size);

/* An array of the indices of a function's pieces. */
GArray *instructions_pieces(const Instructions *instructions, int function);

/* The chosen functions that have code with at least `least_ns`, the hottest first. */
GArray *instructions_rank(const Instructions *instructions, const bool *chosen, double least_ns);

/* The function that starts at an address; or NONE. */
int instructions_function_at(const Instructions *instructions, int module, int64_t address);

#endif
