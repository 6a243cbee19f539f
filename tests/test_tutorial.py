"""The tutorial's commands and its Python run as they are written, in order, in an empty folder."""

import os
import re
import shlex
import subprocess
import sys

from tests.conftest import ROOT

PAGE = ROOT / "docs" / "tutorial.md"
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```", PAGE.read_text("utf-8"), re.DOTALL | re.MULTILINE)
REXLAB = f'rexlab() {{ {shlex.quote(sys.executable)} -m bench "$@"; }}\n'


def run(language, code, folder):
    command = {"sh": ["bash", "-ec", REXLAB + code], "python": [sys.executable, "-c", code]}
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        command[language], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, code + done.stderr
    return done.stdout


def test_the_tutorial_runs_and_prints_what_it_shows(tmp_path):
    printed = ""
    for language, code in BLOCKS:
        if language == "text":
            assert code.split() == printed.split()
        else:
            printed = run(language, code, tmp_path)
    assert {language for language, _ in BLOCKS} == {"sh", "python", "text"}
    assert all((tmp_path / name).exists() for name in ("games.html", "tiny.nnue", "second"))
