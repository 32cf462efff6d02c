#include "clang.h"

#include <string.h>

#define ENTRY_HOOK "\tcallq\t__fentry__"

struct translation {
    GString *out;
    bool in_inline_assembly;
    bool has_entry_hook; /* the function being read */
    unsigned labels;
};

bool clang_wrote(const char *text)
{
    return strstr(text, "# -- Begin function ");
}

/* Returns the comment. */
static const char *cut_comment(char *line)
{
    char *comment = strstr(line, " # ");
    if (!comment)
        return "";
    *comment = '\0';
    g_strchomp(line);
    return comment + strlen(" # ");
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
    else
        g_string_append_printf(translation->out, "\t%s%s%s\n", mnemonic, operands ? "\t" : "",
                               operands ? operands : "");
}

/* Returns the text to keep, or null if it has written the line itself. */
static const char *translate_line(struct translation *translation, char *line)
{
    if (strcmp(line, "\t#APP") == 0 || strcmp(line, "\t#NO_APP") == 0) {
        translation->in_inline_assembly = line[2] == 'A';
        return line + 1;
    }
    if (translation->in_inline_assembly)
        return line;
    if (g_str_has_prefix(line, ENTRY_HOOK)) {
        translation->has_entry_hook = true;
        /* A stub of the linkage table would change %r11. */
        return "\tcall\t*__fentry__@GOTPCREL(%rip)";
    }
    /* The padding of a call for thread-local storage, which would draw a warning. */
    if (strcmp(line, "\tdata16") == 0)
        return "\t.byte\t0x66";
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
