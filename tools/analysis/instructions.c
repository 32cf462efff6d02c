#include "analysis/instructions.h"

#include "analysis/ranking.h"
#include "base/groups.h"
#include "base/search.h"

/* An address that was sampled, or at which a function starts. */
struct mark {
    int module;
    uint64_t address;
    int function;
    struct instruction_cost before; /* of all earlier marks */
};

struct instructions {
    const Profile *profile;
    GArray *marks; /* in order, and then one that is past all */
    Groups *pieces;
};

static int compare_marks(gconstpointer a, gconstpointer b)
{
    const struct mark *first = a, *second = b;
    if (first->module != second->module)
        return first->module < second->module ? -1 : 1;
    return (first->address > second->address) - (first->address < second->address);
}

static void add_mark(GArray *marks, struct mark mark)
{
    g_array_append_val(marks, mark);
}

Instructions *instructions_new(const Profile *profile)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(struct mark));
    int ids = 0;
    for (int i = 0; i < profile_count(profile, functions); i++) {
        const struct function *function = profile_function(profile, i);
        if (function->address)
            add_mark(marks, (struct mark){function->module, (uint64_t)function->address, i, {0}});
        ids = MAX(ids, profile_function_id(profile, i));
    }
    for (int i = 0; i < profile_count(profile, spots); i++) {
        const struct spot *spot = profile_spot(profile, i);
        struct place place = profile_place_of(profile, spot);
        add_mark(marks,
                 (struct mark){
                     place.module, (uint64_t)place.address, NONE, {spot->samples, spot->share_ns}});
    }
    add_mark(marks, (struct mark){INT_MAX, UINT64_MAX, NONE, {0}});
    g_array_sort(marks, compare_marks);
    struct instruction_cost sum = {0};
    for (guint i = 0; i < marks->len; i++) {
        struct mark *mark = &g_array_index(marks, struct mark, i);
        struct instruction_cost own = mark->before;
        mark->before = sum;
        calls_add(&sum.samples, own.samples);
        calls_add(&sum.ns, own.ns);
    }
    Instructions *instructions = g_new(Instructions, 1);
    *instructions = (Instructions){
        profile, marks, groups_new(profile->pieces, offsetof(struct piece, function), ids)};
    return instructions;
}

void instructions_free(Instructions *instructions)
{
    g_array_unref(instructions->marks);
    groups_free(instructions->pieces);
    g_free(instructions);
}

static const struct mark *mark_from(const Instructions *instructions, int module, uint64_t address)
{
    struct mark key = {.module = module, .address = address};
    return &g_array_index(instructions->marks, struct mark,
                          search_lower_bound(instructions->marks, &key, compare_marks));
}

struct instruction_cost instructions_cost(const Instructions *instructions, int module,
                                          int64_t address, size_t size)
{
    struct instruction_cost start = mark_from(instructions, module, (uint64_t)address)->before,
                            end = mark_from(instructions, module, (uint64_t)address + size)->before;
    return (struct instruction_cost){end.samples - start.samples, end.ns - start.ns};
}

GArray *instructions_pieces(const Instructions *instructions, int function)
{
    const Groups *pieces = instructions->pieces;
    int whole = profile_function_id(instructions->profile, function) - 1;
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)),
                               pieces->rows + pieces->starts[whole],
                               (guint)groups_size(pieces, whole));
}

GArray *instructions_rank(const Instructions *instructions, const bool *chosen, double least_ns)
{
    const Profile *profile = instructions->profile;
    g_autofree int64_t *times = g_new(int64_t, profile->functions->len + 1);
    for (int i = 0; i < profile_count(profile, functions); i++) {
        g_autoptr(GArray) pieces = instructions_pieces(instructions, i);
        times[i] = UNKNOWN;
        for (guint j = 0;
             chosen[i] && profile_function(profile, i)->module != NONE && j < pieces->len; j++) {
            const struct piece *piece = profile_piece(profile, g_array_index(pieces, int, j));
            calls_add(&times[i],
                      instructions_cost(instructions, profile_function(profile, i)->module,
                                        piece->address, g_bytes_get_size(piece->bytes))
                          .ns);
        }
    }
    return ranking_by(profile, times, least_ns);
}

int instructions_function_at(const Instructions *instructions, int module, int64_t address)
{
    const struct mark *mark = mark_from(instructions, module, (uint64_t)address);
    return mark->module == module && mark->address == (uint64_t)address ? mark->function : NONE;
}
