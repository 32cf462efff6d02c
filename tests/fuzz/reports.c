/* Every analysis and report, as the commands combine them. */
#include "analysis/change.h"
#include "analysis/filter.h"
#include "analysis/selection.h"
#include "fuzz.h"
#include "report/report.h"

enum { FORMATS = 3, SPLITS = 3, TIME_KINDS = 3, KEYS = 5 };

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

static void write_changed_part(Profile *part, G_GNUC_UNUSED int index, void *data)
{
    unsigned variant = *(const unsigned *)data;
    if (variant & 2)
        filter_hide(part, &(struct patterns){some, variant & 4 ? some : NULL, some + 1});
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

void fuzz_reports(Profile *profile, unsigned variant)
{
    g_autofree bool *threads = selection_threads(profile, variant % 11 ? NULL : some, NULL);
    filter_events(profile, variant % KEYS, 200);
    write_whole(profile, threads, variant);
    write_part(profile, variant / 2);
    profile_free(change_between(profile, profile));
    selection_visit(profile, threads, variant / 32 % SPLITS, write_changed_part, &variant);
}
