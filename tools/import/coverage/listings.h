/* Reads what the gcov tools print for one object file. Each copy of a template adds to a line's
 * count, and has branches of its own. */
#ifndef COVERAGE_LISTINGS_H
#define COVERAGE_LISTINGS_H

#include "import/coverage/coverage.h"

/* From `gcov -b --json-format`. Null if it is not that. */
Coverage *listings_read_json(const char *json);

/* From `llvm-cov gcov -b -c`, run in `folder`. Changes the text. */
Coverage *listings_read_text(char *text, const char *folder);

#endif
