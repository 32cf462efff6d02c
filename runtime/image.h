/* SPDX-License-Identifier: MIT
 * The ELF headers of a file that is mapped into the process. */
#ifndef DWELL_IMAGE_H
#define DWELL_IMAGE_H

#include <link.h>

#include "mappings.h"

struct dwell_image {
    uintptr_t bias;
    const ElfW(Phdr) * segments; /* null if it is no ELF file */
    size_t segment_count;
    const uint32_t *build_id;
    size_t build_id_size;
    const uint32_t *mark; /* a word that another file in its place is unlikely to match */
};

/* Reads what `head` maps of the start of a file, and nothing beyond that mapping. */
struct dwell_image dwell_image_read(const struct dwell_mapping *head);

static inline struct dwell_image dwell_image_of(const struct dl_phdr_info *info)
{
    return (struct dwell_image){
        .bias = info->dlpi_addr, .segments = info->dlpi_phdr, .segment_count = info->dlpi_phnum};
}

/* Where the first segment of that type is loaded; null if there is none. */
const void *dwell_image_segment(const struct dwell_image *image, uint32_t type);

#endif
