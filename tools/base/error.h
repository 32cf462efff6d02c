/* Functions that can fail take a GError ** last, and return false or null. A message names the
 * thing, the cause and the next step. Only cli/ prints it. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

#define DWELL_ERROR g_quark_from_static_string("dwell")

#define error_set(error, ...) g_set_error(error, DWELL_ERROR, 0, __VA_ARGS__)

/* Sets the error, and is false. */
#define fail(error, ...) (error_set(error, __VA_ARGS__), false)

#endif
