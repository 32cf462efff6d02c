/* The whole terminal, for a view that changes. */
#ifndef SCREEN_SCREEN_H
#define SCREEN_SCREEN_H

#include "base/error.h"

bool screen_open(GError **error);
void screen_close(void);

int screen_height(void);

/* Shows lines of printable text, cut to the screen's size. */
void screen_show(const char *text);

/* Waits for a key, for a new size, or for the time to pass. Returns the key if it is ASCII, or 0.
 */
int screen_await_key(int milliseconds);

#endif
