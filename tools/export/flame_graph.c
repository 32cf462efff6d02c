#include <math.h>

#include "analysis/filter.h"
#include "analysis/labels.h"
#include "analysis/totals.h"
#include "export/export.h"
#include "export/svg.h"

enum { WIDTH = 1280, MARGIN = 12, TOP = 44, ROW = 20, PADDING = 4, SHADES = 4 };

/* Of the font, on average; a box hides what does not fit after all. */
#define LETTER_WIDTH 7.2
#define NARROWEST 0.3

static const char *class_of(const struct function *function)
{
    static const char *const shades[SHADES] = {"own0", "own1", "own2", "own3"};
    if (function->is_region)
        return "region";
    return filter_is_library(function) ? "library" : shades[g_str_hash(function->name) % SHADES];
}

static void draw_box(FILE *out, const Profile *profile, const struct flame *flame,
                     const char *label, int64_t whole, int y)
{
    const struct function *function = profile_function(profile, flame->function);
    double scale = (WIDTH - 2 * MARGIN) / (double)whole, width = scale * (double)flame->width;
    svg_write(out,
              "<svg x='%.2f' y='%d' width='%.2f' height='%d'><title>%s: %s, %.1f%%</title>"
              "<rect class='box %s' width='100%%' height='100%%'/>",
              MARGIN + scale * (double)flame->start, y, width, ROW, function->name,
              totals_amount(profile, (double)flame->width).text,
              totals_percent(flame->width, whole), class_of(function));
    size_t room = (size_t)fmax((width - 2 * PADDING) / LETTER_WIDTH, 0);
    if (room > 3) {
        g_autofree char *shown = labels_fit(label, room + 1);
        svg_write(out, "<text x='%d' y='%d'>%s</text>", PADDING, ROW - 6, shown);
    }
    fputs("</svg>\n", out);
}

static bool is_seen(const struct flame *flame, int64_t whole)
{
    return flame->width && (double)flame->width * WIDTH >= NARROWEST * (double)whole;
}

void export_flame_graph(FILE *out, const Profile *profile, const GArray *flames,
                        const GPtrArray *labels, const char *title)
{
    const struct flame *first = (const struct flame *)flames->data,
                       *end = first ? first + flames->len : NULL;
    int64_t whole = flames_width(flames);
    int rows = 0;
    for (const struct flame *flame = first; flame != end; flame++)
        rows = is_seen(flame, whole) ? MAX(rows, flame->depth + 1) : rows;
    svg_begin(out, WIDTH, TOP + rows * ROW + MARGIN, title);
    svg_write(out, "<text class='title' x='%d' y='28'>%s: %s</text>\n", MARGIN, title,
              totals_amount(profile, (double)whole).text);
    for (const struct flame *flame = first; flame != end; flame++)
        if (is_seen(flame, whole))
            draw_box(out, profile, flame, labels->pdata[flame->function], whole,
                     TOP + (rows - 1 - flame->depth) * ROW);
    svg_end(out);
}
