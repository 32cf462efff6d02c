/* Functions, their contexts, and their flat profiles and arcs. */
#include "analysis/filter.h"
#include "analysis/labels.h"
#include "analysis/pruning.h"
#include "analysis/selection.h"
#include "analysis/totals.h"
#include "viewer/layout.h"
#include "viewer/viewer.h"

#define GRAPH_LEAST_PART 0.005
enum { GRAPH_FUNCTIONS = 40 };

/* As page/types.js has them. */
enum kind { KIND_OWN, KIND_LIBRARY, KIND_REGION, KIND_PLACEHOLDER };

struct flats {
    Pack *pack;
    Node *node;
    char prefix;
};

static enum kind kind_of(const struct function *function)
{
    if (function->is_region)
        return KIND_REGION;
    if (function->module == NONE)
        return KIND_PLACEHOLDER;
    return filter_is_library(function) ? KIND_LIBRARY : KIND_OWN;
}

static void add_functions(Pack *pack, const Profile *profile, const GPtrArray *labels)
{
    Node *names = pack_array(pack->root, "names"), *shorts = pack_array(pack->root, "labels"),
         *modules = pack_array(pack->root, "modules");
    Sheet *sheet = sheet_new("kind module source line", NULL, NULL);
    for (int i = 0; i < profile_count(profile, functions); i++) {
        const struct function *function = profile_function(profile, i);
        pack_text(names, NULL, function->name);
        pack_text(shorts, NULL, labels->pdata[i]);
        SHEET_ADD(sheet, kind_of(function), function->module, function->source, function->line);
    }
    pack_sheet(pack, pack->root, "functions", sheet);
    for (int i = 0; i < profile_count(profile, modules); i++)
        pack_text(modules, NULL, profile_module(profile, i)->name);
}

static void add_contexts(Pack *pack, const Profile *profile)
{
    Sheet *sheet = sheet_new("parent fn thread calls", "self", profile);
    for (int i = 0; i < profile_count(profile, contexts); i++) {
        const struct context *context = profile_context(profile, i);
        SHEET_ADD(sheet, context->parent, context->function, context->thread, context->costs.calls);
        sheet_add_metrics(sheet, profile, &context->costs.self);
    }
    pack_sheet(pack, pack->root, "contexts", sheet);
}

static int index_in_whole(const Profile *part, int function)
{
    return function == NONE ? NONE : profile_function_id(part, function) - 1;
}

static void add_flat(Pack *pack, Node *node, const Profile *part)
{
    g_autofree bool *chosen = filter_choose(part, &(struct patterns){0});
    Sheet *rows = sheet_new("fn calls selfError totalError", "self total", part),
          *arcs = sheet_new("caller callee calls", "total", part);
    for (int i = 0; i < profile_count(part, functions); i++) {
        const struct costs *costs = &profile_function(part, i)->costs;
        if (!chosen[i] || !profile_is_listed(profile_function(part, i)))
            continue;
        SHEET_ADD(rows, index_in_whole(part, i), costs->calls, costs->self.error_ns,
                  costs->total.error_ns);
        sheet_add_metrics(rows, part, &costs->self);
        sheet_add_metrics(rows, part, &costs->total);
    }
    for (int i = 0; i < profile_count(part, arcs); i++) {
        const struct arc *arc = profile_arc(part, i);
        SHEET_ADD(arcs, index_in_whole(part, arc->caller), index_in_whole(part, arc->callee),
                  arc->calls);
        sheet_add_metrics(arcs, part, &arc->total);
    }
    pack_sheet(pack, node, "rows", rows);
    pack_sheet(pack, node, "arcs", arcs);
}

static void add_part(Profile *part, int index, void *data)
{
    const struct flats *flats = data;
    g_autofree char *key = g_strdup_printf("%c%d", flats->prefix, index + 1);
    add_flat(flats->pack, pack_object(flats->node, key), part);
}

/* A task that is all of the one above it has none of its own. */
static void add_flats(Pack *pack, const Profile *profile)
{
    Node *node = pack_object(pack->root, "flats");
    add_flat(pack, pack_object(node, "all"), profile);
    g_autofree guint *sizes = g_new0(guint, profile->processes->len + 1);
    g_autofree bool *threads = g_new0(bool, profile->threads->len + 1);
    for (int i = 0; i < profile_count(profile, threads); i++)
        sizes[profile_thread(profile, i)->process]++;
    for (enum split split = SPLIT_THREAD; split <= SPLIT_PROCESS; split++) {
        for (int i = 0; i < profile_count(profile, threads); i++) {
            guint size = sizes[profile_thread(profile, i)->process];
            threads[i] = split == SPLIT_THREAD ? size > 1 : size < profile->threads->len;
        }
        selection_visit(profile, threads, split, add_part,
                        &(struct flats){pack, node, *split_names[split]});
    }
}

static void add_graph(Pack *pack, const Profile *profile, const GPtrArray *labels)
{
    g_autofree bool *chosen = filter_choose(profile, &(struct patterns){0});
    g_autoptr(Pruned) graph = pruning_new(
        profile, chosen, MAX(GRAPH_LEAST_PART * (double)totals_overall(profile).leading_ns, 1),
        GRAPH_FUNCTIONS);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(struct link));
    for (guint i = 0; i < graph->arcs->len; i++) {
        const struct arc *arc = profile_arc(profile, g_array_index(graph->arcs, int, i));
        g_array_append_vals(links, &(struct link){arc->caller, arc->callee}, 1);
    }
    layout_add(pack->root, "graph", graph->functions, links, labels);
}

GPtrArray *viewer_labels(const Profile *profile)
{
    g_autoptr(GPtrArray) labels = labels_for(profile, false);
    return labels_for_boxes(labels);
}

void viewer_add_calls(Pack *pack, const Profile *profile)
{
    g_autoptr(GPtrArray) labels = viewer_labels(profile);
    add_functions(pack, profile, labels);
    add_contexts(pack, profile);
    add_flats(pack, profile);
    add_graph(pack, profile, labels);
}
