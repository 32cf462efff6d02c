/* The calls and waits of each thread. */
#include "viewer/viewer.h"

enum { MOST_EVENTS = 2000000, BUCKETS = 512 };

struct gathering {
    const Profile *profile;
    Sheet *sheet;
    uint64_t least_bucket; /* of the lengths that are kept */
    int64_t counts[BUCKETS];
    int64_t calls;
};

static uint64_t bucket_of(const struct event *event)
{
    return dwell_duration_bucket((uint64_t)(event->end_ns - event->start_ns));
}

static bool count_event(const struct event *event, void *data)
{
    ((struct gathering *)data)->counts[bucket_of(event)]++;
    return true;
}

/* What encloses an event is at least as long, so the depths stay right. */
static void add_event(const struct event *event, int step, void *data)
{
    struct gathering *gathering = data;
    const struct context *context = profile_context(gathering->profile, event->context);
    if (step > 0 || bucket_of(event) < gathering->least_bucket)
        return;
    SHEET_ADD(gathering->sheet, context->thread, event->depth, event->end_ns,
              event->end_ns - event->start_ns, context->function,
              event->is_estimate ? -1 : (int)event->wait_kind);
    gathering->calls += !event->wait_kind && !(context->flags & CONTEXT_REGION);
}

static bool choose_least(const struct timeline *timeline, struct gathering *gathering,
                         GError **error)
{
    struct event_query query = timeline->query;
    query.is_unordered = true;
    if (!store_visit_events(timeline->path, timeline->profile, &query, count_event, gathering,
                            error))
        return false;
    int64_t kept = 0;
    for (gathering->least_bucket = BUCKETS; gathering->least_bucket; gathering->least_bucket--)
        if ((kept += gathering->counts[gathering->least_bucket - 1]) > MOST_EVENTS)
            break;
    return true;
}

bool viewer_add_timeline(Pack *pack, const struct timeline *timeline, bool is_part, GError **error)
{
    struct gathering gathering = {.profile = timeline->profile};
    if (profile_run(timeline->profile, 0)->timeline_calls > MOST_EVENTS &&
        !choose_least(timeline, &gathering, error))
        return false;
    gathering.sheet = sheet_new("thread depth end duration fn kind", NULL, NULL);
    bool is_whole = nesting_visit(timeline, add_event, &gathering, error);
    Node *node = pack_object(pack->root, "timeline");
    pack_sheet(pack, node, "events", gathering.sheet);
    pack_number(node, "from", (double)timeline->query.from_ns);
    pack_number(node, "to", (double)timeline->query.to_ns);
    pack_number(node, "calls", (double)gathering.calls);
    pack_number(node, "isPart", is_part);
    pack_number(node, "isThinned", gathering.least_bucket > 0);
    return is_whole;
}
