/* SPDX-License-Identifier: MIT */
#include "linkage.h"

#include <errno.h>
#include <sys/mman.h>

#include "settings.h"
#include "system.h"

#if __ELF_NATIVE_CLASS == 64
#define SYMBOL_OF ELF64_R_SYM
#define TYPE_OF ELF64_R_TYPE
#else
#define SYMBOL_OF ELF32_R_SYM
#define TYPE_OF ELF32_R_TYPE
#endif

static uintptr_t value_of(const struct dwell_image *image, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = dwell_image_segment(image, PT_DYNAMIC);
    while (entry && entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry && entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* The dynamic linker has added the bias to some addresses, and not to others. */
static const void *table_of(const struct dwell_image *image, ElfW(Sxword) tag)
{
    uintptr_t address = value_of(image, tag);
    return (const void *)(address && address < image->bias ? address + image->bias : address);
}

const char *dwell_linkage_version(const struct dwell_import *import)
{
    const struct dwell_image *image = import->image;
    const ElfW(Versym) *indices = table_of(image, DT_VERSYM);
    const char *need = table_of(image, DT_VERNEED);
    for (uintptr_t left = indices ? value_of(image, DT_VERNEEDNUM) : 0; left; left--) {
        const ElfW(Verneed) *file = (const ElfW(Verneed) *)need;
        const ElfW(Vernaux) *version = (const ElfW(Vernaux) *)(need + file->vn_aux);
        for (size_t i = 0; i < file->vn_cnt; i++) {
            if (version->vna_other == indices[import->symbol])
                return (const char *)table_of(image, DT_STRTAB) + version->vna_name;
            version = (const ElfW(Vernaux) *)((const char *)version + version->vna_next);
        }
        need += file->vn_next;
    }
    return NULL;
}

bool dwell_linkage_store(uintptr_t *place, uintptr_t address)
{
    size_t size = dwell_settings.page_size;
    uintptr_t page = (uintptr_t)place / size * size;
    long error = dwell_system_try_writing((uintptr_t)place);
    bool is_sealed = error == -EFAULT;
    if (is_sealed)
        error = dwell_syscall(SYS_mprotect, page, size, PROT_READ | PROT_WRITE);
    if (error)
        return false;
    *place = address;
    if (is_sealed)
        dwell_syscall(SYS_mprotect, page, size, PROT_READ);
    return true;
}

void dwell_linkage_visit(const struct dwell_image *image,
                         void (*visit)(const struct dwell_import *import, void *data), void *data)
{
    static const ElfW(Sxword)
        tables[][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}, {DT_REL, DT_RELSZ}};
    if (value_of(image, DT_FLAGS) & DF_TEXTREL)
        return;
    const ElfW(Sym) *symbols = table_of(image, DT_SYMTAB);
    const char *names = table_of(image, DT_STRTAB);
    bool has_addends = !value_of(image, DT_REL) && value_of(image, DT_PLTREL) != DT_REL;
    size_t step = has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
    for (size_t i = 0; i < dwell_count_of(tables); i++) {
        const char *table = table_of(image, tables[i][0]);
        size_t size = table ? value_of(image, tables[i][1]) : 0;
        for (size_t offset = 0; offset < size; offset += step) {
            const ElfW(Rela) *relocation = (const ElfW(Rela) *)(table + offset);
            size_t symbol = SYMBOL_OF(relocation->r_info);
            if (symbol && symbols[symbol].st_shndx == SHN_UNDEF &&
                !(has_addends && relocation->r_addend) &&
                dwell_arch_stores_address(TYPE_OF(relocation->r_info)))
                visit(&(struct dwell_import){image, names + symbols[symbol].st_name, symbol,
                                             (uintptr_t *)(image->bias + relocation->r_offset)},
                      data);
        }
    }
}
