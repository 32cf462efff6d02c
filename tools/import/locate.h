/* Finds the file that a recorded module was loaded from. */
#ifndef IMPORT_LOCATE_H
#define IMPORT_LOCATE_H

#include "base/error.h"
#include "dwell_recording.h"
#include "import/symbols/binary.h"

/* Looks at the recorded path, and then in the folders of `search`.
 * A file that is not the very one that ran is never returned. */
Binary *locate_binary(const struct dwell_module *module, const char *const *search, GError **error);

/* Hexadecimal; null if it has none. */
char *locate_build_id(const struct dwell_module *module);

#endif
