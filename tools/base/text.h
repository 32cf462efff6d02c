/* Text that came from a user: names, paths, command lines. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <glib.h>

/* A copy that is safe to show on one line of a terminal: control characters and bytes that are not
 * UTF-8 become \xNN. */
char *text_printable(const char *text);

/* Columns that printable text takes on a terminal. */
int text_width(const char *text);

/* The words as one line, quoted where a shell would need it. */
char *text_command_line(const char *const *words);

/* "s", unless there is exactly one. */
const char *text_plural(gint64 count);

#endif
