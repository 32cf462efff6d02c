#include "base/units.h"

#include <glib.h>
#include <math.h>
#include <string.h>

static struct amount scaled(double value, double step, const char *const *units)
{
    for (; value >= 999.5 && units[1]; units++)
        value /= step;
    int decimals = value < 9.995 ? 2 : 0;
    if (!decimals && value < 99.95)
        decimals = 1;
    struct amount amount;
    g_snprintf(amount.text, sizeof amount.text, "%.*f %s", decimals, value, *units);
    return amount;
}

struct amount units_time(double ns)
{
    static const char *const units[] = {"ns", "µs", "ms", "s", NULL};
    struct amount amount = {"0"};
    double seconds = round(ns / 1e9), minutes = round(ns / 60e9);
    if (seconds >= 3600)
        g_snprintf(amount.text, sizeof amount.text, "%.0fh %02.0fm", floor(minutes / 60),
                   fmod(minutes, 60));
    else if (seconds >= 1000)
        g_snprintf(amount.text, sizeof amount.text, "%.0fm %02.0fs", floor(seconds / 60),
                   fmod(seconds, 60));
    else if (ns > 0)
        amount = scaled(ns, 1000, units);
    return amount;
}

bool units_parse_time(const char *text, int64_t *ns)
{
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"s", 1e9}, {"ms", 1e6}, {"us", 1e3}, {"µs", 1e3}, {"ns", 1}};
    char *unit = NULL;
    double value = g_ascii_strtod(text, &unit);
    for (size_t i = 0; unit != text && value >= 0 && value < 1e18 && i < G_N_ELEMENTS(units); i++) {
        if (strcmp(unit + (*unit == ' '), units[i].name) == 0 && value * units[i].ns < 1e18) {
            *ns = llround(value * units[i].ns);
            return true;
        }
    }
    return false;
}

struct amount units_count(int64_t count)
{
    char digits[24];
    int length = g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, count);
    struct amount amount = {""};
    char *next = amount.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && g_ascii_isdigit(digits[i - 1]) && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    return amount;
}

struct amount units_real(double value)
{
    struct amount amount;
    int decimals = value > 0 ? 2 - (int)floor(log10(value * 1.0005)) : 0;
    if (decimals > 6 || decimals < -6)
        g_snprintf(amount.text, sizeof amount.text, "%.2e", value);
    else
        g_snprintf(amount.text, sizeof amount.text, "%.*f", MAX(decimals, 0), value);
    return amount;
}

struct amount units_events(double count)
{
    static const char *const units[] = {"M", "G", "T", "P", NULL};
    if (count >= 999999.5)
        return scaled(count / 1e6, 1000, units);
    return count < 100 && count != floor(count) ? units_real(count)
                                                : units_count(llround(fmax(count, 0)));
}

struct amount units_bytes(double bytes)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB", NULL};
    struct amount few;
    g_snprintf(few.text, sizeof few.text, "%.0f%s", bytes, bytes > 0 ? " B" : "");
    return bytes < 999.5 ? few : scaled(bytes / 1000, 1000, units);
}
