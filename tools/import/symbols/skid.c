#include "import/symbols/skid.h"

#include <elf.h>
#include <string.h>

#include "import/symbols/disassemble.h"
#include "import/symbols/layout.h"

/* A function's map has a byte for each of its own: the size of the instruction that leads there, if
 * one does, and these flags. */
enum { SIZE_MASK = 0x3f, FOLLOWS_TRIVIAL = 0x40, JUMPED_TO = 0x80 };

enum { MOST_STEPS = 4 };

struct skid {
    GHashTable *maps; /* struct symbol -> GBytes */
};

Skid *skid_new(void)
{
    Skid *skid = g_new(Skid, 1);
    skid->maps = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    return skid;
}

void skid_free(Skid *skid)
{
    g_hash_table_unref(skid->maps);
    g_free(skid);
}

/* Padding comes before a place that is jumped to. */
static bool leads_on(const char *instruction)
{
    static const char *const ends[] = {"jmp", "ret", "ud2", "nop", "xchg   %ax,%ax"};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        if (strstr(instruction, ends[i]))
            return false;
    return true;
}

/* Integer work on registers, which takes a cycle. */
static bool is_trivial(const char *instruction)
{
    static const char *const starts[] = {"add ", "sub ",  "inc ", "dec ",
                                         "cmp ", "test ", "mov ", "xor "};
    for (size_t i = 0; !strpbrk(instruction, "(:") && i < G_N_ELEMENTS(starts); i++)
        if (g_str_has_prefix(instruction, starts[i]))
            return true;
    return g_str_has_prefix(instruction, "lea ");
}

static GBytes *map_function(Binary *binary, struct range range)
{
    g_autoptr(GBytes) bytes = layout_code(binary, range);
    g_autoptr(GString) text = g_string_new(NULL);
    size_t size = 0;
    const guint8 *code = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    guint8 *map = g_new0(guint8, size);
    for (size_t at = 0, taken; at < size; at += taken) {
        guint64 address = range.start + at, target = 0;
        if (binary_is_hook(binary, address)) {
            taken = MIN(binary_next_hook_edge(binary, address) - address, size);
            continue;
        }
        taken = disassemble(EM_X86_64, code + at, size - at, address, g_string_truncate(text, 0),
                            &target);
        if (target - range.start < size)
            map[target - range.start] |= JUMPED_TO;
        if (at + taken < size && leads_on(text->str))
            map[at + taken] |= (guint8)(taken | (is_trivial(text->str) ? FOLLOWS_TRIVIAL : 0));
    }
    return g_bytes_new_take(map, size);
}

/* Where all are trivial, it is the nearest that was slow. */
static size_t distance_back(const guint8 *map, size_t offset)
{
    size_t distance = 0;
    for (int i = 0;
         i < MOST_STEPS && map[offset - distance] && !(map[offset - distance] & JUMPED_TO); i++) {
        guint8 step = map[offset - distance];
        distance += step & SIZE_MASK;
        if (!(step & FOLLOWS_TRIVIAL))
            return distance;
    }
    return distance ? map[offset] & SIZE_MASK : 0;
}

guint64 skid_undo(Skid *skid, Binary *binary, int machine, guint64 address)
{
    const struct symbol *symbol = binary && machine == EM_X86_64 && disassemble_knows(machine)
                                      ? binary_function_at(binary, address)
                                      : NULL;
    if (!symbol)
        return address;
    if (!g_hash_table_contains(skid->maps, symbol))
        g_hash_table_insert(skid->maps, (gpointer)symbol, map_function(binary, symbol->range));
    size_t size = 0, offset = address - symbol->range.start;
    const guint8 *map = g_bytes_get_data(g_hash_table_lookup(skid->maps, symbol), &size);
    return offset < size ? address - distance_back(map, offset) : address;
}
