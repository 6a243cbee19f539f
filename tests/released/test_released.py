"""What the first release stored still opens whole, and its runs resume."""

import json
import pickle
import shutil
import zlib
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

import bench
from bench.endings import endings_of
from search.evaluation.weights import weights_for, weights_text
from search.solver.tablebase import Tablebase

HERE = Path(__file__).parent
POSITIONS = {
    "chess": ("rnbqkbnr/pp1p1ppp/8/2p1p3/2P1P3/N7/PP1P1PPP/R1BQKBNR b KQkq - 1 3", 27),
    "eeex+three-check": (
        "M.BLRBGM*SS.S.SSS*..G.....*..S.S...*..s.s...*........*ss.s.sss*mpblrbgm* b - 3+3 1 3",
        27,
    ),
    "jurassic:leap=true": ("uu6/8/8/8/8/8/8/V2SS3[PVVGpttvg] b - 0 3", 18),
}


@pytest.fixture
def copy(tmp_path):
    return lambda name: shutil.copytree(HERE / name, tmp_path / name)


@pytest.mark.parametrize("run", ["tournament", "study/runs/chess/main"])
def test_every_field_of_a_stored_game_is_read_and_its_moves_replay(run):
    lines = (HERE / run / "games.jsonl").read_text().splitlines()
    for line, game in zip(lines, bench.read_games(HERE / run), strict=True):
        assert json.loads(line).items() <= asdict(game).items()
        outcome = bench.make_game(game.game).parse(game.start).play_all(game.moves).outcome
        assert outcome.result == game.result if outcome else game.reason == "move limit"


def test_a_tournament_is_rated_exported_viewed_and_extended(copy, rexlab, tmp_path):
    run, stored = copy("tournament"), (HERE / "tournament" / "games.jsonl").read_bytes()
    rated = bench.rate(run)
    assert (rated.games, rated.sprt) == (4, bench.Sprt(0, 5))
    assert bench.export_run(run, tmp_path / "games.pgn") == 4
    assert bench.view(run, tmp_path / "games.html").total == 4
    bots = ("random:name=a", "random:safe=true,name=b")
    options = ("--games", 6, "--max-plies", 16, "--sprt", "0,5", "--workers", 1, "--out", run)
    assert rexlab("tournament", "chess", *bots, *options)["games"] == 6
    assert (run / "games.jsonl").read_bytes().startswith(stored)


def test_self_play_is_read_and_extended(copy, rexlab):
    run = copy("selfplay")
    (shard,) = run.glob("*.npz")
    (batch,) = bench.ShardReader(run)
    assert sorted(batch.actions) == sorted(np.load(shard)["actions"]) and len(batch.actions) == 40
    options = ("--games", 3, "--max-plies", 24, "--workers", 1, "--out", run)
    found = rexlab("selfplay", "jurassic", "random", *options)
    assert (found["games"], found["shards"]) == (3, 2)
    assert bench.ShardReader(run).positions == found["positions"] > 40
    assert shard.read_bytes() == (HERE / "selfplay" / shard.name).read_bytes()


def test_a_study_resumes_from_its_games(copy, monkeypatch):
    monkeypatch.setattr("bench.study.report.page.plot", lambda *_: "<svg/>")
    out, games = copy("study"), "runs/chess/main/games.jsonl"
    with bench.make_pool(1) as pool:
        found = bench.run_study(bench.Study(["chess"], budget=bench.Budget(2, 16)), out, pool)
    assert found["measures"]["chess"]["length"]["openings"] == 2
    assert (out / games).read_bytes() == (HERE / "study" / games).read_bytes()
    assert (out / "report.html").is_file()


def test_a_finished_study_gives_the_numbers_that_it_reported(copy):
    out = copy("study")
    stored = Path(shutil.copy(HERE / "study.json", out)).read_bytes()
    found = bench.run_study(bench.Study(["chess"], budget=bench.Budget(2, 16)), out)
    assert found == json.loads(stored) | {"headlines": [], "lessons": []}
    assert (out / "study.json").read_bytes() == stored


def test_weights_keep_every_number_and_play(rexlab):
    game, file = bench.make_game("chess"), HERE / "weights.json"
    read = json.loads(weights_text(game, weights_for(game, file=str(file)), {}))
    assert json.loads(file.read_text())["weights"].items() <= read["weights"].items()
    found = rexlab("analyse", "chess", f"alphabeta:depth=1,weights={file}")
    assert found["best"] in game.start().moves


def test_a_profile_keeps_its_figures():
    stored = json.loads((HERE / "profile.json").read_text())
    (row,) = bench.read_profile(HERE / "profile.json").rows
    assert (row.task, row.median) == ("perft", stored["rows"][0]["per_second"])


def test_a_table_is_rebuilt_with_the_values_that_it_held(tmp_path, monkeypatch):
    (released,) = HERE.glob("*.table")
    held = zlib.decompress(Path(shutil.copy(released, tmp_path)).read_bytes().partition(b"\n")[2])
    monkeypatch.setattr("search.solver.store.cache_folder", lambda name: tmp_path)
    endings = endings_of("chess")
    table = Tablebase(endings).table(endings.read("KvK"))
    assert table.at(np.arange(len(held))).tolist() == [*held]


def test_pickled_games_and_states_load():
    games, states = (pickle.loads((HERE / f"{n}.pickle").read_bytes()) for n in ("games", "states"))
    assert games == [state.game for state in states] == list(map(bench.make_game, POSITIONS))
    assert [(state.position, len(state.moves)) for state in states] == list(POSITIONS.values())
