/* The data of a page: a JSON object, and the sheets of numbers that it refers to. page/data.js
 * unpacks them. */
#ifndef VIEWER_PACK_H
#define VIEWER_PACK_H

#include "store/profile.h"

typedef struct json_object Node;

typedef struct pack {
    Node *root;
    GByteArray *numbers;
} Pack;

Pack *pack_new(void);
void pack_free(Pack *pack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pack, pack_free)

/* Each adds a member to an object; or, with a null `key`, an element to an array. Null text is
 * null. */
Node *pack_object(Node *parent, const char *key);
Node *pack_array(Node *parent, const char *key);
void pack_text(Node *parent, const char *key, const char *text);
void pack_number(Node *parent, const char *key, double number);

/* Rows of integers. Each column is stored by itself, as its differences in LEB128. */
typedef struct sheet Sheet;

/* `columns` has names with spaces between them. Each of `metric_columns` after those stands for a
 * column for each of the profile's metrics. */
Sheet *sheet_new(const char *columns, const char *metric_columns, const Profile *profile);

/* These fill a row from left to right. */
void sheet_add(Sheet *sheet, const int64_t *values, size_t count);
void sheet_add_metrics(Sheet *sheet, const Profile *profile, const struct times *times);

#define SHEET_ADD(sheet, ...)                        \
    sheet_add(sheet, (const int64_t[]){__VA_ARGS__}, \
              sizeof(const int64_t[]){__VA_ARGS__} / sizeof(int64_t))

/* Frees the sheet. */
void pack_sheet(Pack *pack, Node *parent, const char *key, Sheet *sheet);

#endif
