#include "import/symbols/inspect.h"

struct inspection inspect_program(Binary *binary)
{
    static const char *const hooks[] = {"__cyg_profile_func_enter", "__fentry__", "mcount",
                                        "_mcount"};
    if (!binary)
        return (struct inspection){0};
    struct inspection result = {
        .is_binary = true,
        .is_static = binary_is_static(binary),
        .has_runtime =
            binary_links(binary, "libdwell.so") || binary_defines(binary, "dwell_inline_enter"),
        .needs_address_sanitizer = binary_links(binary, "libasan.so"),
        .has_coverage =
            binary_defines(binary, "__gcov_init") || binary_defines(binary, "llvm_gcov_init"),
    };
    /* A static program without the runtime has glibc's hooks only if it calls them. */
    for (size_t i = 0; !result.has_runtime && i < G_N_ELEMENTS(hooks); i++)
        result.has_hooks |=
            result.is_static ? binary_defines(binary, hooks[i]) : binary_needs(binary, hooks[i]);
    return result;
}
