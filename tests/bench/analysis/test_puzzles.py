"""Puzzles, checked by a literal search in Python."""

import chess
import pytest

from bench import make_game
from bench.analysis.puzzle import Judge
from bench.analysis.puzzles import FindPuzzles, puzzles
from bench.jobs.user_files import UserFiles
from search.solver.proof import forced_lengths
from search.study.subject import steps_of


def wins(state, solver, plies):
    if state.outcome or not plies:
        return bool(state.outcome) and state.outcome.winner == solver
    replies = (wins(state.play(move), solver, plies - 1) for move in state.moves)
    return any(replies) if state.side == solver else all(replies)


@pytest.mark.parametrize("spec", ["jurassic", pytest.param("chess", marks=pytest.mark.thorough)])
def test_each_of_the_solvers_moves_is_the_only_one_that_wins(spec, rexlab, tmp_path):
    out = tmp_path / "puzzles.epd"
    found = rexlab("puzzles", spec, "--count", 3, "--length", 2, "--out", out, "--workers", 1)
    for puzzle, line in zip(found["puzzles"], out.read_text().splitlines(), strict=True):
        state = make_game(spec).parse(puzzle["position"])
        solver, solution = state.side, puzzle["solution"]
        assert len(solution) == puzzle["win_in"] >= 3 and puzzle["themes"][0].endswith(" in 2")
        for ply, move in enumerate(solution):
            left = len(solution) - ply - 1
            if state.side == solver:
                assert [m for m in state.moves if wins(state.play(m), solver, left)] == [move]
            state = state.play(move)
        assert state.outcome.winner == solver
        if spec == "chess":
            board, operations = chess.Board.from_epd(line)
            assert (board.fen(), list(map(str, operations["pv"]))) == (puzzle["position"], solution)
    assert len(found["puzzles"]) == 3


def test_mates_have_their_published_lengths(shared):
    checked = 0
    for line in (shared / "tactics" / "endgame-dm-4.epd").read_text().splitlines():
        board, operations = chess.Board.from_epd(line) if line[:1].isalnum() else (None, {})
        if 0 < operations.get("dm", 0) <= 3:
            found = forced_lengths(make_game("chess").parse(board.fen()), 5)
            assert min(found.values()) == 2 * operations["dm"] - 1
            checked += 1
    assert checked


def test_a_back_rank_mate_is_a_sacrifice_in_chess_and_in_eeex():
    for spec, formal in (("chess", 0), ("eeex", 2)):
        game = make_game(spec)
        puzzle = Judge(game, 2).puzzle(game.parse("3r2k1/5ppp/8/q7/8/8/4QPPP/4R1K1 w - - 0 1"))
        assert puzzle.win_in == 3 + formal and puzzle.themes == ("checkmate in 2", "sacrifice")


def test_a_wound_is_no_sacrifice():
    game = make_game("jurassic")
    steps = steps_of(game.parse("t*6p/V7/8/8/8/8/8/7V* w - 0 9"), ["a7a8", "h8g7", "a7a8"])
    assert list(Judge(game, 2)._themes(list(steps))) == ["general killed in 2", "wound"]


def test_two_ways_to_win_make_no_puzzle():
    game = make_game("chess")
    state = game.parse("7k/8/8/8/8/8/1R6/R3K3 w - - 0 1")
    assert len(forced_lengths(state, 3)) == 2 and Judge(game, 2).puzzle(state) is None


def test_puzzles_come_from_a_file_of_games(tmp_path, rexlab):
    (games := tmp_path / "games.pgn").write_text(
        '[FEN "3r2k1/5ppp/8/q7/8/8/4QPPP/4R1K1 w - - 0 1"]\n\n1. h3 *\n'
    )
    (puzzle,) = rexlab("puzzles", "chess", "--from", games, "--workers", 1)["puzzles"]
    assert puzzle["solution"] == ["e2e8", "d8e8", "e1e8"]


def test_games_of_other_variants_are_skipped(tmp_path, pool, caplog):
    game = '[FEN "3r2k1/5ppp/8/q7/8/8/4QPPP/4R1K1 w - - 0 1"]\n\n1. {} *\n\n'
    others = [f'[Variant "{name}"]\n{game.format("N@e4")}' for name in ("Crazyhouse", "Atomic")]
    (games := tmp_path / "games.pgn").write_text("".join([*others, game.format("h3")]))
    for spec in ("chess", "eeex"):
        caplog.clear()
        assert len(puzzles(spec, source=games, pool=pool)) == 1
        assert "Skipped 2 games" in caplog.text


def test_eeex_yields_puzzles_from_few_games():
    finder = FindPuzzles("eeex", UserFiles({}), 2)
    finder.open()
    found = finder.do(list(range(60)))
    assert len(found) >= 2
    for puzzle in found:
        state = make_game("eeex").parse(puzzle.position)
        assert forced_lengths(state, 5) == {puzzle.solution[0]: 5}
        assert state.play_all(puzzle.solution).outcome.winner == state.side
