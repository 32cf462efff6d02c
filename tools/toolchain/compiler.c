#include "toolchain/compiler.h"

#include <stdlib.h>
#include <string.h>

#include "dwell_inline.h"
#include "toolchain/expand/expand.h"
#include "toolchain/mpi.h"

enum family { FAMILY_UNKNOWN, FAMILY_GCC, FAMILY_CLANG };

static enum family family_by_name(const char *name)
{
    if (g_regex_match_simple("(^|-)clang(\\+\\+)?(-[0-9.]+)?$", name, G_REGEX_RAW, 0))
        return FAMILY_CLANG;
    if (g_regex_match_simple("(^|-)(gcc|g\\+\\+|gfortran)(-[0-9.]+)?$", name, G_REGEX_RAW, 0))
        return FAMILY_GCC;
    return FAMILY_UNKNOWN;
}

static enum family family_by_asking(const char *path)
{
    g_autofree char *answer = NULL;
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    if (!g_spawn_sync(NULL, (char *[]){(char *)path, "--version", NULL}, environment,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &answer, NULL,
                      NULL, NULL))
        return FAMILY_UNKNOWN;
    if (strstr(answer, "clang version"))
        return FAMILY_CLANG;
    return strstr(answer, "Free Software Foundation") && strstr(answer, "warranty; not even")
               ? FAMILY_GCC
               : FAMILY_UNKNOWN;
}

/* The name of the file itself, past any links; null if there is none. */
static char *real_name_of(const char *compiler)
{
    g_autofree char *path = g_find_program_in_path(compiler);
    char real_path[PATH_MAX];
    return path ? g_path_get_basename(realpath(path, real_path) ? real_path : path) : NULL;
}

/* From a name such as aarch64-linux-gnu-gcc or a target such as riscv64-linux-gnu; or null. One for
 * another system is its whole name. */
static char *processor_in(const char *name)
{
    if (name && strstr(name, "-linux"))
        return g_strndup(name, strcspn(name, "-"));
    return name && g_regex_match_simple("-(eabi|elf|none|w64)|^(avr|wasm)", name, G_REGEX_RAW, 0)
               ? g_strdup(name)
               : NULL;
}

static char *processor_of(const char *compiler, const struct invocation *invocation)
{
    g_autofree char *name = real_name_of(compiler), *by_name = processor_in(name),
                    *by_target = processor_in(invocation->target);
    const char *processor = by_target ? by_target : by_name ? by_name : DWELL_PROCESSOR;
    return g_strdup(invocation->is_32_bit && strcmp(processor, "x86_64") == 0 ? "32-bit x86"
                                                                              : processor);
}

bool compiler_is_foreign(const char *compiler, const struct invocation *invocation)
{
    g_autofree char *processor = processor_of(compiler, invocation);
    return strcmp(processor, DWELL_PROCESSOR) != 0;
}

static enum family family_of(const char *compiler, GError **error)
{
    g_autofree char *name = real_name_of(compiler);
    if (!name) {
        error_set(error,
                  "there is no compiler %s; name one first, as in 'dwell compile gcc -O2 prog.c'",
                  compiler);
        return FAMILY_UNKNOWN;
    }
    /* Asking costs a process, and Clang is slow to start. */
    enum family family = family_by_name(name);
    if (!family && !(family = family_by_asking(compiler)))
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

/* Clang's driver would add a start-up file for -pg, so its compiler is told directly. */
static void add_clang_hooks(GStrvBuilder *builder, const struct invocation *invocation,
                            const Installation *installation)
{
    g_autofree char *search = g_strconcat("-B", installation->helpers, "/clang-", NULL);
    ADD(builder, "-Xclang", "-pg", "-Xclang", "-mfentry", "-fno-integrated-as", "-fverbose-asm",
        "-fbinutils-version=2.36", search);
    if (invocation->may_be_library)
        ADD(builder, "-Wa," EXPAND_LIBRARY_OPTION);
}

/* -Xlinker keeps a path whole, and out of the reach of -x. */
static void add_linker_words(GStrvBuilder *builder, const char *const *words)
{
    for (; *words; words++)
        ADD(builder, "-Xlinker", *words);
}

#define ADD_FOR_LINKER(builder, ...) add_linker_words(builder, (const char *[]){__VA_ARGS__, NULL})

static void add_shared_runtime(GStrvBuilder *builder, const char *libraries)
{
    g_autofree char *runtime = g_build_filename(libraries, INSTALLATION_SHARED_RUNTIME, NULL);
    ADD_FOR_LINKER(builder, "--push-state", "--no-as-needed", runtime, "--pop-state", "-rpath",
                   libraries);
}

/* An executable gets the runtime itself, provided that it can export it to its libraries. */
static void add_runtime(GStrvBuilder *builder, const struct invocation *invocation,
                        const Installation *installation, const char *libraries)
{
    if (invocation->product == PRODUCT_SHARED_LIBRARY ||
        (invocation->hides_symbols && !invocation->is_static)) {
        add_shared_runtime(builder, libraries);
        return;
    }
    g_autofree char *archive = g_build_filename(libraries, "libdwell.a", NULL);
    g_autofree char *exports =
        g_strconcat("--dynamic-list=", installation->helpers, "/exports.list", NULL);
    ADD_FOR_LINKER(builder, "--push-state", "--whole-archive", archive, "--pop-state", exports,
                   "--eh-frame-hdr", "-lpthread", "-ldl");
}

/* The wrappers that a module needs are taken from the archive wherever it is met, and the library
 * that they call must come after them. */
static void add_wrapper_archive(GStrvBuilder *builder, const char *libraries)
{
    g_autofree char *archive = g_build_filename(libraries, "libdwell-wrappers.a", NULL);
    ADD_FOR_LINKER(builder, "--push-state", "--no-whole-archive", archive, "--pop-state");
}

static bool add_wrapped_arguments(GStrvBuilder *builder, const char *const *command,
                                  const struct invocation *invocation, const char *libraries,
                                  GError **error)
{
    g_autofree char *path = g_build_filename(libraries, "libdwell-wrappers.list", NULL);
    g_autofree char *list = NULL;
    if (!g_file_get_contents(path, &list, NULL, error))
        return false;
    g_auto(GStrv) options = g_strsplit(list, "\n", -1);
    add_linker_words(builder, (const char *const *)options);
    /* The library may be in a response file, right after the objects. */
    if (invocation->names_libgomp || invocation->names_libomp) {
        ADD_FOR_LINKER(builder, "-u",
                       invocation->names_libgomp ? "__wrap_GOMP_parallel"
                                                 : "__wrap___kmpc_fork_call");
        add_wrapper_archive(builder, libraries);
    }
    for (command++; *command; command++) {
        if (invocation_is_library(command[-1], *command))
            add_wrapper_archive(builder, libraries);
        ADD(builder, *command);
    }
    add_wrapper_archive(builder, libraries);
    return true;
}

static bool add_mpi(GStrvBuilder *builder, const char *mpi, const Installation *installation,
                    GError **error)
{
    if (strcmp(mpi, "none") == 0)
        return true;
    g_auto(GStrv) objects = mpi_build_wrappers(mpi, installation, error);
    if (objects)
        add_linker_words(builder, (const char *const *)objects);
    return objects;
}

static bool is_launcher(const char *word)
{
    g_autofree char *name = g_path_get_basename(word);
    return g_strv_contains((const char *[]){"ccache", "sccache", "distcc", "icecc", NULL}, name);
}

/* The folder of the runtime for the compiler's processor, absolute. */
static char *find_libraries(const struct compile_options *options, const char *processor,
                            const Installation *installation, GError **error)
{
    if (!options->runtime && strcmp(processor, DWELL_PROCESSOR) == 0)
        return g_strdup(installation->libraries);
    if (!options->runtime) {
        error_set(error,
                  "this dwell's runtime is for %s, and the program is for %s; build the runtime "
                  "for it with -Dtools=false, and give its folder to 'dwell compile --runtime'",
                  DWELL_PROCESSOR, processor);
        return NULL;
    }
    g_autofree char *archive = g_build_filename(options->runtime, "libdwell.a", NULL);
    if (g_file_test(archive, G_FILE_TEST_EXISTS))
        return g_canonicalize_filename(options->runtime, NULL);
    error_set(error, "there is no %s; give --runtime the lib folder of a runtime's installation",
              archive);
    return NULL;
}

static void add_hooks(GStrvBuilder *builder, enum family family, const char *processor,
                      const struct invocation *invocation, const Installation *installation)
{
    bool is_x86 = strcmp(processor, "x86_64") == 0;
    if (family == FAMILY_GCC && is_x86)
        add_gcc_hooks(builder, invocation, installation);
    else if (family == FAMILY_GCC)
        ADD(builder, "-finstrument-functions");
    else if (is_x86 && invocation->source && !invocation->skips_assembler &&
             !invocation->reserves_registers)
        add_clang_hooks(builder, invocation, installation);
    else
        ADD(builder, "-finstrument-functions-after-inlining");
}

GStrv compiler_instrument(const char *const *command, const struct compile_options *options,
                          const Installation *installation, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    while (command[1] && is_launcher(*command))
        g_strv_builder_add(builder, *command++);
    const char *compiler = *command;
    g_assert(compiler);
    enum family family = family_of(*command, error);
    if (!family)
        return NULL;
    struct invocation invocation = invocation_read(command + 1);
    if (invocation.product == PRODUCT_NOTHING) {
        add_words(builder, command);
        return g_strv_builder_end(builder);
    }
    g_autofree char *processor = processor_of(compiler, &invocation);
    bool links = invocation.product != PRODUCT_OBJECTS;
    g_autofree char *libraries =
        links ? find_libraries(options, processor, installation, error) : NULL;
    if (links && !libraries)
        return NULL;

    /* The user's own -g options come later, and so win. */
    g_autofree char *first_headers = g_strconcat("-I", installation->headers, "/dwell", NULL);
    ADD(builder, *command, "-g", "-grecord-gcc-switches", first_headers);
    /* A program's own wrappers in an archive must come before dwell's, and MPI itself after them.
     */
    g_autofree char *mpi = options->mpi || !links || mpi_is_compiler(compiler)
                               ? g_strdup(options->mpi)
                               : mpi_find_compiler(invocation.mpi_library);
    if (links && mpi && !add_mpi(builder, mpi, installation, error))
        return NULL;
    if (!links || !(invocation.uses_openmp || invocation.may_use_bsplib || strstr(compiler, "bsp")))
        add_words(builder, command + 1);
    else if (!add_wrapped_arguments(builder, command, &invocation, libraries, error))
        return NULL;
    if (links && !options->mpi && mpi_is_compiler(compiler) &&
        !add_mpi(builder, compiler, installation, error))
        return NULL;
    ADD(builder, "-idirafter", installation->headers);
    if (strcmp(processor, "riscv64") == 0)
        ADD(builder, "-fasynchronous-unwind-tables");
    if (family == FAMILY_CLANG)
        ADD(builder, "-Qunused-arguments");
    /* The link would give hooks to all that it compiles. */
    if (options->lacks_hooks && !links)
        ADD(builder, "-fno-lto");
    bool chooses = !options->all_calls && !invocation.names_hooks;
    if (options->all_calls && !options->lacks_hooks)
        ADD(builder, "-finstrument-functions");
    else if (chooses && !options->lacks_hooks)
        add_hooks(builder, family, processor, &invocation, installation);
    if (!links)
        return g_strv_builder_end(builder);
    add_runtime(builder, &invocation, installation, libraries);
    if (chooses)
        ADD_FOR_LINKER(builder, "--defsym=" DWELL_CHOSEN_HOOKS_MARK "=1");
    return g_strv_builder_end(builder);
}
