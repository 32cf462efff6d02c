#include "import/symbols/units.h"

#include <dwarf.h>

void units_add_ranges(GArray *ranges, Dwarf_Die *covering, const Dwarf_Die *die)
{
    struct die_range entry = {.die = *die};
    Dwarf_Addr base, start, end;
    /* Code that the linker dropped is left at address zero. */
    for (ptrdiff_t next = 0; (next = dwarf_ranges(covering, next, &base, &start, &end)) > 0;) {
        entry.range = (struct range){start, end};
        if (start > 1 && start < end)
            g_array_append_val(ranges, entry);
    }
}

/* Clang writes no .debug_aranges, so the units are asked themselves. */
Sources *sources_new(struct Dwarf *dwarf)
{
    Sources *sources = g_new(Sources, 1);
    *sources = (Sources){
        .units = g_array_new(FALSE, FALSE, sizeof(struct die_range)),
        .members = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .scopes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .paths = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
        .texts = g_string_chunk_new(4096)};
    Dwarf_Die die, split;
    uint8_t type;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, &split) == 0;)
        if (die.addr)
            units_add_ranges(sources->units, &die,
                             type == DW_UT_skeleton && split.addr ? &split : &die);
    ranges_sort(sources->units);
    return sources;
}

void sources_free(Sources *sources)
{
    g_array_unref(sources->units);
    g_hash_table_unref(sources->members);
    g_hash_table_unref(sources->scopes);
    g_hash_table_unref(sources->paths);
    g_string_chunk_free(sources->texts);
    g_free(sources);
}

Dwarf_Die *units_at(const Sources *sources, guint64 address)
{
    struct die_range *unit = sources ? ranges_find(sources->units, address) : NULL;
    return unit ? &unit->die : NULL;
}

static const char *folder_of(Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_comp_dir, &attribute));
    return folder && g_path_is_absolute(folder) ? folder : NULL;
}

/* Units in different folders share their names in the string table. */
const char *units_path(Sources *sources, Dwarf_Die *unit, const char *name)
{
    if (!name)
        return NULL;
    GHashTable *paths = g_hash_table_lookup(sources->paths, unit->addr);
    if (!paths)
        g_hash_table_insert(sources->paths, unit->addr, paths = g_hash_table_new(NULL, NULL));
    char *path = g_hash_table_lookup(paths, name);
    if (!path) {
        const char *folder = folder_of(unit);
        g_autofree char *whole = folder || g_path_is_absolute(name)
                                     ? g_canonicalize_filename(name, folder)
                                     : g_strdup(name);
        g_hash_table_insert(paths, (char *)name,
                            path = g_string_chunk_insert_const(sources->texts, whole));
    }
    return path;
}

static struct unit_name name_of(Sources *sources, Dwarf_Die *unit)
{
    if (!unit)
        return (struct unit_name){0};
    return (struct unit_name){
        folder_of(unit), units_path(sources, unit, dwarf_diename(unit)),
        dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_producer, &(Dwarf_Attribute){0}))};
}

struct unit_name sources_unit_at(Sources *sources, guint64 address)
{
    return name_of(sources, units_at(sources, address));
}

GArray *sources_units(Sources *sources)
{
    GArray *names = g_array_new(FALSE, FALSE, sizeof(struct unit_name));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; sources && i < sources->units->len; i++) {
        Dwarf_Die *unit = &g_array_index(sources->units, struct die_range, i).die;
        struct unit_name name = name_of(sources, unit);

        if (g_hash_table_add(seen, unit->addr) && name.file)
            g_array_append_val(names, name);
    }
    return names;
}
