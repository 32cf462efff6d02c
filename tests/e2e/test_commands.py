"""compile, run and import, and what they say when something is wrong."""

import os
import pty
import random
import resource
import shutil
import signal
import sqlite3
import struct
import subprocess

import pytest

from harness import DWELL, PREFIX, PROGRAMS, ROOT, WHOLE_BUILD, own_arcs, runtime_flags


def test_summary_of_a_run(shop):
    result = shop.dwell("run", shop.build("reentry.c"))
    assert all(line.startswith("time ") for line in result.stdout.splitlines())
    for part in ("wall", "user", "system", "peak memory", "faults", "dwell's own", "  c\n"):
        assert part in result.stderr
    assert shop.dwell("run", "--quiet", shop.build("reentry.c")).stderr == ""


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("mode, advises", [("both", True), ("all-calls", True), ("compile", False)])
def test_advice_follows_dear_hand_picked_hooks(shop, mode, advises, compiler):
    summary = shop.dwell("run", shop.build("tasks.c", mode, compiler), "threads").stderr
    assert ("build with 'dwell compile" in summary) == advises


def test_the_previous_database_is_kept(shop):
    shop.profile(shop.build("reentry.c"))
    shop.profile(shop.build("tasks.c"))
    shop.dwell("import")
    assert "tasks" in shop.value("SELECT command FROM run")
    assert "reentry" in shop.value("SELECT command FROM run", database="dwell.db.old")


def test_a_failed_import_leaves_the_old_database_whole(shop):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    shop.profile(shop.build("reentry.c"))
    before = (shop.folder / "dwell.db").read_bytes()
    shop.execute(shop.build("tasks.c"))
    assert "cannot write dwell.db" in shop.refusal("import", preexec_fn=fill_disk)
    assert (shop.folder / "dwell.db").read_bytes() == before
    assert sorted(path.name for path in shop.folder.iterdir()) == ["dwell.db", "dwell.out"]


def test_a_long_import_shows_progress_and_can_be_interrupted(shop):
    shop.profile(shop.build("reentry.c"))
    before = (shop.folder / "dwell.db").read_bytes()
    shop.execute(shop.build("paths.c"), "2000000")
    terminal, far_end = pty.openpty()
    with subprocess.Popen([DWELL, "import"], cwd=shop.folder, stderr=far_end) as process:
        os.close(far_end)
        shown = os.read(terminal, 100)
        process.kill()
    os.close(terminal)
    assert shown.startswith(b"\rdwell: ") and b"%" in shown
    assert (shop.folder / "dwell.db").read_bytes() == before
    shop.profile(shop.build("reentry.c"))
    assert {path.name for path in shop.folder.iterdir()} == {
        "dwell.db",
        "dwell.db.old",
        "dwell.out",
    }


def test_reports_take_the_newest_plain_run_and_never_sum_runs(shop):
    program = shop.build("tasks.c")
    shop.execute(program)
    assert shop.dwell("report").stderr == ""
    (older,) = (shop.folder / "dwell.out").iterdir()
    shop.execute(program, "fork")
    assert "1 older one" in shop.dwell("report").stderr
    assert shop.calls()["tick"] == 4320
    assert "separate runs" in shop.refusal("import", *(shop.folder / "dwell.out").iterdir())
    shop.dwell("import", older, older)
    shop.dwell("report")
    assert shop.calls()["tick"] == 4000


def test_run_keeps_its_five_newest_runs_and_all_others(shop):
    program = shop.build("tasks.c")
    shop.execute(program)
    (plain,) = shop.recordings()
    for _ in range(7):
        shop.profile(program)
    assert len(shop.recordings()) == 6 and plain.exists()


def test_other_places_for_recordings_and_databases(shop):
    shop.execute(shop.build("tasks.c"), env={"DWELL_OUTPUT": "here"})
    shop.dwell("import", "-o", "file:x.db", "here")
    assert "tick" in shop.dwell("report", "-i", "file:x.db").stdout
    assert sorted(path.name for path in shop.folder.iterdir()) == ["file:x.db", "here"]


def test_programs_that_a_script_starts_are_one_run(shop):
    linked, preloaded = shop.build("tasks.c"), shop.build("tasks.c", "preload-pg")
    shop.profile("sh", "-c", f"{linked}; cd /; {preloaded}")
    assert shop.calls()["tick"] == 8000


def test_programs_that_cannot_be_profiled(shop):
    plain = shop.build("tasks.c", "plain")
    assert "has no profiling hooks; rebuild it with 'dwell compile" in shop.refusal("run", plain)
    linked = shop.build("tasks.c", "plain", flags=tuple(runtime_flags(PREFIX, "dwell")))
    assert "has dwell's runtime, but ran no profiling hooks" in shop.refusal("run", linked)
    static = shop.build("tasks.c", "preload-cyg", flags=("-static",))
    assert "static and lacks dwell's runtime" in shop.refusal("run", static)
    assert "No such file" in shop.refusal("run", "./absent", status=127)
    assert "no profiling hooks" in shop.refusal("run", "sh", "-c", "exit 7", status=7)
    assert not any(shop.folder.iterdir())


def test_nothing_to_report(shop):
    assert "no recording in dwell.out" in shop.refusal("report")
    assert "does not exist" in shop.refusal("import")
    assert "holds no recording" in shop.refusal("import", ".")
    assert "does not exist" in shop.refusal("tree", "-i", "absent.db")
    shop.execute(shop.build("tasks.c", "preload-pg"))
    assert "lacks dwell's runtime" in shop.refusal("report")


def newer_recording(whole):
    return whole[:8] + struct.pack("<I", 99) + whole[12:]


def newer_database(whole):
    return whole[:60] + struct.pack(">I", 99) + whole[64:]


DAMAGE = {
    "is empty": lambda whole: b"",
    "truncated": lambda whole: whole[:1500],
    "is truncated": lambda whole: whole[:50],
    "is not a dwell": lambda whole: b"int main(void) { return 0; }\n" * 100,
}


@pytest.mark.parametrize("cause, damage", [*DAMAGE.items(), ("newer dwell", newer_recording)])
def test_bad_recordings(shop, cause, damage):
    shop.execute(shop.build("arcs.c"))
    (path,) = shop.recordings()
    path.write_bytes(damage(path.read_bytes()))
    message = shop.refusal("report")
    assert cause in message and path.name in message and "; " in message


@pytest.mark.parametrize("cause, damage", [*DAMAGE.items(), ("newer dwell", newer_database)])
def test_bad_databases(shop, cause, damage):
    shop.profile(shop.build("arcs.c"))
    (shop.folder / "bad.db").write_bytes(damage((shop.folder / "dwell.db").read_bytes()))
    for command in (["report"], ["tree"], ["sql", "SELECT * FROM flat"]):
        message = shop.refusal(*command, "-i", "bad.db")
        assert cause in message and "bad.db" in message and "; " in message


def test_a_database_with_a_loop_is_refused(shop):
    shop.profile(shop.build("arcs.c"))
    with sqlite3.connect(shop.folder / "dwell.db") as connection:
        connection.execute("UPDATE context_rows SET parent_id = id")
    assert "damaged" in shop.refusal("tree")


def test_damaged_records_give_a_profile_or_a_refusal(shop):
    shop.execute(shop.build("paths.c"), "20", env={"DWELL_MAX_CONTEXTS": "60"})
    (path,) = shop.recordings()
    whole = path.read_bytes()
    (used,) = struct.unpack_from("<Q", whole, 16)
    words = [offset for offset in range(24, used, 8) if any(whole[offset : offset + 8])]
    chance = random.Random(1)
    for _ in range(60):
        damaged = bytearray(whole)
        for target, source in zip(chance.sample(words, 20), chance.sample(words, 20)):
            damaged[target : target + 8] = chance.choice(
                [whole[source : source + 8], chance.randbytes(8)]
            )
        path.write_bytes(damaged)
        result = subprocess.run([DWELL, "import"], cwd=shop.folder, capture_output=True, timeout=60)
        assert result.returncode in (0, 1), result.stderr
        assert all(line.startswith(b"dwell: ") for line in result.stderr.splitlines())
        if result.returncode == 0:
            shop.dwell("tree", "--bottom-up")


def test_files_that_are_no_database_are_not_overwritten(shop):
    (shop.folder / "notes.txt").write_text("precious")
    assert "left as it is" in shop.refusal("run", "-o", "notes.txt", shop.build("tasks.c"))
    assert (shop.folder / "notes.txt").read_text() == "precious"
    shop.profile(shop.build("tasks.c"))
    assert "overwrite the database" in shop.refusal("report", "-o", "dwell.db")
    assert "No space left" in shop.refusal("report", "-o", "/dev/full")


@pytest.mark.parametrize(
    "arguments",
    ["nonsense", "run", "compile", "sql", "report --nonsense", "report --format xml", "tree x"],
)
def test_misuse(shop, arguments):
    assert "--help" in shop.refusal(*arguments.split(), status=2)


def test_every_option_is_documented(shop):
    manual = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    usage = shop.dwell("--help").stdout.split("\n\n")[2]
    for command in (line.split()[0] for line in usage.splitlines()):
        assert f"dwell {command}" in manual
        for word in shop.dwell(command, "--help").stdout.split():
            option = word.split("=")[0].rstrip(",")
            assert not option.startswith("--") or option in manual


@pytest.mark.parametrize("compiler", ["gcc", "clang", "cc"])
def test_compile_fits_every_step_of_a_build(shop, compiler):
    def run(*arguments, **options):
        return shop.dwell("compile", compiler, *arguments, **options)

    assert run("--version").stdout == shop.execute(compiler, "--version").stdout
    assert "main" in run("-E", PROGRAMS / "arcs.c").stdout
    run("-Werror", "-S", PROGRAMS / "arcs.c")
    run("-Werror", "-c", "arcs.s")
    (shop.folder / "options").write_text(f"-c\r\n'{PROGRAMS / 'arcs.c'}'\r\n-o other.o\r\n")
    assert run("-Werror", "@options").stderr == ""
    for inputs in (["arcs.o"], ["other.o"], ["-x", "c", PROGRAMS / "arcs.c"]):
        run("-Werror", *inputs, "-o", "prog")
        assert own_arcs(shop.profile("./prog")) == shop.arcs()
    assert "error" in run("-x", "c", "-", input="not C", status=1).stderr


def test_compile_refuses_what_it_cannot_do(shop):
    assert "no compiler" in shop.refusal("compile", "absent-cc", "x.c")
    assert "neither GCC nor Clang" in shop.refusal("compile", "true", "x.c")
    assert "32-bit x86" in shop.refusal("compile", "gcc", "-m32", "x.c")


def test_an_installation_works_from_a_path_with_a_space(shop):
    moved = shutil.copytree(PREFIX, shop.folder / "my tools", symlinks=True) / "bin" / "dwell"
    shop.execute(moved, "compile", "gcc", "-O2", PROGRAMS / "arcs.c")
    for program in ("./a.out", shop.build("arcs.c", "preload-cyg")):
        assert own_arcs(shop.execute(moved, "run", program).stdout) == shop.arcs()


def test_quickstart(shop):
    report = shop.execute(ROOT / "examples" / "quickstart", **WHOLE_BUILD).stdout
    assert "Flat profile" in report and "is_prime" in report
