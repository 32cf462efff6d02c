#include "import/parallel/meetings.h"

#include "base/heap.h"

struct group {
    uint64_t id;
    int size;
    enum dwell_scope scope;
    int process; /* NONE unless that is its scope */
    GPtrArray *waiting;
    GHashTable *seats; /* rank -> the cursor that stands for it in the next meeting */
};

struct cursor {
    struct attendance next;
    const uint8_t *at, *end;
    uint64_t clock_ns; /* at the end of its last meeting */
    struct group *group;
    guint turn;
    GQueue queue; /* while it has its rank's seat: that rank's other threads, for later meetings */
};

struct replay {
    const GArray *workers;
    const struct meeting_visitor *visitor;
    void *data;
    struct cursor *cursors;
    GHashTable *groups;
    GArray *ready;   /* workers, by their next arrival */
    GArray *blocked; /* the first to come to each meeting, by when it left; some are long gone */
};

static guint hash_group(gconstpointer key)
{
    const struct group *group = key;
    return hash_word(GSIZE_TO_POINTER(hash_word(GSIZE_TO_POINTER(group->id)) +
                                      ((gsize)group->size << 32) + (guint)group->process * 4ULL));
}

static gboolean are_one_group(gconstpointer a, gconstpointer b)
{
    const struct group *first = a, *second = b;
    return first->id == second->id && first->size == second->size &&
           first->scope == second->scope && first->process == second->process;
}

static void free_group(gpointer group)
{
    g_ptr_array_unref(((struct group *)group)->waiting);
    g_hash_table_unref(((struct group *)group)->seats);
    g_free(group);
}

static struct group *group_of(struct replay *replay, const struct step_item *item, int process)
{
    struct group wanted = {item->numbers[STEP_GROUP_ID],
                           (int)item->numbers[STEP_GROUP_SIZE],
                           (enum dwell_scope)item->numbers[STEP_GROUP_SCOPE],
                           NONE,
                           NULL,
                           NULL};
    wanted.process = wanted.scope == DWELL_SCOPE_PROCESS ? process : NONE;
    struct group *group = g_hash_table_lookup(replay->groups, &wanted);
    if (!group) {
        wanted.waiting = g_ptr_array_new();
        wanted.seats = g_hash_table_new(hash_word, NULL);
        g_hash_table_add(replay->groups, group = g_memdup2(&wanted, sizeof wanted));
    }
    return group;
}

/* Low enough for differences not to overflow. */
static int64_t run_ns(const struct worker *worker, uint64_t ns)
{
    return CLAMP((int64_t)(ns + (uint64_t)worker->offset_ns), -((int64_t)1 << 60),
                 (int64_t)1 << 60);
}

static void advance(struct replay *replay, int index)
{
    const struct worker *worker = worker_at(replay->workers, index);
    struct cursor *cursor = &replay->cursors[index];
    struct attendance *next = &cursor->next;
    cursor->turn++;
    for (next->details = next->details_end = cursor->at;
         steps_next(&cursor->at, cursor->end, &next->item); next->details_end = cursor->at) {
        if (next->item.kind == DWELL_STEP_GROUP)
            cursor->group = group_of(replay, &next->item, worker->process);
        if (next->item.kind >= DWELL_STEP_MEETING && cursor->group) {
            next->arrival_ns = run_ns(worker, cursor->clock_ns += next->item.numbers[STEP_ARRIVAL]);
            next->exit_ns = run_ns(worker, cursor->clock_ns += next->item.numbers[STEP_DURATION]);
            heap_push(replay->ready, (struct heap_item){next->arrival_ns, index, 0});
            return;
        }
        if (next->item.kind == DWELL_STEP_SERIAL) {
            if (replay->visitor->pass_on)
                replay->visitor->pass_on(next, replay->data);
            next->details = cursor->at;
        }
    }
}

/* Null if it needs none. Copies of a communicator are one group, which several threads of a rank
 * may wait for at once. */
static gpointer seat_of(const struct replay *replay, const struct cursor *cursor)
{
    return cursor->group->scope == DWELL_SCOPE_RANKS
               ? GINT_TO_POINTER(worker_at(replay->workers, cursor->next.worker)->rank + 1)
               : NULL;
}

static bool take_seat(const struct replay *replay, struct cursor *cursor)
{
    gpointer seat = seat_of(replay, cursor);
    struct cursor *holder = seat ? g_hash_table_lookup(cursor->group->seats, seat) : cursor;
    if (!holder)
        g_hash_table_insert(cursor->group->seats, seat, holder = cursor);
    if (holder != cursor)
        g_queue_push_tail(&holder->queue, cursor);
    return holder == cursor;
}

static void leave_seat(struct replay *replay, struct cursor *cursor)
{
    struct cursor *heir = g_queue_pop_head(&cursor->queue);
    if (!heir) {
        g_hash_table_remove(cursor->group->seats, seat_of(replay, cursor));
        return;
    }
    heir->queue = cursor->queue;
    g_queue_init(&cursor->queue);
    g_hash_table_insert(cursor->group->seats, seat_of(replay, cursor), heir);
    heap_push(replay->ready, (struct heap_item){heir->next.arrival_ns, heir->next.worker, 0});
}

static void hold(struct replay *replay, struct group *group)
{
    GPtrArray *waiting = group->waiting;
    struct meeting meeting = {group->scope, group->size,
                              (const struct attendance *const *)waiting->pdata, (int)waiting->len};
    replay->visitor->meet(&meeting, replay->data);
    for (int i = 0; i < meeting.count; i++) {
        leave_seat(replay, &replay->cursors[meeting.members[i]->worker]);
        advance(replay, meeting.members[i]->worker);
    }
    g_ptr_array_set_size(waiting, 0);
}

static void arrive(struct replay *replay, int index)
{
    struct cursor *cursor = &replay->cursors[index];
    GPtrArray *waiting = cursor->group->waiting;
    if (!take_seat(replay, cursor))
        return;
    g_ptr_array_add(waiting, &cursor->next);
    if ((int)waiting->len == cursor->group->size)
        hold(replay, cursor->group);
    else if (waiting->len == 1)
        heap_push(replay->blocked, (struct heap_item){cursor->next.exit_ns, index, cursor->turn});
}

/* When all are waiting, the meeting that ended first is one whose other members have no record. */
static void release_first(struct replay *replay)
{
    struct heap_item first = heap_pop(replay->blocked);
    if (replay->cursors[first.value].turn == first.turn)
        hold(replay, replay->cursors[first.value].group);
}

static void drop_the_gone(struct replay *replay)
{
    while (replay->blocked->len) {
        const struct heap_item *first = (const struct heap_item *)replay->blocked->data;
        if (replay->cursors[first->value].turn == first->turn)
            break;
        heap_pop(replay->blocked);
    }
}

void meetings_replay(const GArray *workers, const struct meeting_visitor *visitor, void *data)
{
    g_autofree struct cursor *cursors = g_new0(struct cursor, workers->len);
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(hash_group, are_one_group, free_group, NULL);
    g_autoptr(GArray) ready = heap_new();
    g_autoptr(GArray) blocked = heap_new();
    struct replay replay = {workers, visitor, data, cursors, groups, ready, blocked};
    for (int i = 0; i < (int)workers->len; i++) {
        const GByteArray *steps = worker_at(workers, i)->steps;
        cursors[i] =
            (struct cursor){.next.worker = i, .at = steps->data, .end = steps->data + steps->len};
        advance(&replay, i);
    }
    while (ready->len || blocked->len) {
        if (ready->len)
            arrive(&replay, heap_pop(ready).value);
        else
            release_first(&replay);
        drop_the_gone(&replay);
    }
}
