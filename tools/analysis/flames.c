#include "analysis/flames.h"

GArray *flames_from_tree(const struct tree *tree, bool bottom_up)
{
    GArray *flames = g_array_sized_new(FALSE, FALSE, sizeof(struct flame), tree->rows->len);
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(guint));
    int64_t outermost = 0;
    for (guint i = 0; i < tree->rows->len; i++) {
        const struct tree_row *row = &g_array_index(tree->rows, struct tree_row, i);
        g_array_set_size(path, (guint)row->depth);
        struct flame *parent =
            row->depth
                ? &g_array_index(flames, struct flame, g_array_index(path, guint, row->depth - 1))
                : NULL;
        int64_t width = bottom_up ? row->costs.self.cpu_ns : row->costs.total.cpu_ns;
        width = MIN(width, parent ? parent->own : INT64_MAX - outermost);
        int64_t start = parent ? parent->start + (parent->width - parent->own) : outermost;
        if (parent)
            parent->own -= width;
        else
            outermost += width;
        g_array_append_vals(flames, &(struct flame){row->function, row->depth, start, width, width},
                            1);
        g_array_append_val(path, i);
    }
    return flames;
}

int64_t flames_width(const GArray *flames)
{
    int64_t width = 0;
    for (guint i = 0; i < flames->len; i++)
        width += g_array_index(flames, struct flame, i).depth
                     ? 0
                     : g_array_index(flames, struct flame, i).width;
    return width;
}
