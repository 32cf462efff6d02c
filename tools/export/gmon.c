#include "export/gmon.h"

#include <math.h>
#include <string.h>

/* Past these, a file would hold little but repeated records. */
#define MOST_CALLS 0x1p50
#define LONGEST_NS 1e15
#define MOST_HISTOGRAM_BYTES 4e9

enum { HZ = 1000 };

const struct module *export_gmon_program(const Profile *profile, const bool *chosen, GError **error)
{
    g_autofree int64_t *calls = g_new0(int64_t, profile->modules->len + 1);
    int best = NONE;
    for (int i = 0; i < profile_count(profile, functions); i++) {
        const struct function *function = profile_function(profile, i);
        if (function->module == NONE || !profile_module(profile, function->module)->is_program ||
            (chosen && !chosen[i]))
            continue;
        calls_add(&calls[function->module], function->costs.calls);
        if (best == NONE || calls[function->module] > calls[best])
            best = function->module;
    }
    if (best == NONE)
        error_set(error, "a gmon.out holds only an executable's functions, and this profile has "
                         "none; 'dwell gprof' shows those of libraries too");
    return best == NONE ? NULL : profile_module(profile, best);
}

static bool is_in(const Profile *profile, int function, const struct module *program)
{
    const struct function *row = function == NONE ? NULL : profile_function(profile, function);
    return row && row->module != NONE && profile_module(profile, row->module) == program &&
           row->address >= MAX(program->code_start, 1) && row->address < program->code_end;
}

/* Rounding is carried from each spot to its function's next, so that functions keep their time. */
static void add_samples(const struct gmon_histogram *histogram, const Profile *profile,
                        const struct module *program, int64_t *left_out_ns)
{
    g_autofree double *carried = g_new0(double, profile->functions->len + 1);
    for (int i = 0; i < profile_count(profile, spots); i++) {
        const struct spot *spot = profile_spot(profile, i);
        int function = profile_function_of(profile, spot->context);
        if (!is_in(profile, function, program)) {
            calls_add(left_out_ns, spot->share_ns);
            continue;
        }
        struct place place = profile_place_of(profile, spot);
        bool is_own = !(profile_context(profile, spot->context)->flags & CONTEXT_INLINED) &&
                      place.module == profile_function(profile, function)->module &&
                      place.address >= program->code_start && place.address < program->code_end;
        int64_t address = is_own ? place.address : profile_function(profile, function)->address + 1;
        carried[function] += (double)spot->share_ns * HZ / 1e9;
        double count = fmax(round(carried[function]), 0);
        carried[function] -= count;
        gmon_add_samples(histogram,
                         (guint32)(((guint64)address - histogram->low) / GMON_UNIT_BYTES),
                         (guint64)count);
    }
}

/* gprof drops a call that has no caller, so those from outside come from the entry point. */
static void add_arcs(Gmon *gmon, const Profile *profile, const struct module *program)
{
    for (int i = 0; i < profile_count(profile, arcs); i++) {
        const struct arc *arc = profile_arc(profile, i);
        const struct function *callee = profile_function(profile, arc->callee);
        bool has_caller = is_in(profile, arc->caller, program);
        if (arc->calls > 0 && is_in(profile, arc->callee, program) &&
            (has_caller || g_strcmp0(callee->symbol, "main") != 0))
            gmon_add_arc(gmon,
                         (struct gmon_arc){
                             (guint64)(has_caller ? profile_function(profile, arc->caller)->address
                                                  : program->entry),
                             (guint64)callee->address, (guint64)arc->calls});
    }
}

static bool fits(const Profile *profile, const struct module *program)
{
    double calls = 0, ns = 0, longest_ns = 0;
    for (int i = 0; i < profile_count(profile, arcs); i++)
        calls += (double)profile_arc(profile, i)->calls;
    for (int i = 0; i < profile_count(profile, functions); i++) {
        ns += (double)profile_function(profile, i)->costs.self.cpu_ns;
        longest_ns = fmax(longest_ns, (double)profile_function(profile, i)->costs.self.cpu_ns);
    }
    double records = 1 + longest_ns / 1e9 * HZ / G_MAXUINT16;
    return calls < MOST_CALLS && ns < LONGEST_NS && program->code_start < program->code_end &&
           records * (double)(program->code_end - program->code_start) < MOST_HISTOGRAM_BYTES;
}

bool export_gmon_add(Gmon *gmon, const Profile *profile, const struct module *program,
                     int64_t *left_out_ns, GError **error)
{
    if (!fits(profile, program))
        return fail(error,
                    "the profile of %s is too large for a gmon.out; choose a part with --process",
                    program->name);
    guint64 low = (guint64)program->code_start / GMON_UNIT_BYTES * GMON_UNIT_BYTES;
    guint32 size = (guint32)(((guint64)program->code_end - low) / GMON_UNIT_BYTES + 1);
    const struct gmon_histogram *histogram = gmon_histogram(
        gmon, (struct gmon_histogram){low, low + (guint64)size * GMON_UNIT_BYTES, size, HZ, NULL});
    if (!histogram)
        return fail(error,
                    "the run of %s cannot be added to the profiles before it: they are of "
                    "another build or profiler",
                    program->name);
    add_samples(histogram, profile, program, left_out_ns);
    add_arcs(gmon, profile, program);
    return true;
}
