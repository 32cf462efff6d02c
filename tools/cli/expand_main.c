/* dwell-expand [FILE]: the step that dwell.specs puts between GCC and the assembler. It rewrites
 * FILE in place; under -pipe there is none, and it is a filter. */
#include <stdio.h>
#include <stdlib.h>

#include "toolchain/expand/expand.h"

int main(int argc, char **argv)
{
    const char *path = argc > 1 ? argv[1] : NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path ? path : "/dev/stdin", &text, NULL, &error)) {
        fprintf(stderr, "dwell: %s\n", error->message);
        return EXIT_FAILURE;
    }
    g_autoptr(GString) expanded = expand_hooks(text);
    FILE *out = path ? fopen(path, "w") : stdout;
    if (!out || fwrite(expanded->str, 1, expanded->len, out) != expanded->len || fclose(out) != 0) {
        perror("dwell: cannot write the assembly");
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
