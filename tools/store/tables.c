#include "store/tables.h"

// clang-format off
#define FIELD(column, member, type, optional, target) \
    {column, offsetof(struct ROW, member), type, optional, target, 0}
#define INT(member) FIELD(#member, member, FIELD_INT, false, 0)
#define AMOUNT(member) FIELD(#member, member, FIELD_AMOUNT, false, 0)
#define OPTIONAL_AMOUNT(member) FIELD(#member, member, FIELD_AMOUNT, true, 0)
#define TEXT(member) FIELD(#member, member, FIELD_TEXT, false, 0)
#define OPTIONAL_TEXT(member) FIELD(#member, member, FIELD_TEXT, true, 0)
#define BYTES(member) FIELD(#member, member, FIELD_BYTES, false, 0)
#define ID(member, table) FIELD(#member "_id", member, FIELD_ROW, false, offsetof(Profile, table))
#define OPTIONAL_ID(member, table) FIELD(#member "_id", member, FIELD_ROW, true, offsetof(Profile, table))
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TIMES(prefix, member) \
    FIELD(prefix "_ns", member.cpu_ns, FIELD_AMOUNT, false, 0), \
    FIELD(prefix "_wait_ns", member.wait_ns, FIELD_AMOUNT, false, 0), \
    FIELD(prefix "_error_ns", member.error_ns, FIELD_AMOUNT, false, 0)
#define SPREAD(prefix, member) \
    FIELD(prefix "_max", member.max, FIELD_AMOUNT, false, 0), \
    FIELD(prefix "_avg", member.avg, FIELD_AMOUNT, false, 0), \
    FIELD(prefix "_min", member.min, FIELD_AMOUNT, false, 0)
#define COUNT(prefix, member, n) \
    {prefix "_" #n, offsetof(struct ROW, member[n - 1]), FIELD_AMOUNT, false, 0, n}
#define COST_COUNTS(n) COUNT("self", costs.self.counts, n), COUNT("total", costs.total.counts, n)
#define ARC_COUNTS(n) COUNT("self", self.counts, n), COUNT("total", total.counts, n)
#define REGION_COUNTS(n) COUNT("total", counts, n)
#define EACH_COUNTER(X) X(1), X(2), X(3), X(4), X(5), X(6), X(7), X(8)
G_STATIC_ASSERT(MOST_COUNTERS == 8);
// NOLINTEND(bugprone-macro-parentheses)
#define OPTIONAL_REAL(member) FIELD(#member, member, FIELD_REAL, true, 0)
#define LATENCY(member) FIELD(#member, latency.member, FIELD_AMOUNT, true, 0)
#define CALL_COSTS \
    FIELD("calls", costs.calls, FIELD_AMOUNT, true, 0), \
    FIELD("samples", costs.samples, FIELD_AMOUNT, false, 0), \
    TIMES("self", costs.self), TIMES("total", costs.total)
#define NAMED(column, member) FIELD(column, member, FIELD_AMOUNT, false, 0)
#define STEPS \
    NAMED("syncs", steps.syncs), SPREAD("compute", steps.costs[COST_COMPUTE]), \
    SPREAD("comm", steps.costs[COST_COMMUNICATION]), SPREAD("idle", steps.costs[COST_IDLE]), \
    SPREAD("h", steps.costs[COST_H])

#define ROW run
static const struct field run_fields[] = {
    TEXT(name), TEXT(command), TEXT(host), OPTIONAL_TEXT(processor),
    AMOUNT(started_unix_ns), AMOUNT(imported_unix_ns), INT(finished),
    AMOUNT(recordings), AMOUNT(counter_hz), AMOUNT(wall_ns), OPTIONAL_AMOUNT(user_ns),
    OPTIONAL_AMOUNT(system_ns), OPTIONAL_AMOUNT(peak_bytes), OPTIONAL_AMOUNT(major_faults),
    OPTIONAL_AMOUNT(minor_faults), AMOUNT(entry_only_calls), AMOUNT(inlined_calls),
    AMOUNT(hand_picked_calls), AMOUNT(calls), AMOUNT(timeline_shortest_ns), AMOUNT(timeline_calls),
    AMOUNT(tick_ns), AMOUNT(ranks), INT(has_estimated_callers), {0}};
#undef ROW
#define ROW repetition
static const struct field repetition_fields[] = {AMOUNT(wall_ns), OPTIONAL_AMOUNT(status), INT(is_cut_short), {0}};
#undef ROW

#define ROW counter
static const struct field counter_fields[] = {
    TEXT(name), INT(counts_kernel), AMOUNT(enabled_ns), AMOUNT(running_ns), {0}};
#undef ROW

#define ROW process
static const struct field process_fields[] = {
    OPTIONAL_ID(parent, processes), ID(repetition, repetitions),
    TEXT(host), OPTIONAL_AMOUNT(pid), OPTIONAL_AMOUNT(rank), TEXT(command),
    OPTIONAL_TEXT(clock), AMOUNT(start_ns), OPTIONAL_AMOUNT(end_ns),
    OPTIONAL_AMOUNT(exit_code), OPTIONAL_AMOUNT(signal), {0}};
#undef ROW
#define ROW thread
static const struct field thread_fields[] = {
    ID(process, processes), AMOUNT(tid), OPTIONAL_AMOUNT(rank), TEXT(name), AMOUNT(start_ns), AMOUNT(end_ns),
    AMOUNT(cpu_ns), AMOUNT(wait_ns), AMOUNT(overhead_ns), {0}};
#undef ROW
#define ROW module
static const struct field module_fields[] = {
    TEXT(path), TEXT(name), OPTIONAL_TEXT(build_id), INT(machine), INT(word_size), INT(is_big_endian),
    INT(is_program), AMOUNT(entry), AMOUNT(code_start), AMOUNT(code_end), {0}};
#undef ROW
#define ROW build
static const struct field build_fields[] = {
    ID(module, modules), TEXT(compiler), TEXT(flags), AMOUNT(functions), {0}};
#undef ROW

#define ROW function
static const struct field function_fields[] = {
    TEXT(name), OPTIONAL_TEXT(symbol), OPTIONAL_ID(module, modules), OPTIONAL_TEXT(file),
    OPTIONAL_AMOUNT(line), OPTIONAL_ID(source, sources), INT(last_line), AMOUNT(address), INT(is_local), INT(is_region), CALL_COSTS, LATENCY(timed_calls), LATENCY(min_ns), LATENCY(median_ns), LATENCY(p99_ns), LATENCY(max_ns),
    EACH_COUNTER(COST_COUNTS), {0}};
#undef ROW
#define ROW context
static const struct field context_fields[] = {
    OPTIONAL_ID(parent, contexts), ID(function, functions), ID(thread, threads), INT(flags), CALL_COSTS,
    EACH_COUNTER(COST_COUNTS), {0}};
#undef ROW
#define ROW fold
static const struct field fold_fields[] = {ID(from, contexts), ID(to, contexts), AMOUNT(calls), {0}};
#undef ROW
#define ROW merged_arc
static const struct field merged_arc_fields[] = {
    ID(thread, threads), OPTIONAL_ID(caller, functions), ID(callee, functions), OPTIONAL_AMOUNT(calls),
    TIMES("total", total), TIMES("outermost", outermost), {0}};
#undef ROW
#define ROW arc
static const struct field arc_fields[] = {
    OPTIONAL_ID(caller, functions), ID(callee, functions), OPTIONAL_AMOUNT(calls),
    TIMES("self", self), TIMES("total", total), EACH_COUNTER(ARC_COUNTS), {0}};
#undef ROW
#define ROW origin
static const struct field origin_fields[] = {
    OPTIONAL_ID(thread, threads), OPTIONAL_ID(process, processes), ID(creator, threads),
    OPTIONAL_ID(context, contexts), {0}};
#undef ROW
#define ROW wait
static const struct field wait_fields[] = {
    ID(context, contexts), TEXT(kind), OPTIONAL_TEXT(lock), AMOUNT(count), AMOUNT(ns), {0}};
#undef ROW
#define ROW durations
static const struct field durations_fields[] = {
    ID(thread, threads), ID(function, functions), AMOUNT(count), AMOUNT(shortest_ns),
    AMOUNT(longest_ns), {0}};
#undef ROW
#define ROW source
static const struct field source_fields[] = {TEXT(path), OPTIONAL_TEXT(remark), {0}};
#undef ROW
#define ROW text
static const struct field text_fields[] = {ID(source, sources), BYTES(bytes), {0}};
#undef ROW
#define ROW inlining
static const struct field inlining_fields[] = {
    OPTIONAL_ID(parent, inlinings), TEXT(name), TEXT(symbol), OPTIONAL_ID(source, sources), INT(line),
    INT(last_line), OPTIONAL_ID(call_source, sources), INT(call_line), {0}};
#undef ROW
#define ROW place
static const struct field place_fields[] = {
    ID(module, modules), AMOUNT(address), OPTIONAL_ID(source, sources), INT(line),
    OPTIONAL_ID(inlining, inlinings), {0}};
#undef ROW
#define ROW spot
static const struct field spot_fields[] = {
    ID(context, contexts), OPTIONAL_ID(place, places), AMOUNT(samples), AMOUNT(ns), {0}};
#undef ROW
#define ROW hit
static const struct field hit_fields[] = {
    ID(context, contexts), ID(place, places), ID(counter, counters), AMOUNT(count), {0}};
#undef ROW

#define ROW region
static const struct field region_fields[] = {
    ID(function, functions), OPTIONAL_ID(thread, threads), AMOUNT(calls), AMOUNT(total_ns),
    AMOUNT(elapsed_ns), AMOUNT(workers), OPTIONAL_REAL(flops), OPTIONAL_REAL(bytes),
    EACH_COUNTER(REGION_COUNTS), {0}};
#undef ROW

#define ROW piece
static const struct field piece_fields[] = {
    ID(function, functions), AMOUNT(address), BYTES(bytes), BYTES(stretches), {0}};
#undef ROW
#define ROW line_count
static const struct field line_count_fields[] = {ID(source, sources), INT(line), AMOUNT(count), {0}};
#undef ROW
#define ROW branch
static const struct field branch_fields[] = {ID(line_count, line_counts), AMOUNT(taken), {0}};
#undef ROW
#define ROW line
static const struct field line_fields[] = {
    OPTIONAL_ID(function, functions), OPTIONAL_ID(source, sources), INT(line),
    OPTIONAL_ID(inlining, inlinings), AMOUNT(samples), AMOUNT(ns), AMOUNT(error_ns),
    OPTIONAL_ID(line_count, line_counts), {0}};
#undef ROW
#define ROW centre
static const struct field centre_fields[] = {ID(context, contexts), INT(level), STEPS, {0}};
#undef ROW
#define ROW portion
static const struct field portion_fields[] = {
    ID(centre, centres), ID(thread, threads), AMOUNT(syncs), NAMED("compute_ns", costs[COST_COMPUTE]),
    NAMED("comm_ns", costs[COST_COMMUNICATION]), NAMED("idle_ns", costs[COST_IDLE]),
    NAMED("h_bytes", costs[COST_H]), AMOUNT(last), AMOUNT(awaited_ns), AMOUNT(excess_ns), {0}};
#undef ROW
#define ROW cause
static const struct field cause_fields[] = {
    ID(centre, centres), ID(context, contexts), AMOUNT(slowest_ns), AMOUNT(avg_ns), {0}};
#undef ROW
#define ROW balance
static const struct field balance_fields[] = {ID(function, functions), INT(level), STEPS, {0}};
#undef ROW
#define ROW disparity
static const struct field disparity_fields[] = {
    ID(function, functions), SPREAD("self", self), SPREAD("total", total), ID(heaviest, threads), {0}};
#undef ROW
#define ROW traffic
static const struct field traffic_fields[] = {
    ID(context, contexts), INT(way), OPTIONAL_AMOUNT(first), INT(stride), INT(count), AMOUNT(bytes), {0}};
#undef ROW
#define ROW note
static const struct field note_fields[] = {TEXT(text), {0}};
#undef ROW

#define TABLE(row, array, depth) {#row "_rows", offsetof(Profile, array), row##_fields, depth}

const struct stored_table stored_tables[] = {
    TABLE(run, runs, STORE_RUN),
    TABLE(repetition, repetitions, STORE_RUN),
    TABLE(counter, counters, STORE_RUN),
    TABLE(process, processes, STORE_SUMMARY),
    TABLE(thread, threads, STORE_SUMMARY),
    TABLE(module, modules, STORE_SUMMARY),
    TABLE(build, builds, STORE_SUMMARY),
    TABLE(source, sources, STORE_SUMMARY),
    TABLE(function, functions, STORE_SUMMARY),
    TABLE(context, contexts, STORE_CONTEXTS),
    TABLE(fold, folds, STORE_CONTEXTS),
    TABLE(merged_arc, merged_arcs, STORE_CONTEXTS),
    TABLE(arc, arcs, STORE_SUMMARY),
    TABLE(origin, origins, STORE_CONTEXTS),
    TABLE(wait, waits, STORE_CONTEXTS),
    TABLE(durations, durations, STORE_CONTEXTS),
    TABLE(text, texts, STORE_WHOLE),
    TABLE(inlining, inlinings, STORE_LINES),
    TABLE(place, places, STORE_LINES),
    TABLE(spot, spots, STORE_LINES),
    TABLE(hit, hits, STORE_LINES),
    TABLE(region, regions, STORE_SUMMARY),
    TABLE(piece, pieces, STORE_WHOLE),
    TABLE(line_count, line_counts, STORE_LINES),
    TABLE(branch, branches, STORE_LINES),
    TABLE(line, lines, STORE_WHOLE + 1),
    TABLE(centre, centres, STORE_CONTEXTS),
    TABLE(portion, portions, STORE_CONTEXTS),
    TABLE(cause, causes, STORE_CONTEXTS),
    TABLE(balance, balances, STORE_SUMMARY),
    TABLE(disparity, disparities, STORE_CONTEXTS),
    TABLE(traffic, traffic, STORE_CONTEXTS),
    TABLE(note, notes, STORE_SUMMARY),
    {0},
};
// clang-format on

char *stored_columns(const Profile *profile, const struct stored_table *table)
{
    GString *columns = g_string_new(NULL);
    for (const struct field *field = table->fields; stored_field_is_used(profile, field); field++)
        g_string_append_printf(columns, "%s%s", columns->len ? ", " : "", field->column);
    return g_string_free(columns, FALSE);
}
