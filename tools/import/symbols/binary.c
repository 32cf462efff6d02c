#include "import/symbols/binary.h"

#include <elfutils/libdwfl.h>
#include <gelf.h>
#include <string.h>

#include "dwell_inline.h"
#include "import/symbols/indirect.h"
#include "import/symbols/sections.h"

struct binary {
    Dwfl_Callbacks callbacks;
    char *debug_path;
    Dwfl *dwfl;
    Dwfl_Module *module;
    Elf *elf;
    /* The rest is read at first use. */
    GArray *functions; /* struct symbol */
    GArray *variables;
    GHashTable *globals; /* name -> struct symbol */
    GArray *hooks;       /* struct range */
    struct sources *sources;
    bool has_tried_sources;
};

Binary *binary_open(const char *path, const char *sysroot)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    /* libdw would otherwise wait for a server to look for each library's debug file. */
    g_unsetenv("DEBUGINFOD_URLS");
    g_autoptr(Binary) binary = g_new0(Binary, 1);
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

GBytes *binary_build_id(Binary *binary)
{
    const unsigned char *bytes;
    GElf_Addr address;
    int size = dwfl_module_build_id(binary->module, &bytes, &address);
    return size > 0 ? g_bytes_new(bytes, (gsize)size) : NULL;
}

static int rank_of(const GElf_Sym *entry, const char *name)
{
    int underscores = g_str_has_prefix(name, "_Z") ? 0 : (int)MIN(strspn(name, "_"), 3);
    bool is_local = GELF_ST_BIND(entry->st_info) == STB_LOCAL;
    return -(((entry->st_size == 0) * 8 + is_local * 4 + underscores) * 4096 +
             (int)MIN(strlen(name), 4095));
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
    int count = dwfl_module_getsymtab(binary->module), object = 0;
    for (int i = 1; i < count; i++) {
        GElf_Sym entry;
        GElf_Addr address;
        const char *name =
            dwfl_module_getsym_info(binary->module, i, &entry, &address, NULL, NULL, NULL);
        if (!name)
            continue;
        int type = GELF_ST_TYPE(entry.st_info);
        object += type == STT_FILE;
        /* An undefined function has an address where its stub stands for it. */
        GArray *list = type == STT_FUNC     ? binary->functions
                       : type == STT_OBJECT ? binary->variables
                                            : resolvers;
        if ((list == resolvers && type != STT_GNU_IFUNC) || !entry.st_value || !*name)
            continue;
        struct symbol symbol = {.range = {address, address + MAX(entry.st_size, 1)},
                                .name = name,
                                .is_local = GELF_ST_BIND(entry.st_info) == STB_LOCAL,
                                .object = object,
                                .rank = rank_of(&entry, name)};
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

bool binary_declaration_at(Binary *binary, guint64 address, struct declaration *declaration)
{
    if (!binary->has_tried_sources && dwarf_of(binary))
        binary->sources = sources_new(dwarf_of(binary));
    binary->has_tried_sources = true;
    return binary->sources && sources_find(binary->sources, address, declaration);
}

static void read_hooks(Binary *binary)
{
    binary->hooks = g_array_new(FALSE, FALSE, sizeof(struct range));
    Elf_Data *data = sections_data(binary->elf, DWELL_INLINE_RANGES_SECTION);
    if (!data)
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

static bool has_symbol(Binary *binary, const char *wanted, bool defined)
{
    size_t length = strlen(wanted);
    int count = dwfl_module_getsymtab(binary->module);
    for (int i = 1; i < count; i++) {
        GElf_Sym entry;
        GElf_Addr address;
        const char *name =
            dwfl_module_getsym_info(binary->module, i, &entry, &address, NULL, NULL, NULL);
        if (name && strncmp(name, wanted, length) == 0 && (!name[length] || name[length] == '@') &&
            (entry.st_shndx != SHN_UNDEF) == defined)
            return true;
    }
    return false;
}

bool binary_defines(Binary *binary, const char *name)
{
    return has_symbol(binary, name, true);
}

bool binary_needs(Binary *binary, const char *name)
{
    return has_symbol(binary, name, false);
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

bool binary_is_static(Binary *binary)
{
    return !sections_data(binary->elf, ".interp");
}
