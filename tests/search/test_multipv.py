"""Several lines from one search."""

import pytest

from bench import make_bot, make_game
from search import InputError

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def test_the_lines_are_the_best_moves_by_searches_of_each():
    state, exact = make_game("chess").parse(KIWIPETE), "pruning=false,quiescence=false"
    each = make_bot(f"alphabeta:depth=2,{exact}")
    scores = {move: -each.think(state.play(move)).score for move in state.moves}
    found = make_bot(f"alphabeta:depth=3,{exact}").analyse(state, 5)
    assert [line.score for line in found.lines] == sorted(scores.values(), reverse=True)[:5]
    assert all(scores[line.move] == line.score and len(line.pv) == 3 for line in found.lines)
    assert (found.best, found.pv) == (found.lines[0].move, found.lines[0].pv)


@pytest.mark.parametrize("limit", ["nodes=1", "nodes=20000", "time=0.05", "nodes=9000,threads=2"])
def test_every_move_gets_one_line_under_any_limit(limit, rexlab):
    found = rexlab("analyse", "jurassic", f"alphabeta:{limit}", "--multipv", 500)
    assert sorted(line["move"] for line in found["lines"]) == sorted(
        make_game("jurassic").start().moves
    )


def test_mcts_gives_its_roots_visits():
    state, bot = make_game("chess").start(), make_bot("mcts:sims=3000,leaf_depth=0")
    lines = bot.analyse(state, 20).lines
    assert {line.move: line.visits for line in lines} == {
        move: visits for move, visits in bot.visits(state).items() if visits
    }
    assert lines[0].visits > lines[-1].visits


def test_a_bot_with_one_line_says_so():
    with pytest.raises(InputError, match="one line"):
        make_bot("greedy").analyse(make_game("chess").start(), 2)


def test_python_chess_gets_the_lines_over_uci():
    import sys

    import chess.engine

    with chess.engine.SimpleEngine.popen_uci(
        [sys.executable, "-m", "bench", "uci"], timeout=300
    ) as engine:
        board = chess.Board("6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1")
        lines = engine.analyse(board, chess.engine.Limit(depth=5), multipv=3)
    assert {board.san(line["pv"][0]) for line in lines[:2]} == {"Ra8#", "Rb8#"}
    assert [line["score"].relative.mate() == 1 for line in lines] == [True, True, False]
