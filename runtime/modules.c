/* SPDX-License-Identifier: MIT */
#include "modules.h"

#include <fcntl.h>

#include "lock.h"
#include "output.h"
#include "settings.h"
#include "system.h"
#include "text.h"
#include "twins.h"
#include "unloading.h"

enum { MAX_MODULES = 16384 };

struct module {
    const struct dwell_module *record;
    struct dwell_image image;
    const void *unwind_table;
    uint64_t inode;
    /* While this word keeps its value, the module is taken to be in place. */
    const uint32_t *mark;
    uint32_t mark_value;
    uint32_t first_mark_value; /* of the image's own mark */
    enum { UNWATCHED, WATCHED, CLOSING, GONE } state;
    bool has_hooks;
    bool is_successor; /* in the place of another */
};

struct dwell_unloaded dwell_unloaded;

static struct module modules[MAX_MODULES + 1];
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
    dwell_unloaded.size = 0;
}

DWELL_INLINE bool spans(const struct module *module, uintptr_t address)
{
    return module->record->start <= address && address < module->record->end;
}

DWELL_HOOK_CODE bool dwell_modules_contains(uint16_t id, uintptr_t address)
{
    return id && modules[id].state < CLOSING && spans(&modules[id], address);
}

const struct dwell_module *dwell_modules_get(uint16_t id)
{
    return modules[id].record;
}

const void *dwell_modules_unwind_table(uint16_t id)
{
    return modules[id].unwind_table;
}

static uint16_t find_known(uintptr_t address)
{
    uint32_t count = __atomic_load_n(&module_count, __ATOMIC_ACQUIRE);
    for (uint32_t id = 1; id <= count; id++) {
        const struct module *module = &modules[id];
        if (module->state != GONE && spans(module, address))
            return module->state == WATCHED || !module->mark ||
                           dwell_system_holds(module->mark, module->mark_value)
                       ? (uint16_t)id
                       : 0;
    }
    return 0;
}

static void note_unloaded(const struct dwell_module *record)
{
    uintptr_t start = (uintptr_t)record->start, end = (uintptr_t)record->end;
    if (dwell_unloaded.size) {
        uintptr_t old_start = dwell_unloaded.start, old_end = old_start + dwell_unloaded.size;
        start = old_start < start ? old_start : start;
        end = old_end > end ? old_end : end;
    }
    /* In this order, other threads never see the range shrink. */
    __atomic_store_n(&dwell_unloaded.size, end - start, __ATOMIC_RELEASE);
    __atomic_store_n(&dwell_unloaded.start, start, __ATOMIC_RELEASE);
    dwell_unloaded.count++;
    dwell_twins_forget();
}

static const struct dwell_module *record(const struct dwell_mapping *code,
                                         const struct dwell_image *image, uint32_t id)
{
    size_t path_size = dwell_text_length(code->path) + 1;
    struct dwell_module *module =
        dwell_output_chunk(DWELL_CHUNK_MODULE, NULL, sizeof *module + path_size);
    if (!module)
        return NULL;
    module->start = code->start;
    module->end = code->end;
    module->bias = image->bias;
    struct dwell_text path = dwell_text_in(module->path, path_size);
    dwell_text_add(&path, code->path);
    if (image->build_id_size <= sizeof module->build_id)
        module->build_id_size = (uint32_t)image->build_id_size;
    for (size_t i = 0; i < module->build_id_size; i++)
        module->build_id[i] = ((const uint8_t *)image->build_id)[i];
    /* Size and age identify a file that has no build ID. */
    if (code->inode && !module->build_id_size) {
        struct dwell_file_status status = dwell_system_status(AT_FDCWD, module->path);
        module->file_size = status.size;
        module->file_mtime_ns = status.mtime_ns;
    }
    dwell_barrier();
    module->id = id;
    return module;
}

static bool is_same_file(const struct module *known, const struct module *found,
                         const struct dwell_mapping *code)
{
    return known->inode == found->inode && known->first_mark_value == found->first_mark_value &&
           known->record->start == code->start && known->record->end == code->end &&
           dwell_text_equal(known->record->path, code->path);
}

/* Retires what was in its place. A file that comes back to the same place gets its old id. */
static uint16_t admit(struct module found, const struct dwell_mapping *code)
{
    uint32_t id = module_count + 1;
    for (uint32_t i = 1; i <= module_count; i++) {
        struct module *known = &modules[i];
        if (known->record->start >= code->end || known->record->end <= code->start)
            continue;
        known->state = GONE;
        if (known->has_hooks)
            note_unloaded(known->record);
        if (is_same_file(known, &found, code))
            id = i;
        found.is_successor |= known->has_hooks;
    }
    if (id <= module_count) {
        found.record = modules[id].record;
        found.is_successor = modules[id].is_successor;
        found.has_hooks = modules[id].has_hooks;
    } else if (id > MAX_MODULES || !(found.record = record(code, &found.image, id))) {
        return 0;
    }
    modules[id] = found;
    if (found.is_successor)
        note_unloaded(found.record);
    if (id > module_count)
        __atomic_store_n(&module_count, id, __ATOMIC_RELEASE);
    return (uint16_t)id;
}

static struct module examine(const struct dwell_mapping *code, const struct dwell_mapping *head)
{
    struct module module = {.inode = code->inode};
    if (code->inode && code->inode == head->inode)
        module.image = dwell_image_read(head);
    module.unwind_table = dwell_image_segment(&module.image, PT_GNU_EH_FRAME);
    if (module.unwind_table && !dwell_system_is_readable((uintptr_t)module.unwind_table))
        module.unwind_table = NULL;
    if ((module.mark = module.image.mark))
        module.first_mark_value = module.mark_value = *module.mark;
    /* The program itself is never unloaded. */
    if ((uintptr_t)module.image.segments == dwell_settings.program_headers)
        module.state = WATCHED;
    return module;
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
        search->id = admit(examine(mapping, &search->head), mapping);
    return false;
}

uint16_t dwell_modules_identify(uintptr_t address)
{
    uint16_t known = find_known(address);
    if (known)
        return known;
    uint64_t signals = dwell_lock();
    struct search search = {.address = address, .id = find_known(address)};
    if (!search.id)
        dwell_mappings_scan(visit, &search);
    dwell_unlock(signals);
    return search.id;
}

uint16_t dwell_modules_identify_hooked(uintptr_t address)
{
    uint16_t id = dwell_modules_identify(address);
    struct module *module = &modules[id];
    module->has_hooks = true;
    if (!id || module->state != UNWATCHED)
        return id;
    uint64_t signals = dwell_lock();
    const uint32_t *mark = dwell_unloading_watch(&module->image);
    if (mark) {
        module->state = WATCHED;
        module->mark = mark;
        module->mark_value = *mark;
    }
    dwell_unlock(signals);
    return id;
}

void dwell_modules_close(uintptr_t address)
{
    uint16_t id = dwell_modules_identify_hooked(address);
    if (id) {
        modules[id].state = CLOSING;
        note_unloaded(modules[id].record);
    }
}

uint64_t dwell_modules_tag(uintptr_t address, bool *is_lasting)
{
    uint16_t id = dwell_modules_identify_hooked(address);
    *is_lasting = modules[id].state != CLOSING;
    return address | (modules[id].is_successor ? (uint64_t)id << DWELL_FUNCTION_ADDRESS_BITS : 0);
}
