#include "import/capture/launch_record.h"

#include "base/file.h"
#include "base/text.h"

#define GROUP "launch"
#define NUMBER(name)                                \
    {                                               \
#name, offsetof(struct launch_record, name) \
    }

static const struct {
    const char *key;
    size_t offset;
} numbers[] = {NUMBER(pid),        NUMBER(wait_status),  NUMBER(start_ns),
               NUMBER(end_ns),     NUMBER(user_ns),      NUMBER(system_ns),
               NUMBER(peak_bytes), NUMBER(major_faults), NUMBER(minor_faults)};

char *launch_record_path(const char *run_folder, guint repetition)
{
    return repetition ? g_strdup_printf("%s/%u-" LAUNCH_RECORD_NAME, run_folder, repetition + 1)
                      : g_build_filename(run_folder, LAUNCH_RECORD_NAME, NULL);
}

bool launch_record_write(const char *run_folder, guint repetition,
                         const struct launch_record *record, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *command = text_printable(record->command);
    g_key_file_set_string(file, GROUP, "command", command);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        g_key_file_set_int64(file, GROUP, numbers[i].key,
                             G_STRUCT_MEMBER(gint64, record, numbers[i].offset));
    g_autofree char *path = launch_record_path(run_folder, repetition);
    return g_key_file_save_to_file(file, path, error);
}

static bool load(GKeyFile *file, const char *path)
{
    enum { MOST_MEBIBYTES = 32, MOST_LINES = 100 };
    g_autoptr(GBytes) bytes = file_read(path, MOST_MEBIBYTES, NULL);
    gsize size = 0, lines = 0;
    const char *text = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    if (!size)
        return false;
    for (gsize i = 0; i < size; i++)
        lines += text[i] == '\n';
    return lines <= MOST_LINES &&
           g_key_file_load_from_data(file, text, size, G_KEY_FILE_NONE, NULL);
}

bool launch_record_read(const char *run_folder, guint repetition, struct launch_record *record)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *path = launch_record_path(run_folder, repetition);
    if (!load(file, path))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        g_autoptr(GError) error = NULL;
        gint64 value = g_key_file_get_int64(file, GROUP, numbers[i].key, &error);
        if (error || value < 0)
            return false;
        G_STRUCT_MEMBER(gint64, record, numbers[i].offset) = value;
    }
    record->command = g_key_file_get_string(file, GROUP, "command", NULL);
    return record->command;
}
