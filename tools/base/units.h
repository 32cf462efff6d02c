/* Numbers as people read them. Each result is a value that holds its own text. */
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include <stdbool.h>
#include <stdint.h>

struct amount {
    char text[32];
};

/* What printf makes of "%d" and of "%.*f", and then the suffix. A large report has millions, for
 * which printf would take most of its time. */
struct amount units_integer(int64_t value);
struct amount units_fixed(double value, int decimals, const char *suffix);

/* Three digits and the unit that suits: "0", "1.25 ns", "340 µs", "12.0 s", "2h 05m". */
struct amount units_time(double ns);

/* Reads a number and its unit: s, ms, us, µs or ns. */
bool units_parse_time(const char *text, int64_t *ns);

/* "1,234,567" */
struct amount units_count(int64_t count);

/* A count that may be large, or a mean: "0.25", "10,002", "1.25 M". */
struct amount units_events(double count);

/* Three digits: "0.0833", "12.3", "1250". */
struct amount units_real(double value);

/* "12.3 MB" */
struct amount units_bytes(double bytes);

#endif
