#include "listing.h"

#include <string.h>

#include "callees.h"

struct parser {
    struct listing *listing;
    GPtrArray *weak_names;
    GHashTable *indirect_names; /* of ifuncs */
    GPtrArray *resolver_names;
    bool in_inline_assembly;
    bool in_unwind_table;
    char *name; /* of the function being read, or null */
    struct listed_function *function;
    GHashTable *labels; /* seen so far in it */
    bool rax_is_settled;
    guint open_exit; /* one more than the line of an exit hook that awaits its instruction */
};

static const char *after(const char *text, const char *prefix)
{
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : NULL;
}

static char *first_operand(const char *operands)
{
    return g_strndup(operands, strcspn(operands, ",\t"));
}

static void end_function(struct parser *parser)
{
    g_clear_pointer(&parser->name, g_free);
    parser->function = NULL;
    parser->open_exit = 0;
    g_hash_table_remove_all(parser->labels);
}

static void read_directive(struct parser *parser, const char *text)
{
    const char *operands;
    if ((operands = after(text, "\t.type\t"))) {
        if (strstr(operands, "@gnu_indirect_function"))
            g_hash_table_add(parser->indirect_names, first_operand(operands));
        else if (strstr(operands, "@function") && !parser->name)
            parser->name = first_operand(operands);
        g_hash_table_add(parser->listing->defined, first_operand(operands));
    } else if ((operands = after(text, "\t.size\t"))) {
        if (parser->name && (operands = after(operands, parser->name)) && *operands == ',')
            end_function(parser);
    } else if (after(text, "\t.cfi_startproc") || after(text, "\t.cfi_endproc")) {
        parser->in_unwind_table = after(text, "\t.cfi_startproc");
    } else if ((operands = after(text, "\t.weak\t"))) {
        g_ptr_array_add(parser->weak_names, first_operand(operands));
    } else if ((operands = after(text, "\t.set\t")) && strchr(operands, ',')) {
        g_autofree char *alias = first_operand(operands);
        if (g_hash_table_contains(parser->indirect_names, alias))
            g_ptr_array_add(parser->resolver_names,
                            g_strchug(first_operand(strchr(operands, ',') + 1)));
    }
}

static bool is_hook(const char *target, const char *hook)
{
    const char *rest = after(target + (*target == '*'), hook);
    return rest && (!*rest || *rest == '@' || *rest == '\t');
}

static void begin_function(struct parser *parser, struct line *line)
{
    GArray *lines = parser->listing->lines;
    struct listed_function *function = g_new0(struct listed_function, 1);
    function->number = g_hash_table_size(parser->listing->functions);
    /* A nested function's static chain is live in %r10, and the thunk of a variadic method passes
     * %al on unread. */
    function->keeps_calls =
        strstr(g_array_index(lines, struct line, lines->len - 1).text, "%r10") ||
        (g_str_has_prefix(parser->name, "_ZT") && g_str_has_suffix(parser->name, "z"));
    g_hash_table_insert(parser->listing->functions, g_strdup(parser->name), function);
    function->has_unwind_table = parser->in_unwind_table;
    parser->function = function;
    parser->rax_is_settled = false;
    line->kind = LINE_ENTRY_HOOK;
}

/* A variadic function takes a count in %al, which is then the first thing that it reads there. */
static void watch_rax(struct parser *parser, const char *text)
{
    static const char *const names[] = {"%al", "%ax", "%eax", "%rax"};
    /* Clang pushes %rax to align the stack. */
    const char *operands = g_str_has_prefix(text, "\tpush") ? NULL : strchr(text + 1, '\t');
    for (size_t i = 0; operands && !parser->rax_is_settled && i < G_N_ELEMENTS(names); i++) {
        if (!strstr(operands, names[i]))
            continue;
        parser->rax_is_settled = true;
        if (after(operands + 1, names[i]) && (after(text, "\ttest") || after(text, "\tmov")))
            parser->function->keeps_calls = true;
    }
}

static void read_call(struct parser *parser, struct line *line, const char *target)
{
    if (is_hook(target, "__return__")) {
        line->kind = LINE_TAIL_HOOK;
        parser->open_exit = parser->listing->lines->len + 1;
    } else if (!is_hook(target, "__stack_chk_fail")) {
        line->kind = LINE_CALL;
        line->target = target;
        parser->function->makes_calls = true;
        parser->rax_is_settled = true;
    }
}

static void close_exit(struct parser *parser, struct line *line, const char *text)
{
    struct line *hook = &g_array_index(parser->listing->lines, struct line, parser->open_exit - 1);
    parser->open_exit = 0;
    if (is_hook(text, "\tret")) {
        hook->kind = LINE_RETURN_HOOK;
        return;
    }
    hook->target = line->target = after(text, "\tjmp\t");
    parser->function->makes_calls = true;
    line->kind = hook->target ? LINE_TAIL_JUMP : LINE_OTHER;
}

static void read_instruction(struct parser *parser, struct line *line, const char *text)
{
    const char *target = after(text, "\tcall\t");
    struct listed_function *function = parser->function;
    if (!function) {
        if (target && parser->name && is_hook(target, "__fentry__"))
            begin_function(parser, line);
        return;
    }
    function->instructions++;
    function->uses_r10 |= strstr(text, "%r10") != NULL;
    if (parser->open_exit) {
        close_exit(parser, line, text);
    } else if (target) {
        read_call(parser, line, target);
    } else if (text[1] == 'j' && (target = strchr(text + 1, '\t'))) {
        g_autofree char *label = g_strconcat(target + 1, ":", NULL);
        function->has_loop |= target[1] == '*' || g_hash_table_contains(parser->labels, label);
    } else if (after(text, "\trep") || after(text, "\tnotrack")) {
        function->has_loop = true;
    } else if (strstr(text, "call\t")) {
        /* A call behind a prefix. */
        read_call(parser, line, strstr(text, "call\t") + strlen("call\t"));
    }
    watch_rax(parser, text);
}

static void read_line(struct parser *parser, struct line *line)
{
    const char *text = line->text;
    if (strcmp(text, "#APP") == 0 || strcmp(text, "#NO_APP") == 0) {
        parser->in_inline_assembly = text[1] == 'A';
        if (parser->function)
            parser->function->makes_calls = true;
    } else if (after(text, "\t.")) {
        if (!parser->in_inline_assembly)
            read_directive(parser, text);
    } else if (parser->in_inline_assembly) {
        return;
    } else if (after(text, "1:\t")) {
        read_instruction(parser, line, text + strlen("1:"));
    } else if (text[0] == '\t' && g_ascii_isalpha(text[1])) {
        read_instruction(parser, line, text);
    } else if (parser->function && after(text, ".L") &&
               (g_ascii_isdigit(text[2]) || after(text, ".LBB"))) {
        g_hash_table_add(parser->labels, (char *)text);
    }
}

struct listed_function *listing_callee(const struct listing *listing, const struct line *line)
{
    struct listed_function *callee =
        line->target ? g_hash_table_lookup(listing->functions, line->target) : NULL;
    return callee && !callee->keeps_calls ? callee : NULL;
}

static char *name_of_target(const struct line *line)
{
    const char *target = line->target + (*line->target == '*');
    return g_strndup(target, strcspn(target, "@\t"));
}

unsigned listing_callee_traits(const struct listing *listing, const struct line *line)
{
    g_autofree char *name = name_of_target(line);
    return g_hash_table_contains(listing->defined, name) && !strstr(line->target, "@TLSCALL")
               ? 0
               : callee_traits(line->target);
}

static void mark_by_name(const struct parser *parser)
{
    struct listed_function *function;
    GHashTable *functions = parser->listing->functions;
    for (guint i = 0; i < parser->weak_names->len; i++)
        if ((function = g_hash_table_lookup(functions, parser->weak_names->pdata[i])))
            function->is_weak = true;
    /* A resolver's call of the runtime is what lets other hooks run that early. */
    for (guint i = 0; i < parser->resolver_names->len; i++)
        if ((function = g_hash_table_lookup(functions, parser->resolver_names->pdata[i])))
            function->keeps_calls = true;
}

static void find_tail_calls(const struct listing *listing)
{
    for (guint i = 0; i < listing->lines->len; i++) {
        struct line *line = &g_array_index(listing->lines, struct line, i);
        if (line->kind != LINE_TAIL_HOOK && line->kind != LINE_TAIL_JUMP)
            continue;
        if (line->target && line->function->has_unwind_table &&
            (listing_callee_traits(listing, line) & CALLEE_SIMPLE))
            line->kind = line->kind == LINE_TAIL_HOOK ? LINE_LIBRARY_TAIL_HOOK : LINE_LIBRARY_JUMP;
        else
            line->function->makes_tail_calls = true;
    }
}

static void follow_tail_calls(const struct listing *listing)
{
    for (guint i = 0; i < listing->lines->len; i++) {
        const struct line *line = &g_array_index(listing->lines, struct line, i);
        if (line->kind != LINE_TAIL_HOOK)
            continue;
        struct listed_function *callee = listing_callee(listing, line);
        if (callee)
            callee->is_tail_called = true;
        line->function->may_leave_unseen |= !callee || callee->makes_tail_calls;
    }
}

struct listing *listing_parse(char *text)
{
    struct listing *listing = g_new(struct listing, 1);
    listing->lines = g_array_new(FALSE, FALSE, sizeof(struct line));
    listing->functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    listing->defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) weak_names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) resolver_names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) indirect_names =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    struct parser parser = {.listing = listing,
                            .weak_names = weak_names,
                            .resolver_names = resolver_names,
                            .indirect_names = indirect_names,
                            .labels = labels};
    while (text && *text) {
        struct line line = {.text = strsep(&text, "\n")};
        read_line(&parser, &line);
        line.function = parser.function;
        g_array_append_val(listing->lines, line);
    }
    end_function(&parser);
    mark_by_name(&parser);
    find_tail_calls(listing);
    follow_tail_calls(listing);
    return listing;
}

void listing_free(struct listing *listing)
{
    g_array_unref(listing->lines);
    g_hash_table_unref(listing->functions);
    g_hash_table_unref(listing->defined);
    g_free(listing);
}
