"""The programs that are measured. To add one, put it in workloads/ and add a line here."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class Workload:
    source: str
    # The program's only argument. Its plain build should run for about 0.3 s.
    rounds: int = 0
    # The rest is for the shell, which has the folder of Debian's source `package` in $SOURCE.
    more_sources: str = ""
    flags: str = ""
    libraries: str = "-lm"
    package: str = ""

    @property
    def compilers(self):
        if self.source.endswith(".f90"):
            return {"gcc": "gfortran"}
        if self.source.endswith(".cpp"):
            return {"gcc": "g++", "clang": "clang++"}
        return {"gcc": "gcc", "clang": "clang"}


# Clang's -finstrument-functions takes the address of a function that libstdc++ 12 does not export.
UNEXPORTED = "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE17_M_use_local_dataEv"
FOR_STRINGS = f"-Wl,--defsym={UNEXPORTED}=_start"

# dwell was designed on these.
WORKLOADS = {
    "calls": Workload("calls.c", 30_000_000),
    "script": Workload("script.c", 10, "/usr/share/duktape/duktape.c", "-I/usr/share/duktape"),
    "json": Workload("json.cpp", 10, libraries=FOR_STRINGS),
    "image": Workload("image.c", 3),
}

OTHERS = {
    "lua": Workload(
        "interpreter.c",
        20,
        """$(ls "$SOURCE"/src/l*.c | grep -v '/luac*\\.c')""",
        '-I"$SOURCE/src" -DLUA_USE_POSIX',
        package="lua5.4",
    ),
    "brotli": Workload(
        "compressor.c",
        2,
        '"$SOURCE"/c/common/*.c "$SOURCE"/c/dec/*.c "$SOURCE"/c/enc/*.c',
        '-I"$SOURCE/c/include"',
        package="brotli",
    ),
    "tetgen": Workload(
        "mesher.cpp",
        3,
        '"$SOURCE/tetgen.cxx" "$SOURCE/predicates.cxx"',
        '-I"$SOURCE" -std=c++17 -DTETLIBRARY=',
        f"-Wl,--wrap=_Z9exactinitiiiddd {FOR_STRINGS}",
        "tetgen",
    ),
}

LAPACK = "dgesv dgetrf dgetrf2 dgetrs dlaswp ieeeck ilaenv iparmq ../INSTALL/dlamch"
BLAS = "dgemm dscal dtrsm idamax lsame xerbla"
LONG_CALLS = Workload(
    "solver.f90",
    # Longer than the others, or start-up would be a third of what may be added.
    15,
    " ".join(
        [f'"$SOURCE"/SRC/{name}.[fF]' for name in LAPACK.split()]
        + [f'"$SOURCE"/BLAS/SRC/{name}.f' for name in BLAS.split()]
    ),
    # Where a loop happens to lie would count for more than the hooks.
    "-frecursive -falign-loops=64",
    package="lapack",
)
