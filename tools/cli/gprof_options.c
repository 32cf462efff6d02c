/* GOption cannot take a value that is optional and joined to its letter, so this uses getopt. */
#include "cli/gprof_options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "config.h"

enum { DEMANGLE = 256, NO_DEMANGLE, INLINE_FILE_NAMES };

/* A value in brackets is optional. An option with no description is refused. */
static const struct known_option {
    int code;
    const char *name;
    const char *value;
    const char *description;
} known[] = {
    {'p', "flat-profile", "[SPEC]", "Print the flat profile"},
    {'P', "no-flat-profile", "[SPEC]", "Leave it out, or leave SPEC out of it"},
    {'q', "graph", "[SPEC]", "Print the call graph, from SPEC down"},
    {'Q', "no-graph", "[SPEC]", "Leave it out, or leave SPEC out of it"},
    {'A', "annotated-source", "[SPEC]", "Print source with counts"},
    {'J', "no-annotated-source", "[SPEC]", "Leave it out, or leave SPEC out of it"},
    {'C', "exec-counts", "[SPEC]", "List the counts"},
    {'Z', "no-exec-counts", "[SPEC]", "Leave them out, or leave SPEC out of them"},
    {'s', "sum", NULL, "Write the sum of the profiles to gmon.sum"},
    {'b', "brief", NULL, "Print no explanations"},
    {'l', "line", NULL, "Profile line by line"},
    {'z', "display-unused-functions", NULL, "List functions that never ran too"},
    {'a', "no-static", NULL, "Leave static functions out"},
    {'D', "ignore-non-functions", NULL, "Leave out local symbols that are no functions"},
    {'k', NULL, "FROM/TO", "Drop these arcs"},
    {'n', "time", "SPEC", "Pass on only the time below SPEC"},
    {'N', "no-time", "SPEC", "Pass on none of SPEC's time"},
    {'e', NULL, "SPEC", "Leave SPEC out of the call graph"},
    {'E', NULL, "SPEC", "The same as -e and -N"},
    {'f', NULL, "SPEC", "Start the call graph at SPEC"},
    {'F', NULL, "SPEC", "The same as -f and -n"},
    {'B', NULL, NULL, "The same as -q"},
    {'m', "min-count", "N", "In source, mark counts below N with #####"},
    {'x', "all-lines", NULL, "In source, repeat a count on the lines that follow"},
    {'y', "separate-files", NULL, "Write each source to NAME-ann"},
    {'t', "table-length", "N", "After each source, list its N most executed lines"},
    {'I', "directory-path", "FOLDERS", "Look for sources here too, as in $GPROF_PATH"},
    {'L', "print-path", NULL, "Print the whole paths of sources"},
    {'w', "width", "N", "Lay the index out for N columns"},
    {INLINE_FILE_NAMES, "inline-file-names", NULL, "Print a file and line after each name"},
    {DEMANGLE, "demangle", "[STYLE]", "Demangle C++ names: auto, gnu-v3 or none"},
    {NO_DEMANGLE, "no-demangle", NULL, "Print the linker's names"},
    {'O', "file-format", "FORMAT", "auto or magic, which are the same"},
    {'v', "version", NULL, "Print dwell's version"},
    {'h', "help", NULL, "Print this"},
    {'c', "static-call-graph", NULL, NULL},
    {'d', "debug", "[LEVEL]", NULL},
    {'i', "file-info", NULL, NULL},
    {'r', "function-ordering", NULL, NULL},
    {'R', "file-ordering", "MAP", NULL},
    {'S', "external-symbol-table", "FILE", NULL},
    {'T', "traditional", NULL, NULL},
};

static const struct section_option {
    char on, off;
    enum gprof_section section;
    enum symspec_subject subject;
} section_options[] = {
    {'p', 'P', GPROF_FLAT, SYMSPEC_FLAT},     {'q', 'Q', GPROF_GRAPH, SYMSPEC_GRAPH},
    {'B', 0, GPROF_GRAPH, SYMSPEC_GRAPH},     {'A', 'J', GPROF_SOURCE, SYMSPEC_SOURCE},
    {'C', 'Z', GPROF_COUNTS, SYMSPEC_COUNTS}, {'s', 0, GPROF_SUM, SYMSPEC_FLAT},
};

static const struct spec_option {
    int code;
    enum symspec_subject subject;
    bool excludes;
} spec_options[] = {
    {'e', SYMSPEC_GRAPH, true},  {'E', SYMSPEC_GRAPH, true},  {'E', SYMSPEC_TIME, true},
    {'f', SYMSPEC_GRAPH, false}, {'F', SYMSPEC_GRAPH, false}, {'F', SYMSPEC_TIME, false},
    {'n', SYMSPEC_TIME, false},  {'N', SYMSPEC_TIME, true},   {'k', SYMSPEC_ARCS, true},
};

static int argument_of(const struct known_option *option)
{
    if (!option->value)
        return no_argument;
    return *option->value == '[' ? optional_argument : required_argument;
}

static G_GNUC_NORETURN void write_help(const struct command *command)
{
    printf("Usage:\n  dwell %s [OPTION…] %s\n\n%s\n\n", command->name, command->operands,
           command->summary);
    for (const struct known_option *option = known; option->description; option++) {
        g_autoptr(GString) forms = g_string_new(NULL);
        if (option->code < DEMANGLE)
            g_string_printf(forms, "-%c%s", option->code, option->name ? ", " : " ");
        if (option->name)
            g_string_append_printf(forms, "--%s%s", option->name, option->value ? "=" : "");
        printf("  %-36s%s\n", g_string_append(forms, option->value ? option->value : "")->str,
               option->description);
    }
    printf("\n%s\n", command->details);
    exit(EXIT_SUCCESS);
}

static void take_specs(GprofOptions *options, int code)
{
    for (size_t i = 0; i < G_N_ELEMENTS(section_options); i++) {
        const struct section_option *option = &section_options[i];
        if (code != option->on && code != option->off)
            continue;
        options->named_sections |= (int)option->section;
        options->sections &= ~(int)option->section;
        options->sections |= code == option->on || optarg ? (int)option->section : 0;
        bool is_arc = optarg && option->subject == SYMSPEC_GRAPH && strchr(optarg, '/');
        if (optarg)
            g_array_append_vals(options->specs,
                                &(struct symspec){optarg, is_arc ? SYMSPEC_ARCS : option->subject,
                                                  code == option->off},
                                1);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(spec_options); i++)
        if (code == spec_options[i].code)
            g_array_append_vals(
                options->specs,
                &(struct symspec){optarg, spec_options[i].subject, spec_options[i].excludes}, 1);
}

static void add_folders(GprofOptions *options, const char *list)
{
    g_auto(GStrv) folders = g_strsplit(list ? list : "", ":", -1);
    for (char **folder = folders; *folder; folder++)
        g_ptr_array_add(options->source_folders, g_strdup(*folder));
}

static gint64 take_number(const struct command *command, int code, gint64 most)
{
    gint64 number;
    if (!g_ascii_string_to_signed(optarg, 10, 0, most, &number, NULL))
        exit(command_misused(command, "-%c takes a number up to %" G_GINT64_FORMAT ", not '%s'",
                             code, most, optarg));
    return number;
}

static void take_value(const struct command *command, GprofOptions *options, int code)
{
    enum { WIDEST = 10000 };
    if (code == 'm')
        options->style.least_count = take_number(command, code, G_MAXINT64);
    else if (code == 't')
        options->style.table_length = (int)take_number(command, code, INT_MAX);
    else if (code == 'w')
        options->style.width = (int)take_number(command, code, WIDEST);
    else if (code == 'I')
        add_folders(options, optarg);
    else if (code == 'O' && *optarg != 'a' && *optarg != 'm')
        exit(command_misused(command, "-O %s is left out: only glibc's format is read", optarg));
    else if (code == DEMANGLE &&
             !g_strv_contains((const char *[]){"auto", "gnu-v3", "none", NULL}, optarg))
        exit(command_misused(command, "--demangle=%s is left out: only C++ names are demangled",
                             optarg));
}

static void take_option(const struct command *command, GprofOptions *options, int code)
{
    const struct {
        int code;
        bool *flag;
    } flags[] = {{'a', &options->landmarks.skips_locals},
                 {'D', &options->landmarks.skips_local_labels},
                 {'b', &options->style.is_brief},
                 {'l', &options->is_by_line},
                 {'L', &options->style.shows_paths},
                 {'x', &options->style.counts_all_lines},
                 {'y', &options->separates_files},
                 {'z', &options->style.shows_unused},
                 {INLINE_FILE_NAMES, &options->style.shows_places}};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (known[i].code == code && !known[i].description)
            exit(command_misused(command,
                                 "-%c (--%s) is an option of GNU gprof that dwell leaves out", code,
                                 known[i].name));
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        *flags[i].flag |= flags[i].code == code;
    if (code == 'h')
        write_help(command);
    if (code == 'v')
        exit(puts("dwell " DWELL_VERSION ", in the place of GNU gprof") < 0);
    if (code == DEMANGLE || code == NO_DEMANGLE)
        options->keeps_mangled = code == NO_DEMANGLE || g_strcmp0(optarg, "none") == 0;
    if (optarg)
        take_value(command, options, code);
    take_specs(options, code);
}

/* @FILE stands for the words in it, if there is such a file. */
static GStrv expand(GStrv words)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *words; words++) {
        g_autofree char *text = NULL;
        g_auto(GStrv) inner = NULL;
        if (**words != '@' || !g_file_test(*words + 1, G_FILE_TEST_IS_REGULAR) ||
            !g_file_get_contents(*words + 1, &text, NULL, NULL))
            g_strv_builder_add(builder, *words);
        else if (g_shell_parse_argv(g_strdelimit(text, "\r", ' '), NULL, &inner, NULL))
            for (char **word = inner; *word; word++)
                g_strv_builder_add(builder, *word);
    }
    return g_strv_builder_end(builder);
}

static void take_options(const struct command *command, GprofOptions *options)
{
    struct option names[G_N_ELEMENTS(known) + 1] = {0}, *name = names;
    g_autoptr(GString) letters = g_string_new(":");
    for (const struct known_option *option = known; option < known + G_N_ELEMENTS(known);
         option++) {
        if (option->code < DEMANGLE)
            g_string_append_printf(letters, "%c%.*s", option->code, argument_of(option), "::");
        if (option->name)
            *name++ = (struct option){option->name, argument_of(option), NULL, option->code};
    }
    int count = (int)g_strv_length(options->words);
    for (int code; (code = getopt_long(count, options->words, letters->str, names, NULL)) != -1;) {
        if (code == ':')
            exit(command_misused(command, "%s needs a value", options->words[optind - 1]));
        if (code == '?' && optopt && optopt < DEMANGLE && !strchr(letters->str + 1, optopt))
            exit(command_misused(command, "there is no option -%c", optopt));
        if (code == '?')
            exit(command_misused(command, "there is no option %s", options->words[optind - 1]));
        take_option(command, options, code);
    }
    options->operands = options->words + optind;
}

GprofOptions *gprof_options_parse(const struct command *command, GStrv words)
{
    GprofOptions *options = g_new(GprofOptions, 1);
    *options = (GprofOptions){.words = expand(words),
                              .specs = g_array_new(FALSE, FALSE, sizeof(struct symspec)),
                              .source_folders = g_ptr_array_new_with_free_func(g_free),
                              .style = {.width = 80, .table_length = 10, .least_count = 1}};
    take_options(command, options);
    add_folders(options, g_getenv("GPROF_PATH"));
    g_ptr_array_add(options->source_folders, NULL);
    return options;
}

void gprof_options_free(GprofOptions *options)
{
    g_strfreev(options->words);
    g_array_unref(options->specs);
    g_ptr_array_unref(options->source_folders);
    g_free(options);
}
