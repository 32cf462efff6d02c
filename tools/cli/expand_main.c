/* dwell-expand program|library [FILE]: the step that dwell.specs puts between GCC and the
 * assembler. It rewrites FILE in place; under -pipe there is none, and it is a filter. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "toolchain/expand/expand.h"

int main(int argc, char **argv)
{
    const char *path = argc > 2 ? argv[2] : NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path ? path : "/dev/stdin", &text, NULL, &error)) {
        fprintf(stderr, "dwell: %s\n", error->message);
        return EXIT_FAILURE;
    }
    g_autoptr(GString) expanded = expand_hooks(text, argc > 1 && strcmp(argv[1], "library") == 0);
    FILE *out = path ? fopen(path, "w") : stdout;
    if (!out || fwrite(expanded->str, 1, expanded->len, out) != expanded->len || fclose(out) != 0) {
        perror("dwell: cannot write the assembly");
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
