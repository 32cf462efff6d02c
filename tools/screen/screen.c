#include "screen/screen.h"

#include <curses.h>
#include <langinfo.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

static SCREEN *terminal;

bool screen_open(GError **error)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) ||
        !(terminal = newterm(NULL, stdout, stdin)))
        return fail(error, "this is no terminal that can show a live view; use 'dwell report', "
                           "which works on a running program too");
    cbreak();
    noecho();
    curs_set(0);
    return true;
}

void screen_close(void)
{
    endwin();
    delscreen(terminal);
}

int screen_height(void)
{
    return LINES;
}

void screen_show(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    erase();
    for (int row = 0; row < LINES && lines[row]; row++) {
        char *line = lines[row];
        if (g_utf8_strlen(line, -1) > COLS)
            *g_utf8_offset_to_pointer(line, COLS) = '\0';
        while (text_width(line) > COLS)
            *g_utf8_prev_char(line + strlen(line)) = '\0';
        /* Outside a UTF-8 locale, curses would spell each byte out. */
        g_autofree char *local =
            g_convert_with_fallback(line, -1, nl_langinfo(CODESET), "UTF-8", "?", NULL, NULL, NULL);
        mvaddstr(row, 0, local ? local : line);
    }
    refresh();
}

int screen_await_key(int milliseconds)
{
    timeout(milliseconds);
    int key = getch();
    return key > 0 && key < 128 ? key : 0;
}
