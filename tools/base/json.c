#include "base/json.h"

#include <glib.h>
#include <json_object.h>
#include <string.h>

#include "base/text.h"

char *json_quote(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    struct json_object *string = json_object_new_string(valid);
    char *quoted = g_strdup(json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(string);
    return quoted;
}

void json_write_text(FILE *out, const char *text)
{
    if (!text[text_plain_length(text)] && !strpbrk(text, "\"\\")) {
        fputc_unlocked('"', out);
        fputs_unlocked(text, out);
        fputc_unlocked('"', out);
        return;
    }
    g_autofree char *quoted = json_quote(text);
    fputs(quoted, out);
}
