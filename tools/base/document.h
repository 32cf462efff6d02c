/* A source file's bytes, divided into lines as compilers divide them: at LF, CR LF or CR. */
#ifndef BASE_DOCUMENT_H
#define BASE_DOCUMENT_H

#include <glib.h>
#include <stdbool.h>

typedef struct document Document;

Document *document_new(GBytes *bytes);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

int document_length(const Document *document);

/* The line with that number, from 1, safe to show; null if there is none, or no `document`. Tabs
 * become spaces unless it `keeps_tabs`. */
char *document_line(const Document *document, int number, bool keeps_tabs);

#endif
