/* Tests of the analyzer's logic on given inputs. */
#include <math.h>
#include <string.h>

#include "analysis/graph.h"
#include "analysis/labels.h"
#include "analysis/noise.h"
#include "analysis/roofline.h"
#include "analysis/totals.h"
#include "base/text.h"
#include "base/units.h"
#include "import/apportion.h"
#include "import/symbols/names.h"
#include "toolchain/events.h"
#include "toolchain/expand/expand.h"
#include "toolchain/invocation.h"

enum { MS = 1000000 };

static void assert_taken(char *text, const char *expected)
{
    g_assert_cmpstr(text, ==, expected);
    g_free(text);
}

static void test_units(void)
{
    static const struct {
        double ns;
        const char *text;
    } times[] = {{0, "0"},
                 {0.4, "0.40 ns"},
                 {999.7, "1.00 µs"},
                 {2e6, "2.00 ms"},
                 {99.96e6, "100 ms"},
                 {61.5e9, "61.5 s"},
                 {1250e9, "20m 50s"},
                 {3599.7e9, "1h 00m"},
                 {7500e9, "2h 05m"}};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        assert_taken(g_strdup(units_time(times[i].ns).text), times[i].text);
    assert_taken(g_strdup(units_count(999).text), "999");
    assert_taken(g_strdup(units_count(INT64_MAX).text), "9,223,372,036,854,775,807");
}

static void test_text(void)
{
    assert_taken(text_printable("é\033[0m\xff\n"), "é\\x1b[0m\\xff\\x0a");
    assert_taken(text_command_line((const char *[]){"./a", "b c", "", NULL}), "./a 'b c' ''");
    g_assert_cmpint(text_width("µ世"), ==, 3);
}

static void test_names(void)
{
    static const char *const names[][2] = {
        {"f.isra.0.constprop.12.cold", "f"},    {"f.lto_priv.0", "f"},
        {"main._omp_fn.1", "main._omp_fn.1"},   {"inner.3", "inner"},
        {"memcpy@GLIBC_2.14", "memcpy"},        {"__memmove_avx_unaligned_erms", "memmove"},
        {"__my_avx_kernel", "__my_avx_kernel"}, {"__GI___libc_read", "__libc_read"},
        {"__grid_MOD_relax", "grid::relax"},    {"_ZN1a1fEi.part.0", "a::f(int)"},
        {"_Znonsense", "_Znonsense"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *base = names_base(names[i][0]);
        assert_taken(names_readable(base, NULL), names[i][1]);
    }
    assert_taken(labels_bare("a::b<c<d> >::operator<<(e<f>&) const"), "a::b::operator<<");
    assert_taken(labels_bare("(anonymous namespace)::g::operator()(int)"),
                 "(anonymous namespace)::g::operator()");
}

static void test_invocations(void)
{
    static const struct {
        const char *line;
        enum product product;
    } cases[] = {{"--version", PRODUCT_NOTHING},       {"-v -o x -I y", PRODUCT_NOTHING},
                 {"-c a.c", PRODUCT_OBJECTS},          {"a.h", PRODUCT_OBJECTS},
                 {"-x c++-header a", PRODUCT_OBJECTS}, {"-o -c a.c", PRODUCT_EXECUTABLE},
                 {"-x c -", PRODUCT_EXECUTABLE},       {"-shared a.o", PRODUCT_SHARED_LIBRARY}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) words = g_strsplit(cases[i].line, " ", -1);
        g_assert_cmpint(invocation_read((const char *const *)words).product, ==, cases[i].product);
    }
}

/* What becomes of a function with this body. */
static char *expanded(const char *body)
{
    g_autofree char *text = g_strconcat("\t.type\tf, @function\nf:\n1:\tcall\t__fentry__\n", body,
                                        "\tcall\t__return__\n\tret\n\t.size\tf, .-f\n", NULL);
    g_autoptr(GString) result = expand_hooks(text, false);
    return g_strdup(strstr(result->str, "\nf:\n"));
}

static void test_expansion(void)
{
    static const struct {
        const char *body, *present, *absent;
    } cases[] = {
        {"\tnop\n", "dwell_enter", "return"},
        {".L2:\n\tjne\t.L2\n", "dwell_leaf_return", "__return__"},
        {"\tcall\tread@PLT\n", "read@PLT\n\tdwell_poll\n\tdwell_return", "__return__"},
        {"\tcall\tmemcpy@PLT\n", "dwell_return", "dwell_poll"},
        {"#APP\n\tcall\tg\n#NO_APP\n", "dwell_return", "dwell_poll"},
        {"\ttestb\t%al, %al\n", "__fentry__", "dwell_"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = expanded(cases[i].body);
        g_assert_nonnull(strstr(text, cases[i].present));
        g_assert_null(strstr(text, cases[i].absent));
    }
}

/* a -> b -> a -> c, with a's call of b folded once more. */
static void test_totals(void)
{
    enum { A, B, C };
    g_autoptr(Profile) profile = profile_new();
    const int path[] = {A, B, A, C};
    for (int i = A; i <= C; i++)
        profile_add_function(profile, (struct function){.name = ""});
    for (int i = 0; i < 4; i++)
        profile_add_context(profile,
                            (struct context){.parent = i - 1,
                                             .function = path[i],
                                             .costs = {.calls = 5, .self.cpu_ns = 1 << i}});
    profile_add_fold(profile, (struct fold){.from = 3, .to = 2, .calls = 2});
    totals_compute(profile);
    g_assert_cmpint(profile_function(profile, A)->costs.total.cpu_ns, ==, 15);
    g_assert_cmpint(profile_function(profile, A)->costs.self.cpu_ns, ==, 5);
    g_assert_cmpint(profile_function(profile, B)->costs.total.cpu_ns, ==, 14);
    g_assert_cmpint(profile_arc(profile, 2)->calls, ==, 3);
    g_assert_cmpint(profile_arc(profile, 4)->calls, ==, 2);
    g_autoptr(Graph) graph = graph_build(profile);
    for (int i = A; i <= C; i++)
        g_assert_cmpint(graph->vertices[i].cycle, ==, 1);
}

/* A timed call of 100 ms makes 10,000 calls, of which the timed ones took 2 µs each. Returns the
 * callee, after `samples` have all fallen in it. */
static struct costs apportioned(int samples)
{
    const struct tally rows[] = {
        {.parent = NONE},
        {.parent = 0,
         .hook = DWELL_HOOK_CYG,
         .entries = 1,
         .timed_entries = 1,
         .direct_entries = 1,
         .direct_timed_entries = 1,
         .pool_ns = 100 * MS},
        {.parent = 1,
         .hook = DWELL_HOOK_CYG,
         .entries = 10000,
         .timed_entries = 32,
         .direct_entries = 10000,
         .direct_timed_entries = 32,
         .pool_ns = 64000},
    };
    g_autoptr(GArray) tallies =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof rows[0]), rows, 3);
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(struct tallied_sample));
    struct tallied_sample all = {.target = 2, .owner = 1, .cpu_ns = samples * MS};
    g_array_append_val(taken, all);
    int64_t sum = apportion(tallies, taken, &(struct dwell_header){.tick_ns = MS}, 0);
    for (int i = 0; i < 3; i++)
        sum += tally_at(tallies, i)->costs.self.cpu_ns;
    g_assert_cmpfloat_with_epsilon(sum, 100 * MS + 64000, 3);
    return tally_at(tallies, 2)->costs;
}

static void test_apportioning(void)
{
    struct costs estimated = apportioned(0), sampled = apportioned(98);
    g_assert_cmpfloat_with_epsilon(estimated.self.cpu_ns, 20 * MS, 0.1 * MS);
    g_assert_cmpfloat_with_epsilon(sampled.self.cpu_ns, 100 * MS, 0.1 * MS);
    g_assert_cmpint(estimated.self.error_ns, >, 10 * sampled.self.error_ns);
}

/* A count of the events that have a code, and of the parts that a unit mask can choose. */
struct given {
    unsigned code, mask;
    double count;
};

static double count_group(const char *group, const struct given *given)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) events = events_resolve(group, &error);
    g_assert_no_error(error);
    double sum = 0;
    for (guint i = 0; i < events->len; i++) {
        const struct dwell_perf_event *event = &g_array_index(events, struct dwell_perf_event, i);
        for (const struct given *part = given; part->code; part++)
            if ((event->config & 0xff) == part->code &&
                (event->config >> 8 & part->mask) == part->mask)
                sum += (double)event->weight * part->count;
    }
    return sum;
}

/* It counts instructions, by their width and precision. */
static void check_intel(const char *processor)
{
    const struct given up_to_256[] = {
        {0xc7, 0x01, 1},   {0xc7, 0x02, 10},  {0xc7, 0x04, 100}, {0xc7, 0x08, 1e3},
        {0xc7, 0x10, 1e4}, {0xc7, 0x20, 1e5}, {0x2e, 0x41, 7},   {0}};
    const struct given of_512[] = {{0xc7, 0x40, 1}, {0xc7, 0x80, 100}, {0}};
    g_assert_cmpfloat(count_group("flops", up_to_256), ==, 11 + 200 + 4e3 + 4e4 + 8e5);
    g_assert_cmpfloat(count_group("flops", of_512), ==, strcmp(processor, "bdw") == 0 ? 0 : 1608);
    g_assert_cmpfloat(count_group("memory", up_to_256), ==, 7 * 64);
}

/* It counts operations. Fills from other caches are no memory traffic. */
static void check_zen(const char *processor)
{
    unsigned fills = strstr(processor, "fam17h") ? 0x43 : 0x44;
    const struct given given[] = {{0x03, 0x01, 1},    {0x03, 0x02, 10},
                                  {0x03, 0x04, 100},  {0x03, 0x08, 1e3},
                                  {fills, 0x08, 1},   {fills, 0x40, 10},
                                  {0x72, 0x1f, 100},  {fills, 0x01, 1e6},
                                  {fills, 0x02, 1e6}, {0}};
    g_assert_cmpfloat(count_group("flops", given), ==, 1111);
    if (!strstr(processor, "zen1"))
        g_assert_cmpfloat(count_group("memory", given), ==, 111 * 64);
}

/* libpfm4 keeps to the first processor that it has seen. */
static void test_groups(gconstpointer processor)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
        g_test_trap_assert_passed();
        return;
    }
    g_setenv("LIBPFM_FORCE_PMU", processor, TRUE);
    (strstr(processor, "zen") ? check_zen : check_intel)(processor);
}

static bool give_ceilings(int threads, struct ceilings *ceilings, G_GNUC_UNUSED GError **error)
{
    *ceilings = (struct ceilings){threads, {100.0 * threads, 200.0 * threads}, 3, {400, 100, 20}};
    return true;
}

static void test_roofline(void)
{
    static const struct {
        int workers;
        double gigaflops, gigabytes;
        const char *level; /* null if it is bound by compute */
        double percent;
    } cases[] = {{1, 1, 10, "memory", 50}, {1, 25, 1, NULL, 25},  {2, 50, 6, "memory", 30},
                 {1, 8, 80, "L2", 80},     {1, 150, 1, NULL, 75}, {1, 0, 5, "memory", 25}};
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(int));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        int row = profile_add_region(profile, (struct region){.thread = NONE,
                                                              .elapsed_ns = 1000L * MS,
                                                              .workers = cases[i].workers,
                                                              .flops = cases[i].gigaflops * 1e9,
                                                              .bytes = cases[i].gigabytes * 1e9});
        g_array_append_val(rows, row);
    }
    g_autoptr(Roofline) roofline = roofline_new(profile, rows, give_ceilings, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct placing *placing = &g_array_index(roofline->placings, struct placing, i);
        const struct ceilings *ceilings =
            &g_array_index(roofline->ceilings, struct ceilings, placing->ceilings);
        g_assert_cmpstr(placing->is_memory_bound ? roofline_level_name(ceilings, placing->level)
                                                 : NULL,
                        ==, cases[i].level);
        g_assert_cmpfloat_with_epsilon(placing->percent, cases[i].percent, 1e-9);
    }
}

/* Each run is 100, or `factor` times that, plus or minus `scatter`. */
static int judge(int repetitions, double factor, double scatter)
{
    struct series series[2] = {0};
    for (int i = 0; i < 2 * repetitions; i++)
        noise_add(&series[i % 2], 100 * (i % 2 ? factor : 1) + (i / 2 % 2 ? scatter : -scatter), 0);
    return difference_sign(noise_compare(series, (int[]){repetitions, repetitions}, 0));
}

static void test_noise(void)
{
    g_assert_cmpint(judge(1, 1.2, 0), ==, 1);
    g_assert_cmpint(judge(1, 0.8, 0), ==, -1);
    g_assert_cmpint(judge(1, 1.1, 0), ==, 0);
    g_assert_cmpint(judge(6, 1.1, 1), ==, 1);
    g_assert_cmpint(judge(6, 1.2, 15), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/base/units", test_units);
    g_test_add_func("/base/text", test_text);
    g_test_add_func("/symbols/names", test_names);
    g_test_add_func("/toolchain/invocations", test_invocations);
    g_test_add_func("/toolchain/expansion", test_expansion);
    g_test_add_func("/analysis/totals", test_totals);
    g_test_add_func("/import/apportioning", test_apportioning);
    static const char *const processors[] = {"bdw",
                                             "skl",
                                             "skx",
                                             "icl",
                                             "icx",
                                             "spr",
                                             "amd64_fam17h_zen1",
                                             "amd64_fam17h_zen2",
                                             "amd64_fam19h_zen3",
                                             "amd64_fam19h_zen4"};
    for (size_t i = 0; i < G_N_ELEMENTS(processors); i++) {
        g_autofree char *path = g_strconcat("/toolchain/groups/", processors[i], NULL);
        g_test_add_data_func(path, processors[i], test_groups);
    }
    g_test_add_func("/analysis/roofline", test_roofline);
    g_test_add_func("/analysis/noise", test_noise);
    return g_test_run();
}
