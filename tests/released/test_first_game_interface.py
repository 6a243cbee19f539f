"""A game that was written for the first release, by the steps of its manual, still plays."""

import sys

import bench
from bench.games import GAMES

# Each side in turn takes one or two of the men on the first rank. Whoever takes the last wins.
NIM = """
from pathlib import Path

import numpy as np

from search import Game
from search.display.presenter import Presenter
from search.evaluation import Evaluation, Terms
from search.game import Piece
from search.kernel import rules
from search.kernel.codes import HOUSE_DRAWS, LOSS, ending_code
from search.kernel.dispatch import register
from search.kernel.jit import helper

REASONS = (*HOUSE_DRAWS, "none left")

@helper
def moves(state, out, n):
    for taken in range(min(state.men, 2)):
        out[n + taken] = taken + 1
    return n + min(state.men, 2)

@helper
def count(state):
    return min(state.men, 2)

@helper
def play(state, move):
    state.men -= move
    state.side ^= 1

@helper
def key(state):
    return 2 * state.men + state.side

RECORD = register("nim", [("men", "i8")], [Path(__file__)], {
    rules.derive: 0, rules.play: play, rules.key: key, rules.all_moves: moves,
    rules.safe_moves: moves, rules.count_all: count, rules.count_safe: count,
    rules.stuck: ending_code(LOSS, REASONS, "none left"), rules.dead: False,
    rules.draws_apply: False, rules.terms: 0, rules.phase: 0,
})

class Stars(Presenter):
    def figure(self, piece):
        return "<text>star</text>"

class Nim(Game):
    spec = family = "nim"
    dtype, reasons, presenter = RECORD, REASONS, "nim:Stars"
    evaluation = Evaluation(Terms(), np.zeros((0, 2), np.int32), None)

    def start_position(self, seed): return "4"
    def write_position(self, packed): return str(packed["men"][0])
    def read_move(self, packed, text): return int(text)
    def write_move(self, packed, move): return str(move)
    def pieces(self, packed): return {s: Piece(0, "M", "man") for s in range(packed["men"][0])}
    def drawings(self): return {}
    def __reduce__(self): return Nim, ()

    def read_position(self, text, trusted=False):
        packed = np.zeros(1, RECORD)
        packed["men"] = int(text)
        return packed

def make(name, options, mutators):
    return Nim()
"""


def test_a_game_that_is_named_by_its_module_is_played_and_drawn(tmp_path, monkeypatch):
    (tmp_path / "nim.py").write_text(NIM)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(GAMES, "nim", "nim")
    state = bench.make_game("nim").start()
    assert state.moves == ("1", "2") and state.play_all("2 2").outcome.winner == 1
    assert bench.make_bot("greedy").choose(state.play("2")) == "2"
    assert state._repr_svg_().count("star") == 4
    del sys.modules["nim"]
