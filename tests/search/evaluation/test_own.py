"""`eval=FILE.py`."""

import chess
import numpy as np
import pytest

import bench
from bench.jobs.user_files import UserFiles
from tests.conftest import ROOT

EXAMPLE = ROOT / "examples" / "my_evaluation.py"
CHESS = bench.make_game("chess")
VALUES = dict(enumerate((100, 320, 330, 500, 950, 0), 1))


def literal(board):
    def worth(square, piece):
        central = 2 <= chess.square_file(square) <= 5 and 2 <= chess.square_rank(square) <= 5
        return (VALUES[piece.piece_type] + 15 * central) * (1 if piece.color == board.turn else -1)

    return sum(worth(*item) for item in board.piece_map().items())


def negamax(board, depth):
    if not depth:
        return literal(board)
    scores = []
    for move in board.legal_moves:
        board.push(move)
        scores.append(-negamax(board, depth - 1))
        board.pop()
    return max(scores)


@pytest.mark.thorough
def test_both_searches_use_the_users_evaluation():
    state = CHESS.start().play_all("e2e4 d7d5 b1c3 c8g4")
    exact = f"alphabeta:depth=3,pruning=false,quiescence=false,eval={EXAMPLE}"
    assert bench.make_bot(exact).think(state).score == negamax(chess.Board(state.position), 3)
    assert bench.make_bot(f"mcts:sims=500,eval={EXAMPLE}").choose(state) == "d1g4"


def test_an_edited_evaluation_is_compiled_again(tmp_path):
    state, file = CHESS.start().play_all("e2e4 d7d5"), tmp_path / "Mine.py"
    board = chess.Board(state.position)
    file.write_text(EXAMPLE.read_text())
    assert bench.make_bot(f"greedy:eval={file}").think(state).score == negamax(board, 1)
    file.write_text("def evaluate(state):\n    return -(10**9)\n")
    assert bench.make_bot(f"greedy:eval={file}").think(state).score == 20_000
    assert set(UserFiles.pack(CHESS, [f"greedy:eval={file}"]).files) == {str(file)}


WITH_TABLES = """
import numpy as np
TABLES = {"worth": np.zeros(2, np.int16), "scratch": np.zeros(1, np.int64)}
def evaluate(state, tables):
    tables.scratch[0] = tables.worth[state.side]
    return tables.scratch[0]
"""


def test_an_evaluation_has_tables_which_a_file_of_weights_fills(tmp_path):
    file, weights = tmp_path / "mine.py", tmp_path / "mine.npz"
    file.write_text(WITH_TABLES)

    def score(**tables):
        np.savez(weights, **tables)
        return bench.make_bot(f"greedy:eval={file},weights={weights}").think(CHESS.start()).score

    assert (score(), score(worth=[1, 7]), score(worth=[1, 9])) == (0, -7, -9)
    faults = {"Did you mean": {"worht": [1, 2]}, "TABLES has": {"worth": [1]}}
    for cause, tables in {**faults, "do not fit": {"worth": [1, 99_999]}}.items():
        with pytest.raises(bench.InputError, match=cause):
            score(**tables)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "no such evaluation file"),
        ("evaluate = 3", "must define a function evaluate(state)"),
        ("def evaluate(state:", "SyntaxError"),
        ("def evaluate(a, b):\n    return 0", "must take 1 argument"),
        ("def evaluate(state):\n    return 0.5", "must return a whole number"),
        ("def evaluate(state):\n    return state.queens", "queens"),
    ],
)
def test_a_faulty_evaluation_is_refused_with_the_cause(tmp_path, refused, source, cause):
    if source:
        (tmp_path / "mine.py").write_text(source)
    assert cause in refused("analyse", "chess", f"greedy:eval={tmp_path / 'mine.py'}")
