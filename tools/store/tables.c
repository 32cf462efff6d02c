#include "store/tables.h"

// clang-format off
#define FIELD(column, member, type, optional, target) \
    {column, offsetof(struct ROW, member), type, optional, target}
#define INT(member) FIELD(#member, member, FIELD_INT, false, 0)
#define AMOUNT(member) FIELD(#member, member, FIELD_AMOUNT, false, 0)
#define OPTIONAL_AMOUNT(member) FIELD(#member, member, FIELD_AMOUNT, true, 0)
#define TEXT(member) FIELD(#member, member, FIELD_TEXT, false, 0)
#define OPTIONAL_TEXT(member) FIELD(#member, member, FIELD_TEXT, true, 0)
#define ID(member, table) FIELD(#member "_id", member, FIELD_ROW, false, offsetof(Profile, table))
#define OPTIONAL_ID(member, table) FIELD(#member "_id", member, FIELD_ROW, true, offsetof(Profile, table))
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TIMES(prefix, member) \
    FIELD(prefix "_ns", member.cpu_ns, FIELD_AMOUNT, false, 0), \
    FIELD(prefix "_wait_ns", member.wait_ns, FIELD_AMOUNT, false, 0), \
    FIELD(prefix "_error_ns", member.error_ns, FIELD_AMOUNT, false, 0)
// NOLINTEND(bugprone-macro-parentheses)
#define LATENCY(member) FIELD(#member, latency.member, FIELD_AMOUNT, true, 0)
#define COSTS \
    FIELD("calls", costs.calls, FIELD_AMOUNT, true, 0), \
    FIELD("samples", costs.samples, FIELD_AMOUNT, false, 0), \
    TIMES("self", costs.self), TIMES("total", costs.total)

#define ROW run
static const struct field run_fields[] = {
    TEXT(name), TEXT(command), AMOUNT(started_unix_ns), AMOUNT(imported_unix_ns), INT(finished),
    AMOUNT(recordings), AMOUNT(counter_hz), AMOUNT(wall_ns), OPTIONAL_AMOUNT(user_ns),
    OPTIONAL_AMOUNT(system_ns), OPTIONAL_AMOUNT(peak_bytes), OPTIONAL_AMOUNT(major_faults),
    OPTIONAL_AMOUNT(minor_faults), AMOUNT(entry_only_calls), AMOUNT(inlined_calls),
    AMOUNT(hand_picked_calls), AMOUNT(calls), AMOUNT(timeline_shortest_ns), AMOUNT(timeline_calls), {0}};
#undef ROW
#define ROW process
static const struct field process_fields[] = {
    OPTIONAL_ID(parent, processes), TEXT(host), OPTIONAL_AMOUNT(pid), TEXT(command),
    OPTIONAL_TEXT(clock), AMOUNT(start_ns), OPTIONAL_AMOUNT(end_ns),
    OPTIONAL_AMOUNT(exit_code), OPTIONAL_AMOUNT(signal), {0}};
#undef ROW
#define ROW thread
static const struct field thread_fields[] = {
    ID(process, processes), AMOUNT(tid), TEXT(name), AMOUNT(start_ns), AMOUNT(end_ns),
    AMOUNT(cpu_ns), AMOUNT(wait_ns), AMOUNT(overhead_ns), {0}};
#undef ROW
#define ROW module
static const struct field module_fields[] = {TEXT(path), TEXT(name), OPTIONAL_TEXT(build_id), {0}};
#undef ROW
#define ROW function
static const struct field function_fields[] = {
    TEXT(name), OPTIONAL_TEXT(symbol), OPTIONAL_ID(module, modules), OPTIONAL_TEXT(file),
    OPTIONAL_AMOUNT(line), COSTS, LATENCY(timed_calls), LATENCY(min_ns), LATENCY(median_ns),
    LATENCY(p99_ns), LATENCY(max_ns), {0}};
#undef ROW
#define ROW context
static const struct field context_fields[] = {
    OPTIONAL_ID(parent, contexts), ID(function, functions), ID(thread, threads), INT(flags), COSTS, {0}};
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
    TIMES("self", self), TIMES("total", total), {0}};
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
#define ROW note
static const struct field note_fields[] = {TEXT(text), {0}};
#undef ROW

#define TABLE(row, array, is_detail) {#row "_rows", offsetof(Profile, array), row##_fields, is_detail}

const struct stored_table stored_tables[] = {
    TABLE(run, runs, false),
    TABLE(process, processes, false),
    TABLE(thread, threads, false),
    TABLE(module, modules, false),
    TABLE(function, functions, false),
    TABLE(context, contexts, true),
    TABLE(fold, folds, true),
    TABLE(merged_arc, merged_arcs, true),
    TABLE(arc, arcs, false),
    TABLE(origin, origins, true),
    TABLE(wait, waits, true),
    TABLE(durations, durations, true),
    TABLE(note, notes, false),
    {0},
};
// clang-format on

char *stored_columns(const struct stored_table *table)
{
    GString *columns = g_string_new("id");
    for (const struct field *field = table->fields; field->column; field++)
        g_string_append_printf(columns, ", %s", field->column);
    return g_string_free(columns, FALSE);
}
