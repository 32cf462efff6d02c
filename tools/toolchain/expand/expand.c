#include "expand.h"

#include <string.h>

#include "callees.h"
#include "dwell_inline.h"
#include "hooks_x86_64.s.h"
#include "listing.h"

enum { MOST_TINY_INSTRUCTIONS = 40 };

struct expansion {
    const struct listing *listing;
    guint32 seed;
    GString *out;
};

static int shape_of(const struct listed_function *function)
{
    if (function->makes_calls || function->is_tail_called)
        return DWELL_SHAPE_CALLER;
    if (function->has_loop || function->instructions > MOST_TINY_INSTRUCTIONS)
        return DWELL_SHAPE_LEAF;
    return DWELL_SHAPE_TINY;
}

/* The functions of one file get different slots, as far as they go round, and each leaves the next
 * one to its tail calls. The same file always gets the same numbers. */
static guint32 id_of(const struct expansion *expansion, const struct listed_function *function)
{
    guint32 pairs = DWELL_SLOT_COUNT / 2;
    guint32 serial = expansion->seed + function->number;
    guint32 index = serial % pairs * 2 + serial / pairs % 2;
    guint32 noise = serial * 0x9e3779b1U;
    guint32 id = (noise / DWELL_SLOT_COUNT >> DWELL_ID_SHAPE_BITS) * DWELL_SLOT_COUNT + index;
    return (id << DWELL_ID_SHAPE_BITS | (guint32)shape_of(function)) % (1U << DWELL_ID_BITS);
}

static void emit_prelude(GString *out, bool for_library)
{
#define EMIT_CONSTANT(name, value) g_string_append_printf(out, ".set .L" #name ", %d\n", name);
    DWELL_INLINE_CONSTANTS(EMIT_CONSTANT)
#undef EMIT_CONSTANT
    /* Constants get local names, which stay out of the symbol table. */
    g_autoptr(GString) macros = g_string_new(hooks_x86_64);
    g_string_replace(macros, "DWELL_RANGES", DWELL_INLINE_RANGES_SECTION, 0);
    g_string_replace(macros, "DWELL_STATE",
                     for_library ? DWELL_INLINE_STATE : DWELL_INLINE_OWN_STATE, 0);
    g_string_replace(macros, "DWELL_", ".LDWELL_", 0);
    g_string_append(out, macros->str);
}

static void emit_numbered(const struct expansion *expansion, const char *macro,
                          const struct listed_function *function)
{
    g_string_append_printf(expansion->out, "%s %u, %u\n", macro, function->number,
                           id_of(expansion, function));
}

static void emit_return(const struct expansion *expansion, const struct listed_function *function)
{
    static const char *const macros[] = {[DWELL_SHAPE_CALLER] = "\tdwell_return\n",
                                         [DWELL_SHAPE_LEAF] = "\tdwell_leaf_return\n",
                                         [DWELL_SHAPE_TINY] = ""};
    g_string_append(expansion->out, macros[shape_of(function)]);
}

static void emit_tail_call(const struct expansion *expansion, const struct line *line)
{
    const struct listed_function *callee = listing_callee(expansion->listing, line);
    if (callee && !callee->is_weak)
        emit_numbered(expansion, "\tdwell_tail_call", callee);
    else
        g_string_append(expansion->out, "\tdwell_exit_by_call\n");
}

/* Expanded entries and exits do not look for ticks, so each call that may wait is followed by a
 * look. */
static void emit_poll(const struct expansion *expansion, const struct line *line)
{
    const struct listed_function *callee = listing_callee(expansion->listing, line);
    unsigned traits = listing_callee_traits(expansion->listing, line);
    if (traits & CALLEE_RETURNS_ODDLY)
        g_string_append(expansion->out, "\tdwell_poll 1\n");
    else if (line->function->uses_r10 && g_str_has_suffix(line->text, LISTING_MAY_KEEP_R10))
        return;
    else if (callee ? callee->may_leave_unseen : !(traits & CALLEE_NEVER_WAITS))
        g_string_append(expansion->out, "\tdwell_poll\n");
}

static void emit_line(const struct expansion *expansion, const struct line *line)
{
    enum line_kind kind = line->function && !line->function->keeps_calls ? line->kind : LINE_OTHER;
    if (kind == LINE_OTHER || kind == LINE_CALL || kind == LINE_TAIL_JUMP)
        g_string_append_c(g_string_append(expansion->out, line->text), '\n');
    if (kind == LINE_ENTRY_HOOK)
        emit_numbered(expansion, "\tdwell_enter", line->function);
    else if (kind == LINE_RETURN_HOOK)
        emit_return(expansion, line->function);
    else if (kind == LINE_TAIL_HOOK)
        emit_tail_call(expansion, line);
    else if (kind == LINE_CALL)
        emit_poll(expansion, line);
    else if (kind == LINE_LIBRARY_JUMP)
        g_string_append_printf(expansion->out, "\tdwell_call_and_return \"%.*s\", %d\n",
                               (int)strcspn(line->target, "\t"), line->target,
                               !(callee_traits(line->target) & CALLEE_NEVER_WAITS));
}

/* The compiler names its dialect in its first lines; later ones are the program's own. */
static bool is_intel_dialect(const char *text)
{
    return g_regex_match_simple("\\A(\\t\\.(file|text)\\b.*\\n)*\\t\\.intel_syntax", text,
                                G_REGEX_RAW, 0);
}

/* Clang's debug information numbers the conventions that keep more registers than usual from 192.
 */
static bool has_own_conventions(const char *text)
{
    return g_regex_match_simple("\\.byte\\t(19[2-9]|2\\d\\d) +# DW_AT_calling_convention", text,
                                G_REGEX_RAW, 0);
}

/* Other dialects, conventions and code models; and tables of hook sites, whose users expect to find
 * calls. */
static bool is_foreign(const char *text)
{
    static const char *const signs[] = {"\t.section __mcount_loc", "\t.section __return_loc",
                                        "__x86_return_thunk", ".Lslh_ret_addr"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strstr(text, signs[i]))
            return true;
    return !strstr(text, "__fentry__") || is_intel_dialect(text) || has_own_conventions(text);
}

static guint32 seed_of(const struct listing *listing)
{
    guint32 seed = 0;
    GHashTableIter iterator;
    gpointer name;
    for (g_hash_table_iter_init(&iterator, listing->functions);
         g_hash_table_iter_next(&iterator, &name, NULL);)
        seed += g_str_hash(name);
    return seed;
}

GString *expand_hooks(char *text, bool for_library)
{
    if (is_foreign(text)) {
        /* Under -masm=intel, GCC writes this one call in the other dialect. */
        GString *same = g_string_new(text);
        if (is_intel_dialect(text))
            g_string_replace(same, "*__fentry__@GOTPCREL(%rip)",
                             "[QWORD PTR __fentry__@GOTPCREL[rip]]", 0);
        return same;
    }
    GString *out = g_string_sized_new(strlen(text));
    struct listing *listing = listing_parse(text);
    struct expansion expansion = {.listing = listing, .seed = seed_of(listing), .out = out};
    emit_prelude(out, for_library);
    for (guint i = 0; i < listing->lines->len; i++)
        emit_line(&expansion, &g_array_index(listing->lines, struct line, i));
    listing_free(listing);
    return out;
}
