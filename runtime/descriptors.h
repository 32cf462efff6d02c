/* SPDX-License-Identifier: MIT
 * Lets the runtime open files when the program has used up its descriptors. */
#ifndef DWELL_DESCRIPTORS_H
#define DWELL_DESCRIPTORS_H

/* Returns what `work` does. If that is -EMFILE, it runs again with two descriptors to spare, in a
 * process that shares this one's memory. So it must leave none open. Needs the lock. */
long dwell_descriptors_run(long (*work)(void *data), void *data);

#endif
