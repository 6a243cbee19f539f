"""Piece values, from games whose results follow known prices, and from real ones."""

import json
import random
from itertools import islice

import numpy as np
import pandas
import pytest

import bench
from bench.values.armies import Armies
from bench.values.pricing import rounds
from search.definition import definition_of
from tests.conftest import ROOT

PLANTED = {"P": 1, "N": 2.5, "B": 4, "R": 5, "Q": 11}


def subject_of(spec):
    game = bench.make_game(spec)
    return definition_of(game).subject_for(game)


def in_chess(_, task, seeds):
    game = bench.make_game("chess")
    return [task("", game, seed) for seed in seeds]


def test_planted_prices_are_found_and_the_armies_become_even(monkeypatch):
    monkeypatch.setattr("bench.values.armies.MOST_PLIES", 1)  # to save time
    monkeypatch.setattr("bench.values.armies.CALM_PLIES", 0)
    rng, leads = random.Random(1), []

    def play(name, positions):
        boards = [position.split()[0] for position in positions]
        lead = [
            sum(v * (b.count(k) - b.count(k.lower())) for k, v in PLANTED.items()) for b in boards
        ]
        leads.append(np.abs(lead).mean())
        return [float(rng.uniform(-1, 1) < np.tanh(0.1 + 0.4 * pawns)) for pawns in lead]

    *_, last = islice(rounds(subject_of("chess"), in_chess, play, 600, 0), 4)
    assert [value.value for value in last.values.values()] == pytest.approx(
        list(PLANTED.values()), rel=0.15
    )
    assert last.unit_worth.interval[0] < np.tanh(0.4) / 2 < last.unit_worth.interval[1]
    assert leads[-1] < 1.2 < 3 < leads[0]


def test_results_that_ignore_the_pieces_give_no_values():
    def play(name, positions):
        return [0.5] * len(positions)

    found = next(rounds(subject_of("chess"), in_chess, play, 100, 0))
    assert not any(value.known for value in found.values.values())


@pytest.mark.parametrize(
    "spec",
    [
        "eeex",
        "jurassic",
        "seirawan",
        pytest.param(str(ROOT / "examples/my_game.py"), marks=pytest.mark.thorough),
    ],
)
def test_every_kind_is_taken_from_the_board_or_the_hand(spec):
    armies = Armies(subject_of(spec))
    prices = np.full(armies.width, 0.3)
    states = [armies.draw(prices, seed) for seed in range(60)]
    assert np.linalg.matrix_rank([armies.row(state) for state in states]) == armies.width
    assert all(state.game.parse(state.position).safe_moves for state in states)


def test_armies_come_from_all_through_a_game_and_lose_nothing_at_once():
    armies, referee = Armies(subject_of("chess")), bench.make_bot("alphabeta:nodes=1000")
    prices = np.array([0, 0.25, 0.8, 0.8, 1.3, 2.4])
    states = [armies.draw(prices, seed) for seed in range(40)]
    assert sum(int(state.position.split()[-1]) > 10 for state in states) > 10
    captures = [len(s.play(referee.choose(s)).pieces) < len(s.pieces) for s in states]
    assert sum(captures) < 8


def test_the_command_stores_its_table_and_extends_by_rounds(rexlab, refused, tmp_path):
    command = "values", "chess", "--bot", "alphabeta:nodes=100", "--workers", 1, "--out", tmp_path
    rexlab(*command, "--games", 200, "--rounds", 1)
    first = next(tmp_path.glob("armies-1-*/games.jsonl")).read_bytes()
    found = rexlab(*command, "--games", 200, "--rounds", 3)
    assert next(tmp_path.glob("armies-1-*/games.jsonl")).read_bytes() == first
    assert (found["games"], found["settled"], found["unit"]) == (600, False, "pawn")
    pawns = {piece["letter"]: piece["pawns"] for piece in found["pieces"]}
    assert pawns["P"] == 1 < pawns["R"] < pawns["Q"]
    assert json.loads((tmp_path / "values.json").read_text())["pieces"] == found["pieces"]
    assert list(pandas.read_csv(tmp_path / "values.csv").letter) == list("PNBRQ")
    assert "round_games" in refused(*command, "--games", 400)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["breakthrough"], "no two kinds"),
        (["chess", "--games", 3], "even"),
        (["chess", "--bot", "alfabeta"], "alphabeta"),
    ],
)
def test_bad_input_is_refused_before_any_file_is_made(refused, tmp_path, arguments, cause):
    assert cause in refused("values", *arguments, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()
