/* An interrupt waits for the instruction that holds the processor up, and for the trivial ones that
 * finish along with it, so a sample names a later one. This steps back, as far as the way that
 * control came is certain. */
#ifndef SYMBOLS_SKID_H
#define SYMBOLS_SKID_H

#include "import/symbols/binary.h"

typedef struct skid Skid;

Skid *skid_new(void);
void skid_free(Skid *skid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Skid, skid_free)

/* Only x86-64 code is read, and each function once. */
guint64 skid_undo(Skid *skid, Binary *binary, int machine, guint64 address);

#endif
