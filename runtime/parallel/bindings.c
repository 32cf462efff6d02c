/* SPDX-License-Identifier: MIT
 * The Fortran bindings of an MPI call its C functions by their second names, past any wrapper.
 * Sending those calls to the wrappers serves mpif.h and both modules, with handles converted. */
#include <dlfcn.h>

#include "compiler.h"
#include "dwell_exchange.h"
#include "linkage.h"
#include "text.h"

static const void *module_of(const void *code)
{
    Dl_info info;
    return code && dladdr(code, &info) ? info.dli_fbase : NULL;
}

static void redirect(const struct dwell_import *import, void *own_module)
{
    if (!dwell_text_starts_with(import->name, "PMPI_"))
        return;
    const void *wrapper = dlsym(RTLD_DEFAULT, import->name + 1);
    if (module_of(wrapper) == own_module)
        dwell_linkage_store(import->place, (uintptr_t)wrapper);
}

static bool holds_bindings(const char *path)
{
    static const char *const names[] = {"libmpi_mpifh", "libmpi_usempi", "libmpichfort",
                                        "libmpifort"};
    for (; *path; path++)
        for (size_t i = 0; i < dwell_count_of(names); i++)
            if (dwell_text_starts_with(path, names[i]))
                return true;
    return false;
}

static int redirect_module(struct dl_phdr_info *info, size_t size, void *own_module)
{
    (void)size;
    struct dwell_image image = dwell_image_of(info);
    if (holds_bindings(info->dlpi_name))
        dwell_linkage_visit(&image, redirect, own_module);
    return 0;
}

DWELL_EXPORT void dwell_exchange_watch_bindings(uintptr_t wrapper)
{
    const void *own_module = module_of((const void *)wrapper);
    if (own_module)
        dl_iterate_phdr(redirect_module, (void *)own_module);
    dlerror();
}
