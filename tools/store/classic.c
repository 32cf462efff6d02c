#include "store/classic.h"

Classic *classic_new(bool is_by_line)
{
    Classic *classic = g_new(Classic, 1);
    *classic = (Classic){.entries = g_array_new(FALSE, FALSE, sizeof(struct classic_entry)),
                         .arcs = g_array_new(FALSE, FALSE, sizeof(struct classic_arc)),
                         .is_by_line = is_by_line,
                         .arc_indices = pair_map_new(),
                         .entry_indices = hash_text_table_new(),
                         .texts = g_string_chunk_new(4096)};
    return classic;
}

void classic_free(Classic *classic)
{
    g_array_unref(classic->entries);
    g_array_unref(classic->arcs);
    g_hash_table_unref(classic->arc_indices);
    g_hash_table_unref(classic->entry_indices);
    g_string_chunk_free(classic->texts);
    g_free(classic);
}

const char *classic_keep(Classic *classic, const char *text)
{
    return text ? g_string_chunk_insert_const(classic->texts, text) : NULL;
}

int classic_add_entry(Classic *classic, struct classic_entry entry)
{
    entry.symbol = g_string_chunk_insert(classic->texts, entry.symbol);
    entry.file = classic_keep(classic, entry.file);
    entry.unit = classic_keep(classic, entry.unit);
    return (int)g_array_append_val(classic->entries, entry)->len - 1;
}

void classic_add_arc(Classic *classic, struct classic_arc arc)
{
    int index = pair_map_get(classic->arc_indices, arc.caller, arc.callee);
    if (index == NONE) {
        pair_map_set(classic->arc_indices, arc.caller, arc.callee, (int)classic->arcs->len);
        g_array_append_val(classic->arcs, arc);
        return;
    }
    struct classic_arc *sum = &g_array_index(classic->arcs, struct classic_arc, index);
    calls_add(&sum->calls, arc.calls);
    sum->self_weight += arc.self_weight;
    sum->children_weight += arc.children_weight;
}
