#include "base/text.h"

#include <stdbool.h>
#include <string.h>

size_t text_plain_length(const char *text)
{
    const char *end = text;
    while ((guchar)(*end - ' ') <= '~' - ' ')
        end++;
    return (size_t)(end - text);
}

static int width_of(gunichar character)
{
    /* Nothing before the combining accents is wide, and only the soft hyphen there has no width. */
    return character < 0x300 && character != 0xad
               ? 1
               : 1 + g_unichar_iswide(character) - g_unichar_iszerowidth(character);
}

int text_append_printable(GString *result, const char *text)
{
    size_t width = 0;
    while (*text) {
        size_t length = text_plain_length(text);
        gunichar character = length ? 0 : g_utf8_get_char_validated(text, -1);
        width += length;
        if (!length && g_unichar_validate(character) && g_unichar_isprint(character)) {
            length = (size_t)(g_utf8_next_char(text) - text);
            width += (size_t)width_of(character);
        }
        if (length) {
            g_string_append_len(result, text, (gssize)length);
            text += length;
        } else {
            g_string_append_printf(result, "\\x%02x", (guchar)*text++);
            width += strlen("\\xNN");
        }
    }
    return (int)MIN(width, INT_MAX);
}

char *text_printable(const char *text)
{
    GString *result = g_string_sized_new(strlen(text));
    text_append_printable(result, text);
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
    for (; *text; text = g_utf8_next_char(text))
        width += width_of(g_utf8_get_char(text));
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

bool text_matches_path(char *const *patterns, const char *path)
{
    for (; patterns && *patterns; patterns++) {
        g_autofree char *in_folder = g_strconcat("*/", *patterns, NULL);
        if (g_pattern_match_simple(*patterns, path) || g_pattern_match_simple(in_folder, path))
            return true;
    }
    return false;
}

size_t text_distance(const char *one, const char *other)
{
    size_t rows = strlen(one) + 1, width = strlen(other) + 1;
    g_autofree size_t *costs = g_new0(size_t, rows * width);
    for (size_t at = 0; at < rows * width; at++) {
        size_t i = at / width, j = at % width;
        costs[at] = !i || !j ? i + j
                             : MIN(MIN(costs[at - 1], costs[at - width]) + 1,
                                   costs[at - width - 1] + (one[i - 1] != other[j - 1]));
        if (i > 1 && j > 1 && one[i - 1] == other[j - 2] && one[i - 2] == other[j - 1])
            costs[at] = MIN(costs[at], costs[at - 2 * width - 2] + 1);
    }
    return costs[rows * width - 1];
}
