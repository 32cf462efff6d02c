/* SPDX-License-Identifier: MIT */
#include "image.h"

#include "system.h"
#include "text.h"

static size_t padded(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static void find_build_id(struct dwell_image *image, const char *notes, const ElfW(Phdr) * segment)
{
    size_t alignment = segment->p_align == 8 ? 8 : 4;
    for (size_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= segment->p_filesz;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + offset);
        size_t value = padded(offset + sizeof *note + note->n_namesz, alignment);
        offset = padded(value + note->n_descsz, alignment);
        if (offset <= segment->p_filesz && note->n_type == NT_GNU_BUILD_ID && note->n_descsz &&
            note->n_namesz == sizeof ELF_NOTE_GNU &&
            dwell_text_equal((const char *)(note + 1), ELF_NOTE_GNU)) {
            image->mark = image->build_id = (const uint32_t *)(notes + value);
            image->build_id_size = note->n_descsz;
        }
    }
}

struct dwell_image dwell_image_read(const struct dwell_mapping *head)
{
    const char *bytes = (const char *)head->start;
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)bytes;
    size_t size = head->end - head->start;
    if (!dwell_system_is_readable(head->start) || !dwell_text_starts_with(bytes, ELFMAG) ||
        header->e_phoff > size || header->e_phnum * sizeof(ElfW(Phdr)) > size - header->e_phoff)
        return (struct dwell_image){0};
    struct dwell_image image = {.segments = (const ElfW(Phdr) *)(bytes + header->e_phoff),
                                .segment_count = header->e_phnum,
                                .mark = DWELL_LOW_WORD(&header->e_shoff)};
    for (const ElfW(Phdr) *segment = image.segments + header->e_phnum;
         segment-- > image.segments;) {
        if (segment->p_type == PT_LOAD)
            image.bias = head->start - (segment->p_vaddr - segment->p_offset);
        if (segment->p_type == PT_NOTE && segment->p_offset <= size &&
            segment->p_filesz <= size - segment->p_offset)
            find_build_id(&image, bytes + segment->p_offset, segment);
    }
    return image;
}

const void *dwell_image_segment(const struct dwell_image *image, uint32_t type)
{
    for (size_t i = 0; i < image->segment_count; i++)
        if (image->segments[i].p_type == type)
            return (const void *)(image->bias + image->segments[i].p_vaddr);
    return NULL;
}
