#include "clang.h"

#include <stdbool.h>
#include <string.h>

#include "listing.h"

struct translation {
    GString *out;
    bool in_inline_assembly;
    bool has_entry_hook; /* the function being read */
    unsigned labels;
};

/* What GNU as would warn of, and the same in numbers. The last pads a call for thread-local
 * storage. */
static const char *const spellings[][2] = {
    {"\t.section\t\".linker-options\",\"e\",@llvm_linker_options",
     "\t.section\t\".linker-options\",\"e\",@0x6fff4c01"},
    {"\t.section\t.deplibs,\"MS\",@llvm_dependent_libraries,1",
     "\t.section\t.deplibs,\"MS\",@0x6fff4c04,1"},
    {"\tdata16", "\t.byte\t0x66"},
};

/* Returns the comment. A symbol in quotes may hold anything. */
static const char *cut_comment(char *line)
{
    char *quote = strchr(line, '"'), *comment = strstr(line, " # ");
    if (quote && comment > quote && (quote = strchr(quote + 1, '"')))
        comment = strstr(quote, " # ");
    if (!comment)
        return "";
    *comment = '\0';
    g_strchomp(line);
    return comment + strlen(" # ");
}

/* Debug information does not declare these, and so does not tell their calling convention. */
static bool is_reserved(const char *name)
{
    name += *name == '*';
    return name[0] == '_' && (name[1] == '_' || (g_ascii_isupper(name[1]) && name[1] != 'Z'));
}

static void emit_exit(struct translation *translation, const char *instruction, const char *operand)
{
    g_string_append_printf(translation->out, "\tcall\t*__return__@GOTPCREL(%%rip)\n\t%s%s\n",
                           instruction, operand);
}

static void emit_tail_call(struct translation *translation, const char *mnemonic,
                           const char *target)
{
    if (strcmp(mnemonic, "jmp") == 0) {
        emit_exit(translation, "jmp\t", target);
        return;
    }
    /* Every condition has its opposite with an n more or less. */
    bool is_negated = mnemonic[1] == 'n';
    unsigned label = translation->labels++;
    g_string_append_printf(translation->out, "\t%s%s\t.Ldwell_stay%u\n", is_negated ? "j" : "jn",
                           mnemonic + 1 + is_negated, label);
    emit_exit(translation, "jmp\t", target);
    g_string_append_printf(translation->out, ".Ldwell_stay%u:\n", label);
}

static void translate_instruction(struct translation *translation, char *line)
{
    bool is_tail_call = strstr(cut_comment(line), "TAILCALL");
    char *operands = line + 1, *mnemonic = strsep(&operands, "\t");
    if (g_strv_contains((const char *[]){"callq", "jmpq", "retq", NULL}, mnemonic))
        mnemonic[strlen(mnemonic) - 1] = '\0';
    if (strcmp(mnemonic, "ret") == 0 && !operands)
        emit_exit(translation, mnemonic, "");
    else if (is_tail_call && *mnemonic == 'j' && operands)
        emit_tail_call(translation, mnemonic, operands);
    else if (strcmp(mnemonic, "call") == 0 && operands && is_reserved(operands))
        g_string_append_printf(translation->out, "\tcall\t%s" LISTING_MAY_KEEP_R10 "\n", operands);
    else
        g_string_append_printf(translation->out, "\t%s%s%s\n", mnemonic, operands ? "\t" : "",
                               operands ? operands : "");
}

/* Returns the text to keep, or null if it has written the line itself. */
static const char *translate_line(struct translation *translation, char *line)
{
    /* Clang's own assembler would put these back after a program's assembly. */
    if (strstr(line, "# End of file scope inline assembly"))
        return "\t.att_syntax\n\t.text";
    if (strcmp(line, "\t#APP") == 0 || strcmp(line, "\t#NO_APP") == 0) {
        translation->in_inline_assembly = line[2] == 'A';
        return translation->in_inline_assembly ? "#APP" : "\t.att_syntax\n#NO_APP";
    }
    if (translation->in_inline_assembly)
        return line;
    if (g_str_has_prefix(line, "\tcallq\t__fentry__")) {
        translation->has_entry_hook = true;
        /* A stub of the linkage table would change %r11. */
        return "\tcall\t*__fentry__@GOTPCREL(%rip)";
    }
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (strcmp(line, spellings[i][0]) == 0)
            return spellings[i][1];
    if (g_str_has_prefix(line, "\t.size\t")) {
        translation->has_entry_hook = false;
    } else if (g_str_has_prefix(line, "\t.weak\t") || g_str_has_prefix(line, ".LBB")) {
        cut_comment(line);
    } else if (g_str_has_prefix(line, ".set ")) {
        g_string_append(translation->out, "\t.set\t");
        return line + strlen(".set ");
    } else if (translation->has_entry_hook && line[0] == '\t' && g_ascii_isalpha(line[1])) {
        translate_instruction(translation, line);
        return NULL;
    }
    return line;
}

GString *clang_translate(char *text, size_t size)
{
    /* Comments in debug information may hold any byte. */
    for (char *zero = text; (zero = memchr(zero, '\0', (size_t)(text + size - zero)));)
        *zero = ' ';
    struct translation translation = {.out = g_string_sized_new(size)};
    while (text && *text) {
        const char *kept = translate_line(&translation, strsep(&text, "\n"));
        if (kept)
            g_string_append_c(g_string_append(translation.out, kept), '\n');
    }
    return translation.out;
}
