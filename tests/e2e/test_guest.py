"""The program behaves as its plain build does."""

import contextlib
import os
import resource
import shutil

import pytest

from harness import PREFIX, WITH_EXITS, compiler_command, own_arcs, own_times, printed

native = pytest.mark.builds(lambda build: build.is_native)
dynamic = pytest.mark.builds(lambda build: not build.is_static)


@pytest.mark.parametrize("trace", ["0", "doubles,wide,widest,extended"], ids=["fast", "slow"])
def test_registers_errno_and_backtraces(trial, trace):
    trial.run("registers.c", env={"DWELL_TRACE": trace})
    assert trial.calls()["variadic"] == trial.arcs()["aligned", "under_aligned"] == 20000


def test_its_own_malloc_memcpy_and_write(trial):
    output = trial.run("own_libc.c", flags=("-fno-builtin", "-U_FORTIFY_SOURCE"))
    entered = {name: int(count) for name, count in printed(output, "calls") if int(count)}
    assert trial.calls() == {**entered, "main": 1, "works": 2}


def test_sleeps_timers_and_signals_stay_the_programs(trial):
    for name, own in own_times(trial.run("guest.c")).items():
        trial.assert_time(trial.flat(name)["total_ns"], own.cpu)
    assert trial.value("SELECT sum(samples) FROM stacks WHERE path LIKE '%takes_every%'") > 0


@native
@pytest.mark.heavy
def test_forks_with_gigabytes_mapped(trial):
    own = own_times(trial.run("guest.c", "huge"))["forks_when_huge"]
    trial.assert_time(trial.flat("forks_when_huge")["total_ns"], own.cpu)


@pytest.mark.parametrize("need", ["unshare", "pthread_exit", "small-stack"])
def test_a_program_that_needs_one_thread_or_little_stack(trial, need):
    trial.assert_exact(trial.run("lonely.c", need, flags=("-Wl,-z,now",)))


def test_a_program_that_drops_its_rights(trial, build):
    if not build.is_static:
        trial.assert_exact(trial.run("lonely.c", "setuid"))
        return
    # A static program's calls are not watched, so root's recording cannot grow afterwards.
    result = trial.start(trial.compile("lonely.c"), "setuid")
    trial.dwell("import")
    assert own_arcs(result.stdout)["grows", "at_bottom"] == 1
    assert ("could not grow" in trial.notes()) == ("incomplete" in result.stderr)
    assert ("could not grow" in trial.notes()) == (os.getuid() == 0)


def test_exec_with_a_sample_pending(trial):
    trial.run("lonely.c", "exec")
    assert trial.calls() == {"main": 9}


def test_code_before_and_after_main(trial, build):
    # There the dynamic linker, which calls destructors, has no unwind tables.
    is_guessed = build.processor == "riscv64" and not build.has_exits and not build.is_static
    output = trial.run("outside_main.c", parts=["helper.c"])
    if is_guessed:
        assert "no unwind tables" in trial.notes() and trial.calls()["destructor"] == 1
        return
    resolved = trial.calls()["resolves"]
    trial.assert_exact(output, {(None, "resolves"): resolved, ("resolves", "helper"): resolved})
    threads = dict(trial.rows("SELECT name, thread_id FROM stacks WHERE parent_id IS NULL"))
    assert threads["key_destructor"] == threads["local_destructor"] == threads["worker"]
    others = {threads[name] for name in ("resolves", "preinit", "destructor", "at_exit", "main")}
    assert others == {threads["constructor"]} != {threads["worker"]}


@pytest.mark.parametrize("how", ["modest", "exhausts"])
def test_a_daemon_under_tight_limits(trial, build, how):
    if how == "exhausts" and not build.is_native:
        pytest.skip("QEMU gives the child of a vfork a copy of the memory")
    limits = {resource.RLIMIT_NOFILE: 64}
    if build.is_native:
        limits[resource.RLIMIT_AS] = 24 << 20
    trial.assert_exact(trial.run("daemon.c", how, limits=limits, notes=True))
    assert "could not" not in trial.notes()
    assert [path.name for path in (trial.folder / "elsewhere").iterdir()] == ["own"]
    assert (trial.folder / "elsewhere" / "own").read_text() == "own"


@dynamic
def test_libraries_resolve_as_before(trial, build):
    def compile_in(mode):
        flags = ("-DLIBRARY", "-Wl,--enable-new-dtags,-rpath,$ORIGIN")
        library = trial.library("origin.c", *flags, mode=mode)
        with contextlib.suppress(FileExistsError):
            os.link(trial.library("helper.c", mode=mode), library.with_name("libneighbour.so"))
        return trial.compile("origin.c", flags=(library,), mode=mode)

    trial.assert_exact(trial.compare(compile_in(build.mode), compile_in("plain")))


@native
def test_a_privileged_program_ignores_the_environment(trial):
    groups = [65534] if os.getuid() == 0 else sorted(set(os.getgroups()) - {os.getgid()})
    if not groups or os.statvfs(trial.folder).f_flag & os.ST_NOSUID:
        pytest.skip("this user cannot make a set-group-ID program here")
    program = shutil.copy(trial.compile("arcs.c"), trial.folder)
    os.chown(program, -1, groups[0])
    os.chmod(program, 0o2755)
    output = trial.start(program, env={"DWELL_OUTPUT": "elsewhere", "DWELL_RUN": "chosen"}).stdout
    (recording,) = trial.recordings()
    assert not (trial.folder / "elsewhere").exists() and "chosen" not in recording.parent.name
    assert recording.stat().st_mode & 0o077 == 0
    trial.dwell("import")
    trial.assert_exact(output)


@pytest.mark.parametrize("link", ["dwell.out", "dwell.out/run-named"])
def test_nothing_is_written_through_a_symbolic_link(trial, link):
    (trial.folder / "elsewhere").mkdir()
    (trial.folder / link).parent.mkdir(exist_ok=True)
    (trial.folder / link).symlink_to(trial.folder / "elsewhere")
    result = trial.start(trial.compile("grows.c"), env={"DWELL_RUN": "named"})
    assert "symbolic link" in result.stderr and own_arcs(result.stdout)["main", "last"] == 1
    assert not any((trial.folder / "elsewhere").iterdir())


@native
@dynamic
def test_with_address_sanitizer(trial):
    output = trial.run("grows.c", "fork", flags=("-fsanitize=address",))
    arcs = trial.arcs()
    assert {arc: arcs[arc] for arc in own_arcs(output)} == own_arcs(output)


@native
@pytest.mark.heavy
@pytest.mark.parametrize("tool", ["gdb", "valgrind"])
def test_under_a_debugger(trial, build, tool):
    command = {
        "gdb": "gdb -nx -batch -return-child-result -ex run --args",
        # A static program's own C library is not clean.
        "valgrind": "valgrind -q" + " --error-exitcode=9" * (not build.is_static),
    }[tool]
    output = trial.start(trial.compile("lonely.c"), before=command.split()).stdout
    trial.dwell("import")
    trial.assert_exact(output)


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -static"])
def test_a_function_with_a_library_name(shop, flags):
    flags = tuple(flags.split())
    plain = shop.execute(shop.build("awkward.c", "plain", flags=flags))
    assert shop.profile(shop.build("awkward.c", flags=flags)) == plain.stdout
    assert shop.arcs()["passes_on", "pthread_mutex_unlock"] == 100


OWN_NAMES = """
int pause = 5;
long connect(long a, long b, long c, long d, long e, long f, long g, long h) { return g * 10 + h; }
long getline(char *text, int size, long extra) { return size + extra; }
unsigned sleep(unsigned seconds) { return 42; }
"""
USER_OF_OWN_NAMES = """
int printf(const char *, ...);
extern int pause;
long connect(), getline();
unsigned sleep(unsigned);
int main(void)
{
    long connected = connect(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L);
    printf("%d %ld %ld %u", ++pause, connected, getline("", 8, 1L), sleep(0));
}
"""


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld"])
@pytest.mark.parametrize("mode", ["compile", "cyg", "preload-cyg"])
@pytest.mark.parametrize("part", ["own.o", "libown.a", "./libown.so"])
def test_the_programs_own_symbols_keep_watched_names(shop, part, mode, linker):
    (shop.folder / "own.c").write_text(OWN_NAMES)
    (shop.folder / "main.c").write_text(USER_OF_OWN_NAMES)
    shop.execute(
        "sh", "-c", "gcc -c -fPIC own.c && ar rc libown.a own.o && gcc -shared own.o -o libown.so"
    )
    shop.execute(*compiler_command("gcc", mode, [f"-fuse-ld={linker}", "main.c", part]))
    assert shop.profile("./a.out") == "6 78 9 42"


def test_mutexes_and_cancellation_work_as_before(shop):
    plain = shop.execute(shop.build("mutexes.c", "plain"))
    assert shop.profile(shop.build("mutexes.c")) == plain.stdout
    assert (
        shop.value("SELECT name FROM waits WHERE kind = 'io' ORDER BY wait_ns DESC LIMIT 1")
        == "blocks"
    )


def test_the_runtime_needs_only_a_few_things_from_libc(shop):
    library = PREFIX / "lib" / "libdwell.so.0"
    needed = shop.execute("readelf", "--dynamic", library).stdout
    assert all(
        "libc.so" in line or "ld-linux" in line for line in needed.splitlines() if "NEEDED" in line
    )
    symbols = shop.execute("nm", "--dynamic", "--undefined-only", library).stdout.splitlines()
    assert {line.split()[1].split("@")[0] for line in symbols if " U " in line} <= {
        *("environ", "__environ", "__errno_location", "__libc_stack_end", "getauxval"),
        *("__register_atfork", "pthread_key_create", "pthread_setspecific", "on_exit"),
        *("dlsym", "dlvsym", "pthread_mutex_trylock", "mtx_trylock", "stdin"),
        *("dladdr", "dlerror", "dl_iterate_phdr"),
        *("makecontext", "__clone", "__cxa_finalize", "__progname_full", "program_invocation_name"),
    }


@pytest.mark.parametrize("mode", [*WITH_EXITS, "pg"])
def test_threads(shop, mode):
    shop.profile(shop.build("tasks.c", mode), "threads")
    assert shop.calls()["tick"] == 8_004_000
    per_thread = shop.rows("SELECT calls FROM stacks WHERE path = 'worker;ticks;tick'")
    assert [calls for (calls,) in per_thread] == [1_000_000] * 8


def test_cancellation_and_sampling_share_their_signal(shop):
    assert shop.profile(shop.build("tasks.c"), "cancel") == "cancelled 1\n"
    row = shop.flat("after_cancel")
    assert row["samples"] > 0.5 * row["self_ns"] / 10e6


def test_the_preloaded_runtime_with_address_sanitizer(shop):
    output = shop.profile(shop.build("arcs.c", "preload-cyg", flags=("-O1", "-fsanitize=address")))
    arcs = shop.arcs()
    assert {arc: arcs[arc] for arc in own_arcs(output)} == own_arcs(output)
