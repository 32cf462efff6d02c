#include "import/symbols/producer.h"

#include <glib.h>
#include <string.h>

enum { LONGEST_PRODUCER = 16384 };

static bool shapes_code(const char *word)
{
    static const char *const starts[] = {"-O", "-m", "-f", "-pg", "-std=", "--param", "--target="};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_str_has_prefix(word, starts[i]))
            return !strchr(word, '/');
    return false;
}

/* GCC writes its options after its version. Clang writes its whole command line there. */
bool producer_parse(const char *producer, char **compiler, char **flags)
{
    if (!producer)
        return false;
    g_autofree char *start = g_strndup(producer, strnlen(producer, LONGEST_PRODUCER));
    g_auto(GStrv) words = g_strsplit(start, " ", -1);
    GString *name = g_string_new(NULL), *options = g_string_new(NULL);
    bool is_past_name = false;
    for (char **word = words; *word; word++) {
        is_past_name |= **word == '-' || **word == '/';
        GString *text = is_past_name ? options : name;
        if (!is_past_name || shapes_code(*word))
            g_string_append(g_string_append(text, text->len ? " " : ""), *word);
    }
    *compiler = g_string_free(name, FALSE);
    *flags = g_string_free(options, FALSE);
    return true;
}
