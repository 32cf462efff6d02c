#include "toolchain/compiler.h"

#include <stdlib.h>
#include <string.h>

#include "dwell_inline.h"
#include "toolchain/invocation.h"

enum family { FAMILY_UNKNOWN, FAMILY_GCC, FAMILY_CLANG };

static enum family family_by_name(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    if (g_regex_match_simple("(^|-)clang(\\+\\+)?(-[0-9.]+)?$", name, G_REGEX_RAW, 0))
        return FAMILY_CLANG;
    if (g_regex_match_simple("(^|-)(gcc|g\\+\\+|gfortran)(-[0-9.]+)?$", name, G_REGEX_RAW, 0))
        return FAMILY_GCC;
    return FAMILY_UNKNOWN;
}

static enum family family_by_asking(const char *path)
{
    g_autofree char *answer = NULL;
    if (!g_spawn_sync(NULL, (char *[]){(char *)path, "--version", NULL}, NULL,
                      G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &answer, NULL, NULL, NULL))
        return FAMILY_UNKNOWN;
    if (strstr(answer, "clang version"))
        return FAMILY_CLANG;
    return strstr(answer, "Free Software Foundation") && strstr(answer, "warranty; not even")
               ? FAMILY_GCC
               : FAMILY_UNKNOWN;
}

static enum family family_of(const char *compiler, GError **error)
{
    g_autofree char *path = g_find_program_in_path(compiler);
    if (!path) {
        error_set(error,
                  "there is no compiler %s; name one first, as in 'dwell compile gcc -O2 prog.c'",
                  compiler);
        return FAMILY_UNKNOWN;
    }
    /* Asking costs a process, and Clang is slow to start. */
    char *real_path = realpath(path, NULL);
    enum family family = family_by_name(real_path ? real_path : path);
    free(real_path);
    if (!family && !(family = family_by_asking(path)))
        error_set(error,
                  "%s is neither GCC nor Clang; build with its -finstrument-functions, and link "
                  "with $(pkg-config --libs dwell)",
                  compiler);
    return family;
}

static void add_words(GStrvBuilder *builder, const char *const *words)
{
    for (; *words; words++)
        g_strv_builder_add(builder, *words);
}

#define ADD(builder, ...) add_words(builder, (const char *[]){__VA_ARGS__, NULL})

static void add_gcc_hooks(GStrvBuilder *builder, const struct invocation *invocation,
                          const Installation *installation)
{
    /* -fprofile is -pg without its start-up file, and without its objection to
     * -fomit-frame-pointer. */
    ADD(builder, "-fprofile", "-mfentry", "-minstrument-return=call");
    if (invocation->reserves_registers)
        return;
    g_autofree char *search = g_strconcat("-B", installation->helpers, "/", NULL);
    g_autofree char *specs = g_strconcat("-specs=", installation->helpers, "/dwell.specs", NULL);
    ADD(builder, "-fno-ipa-ra", search, specs);
}

/* -Xlinker keeps a path whole, and out of the reach of -x. */
static void add_linker_words(GStrvBuilder *builder, const char *const *words)
{
    for (; *words; words++)
        ADD(builder, "-Xlinker", *words);
}

#define ADD_FOR_LINKER(builder, ...) add_linker_words(builder, (const char *[]){__VA_ARGS__, NULL})

static void add_shared_runtime(GStrvBuilder *builder, const Installation *installation)
{
    g_autofree char *runtime =
        g_build_filename(installation->libraries, INSTALLATION_SHARED_RUNTIME, NULL);
    ADD_FOR_LINKER(builder, "--push-state", "--no-as-needed", runtime, "--pop-state", "-rpath",
                   installation->libraries);
}

/* An executable gets the runtime itself, provided that it can export it to its libraries. */
static void add_runtime(GStrvBuilder *builder, const struct invocation *invocation,
                        const Installation *installation)
{
    if (invocation->product == PRODUCT_SHARED_LIBRARY ||
        (invocation->hides_symbols && !invocation->is_static)) {
        add_shared_runtime(builder, installation);
        return;
    }
    g_autofree char *archive = g_build_filename(installation->libraries, "libdwell.a", NULL);
    g_autofree char *exports =
        g_strconcat("--dynamic-list=", installation->helpers, "/exports.list", NULL);
    ADD_FOR_LINKER(builder, "--push-state", "--whole-archive", archive, "--pop-state", exports,
                   "-lpthread", "-ldl");
}

static bool is_launcher(const char *word)
{
    g_autofree char *name = g_path_get_basename(word);
    return g_strv_contains((const char *[]){"ccache", "sccache", "distcc", "icecc", NULL}, name);
}

GStrv compiler_instrument(const char *const *command, bool all_calls,
                          const Installation *installation, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    while (command[1] && is_launcher(*command))
        g_strv_builder_add(builder, *command++);
    enum family family = family_of(*command, error);
    if (!family)
        return NULL;
    struct invocation invocation = invocation_read(command + 1);
    if (invocation.is_32_bit) {
        error_set(error, "the runtime is for 64-bit programs; leave out -m32 or -mx32");
        return NULL;
    }
    if (invocation.product == PRODUCT_NOTHING) {
        add_words(builder, command);
        return g_strv_builder_end(builder);
    }
    /* The user's own -g options come later, and so win. */
    ADD(builder, *command, "-g");
    add_words(builder, command + 1);
    ADD(builder, "-idirafter", installation->headers);
    if (family == FAMILY_CLANG)
        ADD(builder, "-Qunused-arguments");
    bool chooses = !all_calls && !invocation.names_hooks;
    if (all_calls)
        ADD(builder, "-finstrument-functions");
    else if (chooses && family == FAMILY_CLANG)
        ADD(builder, "-finstrument-functions-after-inlining");
    else if (chooses)
        add_gcc_hooks(builder, &invocation, installation);
    if (invocation.product != PRODUCT_OBJECTS)
        add_runtime(builder, &invocation, installation);
    if (invocation.product != PRODUCT_OBJECTS && chooses)
        ADD_FOR_LINKER(builder, "--defsym=" DWELL_CHOSEN_HOOKS_MARK "=1");
    return g_strv_builder_end(builder);
}
