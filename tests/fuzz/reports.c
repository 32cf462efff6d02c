/* Every analysis and report, as the commands combine them. */
#include <string.h>

#include "analysis/change.h"
#include "analysis/disparity.h"
#include "analysis/filter.h"
#include "analysis/inlined.h"
#include "analysis/lines.h"
#include "analysis/pairs.h"
#include "analysis/selection.h"
#include "analysis/to_classic.h"
#include "export/gmon.h"
#include "export/roofline.h"
#include "fuzz.h"
#include "import/symbols/disassemble.h"
#include "report/annotate.h"
#include "report/diff.h"
#include "report/gprof/gprof.h"
#include "report/imbalance.h"
#include "report/regions.h"
#include "report/report.h"

enum { FORMATS = 3, SPLITS = 4, TIME_KINDS = 3, KEYS = 5 };

static char *some[] = {"*i*", "a", NULL};

static void write_trees(const struct page *page, const bool *chosen, enum ranking_key key)
{
    for (int bottom_up = 0; bottom_up < 2; bottom_up++) {
        struct tree_request request = {.bottom_up = bottom_up, .chosen = chosen, .key = key};
        struct tree tree = tree_build(page->profile, &request);
        report_tree(page, &tree, bottom_up);
        g_array_unref(tree.rows);
    }
}

static void write_part(const Profile *profile, unsigned variant)
{
    enum ranking_key key = variant % KEYS;
    struct page page = page_open(fuzz_sink(), variant % FORMATS, profile, variant & 1);
    g_autofree bool *chosen =
        filter_choose(profile, &(struct patterns){.names = variant % 7 ? NULL : some});
    g_autoptr(GArray) functions = ranking_of(profile, chosen, key, 0);
    report_introduce(&page);
    report_flat(&page, functions);
    report_graph(&page, functions);
    report_latency(&page, functions);
    report_waits(&page, chosen, 0);
    report_locks(&page, chosen, 0);
    write_trees(&page, chosen, key);
    if (page.format == TABLE_JSON)
        report_whole_json(&page, functions, functions);
    page_close(&page);
}

void fuzz_classic(const Classic *classic, unsigned variant)
{
    static const char *const texts[] = {"main", "cycles.c:odd", "/work", "7"};
    g_autoptr(GArray) specs = g_array_new(FALSE, FALSE, sizeof(struct symspec));
    g_array_append_vals(specs, &(struct symspec){texts[variant % 4], variant / 4 % 7, variant & 32},
                        1);
    g_autoptr(Flow) flow = flow_new(classic, specs);
    g_autofree guint8 *verdicts = symspec_judge(classic, specs, SYMSPEC_SOURCE);
    struct gprof_page page = {
        .out = fuzz_sink(),
        .style = {.shows_unused = variant & 64, .width = 80, .table_length = 3}};
    gprof_flat(&page, flow);
    gprof_graph(&page, flow);
    gprof_counts(&page, flow, verdicts);
    g_autoptr(GBytes) text = g_bytes_new_static("a\nb\r\n\tc", 7);
    g_autoptr(Document) document = document_new(text);
    g_autoptr(GPtrArray) files = gprof_sources(&page, flow, verdicts);
    for (guint i = 0; i < files->len; i++)
        gprof_source(&page, flow, files->pdata[i], document, true);
}

static void write_as_gprof(const Profile *profile, unsigned variant)
{
    g_autoptr(Classic) classic = classic_new(variant & 1);
    to_classic_add(classic, profile);
    fuzz_classic(classic, variant / 2);
    const struct module *program = export_gmon_program(profile, NULL, NULL);
    g_autoptr(Gmon) gmon = gmon_new(8, false);
    if (program)
        export_gmon_add(gmon, profile, program, &(int64_t){0}, NULL);
}

static void write_code(const Profile *profile, unsigned variant)
{
    struct page page = page_open(fuzz_sink(), variant % FORMATS, profile, false);
    g_autofree bool *chosen = filter_choose(profile, &(struct patterns){0});
    g_autofree bool *all = filter_sources(profile, NULL);
    report_lines(&page, chosen, 0);
    report_coverage(&page, all);
    g_autoptr(Annotation) annotation = annotation_new(profile);
    g_autoptr(GArray) functions = annotation_rank(annotation, chosen, 0);
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(int));
    if (profile->sources->len)
        g_array_append_vals(sources, &(int){(int)(variant % profile->sources->len)}, 1);
    report_annotated(&page, annotation, functions, sources, variant & 8);
    g_autoptr(Instructions) instructions = instructions_new(profile);
    g_autoptr(GArray) pieces = instructions_rank(instructions, chosen, variant % 5 > 0);
    report_assembly(&page, instructions, pieces, disassemble, variant & 8);
    page_close(&page);
}

static void write_changed_part(Profile *part, G_GNUC_UNUSED int index, void *data)
{
    unsigned variant = *(const unsigned *)data;
    lines_share(part);
    if (variant % 3)
        inlined_unfold(part);
    if (variant & 2)
        filter_hide(part, &(struct patterns){some, variant & 4 ? some : NULL, some + 1});
    lines_compute(part);
    write_code(part, variant / 7);
    write_as_gprof(part, variant / 5);
    totals_lead_with(part, variant / 8 % TIME_KINDS);
    write_part(part, variant);
}

static void write_whole(const Profile *profile, const bool *threads, unsigned variant)
{
    g_autofree bool *processes = g_new(bool, profile->processes->len + 1);
    for (int i = 0; i < profile_count(profile, processes); i++)
        processes[i] = selection_has_process(profile, i, variant & 1 ? some : NULL);
    struct page page = page_open(fuzz_sink(), variant % FORMATS, profile, false);
    report_tasks(&page, threads, processes);
    report_events(&page, variant & 2);
    if (page.format == TABLE_TEXT)
        report_summary(&page);
    page_close(&page);
}

static void write_imbalance(const Profile *profile, unsigned variant)
{
    struct page page = page_open(fuzz_sink(), variant % FORMATS, profile, false);
    g_autofree bool *chosen =
        filter_choose(profile, &(struct patterns){.names = variant % 7 ? NULL : some});
    for (enum level level = 0; level < LEVELS; level++) {
        g_autoptr(Imbalance) imbalance =
            imbalance_new(profile, (struct imbalance_request){level, (int)(variant % (COSTS + 1)),
                                                              variant % 4, chosen, variant & 1, 0});
        report_efficiency(&page, imbalance);
        report_causes(&page, imbalance, 0);
        report_ranked(&page, imbalance, 0);
        report_superstep_graph(&page, imbalance);
        report_shares(&page, imbalance, variant & 2);
    }
    g_autoptr(GArray) spread = disparity_rank(profile, chosen);
    report_disparities(&page, spread, 0);
    g_autoptr(GArray) pairs = pairs_list(profile, chosen, 10000);
    if (pairs)
        report_pairs(&page, pairs);
    page_close(&page);
}

static bool invent_ceilings(int threads, struct ceilings *ceilings, G_GNUC_UNUSED GError **error)
{
    *ceilings = (struct ceilings){MIN(threads, 64), {50, 100}, 2, {300, 20}};
    return true;
}

static void write_regions(const Profile *profile, const bool *threads, unsigned variant)
{
    struct page page = page_open(fuzz_sink(), variant % FORMATS, profile, false);
    g_autofree bool *chosen = filter_choose(profile, &(struct patterns){0});
    g_autoptr(GArray) rows = roofline_rank(profile, chosen, threads, variant & 2);
    g_autoptr(Roofline) roofline = roofline_new(profile, rows, invent_ceilings, NULL);
    report_regions(&page, rows);
    report_roofline(&page, roofline);
    export_roofline(page.out, profile, roofline);
    page_close(&page);
}

static void write_comparison(Profile *profile, bool *threads, unsigned variant)
{
    Profile *both[] = {profile, profile};
    struct page page = page_open(fuzz_sink(), variant % FORMATS, profile, false);
    g_autoptr(Diff) diff = diff_new(both, (bool *[]){threads, threads});
    g_autoptr(Scaling) scaling = scaling_new(both, SIDES);
    g_autoptr(GPtrArray) labels = matching_labels(diff->matching, variant & 1);
    g_autofree bool *all = memset(g_malloc(labels->len + 1), true, labels->len + 1);
    const GArray *rows = variant & 2 ? diff->paths : diff->functions;
    g_autoptr(GArray) indices = diff_rank(rows, all);
    report_origin(page.out, "Old", "a", profile, NULL);
    report_diff_sums(&page, diff);
    report_diff_rows(&page, diff, rows, indices, labels);
    report_scaling(&page, scaling, some, labels, all, 0);
    page_close(&page);
}

void fuzz_reports(Profile *profile, unsigned variant)
{
    g_autofree bool *threads = selection_threads(profile, variant % 11 ? NULL : some, NULL);
    filter_events(profile, variant % KEYS, 200);
    write_whole(profile, threads, variant);
    write_regions(profile, threads, variant);
    if (profile->counters->len && variant % 5 < 2)
        totals_lead_with_counter(profile, (int)(variant % profile->counters->len));
    write_comparison(profile, threads, variant / 3);
    write_part(profile, variant / 2);
    write_imbalance(profile, variant);
    profile_free(change_between(profile, profile));
    selection_visit(profile, threads, variant / 32 % SPLITS, write_changed_part, &variant);
}
