#include "base/groups.h"

static int key_of(const GArray *rows, size_t key_offset, guint row)
{
    size_t size = g_array_get_element_size((GArray *)rows);
    return G_STRUCT_MEMBER(int, rows->data + row * size, key_offset);
}

Groups *groups_new(const GArray *rows, size_t key_offset, int count)
{
    Groups *groups = g_new(Groups, 1);
    *groups = (Groups){g_new0(int, (gsize)count + 1), g_new(int, rows->len + 1)};
    for (guint i = 0; i < rows->len; i++)
        if ((guint)key_of(rows, key_offset, i) < (guint)count)
            groups->starts[key_of(rows, key_offset, i)]++;
    for (int i = 0; i < count; i++)
        groups->starts[i + 1] += groups->starts[i];
    for (guint i = rows->len; i--;)
        if ((guint)key_of(rows, key_offset, i) < (guint)count)
            groups->rows[--groups->starts[key_of(rows, key_offset, i)]] = (int)i;
    return groups;
}

void groups_free(Groups *groups)
{
    g_free(groups->starts);
    g_free(groups->rows);
    g_free(groups);
}
