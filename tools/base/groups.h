/* The rows of an array, grouped by a member that is an index. */
#ifndef BASE_GROUPS_H
#define BASE_GROUPS_H

#include <glib.h>

typedef struct groups {
    int *starts; /* of each group among `rows`, and the end of the last */
    int *rows;   /* indices; a group's are in the array's order */
} Groups;

/* Rows whose key is not from 0 to `count` - 1 are in no group. */
Groups *groups_new(const GArray *rows, size_t key_offset, int count);
void groups_free(Groups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Groups, groups_free)

static inline int groups_size(const Groups *groups, int group)
{
    return groups->starts[group + 1] - groups->starts[group];
}

static inline int groups_row(const Groups *groups, int group, int place)
{
    return groups->rows[groups->starts[group] + place];
}

#endif
