/* SPDX-License-Identifier: MIT
 *
 * How calls reach the wrappers in an executable that holds the runtime. Linkers disagree about
 * versioned symbols there, so the wrappers' addresses are written into the offset tables of the
 * program and its libraries, before any constructor runs. */
#include <dlfcn.h>

#include "linkage.h"
#include "settings.h"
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

static const struct watched *find_watched(const char *name)
{
    for (const struct watched *function = functions;
         function < functions + dwell_count_of(functions); function++)
        if (*name == *function->name && dwell_text_equal(name, function->name))
            return function;
    return NULL;
}

/* Only a reference to a version that the wrapper stands for, if nothing replaces the function.
 * Pointers in data are changed too, so that they still equal those that code takes. */
static void redirect(const struct dwell_import *import, void *unused)
{
    (void)unused;
    const struct watched *function = find_watched(import->name);
    const char *version = function ? dwell_linkage_version(import) : NULL;
    if (!version || !dwell_text_starts_with(version, "GLIBC_"))
        return;
    void *newest = dlsym(RTLD_DEFAULT, import->name);
    void *wanted = dlvsym(RTLD_NEXT, import->name, version);
    /* The shared runtime, if a library has brought it, stands before glibc under that version. */
    if (!newest || (wanted != newest && wanted != dlsym(RTLD_NEXT, function->wrapper_name)))
        return;
    *function->real = (dwell_passed_on *)newest;
    dwell_linkage_store(import->place, (uintptr_t)function->wrapper);
}

static int redirect_module(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size;
    struct dwell_image image = dwell_image_of(info);
    dwell_linkage_visit(&image, redirect, unused);
    return 0;
}

static void redirect_all(void)
{
    dwell_settings_load_machine();
    dl_iterate_phdr(redirect_module, NULL);
    dlerror();
}

__attribute__((section(".preinit_array"), used)) static void (*at_start)(void) = redirect_all;
