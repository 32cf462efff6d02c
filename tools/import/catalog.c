#include "import/catalog.h"

#include <string.h>

#include "base/hash.h"
#include "dwell_inline.h"
#include "import/symbols/layout.h"
#include "import/symbols/names.h"

struct known_module {
    int index; /* in the profile */
    Binary *binary;
    GHashTable *by_symbol; /* struct symbol -> entry + 1 */
    GError *trouble;       /* why there is no binary */
    GHashTable *places;    /* address -> place + 1 */
    bool has_hooks;
    bool is_hand_picked;
    bool is_runtime;
};

/* From a module's code up, which is where its variables are. */
struct module_place {
    struct range range;
    uint32_t id;
};

struct entry {
    struct function function;
    int published;
};

struct catalog {
    Profile *profile;
    Locator *locator;
    const Recording *recording;
    GPtrArray *current;  /* struct known_module by the recording's ids; filled on demand */
    GArray *places;      /* struct module_place, of the recording */
    GPtrArray *modules;  /* struct known_module by index */
    GHashTable *by_file; /* a description of the file -> struct known_module */
    GArray *entries;
    GArray *symbols;    /* struct known_symbol, with entries for functions */
    GHashTable *by_key; /* a description of the function -> entry + 1 */
};

static void free_module(gpointer data)
{
    struct known_module *module = data;
    g_hash_table_unref(module->by_symbol);
    g_hash_table_unref(module->places);
    g_clear_error(&module->trouble);
    g_free(module);
}

Catalog *catalog_new(Profile *profile, const struct whereabouts *whereabouts)
{
    Catalog *catalog = g_new(Catalog, 1);
    *catalog = (Catalog){.profile = profile,
                         .locator = locator_new(whereabouts),
                         .places = g_array_new(FALSE, FALSE, sizeof(struct module_place)),
                         .current = g_ptr_array_new(),
                         .modules = g_ptr_array_new_with_free_func(free_module),
                         .by_file = hash_text_table_new(),
                         .entries = g_array_new(FALSE, FALSE, sizeof(struct entry)),
                         .symbols = g_array_new(FALSE, FALSE, sizeof(struct known_symbol)),
                         .by_key = hash_text_table_new()};
    return catalog;
}

void catalog_free(Catalog *catalog)
{
    g_ptr_array_unref(catalog->current);
    g_ptr_array_unref(catalog->modules);
    g_hash_table_unref(catalog->by_file);
    g_array_unref(catalog->entries);
    g_array_unref(catalog->symbols);
    g_hash_table_unref(catalog->by_key);
    g_array_unref(catalog->places);
    locator_free(catalog->locator);
    g_free(catalog);
}

static void describe_module(struct module *module, Binary *binary)
{
    struct layout layout = layout_of(binary);
    module->machine = layout.machine;
    module->word_size = layout.word_size;
    module->is_big_endian = layout.is_big_endian;
    module->is_program = layout.is_program;
    module->entry = (int64_t)(layout.entry & INT64_MAX);
    module->code_start = (int64_t)(layout.code.start & INT64_MAX);
    module->code_end = (int64_t)(layout.code.end & INT64_MAX);
}

static struct known_module *learn_module(Catalog *catalog, const struct dwell_module *recorded)
{
    g_autofree char *build_id = locate_build_id(recorded);
    g_autofree char *key = g_strdup_printf("%s %" G_GUINT64_FORMAT " %s", build_id ? build_id : "",
                                           recorded->file_mtime_ns, recorded->path);
    struct known_module *module = g_hash_table_lookup(catalog->by_file, key);
    if (module)
        return module;
    Profile *profile = catalog->profile;
    g_autofree char *name = g_path_get_basename(*recorded->path ? recorded->path : "[anonymous]");
    module = g_new0(struct known_module, 1);
    module->index =
        profile_add_module(profile, (struct module){.path = profile_keep(profile, recorded->path),
                                                    .name = profile_keep(profile, name),
                                                    .build_id = profile_keep(profile, build_id)});
    module->by_symbol = g_hash_table_new(NULL, NULL);
    module->places = g_hash_table_new(hash_word, NULL);
    module->is_runtime = g_str_has_prefix(name, "libdwell.so");
    if (g_path_is_absolute(recorded->path) && !module->is_runtime)
        module->binary = locate_binary(catalog->locator, recorded, &module->trouble);
    if (module->binary)
        describe_module(profile_module(profile, module->index), module->binary);
    g_ptr_array_add(catalog->modules, module);
    g_hash_table_insert(catalog->by_file, g_steal_pointer(&key), module);
    return module;
}

/* Also makes `*address` one of the module's own. Null outside any module. */
static struct known_module *module_at(Catalog *catalog, uint32_t id, uint64_t *address)
{
    const GPtrArray *modules = catalog->recording->modules;
    const struct dwell_module *recorded = id < modules->len ? modules->pdata[id] : NULL;
    if (!recorded)
        return NULL;
    *address -= recorded->bias;
    if (!catalog->current->pdata[id])
        catalog->current->pdata[id] = learn_module(catalog, recorded);
    return catalog->current->pdata[id];
}

void catalog_use(Catalog *catalog, const Recording *recording)
{
    catalog->recording = recording;
    g_ptr_array_set_size(catalog->current, 0);
    g_ptr_array_set_size(catalog->current, (int)recording->modules->len);
    g_array_set_size(catalog->places, 0);
    for (uint32_t id = 1; id < recording->modules->len; id++) {
        const struct dwell_module *module = recording->modules->pdata[id];
        if (module)
            g_array_append_vals(catalog->places,
                                &(struct module_place){{module->start, G_MAXUINT64}, id}, 1);
    }
    ranges_sort(catalog->places);
}

/* Takes over `key`. The entry is new, and has no name yet, if the key is. */
static int entry_for(Catalog *catalog, char *key, int module)
{
    int index = GPOINTER_TO_INT(g_hash_table_lookup(catalog->by_key, key)) - 1;
    if (index == NONE) {
        struct entry entry = {.function = {.module = module, .line = UNKNOWN, .source = NONE},
                              .published = NONE};
        index = (int)g_array_append_val(catalog->entries, entry)->len - 1;
    }
    g_hash_table_insert(catalog->by_key, key, GINT_TO_POINTER(index + 1));
    return index;
}

static struct function *function_of(const Catalog *catalog, int entry)
{
    return &g_array_index(catalog->entries, struct entry, entry).function;
}

static int entry_named(Catalog *catalog, int module, const char *name)
{
    int entry = entry_for(catalog, g_strdup_printf("%d row %s", module, name), module);
    if (!function_of(catalog, entry)->name)
        function_of(catalog, entry)->name = profile_keep(catalog->profile, name);
    return entry;
}

int catalog_placeholder(Catalog *catalog, const char *name)
{
    return entry_named(catalog, NONE, name);
}

/* A library's debug information can take longer to read than all the rest of an import. */
static Sources *sources_of(const struct known_module *module)
{
    return module->has_hooks && module->binary ? binary_sources(module->binary) : NULL;
}

static struct scope scope_of(const struct known_module *module, const struct symbol *symbol)
{
    const struct scope *scope = sources_function_at(sources_of(module), symbol->range.start);
    struct scope found = scope ? *scope : (struct scope){0};
    if (!names_is_openmp(symbol->name))
        return found;
    /* GCC declares the body of a region nowhere. Clang's inner half is just before the outer. */
    enum { ALIGNMENT = 16 };
    guint64 start = names_is_part(symbol->name) && *symbol->name == '.'
                        ? (symbol->range.end + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT
                        : symbol->range.start;
    scope = sources_function_at(sources_of(module), start);
    found.declared = scope && scope->declared.line ? scope->declared
                                                   : sources_line_at(sources_of(module), start);
    return found;
}

/* The pieces of a global function are local symbols. */
static bool is_global(const struct known_module *module, const struct symbol *symbol,
                      const char *base, struct source_line declared)
{
    const struct symbol *global =
        strcmp(base, symbol->name) != 0 ? binary_global_function(module->binary, base) : NULL;
    if (!symbol->is_local || !global)
        return !symbol->is_local;
    struct source_line other = scope_of(module, global).declared;
    return !other.file || !declared.file ||
           (other.file == declared.file && other.line == declared.line);
}

/* A static function from a header is one function, however many files have a copy. */
static char *local_key(const struct known_module *module, const struct symbol *symbol,
                       const char *base, struct source_line declared)
{
    if (declared.file)
        return g_strdup_printf("%d declared %s %d %s", module->index, base, declared.line,
                               declared.file);
    return g_strdup_printf("%d local %s %d", module->index, base, symbol->object);
}

static int entry_of_symbol(Catalog *catalog, const struct known_module *module,
                           const struct symbol *symbol)
{
    int entry = GPOINTER_TO_INT(g_hash_table_lookup(module->by_symbol, symbol)) - 1;
    if (entry != NONE)
        return entry;
    g_autofree char *base = names_base(symbol->name);
    struct scope scope = scope_of(module, symbol);
    bool is_local = !is_global(module, symbol, base, scope.declared);
    entry = entry_for(catalog,
                      is_local ? local_key(module, symbol, base, scope.declared)
                               : g_strdup_printf("%d global %s", module->index, base),
                      module->index);
    g_hash_table_insert(module->by_symbol, (gpointer)symbol, GINT_TO_POINTER(entry + 1));
    g_array_append_vals(catalog->symbols, &(struct known_symbol){module->index, symbol, entry}, 1);
    struct function *function = function_of(catalog, entry);
    if (!function->name || (scope.declared.file && !function->file)) {
        g_autofree char *name = names_is_openmp(base)
                                    ? names_openmp(base, scope.declared.file, scope.declared.line)
                                    : names_readable(base, scope.is_fortran ? scope.name : NULL);
        g_autofree char *file =
            scope.declared.file ? locate_mapped(catalog->locator, scope.declared.file) : NULL;
        function->name = profile_keep(catalog->profile, name);
        function->symbol = profile_keep(catalog->profile, base);
        function->file = profile_keep(catalog->profile, file);
        function->line = scope.declared.line > 0 ? scope.declared.line : UNKNOWN;
        function->is_local = is_local;
    }
    if (!function->address || strcmp(base, symbol->name) == 0)
        function->address = (int64_t)(symbol->range.start & INT64_MAX);
    return entry;
}

static void note_hooks(struct known_module *module)
{
    if (!module || module->has_hooks)
        return;
    module->has_hooks = true;
    module->is_hand_picked =
        module->binary && !binary_defines(module->binary, DWELL_CHOSEN_HOOKS_MARK);
}

int catalog_region(Catalog *catalog, uint64_t id)
{
    int entry = entry_for(
        catalog, g_strdup_printf("region %" G_GUINT64_FORMAT, DWELL_FUNCTION_ADDRESS(id)), NONE);
    struct function *function = function_of(catalog, entry);
    function->name = function->name ? function->name : "[region]";
    function->is_region = true;
    return entry;
}

/* A module that marks regions is the user's own, as one with hooks is. */
void catalog_name_region(Catalog *catalog, const struct dwell_region_record *record)
{
    int entry = catalog_region(catalog, record->id);
    function_of(catalog, entry)->name = profile_keep(catalog->profile, record->name);
    note_hooks(module_at(catalog, record->module, &(uint64_t){0}));
}

const char *catalog_name(const Catalog *catalog, int entry)
{
    return function_of(catalog, entry)->name;
}

static struct code look_up(Catalog *catalog, uint32_t id, uint64_t address, bool is_hooked)
{
    struct known_module *module = module_at(catalog, id, &address);
    struct code code = {.module = module ? module->index : NONE};
    if (is_hooked)
        note_hooks(module);
    const struct symbol *symbol =
        module && module->binary ? binary_function_at(module->binary, address) : NULL;
    if (symbol) {
        code.entry = entry_of_symbol(catalog, module, symbol);
        code.is_named = true;
        code.is_part = names_is_part(symbol->name);
        return code;
    }
    const char *place = module ? profile_module(catalog->profile, module->index)->name : "unknown";
    g_autofree char *name = is_hooked
                                ? g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", place, address)
                                : g_strdup_printf(*place == '[' ? "%s" : "[%s]", place);
    code.entry = entry_named(catalog, code.module, name);
    if (is_hooked && !module)
        profile_remark(catalog->profile,
                       "Some functions are named by address, as the program could not tell which "
                       "files they are in; it needs to be able to read /proc.");
    if (is_hooked && module && module->binary)
        profile_remark(catalog->profile,
                       "%s lacks symbols, so some functions are named by address; profile it "
                       "unstripped, or keep its debug file.",
                       place);
    return code;
}

struct code catalog_hooked(Catalog *catalog, uint32_t module, uint64_t address)
{
    return look_up(catalog, module, DWELL_FUNCTION_ADDRESS(address), true);
}

struct code catalog_sampled(Catalog *catalog, uint32_t module, uint64_t address)
{
    return look_up(catalog, module, address, false);
}

/* A processor goes on with a function's own work while it runs an expanded hook, so the plain build
 * needs some of the time that samples find there. docs/method.md says how much. */
#define EXPANDED_HOOK_PART 0.85

double catalog_overhead_part(Catalog *catalog, uint32_t id, uint64_t address)
{
    const struct known_module *module = module_at(catalog, id, &address);
    if (!module || !module->binary || !module->has_hooks)
        return module && module->is_runtime;
    const struct symbol *symbol = binary_function_at(module->binary, address);
    if (symbol && g_str_has_prefix(symbol->name, "dwell_"))
        return 1;
    /* A sample names the instruction after the one that was slow. */
    return binary_is_hook(module->binary, address - 1) ? EXPANDED_HOOK_PART : 0;
}

int catalog_place(Catalog *catalog, uint32_t id, uint64_t address, bool is_exact)
{
    const struct known_module *module = module_at(catalog, id, &address);
    if (!module || address > INT64_MAX)
        return NONE;
    gpointer key = GSIZE_TO_POINTER(2 * address + is_exact);
    if (!g_hash_table_contains(module->places, key)) {
        int place =
            profile_add_place(catalog->profile, (struct place){module->index, (int64_t)address,
                                                               NONE, 0, NONE, is_exact});
        g_hash_table_insert(module->places, key, GINT_TO_POINTER(place + 1));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(module->places, key)) - 1;
}

bool catalog_is_hand_picked(const Catalog *catalog, int entry)
{
    int index = function_of(catalog, entry)->module;
    return index != NONE &&
           ((const struct known_module *)catalog->modules->pdata[index])->is_hand_picked;
}

char *catalog_variable(Catalog *catalog, uint64_t address)
{
    const struct module_place *place = ranges_find(catalog->places, address);
    uint64_t own = address;
    const struct known_module *module = place ? module_at(catalog, place->id, &own) : NULL;
    const struct symbol *symbol =
        module && module->binary ? binary_variable_at(module->binary, own) : NULL;
    if (!symbol)
        return g_strdup_printf("0x%" G_GINT64_MODIFIER "x", address);
    g_autofree char *base = names_base(symbol->name);
    g_autofree char *name = names_readable(base, NULL);
    guint64 offset = own - symbol->range.start;
    return offset ? g_strdup_printf("%s+%" G_GUINT64_FORMAT, name, offset) : g_steal_pointer(&name);
}

int catalog_publish(Catalog *catalog, int index)
{
    struct entry *entry = &g_array_index(catalog->entries, struct entry, index);
    if (entry->published == NONE)
        entry->published = profile_add_function(catalog->profile, entry->function);
    return entry->published;
}

GArray *catalog_symbols(const Catalog *catalog)
{
    GArray *symbols = g_array_new(FALSE, FALSE, sizeof(struct known_symbol));
    for (guint i = 0; i < catalog->symbols->len; i++) {
        struct known_symbol known = g_array_index(catalog->symbols, struct known_symbol, i);
        known.function = g_array_index(catalog->entries, struct entry, known.function).published;
        if (known.function != NONE)
            g_array_append_val(symbols, known);
    }
    return symbols;
}

Binary *catalog_binary(const Catalog *catalog, int module)
{
    return ((const struct known_module *)catalog->modules->pdata[module])->binary;
}

Sources *catalog_sources(const Catalog *catalog, int module)
{
    return sources_of(catalog->modules->pdata[module]);
}

const Locator *catalog_locator(const Catalog *catalog)
{
    return catalog->locator;
}

int64_t catalog_built_ns(const Catalog *catalog)
{
    int64_t ns = 0;
    for (guint i = 0; i < catalog->modules->len; i++) {
        const struct known_module *module = catalog->modules->pdata[i];
        ns = MAX(ns, module->has_hooks && module->binary ? binary_modified_ns(module->binary) : 0);
    }
    return ns;
}

bool catalog_finish(Catalog *catalog, GError **error)
{
    const GError *trouble = NULL;
    bool has_names = false;
    for (guint i = 0; i < catalog->modules->len; i++) {
        const struct known_module *module = catalog->modules->pdata[i];
        has_names |= module->has_hooks && module->binary;
        if (!module->trouble)
            continue;
        if (module->has_hooks && !trouble)
            trouble = module->trouble;
        profile_remark(catalog->profile, "Some functions have no names: %s.",
                       module->trouble->message);
    }
    return has_names || !trouble || fail(error, "%s", trouble->message);
}
