#include "import/symbols/indirect.h"

#include <dwarf.h>
#include <string.h>

#include "import/symbols/binary.h"
#include "import/symbols/sections.h"

static guint64 displaced(guint64 base, const guint8 *bytes)
{
    gint32 displacement;
    memcpy(&displacement, bytes, sizeof displacement);
    return base + (guint64)(gint64)GINT32_FROM_LE(displacement);
}

/* The ranges of all functions that have unwind information, from the one encoding of
 * .eh_frame_hdr that linkers write. */
static GArray *unwound_functions(Elf *elf)
{
    static const guint8 encodings[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                       DW_EH_PE_datarel | DW_EH_PE_sdata4};
    enum { TABLE = 12, ROW = 8 };
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(struct range));
    GElf_Addr base = 0;
    const Elf_Data *data = sections_data_at(elf, ".eh_frame_hdr", &base);
    if (!data || data->d_size < TABLE || memcmp(data->d_buf, encodings, sizeof encodings) != 0)
        return functions;
    const guint8 *bytes = data->d_buf;
    for (size_t row = TABLE; row + 2 * ROW <= data->d_size; row += ROW) {
        struct range range = {displaced(base, bytes + row), displaced(base, bytes + row + ROW)};
        g_array_append_val(functions, range);
    }
    return functions;
}

/* x86-64: lea displacement(%rip), %register */
static bool takes_address(const guint8 *code)
{
    return (code[0] & 0xfb) == 0x48 && code[1] == 0x8d && (code[2] & 0xc7) == 0x05;
}

/* A function keeps only its best name, however many resolvers lead to it. */
static void add_variant(GArray *variants, GHashTable *taken, const struct range *function,
                        struct symbol variant)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(taken, function));
    if (!place)
        g_hash_table_insert(taken, (gpointer)function,
                            GUINT_TO_POINTER(g_array_append_val(variants, variant)->len));
    else if (variant.rank >= g_array_index(variants, struct symbol, place - 1).rank)
        g_array_index(variants, struct symbol, place - 1) = variant;
}

GArray *indirect_variants(Elf *elf, const GArray *resolvers, GArray *known)
{
    enum { OPCODE = 3, INSTRUCTION = 7, LONGEST_RESOLVER = 4096 };
    GArray *variants = g_array_new(FALSE, FALSE, sizeof(struct symbol));
    GElf_Addr base = 0;
    const Elf_Data *text = resolvers->len ? sections_data_at(elf, ".text", &base) : NULL;
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL); /* function -> variant + 1 */
    g_autoptr(GArray) functions = text ? unwound_functions(elf) : NULL;
    for (guint i = 0; text && i < resolvers->len; i++) {
        struct symbol variant = g_array_index(resolvers, struct symbol, i);
        guint64 start = variant.range.start - base;
        guint64 end = MIN(MIN(variant.range.end - base, text->d_size), start + LONGEST_RESOLVER);
        for (guint64 at = start; at < end && end - at >= INSTRUCTION; at++) {
            const guint8 *code = (const guint8 *)text->d_buf + at;
            if (!takes_address(code))
                continue;
            guint64 target = displaced(base + at + INSTRUCTION, code + OPCODE);
            const struct range *function = ranges_find(functions, target);
            if (function && function->start == target && !ranges_find(known, target)) {
                variant.range = *function;
                add_variant(variants, taken, function, variant);
            }
        }
    }
    return variants;
}
