#include "toolchain/invocation.h"

#include <glib.h>
#include <string.h>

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

struct reading {
    struct invocation invocation;
    bool has_input, has_linkable_input, stops, is_shared;
    bool takes_headers; /* after -x c-header */
    char *awaiting;     /* an option whose value comes next */
};

bool invocation_is_library(const char *previous, const char *word)
{
    return !g_strv_contains(takes_value, previous) &&
           (g_str_has_prefix(word, "-l") ||
            (*word != '-' && g_regex_match_simple("\\.(a|so[.0-9]*)$", word, G_REGEX_RAW, 0)));
}

static void read_input(struct reading *reading, const char *word)
{
    const char *slash = strrchr(word, '/'), *name = slash ? slash + 1 : word;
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
    reading->invocation.hides_symbols |=
        strstr(word, "-version-script") || strstr(word, "-exclude-libs");
    if (g_strcmp0(option, "-target") == 0)
        reading->invocation.target = g_intern_string(word);
    if (option)
        return;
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
    struct reading reading = {0};
    read_words(&reading, arguments, 0);
    g_free(reading.awaiting);
    if (!reading.has_input)
        reading.invocation.product = PRODUCT_NOTHING;
    else if (reading.stops || !reading.has_linkable_input)
        reading.invocation.product = PRODUCT_OBJECTS;
    else
        reading.invocation.product =
            reading.is_shared ? PRODUCT_SHARED_LIBRARY : PRODUCT_EXECUTABLE;
    return reading.invocation;
}
