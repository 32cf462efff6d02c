#include "import/symbols/inspect.h"

#include <string.h>

enum hook_kind { EXPANDED = 1, AFTER_INLINING = 2, INSTRUMENTED = 4, PROFILED = 8 };

static unsigned kinds_in_flags(const char *producer)
{
    if (strstr(producer, " -minstrument-return=call") || strstr(producer, "/clang- "))
        return EXPANDED;
    if (strstr(producer, " -finstrument-functions-after-inlining"))
        return AFTER_INLINING;
    return (strstr(producer, " -finstrument-functions") ? INSTRUMENTED : 0) |
           (g_regex_match_simple(" -pg?( |$)", producer, G_REGEX_RAW, 0) ? PROFILED : 0);
}

/* A static program without the runtime has glibc's hooks only if it calls them. */
static unsigned kinds_in_symbols(Binary *binary)
{
    bool (*calls)(Binary *, const char *) =
        binary_is_static(binary) && !binary_defines(binary, "dwell_inline_enter") ? binary_defines
                                                                                  : binary_needs;
    return (calls(binary, "dwell_inline_enter") ? EXPANDED : 0) |
           (calls(binary, "__cyg_profile_func_enter") ? INSTRUMENTED : 0) |
           (calls(binary, "mcount") || calls(binary, "_mcount") || calls(binary, "__fentry__")
                ? PROFILED
                : 0);
}

struct inspection inspect_program(Binary *binary)
{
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
    result.has_hooks =
        !result.has_runtime && (kinds_in_symbols(binary) & (INSTRUMENTED | PROFILED));
    return result;
}

const char *inspect_hooks(Binary *binary)
{
    unsigned kinds = 0;
    g_autoptr(GArray) units = sources_units(binary_sources(binary));
    for (guint i = 0; i < units->len; i++)
        if (g_array_index(units, struct unit_name, i).producer)
            kinds |= kinds_in_flags(g_array_index(units, struct unit_name, i).producer);
    switch (kinds ? kinds : kinds_in_symbols(binary)) {
    case 0:
        return NULL;
    case EXPANDED:
        return "those of dwell compile, expanded in line";
    case AFTER_INLINING:
        return "-finstrument-functions-after-inlining";
    case INSTRUMENTED:
        return "-finstrument-functions";
    case PROFILED:
        return "-pg, which sees no returns; 'dwell compile' is cheaper and truer";
    case INSTRUMENTED | PROFILED:
        return "-finstrument-functions -pg; 'dwell compile' is cheaper";
    default:
        return "of several kinds";
    }
}
