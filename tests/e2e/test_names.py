"""Functions get their source's names, and never another binary's."""

import shutil

import pytest

from harness import PROGRAMS, compiler_command


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_cxx(shop, compiler):
    shop.profile(shop.build("names.cpp", compiler=compiler))
    calls = shop.calls()
    assert calls["shapes::scale(int)"] == 1
    assert calls["shapes::scale(double)"] == 2
    assert calls["shapes::measure<std::string>(std::string const&)"] == 1
    assert calls["shapes::Shape::~Shape() [deleting]"] == 1
    row = shop.flat("shapes::scale(int)")
    source = (PROGRAMS / "names.cpp").read_text().splitlines()
    assert (row["symbol"], row["module"]) == ("_ZN6shapes5scaleEi", "names")
    assert row["file"] == str(PROGRAMS / "names.cpp")
    assert "void scale(int steps)" in source[row["line"] - 1]
    assert "shapes::measure<…>(…)" in shop.dwell("report").stdout
    assert "…" not in shop.dwell("report", "--full-names").stdout


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("mode", ["compile", "all-calls", "both", "pg"])
def test_fortran(shop, mode, level):
    shop.profile(shop.build("solver.f90", mode, flags=(level, "-fno-inline")))
    assert shop.arcs() == {
        (None, "main"): 1,
        ("main", "solver"): 1,
        ("solver", "step"): 500,
        ("step", "vectors::scale"): 500,
        ("step", "shift"): 250,
    }
    assert shop.flat("solver")["symbol"] == "MAIN__"


@pytest.mark.parametrize("mode", ["compile", "both", "pg"])
def test_clones_and_pieces_are_one_function(shop, mode):
    program = shop.build("pieces.c", mode)
    symbols = shop.execute("nm", program).stdout
    if mode != "both":
        assert all(piece in symbols for piece in ("cloned.", "has_cold_part.cold", "split.part"))
    shop.profile(program, input="")
    assert shop.arcs() == {
        (None, "main"): 1,
        ("main", "cloned"): 1000,
        ("main", "has_cold_part"): 1000,
        ("main", "split"): 1000,
        ("has_cold_part", "rarely"): 20,
    }


@pytest.mark.parametrize("debug", ["-g", "-g0"])
def test_static_functions_of_one_name_stay_apart(shop, debug):
    for name, flags in (("first", ["-DNEXT=second"]), ("second", [])):
        shutil.copy(PROGRAMS / "part.c", shop.folder / f"{name}.c")
        shop.dwell(
            "compile", "gcc", debug, f"-I{PROGRAMS}", f"-DNAME={name}", *flags, "-c", f"{name}.c"
        )
    shop.dwell("compile", "gcc", PROGRAMS / "chain.c", "first.o", "second.o")
    shop.profile("./a.out")
    rows = shop.rows("SELECT calls FROM flat WHERE name = 'helper' ORDER BY 1")
    assert [calls for (calls,) in rows] == [200, 400]
    assert ("helper in second.c" if debug == "-g" else "helper #") in shop.dwell("report").stdout


def test_a_versioned_name_wins_over_its_longer_alias(shop):
    (shop.folder / "versions").write_text("ONE { global: *; };")
    (shop.folder / "spin.c").write_text(
        "void spin_64(void) { for (volatile long i = 0; i < 100000000; i++); }\n"
        '__asm__(".symver spin_64, spin@@ONE");'
    )
    (shop.folder / "main.c").write_text("void spin(void); int main(void) { spin(); }")
    shop.execute(*"gcc -shared -fPIC spin.c -Wl,--version-script=versions -o libspin.so".split())
    shop.dwell("compile", "gcc", "main.c", "./libspin.so")
    shop.profile("./a.out")
    assert shop.value("SELECT name FROM flat ORDER BY self_ns DESC LIMIT 1") == "spin"


def test_library_routines_are_named_without_debug_files(shop):
    """A copy of libc that has another build ID has no debug file."""
    libc = shop.execute("gcc", "-print-file-name=libc.so.6").stdout.strip()
    shop.execute("objcopy", "--remove-section=.gnu_debuglink", libc, "libc.so.6")
    notes = shop.execute("readelf", "--notes", libc).stdout
    build_id = bytes.fromhex(notes.split("Build ID: ")[1].split()[0])
    copy = shop.folder / "libc.so.6"
    copy.write_bytes(copy.read_bytes().replace(build_id, bytes(reversed(build_id))))
    shop.profile(shop.build("spends.c"), env={"LD_LIBRARY_PATH": str(shop.folder)})
    assert shop.value("SELECT count(*) FROM stacks WHERE path = 'main;copies;memcpy'") == 1


def record_own_copy(shop, *flags):
    shop.execute(*compiler_command("gcc", "compile", [PROGRAMS / "tasks.c", *flags, "-o", "prog"]))
    shop.execute("./prog")


@pytest.mark.parametrize("flags", [(), ("-Wl,--build-id=none",)])
def test_a_rebuilt_binary_is_refused(shop, flags):
    record_own_copy(shop, *flags)
    shop.dwell("compile", "gcc", "-O1", PROGRAMS / "arcs.c", *flags, "-o", "prog")
    assert "prog has been rebuilt since the run" in shop.refusal("report")
    assert not (shop.folder / "dwell.db").exists()


def test_a_moved_binary_is_found_by_its_build_id(shop):
    record_own_copy(shop)
    (shop.folder / "attic").mkdir()
    (shop.folder / "prog").rename(shop.folder / "attic" / "renamed")
    assert "moved or deleted" in shop.refusal("import")
    shop.dwell("import", "--search", "attic")
    assert shop.calls()["tick"] == 4000


def test_a_stripped_binary_is_named_from_its_debug_file(shop):
    record_own_copy(shop)
    shop.execute("objcopy", "--only-keep-debug", "prog", "prog.debug")
    shop.execute("objcopy", "--strip-all", "--add-gnu-debuglink=prog.debug", "prog")
    shop.dwell("import")
    assert shop.flat("tick")["file"].endswith("tasks.c")
    (shop.folder / "prog.debug").unlink()
    assert "lacks symbols" in shop.dwell("import").stderr
    assert shop.value("SELECT max(calls) FROM flat WHERE name LIKE 'prog+0x%'") == 4000


def test_hostile_names_stay_text(shop):
    folder = shop.folder / 'it\'s "a" \udcff\n\x1b[31m folder'
    folder.mkdir()
    shutil.copy(PROGRAMS / "tasks.c", folder / "=cmd().c")
    shop.dwell("compile", "gcc", f"-I{PROGRAMS}", folder / "=cmd().c", "-o", folder / "=cmd()")
    summary = shop.dwell("run", folder / "=cmd()").stderr
    assert shop.calls()["tick"] == 4000
    for format in ("text", "csv", "json"):
        for command in (["report"], ["tree"], ["sql", "SELECT * FROM flat, processes"]):
            assert "\x1b" not in summary + shop.dwell(*command, "--format", format).stdout
    assert ",'=cmd()," in shop.dwell("report", "--format", "csv").stdout
