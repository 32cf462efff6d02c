/* The paths of two runs, beside each other. */
#include <math.h>

#include "analysis/labels.h"
#include "viewer/viewer.h"

static int64_t whole(double number)
{
    return llround(fmin(number, 0x1p62));
}

static void add_rows(Pack *pack, Node *node, const char *key, const GArray *rows)
{
    Sheet *sheet = sheet_new(
        "key parent oldSelf newSelf selfNoise selfSign oldTotal newTotal totalSign", NULL, NULL);
    for (int i = 0; i < (int)rows->len; i++) {
        const struct diff_row *row = diff_row_at(rows, i);
        SHEET_ADD(sheet, row->key, row->parent, whole(row->self.means[OLD]),
                  whole(row->self.means[NEW]), whole(row->self.noise), difference_sign(row->self),
                  whole(row->total.means[OLD]), whole(row->total.means[NEW]),
                  difference_sign(row->total));
    }
    pack_sheet(pack, node, key, sheet);
}

void viewer_add_diff(Pack *pack, const Diff *diff)
{
    Node *node = pack_object(pack->root, "diff"), *labels = pack_array(node, "labels"),
         *functions = pack_array(node, "functions");
    pack_text(node, "command", profile_run(diff->profiles[OLD], 0)->command);
    pack_number(node, "startedMs",
                (double)profile_run(diff->profiles[OLD], 0)->started_unix_ns / 1e6);
    g_autoptr(GPtrArray) longer = matching_labels(diff->matching, false);
    g_autoptr(GPtrArray) texts = labels_for_boxes(longer);
    for (guint key = 0; key < texts->len; key++) {
        const struct matched *matched =
            &g_array_index(diff->matching->functions, struct matched, key);
        pack_text(labels, NULL, texts->pdata[key]);
        pack_number(functions, NULL,
                    matched->profile == diff->profiles[NEW] ? matched->function : NONE);
    }
    g_autoptr(GArray) sum = g_array_new(FALSE, FALSE, sizeof(struct diff_row));
    add_rows(pack, node, "whole", g_array_append_val(sum, diff->whole));
    add_rows(pack, node, "flat", diff->functions);
    add_rows(pack, node, "paths", diff->paths);
}
