/* SPDX-License-Identifier: MIT */
#include "settings.h"

#include <sys/auxv.h>
#include <unistd.h>

#include "dwell_perf.h"
#include "system.h"
#include "text.h"

struct dwell_settings dwell_settings;

static void set_folder(const char *value)
{
    char *folder = dwell_settings.folder;
    struct dwell_text path = dwell_text_in(folder, sizeof dwell_settings.folder);
    if (*value != '/') {
        if (dwell_syscall(SYS_getcwd, folder, path.capacity) < 0 || *folder != '/') {
            *folder = '\0';
            return;
        }
        path.length = dwell_text_length(folder);
        dwell_text_add(&path, "/");
    }
    dwell_text_add(&path, value);
    /* A final slash would make the kernel follow a symbolic link. */
    while (path.length > 1 && folder[path.length - 1] == '/')
        dwell_text_truncate(&path, path.length - 1);
    if (path.overflowed)
        *folder = '\0';
}

static void set_run(const char *value)
{
    struct dwell_text name = dwell_text_in(dwell_settings.run, sizeof dwell_settings.run);
    dwell_text_add(&name, value);
    for (char *letter = name.bytes; *letter; letter++)
        if (*letter == '/')
            *letter = '_';
}

static void set_number(uint64_t *setting, const char *value)
{
    uint64_t number = dwell_text_take_number(&value, 10);
    if (number && number <= UINT32_MAX && !*value)
        *setting = number;
}

static void set_max_contexts(const char *value)
{
    set_number(&dwell_settings.max_contexts, value);
}

static void set_timeline_calls(const char *value)
{
    set_number(&dwell_settings.timeline_calls, value);
}

static void set_trace(const char *value)
{
    struct dwell_text patterns = dwell_text_in(dwell_settings.trace, sizeof dwell_settings.trace);
    if (!dwell_text_equal(value, "0"))
        dwell_text_add(&patterns, value);
}

static void set_repetition(const char *value)
{
    set_number(&dwell_settings.repetition, value);
}

static void set_events(const char *value)
{
    size_t count = 0;
    for (; *value && count < DWELL_MOST_PERF_EVENTS; count++) {
        struct dwell_perf_event *event = &dwell_settings.events[count];
        uint64_t *numbers[] = DWELL_PERF_NUMBERS(event);
        for (size_t i = 0; i < dwell_count_of(numbers); i++) {
            *numbers[i] = dwell_text_take_number(&value, 16);
            if (*value++ != ':')
                return;
        }
        for (size_t i = 0; *value && *value != ','; value++)
            if (i + 1 < sizeof event->counter)
                event->counter[i++] = *value;
        value += *value == ',';
    }
    dwell_settings.event_count = count;
}

static const struct variable {
    const char *forwarded_assignment;
    const char *fallback;
    void (*set)(const char *value);
} variables[] = {
    {DWELL_FORWARDED_PREFIX DWELL_OUTPUT_VARIABLE "=", DWELL_DEFAULT_FOLDER, set_folder},
    {DWELL_FORWARDED_PREFIX DWELL_RUN_VARIABLE "=", "", set_run},
    {DWELL_FORWARDED_PREFIX "DWELL_MAX_CONTEXTS=", "1000000", set_max_contexts},
    {DWELL_FORWARDED_PREFIX DWELL_TIMELINE_VARIABLE "=", "50000", set_timeline_calls},
    {DWELL_FORWARDED_PREFIX DWELL_TRACE_VARIABLE "=", "", set_trace},
    {DWELL_FORWARDED_PREFIX DWELL_REPETITION_VARIABLE "=", "", set_repetition},
    {DWELL_FORWARDED_PREFIX DWELL_PERF_VARIABLE "=", "", set_events},
};

const char *dwell_settings_find(const char *assignment)
{
    for (char **entry = environ; entry && *entry; entry++)
        if (dwell_text_starts_with(*entry, assignment))
            return *entry + dwell_text_length(assignment);
    return "";
}

void dwell_settings_load_machine(void)
{
    dwell_settings.privileged = getauxval(AT_SECURE);
    dwell_settings.page_size = getauxval(AT_PAGESZ);
    dwell_settings.program_headers = getauxval(AT_PHDR);
}

void dwell_settings_load(void)
{
    static bool loaded;
    if (loaded)
        return;
    loaded = true;
    dwell_settings_load_machine();
    for (size_t i = 0; i < dwell_count_of(variables); i++) {
        const char *assignment = variables[i].forwarded_assignment;
        const char *value = dwell_settings_find(assignment + sizeof DWELL_FORWARDED_PREFIX - 1);
        if (!*value && *dwell_settings_find("OMPI_COMM_WORLD_RANK="))
            value = dwell_settings_find(assignment);
        variables[i].set(variables[i].fallback);
        if (*value && !dwell_settings.privileged)
            variables[i].set(value);
    }
    if (!dwell_settings.privileged)
        dwell_settings.job = dwell_job_identify();
}
