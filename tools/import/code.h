/* Adds what a profile needs to show its program's code without any other file: lines, inlined
 * calls, instructions, source text and coverage. */
#ifndef IMPORT_CODE_H
#define IMPORT_CODE_H

#include "import/catalog.h"
#include "import/coverage/coverage.h"
#include "import/source_files.h"

/* Comes last, when the profile has all its functions and places. `snapshot` and `coverage` may be
 * null. */
void code_import(Profile *profile, Catalog *catalog, const Snapshot *snapshot,
                 const Coverage *coverage);

#endif
