#include <string.h>

#include "base/text.h"
#include "report/annotate.h"

enum { INSTRUCTIONS_AROUND = 6, LONGEST_UNFOLDED = 80, COLD_DIVISOR = 200, LONGEST_EXCERPT = 120 };

struct instruction {
    guint64 address;
    char *text; /* null for all of one hook */
    struct stretch stretch;
    struct instruction_cost cost;
    bool is_shown;
};

struct listing {
    const struct page *page;
    const Instructions *instructions;
    report_decoder *decode;
    int function;
    struct table *table;
};

static struct instruction *instruction_at(const GArray *code, guint index)
{
    return &g_array_index(code, struct instruction, index);
}

static void clear_instruction(gpointer instruction)
{
    g_free(((struct instruction *)instruction)->text);
}

/* Past the last one, it starts beyond any code. */
static struct stretch stretch_at(const Profile *profile, const struct piece *piece, size_t index)
{
    struct stretch stretch = {UINT32_MAX, 0, 0};
    if (index >= g_bytes_get_size(piece->stretches) / sizeof stretch)
        return stretch;
    memcpy(&stretch, (const struct stretch *)g_bytes_get_data(piece->stretches, NULL) + index,
           sizeof stretch);
    guint32 source = GUINT32_FROM_LE(stretch.source);
    return (struct stretch){GUINT32_FROM_LE(stretch.offset),
                            source == STRETCH_HOOK || source <= profile->sources->len ? source : 0,
                            GUINT32_FROM_LE(stretch.line) & INT_MAX};
}

/* Sets its text, and returns its size. */
static size_t decode_one(const struct listing *listing, struct instruction *instruction,
                         const guint8 *bytes, size_t size)
{
    const Profile *profile = listing->page->profile;
    int module = profile_function(profile, listing->function)->module;
    g_autoptr(GString) text = g_string_new(NULL);
    guint64 target = 0;
    size_t taken = listing->decode(profile_module(profile, module)->machine, bytes, size,
                                   instruction->address, text, &target);
    int callee =
        target ? instructions_function_at(listing->instructions, module, (int64_t)target) : NONE;
    if (callee != NONE)
        g_string_append_printf(text, " <%s>", page_label(listing->page, callee));
    instruction->text = g_strdup(g_strdelimit(text->str, "\t", ' '));
    return CLAMP(taken, 1, size);
}

static void decode_piece(const struct listing *listing, const struct piece *piece, GArray *code)
{
    const Profile *profile = listing->page->profile;
    size_t size = 0, next = 0;
    const guint8 *bytes = g_bytes_get_data(piece->bytes, &size);
    struct stretch stretch = {0};
    for (size_t at = 0, taken; at < size; at += taken) {
        while (stretch_at(profile, piece, next).offset <= at)
            stretch = stretch_at(profile, piece, next++);
        struct instruction instruction = {.address = (guint64)piece->address + at,
                                          .stretch = stretch};
        taken = stretch.source == STRETCH_HOOK
                    ? MIN(stretch_at(profile, piece, next).offset, size) - at
                    : decode_one(listing, &instruction, bytes + at, size - at);
        instruction.cost = instructions_cost(listing->instructions,
                                             profile_function(profile, listing->function)->module,
                                             (int64_t)instruction.address, taken);
        g_array_append_val(code, instruction);
    }
}

static int64_t time_of(const GArray *code, guint first, guint end)
{
    int64_t ns = 0;
    for (guint i = first; i < end; i++)
        calls_add(&ns, instruction_at(code, i)->cost.ns);
    return ns;
}

static void choose_shown(const GArray *code, bool folds)
{
    int64_t ns = time_of(code, 0, code->len);
    for (guint i = 0; i < code->len; i++) {
        if (folds && ns && code->len > LONGEST_UNFOLDED &&
            instruction_at(code, i)->cost.ns <= ns / COLD_DIVISOR)
            continue;
        for (guint j = MAX(i, INSTRUCTIONS_AROUND) - INSTRUCTIONS_AROUND;
             j < MIN(i + INSTRUCTIONS_AROUND + 1, code->len); j++)
            instruction_at(code, j)->is_shown = true;
    }
}

static int source_of(const struct instruction *instruction)
{
    return instruction->stretch.source == STRETCH_HOOK ? NONE
                                                       : (int)instruction->stretch.source - 1;
}

static void add_data(const struct listing *listing, const struct instruction *instruction)
{
    const Profile *profile = listing->page->profile;
    int source = source_of(instruction);
    table_add(listing->table, cell_text(profile_function(profile, listing->function)->name));
    table_add(listing->table,
              cell_text(source == NONE ? NULL : profile_source(profile, source)->path));
    const int64_t figures[] = {source == NONE ? UNKNOWN : (int64_t)instruction->stretch.line,
                               (int64_t)instruction->address, instruction->cost.ns,
                               instruction->cost.samples};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        table_add(listing->table, figures_optional(figures[i]));
    table_add(listing->table, cell_text(instruction->text));
}

static void add_row(const struct listing *listing, int64_t ns, const char *where, const char *what)
{
    figures_add_share(listing->table, listing->page, ns);
    table_add(listing->table, cell_text(where));
    table_add(listing->table, cell_text(what));
}

static void add_source_line(const struct listing *listing, int source, int line)
{
    g_autofree char *place = figures_place(listing->page, source, line);
    g_autofree char *text = document_line(page_document(listing->page, source), line, false);
    if (text)
        text_cut(g_strstrip(text), LONGEST_EXCERPT);
    add_row(listing, 0, place, text);
}

static void add_text(const struct listing *listing, const GArray *code)
{
    struct stretch shown = {0};
    for (guint i = 0, end; i < code->len; i = end) {
        const struct instruction *instruction = instruction_at(code, i);
        for (end = i + 1;
             !instruction->is_shown && end < code->len && !instruction_at(code, end)->is_shown;)
            end++;
        if (end > i + 1) {
            g_autofree char *text = g_strdup_printf("… %u instructions", end - i);
            add_row(listing, time_of(code, i, end), NULL, text);
            shown.source = 0;
            continue;
        }
        if (source_of(instruction) != NONE && (instruction->stretch.source != shown.source ||
                                               instruction->stretch.line != shown.line)) {
            shown = instruction->stretch;
            add_source_line(listing, source_of(instruction), (int)shown.line);
        }
        g_autofree char *address = g_strdup_printf("%" G_GINT64_MODIFIER "x", instruction->address);
        g_autofree char *text =
            g_strconcat("    ", instruction->text ? instruction->text : "(dwell's hook)", NULL);
        add_row(listing, instruction->cost.ns, address, text);
    }
}

static void write_function(struct listing listing, bool folds)
{
    const struct page *page = listing.page;
    g_autoptr(GArray) pieces = instructions_pieces(listing.instructions, listing.function);
    g_autoptr(GArray) code = g_array_new(FALSE, FALSE, sizeof(struct instruction));
    g_array_set_clear_func(code, clear_instruction);
    for (guint i = 0; i < pieces->len; i++)
        decode_piece(&listing, profile_piece(page->profile, g_array_index(pieces, int, i)), code);
    if (page->format != TABLE_TEXT) {
        for (guint i = 0; i < code->len; i++)
            add_data(&listing, instruction_at(code, i));
        return;
    }
    choose_shown(code, folds);
    report_function_title(page, listing.function, time_of(code, 0, code->len));
    if (profile_function(page->profile, listing.function)->source != NONE)
        page_remark_on(page, profile_function(page->profile, listing.function)->source);
    listing.table = page_begin_table(page);
    figures_add_columns(listing.table,
                        (const char *[]){"%",
                                         page->profile->metric ? page_metric_name(page) : "time",
                                         "at", "", NULL},
                        1);
    add_text(&listing, code);
    page_end_table(page, listing.table);
}

void report_assembly(const struct page *page, const Instructions *instructions,
                     const GArray *functions, report_decoder *decode, bool folds)
{
    bool is_text = page->format == TABLE_TEXT;
    struct listing listing = {page, instructions, decode, NONE,
                              is_text ? NULL : page_begin_table(page)};
    g_autofree char *self = page_title(page, "self");
    if (!is_text)
        figures_add_columns(listing.table,
                            (const char *[]){"name", "file", "line", "address", self, "samples",
                                             "instruction", NULL},
                            0);
    for (guint i = 0; i < functions->len; i++) {
        listing.function = g_array_index(functions, int, i);
        write_function(listing, folds);
    }
    if (!is_text)
        page_end_table(page, listing.table);
}
