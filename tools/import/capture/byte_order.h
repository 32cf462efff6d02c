/* Turns a recording from a processor of the other byte order into one of this one. */
#ifndef CAPTURE_BYTE_ORDER_H
#define CAPTURE_BYTE_ORDER_H

#include <stdbool.h>
#include <stddef.h>

#include "dwell_recording.h"

/* Returns whether the header needed it. */
bool byte_order_adapt_header(struct dwell_header *header);

/* The chunks that follow such a header, as far as they are whole. */
void byte_order_adapt_chunks(char *bytes, size_t size);

#endif
