#include "import/symbols/layout.h"

#include "import/symbols/sections.h"
#include "import/symbols/tables.h"

static bool next_code_section(Elf *elf, Elf_Scn **section, GElf_Shdr *header)
{
    while ((*section = elf_nextscn(elf, *section)))
        if (gelf_getshdr(*section, header) && (header->sh_flags & SHF_EXECINSTR))
            return true;
    return false;
}

static guint64 first_address(Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            return segment.p_vaddr;
    return 0;
}

static bool is_position_independent_program(Elf *elf)
{
    Elf_Data *entries = sections_data(elf, ".dynamic");
    GElf_Dyn entry;
    for (int i = 0; entries && gelf_getdyn(entries, i, &entry); i++)
        if (entry.d_tag == DT_FLAGS_1)
            return entry.d_un.d_val & DF_1_PIE;
    return false;
}

struct layout layout_of(Binary *binary)
{
    Elf *elf = binary_elf(binary);
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header))
        return (struct layout){0};
    struct layout layout = {.machine = header.e_machine,
                            .word_size = header.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8,
                            .is_big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB,
                            .is_program =
                                header.e_type == ET_EXEC || is_position_independent_program(elf),
                            .entry = header.e_entry,
                            .code.start = first_address(elf)};
    layout.marks_end = layout.is_program && binary_find_symbol(binary, "etext", &layout.code.end);
    GElf_Shdr code;
    for (Elf_Scn *section = NULL; !layout.marks_end && next_code_section(elf, &section, &code);)
        layout.code.end = MAX(layout.code.end, code.sh_addr + code.sh_size);
    return layout;
}

GBytes *layout_code(Binary *binary, struct range range)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; next_code_section(binary_elf(binary), &section, &header);) {
        guint64 offset = range.start - header.sh_addr;
        const Elf_Data *data = offset < header.sh_size ? elf_getdata(section, NULL) : NULL;
        if (data && data->d_buf && offset < data->d_size)
            return g_bytes_new((const char *)data->d_buf + offset,
                               MIN(range.end - range.start, data->d_size - offset));
    }
    return NULL;
}
