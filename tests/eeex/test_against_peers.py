"""Chess and its variants against python-chess and Fairy-Stockfish's rules."""

import random

import chess
import chess.variant
import pytest

from bench import make_game
from tests.reference.games import reference
from tests.reference.positions import THEMES, chess_position
from tests.reference.translate import legal, ranks


def starts(spec, rng):
    """The set-up and generated positions in turn, without end."""
    rules = reference(spec)
    while True:
        yield rules.write(rules.start())
        yield from (chess_position(rules, rng, theme) for theme in rng.sample(THEMES, 2))


def result(board):
    """python-chess's result, with the draws taken at once, and none by material in three-check."""
    if board.is_variant_end() or not any(board.legal_moves):
        return board.result()
    bare = type(board) is not chess.variant.ThreeCheckBoard and board.is_insufficient_material()
    return "1/2-1/2" if bare or board.halfmove_clock >= 100 or board.is_repetition(3) else None


def test_chess_and_the_safe_moves_of_eeex_fixed_are_python_chess_over_100_000_positions():
    rng, positions = random.Random(1), 0
    for fen in starts("chess", rng):
        board = chess.Board(fen)
        state, fixed = make_game("chess").parse(fen), make_game("eeex-fixed").parse(fen)
        while state.outcome is None:
            moves = {move.uci(): move for move in board.legal_moves}
            assert sorted(state.moves) == sorted(moves), board.fen()
            assert legal(fixed) == moves.keys(), board.fen()
            if positions % 16 == 0:
                assert (state.position, result(board)) == (board.fen(), None)
                assert ranks(fixed.position) == board.board_fen()
            positions += 1
            move = rng.choice(list(moves))
            board.push(moves[move])
            state, fixed = state.play(move), fixed.play(move)
        assert (state.position, state.outcome.result) == (board.fen(), result(board))
        if board.is_checkmate():
            assert not fixed.safe_moves
        elif board.is_stalemate():
            assert fixed.outcome.result == "1/2-1/2"
        if positions >= 100_000:
            return


@pytest.mark.parametrize(
    ("mutator", "variant"),
    [
        ("atomic", chess.variant.AtomicBoard),
        ("losing", chess.variant.AntichessBoard),
        ("three-check", chess.variant.ThreeCheckBoard),
        ("king-of-the-hill", chess.variant.KingOfTheHillBoard),
    ],
)
def test_lichess_variants_are_python_chess(mutator, variant):
    rng, positions = random.Random(mutator), 0
    for fen in starts(f"chess+{mutator}", rng):
        board, state = variant(fen), make_game(f"chess+{mutator}").parse(fen)
        for _ in range(80):
            assert state.position == board.fen()
            assert (state.outcome and state.outcome.result) == result(board), board.fen()
            if state.outcome:
                break
            moves = sorted(move.uci() for move in board.legal_moves)
            assert sorted(state.moves) == moves, board.fen()
            positions += 1
            move = rng.choice(moves)
            board.push(chess.Move.from_uci(move))
            state = state.play(move)
        if positions >= 3000:
            return


@pytest.mark.parametrize(
    ("mutator", "variant"),
    [("extinction", "extinction"), ("torpedo", "torpedo"), ("no-castling", "nocastle")],
)
def test_move_lists_are_fairy_stockfish(mutator, variant):
    pyffish = pytest.importorskip("pyffish")
    rng, positions = random.Random(mutator), 0
    for fen in starts(f"chess+{mutator}", rng):
        state, played = make_game(f"chess+{mutator}").parse(fen), []
        while state.outcome is None and len(played) < 20:
            moves = sorted(pyffish.legal_moves(variant, fen, played))
            assert sorted(state.moves) == moves, state.position
            positions += 1
            played.append(rng.choice(moves))
            state = state.play(played[-1])
        if positions >= 1000:
            return
