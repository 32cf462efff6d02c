"""The program behaves as its plain build does, and its recording survives."""

import resource
import signal
import subprocess

import pytest

from harness import DWELL, PREFIX, WITH_EXITS, compiler_command, own_arcs, own_times

each_mode = pytest.mark.parametrize("mode", [*WITH_EXITS, "pg"])


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@each_mode
def test_registers_errno_and_backtraces(shop, mode, level, compiler):
    plain = shop.execute(shop.build("registers.c", "plain", compiler, (level,)))
    assert shop.profile(shop.build("registers.c", mode, compiler, (level,))) == plain.stdout
    assert shop.calls()["variadic"] == 600000


@pytest.mark.parametrize("mode", [*WITH_EXITS, "pg", "preload-pg"])
def test_signals_timers_and_descriptors_stay_the_programs(shop, mode):
    plain = shop.execute(shop.build("guest.c", "plain"))
    assert shop.profile(shop.build("guest.c", mode)) == plain.stdout
    assert shop.calls()["tick"] == 120000
    tick = shop.flat("tick")
    assert tick["samples"] > 0.6 * tick["self_ns"] / 10e6


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -static"])
def test_library_names_and_ifunc_resolvers(shop, flags):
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
    }


@each_mode
def test_threads(shop, mode):
    shop.profile(shop.build("tasks.c", mode), "threads")
    assert shop.calls()["tick"] == 8_004_000
    per_thread = shop.rows("SELECT calls FROM stacks WHERE path = 'worker;ticks;tick'")
    assert [calls for (calls,) in per_thread] == [1_000_000] * 8


@each_mode
@pytest.mark.parametrize(
    "how, ticks", [("fork", 4320), ("raw-fork", 4320), ("exec", 8000), ("system", 8000)]
)
def test_children_join_the_run_and_repeat_nothing(shop, how, ticks, mode):
    shop.execute(shop.build("tasks.c", mode), how)
    shop.dwell("import")
    assert shop.calls()["tick"] == ticks
    assert shop.value("SELECT count(*) FROM processes WHERE cpu_ns > 0") == 2
    if how == "fork":
        assert (
            shop.value("SELECT sum(calls) FROM stacks WHERE path = 'main;forks;ticks;tick'") == 320
        )
        assert shop.calls()["forks"] == 1


def test_cancellation_and_sampling_share_their_signal(shop):
    assert shop.profile(shop.build("tasks.c"), "cancel") == "cancelled 1\n"
    row = shop.flat("after_cancel")
    assert row["samples"] > 0.5 * row["self_ns"] / 10e6


ENDINGS = {"exit": 3, "_exit": 4, "abort": -6, "segv": -11, "kill": -9}


def no_core():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@pytest.mark.parametrize("mode", WITH_EXITS)
@pytest.mark.parametrize("how", ENDINGS)
def test_every_ending_is_recorded_and_passed_on(shop, how, mode):
    program = shop.build("endings.c", mode)
    own = own_times(shop.profile(program, how, status=ENDINGS[how], preexec_fn=no_core))
    assert shop.calls() == {"main": 1, "tick": 5000, "ends": 1}
    assert shop.flat("ends")["total_ns"] == pytest.approx(own["ends"].cpu, abs=11e6)
    unfinished = shop.rows("SELECT path FROM stacks WHERE unfinished")
    assert {path for (path,) in unfinished} == {"main", "main;ends"}
    assert shop.value("SELECT coalesce(exit_code, -signal) FROM processes") == ENDINGS[how]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_running_program_is_reported_and_gets_dwells_signals(shop, number):
    command = [DWELL, "run", "-q", shop.build("endings.c"), "hang"]
    with subprocess.Popen(
        command,
        cwd=shop.folder,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        try:
            assert "had not finished" in shop.dwell("report").stdout
            assert shop.calls()["tick"] == 5000
        finally:
            process.send_signal(number)
    assert process.returncode == -number
    assert "had not finished" not in shop.dwell("report").stdout
    assert not (shop.folder / "dwell.db.old").exists()


@pytest.mark.parametrize("limit, loss", [(1000, "not profiled"), (100_000, "incomplete")])
def test_a_limit_on_file_size_gives_one_warning(shop, limit, loss):
    def restrict():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    result = shop.execute(shop.build("paths.c"), "2000", preexec_fn=restrict)
    assert own_arcs(result.stdout)["main", "north"] == 2000
    assert result.stderr.count("\n") == 1 and "file size" in result.stderr and loss in result.stderr
    if loss == "incomplete":
        assert "missing" in shop.dwell("report").stdout


def test_nothing_is_written_through_a_symbolic_link(shop):
    (shop.folder / "elsewhere").mkdir()
    (shop.folder / "dwell.out").symlink_to("elsewhere")
    program = shop.build("tasks.c")
    assert "symbolic link" in shop.execute(program).stderr
    assert "symbolic link" in shop.refusal("run", program)
    assert not any((shop.folder / "elsewhere").iterdir())


@pytest.mark.parametrize("mode", ["compile", "preload-cyg"])
def test_with_address_sanitizer(shop, mode):
    output = shop.profile(shop.build("arcs.c", mode, flags=("-O1", "-fsanitize=address")))
    arcs = shop.arcs()
    assert {arc: arcs[arc] for arc in own_arcs(output)} == own_arcs(output)


def test_under_valgrind_where_there_is_no_tick_word(shop):
    output = shop.execute("valgrind", "-q", "--error-exitcode=9", shop.build("arcs.c")).stdout
    shop.dwell("import")
    assert shop.arcs() == own_arcs(output)
