/* An executable or a shared library, with its separate debug file if there is one. Addresses are
 * those of its own symbols. */
#ifndef SYMBOLS_BINARY_H
#define SYMBOLS_BINARY_H

#include <stdint.h>

#include "import/symbols/ranges.h"
#include "import/symbols/sources.h"

struct symbol {
    struct range range;
    const char *name;
    bool is_local;
    int object; /* tells apart the source files that local symbols come from */
    int rank;   /* among aliases, the highest has the name that people know */
};

typedef struct binary Binary;

/* Null unless `path` is an ELF file. Takes DEBUGINFOD_URLS out of the environment. Debug
 * files are looked for under `sysroot` too, unless that is null. */
Binary *binary_open(const char *path, const char *sysroot);
void binary_close(Binary *binary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Binary, binary_close)

int64_t binary_modified_ns(const Binary *binary);

/* Null if it has none. */
GBytes *binary_build_id(Binary *binary);

/* These return null where there is no such symbol. Results live as long as the binary. */
const struct symbol *binary_function_at(Binary *binary, guint64 address);
const struct symbol *binary_variable_at(Binary *binary, guint64 address);
const struct symbol *binary_global_function(Binary *binary, const char *name);

/* Null without debug information. */
Sources *binary_sources(Binary *binary);

/* Whether `dwell compile` added the code at `address`. */
bool binary_is_hook(Binary *binary, guint64 address);

/* The next address at which that may change. */
guint64 binary_next_hook_edge(Binary *binary, guint64 address);

/* Whether it defines a symbol of any type; if so, sets `*address`. */
bool binary_find_symbol(Binary *binary, const char *name, guint64 *address);

/* Whether it defines, or needs, a symbol of any type. */
bool binary_defines(Binary *binary, const char *name);
bool binary_needs(Binary *binary, const char *name);

/* Whether it names a shared library that starts with `prefix`. */
bool binary_links(Binary *binary, const char *prefix);

/* Whether it, or its debug file, has more symbols than the dynamic linker needs. */
bool binary_has_symbol_table(Binary *binary);

bool binary_is_static(Binary *binary);

#endif
