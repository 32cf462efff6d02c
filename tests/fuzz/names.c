/* A symbol, on its way to a label. */
#include "import/symbols/names.h"

#include "analysis/labels.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *symbol = g_strndup((const char *)data, size);
    g_autofree char *base = names_base(symbol);
    g_autofree char *name = names_readable(base, names_is_part(symbol) ? "fortran" : NULL);
    g_autoptr(Profile) profile = profile_new();
    for (int i = 0; i < 2; i++)
        profile_add_function(
            profile, (struct function){.name = profile_keep(profile, name), .module = NONE});
    g_autoptr(GPtrArray) labels = labels_for(profile, false);
    g_assert_cmpstr(labels->pdata[0], !=, labels->pdata[1]);
    g_free(labels_bare(profile_function(profile, 0)->name));
    return 0;
}
