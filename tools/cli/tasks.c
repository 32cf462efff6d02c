#include "cli/present.h"

static bool write_tasks(struct page *page, const struct view *view, G_GNUC_UNUSED GError **error)
{
    const Profile *profile = view->profile;
    g_autofree bool *processes = g_new0(bool, profile->processes->len + 1);
    for (int i = 0; !reading.threads && i < profile_count(profile, processes); i++)
        processes[i] = selection_has_process(profile, i, reading.processes);
    for (int i = 0; i < profile_count(profile, threads); i++)
        processes[profile_thread(profile, i)->process] |= view->threads[i];
    report_introduce(page);
    report_tasks(page, view->threads, processes);
    return true;
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands =
        command_parse(command, words, false,
                      (const GOptionEntry *[]){reading_file_entries, reading_format_entries,
                                               reading_task_entries, NULL});
    return present_database(
        command, operands,
        &(struct presenter){.depth = STORE_CONTEXTS, .takes_whole = true, .present = write_tasks});
}

const struct command tasks_command = {
    .name = "tasks",
    .summary = "Print the tree of processes and threads",
    .details =
        "Each stands under the thread that started it, with the calls that did so. The numbers\n"
        "after 'thread' and 'process' are the ids that --thread and --process take.\n\n"
        "  dwell tasks --process 2\n",
    .run = run,
};
