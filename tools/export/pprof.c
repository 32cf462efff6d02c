/* pprof's compressed protocol buffer. Messages that follow each other are read as one, so each row
 * is written as a profile of its own. */
#define ZLIB_CONST
#include <zlib.h>

#include "analysis/filter.h"
#include "analysis/metrics.h"
#include "base/groups.h"
#include "export/export.h"
#include "pprof.pb-c.h"

enum { GZIP_WINDOW = 16 + MAX_WBITS, MEMORY_LEVEL = 8, ONLY_MAPPING = 1 };

struct writing {
    FILE *out;
    const Profile *profile;
    z_stream stream;
    GByteArray *packed;
    GHashTable *texts;     /* -> its index */
    GHashTable *locations; /* (function, line) -> its id */
    GArray *stack;         /* ids of locations */
    int64_t thread_key, thread_text;
};

static void compress_into(struct writing *writing, const guint8 *bytes, size_t size, int flush)
{
    guint8 buffer[16384];
    writing->stream.next_in = bytes;
    writing->stream.avail_in = (uInt)size;
    do {
        writing->stream.next_out = buffer;
        writing->stream.avail_out = sizeof buffer;
        deflate(&writing->stream, flush);
        fwrite(buffer, 1, sizeof buffer - writing->stream.avail_out, writing->out);
    } while (!writing->stream.avail_out);
}

static void write_part(struct writing *writing, const Pprof__Profile *part)
{
    g_byte_array_set_size(writing->packed, (guint)pprof__profile__get_packed_size(part));
    compress_into(writing, writing->packed->data, pprof__profile__pack(part, writing->packed->data),
                  Z_NO_FLUSH);
}

#define WRITE_ROW(writing, field, row)              \
    do {                                            \
        Pprof__Profile part = PPROF__PROFILE__INIT; \
        __typeof__(row) rows[] = {row};             \
        part.field = rows;                          \
        part.n_##field = 1;                         \
        write_part(writing, &part);                 \
    } while (0)

static int64_t text_of(struct writing *writing, const char *text)
{
    char *wanted = (char *)(text ? text : "");
    if (!g_hash_table_contains(writing->texts, wanted)) {
        g_hash_table_insert(writing->texts, g_strdup(wanted),
                            GUINT_TO_POINTER(g_hash_table_size(writing->texts)));
        WRITE_ROW(writing, string_table, wanted);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(writing->texts, wanted));
}

static void write_type(struct writing *writing, const char *name, bool is_time)
{
    Pprof__ValueType type = PPROF__VALUE_TYPE__INIT;
    type.type = text_of(writing, name);
    type.unit = text_of(writing, is_time ? "nanoseconds" : "count");
    WRITE_ROW(writing, sample_type, &type);
}

/* pprof looks for no binary where the mapping says that it has names. */
static void write_header(struct writing *writing)
{
    const Profile *profile = writing->profile;
    text_of(writing, "");
    for (int metric = 0; metric < metrics_count(profile); metric++)
        write_type(writing, metrics_name(profile, metric), metric < FIRST_COUNTER_METRIC);
    write_type(writing, "calls", false);
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    mapping.id = ONLY_MAPPING;
    mapping.has_functions = mapping.has_filenames = mapping.has_line_numbers =
        mapping.has_inline_frames = true;
    for (int i = 0; !mapping.filename && i < profile_count(profile, modules); i++)
        mapping.filename = text_of(writing, profile_module(profile, i)->is_program
                                                ? profile_module(profile, i)->name
                                                : NULL);
    WRITE_ROW(writing, mapping, &mapping);
    Pprof__Profile whole = PPROF__PROFILE__INIT;
    whole.time_nanos = profile_run(profile, 0)->started_unix_ns;
    whole.duration_nanos = profile_run(profile, 0)->wall_ns;
    whole.default_sample_type = text_of(writing, metrics_name(profile, metrics_leading(profile)));
    write_part(writing, &whole);
}

static void write_function(struct writing *writing, int index)
{
    const struct function *function = profile_function(writing->profile, index);
    Pprof__Function row = PPROF__FUNCTION__INIT;
    row.id = (uint64_t)index + 1;
    row.name = text_of(writing, function->name);
    /* pprof would demangle a name that equals this. */
    row.system_name =
        text_of(writing, g_strcmp0(function->symbol, function->name) ? function->symbol : NULL);
    row.filename = text_of(writing, function->file);
    row.start_line = MAX(function->line, 0);
    WRITE_ROW(writing, function, &row);
}

static uint64_t location_of(struct writing *writing, int function, int64_t number)
{
    Pprof__Line line = PPROF__LINE__INIT;
    line.function_id = (uint64_t)function + 1;
    line.line = CLAMP(number, 0, INT_MAX);
    if (pair_map_get(writing->locations, function, (int)line.line) == NONE) {
        Pprof__Location location = PPROF__LOCATION__INIT;
        location.id = g_hash_table_size(writing->locations) + 1;
        location.mapping_id = ONLY_MAPPING;
        location.line = (Pprof__Line *[]){&line};
        location.n_line = 1;
        pair_map_set(writing->locations, function, (int)line.line, (int)location.id);
        WRITE_ROW(writing, location, &location);
    }
    return (uint64_t)pair_map_get(writing->locations, function, (int)line.line);
}

/* The innermost function of the stack is at `line`. */
static void write_sample(struct writing *writing, int function, int64_t line,
                         const struct times *times, int64_t calls)
{
    int64_t values[MOST_METRICS + 1];
    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    for (int metric = 0; metric < metrics_count(writing->profile); metric++)
        values[sample.n_value++] = metrics_value(writing->profile, times, metric);
    values[sample.n_value++] = calls;
    sample.value = values;
    g_array_index(writing->stack, uint64_t, 0) = location_of(writing, function, line);
    sample.location_id = (uint64_t *)writing->stack->data;
    sample.n_location_id = writing->stack->len;
    Pprof__Label label = PPROF__LABEL__INIT;
    label.key = writing->thread_key;
    label.text = writing->thread_text;
    sample.label = (Pprof__Label *[]){&label};
    sample.n_label = 1;
    WRITE_ROW(writing, sample, &sample);
}

/* Without regions, as in the flat profile. */
static void set_stack(struct writing *writing, int context)
{
    const Profile *profile = writing->profile;
    g_array_set_size(writing->stack, 1);
    for (int at = profile_context(profile, profile_host_of(profile, context))->parent; at != NONE;
         at = profile_context(profile, at)->parent) {
        int function = profile_context(profile, at)->function;
        if (!(profile_context(profile, at)->flags & CONTEXT_REGION))
            g_array_append_vals(writing->stack,
                                &(uint64_t){location_of(writing, function,
                                                        profile_function(profile, function)->line)},
                                1);
    }
    int thread = profile_context(profile, context)->thread;
    g_autofree char *name =
        g_strdup_printf("%d %s", thread + 1, profile_thread(profile, thread)->name);
    writing->thread_text = text_of(writing, name);
}

/* Code that was inlined from another file counts as the function's first line. */
static void write_context(struct writing *writing, int index, const Groups *spots)
{
    const Profile *profile = writing->profile;
    const struct context *context = profile_context(profile, index);
    int function = profile_function_of(profile, index);
    struct times rest = context->costs.self;
    set_stack(writing, index);
    for (int i = 0; i < groups_size(spots, index); i++) {
        const struct spot *spot = profile_spot(profile, groups_row(spots, index, i));
        struct place place = profile_place_of(profile, spot);
        if (place.source == NONE || place.source != profile_function(profile, function)->source ||
            spot->ns > rest.cpu_ns)
            continue;
        write_sample(writing, function, place.line, &(struct times){.cpu_ns = spot->ns}, 0);
        rest.cpu_ns -= spot->ns;
    }
    write_sample(writing, function, profile_function(profile, function)->line, &rest,
                 context->flags & CONTEXT_REGION ? 0 : MAX(context->costs.calls, 0));
}

bool export_pprof(FILE *out, const Profile *profile, const bool *chosen, GError **error)
{
    g_autoptr(GByteArray) packed = g_byte_array_new();
    g_autoptr(GHashTable) texts = hash_text_table_new();
    g_autoptr(GHashTable) locations = pair_map_new();
    g_autoptr(GArray) stack = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    struct writing writing = {.out = out,
                              .profile = profile,
                              .packed = packed,
                              .texts = texts,
                              .locations = locations,
                              .stack = stack};
    if (deflateInit2(&writing.stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return fail(error, "there is no memory left to compress with");
    write_header(&writing);
    writing.thread_key = text_of(&writing, "thread");
    for (int i = 0; i < profile_count(profile, functions); i++)
        write_function(&writing, i);
    g_autofree bool *wanted = filter_below(profile, chosen);
    g_autoptr(Groups) spots = groups_new(profile->spots, offsetof(struct spot, context),
                                         profile_count(profile, contexts));
    for (int i = 0; i < profile_count(profile, contexts); i++)
        if (wanted[i])
            write_context(&writing, i, spots);
    compress_into(&writing, NULL, 0, Z_FINISH);
    deflateEnd(&writing.stream);
    return true;
}
