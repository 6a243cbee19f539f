"""A compiled kernel is kept, and is never answered from other source or from a damaged file."""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from search.compiler.sources import source_digest
from tests.imports import PACKAGES, ROOT, reached_from

CALLEE = """
from search.compiler.jit import helper

@helper
def step(number):
    return number + {}
"""
CALLER = """
import logging
from middle import step
from search.compiler.jit import kernel

@kernel
def answer(number):
    return step(number)

logging.basicConfig(level="INFO")
print(answer(40))
"""


def start(folder, *arguments, path=ROOT, preexec_fn=None, **environment):
    environment |= {"PYTHONPATH": str(path), "REXLAB_CACHE": str(folder / "cache")}
    return subprocess.Popen(
        [sys.executable, "-B", *arguments], cwd=folder, env=os.environ | environment, text=True,
        stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=preexec_fn,
    )  # fmt: skip


def result(process):
    """What it printed, and whether it compiled."""
    output, errors = process.communicate(timeout=300)
    assert process.returncode == 0, errors
    return output.strip(), "Compiling" in errors


def test_a_kernel_is_compiled_once_and_again_after_an_edit_or_damage(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "middle.py").write_text("from callee import step")
    (callee := tmp_path / "callee.py").write_text(CALLEE.format(1))
    together = [start(tmp_path, "caller.py") for _ in range(2)]
    assert sorted(map(result, together)) == [("41", False), ("41", True)]

    # Two files away, with the same size and time, so that only its content tells.
    status = callee.stat()
    callee.write_text(CALLEE.format(2))
    os.utime(callee, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert result(start(tmp_path, "caller.py")) == ("42", True)

    kept = {file: file.read_bytes()[:-100] for file in tmp_path.glob("cache/kernels/*.kernel")}
    assert len(kept) == 2
    for file, cut in kept.items():
        file.write_bytes(cut)
    assert result(start(tmp_path, "caller.py"))[0] == "42"
    assert sum(file.read_bytes() != cut for file, cut in kept.items()) == 1


def obey_permissions():
    """Root may write anywhere, unless it gives up CAP_DAC_OVERRIDE."""
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(24, 1, 0, 0, 0) == 0  # PR_CAPBSET_DROP


def test_a_read_only_cache_is_used_and_no_other_folder_is_made(tmp_path):
    # It ends without cleaning up, as a worker does.
    (tmp_path / "caller.py").write_text(CALLER + "import os; os._exit(0)")
    (tmp_path / "middle.py").write_text(CALLEE.format(1))
    (scratch := tmp_path / "scratch").mkdir()

    def run():
        options = {"preexec_fn": obey_permissions, "TMPDIR": str(scratch)}
        return start(tmp_path, "-u", "caller.py", **options)

    assert result(run()) == ("41", True)
    kernels = tmp_path / "cache" / "kernels"
    held = set(kernels.iterdir())
    for path in (*held, kernels):
        path.chmod(0o555)
    assert run().communicate() == ("41\n", "")

    (tmp_path / "middle.py").write_text(CALLEE.format(22))
    output, errors = run().communicate()
    assert output == "62\n" and f"Cannot keep compiled kernels in {kernels}" in errors
    assert set(kernels.iterdir()) == held and not any(scratch.iterdir())


def test_a_cache_on_a_file_system_without_locks_keeps_its_kernels(tmp_path):
    no_locks = "import fcntl\ndef flock(*_): raise OSError(37, 'No locks')\nfcntl.flock = flock\n"
    (tmp_path / "caller.py").write_text(no_locks + CALLER)
    (tmp_path / "middle.py").write_text(CALLEE.format(1))
    assert result(start(tmp_path, "caller.py")) == ("41", True)
    assert len(list(tmp_path.glob("cache/kernels/*.kernel"))) == 1


def test_a_kernel_that_numba_is_forbidden_to_compile_is_refused_in_one_line(tmp_path):
    process = start(tmp_path, "-m", "bench", "show", "chess", NUMBA_DISABLE_JIT="1")
    (line,) = process.communicate()[1].splitlines()
    assert process.returncode == 2 and "NUMBA_DISABLE_JIT" in line


@pytest.mark.parametrize(
    "statement",
    [
        "import beside",
        "import os, beside as other",
        "from beside import name",
        "from beside import (\n    name,\n)",
        "from beside import *",
        "from beside import \\\n    name",
        "from . import beside",
        "def late():\n    from .beside import name",
    ],
)
def test_every_way_to_import_a_neighbour_is_followed(tmp_path, statement):
    (user := tmp_path / "user.py").write_text(statement)
    (tmp_path / "beside.py").write_text("name = 1")
    before = source_digest([user])
    (tmp_path / "beside.py").write_text("name = 22")
    assert source_digest([user]) != before


@pytest.fixture
def copy(tmp_path):
    for package in PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("*.pyc"))
    return tmp_path


def edit(file):
    file.write_bytes(file.read_bytes() + b"# edited\n")


def test_an_edit_to_anything_that_a_kernel_imports_changes_its_key(copy, monkeypatch):
    monkeypatch.setattr("search.compiler.sources.ROOT", copy)
    files = [file.relative_to(ROOT) for name in PACKAGES for file in (ROOT / name).rglob("*.py")]
    entries = [file for file in files if "\n@kernel\n" in (ROOT / file).read_text("utf-8")]
    assert Path("search/game/perft.py") in entries
    reach = {entry: reached_from(ROOT / entry) for entry in entries}
    for file in set().union(*reach.values()):
        users = [copy / entry for entry in entries if file in reach[entry]][:3]
        before = {source_digest([user]) for user in users}
        edit(copy / file.relative_to(ROOT))
        assert before.isdisjoint(source_digest([user]) for user in users), file


def test_an_edit_to_a_game_s_kernel_changes_the_type_of_its_positions_alone(copy):
    code = (
        "import bench; print(*(bench.make_game(g).dtype.names[-1] for g in ('eeex', 'jurassic')))"
    )

    def tags():
        return result(start(copy, "-c", code, path=copy))[0].split()

    first = tags()
    edit(copy / "eeex/kernels/attacks.py")
    second = tags()
    edit(copy / "jurassic/kernels/chains.py")
    third = tags()
    assert first[0] != second[0] == third[0]
    assert first[1] == second[1] != third[1]


NEW_GAME = """
from search.compiler.jit import inline
from newgame.reach import reach

@inline
def all_moves(state, out, n):
    for target in range(1, reach() + 1):
        out[n + target - 1] = target << 6
    return n + reach()
"""
ITS_RULES = """
import numpy as np
from bench.jobs.versions import release
from newgame.moves import all_moves
from search.game import Rules, turn

def planes(state, side):
    return 0, 0

def play(state, move):
    state.side ^= 1

rules = Rules(fields=[], plane_names=("-", "men"), planes=planes, all_moves=all_moves, play=play)
print(turn.list_moves(np.zeros(1, rules.dtype), np.empty(99, np.int32), False), release()["source"])
"""


def test_a_game_that_is_added_beside_ours_never_runs_stale_kernels(copy):
    (package := copy / "newgame").mkdir()
    for name, source in {"__init__": "", "moves": NEW_GAME, "rules": ITS_RULES}.items():
        (package / f"{name}.py").write_text(source)
    found = []
    for reach in (3, 5):
        (package / "reach.py").write_text(
            CALLEE.replace("step(number)", "reach()").replace("number + {}", str(reach))
        )
        found.append(result(start(copy, "-m", "newgame.rules", path=copy))[0].split())
    (before, old_release), (after, new_release) = found
    assert (before, after) == ("3", "5") and old_release != new_release
