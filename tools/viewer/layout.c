#include "viewer/layout.h"

#include <string.h>

#include "base/text.h"

/* In the page's pixels, which stand for dot's points. */
enum {
    POINTS_PER_INCH = 72,
    NODE_HEIGHT = 40,
    NARROWEST_NODE = 150,
    PADDING = 20,
    LONGEST_LABEL = 26
};
#define LETTER_WIDTH 7.0

/* Of the lines that dot -Tplain writes. */
enum { GRAPH_WORDS = 4, NODE_WORDS = 6, FIRST_EDGE_POINT = 4 };

static char *describe(const GArray *functions, const GArray *links, const GPtrArray *labels)
{
    GString *text = g_string_new("digraph { nodesep=0.15; ranksep=0.4; nslimit=20; node "
                                 "[shape=box, fixedsize=true, label=\"\"];"
                                 "edge [arrowhead=none];\n");
    for (guint i = 0; i < functions->len; i++) {
        int function = g_array_index(functions, int, i);
        double width =
            PADDING + LETTER_WIDTH * MIN(text_width(labels->pdata[function]), LONGEST_LABEL);
        g_string_append_printf(text, "%d [width=%.2f, height=%.2f];\n", function,
                               MAX(width, NARROWEST_NODE) / POINTS_PER_INCH,
                               (double)NODE_HEIGHT / POINTS_PER_INCH);
    }
    for (guint i = 0; i < links->len; i++)
        g_string_append_printf(text, "%d -> %d;\n", g_array_index(links, struct link, i).from,
                               g_array_index(links, struct link, i).to);
    return g_string_free(g_string_append(text, "}\n"), FALSE);
}

/* Null if it fails. The graphs are small enough to be an argument. */
static char *run_dot(char *description)
{
    char *output = NULL,
         *words[] = {"sh", "-c", "printf %s \"$0\" | dot -Tplain", description, NULL};
    int status = 0;
    if (g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                     NULL, &output, NULL, &status, NULL) &&
        !status)
        return output;
    g_free(output);
    return NULL;
}

static double points(const char *inches)
{
    return POINTS_PER_INCH * g_ascii_strtod(inches, NULL);
}

static void add_edge(Node *edges, char **words, guint count, double height)
{
    Node *edge = pack_object(edges, NULL), *path = pack_array(edge, "points");
    pack_number(edge, "from", g_ascii_strtod(words[1], NULL));
    pack_number(edge, "to", g_ascii_strtod(words[2], NULL));
    guint end = (guint)MIN(FIRST_EDGE_POINT + 2 * g_ascii_strtoull(words[3], NULL, 10), count);
    for (guint i = FIRST_EDGE_POINT; i + 1 < end; i += 2) {
        pack_number(path, NULL, (int)points(words[i]));
        pack_number(path, NULL, (int)(height - points(words[i + 1])));
    }
}

static void add_node(Node *nodes, char **words, double height)
{
    Node *node = pack_object(nodes, NULL);
    pack_number(node, "fn", g_ascii_strtod(words[1], NULL));
    pack_number(node, "x", (int)(points(words[2]) - points(words[4]) / 2));
    pack_number(node, "y", (int)(height - points(words[3]) - points(words[5]) / 2));
    pack_number(node, "width", (int)points(words[4]));
    pack_number(node, "height", NODE_HEIGHT);
}

void layout_add(Node *parent, const char *key, const GArray *functions, const GArray *links,
                const GPtrArray *labels)
{
    g_autofree char *description = describe(functions, links, labels),
                    *output = run_dot(description);
    if (!output) {
        pack_text(parent, key, NULL);
        return;
    }
    Node *graph = pack_object(parent, key), *nodes = pack_array(graph, "nodes"),
         *edges = pack_array(graph, "edges");
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    double height = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", -1);
        guint count = g_strv_length(words);
        if (count >= GRAPH_WORDS && strcmp(*words, "graph") == 0) {
            pack_number(graph, "width", points(words[2]));
            pack_number(graph, "height", height = points(words[3]));
        } else if (count >= NODE_WORDS && strcmp(*words, "node") == 0) {
            add_node(nodes, words, height);
        } else if (count > FIRST_EDGE_POINT && strcmp(*words, "edge") == 0) {
            add_edge(edges, words, count, height);
        }
    }
}
