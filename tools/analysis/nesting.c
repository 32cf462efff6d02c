#include "analysis/nesting.h"

struct nesting {
    const Profile *profile;
    nesting_visitor *visit;
    void *data;
    GArray *open;
    int thread;
    int64_t now_ns;
};

/* Null if there is none. */
static struct event *innermost(const struct nesting *nesting)
{
    return nesting->open->len ? &g_array_index(nesting->open, struct event, nesting->open->len - 1)
                              : NULL;
}

static void close_innermost(struct nesting *nesting, int64_t latest_ns)
{
    struct event *event = innermost(nesting);
    event->end_ns = MIN(event->end_ns, latest_ns);
    nesting->visit(event, -1, nesting->data);
    g_array_set_size(nesting->open, nesting->open->len - 1);
}

static void close_all(struct nesting *nesting)
{
    while (nesting->open->len)
        close_innermost(nesting, INT64_MAX);
}

static bool add_event(const struct event *stored, void *data)
{
    struct nesting *nesting = data;
    int thread = profile_context(nesting->profile, stored->context)->thread;
    if (thread != nesting->thread) {
        close_all(nesting);
        nesting->thread = thread;
        nesting->now_ns = 0;
    }
    struct event event = *stored;
    event.start_ns = nesting->now_ns = MAX(event.start_ns, nesting->now_ns);
    event.end_ns = MAX(event.end_ns, event.start_ns);
    for (const struct event *outer; (outer = innermost(nesting));) {
        int64_t shared_ns = outer->end_ns - event.start_ns;
        if (shared_ns > 0 && shared_ns >= event.end_ns - outer->end_ns && !outer->wait_kind) {
            event.end_ns = MIN(event.end_ns, outer->end_ns);
            break;
        }
        close_innermost(nesting, event.start_ns);
    }
    event.depth = nesting->open->len;
    g_array_append_val(nesting->open, event);
    nesting->visit(&event, 1, nesting->data);
    return true;
}

bool nesting_visit(const struct timeline *timeline, nesting_visitor *visit, void *data,
                   GError **error)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(struct event));
    struct nesting nesting = {timeline->profile, visit, data, open, NONE, 0};
    bool is_whole = store_visit_events(timeline->path, timeline->profile, &timeline->query,
                                       add_event, &nesting, error);
    close_all(&nesting);
    return is_whole;
}
