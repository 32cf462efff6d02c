/* Image codecs (Debian's libstb-dev): hot loops mixed with tiny helpers.
 * build: cc image.c -lm
 * usage: image [rounds] */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { SIDE = 768, BYTES = SIDE * SIDE * 3 };

struct sink {
    unsigned char bytes[2 * BYTES];
    int size;
};

static void append(void *context, void *data, int size)
{
    struct sink *sink = context;
    memcpy(sink->bytes + sink->size, data, (size_t)size);
    sink->size += size;
}

static long decode(struct sink *sink)
{
    int width, height, channels;
    unsigned char *pixels =
        stbi_load_from_memory(sink->bytes, sink->size, &width, &height, &channels, 3);
    long sum = sink->size + pixels[BYTES / 2];
    stbi_image_free(pixels);
    sink->size = 0;
    return sum;
}

int main(int argc, char **argv)
{
    static _Thread_local unsigned char pixels[BYTES];
    static _Thread_local struct sink sink;
    int rounds = argc > 1 ? atoi(argv[1]) : 4;
    long sum = 0;
    for (int round = 0; round < rounds; round++) {
        for (unsigned i = 0; i < BYTES; i++)
            pixels[i] = (unsigned char)((i / 3 % SIDE) * (i / 3 / SIDE + round) / 97 +
                                        (i * 2654435761u >> 30));
        stbi_write_png_to_func(append, &sink, SIDE, SIDE, 3, pixels, SIDE * 3);
        sum += decode(&sink);
        stbi_write_jpg_to_func(append, &sink, SIDE, SIDE, 3, pixels, 90);
        sum += decode(&sink);
    }
    printf("%ld\n", sum);
    return 0;
}
