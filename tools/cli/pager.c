#include "cli/pager.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static FILE *pager;

static void wait_for_pager(void)
{
    fflush(NULL);
    close(STDOUT_FILENO);
    pclose(pager);
}

void pager_start(void)
{
    if (pager || !isatty(STDOUT_FILENO))
        return;
    g_autofree char *less = g_find_program_in_path("less");
    const char *command = g_getenv("DWELL_PAGER");
    command = command ? command : g_getenv("PAGER");
    command = command ? command : less ? "less" : "";
    /* Output that fits on the screen just stays there, and long rows do not wrap. */
    g_setenv("LESS", "FSX", FALSE);
    // NOLINTNEXTLINE(cert-env33-c): a pager is a command for the shell
    if (!*command || g_strcmp0(g_getenv("TERM"), "dumb") == 0 || !(pager = popen(command, "we")))
        return;
    /* Ctrl-C is the pager's now. */
    signal(SIGINT, SIG_IGN);
    dup2(fileno(pager), STDOUT_FILENO);
    atexit(wait_for_pager);
}
