/* SPDX-License-Identifier: MIT */
#include "unloading.h"

#include "linkage.h"
#include "lock.h"
#include "modules.h"
#include "process.h"
#include "slots.h"
#include "text.h"

void __cxa_finalize(void *library);

static void on_finalize(void *library)
{
    __cxa_finalize(library);
    if (dwell_process.state != DWELL_RECORDING)
        return;
    uint64_t signals = dwell_lock();
    dwell_modules_close((uintptr_t)__builtin_return_address(0));
    dwell_slots_forget_all();
    dwell_unlock(signals);
}

/* The offset table has a place for the address, and may have another for calls. */
struct places {
    uintptr_t *found[2];
    size_t count;
};

static void gather(const struct dwell_import *import, void *data)
{
    struct places *places = data;
    if (dwell_text_equal(import->name, "__cxa_finalize") &&
        places->count < dwell_count_of(places->found))
        places->found[places->count++] = import->place;
}

const uint32_t *dwell_unloading_watch(const struct dwell_image *image)
{
    struct places places = {.count = 0};
    dwell_linkage_visit(image, gather, &places);
    /* An ifunc resolver runs while some are still to be relocated. */
    for (size_t i = 0; i < places.count; i++)
        if (*places.found[i] < image->bias && *places.found[i] != (uintptr_t)__cxa_finalize &&
            *places.found[i] != (uintptr_t)on_finalize)
            return NULL;
    for (size_t i = 0; i < places.count; i++)
        if (!dwell_linkage_store(places.found[i], (uintptr_t)on_finalize))
            return NULL;
    return places.count ? DWELL_LOW_WORD(places.found[0]) : NULL;
}
