#include "import/coverage/gcov.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "import/coverage/listings.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

#define DATA_SUFFIX ".gcda"

enum { NEWEST_LLVM = 40, OLDEST_LLVM = 11, OLDEST_GCC = 9 };

/* The start of a .gcda or .gcno file, in its writer's byte order. */
struct head {
    guint32 magic;
    guint32 version;
    guint32 stamp;
};

struct object {
    const char *data;     /* this run's .gcda */
    const char *original; /* where the program would have written it */
    const GPtrArray *build_folders;
    Coverage *all;
};

GStrv gcov_divert(GStrv environment, const char *folder)
{
    return g_environ_setenv(g_environ_unsetenv(environment, "GCOV_PREFIX_STRIP"), "GCOV_PREFIX",
                            folder, TRUE);
}

static bool read_head(const char *path, struct head *head)
{
    g_autoptr(FILE) file = fopen(path, "rbe");
    return file && fread(head, sizeof *head, 1, file) == 1;
}

/* A version reads "B22*" for GCC 12.2. Clang passes for GCC 4.8, and from 18 on for 11.1. */
static int gcc_version_of(struct head head)
{
    guint32 version = head.magic >> 24 == 'g' ? head.version : GUINT32_SWAP_LE_BE(head.version);
    int tens = (int)(version >> 24) - 'A', units = (int)(version >> 16 & 0xff) - '0';
    return tens < 0 ? 0 : 10 * tens + units;
}

static bool is_installed(const char *name)
{
    g_autofree char *path = g_find_program_in_path(name);
    return path;
}

static char *llvm_command(void)
{
    for (int version = NEWEST_LLVM; !is_installed("llvm-cov") && version >= OLDEST_LLVM;
         version--) {
        g_autofree char *name = g_strdup_printf("llvm-cov-%d", version);
        if (is_installed(name))
            return g_strconcat(name, " gcov", NULL);
    }
    return g_strdup("llvm-cov gcov");
}

/* Returns what the tool prints. It warns of a file from another version, and then misreads it. */
static char *run_tool(const char *command, const char *options, const char *data,
                      const char *folder, GError **error)
{
    g_autofree char *quoted = g_shell_quote(data);
    g_autofree char *line = g_strjoin(" ", command, options, quoted, NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    g_auto(GStrv) words = NULL;
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    int status;
    if (!g_shell_parse_argv(line, NULL, &words, error) ||
        !g_spawn_sync(folder, words, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                      &complaint, &status, error))
        return NULL;
    if (status == 0 && !strstr(complaint, "prefer"))
        return g_steal_pointer(&output);
    error_set(error, "%s failed: %.*s", command, (int)strcspn(complaint, "\n"), complaint);
    return NULL;
}

static Coverage *run_gcc(const char *command, const struct object *object, GError **error)
{
    /* In GCC 9 and 10, -i is the only name of --json-format. */
    g_autofree char *json = run_tool(command, "-b -t -i", object->data, NULL, error);
    Coverage *coverage = json ? listings_read_json(json) : NULL;
    if (json && !coverage)
        error_set(error, "%s printed no JSON", command);
    return coverage;
}

/* The first source in llvm-cov's summary that cannot be found from `folder`; or null. */
static char *first_missing(const char *summary, const char *folder)
{
    static const char start[] = "File '";
    g_auto(GStrv) rows = g_strsplit(summary, "\n", -1);
    for (char **row = rows; *row; row++) {
        if (!g_str_has_prefix(*row, start) || !g_str_has_suffix(*row + strlen(start), "'"))
            continue;
        g_autofree char *name = g_strndup(*row + strlen(start), strlen(*row) - strlen(start) - 1);
        g_autofree char *path = g_canonicalize_filename(name, folder);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&name);
    }
    return NULL;
}

/* Clang's files name their sources from the folder that it ran in, without saying which that is. */
static char *find_build_folder(const struct object *object, const char *summary)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    for (const char *path = object->original; strcmp(path, "/") != 0;
         path = folders->pdata[folders->len - 1])
        g_ptr_array_add(folders, g_path_get_dirname(path));
    for (guint i = 0; i < object->build_folders->len; i++)
        g_ptr_array_add(folders, g_strdup(object->build_folders->pdata[i]));
    g_ptr_array_add(folders, g_get_current_dir());
    g_autofree char *missing = NULL;
    for (guint i = 0; i < folders->len; i++) {
        g_free(missing);
        if (!(missing = first_missing(summary, folders->pdata[i])) &&
            g_file_test(folders->pdata[i], G_FILE_TEST_IS_DIR))
            return g_strdup(folders->pdata[i]);
    }
    g_ptr_array_add(object->all->notes,
                    g_strdup_printf("%s has no line counts, as llvm-cov needs it where it was "
                                    "compiled.",
                                    missing ? missing : object->original));
    return g_get_current_dir();
}

static Coverage *run_llvm(const char *command, const struct object *object, GError **error)
{
    g_autofree char *summary = run_tool(command, "-n", object->data, NULL, error);
    g_autofree char *folder = summary ? find_build_folder(object, summary) : NULL;
    g_autofree char *text =
        folder ? run_tool(command, "-b -c -t", object->data, folder, error) : NULL;
    return text ? listings_read_text(text, folder) : NULL;
}

static Coverage *run_fitting_tool(const struct object *object, struct head head, GError **error)
{
    const char *chosen = g_getenv(GCOV_VARIABLE);
    if (chosen && *chosen)
        return (strstr(chosen, "llvm-cov") ? run_llvm : run_gcc)(chosen, object, error);
    int version = gcc_version_of(head);
    g_autofree char *numbered = g_strdup_printf("gcov-%d", version);
    Coverage *coverage = version < OLDEST_GCC
                             ? NULL
                             : run_gcc(is_installed(numbered) ? numbered : "gcov", object, error);
    if (coverage || version > 11)
        return coverage;
    g_clear_error(error);
    g_autofree char *llvm = llvm_command();
    return run_llvm(llvm, object, error);
}

static char *notes_path(const char *data)
{
    return g_strdup_printf("%.*s.gcno", (int)(strlen(data) - strlen(DATA_SUFFIX)), data);
}

/* The tools look for the compiler's notes beside the data. */
static Coverage *read_object(const struct object *object, GError **error)
{
    g_autofree char *notes = notes_path(object->original);
    g_autofree char *beside = notes_path(object->data);
    struct head run, built;
    if (!read_head(object->data, &run) || !read_head(notes, &built) || run.stamp != built.stamp) {
        error_set(error, "%s is missing, or of another build; compile again with --coverage",
                  notes);
        return NULL;
    }
    Coverage *coverage = symlink(notes, beside) == 0 ? run_fitting_tool(object, run, error) : NULL;
    g_unlink(beside);
    if (!coverage) {
        g_autofree char *cause = g_strdup(*error ? (*error)->message : "the disk is full");
        g_clear_error(error);
        error_set(error, "%s; name the compiler's gcov tool in " GCOV_VARIABLE, cause);
    }
    return coverage;
}

static void collect_object(const struct object *object)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Coverage) coverage = read_object(object, &error);
    if (coverage)
        coverage_merge(object->all, coverage);
    else
        g_ptr_array_add(object->all->notes,
                        g_strdup_printf("Some line counts are missing: %s.", error->message));
}

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorted, so a folder comes before what it holds. */
static GPtrArray *list_tree(const char *root)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_strdup(root));
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autoptr(GDir) entries =
            g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
        for (const char *name; entries && (name = g_dir_read_name(entries));)
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

Coverage *gcov_collect(const char *folder, const GPtrArray *build_folders)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return NULL;
    Coverage *all = coverage_new();
    g_autoptr(GPtrArray) paths = list_tree(folder);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_str_has_suffix(path, DATA_SUFFIX) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            collect_object(&(struct object){path, path + strlen(folder), build_folders, all});
    }
    for (guint i = paths->len; i--;)
        g_remove(paths->pdata[i]);
    return all;
}
