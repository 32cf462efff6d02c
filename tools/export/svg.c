#include "export/svg.h"

#include "svg.css.h"

void svg_write(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    fputs(text, out);
}

void svg_begin(FILE *out, int width, int height, const char *title)
{
    svg_write(
        out,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d'>\n"
        "<title>%s</title>\n<style>\n%s</style>\n<rect class='paper' width='100%%' "
        "height='100%%'/>\n",
        width, height, width, height, title, svg);
}

void svg_end(FILE *out)
{
    fputs("</svg>\n", out);
}
