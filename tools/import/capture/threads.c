#include "import/capture/threads.h"

#include <string.h>

#include "import/capture/steps.h"

/* Far above anything real, and low enough for sums not to overflow. */
#define LARGEST_AMOUNT ((uint64_t)1 << 56)

/* Above what the runtime keeps, and leaves room for what an import adds below. */
enum { DEEPEST_NODE = 2000 };

struct gathering {
    const Chunks *chunks;
    const char *bytes;
    int *edge_indices; /* one more than an edge's index, by its place in the file */
    uint64_t address;  /* of the thread's record */
    struct recorded_thread thread;
};

static const struct dwell_edge *follow_edge(const struct gathering *gathering, uint64_t address)
{
    return chunks_follow(gathering->chunks, address, DWELL_CHUNK_EDGES, gathering->address,
                         sizeof(struct dwell_edge));
}

static int *index_cell(const struct gathering *gathering, const struct dwell_edge *edge)
{
    return &gathering->edge_indices[(size_t)((const char *)edge - gathering->bytes) / sizeof *edge];
}

static int edge_index(const struct gathering *gathering, uint64_t address)
{
    const struct dwell_edge *edge = follow_edge(gathering, address);
    return edge ? *index_cell(gathering, edge) - 1 : NONE;
}

static int node_index(const struct gathering *gathering, uint64_t address)
{
    int index = edge_index(gathering, address);
    bool is_node =
        index != NONE &&
        g_array_index(gathering->thread.edges, struct recorded_edge, index).node == index;
    return is_node ? index : NONE;
}

static const struct dwell_edge *record_of(const struct gathering *gathering, int index)
{
    return g_array_index(gathering->thread.edges, struct recorded_edge, index).record;
}

static bool is_merged(const struct gathering *gathering, int index)
{
    return record_of(gathering, index)->flags & DWELL_EDGE_MERGED;
}

static void add_edge(struct gathering *gathering, const struct dwell_edge *record, int parent,
                     int node)
{
    struct recorded_edge edge = {.record = record, .parent = parent, .node = node};
    g_array_append_val(gathering->thread.edges, edge);
    *index_cell(gathering, record) = (int)gathering->thread.edges->len;
}

static void add_node(struct gathering *gathering, const struct dwell_edge *record)
{
    int parent = node_index(gathering, record->parent_address);
    bool fits = record->flags & DWELL_EDGE_MERGED ? !record->parent_address
                                                  : parent != NONE && !is_merged(gathering, parent);
    /* So the real depth is within the stated one. */
    if (fits && parent != NONE && record->depth <= record_of(gathering, parent)->depth)
        gathering->thread.is_damaged = true;
    else if (fits && !*index_cell(gathering, record))
        add_edge(gathering, record, parent, (int)gathering->thread.edges->len);
}

static void add_other_edge(struct gathering *gathering, const struct dwell_edge *record)
{
    int parent = node_index(gathering, record->parent_address);
    int node = node_index(gathering, record->node_address);
    bool merged = record->flags & DWELL_EDGE_MERGED;
    if (parent != NONE && node > 0 && is_merged(gathering, parent) == merged &&
        is_merged(gathering, node) == merged)
        add_edge(gathering, record, parent, node);
}

static int compare_depths(gconstpointer a, gconstpointer b)
{
    return (*(const struct dwell_edge *const *)a)->depth -
           (*(const struct dwell_edge *const *)b)->depth;
}

static bool is_plausible(const struct dwell_edge *edge)
{
    return edge->node_address && edge->hook < DWELL_HOOK_KINDS && edge->depth <= DEEPEST_NODE &&
           (edge->calls | edge->pool_ns | edge->timed_calls) < LARGEST_AMOUNT &&
           (!(edge->flags & DWELL_EDGE_MERGED) ||
            (edge->merged.callee_ns | edge->merged.callee_wait_ns) < LARGEST_AMOUNT);
}

static void gather_edges(struct gathering *gathering, const GPtrArray *own_chunks)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < own_chunks->len; i++) {
        const struct dwell_chunk *chunk = own_chunks->pdata[i];
        const struct dwell_edge *edges = (const struct dwell_edge *)(chunk + 1);
        size_t count =
            chunk->kind == DWELL_CHUNK_EDGES ? chunk_record_count(chunk, sizeof *edges) : 0;
        for (size_t j = 0; j < count; j++) {
            bool is_node =
                edges[j].node_address == chunk->address + sizeof *chunk + j * sizeof *edges;
            if (is_plausible(&edges[j]))
                g_ptr_array_add(is_node ? nodes : others, (gpointer)&edges[j]);
            else if (edges[j].node_address)
                gathering->thread.is_damaged = true;
        }
    }
    g_ptr_array_sort(nodes, compare_depths);
    for (guint i = 0; i < nodes->len; i++)
        add_node(gathering, nodes->pdata[i]);
    for (guint i = 0; i < others->len; i++)
        add_other_edge(gathering, others->pdata[i]);
}

static void gather_samples(struct gathering *gathering, const struct dwell_chunk *chunk)
{
    const struct dwell_sample *records = (const struct dwell_sample *)(chunk + 1);
    for (size_t i = 0; i < chunk_record_count(chunk, sizeof *records); i++) {
        struct recorded_sample sample = {.record = &records[i],
                                         .edge = edge_index(gathering, records[i].edge_address),
                                         .base = edge_index(gathering, records[i].base_address),
                                         .owner = edge_index(gathering, records[i].owner_address)};
        if (sample.edge != NONE && sample.base != NONE && sample.owner != NONE &&
            !is_merged(gathering, sample.base) && !is_merged(gathering, sample.owner) &&
            records[i].wait_kind < DWELL_WAIT_KINDS &&
            (records[i].cpu_ns | records[i].wait_ns) < LARGEST_AMOUNT)
            g_array_append_val(gathering->thread.samples, sample);
    }
}

static void add_item(const struct gathering *gathering, GArray *items, const void *record,
                     uint64_t address, uint64_t edge_address)
{
    struct recorded_item item = {record, address, edge_index(gathering, edge_address)};
    if (item.edge != NONE && !is_merged(gathering, item.edge))
        g_array_append_val(items, item);
}

/* `edge_offset` is where in each record its edge is. */
static void gather_items(const struct gathering *gathering, GArray *items,
                         const struct dwell_chunk *chunk, size_t size, size_t edge_offset)
{
    for (size_t i = 0; i < chunk_record_count(chunk, size); i++) {
        const char *record = (const char *)(chunk + 1) + i * size;
        add_item(gathering, items, record, chunk->address + sizeof *chunk + i * size,
                 G_STRUCT_MEMBER(uint64_t, record, edge_offset));
    }
}

#define GATHER_ITEMS(gathering, array, chunk, type)                                \
    gather_items(gathering, (gathering)->thread.array, chunk, sizeof(struct type), \
                 offsetof(struct type, edge))

static void gather_open_frames(const struct gathering *gathering, size_t most_steps)
{
    uint64_t address = gathering->thread.record->frames_address + sizeof(struct dwell_frame);
    while (most_steps--) {
        const struct dwell_frame *frame = chunks_follow(
            gathering->chunks, address, DWELL_CHUNK_FRAMES, gathering->address, sizeof *frame);
        if (!frame || !frame->position)
            break;
        if (frame->position == DWELL_FRAME_BOUNDARY)
            address = frame->link_address;
        else
            add_item(gathering, gathering->thread.open_frames, frame, address, frame->edge_address);
        address += sizeof *frame;
    }
}

static int find_edge(uint64_t distance, const void *data)
{
    const struct gathering *gathering = data;
    return edge_index(gathering, gathering->thread.record->root_address + distance);
}

static void gather_steps(struct gathering *gathering, const GPtrArray *own_chunks)
{
    for (guint i = 0; i < own_chunks->len; i++) {
        const struct dwell_chunk *chunk = own_chunks->pdata[i];
        if (chunk->kind == DWELL_CHUNK_STEPS &&
            !steps_append(gathering->thread.steps, chunk, find_edge, gathering)) {
            gathering->thread.is_damaged = true;
            break;
        }
    }
}

static void gather_region(struct gathering *gathering, const struct dwell_chunk *chunk)
{
    const struct dwell_region_record *record = (const struct dwell_region_record *)(chunk + 1);
    size_t size = chunk->size - sizeof *chunk;
    if (size <= sizeof *record || !record->id)
        return;
    if (memchr(record->name, '\0', MIN(size - sizeof *record, DWELL_LONGEST_REGION_NAME + 1)) &&
        (record->calls | record->total_ns | record->stray_ends | record->crossed_ends) <
            LARGEST_AMOUNT)
        g_ptr_array_add(gathering->thread.regions, (gpointer)record);
    else
        gathering->thread.is_damaged = true;
}

static void gather_others(struct gathering *gathering, const GPtrArray *own_chunks)
{
    size_t places = 0;
    for (guint i = 0; i < own_chunks->len; i++) {
        struct dwell_chunk *chunk = own_chunks->pdata[i];
        if (chunk->kind == DWELL_CHUNK_SAMPLES)
            gather_samples(gathering, chunk);
        else if (chunk->kind == DWELL_CHUNK_EVENTS)
            GATHER_ITEMS(gathering, events, chunk, dwell_event);
        else if (chunk->kind == DWELL_CHUNK_DURATIONS)
            GATHER_ITEMS(gathering, durations, chunk, dwell_durations);
        else if (chunk->kind == DWELL_CHUNK_CHILDREN)
            GATHER_ITEMS(gathering, children, chunk, dwell_child);
        else if (chunk->kind == DWELL_CHUNK_TRAFFIC)
            GATHER_ITEMS(gathering, traffic, chunk, dwell_traffic);
        else if (chunk->kind == DWELL_CHUNK_COUNTS)
            GATHER_ITEMS(gathering, counts, chunk, dwell_count);
        else if (chunk->kind == DWELL_CHUNK_REGION)
            gather_region(gathering, chunk);
        else if (chunk->kind == DWELL_CHUNK_TRACE)
            g_ptr_array_add(gathering->thread.trace, chunk);
        else if (chunk->kind == DWELL_CHUNK_FRAMES)
            places += chunk_record_count(chunk, sizeof(struct dwell_frame));
    }
    gather_open_frames(gathering, places);
}

static void clear_thread(gpointer data)
{
    struct recorded_thread *thread = data;
    GArray *arrays[] = {thread->edges,    thread->samples,     thread->events,  thread->durations,
                        thread->children, thread->open_frames, thread->traffic, thread->counts};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_ptr_array_unref(thread->regions);
    g_ptr_array_unref(thread->trace);
    g_byte_array_unref(thread->steps);
}

static GArray *new_items(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct recorded_item));
}

static bool gather_thread(struct gathering *gathering, const struct dwell_chunk *chunk,
                          const GPtrArray *own_chunks)
{
    const struct dwell_thread_record *record = (const struct dwell_thread_record *)(chunk + 1);
    if (!own_chunks || !chunk_record_count(chunk, sizeof *record) ||
        (record->flags & DWELL_THREAD_CALIBRATION) ||
        (record->overhead_ns | record->stray_wait_ns) >= LARGEST_AMOUNT)
        return false;
    const struct dwell_edge *root = follow_edge(gathering, record->root_address);
    if (!root || root->flags || root->node_address != record->root_address || !is_plausible(root))
        return false;
    struct recorded_thread *thread = &gathering->thread;
    thread->record = record;
    thread->edges = g_array_new(FALSE, FALSE, sizeof(struct recorded_edge));
    thread->samples = g_array_new(FALSE, FALSE, sizeof(struct recorded_sample));
    thread->events = new_items();
    thread->durations = new_items();
    thread->children = new_items();
    thread->open_frames = new_items();
    thread->traffic = new_items();
    thread->counts = new_items();
    thread->regions = g_ptr_array_new();
    thread->trace = g_ptr_array_new();
    thread->steps = g_byte_array_new();
    add_edge(gathering, root, NONE, 0);
    gather_edges(gathering, own_chunks);
    gather_others(gathering, own_chunks);
    gather_steps(gathering, own_chunks);
    int owner = edge_index(gathering, record->owner_address);
    thread->owner = owner == NONE || is_merged(gathering, owner) ? 0 : owner;
    return true;
}

/* The address of a thread's record -> its chunks. */
static GHashTable *group_by_thread(const Chunks *chunks)
{
    GHashTable *groups =
        g_hash_table_new_full(hash_word, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < chunks->in_order->len; i++) {
        struct dwell_chunk *chunk = chunks->in_order->pdata[i];
        gpointer key = GSIZE_TO_POINTER(chunk->thread_address);
        if (!g_hash_table_contains(groups, key))
            g_hash_table_insert(groups, key, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, key), chunk);
    }
    return groups;
}

/* `indices` has one more than each thread's index, by its address. */
static void add_thread(GArray *threads, GHashTable *indices, struct gathering *gathering)
{
    struct recorded_thread *thread = &gathering->thread;
    struct gathering creator = *gathering;
    creator.address = thread->record->creator_address;
    thread->creator =
        GPOINTER_TO_INT(g_hash_table_lookup(indices, GSIZE_TO_POINTER(creator.address))) - 1;
    thread->creator_edge =
        thread->creator == NONE ? NONE : edge_index(&creator, thread->record->creator_edge_address);
    g_array_append_val(threads, *thread);
    g_hash_table_insert(indices, GSIZE_TO_POINTER(gathering->address),
                        GUINT_TO_POINTER(threads->len));
}

GArray *threads_gather(const Chunks *chunks, const char *bytes, size_t size)
{
    GArray *threads = g_array_new(FALSE, FALSE, sizeof(struct recorded_thread));
    g_array_set_clear_func(threads, clear_thread);
    g_autoptr(GHashTable) groups = group_by_thread(chunks);
    g_autoptr(GHashTable) indices = g_hash_table_new(hash_word, NULL);
    g_autofree int *edge_indices = g_new0(int, size / sizeof(struct dwell_edge) + 1);
    for (guint i = 0; i < chunks->in_order->len; i++) {
        const struct dwell_chunk *chunk = chunks->in_order->pdata[i];
        if (chunk->kind != DWELL_CHUNK_THREAD)
            continue;
        struct gathering gathering = {.chunks = chunks,
                                      .bytes = bytes,
                                      .edge_indices = edge_indices,
                                      .address = chunk->address + sizeof *chunk};
        gpointer key = GSIZE_TO_POINTER(gathering.address);
        if (!g_hash_table_contains(indices, key) &&
            gather_thread(&gathering, chunk, g_hash_table_lookup(groups, key)))
            add_thread(threads, indices, &gathering);
    }
    return threads;
}
