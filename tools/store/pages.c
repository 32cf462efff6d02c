#include "store/pages.h"

#include <stdbool.h>

#include "base/hash.h"

/* From SQLite's file format. */
enum {
    FILE_HEADER_SIZE = 100,
    PAGE_SIZE_AT = 16,
    SMALLEST_PAGE = 512,
    LARGEST_PAGE = 65536,
    INDEX_BRANCH = 2,
    TABLE_BRANCH = 5,
    CELL_COUNT_AT = 3,
    LAST_CHILD_AT = 8,
    CELLS_AT = 12,
};

struct guard {
    sqlite3_io_methods methods; /* first, so that the file's pointer to them leads here */
    const sqlite3_io_methods *plain;
    gsize page_size;
    /* Sets of page numbers. */
    GHashTable *checked;
    GHashTable *children;
};

static struct guard *guard_of(const sqlite3_file *file)
{
    return (struct guard *)file->pMethods;
}

static gsize number_at(const guint8 *bytes, int size)
{
    gsize number = 0;
    while (size--)
        number = number << 8 | *bytes++;
    return number;
}

static bool adopt(const struct guard *guard, const guint8 *child)
{
    return g_hash_table_add(guard->children, GSIZE_TO_POINTER(number_at(child, 4)));
}

static bool check_page(const struct guard *guard, const guint8 *page, gsize start)
{
    const guint8 *header = page + start;
    if (*header != INDEX_BRANCH && *header != TABLE_BRANCH)
        return true;
    gsize cells = number_at(header + CELL_COUNT_AT, 2);
    if (start + CELLS_AT + 2 * cells > guard->page_size)
        return false;
    for (gsize i = 0; i < cells; i++) {
        gsize cell = number_at(header + CELLS_AT + 2 * i, 2);
        if (cell + 4 > guard->page_size || !adopt(guard, page + cell))
            return false;
    }
    return adopt(guard, header + LAST_CHILD_AT);
}

static int read_checked(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset)
{
    struct guard *guard = guard_of(file);
    int status = guard->plain->xRead(file, bytes, size, offset);
    /* SQLite fills a short read with zeros, and goes on. */
    if (status != SQLITE_OK && status != SQLITE_IOERR_SHORT_READ)
        return status;
    if (offset == 0 && size >= FILE_HEADER_SIZE) {
        gsize stated = number_at((const guint8 *)bytes + PAGE_SIZE_AT, 2);
        guard->page_size = stated == 1 ? LARGEST_PAGE : stated;
    }
    if (size < SMALLEST_PAGE || (gsize)size != guard->page_size)
        return status;
    gpointer number = GSIZE_TO_POINTER(offset / size + 1);
    if (!g_hash_table_contains(guard->checked, number) &&
        !check_page(guard, bytes, offset ? 0 : FILE_HEADER_SIZE))
        return SQLITE_CORRUPT;
    g_hash_table_add(guard->checked, number);
    return status;
}

static int claim_immutable(G_GNUC_UNUSED sqlite3_file *file)
{
    return SQLITE_IOCAP_IMMUTABLE;
}

static int close_guarded(sqlite3_file *file)
{
    g_autofree struct guard *guard = guard_of(file);
    g_hash_table_unref(guard->checked);
    g_hash_table_unref(guard->children);
    file->pMethods = guard->plain;
    return file->pMethods->xClose(file);
}

static int open_guarded(G_GNUC_UNUSED sqlite3_vfs *own, const char *path, sqlite3_file *file,
                        int flags, int *granted)
{
    sqlite3_vfs *usual = sqlite3_vfs_find(NULL);
    int status = usual->xOpen(usual, path, file, flags, granted);
    if (status != SQLITE_OK || !(flags & SQLITE_OPEN_MAIN_DB) || !(flags & SQLITE_OPEN_READONLY))
        return status;
    struct guard *guard = g_new(struct guard, 1);
    *guard = (struct guard){.methods = *file->pMethods,
                            .plain = file->pMethods,
                            .checked = g_hash_table_new(hash_word, NULL),
                            .children = g_hash_table_new(hash_word, NULL)};
    /* Later versions can map the file, and so read it unseen. */
    guard->methods.iVersion = 1;
    guard->methods.xRead = read_checked;
    guard->methods.xDeviceCharacteristics = claim_immutable;
    guard->methods.xClose = close_guarded;
    file->pMethods = &guard->methods;
    return SQLITE_OK;
}

const char *pages_file_system(void)
{
    static sqlite3_vfs own;
    if (!own.zName) {
        own = *sqlite3_vfs_find(NULL);
        own.zName = "dwell";
        own.xOpen = open_guarded;
        sqlite3_vfs_register(&own, false);
    }
    return own.zName;
}

gsize pages_bytes_read(sqlite3 *database)
{
    sqlite3_file *file = NULL;
    sqlite3_file_control(database, NULL, SQLITE_FCNTL_FILE_POINTER, &file);
    return g_hash_table_size(guard_of(file)->checked) * guard_of(file)->page_size;
}
