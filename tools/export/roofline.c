#include "export/roofline.h"

#include <math.h>

#include "base/text.h"
#include "base/units.h"
#include "export/svg.h"

enum {
    WIDTH = 860,
    HEIGHT = 540,
    LEFT = 70,
    RIGHT = 30,
    TOP = 50,
    BOTTOM = 60,
    LINE = 15,
    LONGEST_LABEL = 40
};

/* From one power of ten to another. */
struct axis {
    double low, high;
};

struct chart {
    FILE *out;
    const struct ceilings *ceilings;
    struct axis x, y;
};

/* A region with no flops lies at the edge. */
static double part_of(struct axis axis, double value)
{
    return CLAMP((log10(fmax(value, 1e-300)) - axis.low) / (axis.high - axis.low), 0, 1);
}

static double x_of(const struct chart *chart, double intensity)
{
    return LEFT + (WIDTH - LEFT - RIGHT) * part_of(chart->x, intensity);
}

static double y_of(const struct chart *chart, double gflops)
{
    return HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * part_of(chart->y, gflops);
}

static void widen(struct axis *axis, double value)
{
    enum { FARTHEST = 9 };
    if (value > 0) {
        axis->low = fmax(fmin(axis->low, floor(log10(value / 1.5))), -FARTHEST);
        axis->high = fmin(fmax(axis->high, ceil(log10(value * 1.5))), FARTHEST);
    }
}

static void draw_line(const struct chart *chart, const char *class, double x1, double y1, double x2,
                      double y2)
{
    svg_write(chart->out, "<line class='%s' x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f'/>\n", class, x1,
              y1, x2, y2);
}

static void draw_text(const struct chart *chart, const char *class, double x, double y,
                      double degrees, const char *text)
{
    svg_write(chart->out,
              "<text class='%s' transform='translate(%.1f %.1f) rotate(%.1f)'>%s</text>\n", class,
              x, y, degrees, text);
}

static void draw_axes(const struct chart *chart)
{
    char label[32];
    for (int power = (int)chart->x.low; power <= chart->x.high; power++) {
        double x = x_of(chart, pow(10, power));
        g_snprintf(label, sizeof label, "%g", pow(10, power));
        draw_line(chart, "grid", x, TOP, x, HEIGHT - BOTTOM);
        draw_text(chart, "faint middle", x, HEIGHT - BOTTOM + 18, 0, label);
    }
    for (int power = (int)chart->y.low; power <= chart->y.high; power++) {
        double y = y_of(chart, pow(10, power));
        g_snprintf(label, sizeof label, "%g", pow(10, power));
        draw_line(chart, "grid", LEFT, y, WIDTH - RIGHT, y);
        draw_text(chart, "faint end", LEFT - 8, y + 4, 0, label);
    }
    draw_text(chart, "middle", (WIDTH + LEFT - RIGHT) / 2.0, HEIGHT - 16, 0,
              "Operational intensity (flops/byte)");
    draw_text(chart, "middle", 20, (HEIGHT + TOP - BOTTOM) / 2.0, -90, "GFLOP/s");
}

/* The labels of the slopes are staggered, since the slopes may lie close. */
static void draw_slope(const struct chart *chart, int level)
{
    const struct ceilings *ceilings = chart->ceilings;
    bool is_memory = level + 1 == ceilings->levels;
    double bandwidth = ceilings->gigabytes_per_s[level];
    double peak = ceilings->gflops[is_memory ? PRECISION_DOUBLE : PRECISION_SINGLE];
    double start = fmax(pow(10, chart->x.low), pow(10, chart->y.low) / bandwidth);
    double x1 = x_of(chart, start), y1 = y_of(chart, start * bandwidth);
    double x2 = x_of(chart, peak / bandwidth), y2 = y_of(chart, peak), along = 0.04 + 0.17 * level;
    draw_line(chart, is_memory ? "roof" : "ceiling", x1, y1, x2, y2);
    g_autofree char *label = g_strdup_printf("%s %s GB/s", roofline_level_name(ceilings, level),
                                             units_real(bandwidth).text);
    draw_text(chart, is_memory ? "" : "faint", x1 + along * (x2 - x1), y1 + along * (y2 - y1) - 5,
              atan2(y2 - y1, x2 - x1) * 180 / G_PI, label);
}

static void draw_peak(const struct chart *chart, enum precision precision)
{
    const struct ceilings *ceilings = chart->ceilings;
    bool is_double = precision == PRECISION_DOUBLE;
    double peak = ceilings->gflops[precision], y = y_of(chart, peak);
    draw_line(chart, "ceiling", x_of(chart, peak / ceilings->gigabytes_per_s[0]), y, WIDTH - RIGHT,
              y);
    if (is_double)
        draw_line(chart, "roof",
                  x_of(chart, peak / ceilings->gigabytes_per_s[ceilings->levels - 1]), y,
                  WIDTH - RIGHT, y);
    g_autofree char *label = g_strdup_printf(
        "%s precision %s GFLOP/s", is_double ? "double" : "single", units_real(peak).text);
    draw_text(chart, is_double ? "end" : "faint end", WIDTH - RIGHT - 4, y - 6, 0, label);
}

/* A label moves down a line while another is in its way. `taken` has the cells that labels are in.
 */
static void draw_region(const struct chart *chart, const char *name, const struct placing *placing,
                        GHashTable *taken)
{
    enum { CELL = 160, MOST_MOVES = 8 };
    const char *bound = roofline_bound_name(placing);
    double x = x_of(chart, placing->rates.intensity), y = y_of(chart, placing->rates.gflops);
    draw_line(chart, "gap", x, y, x, y_of(chart, placing->roof_gflops));
    svg_write(
        chart->out,
        "<circle class='%s' cx='%.1f' cy='%.1f' r='5'><title>%s: %s GFLOP/s at %s flops/byte; "
        "bound by %s</title></circle>\n",
        bound, x, y, name, units_real(placing->rates.gflops).text,
        units_real(placing->rates.intensity).text, bound);
    int column = (int)x / CELL, first = (int)(y + LINE + 4) / LINE, row = first;
    while (row < first + MOST_MOVES && pair_map_get(taken, column, row) != NONE)
        row++;
    for (int beside = column - 1; beside <= column + 1; beside++)
        pair_map_set(taken, beside, row, 1);
    g_autofree char *shown = g_strdup(name);
    text_cut(shown, LONGEST_LABEL);
    g_autofree char *label = g_strdup_printf("%s (%.0f%% of the roof)", shown, placing->percent);
    bool is_at_right = x > WIDTH - 2 * CELL;
    g_autofree char *class = g_strconcat(bound, is_at_right ? " end" : "", NULL);
    if (row < first + MOST_MOVES)
        draw_text(chart, class, x + (is_at_right ? -7 : 7), row * LINE + 4, 0, label);
}

static void draw_chart(FILE *out, const Profile *profile, const Roofline *roofline, int index)
{
    const struct placing *placings = (const struct placing *)roofline->placings->data;
    struct chart chart = {
        out, &g_array_index(roofline->ceilings, struct ceilings, index), {-2, 2}, {0, 1}};
    widen(&chart.y, chart.ceilings->gflops[PRECISION_SINGLE]);
    for (guint i = 0; i < roofline->placings->len; i++) {
        widen(&chart.x, placings[i].rates.intensity);
        widen(&chart.y, placings[i].rates.gflops);
    }
    g_autofree char *title = g_strdup_printf("Roofline with %d thread%s", chart.ceilings->threads,
                                             text_plural(chart.ceilings->threads));
    svg_write(out, "<g transform='translate(0 %d)'>\n", index * HEIGHT);
    draw_text(&chart, "title", LEFT, 30, 0, title);
    draw_axes(&chart);
    for (int level = 0; level < chart.ceilings->levels; level++)
        draw_slope(&chart, level);
    for (enum precision precision = 0; precision < PRECISIONS; precision++)
        draw_peak(&chart, precision);
    g_autoptr(GHashTable) taken = pair_map_new();
    for (guint i = 0; i < roofline->placings->len; i++)
        if (placings[i].ceilings == index)
            draw_region(
                &chart,
                profile_function(profile, profile_region(profile, placings[i].region)->function)
                    ->name,
                &placings[i], taken);
    fputs("</g>\n", out);
}

void export_roofline(FILE *out, const Profile *profile, const Roofline *roofline)
{
    g_autofree char *title = g_strconcat("Roofline of ", profile_run(profile, 0)->command, NULL);
    svg_begin(out, WIDTH, HEIGHT * (int)roofline->ceilings->len, title);
    for (int i = 0; i < (int)roofline->ceilings->len; i++)
        draw_chart(out, profile, roofline, i);
    svg_end(out);
}
