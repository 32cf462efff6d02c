/* Runs a dynamic program on x86-64, and makes the machine misbehave for dwell's runtime alone.
 *
 * supervise fail FIRST LAST ERRNO COMMAND...   fails its system calls with those numbers, from 1
 * supervise skew STEPS COMMAND...              has its cycle counter jump to and fro by that much
 *
 * It prints how many calls or readings there were on descriptor 2, and ends as the program does. */
#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

static long first, last, error, skew, seen;

/* The name of the mapping that has `address`. */
static const char *place_of(pid_t pid, unsigned long address)
{
    static char line[4096];
    snprintf(line, sizeof line, "/proc/%d/maps", pid);
    FILE *maps = fopen(line, "r");
    for (char *end; maps && fgets(line, sizeof line, maps);)
        if (strtoul(line, &end, 16) <= address && address < strtoul(end + 1, NULL, 16))
            break;
    if (maps)
        fclose(maps);
    return line;
}

/* The programs make their own system calls through libc. */
static int is_runtime(pid_t pid, unsigned long address)
{
    static unsigned long known;
    const char *place = address == known ? "" : place_of(pid, address);
    if (strstr(place, "/libc.so") || strstr(place, "/ld-linux") || strstr(place, "[vdso]") ||
        strstr(place, "supervise"))
        return 0;
    known = address;
    return 1;
}

/* Being traced makes the runtime read its clocks thousands of times, so only the first calls of
 * each kind get numbers of their own. */
static long number_of(unsigned long kind)
{
    enum { KINDS = 1024, MOST_ALIKE = 40 };
    static int alike[KINDS];
    return seen += alike[kind % KINDS]++ < MOST_ALIKE;
}

static void on_system_call(pid_t pid, struct user_regs_struct *registers)
{
    struct __ptrace_syscall_info info;
    ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof info, &info);
    if (info.op != PTRACE_SYSCALL_INFO_ENTRY || registers->orig_rax == SYS_rt_sigreturn ||
        !is_runtime(pid, registers->rip) || number_of(registers->orig_rax) < first || seen > last)
        return;
    registers->orig_rax = -1UL;
    registers->rax = (unsigned long)-error;
}

/* Returns whether the fault was a reading of the counter. */
static int on_fault(pid_t pid, struct user_regs_struct *registers)
{
    enum { RDTSC = 0x310f, RDTSCP = 0xf9010f, READINGS_ON_EACH_CPU = 7 };
    long code = ptrace(PTRACE_PEEKTEXT, pid, registers->rip, NULL);
    if ((code & 0xffff) != RDTSC && (code & 0xffffff) != RDTSCP)
        return 0;
    unsigned long count = __builtin_ia32_rdtsc();
    if (is_runtime(pid, registers->rip) && ++seen / READINGS_ON_EACH_CPU % 2)
        count += (unsigned long)skew;
    registers->rax = (unsigned)count;
    registers->rdx = count >> 32;
    registers->rip += (code & 0xffff) == RDTSC ? 2 : 3;
    return 1;
}

/* Returns the signal to pass on. */
static int on_stop(pid_t pid, int number)
{
    struct user_regs_struct registers;
    if (ptrace(PTRACE_GETREGS, pid, NULL, &registers) < 0)
        return 0;
    if (number == (SIGTRAP | 0x80))
        on_system_call(pid, &registers);
    else if (number != SIGTRAP && number != SIGSTOP &&
             !(number == SIGSEGV && on_fault(pid, &registers)))
        return number;
    ptrace(PTRACE_SETREGS, pid, NULL, &registers);
    return 0;
}

int main(int argc, char **argv)
{
    int fails = argc > 5 && strcmp(argv[1], "fail") == 0, status = 0;
    if (!fails && (argc < 4 || strcmp(argv[1], "skew") != 0))
        return 127;
    first = skew = strtol(argv[2], NULL, 10);
    last = fails ? strtol(argv[3], NULL, 10) : 0;
    error = fails ? strtol(argv[4], NULL, 10) : 0;
    char **command = argv + (fails ? 5 : 3);
    /* Waking another processor at each stop would take most of the time. */
    cpu_set_t only = {0};
    CPU_SET(sched_getcpu(), &only);
    sched_setaffinity(0, sizeof only, &only);
    pid_t child = fork();
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0 &&
            (fails || prctl(PR_SET_TSC, PR_TSC_SIGSEGV) == 0))
            execv(*command, command);
        _exit(127);
    }
    for (pid_t pid;
         (pid = waitpid(-1, &status, __WALL)) > 0 && (pid != child || WIFSTOPPED(status));) {
        ptrace(PTRACE_SETOPTIONS, pid, NULL,
               PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                   PTRACE_O_EXITKILL);
        if (WIFSTOPPED(status))
            ptrace(fails && (!last || seen <= last) ? PTRACE_SYSCALL : PTRACE_CONT, pid, NULL,
                   (long)on_stop(pid, WSTOPSIG(status)));
    }
    fprintf(stderr, "supervised %ld\n", seen);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
