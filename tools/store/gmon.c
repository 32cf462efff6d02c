#include "store/gmon.h"

#include <errno.h>
#include <string.h>
#include <sys/gmon_out.h>

#include "base/hash.h"

#define SECONDS "seconds\0\0\0\0\0\0\0\0s"

enum { SPARE_BYTES = 12, UNIT_BYTES = 16, MOST_HISTOGRAMS = 64, BINS_AT_ONCE = 4096 };

static int compare_bins(gconstpointer a, gconstpointer b)
{
    return (a > b) - (a < b);
}

static guint hash_arc(gconstpointer key)
{
    const struct gmon_arc *arc = key;
    return hash_word(
        GSIZE_TO_POINTER(arc->from + ((guint64)hash_word(GSIZE_TO_POINTER(arc->to)) << 32)));
}

static gboolean are_same_arc(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, offsetof(struct gmon_arc, calls)) == 0;
}

static void clear_histogram(gpointer histogram)
{
    g_tree_unref(((struct gmon_histogram *)histogram)->bins);
}

Gmon *gmon_new(int word_size, bool is_big_endian)
{
    Gmon *gmon = g_new(Gmon, 1);
    *gmon =
        (Gmon){word_size == 4 ? 4 : 8, is_big_endian,
               g_array_new(FALSE, FALSE, sizeof(struct gmon_histogram)),
               g_ptr_array_new_with_free_func(g_free), g_hash_table_new(hash_arc, are_same_arc)};
    g_array_set_clear_func(gmon->histograms, clear_histogram);
    return gmon;
}

void gmon_free(Gmon *gmon)
{
    g_array_unref(gmon->histograms);
    g_ptr_array_unref(gmon->arcs);
    g_hash_table_unref(gmon->known_arcs);
    g_free(gmon);
}

const struct gmon_histogram *gmon_histogram(Gmon *gmon, struct gmon_histogram shape)
{
    for (guint i = 0; i < gmon->histograms->len; i++) {
        const struct gmon_histogram *known =
            &g_array_index(gmon->histograms, struct gmon_histogram, i);
        if (memcmp(known, &shape, offsetof(struct gmon_histogram, bins)) == 0)
            return known;
        if (known->hz != shape.hz || (known->low < shape.high && shape.low < known->high) ||
            i + 1 == MOST_HISTOGRAMS)
            return NULL;
    }
    shape.bins = g_tree_new(compare_bins);
    g_array_append_val(gmon->histograms, shape);
    return &g_array_index(gmon->histograms, struct gmon_histogram, gmon->histograms->len - 1);
}

void gmon_add_samples(const struct gmon_histogram *histogram, guint32 bin, guint64 count)
{
    gpointer key = GUINT_TO_POINTER(bin);
    if (count)
        g_tree_insert(
            histogram->bins, key,
            GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_tree_lookup(histogram->bins, key)) + count));
}

void gmon_add_arc(Gmon *gmon, struct gmon_arc arc)
{
    struct gmon_arc *known = g_hash_table_lookup(gmon->known_arcs, &arc);
    if (known) {
        known->calls += arc.calls;
        return;
    }
    g_ptr_array_add(gmon->arcs, known = g_memdup2(&arc, sizeof arc));
    g_hash_table_add(gmon->known_arcs, known);
}

double gmon_bin_units(const struct gmon_histogram *histogram)
{
    guint64 units = (histogram->high - histogram->low) / GMON_UNIT_BYTES;
    return (double)units / histogram->size;
}

static guint64 decode(const Gmon *gmon, const guint8 *bytes, int size)
{
    guint64 number = 0;
    for (int i = 0; i < size; i++)
        number = number << 8 | bytes[gmon->is_big_endian ? i : size - 1 - i];
    return number;
}

/* Past the end of the file, it is zero. */
static guint64 read_number(const Gmon *gmon, FILE *in, int size)
{
    guint8 bytes[sizeof(guint64)];
    return fread(bytes, (size_t)size, 1, in) == 1 ? decode(gmon, bytes, size) : 0;
}

/* These return what is wrong, or null. The caller looks for the end of the file. */
static const char *read_histogram(Gmon *gmon, FILE *in)
{
    struct gmon_histogram shape = {.low = read_number(gmon, in, gmon->word_size)};
    shape.high = read_number(gmon, in, gmon->word_size);
    shape.size = (guint32)read_number(gmon, in, 4);
    shape.hz = (guint32)read_number(gmon, in, 4);
    char unit[UNIT_BYTES];
    if (fread(unit, sizeof unit, 1, in) != 1)
        return NULL;
    if (!shape.size || !shape.hz || shape.hz > 1000000000 || shape.low >= shape.high ||
        shape.high > G_MAXINT64 || gmon_bin_units(&shape) < 0.5 ||
        strncmp(unit, SECONDS, sizeof unit) != 0)
        return "is damaged, or was written by a program for another processor";
    const struct gmon_histogram *histogram = gmon_histogram(gmon, shape);
    if (!histogram)
        return "cannot be added to the profiles before it: it is of another build or profiler";
    guint8 counts[BINS_AT_ONCE][2];
    for (guint32 bin = 0, got;
         (got = (guint32)fread(counts, 2, MIN(shape.size - bin, BINS_AT_ONCE), in)); bin += got)
        for (guint32 i = 0; i < got; i++)
            if (counts[i][0] || counts[i][1])
                gmon_add_samples(histogram, bin + i, decode(gmon, counts[i], 2));
    return NULL;
}

static const char *read_record(Gmon *gmon, FILE *in, int tag)
{
    if (tag == GMON_TAG_TIME_HIST)
        return read_histogram(gmon, in);
    if (tag == GMON_TAG_CG_ARC) {
        struct gmon_arc arc = {.from = read_number(gmon, in, gmon->word_size)};
        arc.to = read_number(gmon, in, gmon->word_size);
        arc.calls = read_number(gmon, in, 4);
        gmon_add_arc(gmon, arc);
        return NULL;
    }
    /* No compiler has counted basic blocks here since GCC 3, but a record may still be there. */
    if (tag == GMON_TAG_BB_COUNT && read_number(gmon, in, 4) == 0)
        return NULL;
    return tag == GMON_TAG_BB_COUNT ? "has basic-block counts, which only GNU gprof reads"
                                    : "is damaged: it has a record of no known kind";
}

static const char *read_file(Gmon *gmon, FILE *in)
{
    struct gmon_hdr header;
    size_t size = fread(&header, 1, sizeof header, in);
    if (ferror(in))
        return errno == EISDIR ? "is a folder" : "cannot be read";
    if (memcmp(header.cookie, GMON_MAGIC, MIN(size, sizeof header.cookie)) != 0)
        return "is no gmon.out file";
    if (!feof(in) && decode(gmon, (const guint8 *)header.version, 4) != GMON_VERSION)
        return "has an unknown version, or was written by a program for another processor";
    for (int tag; !feof(in);) {
        if ((tag = fgetc(in)) == EOF)
            return ferror(in) ? "cannot be read" : NULL;
        const char *fault = read_record(gmon, in, tag);
        if (fault)
            return fault;
    }
    return "is truncated; copy it again, or run the program again";
}

bool gmon_read(Gmon *gmon, const char *path, GError **error)
{
    FILE *in = fopen(strcmp(path, "-") == 0 ? "/dev/stdin" : path, "rbe");
    if (!in)
        return fail(error, "cannot read %s: %s", path, g_strerror(errno));
    const char *fault = read_file(gmon, in);
    fclose(in);
    return !fault || fail(error, "%s %s", path, fault);
}

static void write_number(const Gmon *gmon, FILE *out, guint64 number, int size)
{
    for (int i = 0; i < size; i++)
        fputc_unlocked((int)(number >> 8 * (gmon->is_big_endian ? size - 1 - i : i) & 0xff), out);
}

/* Writes what the bins have beyond `written`, and returns whether some have more still. */
static bool write_histogram(const Gmon *gmon, FILE *out, const struct gmon_histogram *histogram,
                            guint64 written)
{
    fputc(GMON_TAG_TIME_HIST, out);
    write_number(gmon, out, histogram->low, gmon->word_size);
    write_number(gmon, out, histogram->high, gmon->word_size);
    write_number(gmon, out, histogram->size, 4);
    write_number(gmon, out, histogram->hz, 4);
    fwrite(SECONDS, UNIT_BYTES, 1, out);
    bool has_more = false;
    GTreeNode *next = g_tree_node_first(histogram->bins);
    for (guint32 bin = 0; bin < histogram->size; bin++) {
        guint64 left = 0;
        if (next && GPOINTER_TO_UINT(g_tree_node_key(next)) == bin) {
            left = MAX(GPOINTER_TO_SIZE(g_tree_node_value(next)), written) - written;
            next = g_tree_node_next(next);
        }
        write_number(gmon, out, MIN(left, G_MAXUINT16), 2);
        has_more |= left > G_MAXUINT16;
    }
    return has_more;
}

void gmon_write(const Gmon *gmon, FILE *out)
{
    fputs(GMON_MAGIC, out);
    write_number(gmon, out, GMON_VERSION, 4);
    fwrite((char[SPARE_BYTES]){0}, SPARE_BYTES, 1, out);
    for (guint i = 0; i < gmon->histograms->len; i++)
        for (guint64 written = 0; write_histogram(
                 gmon, out, &g_array_index(gmon->histograms, struct gmon_histogram, i), written);)
            written += G_MAXUINT16;
    for (guint i = 0; i < gmon->arcs->len; i++) {
        struct gmon_arc arc = *(const struct gmon_arc *)gmon->arcs->pdata[i];
        for (; arc.calls; arc.calls -= MIN(arc.calls, G_MAXUINT32)) {
            fputc(GMON_TAG_CG_ARC, out);
            write_number(gmon, out, arc.from, gmon->word_size);
            write_number(gmon, out, arc.to, gmon->word_size);
            write_number(gmon, out, MIN(arc.calls, G_MAXUINT32), 4);
        }
    }
}
