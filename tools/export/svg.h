/* What the drawings share. */
#ifndef EXPORT_SVG_H
#define EXPORT_SVG_H

#include <glib.h>
#include <stdio.h>

/* As fprintf, with each argument escaped. Text must be printable. */
G_GNUC_PRINTF(2, 3) void svg_write(FILE *out, const char *format, ...);

void svg_begin(FILE *out, int width, int height, const char *title);
void svg_end(FILE *out);

#endif
