/* SPDX-License-Identifier: MIT */
#include "job.h"

#include <fcntl.h>

#include "run.h"
#include "settings.h"
#include "system.h"
#include "text.h"

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return dwell_text_hash(hash, text, dwell_text_length(text));
}

static uint64_t hash_variables(const char *first, const char *second)
{
    return hash_text(hash_text(0, dwell_settings_find(first)), dwell_settings_find(second));
}

/* MPICH's Hydra tells its helper on each host where to call back, and ranks nothing of the job. */
static uint64_t hash_hydra_port(uint32_t pid)
{
    char path[48], words[1024];
    struct dwell_text text = dwell_text_in(path, sizeof path);
    dwell_text_add(&text, "/proc/");
    dwell_text_add_number(&text, pid);
    dwell_text_add(&text, "/cmdline");
    const char *end = words + dwell_system_read_file(path, words, sizeof words);
    for (const char *word = words, *next; word < end; word = next)
        if ((next = word + dwell_text_length(word) + 1) < end &&
            dwell_text_equal(word, "--control-port"))
            return hash_text(0, next);
    return 0;
}

static uint64_t find_hydra(void)
{
    uint32_t ancestors[12] = {0};
    dwell_run_list_ancestors(ancestors, dwell_count_of(ancestors));
    uint64_t id = 0;
    for (size_t i = 0; !id && i < dwell_count_of(ancestors) && ancestors[i]; i++)
        id = hash_hydra_port(ancestors[i]);
    return id;
}

struct dwell_job dwell_job_identify(void)
{
    uint64_t id = hash_variables("OMPI_MCA_orte_precondition_transports=", "PMIX_NAMESPACE=");
    if (id || (id = hash_text(0, dwell_settings_find("I_MPI_HYDRA_UUID="))))
        return (struct dwell_job){.id = id};
    if (*dwell_settings_find("MPI_LOCALRANKID=") && (id = find_hydra()))
        return (struct dwell_job){.id = id, .recurs = true};
    /* A step of one task, or one with a terminal, may be a shell that runs many programs. */
    const char *tasks = dwell_settings_find("SLURM_STEP_NUM_TASKS=");
    if (dwell_text_take_number(&tasks, 10) > 1 && !*dwell_settings_find("SLURM_PTY_PORT="))
        id = hash_variables("SLURM_JOB_ID=", "SLURM_RESTART_COUNT=") +
             hash_variables("SLURM_STEP_ID=", "SLURM_CLUSTER_NAME=");
    return (struct dwell_job){.id = id};
}

uint64_t dwell_job_clock_domain(void)
{
    char bytes[48];
    uint64_t boot = dwell_text_hash(
        0, bytes, dwell_system_read_file("/proc/sys/kernel/random/boot_id", bytes, sizeof bytes));
    long size = dwell_syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/ns/time", bytes, sizeof bytes);
    return dwell_text_hash(boot, bytes, size > 0 ? (size_t)size : 0);
}
