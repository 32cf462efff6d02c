/* SPDX-License-Identifier: MIT */
#include "mappings.h"

#include <fcntl.h>
#include <limits.h>

#include "descriptors.h"
#include "system.h"
#include "text.h"

/* The kernel writes a newline in a path as \012. */
static void unescape(char *path)
{
    const char *from = path;
    while (*from) {
        if (dwell_text_starts_with(from, "\\012")) {
            *path++ = '\n';
            from += 4;
        } else {
            *path++ = *from++;
        }
    }
    *path = '\0';
}

/* A line reads: START-END PERMISSIONS OFFSET DEVICE INODE PATH */
static struct dwell_mapping parse(char *line)
{
    struct dwell_mapping mapping;
    unescape(line);
    const char *cursor = line;
    mapping.start = dwell_text_take_number(&cursor, 16);
    cursor += *cursor == '-';
    mapping.end = dwell_text_take_number(&cursor, 16);
    cursor = dwell_text_skip_fields(cursor, 1);
    mapping.readable = cursor[0] == 'r';
    mapping.executable = cursor[0] && cursor[1] && cursor[2] == 'x';
    cursor = dwell_text_skip_fields(cursor, 1);
    mapping.offset = dwell_text_take_number(&cursor, 16);
    cursor = dwell_text_skip_fields(cursor, 2);
    mapping.inode = dwell_text_take_number(&cursor, 10);
    mapping.path = dwell_text_skip_fields(cursor, 1);
    return mapping;
}

struct scan {
    const char *path;
    bool has_lines;
    bool (*visit)(const struct dwell_mapping *mapping, void *data);
    void *data;
};

static long scan_file(void *data)
{
    static char block[4096], line[PATH_MAX + 128];
    struct scan *scan = data;
    long file = dwell_system_open(AT_FDCWD, scan->path, O_RDONLY);
    size_t length = 0;
    bool wanted = file >= 0;
    for (long size; wanted && (size = dwell_syscall(SYS_read, file, block, sizeof block)) > 0;) {
        for (long i = 0; wanted && i < size; i++) {
            if (block[i] == '\n') {
                line[length] = '\0';
                length = 0;
                struct dwell_mapping mapping = parse(line);
                scan->has_lines = true;
                wanted = scan->visit(&mapping, scan->data);
            } else if (length + 1 < sizeof line) {
                line[length++] = block[i];
            }
        }
    }
    dwell_system_close(file);
    return file < 0 ? file : 0;
}

void dwell_mappings_scan(bool (*visit)(const struct dwell_mapping *mapping, void *data), void *data)
{
    struct scan scan = {.path = "/proc/self/maps", .visit = visit, .data = data};
    dwell_descriptors_run(scan_file, &scan);
    /* That is empty once the main thread has ended. It comes first for the sake of emulators. */
    scan.path = "/proc/thread-self/maps";
    if (!scan.has_lines)
        dwell_descriptors_run(scan_file, &scan);
}
