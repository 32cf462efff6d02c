#include "fuzz.h"

void fuzz_write_file(const char *path, const void *data, size_t size)
{
    remove(path);
    if (!g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        g_error("cannot write %s", path);
}

unsigned fuzz_variant(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    return g_bytes_hash(bytes);
}

uint64_t fuzz_number(GRand *chance, uint64_t old)
{
    static const int widths[] = {8, 16, 24, 31, 32, 56, 60, 62, 63};
    uint64_t edge = (uint64_t)1 << widths[g_rand_int(chance) % G_N_ELEMENTS(widths)];
    uint64_t small = g_rand_int(chance) % 12, bit = (uint64_t)1 << g_rand_int(chance) % 64;
    const uint64_t choices[] = {0,         small,   -small,  edge,     edge - 1, edge - 1,
                                old ^ bit, old + 1, old - 1, old + 64, old - 128};
    return choices[g_rand_int(chance) % G_N_ELEMENTS(choices)];
}

FILE *fuzz_sink(void)
{
    static FILE *sink;
    if (!sink)
        sink = fopen("/dev/null", "we");
    return sink;
}
