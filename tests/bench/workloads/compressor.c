/* Brotli, there and back, on C source at four qualities. usage: compressor ROUNDS */
#include <brotli/decode.h>
#include <brotli/encode.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 1 << 21 };

struct buffers {
    uint8_t text[MOST], packed[MOST], unpacked[MOST];
};

static size_t round_trip(struct buffers *buffers, int quality, size_t size)
{
    size_t packed = MOST, unpacked = MOST;
    if (!BrotliEncoderCompress(quality, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_TEXT, size,
                               buffers->text, &packed, buffers->packed) ||
        !BrotliDecoderDecompress(packed, buffers->packed, &unpacked, buffers->unpacked))
        abort();
    return packed + unpacked;
}

int main(int argc, char **argv)
{
    struct buffers *buffers = malloc(sizeof *buffers);
    FILE *file = fopen("/usr/share/duktape/duktape.c", "r");
    if (!buffers || !file || fread(buffers->text, 1, MOST, file) != MOST)
        abort();
    size_t sum = 0;
    for (long round = argc > 1 ? strtol(argv[1], NULL, 10) : 1; round > 0; round--)
        sum += round_trip(buffers, 1, MOST) + round_trip(buffers, 5, MOST) +
               round_trip(buffers, 9, MOST / 2) + round_trip(buffers, 11, MOST / 32);
    printf("%zu\n", sum);
    free(buffers);
    return fclose(file);
}
