#include <stdlib.h>
#include <string.h>

#include "base/folder.h"
#include "base/text.h"
#include "cli/database.h"
#include "cli/reading.h"
#include "import/symbols/inspect.h"
#include "report/report.h"
#include "toolchain/events.h"
#include "toolchain/installation.h"
#include "toolchain/launch.h"

#define REBUILD \
    "rebuild it from a clean tree with 'dwell build -- make', or with 'dwell compile gcc ...'"

static const GOptionEntry entries[] = {
    {"input", 'i', 0, G_OPTION_ARG_FILENAME, &reading.input,
     "Judge the run in this database, not " DEFAULT_DATABASE, "DB"},
    {0},
};

/* Whether something was found that leaves a profile empty. */
static bool has_fault;

static void tell(const char *topic, const char *finding)
{
    g_autofree char *printable = text_printable(finding);
    printf("  %-20s%s\n", topic, printable);
}

static void tell_fault(const char *topic, const char *finding)
{
    tell(topic, finding);
    has_fault = true;
}

static Profile *record_probe(const char *scratch, GError **error)
{
    g_autoptr(Installation) installation = installation_find(error);
    if (!installation)
        return NULL;
    g_autofree char *probe = g_build_filename(installation->helpers, "dwell-probe", NULL);
    g_autofree char *setting = g_strconcat(DWELL_OUTPUT_VARIABLE "=", scratch, NULL);
    launch_program((char *[]){probe, NULL}, (char *[]){setting, NULL});
    g_autoptr(RecordedRun) run = runs_find(scratch, error);
    return run ? import_run(run,
                            &(struct import_options){.skips_timeline = true, .skips_code = true},
                            error)
               : NULL;
}

static void examine_clock(void)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *scratch = g_dir_make_tmp("dwell-doctor-XXXXXX", &error);
    g_autoptr(Profile) profile = scratch ? record_probe(scratch, &error) : NULL;
    if (scratch)
        folder_remove(scratch);
    if (!profile) {
        tell_fault("a trial recording", error->message);
        return;
    }
    const char *clock = profile_process(profile, 0)->clock;
    g_autofree char *text =
        strcmp(clock, "monotonic") == 0
            ? g_strdup("the kernel's, since the processor has no steady counter")
            : g_strdup_printf("the processor's %s, at %s MHz", clock,
                              units_count(profile_run(profile, 0)->counter_hz / 1000000).text);
    tell("clock", text);
}

static void examine_counters(const char *topic, const char *list)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) events = events_resolve(list, &error);
    tell(topic, events && events_probe(events, &error) ? "yes" : error->message);
}

static void examine_machine(void)
{
    puts("This machine");
    examine_clock();
    examine_counters("software counters", "page-faults");
    examine_counters("hardware counters", "cycles,instructions");
    examine_counters("flops and memory", "flops,memory");
    g_autofree char *dot = g_find_program_in_path("dot");
    tell("drawn call graphs", dot ? "yes" : "no; install Graphviz, as with 'apt install graphviz'");
}

/* ldd has the dynamic linker find them, and runs none of their code. */
static GStrv list_libraries(char *program)
{
    g_autofree char *listing = NULL;
    g_spawn_sync(NULL, (char *[]){"ldd", "--", program, NULL}, NULL,
                 G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &listing, NULL, NULL,
                 NULL);
    return g_strsplit(listing ? listing : "", "\n", -1);
}

/* Returns whether it has hooks. */
static bool examine_library(const char *line, GString *others)
{
    const char *arrow = strstr(line, " => "), *end = strrchr(line, '(');
    if (!arrow)
        return false;
    g_autofree char *name = g_strstrip(g_strndup(line, (gsize)(arrow - line)));
    g_autofree char *path =
        end > arrow ? g_strstrip(g_strndup(arrow + 3, (gsize)(end - arrow - 3))) : NULL;
    g_autoptr(Binary) binary = path ? binary_open(path, NULL) : NULL;
    const char *hooks = binary ? inspect_hooks(binary) : NULL;
    g_autofree char *text =
        g_strconcat(name, ": ", !binary ? "not found; set LD_LIBRARY_PATH" : hooks,
                    !binary || binary_sources(binary) ? NULL : "; no debug information", NULL);
    if (!binary)
        tell_fault("library", text);
    else if (hooks)
        tell("library", text);
    else if (!g_str_has_prefix(name, "libdwell."))
        g_string_append_printf(others, "%s%s", others->len ? ", " : "", name);
    return hooks;
}

static void examine_binary(char *path, Binary *binary)
{
    struct inspection program = inspect_program(binary);
    const char *hooks = inspect_hooks(binary);
    bool has_hooks = hooks, hides_hooks = binary_defines(binary, "dwell_inline_enter");
    tell("hooks", hooks         ? hooks
                  : hides_hooks ? "none that its debug information shows"
                                : "none in the executable");
    g_autoptr(GString) others = g_string_new(NULL);
    g_auto(GStrv) lines = list_libraries(path);
    for (char **line = lines; *line; line++)
        has_hooks |= examine_library(*line, others);
    if (others->len)
        tell("only sampled", others->str);
    if (!has_hooks && !hides_hooks)
        tell_fault("to do", "unless it loads plug-ins with hooks, " REBUILD);
    if (program.has_runtime)
        tell("runtime", "linked");
    else if (program.is_static)
        tell_fault("runtime", "missing, and a static program cannot be given it later; " REBUILD);
    else
        tell("runtime", "not linked; 'dwell run' preloads it");
    tell("debug information",
         binary_sources(binary) ? "yes"
         : binary_has_symbol_table(binary)
             ? "no, so there will be no lines; compile with -g"
             : "no, and no names either; link without -s, and do not strip it");
    tell("line counts",
         program.has_coverage ? "yes" : "no; compile and link with --coverage for those");
}

static bool examine_last_run(GError **error)
{
    if (!reading.input && !g_file_test(DEFAULT_DATABASE, G_FILE_TEST_EXISTS) &&
        !g_file_test(runs_default_folder(), G_FILE_TEST_EXISTS))
        return true;
    const char *path = reading_database(error);
    g_autoptr(Profile) profile = path ? store_read(path, STORE_SUMMARY, error) : NULL;
    if (!profile)
        return false;
    printf("\nThe run of %s\n", profile_run(profile, 0)->command);
    struct page page = page_open(stdout, TABLE_TEXT, profile, false);
    report_tiny(&page);
    page_close(&page);
    return true;
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands =
        command_parse(command, words, false, (const GOptionEntry *[]){entries, NULL});
    if (g_strv_length(operands) > 1)
        return command_misused(command, "name one program, without its arguments");
    g_autofree char *path = !*operands || g_file_test(*operands, G_FILE_TEST_IS_REGULAR)
                                ? g_strdup(*operands)
                                : g_find_program_in_path(*operands);
    g_autoptr(Binary) binary = path ? binary_open(path, NULL) : NULL;
    if (*operands && !binary) {
        command_say(path ? "%s is no executable or library; if it is a script, name the program "
                           "that it starts"
                         : "there is no program %s",
                    *operands);
        return EXIT_FAILURE;
    }
    examine_machine();
    if (binary) {
        g_autofree char *name = text_printable(path);
        printf("\n%s\n", name);
        examine_binary(path, binary);
    }
    g_autoptr(GError) error = NULL;
    if (!examine_last_run(&error))
        return command_fail(error);
    return has_fault ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct command doctor_command = {
    .name = "doctor",
    .operands = "[PROGRAM]",
    .summary = "Check this machine, a program and the last run",
    .details = "It fails if it finds something that would leave a profile empty.\n\n"
               "  dwell doctor ./prog\n",
    .run = run,
};
