#include "viewer/pack.h"

#include <json_object.h>
#include <math.h>

#include "analysis/metrics.h"

/* JavaScript's numbers hold the difference of any two up to here. */
#define LARGEST ((int64_t)1 << 51)

struct column {
    GByteArray *bytes;
    int64_t last;
};

struct sheet {
    Node *description;
    GArray *columns;
    guint next;
    int64_t rows;
};

Pack *pack_new(void)
{
    Pack *pack = g_new(Pack, 1);
    *pack = (Pack){json_object_new_object(), g_byte_array_new()};
    return pack;
}

void pack_free(Pack *pack)
{
    json_object_put(pack->root);
    g_byte_array_unref(pack->numbers);
    g_free(pack);
}

static Node *add(Node *parent, const char *key, Node *node)
{
    if (key)
        json_object_object_add(parent, key, node);
    else
        json_object_array_add(parent, node);
    return node;
}

Node *pack_object(Node *parent, const char *key)
{
    return add(parent, key, json_object_new_object());
}

Node *pack_array(Node *parent, const char *key)
{
    return add(parent, key, json_object_new_array());
}

void pack_text(Node *parent, const char *key, const char *text)
{
    add(parent, key, text ? json_object_new_string(text) : NULL);
}

void pack_number(Node *parent, const char *key, double number)
{
    add(parent, key, json_object_new_double(isfinite(number) ? number : UNKNOWN));
}

static void name_columns(Sheet *sheet, const char *key, const char *names, int each)
{
    g_auto(GStrv) words = g_strsplit(names ? names : "", " ", -1);
    Node *list = pack_array(sheet->description, key);
    for (char **word = words; *word; word++) {
        pack_text(list, NULL, *word);
        for (int i = 0; i < each; i++)
            g_array_append_vals(sheet->columns, &(struct column){g_byte_array_new(), 0}, 1);
    }
}

Sheet *sheet_new(const char *columns, const char *metric_columns, const Profile *profile)
{
    Sheet *sheet = g_new(Sheet, 1);
    *sheet = (Sheet){.description = json_object_new_object(),
                     .columns = g_array_new(FALSE, FALSE, sizeof(struct column))};
    name_columns(sheet, "columns", columns, 1);
    name_columns(sheet, "metricColumns", metric_columns, profile ? metrics_count(profile) : 0);
    return sheet;
}

void sheet_add(Sheet *sheet, const int64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct column *column = &g_array_index(sheet->columns, struct column, sheet->next);
        int64_t value = CLAMP(values[i], -LARGEST, LARGEST), step = value - column->last;
        uint64_t folded = step < 0 ? 2 * (uint64_t)-step - 1 : 2 * (uint64_t)step;
        uint8_t bytes[DWELL_LONGEST_NUMBER];
        g_byte_array_append(column->bytes, bytes,
                            (guint)(dwell_step_encode(bytes, &folded, 1) - bytes));
        column->last = value;
        sheet->next = (sheet->next + 1) % sheet->columns->len;
        sheet->rows += !sheet->next;
    }
}

void sheet_add_metrics(Sheet *sheet, const Profile *profile, const struct times *times)
{
    for (int metric = 0; metric < metrics_count(profile); metric++)
        SHEET_ADD(sheet, metrics_value(profile, times, metric));
}

void pack_sheet(Pack *pack, Node *parent, const char *key, Sheet *sheet)
{
    pack_number(sheet->description, "sheetAt", pack->numbers->len);
    pack_number(sheet->description, "length", (double)sheet->rows);
    for (guint i = 0; i < sheet->columns->len; i++) {
        g_autoptr(GByteArray) bytes = g_array_index(sheet->columns, struct column, i).bytes;
        g_byte_array_append(pack->numbers, bytes->data, bytes->len);
    }
    add(parent, key, sheet->description);
    g_array_unref(sheet->columns);
    g_free(sheet);
}
