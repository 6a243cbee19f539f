"""Draws by material under mutators, and which side could still win."""

import random

import chess.variant
import pytest

from bench import make_game
from search.inputs.errors import InputError


def sparse_boards(variant, kings, count):
    rng = random.Random(variant.__name__)
    while count:
        board = variant(None)
        letters = kings + "".join(rng.choices("BBBBbbbbNNnnRrQpKk"[: 16 + 2 * (not kings)], k=4))
        letters = letters[: rng.randint(2, len(letters))]
        for square, letter in zip(rng.sample(range(8, 56), len(letters)), letters, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        board.turn = rng.random() < 0.5
        if board.is_valid() and any(board.legal_moves):
            count -= 1
            yield board


@pytest.mark.parametrize(
    ("mutator", "variant", "kings"),
    [("atomic", chess.variant.AtomicBoard, "Kk"), ("losing", chess.variant.AntichessBoard, "")],
)
def test_draws_by_material_are_python_chess(mutator, variant, kings):
    game, draws = make_game(f"chess+{mutator}"), 0
    for board in sparse_boards(variant, kings, 3000):
        outcome = game.parse(board.fen()).outcome
        drawn = outcome is not None and outcome.reason == "material"
        # python-chess also draws atomic with three or more bishops, which Lichess plays on.
        crowded = kings and board.bishops.bit_count() > 2
        assert drawn == (board.is_insufficient_material() and not crowded), board.fen()
        draws += drawn
    assert draws > 50


@pytest.mark.parametrize("game", ["chess", "eeex", "eeex-fixed"])
@pytest.mark.parametrize(
    ("mutators", "ranks", "drawn"),
    [
        ("losing", "8/8/8/1b6/8/8/5B2/8", True),
        ("losing", "8/8/8/b7/8/8/7B/8", False),
        ("atomic", "7k/8/8/8/8/8/8/KR6", True),
        ("atomic", "7k/8/8/8/8/8/8/KRN5", False),
        ("atomic", "8/8/8/3k4/b7/4B3/8/K7", True),
        ("atomic", "8/8/8/3k4/b7/4B3/8/K5B1", False),
        ("circe+atomic", "7k/8/8/8/8/8/8/K7", False),
        ("three-check", "7k/8/8/8/8/8/8/K7", False),
    ],
)
def test_only_atomic_and_losing_alone_draw_by_material(game, mutators, ranks, drawn):
    outcome = make_game(f"{game}+{mutators}").parse(f"{ranks} w - - 0 1").outcome
    assert str(outcome) == ("1/2-1/2 (material)" if drawn else "None")


def test_a_draw_by_material_can_be_played_past():
    state = make_game("chess+losing").parse("8/8/8/1b6/8/8/5B2/8 w - - 0 1")
    with pytest.raises(InputError, match="the game is over"):
        state.play("f2g3")
    assert state.play_on().play("f2g3").position == "8/8/8/1b6/8/6B1/8/8 b - - 1 1"


@pytest.mark.parametrize(
    ("spec", "ranks", "white", "black"),
    [
        ("chess", "7k/8/8/8/8/8/8/KR6", True, False),
        ("chess", "6nk/8/8/8/8/8/8/KR6", True, True),
        ("chess", "6nk/8/8/8/8/8/8/KQ6", True, False),
        ("chess+torpedo+pass", "6nk/8/8/8/8/8/8/KQ6", True, False),
        ("chess+three-check", "7k/8/8/8/8/8/8/KN6", True, False),
        ("chess+king-of-the-hill", "7k/8/8/8/8/8/8/KR6", True, True),
        ("chess+stalemate-wins", "7k/8/8/8/8/8/P7/K7", True, True),
        ("chess+atomic", "7k/8/8/8/8/8/8/KQ6", True, False),
        ("chess+atomic", "8/8/8/3k4/b7/4B3/8/K5B1", True, True),
        ("chess+madrasi", "6nk/8/8/8/8/8/8/KQ6", True, True),
        ("chess+kamikaze+circe", "7k/8/8/8/8/8/8/KN6", True, False),
        ("chess+losing", "7n/8/8/8/8/8/8/N7", True, False),
        ("eeex+losing", "7n/8/8/8/8/8/8/N7", True, False),
        ("eeex", "7k/8/8/8/8/8/8/KR6", True, True),
    ],
)
def test_who_could_still_win(spec, ranks, white, black):
    game = make_game(spec)
    packed = game.pack(f"{ranks} w - - 0 1")
    assert (game.can_win(packed, 0), game.can_win(packed, 1)) == (white, black)
