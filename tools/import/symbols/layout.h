/* What an ELF file's headers say of its code. */
#ifndef SYMBOLS_LAYOUT_H
#define SYMBOLS_LAYOUT_H

#include "import/symbols/binary.h"

struct layout {
    int machine;
    int word_size;
    bool is_big_endian;
    bool is_program;
    guint64 entry;
    struct range code; /* from the first segment to the last instruction, as a gmon.out covers it */
    bool marks_end;    /* with the symbol that glibc's profiler reads */
};

struct layout layout_of(Binary *binary);

/* A copy of the code in `range`; null if the file lacks it. */
GBytes *layout_code(Binary *binary, struct range range);

#endif
