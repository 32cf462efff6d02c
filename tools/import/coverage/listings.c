#include "import/coverage/listings.h"

#include <json.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

static size_t length_of(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static gint64 count_of(json_object *object)
{
    return json_object_get_int64(json_object_object_get(object, "count"));
}

static void read_json_line(GTree *file, json_object *line)
{
    int number = json_object_get_int(json_object_object_get(line, "line_number"));
    GArray *counts = coverage_add_line(file, number, count_of(line))->branches;
    json_object *branches = json_object_object_get(line, "branches");
    for (size_t i = 0; i < length_of(branches); i++)
        g_array_append_vals(counts, &(gint64){count_of(json_object_array_get_idx(branches, i))}, 1);
}

static GTree *file_in(Coverage *coverage, const char *name, const char *folder)
{
    g_autofree char *path =
        g_canonicalize_filename(name, folder && g_path_is_absolute(folder) ? folder : NULL);
    return coverage_file(coverage, path);
}

Coverage *listings_read_json(const char *json)
{
    g_autoptr(json_object) root = json_tokener_parse(json);
    json_object *files = json_object_object_get(root, "files");
    if (!files)
        return NULL;
    const char *folder =
        json_object_get_string(json_object_object_get(root, "current_working_directory"));
    Coverage *coverage = coverage_new();
    for (size_t i = 0; i < length_of(files); i++) {
        json_object *file = json_object_array_get_idx(files, i);
        json_object *lines = json_object_object_get(file, "lines");
        const char *name = json_object_get_string(json_object_object_get(file, "file"));
        GTree *counted = name && length_of(lines) ? file_in(coverage, name, folder) : NULL;
        for (size_t j = 0; counted && j < length_of(lines); j++)
            read_json_line(counted, json_object_array_get_idx(lines, j));
    }
    return coverage;
}

/* A row is "COUNT:LINE:TEXT", where a count of "-" is no code and "#####" is zero; or else
 * "branch N taken COUNT" or "branch N never executed". */
Coverage *listings_read_text(char *text, const char *folder)
{
    static const char source[] = "Source:", taken[] = " taken ";
    Coverage *coverage = coverage_new();
    GTree *file = NULL;
    struct covered_line *line = NULL;
    for (char *row; (row = strsep(&text, "\n"));) {
        if (line && g_str_has_prefix(row, "branch ")) {
            const char *found = strstr(row, taken);
            gint64 count = found ? g_ascii_strtoll(found + strlen(taken), NULL, 10) : 0;
            g_array_append_val(line->branches, count);
            continue;
        }
        const char *count = g_strchug(strsep(&row, ":")), *number = strsep(&row, ":");
        if (!row || !*count || !strchr("-#=" G_CSET_DIGITS, *count))
            continue;
        int at = (int)g_ascii_strtoll(number, NULL, 10);
        if (!at && g_str_has_prefix(row, source))
            file = file_in(coverage, row + strlen(source), folder);
        line = file && *count != '-' ? coverage_add_line(file, at, g_ascii_strtoll(count, NULL, 10))
                                     : NULL;
    }
    return coverage;
}
