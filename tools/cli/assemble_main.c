/* clang-as ARGUMENTS... FILE: runs in the place of the assembler, when `dwell compile` has told
 * Clang to use one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "toolchain/expand/clang.h"
#include "toolchain/expand/expand.h"

/* Under -save-temps the file is the user's, so it stays as it is. */
static bool make_input(char *text, size_t size, bool for_library)
{
    g_autoptr(GString) translated = clang_translate(text, size);
    g_autoptr(GString) expanded = expand_hooks(translated->str, for_library);
    int memory = memfd_create("dwell", MFD_CLOEXEC);
    return memory >= 0 &&
           pwrite(memory, expanded->str, expanded->len, 0) == (ssize_t)expanded->len &&
           dup2(memory, STDIN_FILENO) >= 0;
}

int main(int argc, char **argv)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, "as");
    bool for_library = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], EXPAND_LIBRARY_OPTION) == 0)
            for_library = true;
        else
            g_ptr_array_add(words, argv[i]);
    }
    g_autofree char *text = NULL;
    size_t size = 0;
    if (g_file_get_contents(argv[argc - 1], &text, &size, NULL)) {
        if (!make_input(text, size, for_library)) {
            perror("dwell: cannot pass on the assembly");
            return EXIT_FAILURE;
        }
        words->pdata[words->len - 1] = "--";
    }
    g_ptr_array_add(words, NULL);
    execvp("as", (char **)words->pdata);
    perror("dwell: cannot run 'as'; install binutils, or give Clang -fintegrated-as");
    return EXIT_FAILURE;
}
