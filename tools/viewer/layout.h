/* Has Graphviz's dot place a graph of functions. It is told only their sizes. */
#ifndef VIEWER_LAYOUT_H
#define VIEWER_LAYOUT_H

#include "base/components.h"
#include "viewer/pack.h"

/* `functions` are indices, and `links` join two of them each. Adds null if dot cannot be run. */
void layout_add(Node *parent, const char *key, const GArray *functions, const GArray *links,
                const GPtrArray *labels);

#endif
