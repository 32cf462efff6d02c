/* An ELF file, whose code is all taken for a resolver's. */
#include "import/symbols/indirect.h"

#include "fuzz.h"
#include "import/symbols/binary.h"
#include "import/symbols/sections.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *bytes = g_memdup2(data, size);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(bytes, size);
    GElf_Addr start = 0;
    sections_data_at(elf, ".text", &start);
    const struct symbol symbols[] = {{.range = {start, start + size}},
                                     {.range = {start - 1, start + 1}},
                                     {.range = {start + size / 64, G_MAXUINT64}}};
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof *symbols);
    g_autoptr(GArray) resolvers =
        g_array_append_vals(g_array_copy(known), symbols, G_N_ELEMENTS(symbols));
    g_array_unref(indirect_variants(elf, resolvers, known));
    elf_end(elf);
    return 0;
}
