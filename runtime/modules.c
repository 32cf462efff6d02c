/* SPDX-License-Identifier: MIT */
#include "modules.h"

#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>

#include "lock.h"
#include "mappings.h"
#include "output.h"
#include "system.h"
#include "text.h"

enum { MAX_MODULES = 16384 };

static const struct dwell_module *modules[MAX_MODULES + 1];
static uint32_t module_count;

struct search {
    uintptr_t address;
    struct dwell_mapping head; /* the latest mapping of the start of a file */
    bool past_code;            /* an executable mapping has followed it */
    uint16_t id;
};

void dwell_modules_reset(void)
{
    module_count = 0;
}

DWELL_HOOK_CODE bool dwell_modules_contains(uint16_t id, uintptr_t address)
{
    return id && modules[id]->start <= address && address < modules[id]->end;
}

const struct dwell_module *dwell_modules_get(uint16_t id)
{
    return modules[id];
}

static uint16_t find_known(uintptr_t address)
{
    uint32_t count = __atomic_load_n(&module_count, __ATOMIC_ACQUIRE);
    for (uint32_t id = 1; id <= count; id++)
        if (dwell_modules_contains((uint16_t)id, address))
            return (uint16_t)id;
    return 0;
}

static size_t padded(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static void read_build_id(struct dwell_module *module, const char *notes,
                          const ElfW(Phdr) * segment)
{
    size_t alignment = segment->p_align == 8 ? 8 : 4;
    for (size_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= segment->p_filesz;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + offset);
        size_t value = padded(offset + sizeof *note + note->n_namesz, alignment);
        offset = padded(value + note->n_descsz, alignment);
        if (offset <= segment->p_filesz && note->n_type == NT_GNU_BUILD_ID &&
            note->n_namesz == sizeof ELF_NOTE_GNU && note->n_descsz <= sizeof module->build_id &&
            dwell_text_equal((const char *)(note + 1), ELF_NOTE_GNU)) {
            module->build_id_size = note->n_descsz;
            for (size_t i = 0; i < note->n_descsz; i++)
                module->build_id[i] = (uint8_t)notes[value + i];
        }
    }
}

/* Reads the ELF headers that `head` maps, and nothing beyond that mapping. */
static void read_image(struct dwell_module *module, const struct dwell_mapping *head)
{
    const char *image = (const char *)head->start;
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)image;
    size_t size = head->end - head->start;
    if (!dwell_system_is_readable(head->start) || !dwell_text_starts_with(image, ELFMAG) ||
        header->e_phoff > size || header->e_phnum * sizeof(ElfW(Phdr)) > size - header->e_phoff)
        return;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(image + header->e_phoff);
    for (const ElfW(Phdr) *segment = segments + header->e_phnum; segment-- > segments;) {
        if (segment->p_type == PT_LOAD)
            module->bias = head->start - (segment->p_vaddr - segment->p_offset);
        if (segment->p_type == PT_NOTE && segment->p_offset <= size &&
            segment->p_filesz <= size - segment->p_offset)
            read_build_id(module, image + segment->p_offset, segment);
    }
}

/* Size and age identify a file that has no build ID. */
static void read_status(struct dwell_module *module)
{
    static struct stat status;
    if (dwell_syscall(SYS_newfstatat, AT_FDCWD, module->path, &status, 0) < 0)
        return;
    module->file_size = (uint64_t)status.st_size;
    module->file_mtime_ns =
        (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
}

static uint16_t record(const struct dwell_mapping *code, const struct dwell_mapping *head)
{
    size_t path_size = dwell_text_length(code->path) + 1;
    struct dwell_module *module =
        dwell_output_chunk(DWELL_CHUNK_MODULE, NULL, sizeof *module + path_size);
    if (!module)
        return 0;
    module->start = code->start;
    module->end = code->end;
    struct dwell_text path = dwell_text_in(module->path, path_size);
    dwell_text_add(&path, code->path);
    if (code->inode && code->inode == head->inode)
        read_image(module, head);
    if (code->inode && !module->build_id_size)
        read_status(module);
    dwell_barrier();
    module->id = module_count + 1;
    modules[module->id] = module;
    __atomic_store_n(&module_count, module->id, __ATOMIC_RELEASE);
    return (uint16_t)module->id;
}

static bool visit(const struct dwell_mapping *mapping, void *data)
{
    struct search *search = data;
    /* Some linkers map the first page of a small file several times in a row. */
    bool same_image = mapping->inode == search->head.inode && !search->past_code;
    if (mapping->offset == 0 && mapping->inode && !same_image) {
        search->head = *mapping;
        search->past_code = false;
    }
    if (search->address >= mapping->end) {
        search->past_code |= mapping->executable;
        return true;
    }
    if (search->address >= mapping->start)
        search->id = record(mapping, &search->head);
    return false;
}

uint16_t dwell_modules_identify(uintptr_t address)
{
    uint16_t known = find_known(address);
    if (known)
        return known;
    uint64_t signals = dwell_lock();
    struct search search = {.address = address, .id = find_known(address)};
    if (!search.id && module_count < MAX_MODULES)
        dwell_mappings_scan(visit, &search);
    dwell_unlock(signals);
    return search.id;
}
