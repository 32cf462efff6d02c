#ifndef CLI_PAGER_H
#define CLI_PAGER_H

/* If the standard output is a terminal, sends it through the user's pager until dwell exits. */
void pager_start(void);

#endif
