"""Reading `info` lines, against python-chess's parser and a real engine."""

import random

import chess
import chess.engine
import pytest

from bench import make_bot, make_game
from bench.players.uci_text import Report
from search.bots.base import win_in

EXACT = "depth 9 seldepth 14 multipv 1 score cp 31 nodes 50 pv e2e4 e7e5"


def read(*lines):
    report = Report()
    for line in lines:
        report.read(f"info {line}")
    return report.score, report.depth, report.nodes, report.pv


def parsed_by_python_chess(line, board):
    return chess.engine._parse_uci_info(line, board, chess.engine.INFO_ALL)


@pytest.mark.parametrize(
    "later",
    [
        "depth 10 score cp 900 lowerbound nodes 60 pv d2d4",
        "depth 10 score upperbound mate -3 nodes 60 pv e2e4",
        "depth 10 nodes 60",
        "depth 10 currmove d2d4 currmovenumber 2 nodes 60",
        "depth 10 multipv 2 score cp 5 nodes 60 pv d2d4",
        "depth 10 score cp 5 nodes 60 pv d2d4 multipv 2",
        "nodes 60 refutation d1h5 g6h5 currline 1 a2a3 a7a6",
        "nodes 60\tstring\tdepth 1 score cp 1 nodes 1 pv a2a3",
        "depth x score cp nodes 60 pv",
    ],
)
def test_a_line_without_an_exact_score_for_the_best_move_adds_only_its_nodes(later):
    assert read(EXACT, later) == (31, 9, 60, "e2e4 e7e5")


def test_a_score_on_its_own_line_has_the_depth_that_was_announced():
    assert read(EXACT, "depth 10", "multipv 2 depth 9", "score cp 7", "depth 11")[:2] == (7, 10)


def test_an_engine_that_gives_only_bounds_has_no_score():
    assert read("depth 1 score cp -98 lowerbound nodes 32 pv h2h3") == (None, None, 32, "")


def test_an_engine_that_gives_no_score_keeps_its_depth():
    assert read("depth 3", "depth 4 pv a2a3") == (None, 4, None, "a2a3")


@pytest.mark.parametrize(("moves", "plies"), [(1, 1), (3, 5), (-2, -4), (0, 0)])
def test_a_mate_in_moves_is_kept_in_plies(moves, plies):
    assert win_in(read(f"depth 9 score mate {moves}")[0]) == plies


def test_fields_in_any_order_are_read_as_python_chess_reads_them():
    fields = [
        "depth 7", "seldepth 12", "score cp -15", "nodes 1234", "pv e2e4 e7e5 g1f3", "multipv 1",
        "currmove d2d4", "currmovenumber 3", "time 9", "nps 88", "wdl 10 980 10", "hashfull 2",
    ]  # fmt: skip
    rng = random.Random(0)
    for _ in range(200):
        line = " ".join(rng.sample(fields, len(fields)))
        info = parsed_by_python_chess(line, chess.Board())
        pv = " ".join(move.uci() for move in info["pv"])
        assert read(line) == (info["score"].relative.score(), info["depth"], info["nodes"], pv)


@pytest.mark.parametrize("multipv", [1, 3])
def test_stockfish_is_stored_with_its_last_exact_score(program, multipv):
    """Under a node limit Stockfish is deterministic, so python-chess hears the same searches."""
    path, limit, bounded = program("stockfish"), chess.engine.Limit(nodes=5000), 0
    bot = make_bot(f"uci:cmd={path},nodes={limit.nodes},option.MultiPV={multipv}")
    state, board = make_game("chess").start(), chess.Board()
    try:
        with chess.engine.SimpleEngine.popen_uci(path, timeout=120) as peer:
            for _ in range(20):
                with peer.analysis(board, limit, multipv=multipv) as search:
                    lines = [info for info in search if info.get("multipv") == 1]
                exact = [info for info in lines if not {"lowerbound", "upperbound"} & info.keys()]
                bounded += exact[-1] is not lines[-1]
                choice = bot.think(state)
                expected = exact[-1]["score"].relative.score(), exact[-1]["depth"]
                assert choice[1:] == (*expected, lines[-1]["nodes"])
                state = state.play(choice.move)
                board.push_uci(choice.move)
    finally:
        bot.close()
    assert bounded or multipv > 1
