/* The page of `dwell html`. page/types.js describes what each part adds to its data. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include <stdio.h>

#include "analysis/diff.h"
#include "analysis/nesting.h"
#include "analysis/roofline.h"
#include "viewer/pack.h"

/* These are for a whole profile, with its contexts as they are stored. `roofline` may be null. */
void viewer_add_run(Pack *pack, const Profile *profile);
bool viewer_add_timeline(Pack *pack, const struct timeline *timeline, bool is_part, GError **error);
void viewer_add_imbalance(Pack *pack, const Profile *profile, const bool *chosen);
void viewer_add_regions(Pack *pack, const Profile *profile, const GArray *rows,
                        const Roofline *roofline);
void viewer_add_diff(Pack *pack, const Diff *diff);

/* For these it may have been reshaped. The second needs its lines. */
void viewer_add_calls(Pack *pack, const Profile *profile);
void viewer_add_sources(Pack *pack, const Profile *profile, bool with_text);

/* By function, as the page shows them. */
GPtrArray *viewer_labels(const Profile *profile);

bool viewer_write(FILE *out, const Pack *pack, GError **error);

#endif
