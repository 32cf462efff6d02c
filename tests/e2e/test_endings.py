"""The recording survives however a program ends, and wherever it is written."""

import concurrent.futures
import resource
import signal
import subprocess

import pytest

from harness import DWELL, own_times, printed

ENDINGS = {"exit": 3, "_exit": 4, "abort": -6, "segv": -11, "int": -2, "term": -15, "kill": -9}


@pytest.mark.parametrize("how", ENDINGS)
def test_every_ending(trial, how):
    output = trial.run("endings.c", how, status=ENDINGS[how], notes=True)
    trial.assert_exact(output)
    trial.assert_time(trial.flat("ends")["total_ns"], own_times(output)["ends"].cpu)
    unfinished = {path for (path,) in trial.rows("SELECT path FROM stacks WHERE unfinished")}
    assert unfinished == {"main", "main;ends"}


@pytest.mark.parametrize("how", ENDINGS)
def test_dwell_run_ends_as_the_program_does(shop, how):
    def no_core():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    shop.profile(shop.build("endings.c"), how, status=ENDINGS[how], preexec_fn=no_core)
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


def test_main_returns_while_threads_run(trial):
    trial.run("stragglers.c", status=7)
    roots = trial.rows("SELECT name FROM stacks WHERE parent_id IS NULL AND calls = 1")
    assert sorted(name for (name,) in roots) == ["main", "runs", "runs", "waits", "waits"]
    assert trial.value("SELECT count(*) FROM threads") == 5


def test_every_kind_of_child(trial, build):
    if build.is_static and not build.is_native:
        pytest.skip("QEMU lacks MADV_WIPEONFORK, and a static program's raw forks are not watched")
    trial.run("children.c", trial.compile("grows.c"))
    assert trial.calls()["tick"] == 1000 and trial.calls()["forks"] == 1
    recorded = "SELECT * FROM processes WHERE id IN (SELECT process_id FROM threads) ORDER BY id"
    first, *children, last = trial.rows(recorded)
    assert len(children) == 8 and len({child["pid"] for child in children}) == 8
    assert {child["parent_id"] for child in children} == {first["id"]}
    assert last["pid"] == first["pid"]
    modules = dict(trial.rows("SELECT name, module FROM flat WHERE name IN ('last', 'spawns')"))
    assert modules == {"last": "grows", "spawns": "children"}


@pytest.mark.heavy
@pytest.mark.parametrize("count, at_once", [(50000, 1), (2000, 2000)])
def test_many_threads(trial, build, count, at_once):
    if not build.is_native:
        # QEMU has 32 timers.
        count, at_once = count // 50, min(at_once, 20)
    arguments = str(count), str(at_once)
    output = trial.run("crowd.c", *arguments)
    assert trial.value("SELECT count(*) FROM threads") == count + 1
    assert trial.value("SELECT count(*) FROM stacks WHERE name = 'tick' AND calls = 50") == count
    with trial.recordings()[0].open("rb") as recording:
        used = int.from_bytes(recording.read(24)[16:], "little")
    assert used < 131072 + 6144 * count + 12288 * min(count, 256)
    if build.is_native:
        plain = trial.plain_output(trial.compile("crowd.c", mode="plain"), *arguments)
        own, usual = (int(printed(text, "varies")[0][1]) for text in (output, plain))
        assert own - usual < count * (6 if at_once == 1 else 24)


def mounted(options):
    """Runs a command with a small file system on `disk`, and keeps a copy of what it writes."""
    script = f'mkdir disk && mount -t tmpfs -o {options} none disk && "$@" && cp -r disk/. .'
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]


SHORTAGES = {
    "full": ("disk is full", "incomplete", {"before": mounted("size=128k")}),
    "tiny": ("disk is full", "not profiled", {"before": mounted("size=4k")}),
    "read-only": ("read-only", "not profiled", {"before": mounted("ro")}),
    "limit": ("file size", "incomplete", {"limits": {resource.RLIMIT_FSIZE: 100_000}}),
    "low-limit": ("file size", "not profiled", {"limits": {resource.RLIMIT_FSIZE: 1000}}),
}


@pytest.mark.parametrize("shortage", SHORTAGES)
def test_no_room_gives_one_warning(trial, shortage):
    cause, loss, options = SHORTAGES[shortage]
    if "before" in options and subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("this system allows no user namespaces")
    env = {"DWELL_OUTPUT": "disk/dwell.out"} if "before" in options else {}
    result = trial.start(trial.compile("grows.c"), env=env, **options)
    assert result.stdout == trial.plain_output(trial.compile("grows.c", mode="plain"))
    assert result.stderr.count("\n") == 1 and cause in result.stderr and loss in result.stderr
    if loss == "incomplete":
        assert "missing" in trial.dwell("report").stdout
    else:
        assert "no recording" in (message := trial.refusal("report")) or "disk filled" in message


@pytest.mark.parametrize("lack", ["fallocate", "shared-maps"])
def test_a_file_system_that_lacks_a_feature(trial, build, lack):
    # Nothing sees a static program's _exit, which the report then says.
    is_unseen = build.is_static and lack == "shared-maps"
    before = trial.build("deny.c", "plain"), lack
    output = trial.run("grows.c", "fork", before=before, notes=is_unseen)
    if is_unseen:
        assert "cannot map" in trial.notes() and trial.calls()["last"] == 1
    else:
        trial.assert_exact(output)


def test_a_kill_without_mappings_is_reported(shop):
    command = [shop.build("deny.c", "plain"), "shared-maps", shop.build("endings.c"), "kill"]
    shop.execute(*command, status=-signal.SIGKILL)
    assert "cannot map" in shop.refusal("report")


def test_runs_in_one_folder_stay_apart(trial):
    program = trial.compile("grows.c")
    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        outputs = [result.stdout for result in pool.map(trial.start, [program] * 4)]
    assert len({recording.parent for recording in trial.recordings()}) == 4
    assert "3 older" in trial.dwell("import").stderr
    trial.assert_exact(outputs[0])


def test_dwell_run_does_not_write_through_a_symbolic_link(shop):
    (shop.folder / "elsewhere").mkdir()
    (shop.folder / "dwell.out").symlink_to("elsewhere")
    assert "symbolic link" in shop.refusal("run", shop.build("grows.c"))
    assert not any((shop.folder / "elsewhere").iterdir())
