"""A game in a user's own file, far from the checkout, with every tool."""

import os
import pickle
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest

import bench
from bench.envs import BatchEnv, make_encoding
from tests.conftest import ROOT

EXAMPLE = ROOT / "examples" / "my_game.py"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    shutil.copy(EXAMPLE, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def literal_moves(pawns, side):
    """`pawns` maps each (file, rank) to its side."""
    if any(rank == (0 if owner else 7) for (_, rank), owner in pawns.items()):
        return []
    moves = []
    for file, rank in (square for square, owner in pawns.items() if owner == side):
        for to in ((file + across, rank + (-1 if side else 1)) for across in (-1, 0, 1)):
            if 0 <= to[0] < 8 and (to not in pawns or (to[0] != file and pawns[to] != side)):
                moves.append("".join("abcdefgh"[f] + str(r + 1) for f, r in ((file, rank), to)))
    return moves


def test_its_moves_and_endings_are_those_of_a_literal_breakthrough():
    game, keys = bench.make_game("my_game.py"), {}
    for seed in range(20):
        rng, state = random.Random(seed), game.start()
        while True:
            pawns = {(square % 8, square // 8): p.side for square, p in state.pieces.items()}
            assert sorted(state.moves) == sorted(literal_moves(pawns, state.side))
            assert game.parse(state.position).outcome == state.outcome
            assert keys.setdefault(state.key, (pawns, state.side)) == (pawns, state.side)
            if state.outcome:
                break
            state = state.play(rng.choice(state.moves))
        assert (state.outcome.winner, state.outcome.reason) == (1 - state.side, "breakthrough")


def test_perft_counts_what_the_literal_rules_do(rexlab):
    def count(pawns, side, depth):
        total = 0
        for move in literal_moves(pawns, side):
            start, end = (("abcdefgh".index(move[n]), int(move[n + 1]) - 1) for n in (0, 2))
            after = {s: owner for s, owner in pawns.items() if s != start} | {end: side}
            total += count(after, 1 - side, depth - 1) if depth > 1 else 1
        return total

    start = {(file, rank): rank > 1 for file in range(8) for rank in (0, 1, 6, 7)}
    assert rexlab("perft", "my_game.py", 3)["nodes"] == count(start, 0, 3)


def test_both_searches_beat_random_and_the_games_can_be_viewed(rexlab, home):
    bots = ("alphabeta:nodes=2000", "mcts:nodes=2000", "random")
    found = rexlab("tournament", "my_game.py", *bots, "--games", 10, "--workers", 1, "--out", "run")
    assert all(pair["score"] >= 0.8 for pair in found["pairs"] if pair["second"] == "random")
    bench.view("run", "page.html", game="my_game.py")
    assert "breakthrough" in (home / "page.html").read_text()


@pytest.mark.thorough
def test_a_network_learns_it_and_still_serves_when_the_file_moves(rexlab, home):
    flags = ("--nodes", 30, "--first-games", 600, "--generations", 2, "--workers", 1)
    trained = rexlab("train", "my_game.py", *flags, "--out", "b.nnue")
    assert sum(step["match"]["elo"] for step in trained["curve"] if step["kept"]) > 100
    shutil.copy(EXAMPLE, home / "renamed.py")
    assert rexlab("analyse", "renamed.py", "alphabeta:net=b.nnue,depth=3")["depth"] == 3


def test_its_environment_plays_the_same_game():
    game, encoding = bench.make_game("my_game.py"), make_encoding("my_game.py")
    env, state, rng = BatchEnv("my_game.py", 1, 0), game.start(), random.Random(0)
    env.reset()
    while state.outcome is None:
        assert np.array_equal(env.observations[0], encoding.observe(state))
        own = sum(piece.side == state.side for piece in state.pieces.values())
        assert env.observations[0, encoding.planes.index("own pawns")].sum() == own
        legal = np.flatnonzero(env.masks[0])
        assert sorted(encoding.move(state, action) for action in legal) == sorted(state.moves)
        env.step([action := rng.choice(legal)])
        state = state.play(encoding.move(state, action))
    assert env.done[0]


def test_the_study_compares_it_with_chess(home, monkeypatch):
    monkeypatch.setattr("bench.study.report.page.plot", lambda *_: "<svg/>")
    with bench.make_pool(1) as pool:
        found = bench.run_study(bench.Study(["my_game.py"], budget=bench.Budget(8, 64)), "s", pool)
    assert found["measures"]["my_game.py"]["length"]["openings"] == 8
    assert "my_game.py" in (home / "s" / "report.html").read_text()


def test_its_states_travel_as_pickles_and_draw_themselves():
    state = bench.make_game("my_game.py").start().play("a2b3")
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).position)"
    options = {"input": pickle.dumps(state), "env": {**os.environ, "PYTHONPATH": str(ROOT)}}
    assert (
        subprocess.check_output([sys.executable, "-c", code], **options).decode().strip()
        == state.position
    )
    assert state._repr_svg_().count("White pawn") == 16 and "P" in state.draw()


@pytest.mark.parametrize(
    ("old", "new", "command", "cause"),
    [
        ("GAME = ", "", ["show"], "exactly one Definition"),
        ("state.clock = 0", "state.clocks = 0", ["show"], "`play` cannot be compiled"),
        ('("facts", "pawns")', '("pawns",)', ["show"], "plane_names"),
        ("return 0, state.pawns[side]", "return 0, 0, 0", ["show"], "must return 2 bitboards"),
        ("", "", ["solve", "PvP"], "cannot be solved"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(refused, home, old, new, command, cause):
    (home / (name := f"faulty{len(cause)}.py")).write_text(EXAMPLE.read_text().replace(old, new))
    assert cause in refused(command[0], name, *command[1:])


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("my_game.py:size=6", "setting"), ("my_game.py+atomic", "no mutator"), ("no.py", "no such")],
)
def test_what_it_does_not_offer_is_refused(refused, spec, cause):
    assert cause in refused("show", spec)
