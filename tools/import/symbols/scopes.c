/* The part of sources.h that reads functions and inlined calls. */
#include <dwarf.h>

#include "import/symbols/units.h"

struct known_scope {
    struct scope scope;
    Dwarf_Die die;
};

static int add_function(Dwarf_Die *die, void *ranges)
{
    units_add_ranges(ranges, die, die);
    return DWARF_CB_OK;
}

/* Those in its blocks too. */
static void add_inlined_calls(GArray *ranges, const Dwarf_Die *scope)
{
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
    g_array_append_vals(blocks, scope, 1);
    for (guint i = 0; i < blocks->len; i++) {
        Dwarf_Die die;
        for (int status = dwarf_child(&g_array_index(blocks, Dwarf_Die, i), &die); status == 0;
             status = dwarf_siblingof(&die, &die)) {
            if (dwarf_tag(&die) == DW_TAG_inlined_subroutine)
                units_add_ranges(ranges, &die, &die);
            else if (dwarf_tag(&die) == DW_TAG_lexical_block)
                g_array_append_val(blocks, die);
        }
    }
}

static GArray *members_of(Sources *sources, Dwarf_Die *die, bool is_unit)
{
    GArray *members = g_hash_table_lookup(sources->members, die->addr);
    if (members)
        return members;
    members = g_array_new(FALSE, FALSE, sizeof(struct die_range));
    if (is_unit)
        dwarf_getfuncs(die, add_function, members, 0);
    else
        add_inlined_calls(members, die);
    ranges_sort(members);
    g_hash_table_insert(sources->members, die->addr, members);
    return members;
}

static GArray *calls_in(Sources *sources, const struct scope *scope)
{
    return members_of(sources, &((struct known_scope *)scope)->die, false);
}

static bool is_fortran(Dwarf_Die *unit)
{
    int language = dwarf_srclang(unit);
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08;
}

/* Sets `*unit` to the one that says so: another one, after link-time optimisation. dwarf_decl_file
 * would take index 0, which Clang uses under DWARF 5, for no file. */
static struct source_line read_line(Sources *sources, Dwarf_Die *die, unsigned file_name,
                                    unsigned line_name, Dwarf_Die *unit)
{
    Dwarf_Attribute file, line;
    Dwarf_Word index, number = 0;
    Dwarf_Files *files;
    size_t count;
    if (dwarf_formudata(dwarf_attr_integrate(die, file_name, &file), &index) != 0 ||
        !dwarf_cu_die(file.cu, unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(unit, &files, &count) != 0)
        return (struct source_line){0};
    dwarf_formudata(dwarf_attr_integrate(die, line_name, &line), &number);
    return (struct source_line){units_path(sources, unit, dwarf_filesrc(files, index, NULL, NULL)),
                                (int)MIN(number, INT_MAX)};
}

static const struct scope *scope_of(Sources *sources, struct die_range *found,
                                    const struct scope *outer)
{
    struct known_scope *known = g_hash_table_lookup(sources->scopes, found->die.addr);
    if (known)
        return &known->scope;
    known = g_new(struct known_scope, 1);
    g_hash_table_insert(sources->scopes, found->die.addr, known);
    Dwarf_Die *die = &found->die, unit;
    Dwarf_Attribute symbol;
    *known = (struct known_scope){{.outer = outer, .name = dwarf_diename(die)}, *die};
    struct scope *scope = &known->scope;
    scope->symbol = dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &symbol));
    if (outer)
        scope->called = read_line(sources, die, DW_AT_call_file, DW_AT_call_line, &unit);
    scope->declared = read_line(sources, die, DW_AT_decl_file, DW_AT_decl_line, &unit);
    scope->is_fortran = scope->declared.file && is_fortran(&unit);
    return scope;
}

const struct scope *sources_function_at(Sources *sources, guint64 address)
{
    Dwarf_Die *unit = units_at(sources, address);
    struct die_range *found = unit ? ranges_find(members_of(sources, unit, true), address) : NULL;
    return found ? scope_of(sources, found, NULL) : NULL;
}

const struct scope *sources_innermost_at(Sources *sources, guint64 address, int deepest)
{
    const struct scope *scope = sources_function_at(sources, address);
    for (struct die_range *found;
         scope && deepest-- && (found = ranges_find(calls_in(sources, scope), address));)
        scope = scope_of(sources, found, scope);
    return scope;
}

static void extend(struct source_line *last, struct source_line more)
{
    if (more.file == last->file)
        last->line = MAX(last->line, more.line);
}

int sources_last_line(Sources *sources, const struct scope *scope)
{
    struct source_line last = scope->declared;
    GArray *calls = calls_in(sources, scope);
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(struct die_range));
    add_function(&((struct known_scope *)scope)->die, own);
    for (guint i = 0; i < own->len; i++) {
        g_autoptr(GArray) lines =
            sources_lines_in(sources, g_array_index(own, struct die_range, i).range);
        for (guint j = 0; j < lines->len; j++) {
            const struct line_range *line = &g_array_index(lines, struct line_range, j);
            if (!ranges_find(calls, line->range.start))
                extend(&last, line->at);
        }
    }
    for (guint i = 0; i < calls->len; i++) {
        Dwarf_Die *call = &g_array_index(calls, struct die_range, i).die, unit;
        extend(&last, read_line(sources, call, DW_AT_call_file, DW_AT_call_line, &unit));
    }
    return last.line;
}
