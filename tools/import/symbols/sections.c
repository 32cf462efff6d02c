#include "import/symbols/sections.h"

#include <glib.h>

Elf_Data *sections_data_at(Elf *elf, const char *name, GElf_Addr *address)
{
    size_t names;
    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS ||
            g_strcmp0(elf_strptr(elf, names, header.sh_name), name) != 0)
            continue;
        if ((header.sh_flags & SHF_COMPRESSED) && elf_compress(section, 0, 0) < 0)
            return NULL;
        *address = header.sh_addr;
        return elf_getdata(section, NULL);
    }
    return NULL;
}

Elf_Data *sections_data(Elf *elf, const char *name)
{
    GElf_Addr address;
    return sections_data_at(elf, name, &address);
}
