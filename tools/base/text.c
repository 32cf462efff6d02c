#include "base/text.h"

#include <stdbool.h>
#include <string.h>

char *text_printable(const char *text)
{
    GString *result = g_string_sized_new(strlen(text));
    while (*text) {
        const char *start = text;
        while ((guchar)(*text - ' ') <= '~' - ' ')
            text++;
        g_string_append_len(result, start, text - start);
        if (!*text)
            break;
        gunichar character = g_utf8_get_char_validated(text, -1);
        if (g_unichar_validate(character) && g_unichar_isprint(character)) {
            g_string_append_unichar(result, character);
            text = g_utf8_next_char(text);
        } else {
            g_string_append_printf(result, "\\x%02x", (guchar)*text++);
        }
    }
    return g_string_free(result, FALSE);
}

void text_cut(char *text, size_t most)
{
    if (strnlen(text, most + 1) > most)
        memcpy(g_utf8_prev_char(text + most - strlen("…") + 1), "…", sizeof "…");
}

int text_width(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        width += character < 0x80
                     ? 1
                     : 1 + g_unichar_iswide(character) - g_unichar_iszerowidth(character);
    }
    return width;
}

char *text_command_line(const char *const *words)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=/.,:@%";
    GString *line = g_string_new(NULL);
    for (; *words; words++) {
        bool is_plain = **words && !(*words)[strspn(*words, plain)];
        g_autofree char *word = is_plain ? g_strdup(*words) : g_shell_quote(*words);
        g_string_append_printf(line, line->len ? " %s" : "%s", word);
    }
    return g_string_free(line, FALSE);
}

const char *text_plural(gint64 count)
{
    return count == 1 ? "" : "s";
}
