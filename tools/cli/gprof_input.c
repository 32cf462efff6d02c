#include "cli/gprof_input.h"

#include <string.h>

#include "analysis/filter.h"
#include "analysis/lines.h"
#include "analysis/to_classic.h"
#include "analysis/totals.h"
#include "cli/database.h"
#include "export/gmon.h"
#include "import/gmon_classic.h"
#include "import/symbols/names.h"
#include "store/store.h"

#define USUAL_PROGRAM "a.out"
#define USUAL_PROFILE "gmon.out"

static bool is_recorded(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) || g_str_has_suffix(path, DWELL_RECORDING_SUFFIX);
}

static bool is_dwells(const char *path)
{
    return is_recorded(path) ||
           (g_file_test(path, G_FILE_TEST_IS_REGULAR) && store_is_database(path));
}

static bool needs_lines(const GprofOptions *options)
{
    return options->is_by_line || (options->sections & (GPROF_SOURCE | GPROF_SUM));
}

/* A program that is linked with dwell writes no gmon.out, so its newer run stands for that. */
static RecordedRun *run_in_place_of(const Program *program, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *place = g_path_get_dirname(path);
    g_autofree char *folder = strcmp(place, ".") == 0
                                  ? g_strdup(runs_default_folder())
                                  : g_build_filename(place, DWELL_DEFAULT_FOLDER, NULL);
    g_autoptr(RecordedRun) run =
        program && strcmp(name, USUAL_PROFILE) == 0 ? program_newest_run(program, folder) : NULL;
    GStatBuf status;
    bool is_there = g_stat(path, &status) == 0;
    if (!run || (is_there && (guint64)file_modified_ns(&status) > runs_start_unix_ns(run)))
        return NULL;
    command_say("reporting the run %s, as %s is %s", run->folder, path,
                is_there ? "older" : "absent");
    return g_steal_pointer(&run);
}

static Profile *import(const GprofInput *input, const GprofOptions *options, const RecordedRun *run,
                       bool has_lines, GError **error)
{
    g_autofree char *beside =
        input->program ? g_path_get_dirname(input->program->path) : g_strdup(".");
    struct import_options how = {.whereabouts = {.search = (char **)options->source_folders->pdata,
                                                 .guesses = (char *[]){beside, ".", NULL}},
                                 .skips_timeline = true,
                                 .skips_code = !has_lines};
    Profile *profile = import_run(run, &how, error);
    if (profile)
        totals_compute(profile);
    return profile;
}

static bool read_operand(GprofInput *input, const GprofOptions *options, const char *path,
                         GError **error)
{
    bool has_lines = needs_lines(options) || g_strv_length(options->operands) > 2;
    g_autoptr(RecordedRun) run = run_in_place_of(input->program, path);
    if (!run && is_recorded(path) && !(run = runs_find(path, error)))
        return false;
    if (!run && !is_dwells(path)) {
        input->has_gmon_files = true;
        if (!input->program)
            return fail(
                error, "%s is no dwell database or run; to read a gmon.out, name its program first",
                path);
        if (!g_file_test(path, G_FILE_TEST_EXISTS) && strcmp(path, "-") != 0)
            return fail(error, "there is no %s, and no run of %s in %s; run the program first",
                        path, input->program->path, runs_default_folder());
        return program_read_gmon(input->program, input->gmon, path, error);
    }
    if (run)
        database_mention_older_runs(run);
    enum store_depth depth = options->landmarks.skips_locals ? STORE_CONTEXTS : STORE_SUMMARY;
    Profile *profile = run ? import(input, options, run, has_lines, error)
                           : store_read(path, has_lines ? STORE_WHOLE : depth, error);
    if (profile)
        g_ptr_array_add(input->profiles, profile);
    return profile;
}

static void prepare(Profile *profile, const GprofOptions *options)
{
    for (int i = 0; i < profile_count(profile, notes); i++)
        command_say("%s", profile_note(profile, i)->text);
    if (options->landmarks.skips_locals) {
        g_autofree bool *hidden = g_new(bool, profile->functions->len + 1);
        for (int i = 0; i < profile_count(profile, functions); i++)
            hidden[i] = profile_function(profile, i)->is_local;
        filter_hide_these(profile, hidden);
    }
    lines_share(profile);
    if (options->is_by_line)
        lines_compute(profile);
}

static bool add_to_sum(GprofInput *input, const Profile *profile, GError **error)
{
    const struct module *program = export_gmon_program(profile, NULL, error);
    if (program && !input->gmon)
        input->gmon = gmon_new(program->word_size, program->is_big_endian);
    return program && export_gmon_add(input->gmon, profile, program, &(int64_t){0}, error);
}

GprofInput *gprof_input_read(const GprofOptions *options, GError **error)
{
    g_autoptr(GprofInput) input = g_new0(GprofInput, 1);
    input->profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    char **operand = options->operands;
    if (!*operand || !is_dwells(*operand)) {
        if (!(input->program = program_open(*operand ? *operand++ : USUAL_PROGRAM, error)))
            return NULL;
        input->gmon =
            gmon_new(input->program->layout.word_size, input->program->layout.is_big_endian);
    }
    for (operand = *operand ? operand : (char *[]){USUAL_PROFILE, NULL}; *operand; operand++)
        if (!read_operand(input, options, *operand, error))
            return NULL;
    for (guint i = 0; i < input->profiles->len; i++) {
        prepare(input->profiles->pdata[i], options);
        if ((input->has_gmon_files || (options->sections & GPROF_SUM)) &&
            !add_to_sum(input, input->profiles->pdata[i], error))
            return NULL;
    }
    return g_steal_pointer(&input);
}

void gprof_input_free(GprofInput *input)
{
    g_clear_pointer(&input->program, program_close);
    g_clear_pointer(&input->gmon, gmon_free);
    g_ptr_array_unref(input->profiles);
    g_free(input);
}

/* Whether functions that never ran may be printed or matched. */
static bool may_need_all(const GprofOptions *options)
{
    return options->specs->len || options->style.shows_unused;
}

static void demangle_names(Classic *classic, bool needs_all)
{
    g_autofree bool *has_arcs = g_new0(bool, classic->entries->len + 1);
    for (guint i = 0; i < classic->arcs->len; i++) {
        const struct classic_arc *arc = &g_array_index(classic->arcs, struct classic_arc, i);
        has_arcs[arc->callee] = has_arcs[arc->caller == NONE ? arc->callee : arc->caller] = true;
    }
    for (int i = 0; i < (int)classic->entries->len; i++) {
        struct classic_entry *entry = classic_entry(classic, i);
        g_autofree char *name =
            needs_all || has_arcs[i] || entry->ticks ? names_as_gprof(entry->symbol) : NULL;
        entry->name = name ? g_string_chunk_insert(classic->texts, name) : NULL;
    }
}

Classic *gprof_input_classic(const GprofInput *input, const GprofOptions *options, bool is_by_line,
                             GError **error)
{
    bool lists_places = options->sections & (GPROF_SOURCE | GPROF_COUNTS);
    struct classic_rules rules = {options->landmarks, options->specs->len || lists_places ||
                                                          is_by_line ||
                                                          options->style.shows_places};
    g_autoptr(Classic) classic = classic_new(is_by_line);
    if (input->has_gmon_files &&
        !gmon_classic_read(classic, input->program, input->gmon, rules, error))
        return NULL;
    for (guint i = 0; !input->has_gmon_files && i < input->profiles->len; i++)
        to_classic_add(classic, input->profiles->pdata[i]);
    if (!input->has_gmon_files && input->program && (may_need_all(options) || lists_places))
        gmon_classic_add_unused(classic, input->program, rules);
    if (!options->keeps_mangled)
        demangle_names(classic, may_need_all(options));
    return g_steal_pointer(&classic);
}

/* A run's own copy comes first. */
Document *gprof_input_source(const GprofInput *input, const GprofOptions *options, const char *path,
                             GError **error)
{
    for (guint i = 0; i < input->profiles->len; i++) {
        const Profile *profile = input->profiles->pdata[i];
        for (int j = 0; j < profile_count(profile, texts); j++)
            if (strcmp(profile_source(profile, profile_text(profile, j)->source)->path, path) == 0)
                return document_new(profile_text(profile, j)->bytes);
    }
    g_autoptr(GBytes) bytes = NULL;
    bool is_in_place = input->has_gmon_files && g_file_test(path, G_FILE_TEST_EXISTS);
    g_autofree char *found =
        is_in_place ? g_strdup(path) : locate_below((char **)options->source_folders->pdata, path);
    if (!found)
        error_set(error, "cannot find %s as it was at the run; name its folder with -I", path);
    else if (!(bytes = source_files_read(found, error)))
        g_prefix_error(error, "cannot read %s: ", found);
    return bytes ? document_new(bytes) : NULL;
}
