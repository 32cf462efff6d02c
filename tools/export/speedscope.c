/* speedscope's own JSON. Its frames are the functions of the profile, then those of the timeline,
 * and then the kinds of waiting. */
#include "analysis/filter.h"
#include "base/groups.h"
#include "base/json.h"
#include "export/export.h"

struct writing {
    FILE *out;
    const Profile *profile;
    const Profile *whole; /* of the timeline */
    int profiles;
    int thread; /* whose timeline is open; or NONE */
    const char *separator;
    int64_t now_ns;
};

static void begin_profile(struct writing *writing, const char *type, const char *name,
                          const char *unit)
{
    g_autofree char *quoted = json_quote(name);
    fprintf(writing->out, "%s\n{\"type\":\"%s\",\"name\":%s,\"unit\":\"%s\"",
            writing->profiles++ ? "," : "", type, quoted, unit);
}

static char *name_thread(const Profile *profile, int thread, const char *what)
{
    return g_strdup_printf("thread %d (%s)%s", thread + 1, profile_thread(profile, thread)->name,
                           what);
}

static void write_stack(const struct writing *writing, int context)
{
    int functions[PROFILE_DEEPEST + PROFILE_DEEPEST_INLINING], depth = 0;
    for (; context != NONE && depth < (int)G_N_ELEMENTS(functions);
         context = profile_context(writing->profile, context)->parent)
        functions[depth++] = profile_context(writing->profile, context)->function;
    for (const char *before = "["; depth--; before = ",")
        fprintf(writing->out, "%s%d", before, functions[depth]);
    fputc(']', writing->out);
}

static void write_sampled(struct writing *writing, const char *name, const GArray *contexts)
{
    const Profile *profile = writing->profile;
    begin_profile(writing, "sampled", name, profile->metric ? "none" : "nanoseconds");
    fputs(",\"samples\":[", writing->out);
    for (guint i = 0; i < contexts->len; i++) {
        fputs(i ? ",\n" : "", writing->out);
        write_stack(writing, g_array_index(contexts, int, i));
    }
    fputs("],\"weights\":[", writing->out);
    int64_t sum = 0;
    for (guint i = 0; i < contexts->len; i++) {
        int64_t weight =
            profile_context(profile, g_array_index(contexts, int, i))->costs.self.cpu_ns;
        fprintf(writing->out, "%s%" G_GINT64_FORMAT, i ? "," : "", weight);
        calls_add(&sum, weight);
    }
    fprintf(writing->out, "],\"startValue\":0,\"endValue\":%" G_GINT64_FORMAT "}", sum);
}

static void write_stacks(struct writing *writing, const bool *chosen)
{
    const Profile *profile = writing->profile;
    g_autofree bool *wanted = filter_below(profile, chosen);
    g_autoptr(Groups) by_thread = groups_new(profile->contexts, offsetof(struct context, thread),
                                             profile_count(profile, threads));
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < profile_count(profile, contexts); i++)
        if ((wanted[i] &= profile_context(profile, i)->costs.self.cpu_ns > 0))
            g_array_append_val(all, i);
    write_sampled(writing, "all threads", all);
    for (int thread = 0; thread < profile_count(profile, threads); thread++) {
        g_array_set_size(own, 0);
        for (int i = 0; i < groups_size(by_thread, thread); i++)
            if (wanted[groups_row(by_thread, thread, i)])
                g_array_append_vals(own, &(int){groups_row(by_thread, thread, i)}, 1);
        g_autofree char *name = name_thread(profile, thread, "");
        if (own->len && own->len < all->len)
            write_sampled(writing, name, own);
    }
}

static void end_timeline(const struct writing *writing)
{
    if (writing->thread != NONE)
        fprintf(writing->out, "],\"endValue\":%" G_GINT64_FORMAT "}", writing->now_ns);
}

static void write_event(const struct event *event, int step, void *data)
{
    struct writing *writing = data;
    const struct context *context = profile_context(writing->whole, event->context);
    if (context->thread != writing->thread) {
        end_timeline(writing);
        g_autofree char *name = name_thread(writing->whole, context->thread, ": timeline");
        begin_profile(writing, "evented", name, "nanoseconds");
        fprintf(writing->out, ",\"startValue\":%" G_GINT64_FORMAT ",\"events\":[", event->start_ns);
        writing->thread = context->thread;
        writing->separator = "\n";
    }
    int frame =
        profile_count(writing->profile, functions) +
        (event->wait_kind ? profile_count(writing->whole, functions) + (int)event->wait_kind - 1
                          : context->function);
    writing->now_ns = step > 0 ? event->start_ns : event->end_ns;
    fprintf(writing->out, "%s{\"type\":\"%c\",\"frame\":%d,\"at\":%" G_GINT64_FORMAT "}",
            writing->separator, step > 0 ? 'O' : 'C', frame, writing->now_ns);
    writing->separator = ",\n";
}

/* Each is followed by a comma. */
static void write_functions(FILE *out, const Profile *profile)
{
    for (int i = 0; i < profile_count(profile, functions); i++) {
        const struct function *function = profile_function(profile, i);
        fputs("{\"name\":", out);
        json_write_text(out, function->name);
        if (function->file) {
            fprintf(out, ",\"line\":%" G_GINT64_FORMAT ",\"file\":", MAX(function->line, 0));
            json_write_text(out, function->file);
        }
        fputs("},\n", out);
    }
}

bool export_speedscope(FILE *out, const Profile *profile, const bool *chosen,
                       const struct timeline *timeline, GError **error)
{
    struct writing writing = {
        .out = out, .profile = profile, .whole = timeline->profile, .thread = NONE};
    fputs("{\"$schema\":\"https://www.speedscope.app/"
          "file-format-schema.json\",\"exporter\":\"dwell\",\"name\":",
          out);
    json_write_text(out, profile_run(profile, 0)->command);
    fputs(",\"profiles\":[", out);
    write_stacks(&writing, chosen);
    bool is_whole = nesting_visit(timeline, write_event, &writing, error);
    end_timeline(&writing);
    fputs("],\n\"shared\":{\"frames\":[\n", out);
    write_functions(out, profile);
    write_functions(out, timeline->profile);
    for (int kind = 1; kind < DWELL_WAIT_KINDS; kind++)
        fprintf(out, "{\"name\":\"waiting: %s\"}%s", wait_kind_names[kind],
                kind + 1 < DWELL_WAIT_KINDS ? ",\n" : "]}}\n");
    return is_whole;
}
