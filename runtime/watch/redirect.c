/* SPDX-License-Identifier: MIT
 *
 * How calls reach the wrappers in an executable that holds the runtime. Linkers disagree about
 * versioned symbols there, so the wrappers' addresses are written into the offset tables of the
 * program and its libraries, before any constructor runs. */
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#include "system.h"
#include "text.h"
#include "wrapper.h"

#define DEFINE(name, _)                 \
    dwell_passed_on *dwell_real_##name; \
    dwell_passed_on dwell_wrap_##name;
DWELL_WATCHED(DEFINE)

#define ROW(name, _) {#name, "dwell_wrap_" #name, &dwell_real_##name, dwell_wrap_##name},
static const struct watched {
    const char *name;
    const char *wrapper_name;
    dwell_passed_on **real;
    dwell_passed_on *wrapper;
} functions[] = {DWELL_WATCHED(ROW)};

struct object {
    uintptr_t bias;
    const ElfW(Dyn) * dynamic;
    uintptr_t sealed_start, sealed_end; /* read-only once relocated */
};

static uintptr_t value_of(const struct object *object, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = object->dynamic;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* The dynamic linker has added the bias to some addresses, and not to others. */
static const void *table_of(const struct object *object, ElfW(Sxword) tag)
{
    uintptr_t address = value_of(object, tag);
    return (const void *)(address && address < object->bias ? address + object->bias : address);
}

/* The version that an undefined symbol asks for; null if none. */
static const char *version_of(const struct object *object, size_t symbol)
{
    const ElfW(Versym) *indices = table_of(object, DT_VERSYM);
    const char *need = table_of(object, DT_VERNEED);
    for (uintptr_t left = indices ? value_of(object, DT_VERNEEDNUM) : 0; left; left--) {
        const ElfW(Verneed) *file = (const ElfW(Verneed) *)need;
        const ElfW(Vernaux) *version = (const ElfW(Vernaux) *)(need + file->vn_aux);
        for (size_t i = 0; i < file->vn_cnt; i++) {
            if (version->vna_other == indices[symbol])
                return (const char *)table_of(object, DT_STRTAB) + version->vna_name;
            version = (const ElfW(Vernaux) *)((const char *)version + version->vna_next);
        }
        need += file->vn_next;
    }
    return NULL;
}

static const struct watched *find_watched(const char *name)
{
    for (const struct watched *function = functions;
         function < functions + dwell_count_of(functions); function++)
        if (*name == *function->name && dwell_text_equal(name, function->name))
            return function;
    return NULL;
}

/* Only for a reference to a version that the wrapper stands for, if nothing replaces the function.
 */
static const struct watched *wrapper_for(const struct object *object, size_t index,
                                         const char *name)
{
    const struct watched *function = find_watched(name);
    const char *version = function ? version_of(object, index) : NULL;
    if (!version || !dwell_text_starts_with(version, "GLIBC_"))
        return NULL;
    void *newest = dlsym(RTLD_DEFAULT, name), *wanted = dlvsym(RTLD_NEXT, name, version);
    /* The shared runtime, if a library has brought it, stands before glibc under that version. */
    if (!newest || (wanted != newest && wanted != dlsym(RTLD_NEXT, function->wrapper_name)))
        return NULL;
    *function->real = (dwell_passed_on *)newest;
    return function;
}

static void store(const struct object *object, uintptr_t address, dwell_passed_on *wrapper)
{
    uintptr_t page = address / DWELL_ARCH_PAGE_SIZE * DWELL_ARCH_PAGE_SIZE;
    bool is_sealed = page + DWELL_ARCH_PAGE_SIZE > object->sealed_start &&
                     page + DWELL_ARCH_PAGE_SIZE <= object->sealed_end;
    if (is_sealed &&
        dwell_syscall(SYS_mprotect, page, DWELL_ARCH_PAGE_SIZE, PROT_READ | PROT_WRITE) < 0)
        return;
    *(dwell_passed_on **)address = wrapper;
    if (is_sealed)
        dwell_syscall(SYS_mprotect, page, DWELL_ARCH_PAGE_SIZE, PROT_READ);
}

/* Pointers in data are changed too, so that they still equal those that code takes. */
static void redirect_table(const struct object *object, const ElfW(Rela) * relocations, size_t size)
{
    const ElfW(Sym) *symbols = table_of(object, DT_SYMTAB);
    const char *names = table_of(object, DT_STRTAB);
    for (size_t i = 0; relocations && i < size / sizeof *relocations; i++) {
        size_t index = ELF64_R_SYM(relocations[i].r_info);
        if (!index || symbols[index].st_shndx != SHN_UNDEF || relocations[i].r_addend ||
            !dwell_arch_stores_address(ELF64_R_TYPE(relocations[i].r_info)))
            continue;
        const struct watched *function = wrapper_for(object, index, names + symbols[index].st_name);
        if (function)
            store(object, object->bias + relocations[i].r_offset, function->wrapper);
    }
}

static int redirect_object(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size, (void)unused;
    struct object object = {.bias = info->dlpi_addr};
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++) {
        if (segment->p_type == PT_DYNAMIC)
            object.dynamic = (const ElfW(Dyn) *)(object.bias + segment->p_vaddr);
        if (segment->p_type == PT_GNU_RELRO) {
            object.sealed_start = object.bias + segment->p_vaddr;
            object.sealed_end = object.sealed_start + segment->p_memsz;
        }
    }
    if (object.dynamic && !(value_of(&object, DT_FLAGS) & DF_TEXTREL)) {
        redirect_table(&object, table_of(&object, DT_JMPREL), value_of(&object, DT_PLTRELSZ));
        redirect_table(&object, table_of(&object, DT_RELA), value_of(&object, DT_RELASZ));
    }
    return 0;
}

static void redirect_all(void)
{
    dl_iterate_phdr(redirect_object, NULL);
    dlerror();
}

__attribute__((section(".preinit_array"), used)) static void (*at_start)(void) = redirect_all;
