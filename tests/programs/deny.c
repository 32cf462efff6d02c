/* Runs a command with a system call refused, as some systems refuse it.
 * usage: deny perf|fallocate|shared-maps COMMAND... */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct refusal {
    const char *name;
    unsigned number, error;
    unsigned flags; /* in the fourth argument; zero for any call */
} refusals[] = {{"perf", SYS_perf_event_open, EACCES, 0},
                {"fallocate", SYS_fallocate, EOPNOTSUPP, 0},
                {"shared-maps", SYS_mmap, ENODEV, MAP_SHARED}};

static int install(const struct refusal *refusal)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, refusal->number, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[3])),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, refusal->flags),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, refusal->flags, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | refusal->error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
           syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 2 && i < sizeof refusals / sizeof *refusals; i++)
        if (strcmp(argv[1], refusals[i].name) == 0 && install(&refusals[i]) == 0)
            execvp(argv[2], argv + 2);
    perror("deny");
    return 127;
}
