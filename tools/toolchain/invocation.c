#include "toolchain/invocation.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { DEEPEST_RESPONSE_FILE = 16 };

static const char *const takes_value[] = {"-o",
                                          "-x",
                                          "-I",
                                          "-D",
                                          "-U",
                                          "-L",
                                          "-J",
                                          "-B",
                                          "-T",
                                          "-u",
                                          "-z",
                                          "-e",
                                          "-MF",
                                          "-MT",
                                          "-MQ",
                                          "-include",
                                          "-imacros",
                                          "-isystem",
                                          "-iquote",
                                          "-idirafter",
                                          "-isysroot",
                                          "-iprefix",
                                          "-Xlinker",
                                          "-Xassembler",
                                          "-Xpreprocessor",
                                          "-Xclang",
                                          "-mllvm",
                                          "-target",
                                          "--param",
                                          "--sysroot",
                                          "-dumpbase",
                                          "-dumpdir",
                                          "-dumpbase-ext",
                                          "-include-pch",
                                          NULL};
static const char *const stops_before_link[] = {
    "-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r", "--precompile", NULL};
static const char *const header_suffixes[] = {".h", ".hh", ".hpp", ".hxx", ".H", NULL};
static const char *const register_options[] = {
    "-mgeneral-regs-only", "-ffixed-r10",    "-ffixed-r11", "-ffixed-rax",
    "-fsplit-stack",       "-mcmodel=large", NULL};

static const char *const skipping_prefixes[] = {
    /* These make no assembly, or name another assembler. */
    "-S", "-B", "-xassembler", "-emit-llvm", "-fembed-bitcode", "-flto", "-fintegrated-as",
    "-integrated-as", "-o-",
    /* These write what only Clang's own takes, or name files after the object. */
    "-masm=intel", "-faddrsig", "-fbasic-block-sections", "-fpseudo-probe", "-fsymbol-partition",
    "-ftime-trace", "-fxray", "-gembed-source",
    /* These hide calling conventions. */
    "-g0", "-g1", "-ggdb0", "-ggdb1", "-gmlt", "-gline-", NULL};

static const char *const source_suffixes[] = {".c",   ".cc",  ".cp",  ".cpp", ".cxx", ".c++",
                                              ".i",   ".ii",  ".f",   ".for", ".ftn", ".fpp",
                                              ".f90", ".f95", ".f03", ".f08", NULL};
static const char *const mpi_names[] = {"mpi", "mpich", NULL};
static char *const check_paths[] = {"CMakeFiles/CMakeScratch/*",
                                    "CMakeFiles/CMakeTmp/*",
                                    "CMakeFiles/*/CompilerId*/*",
                                    "meson-private/*",
                                    "conftest.*",
                                    "conftest?.*",
                                    "conftest/*",
                                    "conftstm.*",
                                    "cg?\?\?\?\?\?/dummy.c",
                                    NULL};

struct reading {
    struct invocation invocation;
    const char *here;
    bool has_input, has_linkable_input, stops, is_shared;
    bool takes_headers;   /* after -x c-header */
    GPtrArray *folders;   /* of -L */
    const char *mpi_file; /* a path, or a name to look for in those */
    char *awaiting;       /* an option whose value comes next */
};

bool invocation_is_library(const char *previous, const char *word)
{
    return !g_strv_contains(takes_value, previous) &&
           (g_str_has_prefix(word, "-l") ||
            (*word != '-' && g_regex_match_simple("\\.(a|so[.0-9]*)$", word, G_REGEX_RAW, 0)));
}

static void read_file_name(struct reading *reading, const char *word, const char *name)
{
    g_autofree char *suffix = g_ascii_strdown(strrchr(name, '.') ? strrchr(name, '.') : "", -1);
    g_autofree char *path = g_canonicalize_filename(word, reading->here);
    if (!reading->invocation.source && g_strv_contains(source_suffixes, suffix))
        reading->invocation.source = g_intern_string(word);
    reading->invocation.skips_assembler |= strcmp(suffix, ".s") == 0 || strcmp(suffix, ".asm") == 0;
    reading->invocation.is_configure_check |= text_matches_path(check_paths, path);
    for (const char *const *mpi = mpi_names; *mpi && strstr(name, "mpi"); mpi++) {
        g_autofree char *file = g_strconcat("lib", *mpi, ".so", NULL),
                        *archive = g_strconcat("lib", *mpi, ".a", NULL);
        if (g_str_has_prefix(word, "-l") && strcmp(word + 2, *mpi) == 0)
            reading->mpi_file = g_intern_string(file);
        else if (g_str_has_prefix(name, file) || strcmp(name, archive) == 0)
            reading->mpi_file = g_intern_string(path);
    }
}

static const char *find_mpi_library(const struct reading *reading)
{
    const char *usual = "/usr/local/lib:/usr/lib/" DWELL_PROCESSOR "-linux-gnu:/usr/lib64:/usr/lib";
    const char *lists[] = {g_getenv("LIBRARY_PATH"), usual};
    for (size_t i = 0; reading->mpi_file && i < G_N_ELEMENTS(lists); i++) {
        g_auto(GStrv) folders = g_strsplit(lists[i] ? lists[i] : "", ":", -1);
        for (char **folder = folders; *folder; folder++)
            g_ptr_array_add(reading->folders, g_strdup(*folder));
    }
    for (guint i = 0; reading->mpi_file && i < reading->folders->len; i++) {
        g_autofree char *folder =
            g_canonicalize_filename(reading->folders->pdata[i], reading->here);
        g_autofree char *path = g_canonicalize_filename(reading->mpi_file, folder);
        char real[PATH_MAX];
        if (realpath(path, real))
            return g_intern_string(real);
    }
    return NULL;
}

static void read_input(struct reading *reading, const char *word)
{
    const char *slash = strrchr(word, '/'), *name = slash ? slash + 1 : word;
    read_file_name(reading, word, name);
    reading->invocation.may_use_bsplib |= strcasestr(name, "bsp") != NULL;
    if (strstr(name, "omp") &&
        g_regex_match_simple("^((-l)?(g?omp|iomp5)$|lib(g?omp|iomp5)\\.(so|a))", name, G_REGEX_RAW,
                             0)) {
        reading->invocation.uses_openmp = true;
        *(strstr(name, "gomp") ? &reading->invocation.names_libgomp
                               : &reading->invocation.names_libomp) = true;
    }
    const char *suffix = strrchr(word, '.');
    reading->has_input = true;
    reading->has_linkable_input |=
        !reading->takes_headers && !(suffix && g_strv_contains(header_suffixes, suffix));
}

static void read_word(struct reading *reading, const char *word)
{
    g_autofree char *option = g_steal_pointer(&reading->awaiting);
    if (g_strcmp0(option, "-x") == 0 || (!option && g_str_has_prefix(word, "-x") && word[2]))
        reading->takes_headers = g_str_has_suffix(word, "-header");
    reading->invocation.skips_assembler |=
        (g_strcmp0(option, "-x") == 0 && g_str_has_prefix(word, "assembler")) ||
        (g_strcmp0(option, "-o") == 0 && strcmp(word, "-") == 0);
    reading->invocation.names_runtime |=
        strstr(word, "/libdwell.a") || g_str_has_suffix(word, "/libdwell.so.0");
    reading->invocation.hides_symbols |=
        strstr(word, "-version-script") || strstr(word, "-exclude-libs");
    if (g_strcmp0(option, "-target") == 0)
        reading->invocation.target = g_intern_string(word);
    if (g_strcmp0(option, "-L") == 0 || (!option && g_str_has_prefix(word, "-L") && word[2]))
        g_ptr_array_add(reading->folders, g_strdup(option ? word : word + 2));
    if (option)
        return;
    reading->invocation.only_preprocesses |=
        g_strv_contains((const char *[]){"-E", "-M", "-MM", "-fsyntax-only", NULL}, word);
    if (g_str_has_prefix(word, "--target="))
        reading->invocation.target = g_intern_string(strchr(word, '=') + 1);
    if (g_strv_contains(takes_value, word))
        reading->awaiting = g_strdup(word);
    else if (*word != '-' || !word[1] || g_str_has_prefix(word, "-l"))
        read_input(reading, word);
    reading->stops |= g_strv_contains(stops_before_link, word);
    /* The driver takes these with one dash or with two. */
    const char *name = word + g_str_has_prefix(word, "--");
    reading->is_shared |= strcmp(name, "-shared") == 0;
    reading->invocation.is_static |=
        strcmp(name, "-static") == 0 || strcmp(name, "-static-pie") == 0;
    reading->invocation.names_hooks |= strcmp(word, "-finstrument-functions") == 0 ||
                                       strcmp(word, "-finstrument-functions-after-inlining") == 0;
    reading->invocation.uses_openmp |=
        strcmp(word, "-fopenmp") == 0 || g_str_has_prefix(word, "-fopenmp=");
    for (const char *const *prefix = skipping_prefixes; *prefix; prefix++)
        reading->invocation.skips_assembler |= g_str_has_prefix(word, *prefix);
    reading->invocation.may_be_library |=
        g_ascii_strcasecmp(word, "-fpic") == 0 || reading->is_shared;
    reading->invocation.reserves_registers |= g_strv_contains(register_options, word);
    if (g_strv_contains((const char *[]){"-m32", "-mx32", "-m64", NULL}, word))
        reading->invocation.is_32_bit = strcmp(word, "-m64") != 0;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_RESPONSE_FILE
static void read_words(struct reading *reading, const char *const *words, int depth)
{
    for (; *words; words++) {
        g_autofree char *text = NULL;
        g_auto(GStrv) inner = NULL;
        if (**words == '@' && depth < DEEPEST_RESPONSE_FILE &&
            g_file_test(*words + 1, G_FILE_TEST_IS_REGULAR) &&
            g_file_get_contents(*words + 1, &text, NULL, NULL)) {
            if (g_shell_parse_argv(g_strdelimit(text, "\r", ' '), NULL, &inner, NULL))
                read_words(reading, (const char *const *)inner, depth + 1);
        } else {
            read_word(reading, *words);
        }
    }
}

struct invocation invocation_read(const char *const *arguments)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *here = g_get_current_dir();
    struct reading reading = {.here = here, .folders = folders};
    read_words(&reading, arguments, 0);
    g_free(reading.awaiting);
    g_autofree char *folder = g_strconcat(here, "/", NULL);
    reading.invocation.is_configure_check |= text_matches_path(check_paths, folder);
    reading.invocation.mpi_library = find_mpi_library(&reading);
    if (!reading.has_input)
        reading.invocation.product = PRODUCT_NOTHING;
    else if (reading.stops || !reading.has_linkable_input)
        reading.invocation.product = PRODUCT_OBJECTS;
    else
        reading.invocation.product =
            reading.is_shared ? PRODUCT_SHARED_LIBRARY : PRODUCT_EXECUTABLE;
    return reading.invocation;
}
