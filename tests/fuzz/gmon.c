/* A gmon.out of one program, through `dwell gprof` and through an import. */
#include "analysis/estimate.h"
#include "analysis/totals.h"
#include "fuzz.h"
#include "import/gmon_classic.h"
#include "import/gmon_profile.h"

static void write_as_gprof(const Program *program, unsigned variant)
{
    g_autoptr(Gmon) gmon = gmon_new(program->layout.word_size, program->layout.is_big_endian);
    g_autoptr(Classic) classic = classic_new(variant & 1);
    struct classic_rules rules = {.landmarks.skips_locals = variant & 2, .needs_places = true};
    if (!gmon_read(gmon, "gmon.out", NULL) ||
        !gmon_classic_read(classic, program, gmon, rules, NULL))
        return;
    gmon_write(gmon, fuzz_sink());
    fuzz_classic(classic, variant / 4);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Program *program;
    if (!program)
        program = program_open("programs/cycles", NULL);
    fuzz_write_file("gmon.out", data, size);
    unsigned variant = fuzz_variant(data, size);
    write_as_gprof(program, variant);
    g_autoptr(Profile) profile = gmon_profile_import(program, (const char *[]){"gmon.out", NULL},
                                                     &(struct import_options){0}, NULL);
    int64_t calls = profile ? profile_run(profile, 0)->calls : 0;
    if (!profile || !estimate_contexts(profile, NULL))
        return 0;
    totals_compute(profile);
    struct overall overall = totals_overall(profile);
    g_assert_cmpint(overall.calls, ==, calls);
    g_assert_cmpint(overall.leading_ns, ==, overall.time.cpu_ns);
    fuzz_reports(profile, variant);
    return 0;
}
