#include "import/symbols/sources.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "import/symbols/ranges.h"

struct die_range {
    struct range range;
    Dwarf_Die die;
};

struct sources {
    GArray *units;         /* struct die_range */
    GHashTable *functions; /* a unit's DIE -> array of struct die_range */
};

static void add_ranges(GArray *ranges, Dwarf_Die *covering, const Dwarf_Die *die)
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
struct sources *sources_new(struct Dwarf *dwarf)
{
    struct sources *sources = g_new(struct sources, 1);
    sources->units = g_array_new(FALSE, FALSE, sizeof(struct die_range));
    sources->functions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    Dwarf_Die die, split;
    uint8_t type;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, &split) == 0;)
        if (die.addr)
            add_ranges(sources->units, &die, type == DW_UT_skeleton && split.addr ? &split : &die);
    ranges_sort(sources->units);
    return sources;
}

void sources_free(struct sources *sources)
{
    g_array_unref(sources->units);
    g_hash_table_unref(sources->functions);
    g_free(sources);
}

static int add_function(Dwarf_Die *die, void *ranges)
{
    add_ranges(ranges, die, die);
    return DWARF_CB_OK;
}

static GArray *functions_of(struct sources *sources, Dwarf_Die *unit)
{
    GArray *functions = g_hash_table_lookup(sources->functions, unit->addr);
    if (!functions) {
        functions = g_array_new(FALSE, FALSE, sizeof(struct die_range));
        dwarf_getfuncs(unit, add_function, functions, 0);
        ranges_sort(functions);
        g_hash_table_insert(sources->functions, unit->addr, functions);
    }
    return functions;
}

static bool is_fortran(Dwarf_Die *unit)
{
    int language = dwarf_srclang(unit);
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08;
}

/* dwarf_decl_file takes index 0, which Clang uses under DWARF 5, for no file. */
static char *file_of(Dwarf_Attribute *attribute, Dwarf_Die *unit)
{
    Dwarf_Word index;
    Dwarf_Files *files;
    size_t count;
    const char *const *folders;
    if (dwarf_formudata(attribute, &index) != 0 || dwarf_getsrcfiles(unit, &files, &count) != 0 ||
        index >= count || dwarf_getsrcdirs(files, &folders, &count) != 0)
        return NULL;
    const char *file = dwarf_filesrc(files, index, NULL, NULL);
    const char *folder = count && folders[0] && g_path_is_absolute(folders[0]) ? folders[0] : NULL;
    if (file && (folder || g_path_is_absolute(file)))
        return g_canonicalize_filename(file, folder);
    return g_strdup(file);
}

bool sources_find(struct sources *sources, guint64 address, struct declaration *declaration)
{
    struct die_range *unit = ranges_find(sources->units, address);
    struct die_range *function =
        unit ? ranges_find(functions_of(sources, &unit->die), address) : NULL;
    Dwarf_Attribute file;
    Dwarf_Die declaring_unit; /* another one, after link-time optimisation */
    if (!function || !dwarf_attr_integrate(&function->die, DW_AT_decl_file, &file) ||
        !dwarf_cu_die(file.cu, &declaring_unit, NULL, NULL, NULL, NULL, NULL, NULL))
        return false;
    *declaration = (struct declaration){.file = file_of(&file, &declaring_unit)};
    dwarf_decl_line(&function->die, &declaration->line);
    if (is_fortran(&declaring_unit))
        declaration->fortran_name = dwarf_diename(&function->die);
    return declaration->file;
}
