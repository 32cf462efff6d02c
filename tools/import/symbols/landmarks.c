#include "import/symbols/landmarks.h"

#include <string.h>

#include "import/symbols/sections.h"
#include "import/symbols/tables.h"

/* After a dot, a local name may have only numbers, as a nested function or a plain clone does.
 * gprof 2.40 overruns the end of such a name, and so asks the same of the next one in the table. */
static bool is_accepted_local(const struct table_entry *entry)
{
    static GRegex *numbered;
    const char *name = entry->name;
    if (!strpbrk(name, ".$"))
        return *name;
    if (!numbered)
        numbered =
            g_regex_new("^[^.$]*(?:\\.(?:clone\\.|constprop\\.)?[0-9]+)+$", G_REGEX_RAW, 0, NULL);
    const Elf_Data *table = sections_data(entry->elf, ".strtab");
    while (strpbrk(name, ".$")) {
        if (!g_regex_match(numbered, name, 0, NULL))
            return false;
        name += strlen(name) + 1;
        size_t offset = table ? (uintptr_t)name - (uintptr_t)table->d_buf : 0;
        if (!table || offset >= table->d_size || !memchr(name, '\0', table->d_size - offset))
            break;
    }
    return true;
}

static bool is_code(Elf *elf, GElf_Word section)
{
    GElf_Shdr header;
    return gelf_getshdr(elf_getscn(elf, section), &header) && (header.sh_flags & SHF_EXECINSTR);
}

static bool is_landmark(const struct table_entry *entry, struct landmark_rules rules)
{
    int type = GELF_ST_TYPE(entry->raw.st_info), binding = GELF_ST_BIND(entry->raw.st_info);
    if (entry->raw.st_shndx == SHN_UNDEF || type == STT_SECTION || type == STT_FILE ||
        type == STT_GNU_IFUNC)
        return false;
    if (binding == STB_WEAK)
        return type != STT_OBJECT;
    if (!is_code(entry->elf, entry->section))
        return false;
    return binding == STB_GLOBAL ||
           (binding == STB_LOCAL && !rules.skips_locals && is_accepted_local(entry) &&
            (type == STT_FUNC || !rules.skips_local_labels));
}

/* Among aliases, the lowest wins, and then the first. */
static int demerit_of(const struct landmark *landmark)
{
    return landmark->is_local * 8 + !landmark->is_function * 4 +
           (int)MIN(strspn(landmark->name, "_"), 2);
}

static void drop_aliases(GArray *landmarks)
{
    struct landmark *all = (struct landmark *)landmarks->data;
    guint kept = 0;
    for (guint i = 0; i < landmarks->len; i++) {
        if (!kept || all[kept - 1].range.start != all[i].range.start)
            all[kept++] = all[i];
        else if (demerit_of(&all[i]) < demerit_of(&all[kept - 1]))
            all[kept - 1] = all[i];
    }
    g_array_set_size(landmarks, kept);
    for (guint i = 1; i < kept; i++)
        all[i - 1].range.end = all[i].range.start;
}

GArray *landmarks_read(Binary *binary, struct landmark_rules rules)
{
    GArray *landmarks = g_array_new(FALSE, FALSE, sizeof(struct landmark));
    GElf_Addr text_start = 0;
    const Elf_Data *text = sections_data_at(binary_elf(binary), ".text", &text_start);
    struct table_entry entry = {0};
    while (binary_next_entry(binary, &entry)) {
        struct landmark landmark = {{entry.address, text_start + (text ? text->d_size : 0)},
                                    entry.name,
                                    GELF_ST_BIND(entry.raw.st_info) == STB_LOCAL,
                                    GELF_ST_TYPE(entry.raw.st_info) == STT_FUNC};
        if (is_landmark(&entry, rules))
            g_array_append_val(landmarks, landmark);
    }
    ranges_sort(landmarks);
    drop_aliases(landmarks);
    return landmarks;
}
