#include "import/symbols/names.h"

#include <glib.h>
#include <libiberty/demangle.h>
#include <string.h>

#include "import/symbols/demangle.h"

static bool is_number(const char *text)
{
    return *text && !text[strspn(text, G_CSET_DIGITS)];
}

static bool is_clone_word(const char *word)
{
    static const char *const words[] = {"cold",     "constprop",   "isra", "localalias",
                                        "lto_priv", "part",        "llvm", "__uniq",
                                        "clone",    "specialized", NULL};
    return g_strv_contains(words, word);
}

#define GCC_REGION "._omp_fn."
#define CLANG_REGION ".omp_outlined."

char *names_base(const char *symbol)
{
    /* With -g, Clang splits a region's body in two, and numbers them apart. */
    if (g_str_has_prefix(symbol, CLANG_REGION))
        return g_strdup(CLANG_REGION);
    g_autofree char *unversioned = g_strndup(symbol, *symbol ? 1 + strcspn(symbol + 1, "@") : 0);
    g_auto(GStrv) words = g_strsplit(unversioned, ".", -1);
    GString *base = g_string_new(words[0]);
    bool in_suffix = false;
    for (guint i = 1; words[0] && words[i]; i++) {
        in_suffix = is_clone_word(words[i]) || (in_suffix && is_number(words[i]));
        if (!in_suffix)
            g_string_append_printf(base, ".%s", words[i]);
    }
    return g_string_free(base, FALSE);
}

bool names_is_part(const char *symbol)
{
    return strstr(symbol, ".part.") || g_str_has_prefix(symbol, CLANG_REGION "_debug__");
}

static void simplify_cxx(GString *name)
{
    static const char *const spellings[][2] = {
        {"std::__cxx11::", "std::"},
        {"std::__1::", "std::"},
        {"[abi:cxx11]", ""},
        {"std::basic_string<char, std::char_traits<char>, std::allocator<char> > >",
         "std::string>"},
        {"std::basic_string<char, std::char_traits<char>, std::allocator<char> >", "std::string"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_string_replace(name, spellings[i][0], spellings[i][1], 0);
}

static bool demangle_cxx(GString *name)
{
    g_autofree char *demangled =
        g_str_has_prefix(name->str, "_Z")
            ? demangle_bounded(name->str, DMGL_RET_DROP | DMGL_NO_RECURSE_LIMIT)
            : NULL;
    if (!demangled)
        return false;
    g_autofree char *mangled = g_strdup(name->str);
    g_string_assign(name, demangled);
    simplify_cxx(name);
    /* Otherwise it would look like a destructor that calls itself. */
    if (strstr(mangled, "D0Ev") && is_gnu_v3_mangled_dtor(mangled) == gnu_v3_deleting_dtor)
        g_string_append(name, " [deleting]");
    return true;
}

/* gfortran calls a module's procedure __module_MOD_name. */
static bool demangle_fortran(GString *name)
{
    if (!g_str_has_prefix(name->str, "__") || !strstr(name->str + 2, "_MOD_"))
        return false;
    g_string_erase(name, 0, 2);
    g_string_replace(name, "_MOD_", "::", 1);
    return true;
}

/* glibc picks one of __memcpy_avx_unaligned, __memcpy_evex and so on for the processor. */
static bool drop_processor_variant(GString *name)
{
    static GRegex *variant;
    if (!g_str_has_prefix(name->str, "__"))
        return false;
    if (!variant)
        variant = g_regex_new(
            "^__(?|((?:raw|w)?mem[a-z]+|(?:str|stp|wcs)[a-z]+)_(?:sse|ssse3|avx|evex|erms)"
            "|(?:ieee754_)?([a-z]+[0-9]*f?)_(?:fma4?|sse2|sse41|avx)$)",
            G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(variant, name->str, 0, &match))
        return false;
    g_autofree char *plain = g_match_info_fetch(match, 1);
    g_string_assign(name, plain);
    return true;
}

/* glibc calls its own functions by the first, and dwell's wrappers have the others. */
static const char *skip_prefix(const char *base)
{
    if (g_str_has_prefix(base, "__GI_"))
        return base + strlen("__GI_");
    return g_str_has_prefix(base, "__wrap_GOMP_") || g_str_has_prefix(base, "__wrap___kmpc_") ||
                   g_str_has_prefix(base, "__wrap_bsp_")
               ? base + strlen("__wrap_")
               : base;
}

char *names_readable(const char *base, const char *fortran_name)
{
    base = skip_prefix(base);
    GString *name = g_string_new(base);
    if (demangle_cxx(name) || demangle_fortran(name) || drop_processor_variant(name))
        return g_string_free(name, FALSE);
    /* A nested function or a contained procedure is numbered. */
    const char *dot = strchr(base, '.');
    if (fortran_name && (!dot || is_number(dot + 1)))
        g_string_assign(name, fortran_name);
    else if (dot && is_number(dot + 1))
        g_string_truncate(name, (gsize)(dot - base));
    return g_string_free(name, FALSE);
}

bool names_is_openmp(const char *symbol)
{
    return strstr(symbol, GCC_REGION) || g_str_has_prefix(symbol, CLANG_REGION) ||
           g_str_has_prefix(symbol, ".omp_task_entry.");
}

char *names_openmp(const char *base, const char *file, int line)
{
    const char *mark = strstr(base, GCC_REGION);
    g_autofree char *host_base = g_strndup(base, mark ? (gsize)(mark - base) : 0);
    bool is_fortran =
        file && g_regex_match_simple("\\.f(or|[0-9]*)$", file, G_REGEX_RAW | G_REGEX_CASELESS, 0);
    if (is_fortran && g_str_has_suffix(host_base, "_") && !g_str_has_suffix(host_base, "__"))
        host_base[strlen(host_base) - 1] = '\0';
    g_autofree char *host = names_readable(host_base, NULL);
    g_autofree char *source = file ? g_path_get_basename(file) : NULL;
    g_autofree char *place =
        source ? g_strdup_printf(" %s:%d", source, line)
               : g_strconcat(mark ? " " : "", mark ? strrchr(base, '.') + 1 : "", NULL);
    return g_strdup_printf("%s%s[OpenMP%s]", host, mark ? " " : "", place);
}

char *names_as_gprof(const char *symbol)
{
    if (!g_str_has_prefix(symbol, "_Z") && !g_str_has_prefix(symbol, "_GLOBAL_"))
        return NULL;
    size_t length = strcspn(symbol, "@");
    g_autofree char *unversioned = g_strndup(symbol, length);
    g_autofree char *demangled = demangle_bounded(unversioned, 0);
    return demangled ? g_strconcat(demangled, symbol + length, NULL) : NULL;
}
