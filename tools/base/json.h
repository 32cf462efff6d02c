/* JSON that is written piece by piece. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <stdio.h>

/* A string, in quotes. Bytes that are not UTF-8 become U+FFFD. */
char *json_quote(const char *text);
void json_write_text(FILE *out, const char *text);

#endif
