#include "base/document.h"

#include <string.h>

#include "base/text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { TAB_WIDTH = 8 };

struct document {
    GBytes *bytes;
    GArray *starts; /* the offset of each line, and the end of the last */
};

Document *document_new(GBytes *bytes)
{
    Document *document = g_new(Document, 1);
    *document = (Document){g_bytes_ref(bytes), g_array_new(FALSE, FALSE, sizeof(guint))};
    guint size = (guint)g_bytes_get_size(bytes), mark = strlen(BYTE_ORDER_MARK);
    const char *text = g_bytes_get_data(bytes, NULL);
    guint at = size >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    g_array_append_val(document->starts, at);
    while (at < size) {
        char last = text[at++];
        if (at == size || last == '\n' || (last == '\r' && text[at] != '\n'))
            g_array_append_val(document->starts, at);
    }
    return document;
}

void document_free(Document *document)
{
    g_bytes_unref(document->bytes);
    g_array_unref(document->starts);
    g_free(document);
}

int document_length(const Document *document)
{
    return (int)document->starts->len - 1;
}

char *document_line(const Document *document, int number, bool keeps_tabs)
{
    if (!document || number < 1 || number > document_length(document))
        return NULL;
    const guint *start = &g_array_index(document->starts, guint, number - 1);
    g_autofree char *raw = g_strndup((const char *)g_bytes_get_data(document->bytes, NULL) + *start,
                                     MIN(start[1] - *start, TEXT_LONGEST));
    raw[strcspn(raw, "\r\n")] = '\0';
    GString *line = g_string_new(NULL);
    for (char *rest = raw, *piece; (piece = strsep(&rest, "\t"));) {
        g_autofree char *printable = text_printable(piece);
        g_string_append(line, printable);
        if (rest && keeps_tabs)
            g_string_append_c(line, '\t');
        else if (rest)
            g_string_append_printf(line, "%*s", TAB_WIDTH - text_width(printable) % TAB_WIDTH, "");
    }
    return g_string_free(line, FALSE);
}
