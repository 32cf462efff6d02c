/* SPDX-License-Identifier: MIT */
#include "chosen.h"

#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lock.h"
#include "memory.h"
#include "modules.h"
#include "patterns.h"
#include "settings.h"
#include "system.h"
#include "text.h"

struct searched_module {
    uint16_t id;
    uint8_t *marks; /* a bit for each byte of its code; null until one is set */
    struct searched_module *next;
};

static struct searched_module *searched;

void dwell_chosen_reset(void)
{
    searched = NULL;
}

static bool fits(uint64_t offset, uint64_t length, size_t size)
{
    return offset <= size && length <= size - offset;
}

static void mark(struct searched_module *module, const ElfW(Sym) * symbol)
{
    const struct dwell_module *record = dwell_modules_get(module->id);
    size_t size = record->end - record->start,
           first = record->bias + symbol->st_value - record->start;
    if (!fits(first, symbol->st_size, size) ||
        (!module->marks && !(module->marks = dwell_memory_take(size / CHAR_BIT + 1))))
        return;
    for (size_t at = first; at < first + symbol->st_size; at++)
        module->marks[at / CHAR_BIT] |= 1U << at % CHAR_BIT;
}

static void search_table(struct searched_module *module, const char *image,
                         const ElfW(Shdr) * table, const ElfW(Shdr) * names)
{
    const ElfW(Sym) *symbols = (const ElfW(Sym) *)(image + table->sh_offset);
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
        if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC && symbols[i].st_name < names->sh_size &&
            dwell_patterns_match(dwell_settings.trace,
                                 image + names->sh_offset + symbols[i].st_name))
            mark(module, &symbols[i]);
}

static void search_image(struct searched_module *module, const char *image, size_t size)
{
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)image;
    if (size < sizeof *header || !dwell_text_starts_with(image, ELFMAG) ||
        !fits(header->e_shoff, header->e_shnum * sizeof(ElfW(Shdr)), size))
        return;
    const ElfW(Shdr) *sections = (const ElfW(Shdr) *)(image + header->e_shoff);
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        if ((table->sh_type != SHT_SYMTAB && table->sh_type != SHT_DYNSYM) ||
            table->sh_link >= header->e_shnum)
            continue;
        const ElfW(Shdr) *names = &sections[table->sh_link];
        if (fits(table->sh_offset, table->sh_size, size) && names->sh_size &&
            fits(names->sh_offset, names->sh_size, size) &&
            !image[names->sh_offset + names->sh_size - 1])
            search_table(module, image, table, names);
    }
}

static struct searched_module *search(uint16_t id)
{
    struct searched_module *module = dwell_memory_take(sizeof *module);
    if (!module)
        return NULL;
    *module = (struct searched_module){.id = id, .next = searched};
    long file = dwell_system_open(AT_FDCWD, dwell_modules_get(id)->path, O_RDONLY | O_NONBLOCK);
    long size = file < 0 ? 0 : dwell_syscall(SYS_lseek, file, 0, SEEK_END);
    const char *image =
        size > 0 ? dwell_system_map((size_t)size, MAP_PRIVATE | MAP_NORESERVE, file, 0) : NULL;
    dwell_system_close(file);
    if (image) {
        search_image(module, image, (size_t)size);
        dwell_syscall(SYS_munmap, image, size);
    }
    __atomic_store_n(&searched, module, __ATOMIC_RELEASE);
    return module;
}

static const struct searched_module *find(uint16_t id)
{
    const struct searched_module *module = __atomic_load_n(&searched, __ATOMIC_ACQUIRE);
    while (module && module->id != id)
        module = module->next;
    return module;
}

bool dwell_chosen_contains(uint16_t id, uintptr_t address)
{
    const struct searched_module *module = find(id);
    if (!module && id) {
        uint64_t signals = dwell_lock();
        if (!(module = find(id)))
            module = search(id);
        dwell_unlock(signals);
    }
    if (!module || !module->marks)
        return false;
    const struct dwell_module *record = dwell_modules_get(id);
    size_t at = address - record->start;
    return at < record->end - record->start && (module->marks[at / CHAR_BIT] >> at % CHAR_BIT & 1);
}
