"""A run resumes only while all that its players read is the same."""

import json
import shutil
from dataclasses import replace

import pytest

from bench import InputError, Referee, Tournament, run_tournament
from bench.jobs.pool import LocalPool

BOT = """
from pathlib import Path
import style

HERE = Path(__file__).parent


class Bot:
    def __init__(self, model):
        self.log = HERE / "log.txt"

    def choose(self, state):
        import late

        self.log.write_text(self.log.read_text() + "move")
        return state.moves[style.PLACE + late.PLACE + int((HERE / "table.txt").read_text())]
"""
EVALUATION = """
from pathlib import Path

BONUS = int(Path(__file__).with_name("bonus.txt").read_text())


def evaluate(state):
    return BONUS
"""
FILES = {"bot.py": BOT, "style.py": "PLACE = 0", "late.py": "PLACE = 0", "table.txt": "0"}
FILES |= {"evaluation.py": EVALUATION, "bonus.txt": "0", "model.onnx": "0", "log.txt": ""}
BOTS = ["python:file=bot.py,model=model.onnx", "greedy:eval=evaluation.py"]
MATCH = Tournament("chess", BOTS, 2, referee=Referee(max_plies=12))


@pytest.fixture(scope="module")
def begun(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with pytest.MonkeyPatch.context() as patch, LocalPool(1) as pool:
        patch.chdir(folder)
        assert not any(bot.forfeits for bot in run_tournament(MATCH, "run", pool).standings)
    return folder


@pytest.fixture
def project(begun, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(begun, tmp_path / "moved"))
    return tmp_path / "moved"


@pytest.mark.parametrize("name", ["style.py", "late.py", "table.txt", "model.onnx", "bonus.txt"])
def test_a_change_to_what_a_bot_has_read_is_refused(project, name):
    (project / name).write_text(FILES[name].replace("0", "1"))
    with pytest.raises(InputError, match=f"depends on {name}, which has changed"):
        run_tournament(replace(MATCH, games=4), "run")


def test_a_moved_project_resumes_whatever_its_bot_has_written(project, pool):
    (project / "log.txt").write_text("more")
    assert run_tournament(MATCH, "run", pool).games == 2
    assert next(project.glob("run/sources/*/bot.py")).read_text() == BOT
    inputs = json.loads((project / "run/run.json").read_text())["inputs"]
    assert set(inputs["bot.py"]) == {"style.py", "late.py", "table.txt", "model.onnx", "log.txt"}


def test_an_engine_that_was_replaced_is_refused(program, pool, tmp_path):
    engine = tmp_path / "engine"
    engine.write_text(f"#!/bin/sh\nexec {program('stockfish')}\n")
    engine.chmod(0o755)
    match = replace(MATCH, bots=[f"uci:cmd={engine},depth=1", "random"])
    run_tournament(match, tmp_path / "run", pool)
    engine.write_text(f"{engine.read_text()}# a new build\n")
    with pytest.raises(InputError, match="engine, which has changed"):
        run_tournament(match, tmp_path / "run", pool)
