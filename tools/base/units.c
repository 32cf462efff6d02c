#include "base/units.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* Puts `mark` before every `group` digits from the end; a point comes only once. */
static struct amount write_digits(int64_t value, int group, char mark, const char *suffix)
{
    char digits[sizeof(struct amount)], *end = digits + sizeof digits, *start = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    for (int count = 0; rest || !count || (mark == '.' && count <= group); count++, rest /= 10) {
        if (count && group && (mark == '.' ? count == group : count % group == 0))
            *--start = mark;
        *--start = (char)('0' + rest % 10);
    }
    if (value < 0)
        *--start = '-';
    struct amount amount;
    size_t length = (size_t)(end - start);
    memcpy(amount.text, start, length);
    g_strlcpy(amount.text + length, suffix, sizeof amount.text - length);
    return amount;
}

struct amount units_integer(int64_t value)
{
    return write_digits(value, 0, 0, "");
}

struct amount units_fixed(double value, int decimals, const char *suffix)
{
    double exact = value;
    for (int i = 0; i < decimals; i++)
        exact *= 10;
    double whole = rint(exact);
    /* Near a tie, the product's own rounding would decide. */
    if (!signbit(value) && exact < 1e9 && fabs(exact - whole) < 0.499)
        return write_digits((int64_t)whole, decimals, '.', suffix);
    struct amount amount;
    g_snprintf(amount.text, sizeof amount.text, "%.*f%s", decimals, value, suffix);
    return amount;
}

static struct amount scaled(double value, const char *const *units)
{
    for (; value >= 999.5 && units[1]; units++)
        value /= 1000;
    int decimals = value < 9.995 ? 2 : 0;
    if (!decimals && value < 99.95)
        decimals = 1;
    return units_fixed(value, decimals, *units);
}

struct amount units_time(double ns)
{
    static const char *const units[] = {" ns", " µs", " ms", " s", NULL};
    struct amount amount = {"0"};
    double seconds = round(ns / 1e9), minutes = round(ns / 60e9);
    if (seconds >= 3600)
        g_snprintf(amount.text, sizeof amount.text, "%.0fh %02.0fm", floor(minutes / 60),
                   fmod(minutes, 60));
    else if (seconds >= 1000)
        g_snprintf(amount.text, sizeof amount.text, "%.0fm %02.0fs", floor(seconds / 60),
                   fmod(seconds, 60));
    else if (ns > 0)
        amount = scaled(ns, units);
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
    return write_digits(count, 3, ',', "");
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
    static const char *const units[] = {" M", " G", " T", " P", NULL};
    if (count >= 999999.5)
        return scaled(count / 1e6, units);
    return count < 100 && count != floor(count) ? units_real(count)
                                                : units_count(llround(fmax(count, 0)));
}

struct amount units_bytes(double bytes)
{
    static const char *const units[] = {" kB", " MB", " GB", " TB", NULL};
    return bytes < 999.5 ? units_fixed(bytes, 0, bytes > 0 ? " B" : "")
                         : scaled(bytes / 1000, units);
}
