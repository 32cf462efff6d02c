/* Text that came from a user: names, paths, command lines. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <glib.h>
#include <stdbool.h>

/* In bytes. No name, command or path of calls is kept or shown much longer. */
enum { TEXT_LONGEST = 65536 };

/* A copy that is safe to show on one line of a terminal: control characters and bytes that are not
 * UTF-8 become \xNN. */
char *text_printable(const char *text);

/* The same, at the end of `result`. Returns its width. */
int text_append_printable(GString *result, const char *text);

/* How much of its start is printable ASCII. */
size_t text_plain_length(const char *text);

/* Makes valid UTF-8 end in "…" if it has more than `most` bytes, of which there must be several. */
void text_cut(char *text, size_t most);

/* Columns that printable text takes on a terminal. */
int text_width(const char *text);

/* The words as one line, quoted where a shell would need it. */
char *text_command_line(const char *const *words);

/* "s", unless there is exactly one. */
const char *text_plural(gint64 count);

/* Whether a path matches, from any folder on, one of some patterns with * and ?. They may be null.
 */
bool text_matches_path(char *const *patterns, const char *path);

/* The fewest letters to add, drop, change or swap that turn one word into the other. */
size_t text_distance(const char *one, const char *other);

#endif
