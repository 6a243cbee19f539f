"""Random games and positions, with every index checked."""

import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT


@pytest.mark.parametrize("flag", ["", pytest.param("--search", marks=pytest.mark.thorough)])
@pytest.mark.parametrize(
    ("base", "wide"),
    [
        pytest.param("chess", 256, marks=pytest.mark.thorough),
        pytest.param("jurassic", 100, marks=pytest.mark.thorough),
        ("variants", 200),
        pytest.param("large", 200, marks=pytest.mark.thorough),
    ],
)
def test_no_accepted_game_overruns_a_kernel(base, wide, flag):
    run = subprocess.run(
        [sys.executable, "-m", "tests.game_files.bounded", base, flag],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    games, widest = map(int, run.stdout.split())
    assert games >= 10 and widest > wide
