/* Puts the data into the page. In base 64, none of it can be taken for markup. */
#include <json_object.h>
#include <string.h>
#include <zlib.h>

#include "page.html.h"
#include "viewer/viewer.h"

#define DATA_MARK "<!-- data -->"

static bool write_block(FILE *out, const char *id, const void *bytes, size_t size, GError **error)
{
    enum { LARGE = 4 << 20 };
    uLongf packed_size = compressBound(size);
    g_autofree Bytef *packed = g_malloc(packed_size);
    if (compress2(packed, &packed_size, bytes, size,
                  size > LARGE ? Z_BEST_SPEED : Z_DEFAULT_COMPRESSION) != Z_OK)
        return fail(error, "there is no memory left to compress the page's data");
    g_autofree char *text = g_base64_encode(packed, packed_size);
    fprintf(out, "<script type=\"text/plain\" id=\"%s\">%s</script>\n", id, text);
    return true;
}

bool viewer_write(FILE *out, const Pack *pack, GError **error)
{
    const char *mark = strstr(page, DATA_MARK);
    size_t size = 0;
    const char *json =
        json_object_to_json_string_length(pack->root, JSON_C_TO_STRING_NOSLASHESCAPE, &size);
    if (!json)
        return fail(error, "the profile's text is too large for a page; try --no-source");
    fwrite(page, 1, (size_t)(mark - page), out);
    if (!write_block(out, "json", json, size, error) ||
        !write_block(out, "numbers", pack->numbers->data, pack->numbers->len, error))
        return false;
    fputs(mark + strlen(DATA_MARK), out);
    return true;
}
