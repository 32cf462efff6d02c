/* SPDX-License-Identifier: MIT */
#include "text.h"

#include "table.h"

struct dwell_text dwell_text_in(char *buffer, size_t capacity)
{
    buffer[0] = '\0';
    return (struct dwell_text){.bytes = buffer, .capacity = capacity};
}

void dwell_text_add(struct dwell_text *text, const char *string)
{
    while (*string && text->length + 1 < text->capacity)
        text->bytes[text->length++] = *string++;
    text->bytes[text->length] = '\0';
    text->overflowed |= *string != '\0';
}

void dwell_text_add_number(struct dwell_text *text, uint64_t number)
{
    char digits[21];
    char *first = &digits[sizeof digits - 1];
    *first = '\0';
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    dwell_text_add(text, first);
}

void dwell_text_truncate(struct dwell_text *text, size_t length)
{
    text->length = length;
    text->bytes[length] = '\0';
}

size_t dwell_text_length(const char *string)
{
    size_t length = 0;
    while (string[length])
        length++;
    return length;
}

bool dwell_text_starts_with(const char *string, const char *prefix)
{
    while (*prefix && *prefix == *string) {
        prefix++;
        string++;
    }
    return !*prefix;
}

bool dwell_text_equal(const char *a, const char *b)
{
    return dwell_text_starts_with(a, b) && !a[dwell_text_length(b)];
}

static unsigned digit_value(char digit)
{
    if (digit >= '0' && digit <= '9')
        return (unsigned)(digit - '0');
    return digit >= 'a' && digit <= 'f' ? (unsigned)(digit - 'a' + 10) : 16;
}

uint64_t dwell_text_take_number(const char **cursor, unsigned base)
{
    uint64_t number = 0;
    for (; digit_value(**cursor) < base; ++*cursor)
        number = number * base + digit_value(**cursor);
    return number;
}

const char *dwell_text_skip_fields(const char *cursor, unsigned count)
{
    while (count--) {
        while (*cursor && *cursor != ' ')
            cursor++;
        while (*cursor == ' ')
            cursor++;
    }
    return cursor;
}

uint64_t dwell_text_hash(uint64_t hash, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = dwell_table_mix(hash + (unsigned char)bytes[i] + 1);
    return hash;
}
