/* Hash functions for keys that come from a file. They differ from process to process, so that no
 * file can make all its keys collide; nothing may depend on the order of such a table. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <glib.h>

/* Of the pointer's own bits. */
guint hash_word(gconstpointer word);

guint hash_text(gconstpointer text);

/* A table that owns its keys, which are text. */
GHashTable *hash_text_table_new(void);

#endif
