/* SPDX-License-Identifier: MIT */
#include "patterns.h"

#include "text.h"

static bool ends(const char *pattern)
{
    return !*pattern || *pattern == ',';
}

static bool fits(const char *pattern, const char *text)
{
    const char *after_star = NULL, *star_start = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_start = text;
        } else if (!ends(pattern) && (*pattern == '?' || *pattern == *text)) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_start;
        } else {
            return false;
        }
    }
    while (*pattern == '*')
        pattern++;
    return ends(pattern);
}

static bool fits_any(const char *patterns, const char *text)
{
    while (!fits(patterns, text)) {
        while (!ends(patterns))
            patterns++;
        if (!*patterns++)
            return false;
    }
    return true;
}

static void add_letter(struct dwell_text *name, char letter)
{
    dwell_text_add(name, (char[]){letter, '\0'});
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* The leading identifiers of a mangled name: up to its template arguments, if it has any. */
static void add_cxx_name(struct dwell_text *name, const char *mangled)
{
    bool is_nested = *mangled == 'N';
    while (*mangled == 'N' || *mangled == 'K' || *mangled == 'L')
        mangled++;
    if (dwell_text_starts_with(mangled, "St")) {
        dwell_text_add(name, "std");
        mangled += 2;
    }
    while (is_digit(*mangled)) {
        if (name->length)
            dwell_text_add(name, "::");
        for (uint64_t length = dwell_text_take_number(&mangled, 10); length && *mangled; length--)
            add_letter(name, *mangled++);
        if (!is_nested)
            break;
        mangled += *mangled == 'L';
    }
}

static void add_other_name(struct dwell_text *name, const char *symbol)
{
    for (const char *letter = symbol; *letter && *letter != '.'; letter++) {
        if (dwell_text_starts_with(symbol, "__") && letter > symbol + 2 &&
            dwell_text_starts_with(letter, "_MOD_")) {
            dwell_text_truncate(name, 0);
            for (const char *module = symbol + 2; module < letter; module++)
                add_letter(name, *module);
            dwell_text_add(name, "::");
            letter += sizeof "_MOD_" - 2;
        } else {
            add_letter(name, *letter);
        }
    }
}

bool dwell_patterns_match(const char *patterns, const char *symbol)
{
    static char buffer[1024];
    struct dwell_text name = dwell_text_in(buffer, sizeof buffer);
    if (dwell_text_starts_with(symbol, "_Z"))
        add_cxx_name(&name, symbol + 2);
    else
        add_other_name(&name, symbol);
    if (fits_any(patterns, symbol) || fits_any(patterns, buffer))
        return true;
    if (!name.length || buffer[name.length - 1] != '_')
        return false;
    dwell_text_truncate(&name, name.length - 1);
    return fits_any(patterns, buffer);
}
