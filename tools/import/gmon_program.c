#include "import/gmon_program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "import/capture/recording.h"
#include "import/locate.h"

static struct dwell_module *describe(Binary *binary, const char *path, const GStatBuf *status)
{
    char *real = realpath(path, NULL);
    size_t size = strlen(real ? real : path) + 1;
    struct dwell_module *module = g_malloc0(sizeof *module + size);
    memcpy(module->path, real ? real : path, size);
    free(real);
    module->id = 1;
    module->file_size = (uint64_t)status->st_size;
    module->file_mtime_ns = (uint64_t)file_modified_ns(status);
    g_autoptr(GBytes) id = binary_build_id(binary);
    if (id && g_bytes_get_size(id) <= sizeof module->build_id) {
        module->build_id_size = (uint32_t)g_bytes_get_size(id);
        memcpy(module->build_id, g_bytes_get_data(id, NULL), module->build_id_size);
    }
    return module;
}

Program *program_open(const char *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0) {
        error_set(error, "cannot read %s: %s; name the program first, and then its profiles", path,
                  g_strerror(errno));
        return NULL;
    }
    Binary *binary = binary_open(path, NULL);
    if (!binary) {
        error_set(error, "%s is no executable; name the program first, and then its profiles",
                  path);
        return NULL;
    }
    Program *program = g_new(Program, 1);
    *program =
        (Program){g_strdup(path), binary, layout_of(binary), describe(binary, path, &status)};
    return program;
}

void program_close(Program *program)
{
    g_free(program->path);
    binary_close(program->binary);
    g_free(program->module);
    g_free(program);
}

/* A gmon.out has no build ID, but its histogram ends where the code does. */
bool program_read_gmon(const Program *program, Gmon *gmon, const char *path, GError **error)
{
    enum { ROUNDING = 8 };
    if (!gmon_read(gmon, path, error))
        return false;
    guint64 high = 0, end = program->layout.code.end;
    for (guint i = 0; i < gmon->histograms->len; i++)
        high = MAX(high, g_array_index(gmon->histograms, struct gmon_histogram, i).high);
    if (high && program->layout.marks_end && (high < end || high > end + ROUNDING) &&
        gmon->histograms->len == 1 && high > program->layout.code.start &&
        g_array_index(gmon->histograms, struct gmon_histogram, 0).low <= program->layout.entry)
        return fail(error, "%s was not written by this build of %s; run the program again", path,
                    program->path);
    return true;
}

static bool is_same(const struct dwell_module *own, const struct dwell_module *other)
{
    return other && (strcmp(own->path, other->path) == 0 ||
                     (own->build_id_size && own->build_id_size == other->build_id_size &&
                      memcmp(own->build_id, other->build_id, own->build_id_size) == 0));
}

static bool took_part(const Program *program, const RecordedRun *run)
{
    for (guint i = 0; i < run->files->len; i++) {
        g_autoptr(Recording) recording =
            recording_read(g_array_index(run->files, struct run_file, i).path, NULL);
        for (guint j = 0; recording && j < recording->modules->len; j++)
            if (is_same(program->module, recording->modules->pdata[j]))
                return true;
    }
    return false;
}

RecordedRun *program_newest_run(const Program *program, const char *folder)
{
    g_autoptr(GPtrArray) runs = runs_list(folder);
    for (guint i = 0; i < runs->len; i++)
        if (took_part(program, runs->pdata[i]))
            return g_ptr_array_steal_index(runs, i);
    return NULL;
}
