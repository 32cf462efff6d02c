/* SPDX-License-Identifier: MIT
 * The little string handling that the runtime needs; libc's may be replaced by the program. */
#ifndef DWELL_TEXT_H
#define DWELL_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A string under construction, always ended by NUL. */
struct dwell_text {
    char *bytes;
    size_t capacity;
    size_t length;
    bool overflowed;
};

struct dwell_text dwell_text_in(char *buffer, size_t capacity);
void dwell_text_add(struct dwell_text *text, const char *string);
void dwell_text_add_number(struct dwell_text *text, uint64_t number);
void dwell_text_truncate(struct dwell_text *text, size_t length);

size_t dwell_text_length(const char *string);
bool dwell_text_starts_with(const char *string, const char *prefix);
bool dwell_text_equal(const char *a, const char *b);

/* Mixes `size` bytes into `hash`. */
uint64_t dwell_text_hash(uint64_t hash, const char *bytes, size_t size);

/* Reads digits in base 10 or 16, and moves `cursor` past them. */
uint64_t dwell_text_take_number(const char **cursor, unsigned base);

/* The start of the field that lies `count` space-separated fields further on. */
const char *dwell_text_skip_fields(const char *cursor, unsigned count);

#endif
