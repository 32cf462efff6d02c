"""What is installed besides the program, and the ways to install it."""

import os
import pty
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import DWELL, PREFIX, PROGRAMS, ROOT, WHOLE_BUILD, Workshop, own_arcs


def commands(shop):
    return [line.split()[0] for line in shop.dwell("--help").stdout.split("\n\n")[2].splitlines()]


def test_each_command_has_a_man_page_and_examples(shop):
    for name in commands(shop):
        path = PREFIX / "share" / "man" / "man1" / f"dwell-{name}.1"
        page = shop.execute("man", "--warnings", "-l", path, env={"MANWIDTH": "200"})
        usage = shop.dwell(name, "--help").stdout
        assert page.stderr == "" and re.search(rf"^  .*dwell {name}", usage.split("\n", 3)[3], re.M)
        for option in re.findall(r"^  (?:-., )?(--[\w-]+)", usage, re.M):
            assert option in page.stdout
    assert "dwell-doctor(1)" in shop.execute("man", "-l", path.with_name("dwell.1")).stdout


def test_completions(shop):
    def bash(*words):
        script = PREFIX / "share" / "bash-completion" / "completions" / "dwell"
        steps = '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _dwell; echo "${COMPREPLY[@]}"'
        return shop.execute("bash", "-c", steps, script, DWELL, *words).stdout.split()

    def zsh(*words):
        script = PREFIX / "share" / "zsh" / "vendor-completions" / "_dwell"
        steps = "_describe() { print -l -- ${(P)2} }; "
        steps += "words=($@) CURRENT=$# PREFIX=$@[-1]; () { . $1 } $0"
        lines = shop.execute("zsh", "-fc", steps, script, DWELL, *words).stdout.splitlines()
        return dict(line.split(":", 1) for line in lines)

    assert bash("") == commands(shop) == list(zsh("x"))
    assert bash("report", "--hide-") == ["--hide-source", "--hide-module"]
    assert bash("run", "./") == []
    assert zsh("html", "-")["--output"] == "Write to this file"


@pytest.mark.parametrize(
    "typed, advice",
    [("reprot", "'report'?"), ("anno", "'annotate'?"), ("./prog", "dwell run ./prog")],
)
def test_a_mistyped_command(shop, typed, advice):
    assert advice in shop.refusal(typed, status=2)
    assert "did you mean" not in shop.refusal("frobnicate", status=2)


def test_a_terminal_gets_the_pager(shop):
    shop.profile(shop.build("arcs.c"))
    environment = {"PAGER": "sleep 0.2; cat >paged", "TERM": "xterm"}
    report = shop.dwell("report", env=environment).stdout
    assert not (shop.folder / "paged").exists()
    far, near = pty.openpty()
    subprocess.run(
        [DWELL, "report"], stdout=near, cwd=shop.folder, env={**os.environ, **environment}
    )
    os.close(near)
    os.close(far)
    assert (shop.folder / "paged").read_text() == report


@pytest.fixture
def public_shop(binaries):
    """In a folder that any user may enter."""
    with tempfile.TemporaryDirectory() as folder:
        yield Workshop(Path(folder), binaries)


def test_installing_from_a_clone_and_from_the_package(public_shop):
    shop = public_shop
    origin = shop.folder / "origin"
    shutil.copytree(
        ROOT,
        origin,
        ignore=lambda at, _: {".git", "build", "node_modules"} if at == str(ROOT) else (),
    )
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in ["init"], ["add", "."], ["commit", "-m", "All"]:
        shop.execute(*git, *words)
    shop.execute("git", "clone", origin.as_uri(), "clone")
    package = shop.execute("clone/tools/make-deb", **WHOLE_BUILD).stdout.strip()
    assert "libsqlite3" in shop.execute("dpkg-deb", "--field", package, "Depends").stdout
    shop.execute("dpkg-deb", "--extract", package, "unpacked")
    shop.execute("meson", "install", "-C", "clone/build/deb", "--destdir", shop.folder / "staged")
    shutil.rmtree(shop.folder / "clone")
    for root in "unpacked", "staged":
        dwell = [*shop.ordinary_user(), shop.folder / root / "usr" / "bin" / "dwell"]
        shop.execute(*dwell, "build", "gcc", "-O2", PROGRAMS / "arcs.c", "-o", f"{root}.out")
        assert own_arcs(shop.execute(*dwell, "run", f"./{root}.out").stdout) == shop.arcs()
        assert "main" in shop.execute(*dwell, "report").stdout
