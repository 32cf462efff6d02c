/* SPDX-License-Identifier: MIT
 * The functions of libc that the runtime wraps. versions.py reads the names from here. */
#ifndef DWELL_WATCHED_H
#define DWELL_WATCHED_H

/* Those that only wait, with what they wait for. All take and return integers or pointers. */
// clang-format off
#define DWELL_WATCHED_WAITS(X) \
    X(pthread_rwlock_rdlock, LOCK) X(pthread_rwlock_wrlock, LOCK) X(pthread_mutex_timedlock, LOCK) \
    X(pthread_mutex_clocklock, LOCK) X(mtx_timedlock, LOCK) \
    X(pthread_rwlock_timedrdlock, LOCK) X(pthread_rwlock_timedwrlock, LOCK) \
    X(pthread_rwlock_clockrdlock, LOCK) X(pthread_rwlock_clockwrlock, LOCK) \
    X(sem_wait, CONDITION) X(sem_timedwait, CONDITION) X(flock, IO) \
    X(pthread_cond_wait, CONDITION) X(pthread_cond_timedwait, CONDITION) \
    X(pthread_cond_clockwait, CONDITION) X(cnd_wait, CONDITION) X(cnd_timedwait, CONDITION) \
    X(pthread_join, JOIN) X(thrd_join, JOIN) \
    X(sleep, SLEEP) X(usleep, SLEEP) X(nanosleep, SLEEP) X(clock_nanosleep, SLEEP) \
    X(thrd_sleep, SLEEP) X(pause, SLEEP) X(sigsuspend, SLEEP) X(sigwait, SLEEP) \
    X(read, IO) X(pread, IO) X(pread64, IO) X(readv, IO) X(__read_chk, IO) \
    X(write, IO) X(pwrite, IO) X(pwrite64, IO) X(writev, IO) X(fsync, IO) X(fdatasync, IO) \
    X(recv, IO) X(recvfrom, IO) X(recvmsg, IO) X(send, IO) X(sendto, IO) X(sendmsg, IO) \
    X(accept, IO) X(accept4, IO) X(connect, IO) \
    X(poll, IO) X(ppoll, IO) X(select, IO) X(pselect, IO) X(epoll_wait, IO) X(epoll_pwait, IO) \
    X(__uflow, IO) X(fflush, IO)

/* Those of stdio, which wait only when their buffer is empty, with the number of their stream's
 * argument. */
#define DWELL_WATCHED_READS(X) \
    X(getc, 0) X(fgetc, 0) X(fgets, 2) X(fread, 3) X(getline, 2) X(getdelim, 3) X(__getdelim, 3)

/* Those that have wrappers of their own. */
#define DWELL_WATCHED_OTHERS(X) \
    X(pthread_mutex_lock, _) X(mtx_lock, _) X(getchar, _) X(fwrite, _) \
    X(execve, _) X(execv, _) X(execvp, _) X(execvpe, _) X(_Fork, _) X(swapcontext, _) \
    X(pthread_create, _) X(thrd_create, _) X(pthread_cancel, _) X(pthread_barrier_wait, _) \
    X(posix_spawn, _) X(posix_spawnp, _) X(system, _) X(popen, _) X(pclose, _) \
    X(wait, _) X(waitpid, _) X(wait3, _) X(wait4, _) X(waitid, _) X(_exit, _) X(_Exit, _)

/* Those that take rights away. */
#define DWELL_WATCHED_RESTRICTIONS(X) \
    X(setuid, _) X(seteuid, _) X(setreuid, _) X(setresuid, _) X(chroot, _)

/* Those that take more than six arguments. */
#ifdef DWELL_WATCHES_FIXED_ARGUMENTS_ONLY
#define DWELL_WATCHED_LONG(X)
#else
#define DWELL_WATCHED_LONG(X) X(execl, _) X(execlp, _) X(execle, _) X(syscall, _) X(clone, _)
#endif

/* The hooks that glibc has too. They are not wrapped, but stand in for it under its versions. */
#define DWELL_RIVALLED_HOOKS(X) \
    X(__cyg_profile_func_enter, _) X(__cyg_profile_func_exit, _) X(__fentry__, _) \
    X(mcount, _) X(_mcount, _)
// clang-format on

#define DWELL_WATCHED(X)   \
    DWELL_WATCHED_WAITS(X) \
    DWELL_WATCHED_READS(X) \
    DWELL_WATCHED_OTHERS(X) DWELL_WATCHED_RESTRICTIONS(X) DWELL_WATCHED_LONG(X)

#endif
