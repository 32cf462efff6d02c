/* Marked regions, and the drawing of their roofline. */
#include <stdlib.h>

#include "export/roofline.h"
#include "viewer/viewer.h"

static void add_drawing(Pack *pack, const Profile *profile, const Roofline *roofline)
{
    char *text = NULL;
    size_t size;
    FILE *memory = roofline && roofline->placings->len ? open_memstream(&text, &size) : NULL;
    if (memory) {
        export_roofline(memory, profile, roofline);
        fclose(memory);
    }
    pack_text(pack->root, "roofline", text);
    free(text);
}

void viewer_add_regions(Pack *pack, const Profile *profile, const GArray *rows,
                        const Roofline *roofline)
{
    Node *regions = pack_array(pack->root, "regions");
    for (guint i = 0, placed = 0; i < rows->len; i++) {
        const struct region *region = profile_region(profile, g_array_index(rows, int, i));
        struct rates rates = roofline_rates(region);
        Node *node = pack_object(regions, NULL);
        pack_number(node, "fn", region->function);
        pack_number(node, "thread", region->thread);
        pack_number(node, "calls", (double)region->calls);
        pack_number(node, "elapsed", (double)region->elapsed_ns);
        pack_number(node, "gflops", rates.gflops);
        pack_number(node, "gigabytes", rates.gigabytes_per_s);
        pack_number(node, "intensity", rates.intensity);
        const struct placing *placing =
            roofline && placed < roofline->placings->len
                ? &g_array_index(roofline->placings, struct placing, placed)
                : NULL;
        bool is_placed = placing && placing->region == g_array_index(rows, int, i);
        pack_text(node, "bound", is_placed ? roofline_bound_name(placing) : "");
        pack_number(node, "percent", is_placed ? placing->percent : UNKNOWN);
        placed += is_placed;
    }
    add_drawing(pack, profile, roofline);
}
