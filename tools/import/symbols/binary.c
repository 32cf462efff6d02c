#include "import/symbols/binary.h"

#include <elfutils/libdwfl.h>
#include <gelf.h>
#include <string.h>

#include "base/file.h"
#include "dwell_inline.h"
#include "import/symbols/indirect.h"
#include "import/symbols/sections.h"
#include "import/symbols/tables.h"

struct binary {
    Dwfl_Callbacks callbacks;
    char *debug_path;
    Dwfl *dwfl;
    Dwfl_Module *module;
    Elf *elf;
    int64_t modified_ns;
    /* The rest is read at first use. */
    GArray *functions; /* struct symbol */
    GArray *variables;
    GHashTable *globals; /* name -> struct symbol */
    GArray *hooks;       /* struct range */
    Sources *sources;
    bool has_tried_sources;
};

Binary *binary_open(const char *path, const char *sysroot)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    /* libdw would otherwise wait for a server to look for each library's debug file. */
    g_unsetenv("DEBUGINFOD_URLS");
    g_autoptr(Binary) binary = g_new0(Binary, 1);
    binary->modified_ns = file_modified_ns(&status);
    if (sysroot) {
        g_autofree char *root = g_canonicalize_filename(sysroot, NULL);
        binary->debug_path = g_strdup_printf(":.debug:%s/usr/lib/debug:/usr/lib/debug", root);
    }
    binary->callbacks = (Dwfl_Callbacks){.find_debuginfo = dwfl_standard_find_debuginfo,
                                         .section_address = dwfl_offline_section_address,
                                         .debuginfo_path = &binary->debug_path};
    binary->dwfl = dwfl_begin(&binary->callbacks);
    binary->module = dwfl_report_elf(binary->dwfl, path, path, -1, 0, true);
    dwfl_report_end(binary->dwfl, NULL, NULL);
    GElf_Addr bias;
    if (!binary->module || !(binary->elf = dwfl_module_getelf(binary->module, &bias)))
        return NULL;
    return g_steal_pointer(&binary);
}

void binary_close(Binary *binary)
{
    g_clear_pointer(&binary->functions, g_array_unref);
    g_clear_pointer(&binary->variables, g_array_unref);
    g_clear_pointer(&binary->globals, g_hash_table_unref);
    g_clear_pointer(&binary->hooks, g_array_unref);
    g_clear_pointer(&binary->sources, sources_free);
    dwfl_end(binary->dwfl);
    g_free(binary->debug_path);
    g_free(binary);
}

int64_t binary_modified_ns(const Binary *binary)
{
    return binary->modified_ns;
}

GBytes *binary_build_id(Binary *binary)
{
    const unsigned char *bytes;
    GElf_Addr address;
    int size = dwfl_module_build_id(binary->module, &bytes, &address);
    return size > 0 ? g_bytes_new(bytes, (gsize)size) : NULL;
}

Elf *binary_elf(const Binary *binary)
{
    return binary->elf;
}

bool binary_next_entry(Binary *binary, struct table_entry *entry)
{
    while (++entry->index < dwfl_module_getsymtab(binary->module))
        if ((entry->name =
                 dwfl_module_getsym_info(binary->module, entry->index, &entry->raw, &entry->address,
                                         &entry->section, &entry->elf, NULL)))
            return true;
    return false;
}

static int rank_of(const GElf_Sym *entry, const char *name)
{
    int underscores = g_str_has_prefix(name, "_Z") ? 0 : (int)MIN(strspn(name, "_"), 3);
    bool is_local = GELF_ST_BIND(entry->st_info) == STB_LOCAL;
    const char *usual_version = strstr(name, "@@");
    size_t length = usual_version ? (size_t)(usual_version - name) : strlen(name);
    return -(((entry->st_size == 0) * 8 + is_local * 4 + underscores) * 4096 +
             (int)MIN(length, 4095));
}

static int compare_ranks(gconstpointer a, gconstpointer b)
{
    return ((const struct symbol *)a)->rank - ((const struct symbol *)b)->rank;
}

static void sort_symbols(GArray *symbols)
{
    g_array_sort(symbols, compare_ranks);
    ranges_sort(symbols);
}

static void read_symbols(Binary *binary)
{
    binary->functions = g_array_new(FALSE, FALSE, sizeof(struct symbol));
    binary->variables = g_array_new(FALSE, FALSE, sizeof(struct symbol));
    g_autoptr(GArray) resolvers = g_array_new(FALSE, FALSE, sizeof(struct symbol));
    int object = 0;
    for (struct table_entry entry = {0}; binary_next_entry(binary, &entry);) {
        int type = GELF_ST_TYPE(entry.raw.st_info);
        object += type == STT_FILE;
        /* An undefined function has an address where its stub stands for it. */
        GArray *list = type == STT_FUNC     ? binary->functions
                       : type == STT_OBJECT ? binary->variables
                                            : resolvers;
        if ((list == resolvers && type != STT_GNU_IFUNC) || !entry.raw.st_value || !*entry.name)
            continue;
        struct symbol symbol = {.range = {entry.address, entry.address + MAX(entry.raw.st_size, 1)},
                                .name = entry.name,
                                .is_local = GELF_ST_BIND(entry.raw.st_info) == STB_LOCAL,
                                .object = object,
                                .rank = rank_of(&entry.raw, entry.name)};
        g_array_append_val(list, symbol);
    }
    sort_symbols(binary->functions);
    sort_symbols(binary->variables);
    g_autoptr(GArray) variants = indirect_variants(binary->elf, resolvers, binary->functions);
    if (variants->len)
        sort_symbols(g_array_append_vals(binary->functions, variants->data, variants->len));
}

const struct symbol *binary_function_at(Binary *binary, guint64 address)
{
    if (!binary->functions)
        read_symbols(binary);
    return ranges_find(binary->functions, address);
}

const struct symbol *binary_variable_at(Binary *binary, guint64 address)
{
    if (!binary->functions)
        read_symbols(binary);
    return ranges_find(binary->variables, address);
}

const struct symbol *binary_global_function(Binary *binary, const char *name)
{
    if (!binary->functions)
        read_symbols(binary);
    if (!binary->globals) {
        binary->globals = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < binary->functions->len; i++) {
            struct symbol *symbol = &g_array_index(binary->functions, struct symbol, i);
            if (!symbol->is_local)
                g_hash_table_insert(binary->globals, (char *)symbol->name, symbol);
        }
    }
    return g_hash_table_lookup(binary->globals, name);
}

static Dwarf *dwarf_of(Binary *binary)
{
    Dwarf_Addr bias;
    return dwfl_module_getdwarf(binary->module, &bias);
}

Sources *binary_sources(Binary *binary)
{
    if (!binary->has_tried_sources && dwarf_of(binary))
        binary->sources = sources_new(dwarf_of(binary));
    binary->has_tried_sources = true;
    return binary->sources;
}

static void read_hooks(Binary *binary)
{
    binary->hooks = g_array_new(FALSE, FALSE, sizeof(struct range));
    Elf_Data *data = sections_data(binary->elf, DWELL_INLINE_RANGES_SECTION);
    /* Opening a debug file unpacks all of it, which for libc takes longer than most imports. */
    if (!data && (binary_defines(binary, "dwell_inline_enter") ||
                  binary_needs(binary, "dwell_inline_enter")))
        data = sections_data(dwarf_getelf(dwarf_of(binary)), DWELL_INLINE_RANGES_SECTION);
    if (data && data->d_buf)
        g_array_append_vals(binary->hooks, data->d_buf,
                            (guint)(data->d_size / sizeof(struct range)));
    ranges_sort(binary->hooks);
}

bool binary_is_hook(Binary *binary, guint64 address)
{
    if (!binary->hooks)
        read_hooks(binary);
    return ranges_find(binary->hooks, address);
}

guint64 binary_next_hook_edge(Binary *binary, guint64 address)
{
    if (binary_is_hook(binary, address))
        return ((const struct range *)ranges_find(binary->hooks, address))->end;
    guint next = ranges_count_up_to(binary->hooks, address);
    return next < binary->hooks->len ? g_array_index(binary->hooks, struct range, next).start
                                     : G_MAXUINT64;
}

static bool has_symbol(Binary *binary, const char *wanted, bool defined, guint64 *address)
{
    size_t length = strlen(wanted);
    for (struct table_entry entry = {0}; binary_next_entry(binary, &entry);) {
        if (strncmp(entry.name, wanted, length) == 0 &&
            (!entry.name[length] || entry.name[length] == '@') &&
            (entry.raw.st_shndx != SHN_UNDEF) == defined) {
            *address = entry.address;
            return true;
        }
    }
    return false;
}

bool binary_find_symbol(Binary *binary, const char *name, guint64 *address)
{
    return has_symbol(binary, name, true, address);
}

bool binary_defines(Binary *binary, const char *name)
{
    return has_symbol(binary, name, true, &(guint64){0});
}

bool binary_needs(Binary *binary, const char *name)
{
    return has_symbol(binary, name, false, &(guint64){0});
}

bool binary_links(Binary *binary, const char *prefix)
{
    Elf_Data *entries = sections_data(binary->elf, ".dynamic");
    const Elf_Data *names = sections_data(binary->elf, ".dynstr");
    size_t length = strlen(prefix);
    GElf_Dyn entry;
    for (int i = 0; entries && names && gelf_getdyn(entries, i, &entry); i++)
        if (entry.d_tag == DT_NEEDED && entry.d_un.d_val < names->d_size &&
            length <= names->d_size - entry.d_un.d_val &&
            memcmp((const char *)names->d_buf + entry.d_un.d_val, prefix, length) == 0)
            return true;
    return false;
}

bool binary_has_symbol_table(Binary *binary)
{
    struct table_entry entry = {0};
    return binary_next_entry(binary, &entry) && sections_data(entry.elf, ".symtab");
}

bool binary_is_static(Binary *binary)
{
    return !sections_data(binary->elf, ".interp") && !binary_links(binary, "");
}
