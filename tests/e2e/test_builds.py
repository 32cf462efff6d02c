"""`dwell build`, and the packages for those who edit their build files."""

import shutil

import pytest

from harness import DWELL, PREFIX, PROGRAMS, ROOT
from parallel import launch

SOURCES = {
    "main.c": """int own(int), shared(int), skipped(int);
        int main(void) { return own(1) + own(2) + shared(3) + skipped(4) != 14; }""",
    "own.c": "int own(int n) { return n + 1; }",
    "shared.c": "int shared(int n) { return n + 1; }",
    "vendor/skipped.c": "int skipped(int n) { return n + 1; }",
}
CALLS = {"main": 1, "own": 2, "shared": 1, "skipped": 1}
LTO = "-flto -fno-inline -fno-ipa-cp -fno-ipa-pure-const -fno-ipa-icf -fno-ipa-modref"
MAKEFILE = """
CC = {compiler}
prog: main.o libown.a libshared.so
\techo main.o libown.a -L. -lshared -Wl,-rpath,. >objects
\t$(CC) {flags} @objects -o $@
\t./prog
libown.a: own.o vendor/skipped.o
\tgcc-ar rcs $@ $^
libshared.so: shared.c
\t$(CC) -shared -fPIC -Wl,--no-undefined $< -o $@
CFLAGS = -O2 -Werror {flags}
clean:
\trm -f prog *.o */*.o *.a *.so
"""
CMAKE = """
cmake_minimum_required(VERSION 3.20)
project(p C)
include(CheckFunctionExists)
check_function_exists(dwell_region_begin HAS_DWELL)
check_function_exists(fork HAS_FORK)
file(WRITE ${CMAKE_BINARY_DIR}/answers
  "${HAS_DWELL},${HAS_FORK},${CMAKE_C_IMPLICIT_LINK_LIBRARIES}")
add_library(own STATIC own.c vendor/skipped.c)
add_library(shared SHARED shared.c)
add_executable(prog main.c)
target_link_libraries(prog own shared)
"""
MESON = """
project('p', 'c')
message('answer', meson.get_compiler('c').has_function('dwell_region_begin'))
settings = {}
own = static_library('own', 'own.c', 'vendor/skipped.c', kwargs: settings)
executable('prog', 'main.c', link_with: [own, library('shared', 'shared.c', kwargs: settings)],
  kwargs: settings)
"""


def write(shop, files):
    for name, text in {**SOURCES, **files}.items():
        (shop.folder / name).parent.mkdir(exist_ok=True)
        (shop.folder / name).write_text(text + "\n")


def build(shop, *command, options=(), **settings):
    return shop.dwell("build", *options, "--", *command, **settings)


def calls_of(shop, program):
    shop.profile(program)
    return shop.calls()


@pytest.mark.parametrize(
    "compiler, flags",
    [
        ("gcc", ""),
        (
            "/usr/bin/cc",
            LTO,
        ),
        ("clang", ""),
    ],
)
def test_make(shop, compiler, flags):
    write(shop, {"Makefile": MAKEFILE.format(compiler=compiler, flags=flags)})
    assert "4 compilations with hooks, 0 left out, 2 links" in build(shop, "make", "-j2").stderr
    assert not (shop.folder / "dwell.out").exists()
    assert calls_of(shop, "./prog") == CALLS
    assert "nothing was compiled" in build(shop, "make").stderr


@pytest.mark.parametrize("compiler", ["ccache gcc", "/usr/lib/ccache/gcc"])
def test_ccache_mixes_no_objects(shop, compiler):
    write(shop, {"Makefile": MAKEFILE.format(compiler=compiler, flags="")})
    cache = {"CCACHE_DIR": str(shop.folder / "cache")}
    shop.execute("make", env=cache)
    build(shop, "make", "clean", "prog", env=cache)
    assert calls_of(shop, "./prog") == CALLS
    shop.execute("make", "clean", "prog", env=cache)
    assert "no profiling hooks" in shop.refusal("run", "./prog")


def test_a_build_that_uses_dwell_already(shop):
    write(shop, {"Makefile": MAKEFILE.format(compiler=f"{DWELL} compile gcc", flags="")})
    build(shop, DWELL, "build", "make")
    assert calls_of(shop, "./prog") == CALLS


def test_code_for_another_processor_and_checks_of_a_new_library(shop):
    write(shop, {"conftest.c": "int own(int); int main(void) { return own(-1); }"})
    steps = """aarch64-linux-gnu-gcc conftest.c own.c -o conftest; cp conftest.c other.c
        aarch64-linux-gnu-gcc other.c own.c; gcc -c own.c; ar rc libown.a own.o
        gcc conftest.c -L. -lown -o conftest; ./conftest"""
    assert "1 compilation with hooks, 1 left out" in build(shop, "sh", "-ec", steps).stderr


@pytest.mark.parametrize("flags", ["", LTO])
def test_sources_can_be_chosen(shop, flags):
    write(shop, {"Makefile": MAKEFILE.format(compiler="gcc", flags=flags)})
    patterns = ["vendor", "it's", f"{shop.folder.name}/*"]
    build(shop, "make", options=[f"--exclude={pattern}" for pattern in patterns])
    assert calls_of(shop, "./prog") == {"main": 1, "own": 2, "shared": 1}
    build(shop, "make", "clean", "prog", options=["--include", "./sha*.c"])
    assert calls_of(shop, "./prog") == {"shared": 1}
    assert "all 4 were left out" in build(shop, "make", "-B", options=["--include", "vend"]).stderr


def test_the_status_is_that_of_the_build(shop):
    assert build(shop, "sh", "-c", "exit 5", status=5).stderr == ""
    build(shop, "sh", "-c", "kill $$", status=-15, env={"TMPDIR": str(shop.folder)})
    assert list(shop.folder.iterdir()) == []
    assert "cannot run" in shop.refusal("build", "--", "./nothing")


def test_autotools(shop):
    files = {
        "configure.ac": """AC_INIT([p], [1])
            AM_INIT_AUTOMAKE([foreign subdir-objects])
            AC_CONFIG_HEADERS([config.h])
            LT_INIT([disable-static])
            AC_CHECK_FUNCS([dwell_region_begin fork])
            AC_CHECK_HEADERS([dwell.h])
            AC_CONFIG_FILES([Makefile])
            AC_OUTPUT""",
        "Makefile.am": "bin_PROGRAMS = prog\nlib_LTLIBRARIES = libshared.la\n"
        "libshared_la_SOURCES = shared.c\nprog_LDADD = libshared.la\n"
        "prog_SOURCES = main.c own.c vendor/skipped.c",
    }
    write(shop, files)
    shop.execute("autoreconf", "--install")
    assert "only configure checks" in build(shop, "./configure").stderr
    answers = (shop.folder / "config.h").read_text()
    assert "define HAVE_FORK" in answers and "define HAVE_DWELL" not in answers
    assert "dwell_state" not in (shop.folder / "libtool").read_text()
    build(shop, "make")
    assert calls_of(shop, "./prog") == CALLS


def test_cmake(shop):
    write(shop, {"CMakeLists.txt": CMAKE})
    shop.execute("cmake", "-B", "before")
    build(shop, "cmake", "-B", "under")
    answers = [(shop.folder / tree / "answers").read_text() for tree in ("before", "under")]
    assert answers[0] == answers[1]
    build(shop, "cmake", "--build", "before")
    assert calls_of(shop, "before/prog") == CALLS
    shop.execute("cmake", "--build", "under")
    assert "no profiling hooks" in shop.refusal("run", "under/prog")


def test_meson(shop):
    write(shop, {"meson.build": MESON})
    log = build(shop, "sh", "-c", "meson setup tree && ninja -C tree").stdout
    assert "answer false" in log
    assert calls_of(shop, "tree/prog") == CALLS


@pytest.mark.parametrize("mpi", ["openmpi", "mpich"])
def test_mpi_is_found_by_its_library(shop, mpi):
    lines = f"""cmake_minimum_required(VERSION 3.20)
        project(p C)
        find_package(MPI REQUIRED)
        add_executable(prog {ROOT}/examples/broadcast.c)
        target_link_libraries(prog MPI::MPI_C)"""
    write(shop, {"CMakeLists.txt": lines})
    shop.execute("cmake", ".", f"-DMPI_C_COMPILER={shutil.which('mpicc.' + mpi)}")
    wrapper = f"mpicc.{mpi} {ROOT}/examples/broadcast.c -o wrapped"
    build(shop, "sh", "-c", f"make && {wrapper}")
    for program in "./prog", "./wrapped":
        launch(shop, mpi, 2, program, "64", "2")
        assert shop.calls()["MPI_Barrier"] == 24


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_cmake_package(shop, compiler):
    moved = shutil.copytree(PREFIX, shop.folder / "my tools", symlinks=True)
    linked = "".join(
        f"\ntarget_link_libraries({t} dwell::dwell)" for t in ("own", "shared", "prog")
    )
    write(shop, {"CMakeLists.txt": CMAKE + "find_package(dwell REQUIRED)" + linked})
    shop.execute("cmake", ".", f"-DCMAKE_PREFIX_PATH={moved}", env={"CC": compiler})
    shop.execute("make")
    assert calls_of(shop, "./prog") == CALLS


@pytest.mark.parametrize("origin", ["installed", "subproject"])
def test_the_meson_dependency(shop, origin):
    dependency = "dependency('dwell', fallback: 'dwell', default_options: 'tools=false')"
    settings = f"{{'dependencies': {dependency}, 'c_args': '-finstrument-functions'}}"
    write(shop, {"meson.build": MESON.replace("{}", settings)})
    environment = {"PKG_CONFIG_PATH": str(PREFIX / "lib" / "pkgconfig")}
    if origin == "subproject":
        environment = {}
        for name in "include", "runtime":
            shutil.copytree(ROOT / name, shop.folder / "subprojects" / "dwell" / name)
        for name in "meson.build", "meson_options.txt":
            shutil.copy(ROOT / name, shop.folder / "subprojects" / "dwell")
    shop.execute("meson", "setup", "tree", env=environment)
    shop.execute("ninja", "-C", "tree", "prog")
    shop.execute("tree/prog")
    shop.dwell("import")
    assert shop.calls() == CALLS


@pytest.mark.parametrize(
    "mode, compiler, hooks, runtime",
    [
        ("compile", "gcc", "expanded in line", "linked"),
        ("compile", "clang", "expanded in line", "linked"),
        ("both", "gcc", "-finstrument-functions -pg", "linked"),
        ("preload-pg", "clang", "-pg, which", "not linked"),
    ],
)
def test_doctor_names_the_hooks(shop, mode, compiler, hooks, runtime):
    rows = shop.dwell("doctor", shop.build("arcs.c", mode, compiler)).stdout.splitlines()
    found = {row[:22].strip(): row[22:] for row in rows}
    assert hooks in found["hooks"] and found["runtime"].startswith(runtime)
    assert found["debug information"] == "yes" and "libc.so.6" in found["only sampled"]
    shop.profile(shop.build("arcs.c"))
    assert shop.value("SELECT clock FROM processes") in found["clock"].replace(
        "kernel's", "monotonic"
    )


def test_doctor_says_what_to_mend(shop):
    write(shop, {})
    shop.execute("gcc", "-s", PROGRAMS / "arcs.c", "-o", "plain")
    advice = shop.dwell("doctor", "plain", status=1).stdout
    assert "dwell build -- make" in advice and "link without -s" in advice
    shop.dwell("compile", "gcc", "-shared", "-fPIC", "shared.c", "-o", "libshared.so")
    shop.execute("strip", "libshared.so")
    shop.execute("gcc", "main.c", "own.c", "vendor/skipped.c", "-L.", "-lshared", "-o", "prog")
    assert "libshared.so: not found" in shop.dwell("doctor", "prog", status=1).stdout
    advice = shop.dwell("doctor", "prog", env={"LD_LIBRARY_PATH": "."}).stdout
    assert "libshared.so: those of dwell compile" in advice and "compile with -g" in advice
    assert "no executable" in shop.refusal("doctor", "main.c")
    denied = shop.execute(shop.build("deny.c", "plain"), "perf", PREFIX / "bin/dwell", "doctor")
    assert "cannot count page_faults" in denied.stdout


def test_doctor_names_tiny_functions(shop):
    shop.profile(shop.build(ROOT / "examples" / "collatz.c", "cyg"))
    advice = shop.dwell("doctor").stdout.split("called most:")[1]
    assert " next " in advice and " main " not in advice and "no_instrument_function" in advice
